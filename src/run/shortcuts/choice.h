/* Ways of doing less work. Each depends on the cell's problem and method alone, never on what is
 * recorded or on other units, so that none can make a unit's bits differ from run to run. */
#ifndef SS_RUN_SHORTCUTS_CHOICE_H
#define SS_RUN_SHORTCUTS_CHOICE_H

#include "cell/cell.h"

/* Every update is ss_average_and_move and no more, so the core may rearrange them. */
bool ss_only_moves(const ss_cell *cell);

/* A full-batch run with a constant step, which can end once it has converged. */
bool ss_may_settle(const ss_cell *cell);

/* The dimension that a run works in. Where nothing tells directions apart, iterates stay in the
 * span of the rows that their gradients see: the mean alone, or n rows and a replacement. */
int ss_working_dim(const ss_cell *cell);

/* A run on wide sparse rows, or its basis, can leave out the columns that its rows leave empty.
 * This is the number that it keeps in any case; 0 if it keeps all. */
int ss_fewest_columns(const ss_cell *cell);

enum { SS_MOST_ROTATING = 2 };

/* The parts of x and y whose size is SS_DIM. */
int ss_rotating_parts(const ss_shape *shape);

/* A row's gradient can be had from inner products: see lanes/reduced.h. */
bool ss_has_reduced_form(const ss_instance *instance);

/* See lanes/lazy.h and lanes/leap.h. */
bool ss_scales_lazily(const ss_cell *cell);
bool ss_may_leap(const ss_cell *cell);

#endif
