/* Finds where a table starts, below any titles, and what its columns are called. */
#include "data/table/table.h"

#include <gsl/gsl_minmax.h>
#include <string.h>

/* What the first rows hold in one column. */
typedef struct {
    int numbers, texts;
    int decimals;      /* numbers that are written with a mark */
    ss_token value[3]; /* the first that differ */
    int values;
} profile;

static bool has_value(const profile *column, ss_token cell)
{
    for (int k = 0; k < column->values; k++)
        if (ss_token_compare(cell, column->value[k]) == 0)
            return true;
    return false;
}

static void add_value(profile *column, ss_token cell)
{
    if (cell.kind != SS_TOKEN_MISSING && column->values < SS_COUNT(column->value) &&
        !has_value(column, cell))
        column->value[column->values++] = cell;
}

/* Whether few records have a number, so that numbers do not tell rows from titles. */
static bool is_all_text(const ss_records *start)
{
    int several_cells = 0, with_numbers = 0;
    for (ss_records records = *start; ss_records_sample(&records, start);) {
        several_cells += records.used > 1;
        with_numbers += records.numbers > 0;
    }
    return several_cells > 4 * with_numbers;
}

static bool may_be_row(const ss_records *record)
{
    return record->all_text ? record->used > 1 : record->numbers > 0;
}

/* The commonest number of cells in a row; of two, the later. */
static int usual_width(const ss_records *start)
{
    SS_SCRATCH(scratch);
    int *votes = SS_NEW(&scratch, int, start->capacity + 1), width = 0;
    for (ss_records records = *start; ss_records_sample(&records, start);) {
        int count = GSL_MIN(records.count, start->capacity);
        votes[count] += may_be_row(&records);
        width = votes[count] >= votes[width] ? count : width;
    }
    return width;
}

static bool has_decimals(ss_token cell)
{
    return cell.kind == SS_TOKEN_NUMBER &&
           (memchr(cell.text, '.', cell.length) || memchr(cell.text, ',', cell.length));
}

static profile *profile_columns(const ss_records *start, ss_arena *arena)
{
    profile *columns = SS_NEW(arena, profile, start->width);
    for (ss_records records = *start; ss_records_sample(&records, start);) {
        const bool is_row = may_be_row(&records) && ss_records_fits(&records);
        for (int j = 0; is_row && j < start->width; j++) {
            ss_token cell = records.cells[j];
            columns[j].numbers += cell.kind == SS_TOKEN_NUMBER;
            columns[j].texts += cell.kind == SS_TOKEN_TEXT;
            columns[j].decimals += has_decimals(cell);
            add_value(&columns[j], cell);
        }
    }
    return columns;
}

/* The width, less any columns at the end that hold nothing. */
static int filled_width(const profile *columns, int width)
{
    while (width > 0 && columns[width - 1].numbers + columns[width - 1].texts == 0)
        width--;
    return width;
}

/* The cells of text where the table has numbers or nothing. */
static int misplaced_texts(const profile *columns, const ss_records *record)
{
    int expected = 0;
    for (int j = 0; j < record->count && j < record->width; j++)
        expected += record->cells[j].kind == SS_TOKEN_TEXT && columns[j].texts > columns[j].numbers;
    return record->texts - expected;
}

static bool has_a_label(const profile *columns, const ss_records *record)
{
    for (int j = 0; j < record->count && j < record->width; j++)
        if (columns[j].values == 2 && has_value(&columns[j], record->cells[j]))
            return true;
    return false;
}

/* Whether a record is a title or a header. One in doubt is a row, so that a damaged first row is
 * refused and not lost. */
static bool is_heading(const profile *columns, const ss_records *record, bool has_names)
{
    if (record->all_text)
        return !has_names && (!ss_records_fits(record) || 2 * record->used <= record->width);
    if (has_names && record->numbers > 0 && record->count > record->width &&
        record->delimiter != ' ')
        return false;
    bool full = ss_records_fits(record) && record->used >= filled_width(columns, record->width);
    int misplaced = misplaced_texts(columns, record);
    if (misplaced == 1 && full && has_a_label(columns, record))
        return false;
    if (misplaced == 0)
        return !full && record->numbers == 0 && record->cells[0].kind == SS_TOKEN_TEXT;
    return record->numbers == 0 || record->texts >= record->numbers + (full ? 2 : 0);
}

