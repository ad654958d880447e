/* The cells of a table or an ARFF file, and the steps from them to features and labels. */
#ifndef SS_DATA_TABLE_TABLE_H
#define SS_DATA_TABLE_TABLE_H

#include "data/reader.h"
#include "data/table/records.h"

/* Room for a label, and for columns that are left out. */
enum { SS_MAX_COLUMNS = SS_MAX_DIM + 1000 };

typedef struct {
    ss_token name;    /* its text is NULL without a header */
    bool declared;    /* as text, by an ARFF header, which may list its levels too */
    bool nominal;     /* It has such a list, if only {0,1}. */
    ss_levels levels; /* of a column of text */

    bool taken, in_group; /* It has a role, or is ignored; and that role is to make groups. */
    const char *unfit;    /* why it is no feature or label unless a key names it; or NULL */

    /* From ss_table_survey. The rest of its cells are numbers. */
    int words, gaps, nonzeros;
    int first_word_row, first_gap_row;
    int values;      /* that differ, counted up to 3 */
    double value[2]; /* the first of them, as cells */
} ss_column;

typedef struct ss_data_table {
    ss_reader *reader; /* Its rows have the cells of all columns; see dictionary.h. */
    int width;
    ss_column *columns;
    bool is_sparse; /* as ARFF files may be */
} ss_data_table;

static inline bool ss_has_header(const ss_data_table *table)
{
    return table->columns->name.text;
}

/* dialect.c: sets the delimiter, and returns its name. */
const char *ss_choose_delimiter(ss_records *records);

/* Sets the decimal mark from the rows ahead, or refuses numbers that could be read two ways. */
bool ss_choose_mark(ss_records *body, const ss_reader *reader);

/* header.c: makes and names the columns, and leaves `body` just before the first row. Also
 * describes the format, and the lines that are left out. */
bool ss_find_header(ss_data_table *table, ss_records *body);

/* column.c */

/* Counts what each column holds. */
void ss_table_survey(ss_data_table *table);

double ss_table_cell(const ss_data_table *table, int row, const ss_column *column);
ss_token ss_table_token(const ss_data_table *table, int row, const ss_column *column);
int ss_column_numbers(const ss_data_table *table, const ss_column *column);

/* "column 3 'age'", for a message. */
const char *ss_column_title(const ss_data_table *table, const ss_column *column);

/* How many columns have the name: exactly, or else in any letter case. `column` is one of them. */
int ss_table_find_named(const ss_data_table *table, ss_token name, ss_column **column);

/* A copy of its cells. */
ss_cells ss_column_cells(const ss_data_table *table, const ss_column *column, ss_arena *arena);

/* ids.c: whether it only tells the rows apart. `first` is for the first that holds anything. */
bool ss_column_is_id(const ss_data_table *table, const ss_column *column, bool first);

/* label.c: the column that is plainly the label, or NULL with a refusal. */
ss_column *ss_table_find_label(const ss_data_table *table);
bool ss_column_is_called_label(const ss_data_table *table, const ss_column *column);

/* features.c: leaves the rows with the features, and a 0/1 feature for each level of text. */
bool ss_table_take_features(const ss_data_table *table);

/* roles.c: does all of the above to a table that has been read. */
bool ss_table_assign_roles(const ss_data_table *read);

#endif
