/* Cells of any kind as doubles, so that one sparse matrix holds a whole table. A number is itself
 * and a missing cell is NaN. A word is a NaN whose spare bits give its place in a dictionary. */
#ifndef SS_DATA_DICTIONARY_H
#define SS_DATA_DICTIONARY_H

#include "data/token.h"

#include <math.h>
#include <string.h>

/* An empty dictionary is {0} but for its arena. */
typedef struct {
    ss_arena *arena;
    ss_token *tokens;
    double *loose;   /* of each, once it has been asked for; else 0 */
    uint32_t *slots; /* a hash table of places in `tokens`, from 1 */
    uint32_t count, slot_count;
} ss_dictionary;

/* The cell of a word. Words are the same if their bytes are. */
double ss_dictionary_cell(ss_dictionary *words, ss_token word);

/* A cell that is the same for words that are the same when loosened, and else the cell itself. */
double ss_dictionary_loose(ss_dictionary *words, double cell);

/* What any cell holds. A number comes back without its text. */
ss_token ss_dictionary_token(const ss_dictionary *words, double cell);

/* Missing first, then numbers by value, then words by the alphabet, capitals first. */
int ss_cells_compare(const ss_dictionary *words, double left, double right);

/* Equal for equal cells, as NaNs are not. */
static inline uint64_t ss_cell_bits(double cell)
{
    uint64_t bits;
    memcpy(&bits, &cell, sizeof bits);
    return bits;
}

static inline bool ss_cells_equal(double a, double b)
{
    return ss_cell_bits(a) == ss_cell_bits(b);
}

/* Of a word's cell in its dictionary, from 1. */
static inline uint32_t ss_cell_place(double cell)
{
    return (uint32_t)ss_cell_bits(cell);
}

static inline bool ss_cell_is_word(double cell)
{
    return isnan(cell) && ss_cell_place(cell) != 0;
}

static inline bool ss_cell_is_missing(double cell)
{
    return isnan(cell) && !ss_cell_is_word(cell);
}

#endif
