/* A mean over seeds, with Student's interval stretched for a long tail. */
#ifndef SS_STATS_MEAN_H
#define SS_STATS_MEAN_H

#include "stats/draws.h"
#include "stats/estimate.h"

ss_estimate ss_mean_estimate(ss_draws draws, ss_arena *arena);

/* For a mean of bounded values, whose skewness is no sign of a long tail. */
void ss_limit_the_stretch(ss_estimate *mean);

/* The same and more, for a mean of values from 0 to 1. */
void ss_narrow_to_a_share(ss_estimate *mean);

#endif
