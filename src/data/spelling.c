/* Words that differ only in letter case, outer blanks or a last full stop may be one class that was
 * typed carelessly, or two, as the vowels hid and hId are. Only the user can tell. */
#include "data/reader.h"

/* The first spelling of each word in a column, by the place of its loose form. */
typedef struct {
    ss_dictionary *words;
    double *first;
} spellings;

static void loosen_all(ss_dictionary *words, const ss_cells *column)
{
    for (int i = 0; column && i < column->count; i++)
        ss_dictionary_loose(words, column->cells[i]);
}

/* A number for a word that the column lacks. */
static double *first_spelling(spellings column, double word)
{
    return &column.first[ss_cell_place(ss_dictionary_loose(column.words, word))];
}

/* Returns the first row that spells a word in another way than an earlier one, or -1. */
static int collect(spellings into, const ss_cells *column)
{
    int other = -1;
    for (int i = 0; column && i < column->count; i++) {
        const double cell = column->cells[i];
        double *first = ss_cell_is_word(cell) ? first_spelling(into, cell) : NULL;
        if (first && !isnan(*first))
            *first = cell;
        else if (first && other < 0 && !ss_cells_equal(*first, cell))
            other = i;
    }
    return other;
}

static double trimmed(ss_dictionary *words, double word)
{
    const ss_token token = ss_dictionary_token(words, word), bare = ss_token_trimmed(token);
    return bare.length == token.length ? word : ss_dictionary_cell(words, bare);
}

bool ss_unify_spelling(ss_reader *reader, const ss_cells *column, const ss_cells *known)
{
    const ss_spelling spelling = column->declared ? SS_SPELLING_EXACT : reader->request->spelling;
    if (spelling == SS_SPELLING_EXACT)
        return true;
    SS_SCRATCH(scratch);
    ss_dictionary *words = reader->words;
    loosen_all(words, column);
    loosen_all(words, known);
    const spellings own = {words, SS_NEW(&scratch, double, words->count + 1)},
                    given = {words, SS_NEW(&scratch, double, words->count + 1)};
    const int other = collect(own, column);
    if (other >= 0 && spelling == SS_SPELLING_REFUSE)
        return ss_refuse_line(reader, reader->line[other],
                              "%s has both %s and %s; set `spelling: loose` if they are the same, "
                              "or `spelling: exact` if they are not",
                              column->title,
                              ss_reader_show(reader, *first_spelling(own, column->cells[other])),
                              ss_reader_show(reader, column->cells[other]));
    const bool apart = (collect(given, known) >= 0 || other >= 0) &&
                       spelling == SS_SPELLING_LOOSE_LABELS && column != reader->labels.columns;
    bool noted = false;
    for (double *cell = column->cells; cell < column->cells + column->count; cell++) {
        if (!ss_cell_is_word(*cell))
            continue;
        const double theirs = *first_spelling(given, *cell);
        const double usual = apart ? *cell : isnan(theirs) ? theirs : *first_spelling(own, *cell);
        const double as_written = trimmed(words, *cell);
        *cell = trimmed(words, usual);
        if (!noted && !ss_cells_equal(*cell, as_written)) {
            ss_reader_note(reader, "%s is read as %s in %s, and so on",
                           ss_reader_show(reader, as_written), ss_reader_show(reader, *cell),
                           column->title);
            noted = true;
        }
    }
    return true;
}