/* How many numbers a record has if they could name columns, as 0, 1, 2 or years do; else 0. */
static int numbers_in_step(const ss_token *cells, int width, double *first)
{
    int count = 0;
    double last = 0, step = 0;
    for (int j = 0; j < width; j++) {
        if (cells[j].kind != SS_TOKEN_NUMBER)
            continue;
        *first = count == 0 ? cells[j].number : *first;
        step = count == 1 ? cells[j].number - last : step;
        if (!ss_token_is_whole(cells[j]) ||
            (count && (step <= 0 || cells[j].number != last + step)))
            return 0;
        last = cells[j].number;
        count++;
    }
    return count > 2 || step == 1 ? count : 0;
}

/* Whether a record is a header of numbers, such as pandas gives columns that have no names. It
 * must also stand out from the rows below it. */
static bool is_numbered_header(const ss_records *record, ss_arena *arena)
{
    enum { TOO_MANY_FOR_CHANCE = 6 };
    double first = 0;
    int count = ss_records_fits(record) ? numbers_in_step(record->cells, record->width, &first) : 0;
    if (count == 0)
        return false;
    ss_token *cells = ss_arena_copy(arena, record->cells, record->width, sizeof *cells);
    profile *below = profile_columns(record, arena);
    bool stands_out = first == 0 && (count >= TOO_MANY_FOR_CHANCE || cells[0].length == 0);
    for (int j = 0; j < record->width; j++) {
        bool text = cells[j].kind == SS_TOKEN_TEXT, two_valued = below[j].values == 2;
        add_value(&below[j], cells[j]);
        bool third_class = two_valued && below[j].values > 2;
        stands_out |= third_class && (text || (first == 0 && j == record->width - 1));
        stands_out |= text && below[j].texts == 0 && (count > 2 || first == 0);
        bool all_decimals = below[j].decimals > 2 && below[j].decimals == below[j].numbers;
        stands_out |= all_decimals && count > 2 && first == 0;
    }
    return stands_out;
}

/* How many cells of the latest record come again in their columns, in the rows below it. */
static int recurring_cells(const ss_records *record)
{
    SS_SCRATCH(scratch);
    ss_token *cells = ss_arena_copy(&scratch, record->cells, record->width, sizeof *cells);
    int count = 0;
    for (ss_records below = *record; ss_records_sample(&below, record);) {
        for (int j = 0; ss_records_fits(&below) && j < record->width; j++) {
            if (cells[j].length && ss_token_spelt_alike(cells[j], below.cells[j])) {
                cells[j].length = 0;
                count++;
            }
        }
    }
    return count;
}

/* Whether words above words are a header. A row's levels recur, and names do so only by chance. */
static bool is_header_of_words(const ss_records *record)
{
    if (!ss_records_fits(record))
        return false;
    const int recurring = recurring_cells(record);
    ss_records next = *record;
    return recurring == 0 || (ss_records_next(&next) && ss_records_fits(&next) &&
                              2 * recurring < recurring_cells(&next));
}

/* R's write.table quotes the names, and gives none to the column of row names. */
static bool lacks_first_name(const ss_records *header)
{
    ss_token first = header->cells[0];
    return header->count == header->width - 1 && first.text[first.length] == '"';
}

/* Takes the names from the latest record, if it has as many as the table has columns. */
static bool take_names(ss_data_table *table, const profile *columns, const ss_records *names)
{
    int width = table->width, needed = filled_width(columns, width);
    int shift = needed == width && lacks_first_name(names);
    if (names->count + shift < needed || names->used + shift > width)
        return false;
    for (int j = 0; j < width; j++) {
        bool named = j >= shift && j - shift < names->count;
        table->columns[j].name = named ? names->cells[j - shift] : ss_token_read("", 0, '.');
    }
    return true;
}

/* NumPy's savetxt writes its header as a comment. */
static void take_names_from_comment(ss_data_table *table, const profile *columns, ss_records *body)
{
    ss_records records = *body;
    if (!ss_records_next(&records) || !records.comment)
        return;
    records.has_no_comments = true;
    records.at = ss_arena_printf(body->arena, "%.*s", (int)strcspn(records.comment, "\r\n"),
                                 records.comment);
    if (ss_records_next(&records) && records.numbers == 0 && records.count == table->width &&
        take_names(table, columns, &records))
        body->comments--;
}

