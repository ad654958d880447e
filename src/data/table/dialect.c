/* Tells from a table's content how its cells and numbers are written. */
#include "data/table/table.h"

#include <string.h>

typedef struct {
    long numbers, texts;
    long regular; /* records with as many cells as the one before them */
} cell_counts;

/* Where blanks part the cells, these do not occur in words. */
static bool has_other_delimiter(const ss_records *record)
{
    for (int j = 0; j < record->count && j < record->capacity; j++) {
        const ss_token cell = record->cells[j];
        const bool bare_word = cell.kind == SS_TOKEN_TEXT && cell.text[cell.length] != '"' &&
                               cell.text[cell.length] != '\'';
        if (bare_word &&
            (memchr(cell.text, ',', cell.length) || memchr(cell.text, ';', cell.length)))
            return true;
    }
    return false;
}

static cell_counts count_cells(ss_records start, char delimiter)
{
    start.delimiter = delimiter;
    cell_counts cells = {0};
    int before = 0;
    for (ss_records records = start; ss_records_sample(&records, &start); before = records.count) {
        if (records.count > 1 && !(delimiter == ' ' && has_other_delimiter(&records))) {
            cells.numbers += records.numbers;
            cells.texts += records.texts;
            cells.regular += records.count == before;
        }
    }
    return cells;
}

/* A title alone may have a few numbers, however it is split, and a table of text has none. */
static bool displaces(cell_counts cells, cell_counts best)
{
    enum { FAR = 4 };
    if (cells.regular > FAR * best.regular && best.numbers < cells.regular)
        return true;
    if (best.regular > FAR * cells.regular && cells.numbers < best.regular)
        return false;
    const bool far_more = cells.numbers > FAR * best.numbers && cells.texts <= FAR * cells.numbers;
    return cells.numbers > best.numbers && (!best.numbers || far_more || cells.texts < best.texts);
}

/* A delimiter that occurs inside cells, as a comma or a space may, comes after those that do not,
 * and displaces one of them only by finding more numbers and less text. */
const char *ss_choose_delimiter(ss_records *records)
{
    static const struct {
        char delimiter;
        const char *name;
    } choices[] = {
        {'\t', "tabs"}, {';', "semicolons"}, {'|', "bars"}, {',', "commas"}, {' ', "spaces"}};
    enum { USUAL = 3 };
    int chosen = USUAL;
    cell_counts best = {0};
    for (int i = 0; i < SS_COUNT(choices); i++) {
        cell_counts cells = count_cells(*records, choices[i].delimiter);
        if (displaces(cells, best)) {
            best = cells;
            chosen = i;
        }
    }
    records->delimiter = choices[chosen].delimiter;
    return choices[chosen].name;
}

typedef struct {
    int points, commas;
    ss_token unclear; /* the first, such as 1,234 */
    long unclear_line;
} ballot;

static void vote(ballot *votes, ss_token cell, const ss_records *records)
{
    ss_token point = ss_token_read(cell.text, cell.length, '.');
    ss_token comma = ss_token_read(cell.text, cell.length, ',');
    votes->points += comma.kind != SS_TOKEN_NUMBER;
    votes->commas += point.kind != SS_TOKEN_NUMBER;
    /* Only the countries that put semicolons between cells write 1.234 for a thousand and more. */
    bool doubtful = records->delimiter == ';' || memchr(cell.text, ',', cell.length);
    if (doubtful && point.kind == comma.kind && point.number != comma.number &&
        !votes->unclear_line) {
        votes->unclear = cell;
        votes->unclear_line = records->line;
    }
}

bool ss_choose_mark(ss_records *body, const ss_reader *reader)
{
    enum { ENOUGH_VOTES = 100 };
    ballot votes = {0};
    ss_records records = *body;
    bool any = strpbrk(records.at, records.delimiter == ',' ? ".\"" : ".,");
    while (any && votes.points + votes.commas < ENOUGH_VOTES && ss_records_next(&records)) {
        for (int j = 0; j < records.count && j < records.capacity; j++) {
            ss_token cell = records.cells[j];
            if (cell.kind == SS_TOKEN_NUMBER && !ss_token_is_whole(cell))
                vote(&votes, cell, &records);
        }
    }
    body->mark = votes.commas > votes.points ? ',' : '.';
    return votes.points != votes.commas || !votes.unclear_line ||
           ss_refuse_line(reader, votes.unclear_line,
                          "%s may have decimals or a thousands separator, and no other number "
                          "tells which; save the file with commas between cells, decimal points "
                          "and no thousands separators",
                          ss_token_show(votes.unclear, reader->arena));
}
