/* How a cell is run, decided once: its coordinates, its kernels, and what they cost. The run,
 * `plan`, the schedule and the check of memory all obey this value.
 *
 * The choices depend on the cell's problem and method alone, never on what is recorded or on other
 * units, so that none can make a unit's bits differ from run to run. */
#ifndef SS_RUN_PLAN_H
#define SS_RUN_PLAN_H

#include "cell/cell.h"

typedef struct {
    int seeds_to_fill;      /* a multiple of this many seeds leaves no lane empty */
    int most_seeds;         /* a larger bundle gains nothing; a multiple of seeds_to_fill */
    double unit_seconds;    /* a guess from counting operations, which ignores early convergence */
    double measuring_share; /* of that */
    double weak_seconds;    /* a like guess for each seed of the weak measures */
    double working_bytes;   /* for running and measuring a bundle, without the data set */
    double result_bytes, output_bytes; /* of each unit */
    bool may_stop_early;               /* on convergence */
} ss_cell_cost;

typedef struct {
    const char *obstacle[SS_SHORTCUTS]; /* why each is not taken; NULL if it is */

    int dim;             /* features that a run works in, at most; fewer in the rows' span */
    int fewest_columns;  /* that it keeps when it drops the empty ones; 0 if it drops none */
    int64_t fold_blocks; /* of updates, from one fold of a lazy scale to the next */

    ss_cell_cost cost; /* which orders and sizes the bundles */
} ss_plan;

ss_plan ss_plan_of(const ss_cell *cell);

static inline bool ss_takes(const ss_plan *plan, ss_shortcut shortcut)
{
    return !plan->obstacle[shortcut];
}

#endif
