/* The cells of a table, and what each column holds. */
#include "data/table/table.h"

#include <strings.h>

/* Words that may be one class count as one value. Whether they are is settled later. */
static bool is_same_value(const ss_reader *reader, const ss_column *column, double a, double b)
{
    if (column->nominal || reader->request->spelling == SS_SPELLING_EXACT || !isnan(a) || !isnan(b))
        return ss_cells_equal(a, b);
    return ss_cells_equal(ss_dictionary_loose(reader->words, a),
                          ss_dictionary_loose(reader->words, b));
}

static void count_value(const ss_reader *reader, ss_column *column, double cell)
{
    for (int k = 0; k < column->values; k++)
        if (is_same_value(reader, column, cell, column->value[k]))
            return;
    if (column->values < SS_COUNT(column->value))
        column->value[column->values] = cell;
    column->values++;
}

static void count_cell(const ss_reader *reader, ss_column *column, int row, double cell)
{
    column->nonzeros++;
    if (ss_cell_is_missing(cell)) {
        column->first_gap_row = column->gaps++ ? column->first_gap_row : row;
        return;
    }
    if (isnan(cell))
        column->first_word_row = column->words++ ? column->first_word_row : row;
    if (column->values <= 2)
        count_value(reader, column, cell);
}

void ss_table_survey(ss_data_table *table)
{
    const ss_sparse *rows = &table->reader->rows;
    for (int i = 0; i < rows->count; i++)
        for (int64_t k = rows->start[i]; k < rows->start[i + 1]; k++)
            count_cell(table->reader, &table->columns[rows->column[k]], i, rows->value[k]);
    for (ss_column *column = table->columns; column < table->columns + table->width; column++)
        if (column->nonzeros < rows->count && column->values <= 2)
            count_value(table->reader, column, 0);
}

double ss_table_cell(const ss_data_table *table, int row, const ss_column *column)
{
    return ss_sparse_at(&table->reader->rows, row, (int)(column - table->columns));
}

ss_token ss_table_token(const ss_data_table *table, int row, const ss_column *column)
{
    return ss_dictionary_token(table->reader->words, ss_table_cell(table, row, column));
}

int ss_column_numbers(const ss_data_table *table, const ss_column *column)
{
    return table->reader->rows.count - column->words - column->gaps;
}

const char *ss_column_title(const ss_data_table *table, const ss_column *column)
{
    ss_arena *arena = table->reader->arena;
    const bool named = column->name.length > 0;
    return ss_arena_printf(arena, "column %d%s%s", (int)(column - table->columns) + 1,
                           named ? " " : "", named ? ss_token_show(column->name, arena) : "");
}

static int count_named(const ss_data_table *table, ss_token name, bool exactly, ss_column **column)
{
    int count = 0;
    for (int j = 0; j < table->width; j++) {
        ss_token own = table->columns[j].name;
        if (own.length && own.length == name.length &&
            (exactly ? strncmp : strncasecmp)(own.text, name.text, name.length) == 0) {
            *column = &table->columns[j];
            count++;
        }
    }
    return count;
}

int ss_table_find_named(const ss_data_table *table, ss_token name, ss_column **column)
{
    const int count = count_named(table, name, true, column);
    return count ? count : count_named(table, name, false, column);
}

ss_cells ss_column_cells(const ss_data_table *table, const ss_column *column, ss_arena *arena)
{
    ss_cells cells = ss_reader_cells(table->reader, (int)(column - table->columns),
                                     ss_column_title(table, column), arena);
    cells.declared = column->nominal;
    return cells;
}
