/* Where the gradient is C (x, y) + c z, for a 2 by 2 matrix C and a pair of numbers c, descent
 * ascent is a linear recurrence for as long as no projection acts. Many updates then amount to one
 * weight on each row, and finding the weights costs the same whatever dim and the replays are. */
#ifndef SS_RUN_SHORTCUTS_LANES_LEAP_H
#define SS_RUN_SHORTCUTS_LANES_LEAP_H

#include "run/lanes/operations.h"

typedef struct ss_leap ss_leap;

ss_leap *ss_leap_new(const ss_run_state *core, ss_arena *arena);

/* The run after its first block is cut into leaps at fixed t. This starts one from the iterate
 * after t updates, and gives its end. It holds in the lanes returned, where no projection can act.
 */
ss_mask ss_leap_start(ss_leap *leap, int64_t t, int64_t *end);

/* Overwrites those lanes with the iterate after t updates, and with the sum of the points that the
 * leap has averaged by then. `sum` may be NULL. */
void ss_leap_read(ss_leap *leap, int64_t t, ss_mask lanes, ss_lanes *iterate, ss_lanes *sum);

size_t ss_leap_state_bytes(size_t size);
void ss_leap_transfer(ss_leap *leap, ss_transfer *transfer);

#endif
