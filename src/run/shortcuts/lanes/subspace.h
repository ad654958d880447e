/* A run of an isotropic problem can work in an orthonormal basis of the rows that it sees. Each
 * lane's basis is that of its source's n rows, and one vector of its own for its replacement; or,
 * in one dimension, just the direction of its mean. */
#ifndef SS_RUN_SHORTCUTS_LANES_SUBSPACE_H
#define SS_RUN_SHORTCUTS_LANES_SUBSPACE_H

#include "run/plan.h"
#include "sample/lanes/lane_samples.h"

typedef struct ss_subspace ss_subspace;

/* Rewrites the samples in the plan's coordinates: without their empty columns, and then in their
 * span. NULL if it does neither. */
ss_subspace *ss_subspace_enter(ss_lane_samples *samples, const ss_plan *plan,
                               ss_interrupt *interrupt, ss_arena *arena);

/* Turns one lane of a point in those coordinates into a point of the problem. */
void ss_subspace_leave(const ss_subspace *subspace, const ss_shape *shape, const ss_lanes *point,
                       int lane, double *out);

#endif
