/* The values of one measure over the seeds, and their plain summaries. */
#ifndef SS_STATS_DRAWS_H
#define SS_STATS_DRAWS_H

#include "base/arena.h"

/* `per_seed` values for each seed in turn. NaN is a missing value. */
typedef struct {
    const double *values;
    int seeds, per_seed;
} ss_draws;

static inline size_t ss_draws_size(ss_draws draws)
{
    return (size_t)draws.seeds * draws.per_seed;
}

/* NaN if all are missing. */
double ss_draws_mean(ss_draws draws);
double ss_draws_largest(ss_draws draws);

ss_draws ss_draws_absolute(ss_draws draws, ss_arena *arena);

/* The values that are not missing, in ascending order. */
typedef struct {
    const double *values;
    int count;
} ss_sorted;

ss_sorted ss_draws_sorted(ss_draws draws, ss_arena *arena);

/* Interpolates linearly, as NumPy and R do by default. NaN if there are no values. */
double ss_quantile(ss_sorted sorted, double probability);

#endif
