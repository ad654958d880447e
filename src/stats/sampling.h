/* The error that seeds share where their population is a block of fresh draws. More seeds of a
 * block do not reduce it, and their spread does not show it. */
#ifndef SS_STATS_SAMPLING_H
#define SS_STATS_SAMPLING_H

#include "stats/estimate.h"

#include <stdint.h>

typedef struct {
    const int32_t *seeds; /* ascending */
    int count, block_seeds;
    double *errors; /* each seed's draw of its error; NaN for a seed without a value */
} ss_sampling_errors;

/* Where a tail is heavy, one draw can throw a whole block's values far off, and a quantile with
 * them. Makes the values and errors of such blocks NaN, and returns whether there were any. */
bool ss_leave_out_wild_blocks(ss_sampling_errors sampling, double probability, double *values);

/* The mean over those seeds, or a quantile, with that error counted. It must have a spread. */
ss_estimate ss_mean_with_sampling_error(ss_estimate mean, ss_sampling_errors sampling,
                                        ss_arena *arena);
ss_estimate ss_quantile_with_sampling_error(ss_estimate quantile, ss_sampling_errors sampling,
                                            ss_arena *arena);

#endif
