/* Statistics over seeds, with their bootstrap errors. A seed is resampled whole, with
 * its replays. */
#ifndef SS_STATS_ESTIMATE_H
#define SS_STATS_ESTIMATE_H

#include "base/arena.h"

/* All but SS_SIGNED, the mean of the values as they are, are taken of absolute values. */
typedef enum { SS_MEAN, SS_Q95, SS_SIGNED, SS_MAX, SS_STATISTICS } ss_statistic;

extern const char *const ss_statistic_names[SS_STATISTICS + 1]; /* ends with NULL */

/* One measure in one cell: `per_seed` values for each seed in turn. NaN is a missing value. */
typedef struct {
    const double *values;
    int seeds, per_seed;
} ss_draws;

typedef struct {
    double value;
    double error;   /* the standard error; NaN with fewer than two seeds */
    double freedom; /* the degrees of freedom of that error */
    int seeds;      /* that had a value */

    /* Two estimates of one statistic on the same seeds have the inner product of their spreads for
     * a covariance. NULL if nothing is known but the error. */
    const double *spread;
    int spread_count;
} ss_estimate;

typedef struct {
    double low, high;
} ss_interval;

/* The bootstrap's resamples of that many seeds, which are the same on every run. */
typedef struct ss_resamples ss_resamples;
const ss_resamples *ss_resamples_new(int seeds, ss_arena *arena);

ss_estimate ss_estimate_of(ss_draws draws, ss_statistic statistic, const ss_resamples *resamples,
                           ss_arena *arena);

/* For a number that comes with a 95% bracket in place of draws. */
ss_estimate ss_estimate_bracketed(double value, ss_interval bracket, int seeds);

/* The sum of factors[i] * terms[i]. Terms are independent unless they are `paired` by seed. */
ss_estimate ss_estimate_sum(const ss_estimate *terms, const double *factors, int count,
                            bool paired);

/* 95% intervals. The second is symmetric in the logarithm, for a statistic that is not negative. */
ss_interval ss_estimate_interval(ss_estimate estimate);
ss_interval ss_estimate_positive_interval(ss_estimate estimate);

/* Of the values as they are. NaN if all are missing. */
double ss_draws_mean(ss_draws draws);
double ss_draws_largest(ss_draws draws);

/* The values that are not missing, or their absolute values, in ascending order. */
typedef struct {
    const double *values;
    int count;
} ss_sorted;

ss_sorted ss_draws_sorted(ss_draws draws, bool absolute, ss_arena *arena);

/* Interpolates linearly, as NumPy and R do by default. NaN if there are no values. */
double ss_quantile(ss_sorted sorted, double probability);

#endif