/* Whether every row starts with #, so that without those lines there is no table. */
static bool has_only_comments(const ss_records *start)
{
    int numbers = 0, several_cells = 0;
    ss_records records = *start;
    while (ss_records_sample(&records, start)) {
        numbers += records.numbers;
        several_cells += records.used > 1;
    }
    return numbers == 0 && several_cells < 2 && records.comments > 1;
}

static bool starts_with_words(const ss_records *start)
{
    SS_SCRATCH(scratch);
    const profile *first = profile_columns(start, &scratch);
    return first->texts > first->numbers / 2 || first->numbers == 0;
}

/* Above a table of nothing but words, NumPy's header after # fits the columns. */
static void drop_comment_sign(ss_token *name)
{
    if (name->length > 2 && strncmp(name->text, "# ", 2) == 0)
        *name = ss_token_trimmed((ss_token){name->text + 2, name->length - 2, SS_TOKEN_TEXT, NAN});
}

/* Moves the body past the headings. The header is the one with the most names. */
static bool pass_headings(ss_data_table *table, ss_records *body)
{
    ss_reader *reader = table->reader;
    const profile *columns = profile_columns(body, reader->arena);
    int headings = 0, most = table->width / 2;
    long misfit = 0;
    for (ss_records record = *body; ss_records_next(&record); *body = record, headings++) {
        if (!is_heading(columns, &record, ss_has_header(table))) {
            if (ss_has_header(table) ||
                !(record.numbers ? is_numbered_header(&record, reader->arena)
                                 : is_header_of_words(&record)))
                break;
            record = *body; /* Its cells were overwritten. */
            ss_records_next(&record);
        }
        /* Where spaces delimit, a title may have as many words as the header below it. */
        int names = record.texts + record.numbers, spaced = record.delimiter == ' ';
        if (names + spaced > most && take_names(table, columns, &record))
            most = names;
        else
            misfit = names > most && names > 1 && !spaced ? record.line : 0;
    }
    if (!ss_has_header(table) && misfit)
        return ss_refuse_line(
            reader, misfit, "the header does not have one name for each of the %d columns below it",
            table->width);
    int titles = headings - ss_has_header(table);
    if (titles)
        ss_reader_leave_out(reader, "%d line%s above the table (text)", titles, ss_plural(titles));
    if (!ss_has_header(table))
        take_names_from_comment(table, columns, body);
    else if (body->all_text)
        drop_comment_sign(&table->columns->name);
    return true;
}

bool ss_find_header(ss_data_table *table, ss_records *body)
{
    /* A cell takes a byte. A record is longer than a line only where its cells have line breaks. */
    enum { LONG_RECORD = 100000 };
    ss_reader *reader = table->reader;
    const size_t longest = GSL_MAX(reader->longest_line, GSL_MIN(reader->bytes, LONG_RECORD));
    const int capacity = (int)GSL_MIN(longest + 2, SS_MAX_COLUMNS + 1);
    *body = (ss_records){.at = reader->text,
                         .capacity = capacity,
                         .arena = reader->arena,
                         .cells = SS_NEW(reader->arena, ss_token, capacity)};
    const char *delimiter = ss_choose_delimiter(body);
    body->has_no_comments = has_only_comments(body);
    if (body->has_no_comments)
        delimiter = ss_choose_delimiter(body);
    body->all_text = is_all_text(body);
    table->width = body->width = usual_width(body);
    if (table->width == 0)
        return ss_refuse_file(reader, "the file has no rows");
    if (table->width > SS_MAX_COLUMNS)
        return ss_refuse_file(reader, "more features than the limit of %d", SS_MAX_DIM);
    table->columns = SS_NEW(reader->arena, ss_column, table->width);
    body->starts_with_words = starts_with_words(body);
    if (!pass_headings(table, body) || !ss_choose_mark(body, reader))
        return false;
    reader->format = ss_arena_printf(reader->arena, "table with %s%s, %s", delimiter,
                                     body->mark == ',' ? " and decimal commas" : "",
                                     ss_has_header(table) ? "header" : "no header");
    return true;
}
