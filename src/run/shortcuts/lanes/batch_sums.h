/* Ways to a batch's mean field that spend on each row only as much as its nonzeros, for any
 * algorithm. */
#ifndef SS_RUN_SHORTCUTS_LANES_BATCH_SUMS_H
#define SS_RUN_SHORTCUTS_LANES_BATCH_SUMS_H

#include "sample/lanes/minibatch.h"
#include "solve/lanes/function.h"

typedef struct ss_batch_sums ss_batch_sums;

/* For batches of up to `count` draws. NULL where none applies, or row by row is as fast. */
ss_batch_sums *ss_batch_sums_new(const ss_context *context, ss_minibatch *rows, int count,
                                 const double *clip);

/* Adds the mean field of `count` draws, from number `first` on, to `out`. */
void ss_add_batch_field(ss_batch_sums *sums, uint64_t first, int count, const ss_lanes *at,
                        ss_lanes *out);

#endif
