/* A run of an isotropic problem can work in an orthonormal basis of the rows that it sees. Each
 * lane's basis is that of its source's n rows, and one vector of its own for its replacement; or,
 * in one dimension, just the direction of its mean. */
#ifndef SS_RUN_SHORTCUTS_LANES_SUBSPACE_H
#define SS_RUN_SHORTCUTS_LANES_SUBSPACE_H

#include "sample/lanes/lane_samples.h"

typedef struct ss_subspace ss_subspace;

/* Rewrites the samples without their empty columns, unless `fewest_columns` is 0, and then in `dim`
 * coordinates, unless they had no more at first. That is 1, or n + 1 and any intercept. NULL if it
 * does neither. */
ss_subspace *ss_subspace_enter(ss_lane_samples *samples, int fewest_columns, int dim,
                               ss_interrupt *interrupt, ss_arena *arena);

/* Turns one lane of a point in those coordinates into a point of the problem. */
void ss_subspace_leave(const ss_subspace *subspace, const ss_shape *shape, const ss_lanes *point,
                       int lane, double *out);

#endif
