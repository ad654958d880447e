/* Anderson acceleration of a fixed-point iteration s -> G(s), separately in each lane: of the last
 * few images, take the combination whose residuals G(s) - s nearly cancel. */
#ifndef SS_SOLVE_LANES_ANDERSON_H
#define SS_SOLVE_LANES_ANDERSON_H

#include "base/arena.h"

#include <saddlesweep/lanes.h>

typedef struct ss_anderson ss_anderson;

ss_anderson *ss_anderson_new(int largest_size, ss_arena *arena);
void ss_anderson_start(ss_anderson *anderson, int size);

/* Replaces `point` by the next one to try, given its image. Lanes in `restart` forget the past,
 * because their map has changed, and do not learn from this image. */
void ss_anderson_next(ss_anderson *anderson, ss_lanes *point, const ss_lanes *image,
                      ss_mask restart);

#endif
