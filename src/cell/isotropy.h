/* Shortcuts hand an isotropic problem points and rows of fewer features. The promise does not say
 * that it can take those: its formulas may use z.dim as a number, or a dim from its own keys. */
#ifndef SS_CELL_ISOTROPY_H
#define SS_CELL_ISOTROPY_H

#include "cell/cell.h"

#include <saddlesweep/pass.h>

/* Features that isotropy leaves out, at the end of a row: the intercept. */
static inline int ss_fixed_features(const ss_shape *shape)
{
    return shape->rows && shape->rows->has_intercept;
}

static inline bool ss_is_linear_model(const ss_instance *instance)
{
    return instance->problem->kernels->batch_scores;
}

/* Whether f and the feasible sets are all isotropic, in a subspace too. */
bool ss_ignores_directions(const ss_instance *instance);

/* How many of a side's parts have size SS_DIM. */
int ss_rotating_parts_of(const ss_part *parts);

/* Tries whether f and its gradient stay the same when points and rows that span few directions are
 * given in a basis of those. */
bool ss_works_in_subspaces(const ss_instance *instance);

#endif
