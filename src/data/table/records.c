#include "data/table/records.h"

#include "data/number.h"
#include "data/reader.h"

#include <limits.h>
#include <string.h>

static bool ends_cell(const ss_records *records, char c)
{
    return c == records->delimiter || ss_ends_line(c) || (c == '\t' && records->delimiter == ' ');
}

static const char *skip_padding(const ss_records *records, const char *at)
{
    while (*at == ' ' || (*at == '\t' && records->delimiter != '\t'))
        at++;
    return at;
}

static ss_token read_value(const ss_records *records, const char *text, int length)
{
    const ss_token cell = ss_token_read(text, length, records->mark ? records->mark : '.');
    return cell.kind == SS_TOKEN_TEXT && !records->mark ? ss_token_read(text, length, ',') : cell;
}

/* Single quotes that protect nothing are dropped too, but inside other quotes only from a number.
 */
static ss_token read_trimmed(const ss_records *records, const char *text, const char *end,
                             bool quoted)
{
    const ss_token whole = {text, (int)(end - text), SS_TOKEN_TEXT, NAN},
                   bare = ss_token_trimmed(whole);
    if (bare.length >= 2 && *bare.text == '\'' && bare.text[bare.length - 1] == '\'') {
        const ss_token inner = read_value(records, bare.text + 1, bare.length - 2);
        if (!quoted || inner.kind == SS_TOKEN_NUMBER)
            return inner;
    }
    const ss_token cell = read_value(records, bare.text, bare.length);
    return cell.kind == SS_TOKEN_TEXT && records->keeps_blanks ? whole : cell;
}

/* A quote inside quotes is doubled. Weka puts a backslash before a single one. */
static bool is_escape(const char *at, char quote)
{
    return (*at == quote || (*at == '\\' && quote == '\'')) && at[1] == quote;
}

/* NULL unless the quote is closed at the end of a cell: a stray one must not swallow rows. A single
 * quote may be an apostrophe, so it protects no line break. */
static const char *closing_quote(const ss_records *records, const char *opening)
{
    const char *stops = *opening == '"' ? "\"" : "'\\\r\n", *at = opening + 1;
    while (at += strcspn(at, stops), is_escape(at, *opening) || *at == '\\')
        at += 1 + is_escape(at, *opening);
    const bool ends =
        *at == *opening && at - opening < INT_MAX &&
        (ends_cell(records, at[1]) || ends_cell(records, *skip_padding(records, at + 1)));
    return ends ? at : NULL;
}

/* As in the file, the closing quote follows the cell's text. */
static ss_token read_quoted(ss_records *records, const char *opening, const char *closing)
{
    const char *text = opening + 1;
    bool has_escape = false;
    for (const char *at = text; at < closing; at++) {
        records->lines += *at == '\n';
        has_escape |= *at == *opening;
    }
    if (!has_escape)
        return read_trimmed(records, text, closing, true);
    char *plain = SS_NEW(records->arena, char, closing - opening + 1), *end = plain;
    for (; text < closing; *end++ = *text++)
        text += is_escape(text, *opening);
    *end = *closing;
    return read_trimmed(records, plain, end, true);
}

/* Reads the cell at `text`, and returns where it ends. */
static const char *read_cell(ss_records *records, const char *text, ss_token *cell)
{
    const char *quote = *text == '"' || *text == '\'' ? closing_quote(records, text) : NULL,
               *end = quote ? quote : text;
    while (!ends_cell(records, *end))
        end++;
    *cell = quote ? read_quoted(records, text, quote) : read_trimmed(records, text, end, false);
    return end;
}

/* Most cells are plain numbers with a delimiter after them, and take only this loop. */
static const char *read_plain_numbers(ss_records *records, const char *at)
{
    const char delimiter = records->delimiter, mark = records->mark;
    int count = records->count;
    while (mark && mark != delimiter && count < records->capacity) {
        double number;
        const char *end = ss_scan_number(at, mark, &number);
        if (!end || *end != delimiter || ss_is_blank(end[1]) || ss_ends_line(end[1]))
            break;
        records->cells[count++] = (ss_token){at, (int)(end - at), SS_TOKEN_NUMBER, number};
        at = end + 1;
    }
    records->numbers += count - records->count;
    records->used = count > records->count ? count : records->used;
    records->count = count;
    return at;
}

static void read_record(ss_records *records)
{
    records->line = ++records->lines;
    records->count = records->used = records->numbers = records->texts = 0;
    const char *at = skip_padding(records, records->at);
    for (bool more = true; more;) {
        at = read_plain_numbers(records, at);
        ss_token spare, *cell = &spare;
        if (records->count < records->capacity)
            cell = &records->cells[records->count];
        at = read_cell(records, at, cell);
        records->count++;
        records->used = cell->length ? records->count : records->used;
        records->numbers += cell->kind == SS_TOKEN_NUMBER;
        records->texts += cell->kind == SS_TOKEN_TEXT;
        more = !ss_ends_line(*at);
        at = skip_padding(records, at + more);
        more &= records->delimiter != ' ' || !ss_ends_line(*at);
    }
    records->at = ss_next_line(at);
}

/* One in doubt is a row, so that a damaged row is refused and not lost. A spreadsheet pads its
 * notes with empty cells. */
bool ss_records_is_like_rows(const ss_records *record)
{
    return record->starts_with_words && ss_records_fits(record) &&
           (record->numbers > 0 || (record->all_text && 2 * record->used > record->width));
}

/* A row may start with # too, as a colour, an id or a spreadsheet's #N/A does. */
static bool is_comment(const ss_records *records, const char *text)
{
    if (*text != '#' || records->has_no_comments)
        return false;
    if (records->delimiter == ' ' && ends_cell(records, text[1]))
        return true;
    ss_records line = *records;
    read_record(&line);
    return line.cells[0].kind != SS_TOKEN_MISSING && !ss_records_is_like_rows(&line);
}

bool ss_records_next(ss_records *records)
{
    records->comment = NULL;
    while (*records->at) {
        const char *text = skip_padding(records, records->at);
        if (is_comment(records, text)) {
            records->comment = text + 1;
            records->at = ss_next_line(text);
            records->lines++;
            records->comments++;
            continue;
        }
        read_record(records);
        if (records->used) {
            records->read++;
            return true;
        }
    }
    return false;
}

bool ss_records_sample(ss_records *records, const ss_records *start)
{
    enum { FEWEST_RECORDS = 10, ENOUGH_BYTES = 1 << 14 };
    bool enough =
        records->read - start->read >= FEWEST_RECORDS && records->at - start->at >= ENOUGH_BYTES;
    return !enough && ss_records_next(records);
}
