/* A quantile over seeds. Its error is the bootstrap's, and its interval lies between two order
 * statistics, which holds whatever the distribution. */
#ifndef SS_STATS_QUANTILE_H
#define SS_STATS_QUANTILE_H

#include "stats/draws.h"
#include "stats/estimate.h"

/* The bootstrap's resamples of that many seeds, which are the same on every run. */
typedef struct ss_resamples ss_resamples;
const ss_resamples *ss_resamples_new(int seeds, ss_arena *arena);

/* At probability 1 the interval is that of the supremum: from the largest value to infinity. */
ss_estimate ss_quantile_estimate(ss_draws draws, double probability, const ss_resamples *resamples,
                                 ss_arena *arena);

#endif
