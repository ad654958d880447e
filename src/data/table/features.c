/* Makes features of a table's columns: one of a column of numbers, and of a column of text one for
 * each level, which is 1 in the rows of that level. */
#include "data/table/table.h"

#include <stdio.h>

static bool is_text(const ss_column *column)
{
    return column->declared || column->words > 0;
}

static const char *how_to_leave_out(const ss_data_table *table)
{
    return table->reader->request->columns ? "of `columns`" : "with `ignore`";
}

static bool refuse_stray_word(const ss_data_table *table, const ss_column *column)
{
    const ss_reader *reader = table->reader;
    const int row = column->first_word_row;
    return ss_refuse_line(
        reader, reader->line[row],
        "%s has %s, which is not a finite number; mend the cell, or leave the column out %s",
        ss_column_title(table, column), ss_reader_show(reader, ss_table_cell(table, row, column)),
        how_to_leave_out(table));
}

/* A number, or one that is written as $1,200 or 12% is. A range such as 10-19 is a word. */
static bool is_quantity(ss_token level)
{
    bool digits = false;
    for (int i = 0; i < level.length; i++) {
        const char c = level.text[i];
        digits |= c >= '0' && c <= '9';
        if (!strchr("0123456789.,% $\u20ac\u00a3\u00a0()", c) && (digits || !strchr("+-", c)))
            return false;
    }
    return digits || level.kind == SS_TOKEN_NUMBER;
}

static bool has_mostly_quantities(const ss_data_table *table, const ss_column *column)
{
    int surplus = 0;
    for (int k = 0; k < column->levels.count; k++) {
        const ss_token level = ss_dictionary_token(table->reader->words, column->levels.cells[k]);
        surplus += level.kind == SS_TOKEN_MISSING ? 0 : is_quantity(level) ? 1 : -1;
    }
    return surplus > 0;
}

/* Refuses a column of numbers that has a typo, and text that is no category. */
static bool find_levels(const ss_data_table *table, ss_column *column, const ss_cells *cells)
{
    enum { ENOUGH_ROWS = 20 };
    ss_reader *reader = table->reader;
    const int rows = reader->rows.count;
    const bool listed = column->levels.count > 0;
    if (!column->declared && column->words <= ss_column_numbers(table, column))
        return refuse_stray_word(table, column);
    if (!ss_unify_spelling(reader, cells, NULL))
        return false;
    bool fits = true;
    for (int i = 0; fits && i < rows; i++)
        fits = ss_levels_add(&column->levels, cells->cells[i], reader->arena);
    if (!column->declared && has_mostly_quantities(table, column))
        return refuse_stray_word(table, column);
    if (!fits)
        return ss_refuse_file(
            reader, "%s has more levels of text than the limit of %d; leave it out %s",
            ss_column_title(table, column), SS_MAX_LEVELS, how_to_leave_out(table));
    if (listed)
        return true;
    if (rows >= ENOUGH_ROWS && column->levels.count > 0.75 * rows)
        return ss_refuse_file(reader,
                              "%s has %d levels of text in %d rows, which is too many for a "
                              "category; leave it out %s",
                              ss_column_title(table, column), column->levels.count, rows,
                              how_to_leave_out(table));
    ss_levels_sort(&column->levels, reader->words, reader->arena);
    return true;
}

static void write_names(FILE *file, const ss_data_table *table, const ss_column *column)
{
    SS_SCRATCH(scratch);
    const char *name = column->name.length ? ss_token_spell(column->name, &scratch)
                                           : ss_arena_printf(&scratch, "column %d",
                                                             (int)(column - table->columns) + 1);
    if (!is_text(column))
        fprintf(file, "%s\n", name);
    for (int k = 0; k < column->levels.count; k++) {
        const ss_token level = ss_dictionary_token(table->reader->words, column->levels.cells[k]);
        fprintf(file, "%s=%s\n", name, ss_token_spell(level, &scratch));
    }
}

static const char *feature_names(const ss_data_table *table, const int *chosen, int count)
{
    ss_text_stream names;
    ss_text_stream_open(&names);
    for (int j = 0; j < count; j++)
        write_names(names.file, table, &table->columns[chosen[j]]);
    return ss_text_stream_close(&names, table->reader->arena);
}

