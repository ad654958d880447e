/* Student's interval is too short on the side of a long tail, since a sample
 * that lacks the tail's rare values has both a low mean and a low error. So each side is stretched
 * by the skewness and by the weight of its tail. The constants were set by the simulations in
 * tests/unit/test_coverage.c. */
#include "stats/mean.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort.h>
#include <math.h>

static const double SKEW_WEIGHT = 2, TAIL_WEIGHT = 2, TAIL_LIMIT = 3;
static const double HARMLESS_STRETCH = 0.1; /* up to which Student's interval covers as it is */
static const double MOST_STRETCH = 1.75, STRETCH_PER_SEED = 0.2, VARIATION_WEIGHT = 4;
static const double MOST_REACH_OF_A_SCORE = 1.5; /* times Student's */
static const double ENOUGH_HITS = 6, FEW_SEEDS = 5;
static const double ROUNDING = 1e-13;

/* The size of each seed's part in the sum, for those that have values. */
typedef struct {
    double *sizes;
    int count;
} seed_parts;

/* Kish's effective sample size: the count for values of equal size, and 1 if one is all. */
static double effective_count(const double *values, size_t count)
{
    double largest = 0, sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        largest = fabs(values[i]) > largest ? fabs(values[i]) : largest;
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i])) {
            double size = fabs(values[i]) / largest;
            sum += size;
            squares += size * size;
        }
    return sum * sum / squares;
}

static bool are_few(double hits, double among)
{
    return hits < fmin(ENOUGH_HITS, 1 + among / 5);
}

/* Hill's estimate of the tail index from the parts of largest size. It is 1/a for a Pareto tail of
 * exponent a, and near 0 for a light one. */
static double tail_index(seed_parts seeds)
{
    SS_SCRATCH(scratch);
    int top = (int)fmin(seeds.count / 2.0, 1.5 * sqrt(seeds.count));
    double *largest = SS_NEW(&scratch, double, top + 1), index = 0;
    gsl_sort_largest(largest, top + 1, seeds.sizes, 1, seeds.count);
    for (int i = 0; i < top && largest[i] > 0; i++)
        index += log(largest[i] / largest[top]) / top;
    return index;
}

/* The skewness of the mean itself, which is that of one seed over the root of their number. */
static double skewness_of(const ss_estimate *mean)
{
    double cubes = 0, n = mean->seeds;
    for (int s = 0; s < mean->spread_count; s++) {
        double z = mean->spread[s] / mean->error;
        cubes += z * z * z;
    }
    return n > 2 ? cubes * n * n / ((n - 1) * (n - 2)) : 0;
}

/* The skewness of a few values is mostly noise: three that agree by chance give a fourth the most
 * there can be. So it counts only as far as the values are many, or differ in size. */
static double most_stretch(seed_parts seeds, double hits)
{
    double variation = sqrt(fmax(0, seeds.count / hits - 1) / (seeds.count - 1));
    double evidence =
        fmax(0, seeds.count - FEW_SEEDS) * STRETCH_PER_SEED + VARIATION_WEIGHT * variation;
    return fmin(MOST_STRETCH, evidence - HARMLESS_STRETCH);
}

/* The distance to one end, in standard errors: t on a scale that is logarithmic at the rate of the
 * stretch. */
static double reach(double t, double skewness, double tail, double most)
{
    double stretch = SKEW_WEIGHT * fmax(skewness, 0) + tail - HARMLESS_STRETCH;
    /* The huge t of two or three seeds needs no more. */
    double rate = fmin(stretch, most) * fmin(t, 3);
    return rate > 0 ? t * expm1(rate) / rate : t;
}

