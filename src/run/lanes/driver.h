/* Drives an algorithm on one agent's rows. It owns the loop, the step sizes and the average. */
#ifndef SS_RUN_LANES_DRIVER_H
#define SS_RUN_LANES_DRIVER_H

#include "measure/outputs.h"
#include "run/lanes/operations.h"

typedef struct ss_driver ss_driver;

ss_driver *ss_driver_new(const ss_cell *cell, const ss_plan *plan, const ss_lane_samples *samples,
                         ss_interrupt *interrupt, ss_arena *arena);

/* Makes the updates up to number `end`. Returns how many have been made in all, or -1 on failure.
 * Once every lane has settled or diverged, it skips to `until`. */
int64_t ss_driver_advance(ss_driver *driver, int64_t end, int64_t until, ss_error *error);

/* The caller may change it between updates, unless the plan leaps, stops or scales lazily. */
ss_lanes *ss_driver_iterate(const ss_driver *driver);

/* The output, were the run to stop now, which is NaN in a lane that has diverged. It lasts until
 * the next call. */
const ss_lanes *ss_driver_read(ss_driver *driver, ss_run_totals totals[SS_WIDTH]);

/* For points of at most `size` coordinates. */
size_t ss_driver_state_bytes(const ss_cell *cell, const ss_plan *plan, size_t size);
void ss_driver_transfer(ss_driver *driver, ss_transfer *transfer);

#endif