/* The chosen columns, once the rows have only those. */
typedef struct {
    int *first;             /* the first feature of each, and then the number of features */
    int *texts, text_count; /* those of text, and then the number of columns */
    int16_t **level;        /* of each row in each of those; -1 if the first file lacks it */
    long unknown;           /* how many are -1 */
} encoding;

static void encode_row(const encoding *code, const ss_sparse *cells, int row, ss_sparse *out)
{
    int64_t k = cells->start[row];
    const int64_t end = cells->start[row + 1];
    for (int t = 0;; t++) {
        const int text = code->texts[t];
        for (; k < end && cells->column[k] < text; k++)
            ss_sparse_put(out, code->first[cells->column[k]], cells->value[k]);
        if (text == cells->dim)
            return;
        k += k < end && cells->column[k] == text;
        ss_sparse_put(out, code->first[text] + code->level[t][row], code->level[t][row] >= 0);
    }
}

static bool encode(ss_reader *reader, const encoding *code)
{
    const ss_sparse cells = reader->rows;
    const int dim = code->first[cells.dim];
    ss_reader_start_rows(reader, cells.count,
                         cells.entries + (size_t)cells.count * code->text_count, cells.dim, dim);
    for (int i = 0; i < cells.count; i++) {
        encode_row(code, &cells, i, &reader->rows);
        if (!ss_reader_end_row(reader, reader->line[i]))
            return false;
    }
    if (!reader->first)
        ss_reader_note(reader, "%d features of 0 or 1 from %d column%s of text",
                       dim - (cells.dim - code->text_count), code->text_count,
                       ss_plural(code->text_count));
    if (code->unknown)
        ss_reader_note(reader, "%ld cell%s with a level that the first file lacks", code->unknown,
                       ss_plural(code->unknown));
    return true;
}

/* `model` is the column itself, or its twin in the first file. */
static bool add_text(const ss_data_table *table, ss_column *column, const ss_column *model,
                     encoding *code)
{
    SS_SCRATCH(scratch);
    ss_reader *reader = table->reader;
    const ss_cells cells = ss_column_cells(table, column, &scratch),
                   known = {.cells = model->levels.cells, .count = model->levels.count};
    if (!(reader->first ? ss_unify_spelling(reader, &cells, &known)
                        : find_levels(table, column, &cells)))
        return false;
    int16_t *level = code->level[code->text_count] = SS_NEW(reader->arena, int16_t, cells.count);
    for (int i = 0; i < cells.count; i++) {
        level[i] = (int16_t)ss_levels_find(&model->levels, cells.cells[i]);
        code->unknown += level[i] < 0;
    }
    return true;
}

static bool check_numbers(const ss_data_table *table, const ss_column *column)
{
    const ss_reader *reader = table->reader;
    if (column->words)
        return refuse_stray_word(table, column);
    return column->gaps == 0 ||
           ss_reader_allows_missing(reader, reader->line[column->first_gap_row],
                                    ss_column_title(table, column));
}

bool ss_table_take_features(const ss_data_table *table)
{
    ss_reader *reader = table->reader;
    const ss_reader *first = reader->first ? reader->first : reader;
    const int *chosen = reader->roles.features, count = reader->roles.feature_count;
    encoding code = {.first = SS_NEW(reader->arena, int, count + 1),
                     .texts = SS_NEW(reader->arena, int, count + 1),
                     .level = SS_NEW(reader->arena, int16_t *, count)};
    for (int j = 0; j < count; j++) {
        ss_column *column = &table->columns[chosen[j]];
        const ss_column *model = &first->table->columns[first->roles.features[j]];
        if (!(is_text(model) ? add_text(table, column, model, &code)
                             : check_numbers(table, column)))
            return false;
        code.first[j + 1] = code.first[j] + (is_text(model) ? model->levels.count : 1);
        if (code.first[j + 1] > SS_MAX_DIM)
            return ss_refuse_file(reader, "more features than the limit of %d", SS_MAX_DIM);
        if (is_text(model))
            code.texts[code.text_count++] = j;
    }
    code.texts[code.text_count] = count;
    reader->feature_names = reader->first ? NULL : feature_names(table, chosen, count);
    ss_sparse_select(&reader->rows, chosen, count);
    return code.text_count == 0 || encode(reader, &code);
}
