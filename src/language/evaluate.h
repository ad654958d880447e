/* Computes expressions of a typed problem one at a time, without compiling them. That serves what
 * is needed once for each cell or seed: sizes, constants, starts and drawn rows. */
#ifndef SS_LANGUAGE_EVALUATE_H
#define SS_LANGUAGE_EVALUATE_H

#include "language/model.h"

typedef struct ss_evaluator ss_evaluator;

/* The values of the KEY leaves, and of the INPUT leaves of the rows. */
typedef struct {
    double key[SS_MOST_TYPED_KEYS], input[SS_ROW_INPUTS];
} ss_leaf_values;

/* `rows` is the population, or NULL if no mean is to be taken. After this, see ss_unmet_condition.
 */
ss_evaluator *ss_evaluator_new(const ss_model *model, const ss_leaf_values *leaves,
                               const ss_rows *rows, ss_arena *arena);

/* NULL, or the first of the graph's conditions that fails, in words. Nothing else may be asked of
 * an evaluator that has one. */
const char *ss_unmet_condition(const ss_evaluator *v, ss_span *place);

long ss_count_of(ss_evaluator *v, ss_sizes sizes);
double ss_evaluate_number(ss_evaluator *v, ss_expression *e);

/* Returns where its numbers end. */
double *ss_evaluate(ss_evaluator *v, ss_expression *e, double *out);

/* Takes these numbers for the expression. Returns where they end. */
const double *ss_assume_value(ss_evaluator *v, ss_expression *e, const double *numbers);

/* Forgets the values that use any of this. */
void ss_forget_values(ss_evaluator *v, unsigned uses);

/* Computes each `stop` in the expression, and never forgets it until this is called with NULL. */
void ss_hold_stops(ss_evaluator *v, ss_expression *root);

/* Draws the random numbers of a row or of a start anew. */
void ss_draw_anew(ss_evaluator *v, ss_expression_list order, ss_random *random);

/* Takes the pieces from a row as the core holds it, which must last until the next. */
void ss_assume_row(ss_evaluator *v, const double *z, int dim);

#endif
