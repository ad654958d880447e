/* One lane's data as plain weights on distinct rows, for a problem's own solver. */
#ifndef SS_SAMPLE_LANES_TERM_H
#define SS_SAMPLE_LANES_TERM_H

#include "sample/lanes/minibatch.h"

#include <saddlesweep/inner.h>

ss_term ss_term_of_batch(const ss_batch *batch, int lane, ss_arena *arena);

/* Of `count` draws from number `first` on. */
ss_term ss_term_of_minibatch(ss_minibatch *minibatch, uint64_t first, int count, int lane,
                             ss_arena *arena);

/* The sample of n draws that a replacement has turned into this one. */
ss_term ss_term_before(const ss_term *after, const ss_replacement *replacement, int n,
                       ss_arena *arena);

/* Whether a function of these samples can be handed over as terms on the population's rows. In a
 * subspace they have a table of their own. */
static inline bool ss_are_rows_of(const ss_lane_samples *samples, const ss_rows *population)
{
    return population && samples->table == population;
}

#endif