static void set_interval(ss_estimate *mean, seed_parts seeds, ss_draws draws)
{
    if (mean->error <= ROUNDING * fabs(mean->value)) {
        ss_estimate_withhold(mean, SS_NO_SPREAD, 0);
        return;
    }
    /* Two hits among five seeds may be usual, but not among their 35 replays. */
    double hits = effective_count(seeds.sizes, seeds.count);
    if (are_few(hits, seeds.count) || are_few(effective_count(draws.values, ss_draws_size(draws)),
                                              seeds.count * draws.per_seed)) {
        /* The largest part counts as one hit, however rare hits are. */
        double rate = fmax(hits - 1, 0.25) / seeds.count;
        ss_estimate_withhold(mean, SS_FEW_HITS, 2 * ENOUGH_HITS / rate);
        return;
    }
    double t = ss_student_t(mean->freedom), skewness = skewness_of(mean);
    double tail = fmin(TAIL_WEIGHT * pow(tail_index(seeds), 3), TAIL_LIMIT / sqrt(hits));
    double most = most_stretch(seeds, hits);
    bool is_negative = mean->value < 0; /* A tail that was missed leads away from 0. */
    mean->interval.low =
        mean->value - mean->error * reach(t, -skewness, is_negative ? tail : 0, most);
    mean->interval.high =
        mean->value + mean->error * reach(t, skewness, is_negative ? 0 : tail, most);
}

/* The bootstrap variance of a mean has a closed form, so nothing needs resampling. */
ss_estimate ss_mean_estimate(ss_draws draws, ss_arena *arena)
{
    SS_SCRATCH(scratch);
    double *spread = SS_NEW(arena, double, draws.seeds);
    double *counts = SS_NEW(&scratch, double, 2 * (size_t)draws.seeds), sum = 0, count = 0;
    seed_parts seeds = {counts + draws.seeds, 0};
    for (int s = 0; s < draws.seeds; s++) {
        const double *values = draws.values + (size_t)s * draws.per_seed;
        for (int i = 0; i < draws.per_seed; i++)
            if (!isnan(values[i])) {
                spread[s] += values[i];
                counts[s]++;
            }
        sum += spread[s];
        count += counts[s];
        if (counts[s] > 0)
            seeds.sizes[seeds.count++] = fabs(spread[s]);
    }
    ss_estimate mean = ss_estimate_absent();
    mean.value = sum / count;
    mean.seeds = seeds.count;
    mean.freedom = seeds.count - 1;
    if (seeds.count < 2) {
        ss_estimate_withhold(&mean, SS_FEW_SEEDS, FEW_SEEDS);
        return mean;
    }
    double scale = sqrt(seeds.count / mean.freedom) / count;
    for (int s = 0; s < draws.seeds; s++)
        spread[s] = scale * (spread[s] - counts[s] * mean.value);
    ss_estimate_set_spread(&mean, spread, draws.seeds);
    set_interval(&mean, seeds, draws);
    return mean;
}

void ss_limit_the_stretch(ss_estimate *mean)
{
    double most = MOST_REACH_OF_A_SCORE * ss_student_t(mean->freedom) * mean->error;
    if (mean->interval.low < mean->value - most)
        mean->interval.low = mean->value - most;
    if (mean->interval.high > mean->value + most)
        mean->interval.high = mean->value + most;
}

/* Of all values from 0 to 1 with a given mean, those of a coin vary most. So no interval need be
 * wider than Clopper and Pearson's. */
void ss_narrow_to_a_share(ss_estimate *mean)
{
    ss_limit_the_stretch(mean);
    double n = mean->seeds, hits = n * mean->value;
    double coin_error = sqrt(hits * (n - hits) / n) / n;
    if (!(ss_estimate_margin(mean) > coin_error && hits >= 0 && hits <= n))
        return;
    /* GSL cannot invert the distribution for far less than one hit, where the end is 0 anyway. */
    double low = hits < 0.5 ? 0 : gsl_cdf_beta_Pinv(0.025, hits, n - hits + 1);
    double high = n - hits < 0.5 ? 1 : 1 - gsl_cdf_beta_Pinv(0.025, n - hits, hits + 1);
    mean->interval = (ss_interval){fmax(mean->interval.low, low), fmin(mean->interval.high, high)};
}
