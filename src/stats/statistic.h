/* Statistics over seeds. A seed counts whole, with its replays. */
#ifndef SS_STATS_STATISTIC_H
#define SS_STATS_STATISTIC_H

#include "stats/mean.h"
#include "stats/quantile.h"

typedef struct {
    const char *name;
    double probability; /* of a quantile, so 1 for the maximum; 0 for the mean */
} ss_statistic;

#define SS_MEAN ((ss_statistic){"mean", 0})
#define SS_MAX ((ss_statistic){"max", 1})

static inline bool ss_is_mean(ss_statistic statistic)
{
    return statistic.probability == 0;
}

ss_estimate ss_statistic_of(ss_draws draws, ss_statistic statistic, const ss_resamples *resamples,
                            ss_arena *arena);

/* The statistic of the first less that of the second, both on the values that both have. */
ss_estimate ss_statistic_difference(ss_draws first, ss_draws second, ss_statistic statistic,
                                    const ss_resamples *resamples, ss_arena *arena);

#endif
