/* The error that seeds share where their population is a block of fresh draws. More seeds of a
 * block do not reduce it, and their spread does not show it. */
#ifndef SS_STATS_SAMPLING_H
#define SS_STATS_SAMPLING_H

#include "stats/estimate.h"

#include <stdint.h>

typedef struct {
    const int32_t *seeds; /* ascending */
    int count, block_seeds;
    const double *errors; /* each seed's draw of its error; NaN for a seed without a value */
} ss_sampling_errors;

/* The mean over those seeds, or a quantile, with that error counted. */
ss_estimate ss_mean_with_sampling_error(ss_estimate mean, ss_sampling_errors sampling,
                                        ss_arena *arena);
ss_estimate ss_quantile_with_sampling_error(ss_estimate quantile, ss_sampling_errors sampling,
                                            ss_arena *arena);

#endif
