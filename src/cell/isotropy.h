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

/* How many of a side's parts have size SS_DIM, and how many of both sides'. */
int ss_rotating_parts_of(const ss_part *parts);
int ss_rotating_parts(const ss_shape *shape);

enum { SS_MOST_ROTATING = 2 }; /* in the reduced form of a problem */

/* Consecutive coordinates that either rotate with the features or are kept as they are, and where
 * they start in a point of the problem and in one with fewer features. */
typedef struct {
    ss_side side;
    bool rotates;
    int size; /* in the first of those */
    int wide, narrow;
} ss_stretch;

typedef struct {
    int count;
    ss_stretch items[SS_SIDES * SS_MAX_PARTS * 2];
} ss_stretches;

/* All of a point, in order. Both dims count the intercept, whose weights are kept. */
ss_stretches ss_stretches_of(const ss_shape *shape, int wide_dim, int narrow_dim);

/* Tries whether f and its gradient stay the same when points and rows that span few directions are
 * given in a basis of those. */
bool ss_works_in_subspaces(const ss_instance *instance);

#endif
