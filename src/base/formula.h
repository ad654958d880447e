/* The arithmetic of a sweep file, such as `1/(mu*(t+100))`. */
#ifndef SS_BASE_FORMULA_H
#define SS_BASE_FORMULA_H

#include "base/arena.h"

#include <stdint.h>

typedef enum {
    SS_SYMBOL_N,
    SS_SYMBOL_DIM,
    SS_SYMBOL_MU,
    SS_SYMBOL_BETA,
    SS_SYMBOL_L,
    SS_SYMBOL_ITERATIONS, /* T */
    SS_SYMBOL_UPDATE,     /* t */
    SS_SYMBOL_H_X,        /* the steps that a pilot run finds; allowed wherever t is */
    SS_SYMBOL_H_Y,
    SS_SYMBOLS
} ss_symbol;

typedef struct ss_formula ss_formula;

/* A name that is no symbol is taken for a key, whose value is NaN until it is substituted. */
const ss_formula *ss_formula_parse(const char *text, ss_arena *arena, ss_error *error);

const ss_formula *ss_formula_number(double number, ss_arena *arena);

/* What takes the place of a name, which `leaf` would keep; or NULL to refuse it. The symbol is
 * SS_SYMBOLS for a key. */
typedef const ss_formula *ss_meaning(void *context, const ss_formula *leaf, const char *name,
                                     ss_symbol symbol, ss_error *error);

/* Its values are, to the bit, those of the formula with each meaning written out in brackets. */
const ss_formula *ss_formula_substitute(const ss_formula *formula, ss_meaning *meaning,
                                        void *context, ss_arena *arena, ss_error *error);

bool ss_formula_names_keys(const ss_formula *formula);
bool ss_formula_is_constant(const ss_formula *formula);
bool ss_formula_uses(const ss_formula *formula, ss_symbol symbol);

/* NaN unless the formula is constant. */
double ss_formula_constant(const ss_formula *formula);

/* Equal for formulas that differ only in spacing, brackets, the spelling of constants and keys, or
 * the order of two terms or factors, none of which changes a bit of their value. */
uint64_t ss_formula_hash(const ss_formula *formula);

double ss_formula_value(const ss_formula *formula, const double symbols[SS_SYMBOLS]);

/* The same, with this in place of the symbol t. */
double ss_formula_at(const ss_formula *formula, const double symbols[SS_SYMBOLS], double t);

enum { SS_FORMULA_BLOCK = 256 };

/* The values at t = first, first + 1, ..., equal to the bit to those of ss_formula_value. Step
 * sizes are on the hot path: what does not depend on t is computed once. */
void ss_formula_block(const ss_formula *formula, const double symbols[SS_SYMBOLS], int64_t first,
                      double values[SS_FORMULA_BLOCK]);

#endif
