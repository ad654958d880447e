/* One file on its way to a data set. The reader of its format leaves it with features and with the
 * cells of its label and groups, and the later steps are the same for all formats.
 *
 * A test file takes the same steps, but wherever the first file decided something, it follows. */
#ifndef SS_DATA_READER_H
#define SS_DATA_READER_H

#include "data/levels.h"
#include "data/pack.h"

/* Items for a message, of which only the first few are spelled out. An empty list is {0}. */
typedef struct {
    const char *first;
    int count;
} ss_list;

void ss_list_add(ss_list *list, const char *item, ss_arena *arena);
const char *ss_list_text(const ss_list *list, ss_arena *arena);

/* The cells of one column. */
typedef struct {
    const char *title; /* for messages */
    bool declared;     /* Its words are listed in an ARFF header. */
    double *cells;
    int count;
} ss_cells;

enum { SS_MAX_GROUP_COLUMNS = 4 };

/* Columns that put each row in a class or a group. */
typedef struct {
    int count;
    ss_cells columns[SS_MAX_GROUP_COLUMNS];
    ss_levels levels[SS_MAX_GROUP_COLUMNS];
    ss_levels combinations; /* of those levels that occur, with a level for each digit */
} ss_partition;

/* Which of the file's columns, from 0, have which role. */
typedef struct {
    int label, groups[SS_MAX_GROUP_COLUMNS], group_count;
    int *features, feature_count;
} ss_roles;

/* Among the columns of the groups, the label as the problem sees it. */
enum { SS_FINAL_LABEL = -1 };

typedef struct ss_reader {
    const ss_data_request *request;
    const struct ss_reader *first; /* of a test file; otherwise NULL */
    const char *path;
    const char *text; /* all of the file, ending in its only NUL */
    size_t bytes, longest_line;
    uint64_t hash;   /* of its lines */
    ss_arena *arena; /* freed once the data set is made */
    ss_error *error; /* filled in by the step that returns false or NULL */

    ss_sparse rows;
    long *line;           /* of each row */
    ss_dictionary *words; /* that cells stand for */
    int64_t most_entries; /* that the limit and the memory allow */
    size_t unused_bytes;  /* of the arena: room for entries that never came */

    /* What was decided. */
    const char *kind; /* of file */
    ss_roles roles;
    const struct ss_data_table *table; /* It has this or the next. */
    const struct ss_libsvm *libsvm;
    ss_partition labels, groups;
    const struct ss_sign_rule *signs;
    const double *means; /* of the features, to fill in with */

    /* For the description. */
    int dropped; /* rows */
    ss_list left_out;
    const char *format, *notes;
    const char *feature_names; /* or NULL */
} ss_reader;

/* The formats. */
bool ss_is_libsvm(const char *text);
bool ss_read_libsvm(ss_reader *reader);
bool ss_is_arff(const char *text);
bool ss_read_arff(ss_reader *reader);
bool ss_read_table(ss_reader *reader);

/* missing.c: drops the incomplete rows, fills them in or refuses them, as the request says. */
bool ss_mend_missing(ss_reader *reader);

/* labels.c: gives the rows their labels and groups. */
bool ss_assign_labels(ss_reader *reader);
bool ss_assign_groups(ss_reader *reader);

/* signs.c: the labels as +1 and -1. */
bool ss_assign_signs(ss_reader *reader, double *sign);

/* Whether `positive` names that label. */
bool ss_names_positive(const ss_reader *reader, double cell);

/* spelling.c: makes one word of those that the request takes for the same, or refuses them. In a
 * test file, they become the word that the first file has in `known`. */
bool ss_unify_spelling(ss_reader *reader, const ss_cells *column, const ss_cells *known);

/* describe.c: `test` may be NULL. */
void ss_note_duplicates(ss_reader *data, ss_reader *test);
ss_data_part ss_describe(ss_reader *reader);

/* Both are false, like ss_refuse. The message starts with the file's name, and with the line. */
#define ss_refuse_line(reader, line, ...)                                                          \
    (ss_error_set((reader)->error, SS_BAD_INPUT, __VA_ARGS__),                                     \
     ss_error_locate((reader)->error, (reader)->path, line), false)
#define ss_refuse_file(reader, ...) ss_refuse_line(reader, 0, __VA_ARGS__)

/* Gives the reader new, empty rows. The sizes are the most that there can be; a row has at most
 * `row_entries`. */
void ss_reader_start_rows(ss_reader *reader, size_t rows, size_t entries, size_t row_entries,
                          int dim);

/* Ends a row, and refuses to go on past a limit. */
bool ss_reader_end_row(ss_reader *reader, long line);

/* The memory that the reader holds, without the text. */
size_t ss_reader_bytes(const ss_reader *reader);

/* The cell of a token, which for a word is in the reader's dictionary. */
double ss_reader_cell(const ss_reader *reader, ss_token token);

/* A cell in quotes, for a message. */
const char *ss_reader_show(const ss_reader *reader, double cell);

/* A copy of a column of the rows. */
ss_cells ss_reader_cells(const ss_reader *reader, int column, const char *title, ss_arena *arena);

/* Refuses a missing number unless the request says what to do about it. */
bool ss_reader_allows_missing(const ss_reader *reader, long line, const char *where);

/* Refuses a class or group of a test file that the first file lacks. */
bool ss_refuse_unknown(const ss_reader *reader, const ss_cells *column, int row);

/* " in column 3", or nothing for a LIBSVM file. */
const char *ss_label_place(const ss_reader *reader);

/* The end of a refusal of labels that are not two classes. */
#define SS_FOR_OTHER_LABELS                                                                        \
    "for regression, type a problem that uses `target`, with `define`, and for many classes one "  \
    "that uses `class`"

/* The place for one more column of the groups; NULL, with a refusal, past the limit. */
int *ss_add_group_column(ss_reader *reader);

/* Whether `group` means the label by this name, where no column has it. */
bool ss_is_word_for_label(ss_token name);

/* Adds a clause to the description. */
#define ss_reader_note(reader, format, ...)                                                        \
    ((reader)->notes =                                                                             \
         ss_arena_printf((reader)->arena, "%s; " format, (reader)->notes, __VA_ARGS__))

/* Notes for the description that something in the file is not used, with why in brackets. */
void ss_reader_leave_out(ss_reader *reader, const char *format, ...) SS_PRINTF(2);

size_t ss_reader_count(const ss_reader *reader, char byte);

/* No fewer than the file has. */
size_t ss_reader_lines(const ss_reader *reader);

static inline bool ss_ends_line(char c)
{
    return c == '\n' || c == '\r' || c == '\0';
}

static inline const char *ss_skip_blanks(const char *at)
{
    while (ss_is_blank(*at))
        at++;
    return at;
}

/* The start of the next line, or the end of the text. Lines end in LF, CRLF or CR. */
static inline const char *ss_next_line(const char *at)
{
    while (!ss_ends_line(*at))
        at++;
    at += *at == '\r';
    return at + (*at == '\n');
}

#endif
