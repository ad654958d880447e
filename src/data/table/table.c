/* Reads a table of delimited text. */
#include "data/table/table.h"

#include <gsl/gsl_minmax.h>

static bool add_row(ss_reader *reader, const ss_records *record)
{
    for (int j = 0; j < record->width; j++) {
        const ss_token *cell = &record->cells[j];
        ss_sparse_put(&reader->rows, j,
                      cell->kind == SS_TOKEN_NUMBER ? cell->number : ss_reader_cell(reader, *cell));
    }
    return ss_reader_end_row(reader, record->line);
}

/* Of the numbers in each column, down to some row. */
typedef struct {
    int rows;
    double *sum, *largest;
} column_sums;

static void add_new_rows(column_sums *sums, const ss_reader *reader)
{
    const ss_sparse *rows = &reader->rows;
    if (!sums->sum)
        *sums = (column_sums){0, SS_NEW(reader->arena, double, rows->dim),
                              SS_NEW(reader->arena, double, rows->dim)};
    for (int64_t k = rows->start[sums->rows]; k < rows->entries; k++) {
        sums->sum[rows->column[k]] += isnan(rows->value[k]) ? 0 : rows->value[k];
        sums->largest[rows->column[k]] = fmax(sums->largest[rows->column[k]], fabs(rows->value[k]));
    }
    sums->rows = rows->count;
}

/* Whether most of its numbers are the sums of those above, and one is too large to be so by chance.
 */
static bool holds_sums(const ss_reader *reader, const ss_records *record, column_sums *above)
{
    enum { FEWEST_ROWS = 3 };
    static const double ROUNDING = 1e-3;
    add_new_rows(above, reader);
    int sums = 0, large = 0;
    for (int j = 0; j < record->width; j++) {
        const double number = record->cells[j].number;
        const bool is_sum = fabs(number - above->sum[j]) <= ROUNDING * fabs(number);
        sums += is_sum;
        large += is_sum && fabs(number) > above->largest[j];
    }
    return above->rows >= FEWEST_ROWS && 2 * sums > record->numbers && large > 0;
}

/* A line of text, or a spreadsheet's row of sums. A row may start with `Total` too. */
static bool is_note(const ss_reader *reader, const ss_records *record, column_sums *above)
{
    static const char *const sums[] = {"total", "totals", "subtotal", "grand total", "sum", NULL};
    if (record->cells[0].kind != SS_TOKEN_TEXT)
        return false;
    if (ss_token_among(ss_token_trimmed(record->cells[0]), sums))
        return !ss_records_is_like_rows(record) || holds_sums(reader, record, above);
    return record->numbers == 0 && (record->used == 1 || !ss_records_fits(record));
}

/* Notes may follow the table, but one inside it may part two tables. */
static bool read_body(ss_reader *reader, ss_records record)
{
    long note = 0;
    column_sums above = {0};
    record.keeps_blanks = true;
    while (ss_records_next(&record)) {
        if (is_note(reader, &record, &above)) {
            note = note ? note : record.line;
            continue;
        }
        if (note)
            return ss_refuse_line(reader, note,
                                  "this line inside the table is a note or a total; remove it");
        if (!ss_records_fits(&record))
            return ss_refuse_line(reader, record.line, "%d cells, but other rows have %d",
                                  record.count, record.width);
        if (!add_row(reader, &record))
            return false;
    }
    if (record.comments)
        ss_reader_leave_out(reader, "%ld line%s (starting with #)", record.comments,
                            ss_plural(record.comments));
    if (note)
        ss_reader_leave_out(reader, "all from line %ld (notes or totals)", note);
    return true;
}

bool ss_read_table(ss_reader *reader)
{
    ss_data_table table = {.reader = reader};
    ss_records body;
    if (!ss_find_header(&table, &body))
        return false;
    const size_t width = table.width, most = reader->bytes / width + 1; /* A cell takes a byte. */
    const size_t rows = GSL_MIN(ss_reader_lines(reader), most);
    ss_reader_start_rows(reader, rows, rows * width, width, table.width);
    return read_body(reader, body) && ss_table_assign_roles(&table);
}
