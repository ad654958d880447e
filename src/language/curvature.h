/* The constants of a typed problem, by the rules of convex analysis, at the values that its keys
 * have in one cell. */
#ifndef SS_LANGUAGE_CURVATURE_H
#define SS_LANGUAGE_CURVATURE_H

#include "language/evaluate.h"

typedef struct {
    ss_constants constants; /* NaN where they are not derived */
    bool has_kinks;         /* or jumps */

    /* The parts of f at which mu_x, mu_y and beta were lost; NULL where there is none. */
    const ss_expression *obstacle[SS_SIDES], *of_beta;
} ss_derived;

ss_derived ss_derive_constants(const ss_model *model, ss_evaluator *evaluator, const ss_rows *rows);

#endif
