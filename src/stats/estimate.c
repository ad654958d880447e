#include "stats/estimate.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_rng.h>
#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

const char *const ss_statistic_names[] = {"mean", "q95", "signed", "max", NULL};

/* A standard error needs far fewer resamples than a percentile would: these give it to 3.5%. More
 * seeds than MOST_GROUPS are resampled in groups, which are as independent as seeds are. */
enum { RESAMPLES = 400, MOST_GROUPS = 1024 };

struct ss_resamples {
    int groups;
    uint8_t *copies; /* [resample][group] */
};

const ss_resamples *ss_resamples_new(int seeds, ss_arena *arena)
{
    ss_resamples *resamples = SS_NEW(arena, ss_resamples, 1);
    int groups = seeds < MOST_GROUPS ? seeds : MOST_GROUPS;
    *resamples = (ss_resamples){groups, SS_NEW(arena, uint8_t, RESAMPLES * groups)};
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    for (int r = 0; r < RESAMPLES; r++)
        for (int draw = 0; draw < groups; draw++)
            resamples->copies[r * groups + gsl_rng_uniform_int(random, groups)]++;
    gsl_rng_free(random);
    return resamples;
}

static ss_estimate with_spread(ss_estimate estimate, const double *spread, int count)
{
    double variance = 0;
    for (int i = 0; i < count; i++)
        variance += spread[i] * spread[i];
    estimate.error = sqrt(variance);
    estimate.spread = spread;
    estimate.spread_count = count;
    return estimate;
}

/* The bootstrap variance of a mean has a closed form, so nothing needs resampling. */
static ss_estimate mean_of(ss_draws draws, bool absolute, ss_arena *arena)
{
    double *spread = SS_NEW(arena, double, 2 * (size_t)draws.seeds), *counts = spread + draws.seeds;
    double sum = 0, count = 0;
    int seeds = 0;
    for (int s = 0; s < draws.seeds; s++) {
        const double *values = draws.values + (size_t)s * draws.per_seed;
        for (int i = 0; i < draws.per_seed; i++)
            if (!isnan(values[i])) {
                spread[s] += absolute ? fabs(values[i]) : values[i];
                counts[s]++;
            }
        sum += spread[s];
        count += counts[s];
        seeds += counts[s] > 0;
    }
    ss_estimate mean = {.value = sum / count, .error = NAN, .freedom = seeds - 1, .seeds = seeds};
    if (seeds < 2)
        return mean;
    double scale = sqrt(seeds / (seeds - 1.0)) / count;
    for (int s = 0; s < draws.seeds; s++)
        spread[s] = scale * (spread[s] - counts[s] * mean.value);
    return with_spread(mean, spread, draws.seeds);
}

/* Absolute values, with the group of seeds that each came from. */
typedef struct {
    double value;
    int group;
} member;

static int larger_first(const void *left, const void *right)
{
    double a = ((const member *)left)->value, b = ((const member *)right)->value;
    return (a < b) - (a > b);
}

/* The value at `depth` below the top, counted from 0, when each has its group's number of copies,
 * or one copy if `copies` is NULL. */
static double at_depth(const member *sorted, int count, const uint8_t *copies, double depth)
{
    int whole = (int)depth, i = -1, passed = 0;
    double around[2];
    for (int side = 0; side < 2; side++) {
        while (passed <= whole + side && i + 1 < count) {
            i++;
            passed += copies ? copies[sorted[i].group] : 1;
        }
        around[side] = sorted[i].value;
    }
    return around[0] + (depth - whole) * (around[1] - around[0]);
}

/* Sorting is the main cost, and no resample reaches far below its quantile. Returns how many are
 * kept, which is at least `wanted` if there are as many. */
static int sort_largest(member *members, int count, double wanted, ss_arena *arena)
{
    int kept = count;
    if (wanted < count) {
        double *values = SS_NEW(arena, double, count);
        for (int i = 0; i < count; i++)
            values[i] = members[i].value;
        double least = gsl_stats_select(values, 1, count, count - (int)wanted);
        kept = 0;
        for (int i = 0; i < count; i++)
            if (members[i].value >= least)
                members[kept++] = members[i];
    }
    qsort(members, kept, sizeof *members, larger_first);
    return kept;
}

static ss_estimate quantile_of(ss_draws draws, double probability, const ss_resamples *resamples,
                               ss_arena *arena)
{
    SS_SCRATCH(scratch);
    member *members = SS_NEW(&scratch, member, (size_t)draws.seeds * draws.per_seed);
    int count = 0, seeds = 0;
    for (int s = 0; s < draws.seeds; s++) {
        const double *values = draws.values + (size_t)s * draws.per_seed;
        int before = count;
        for (int i = 0; i < draws.per_seed; i++)
            if (!isnan(values[i]))
                members[count++] = (member){fabs(values[i]), s % resamples->groups};
        seeds += count > before;
    }
    double depth = (1 - probability) * (count - 1);
    count = sort_largest(members, count, 2 * depth + 20 * draws.per_seed, &scratch);
    double value = count ? at_depth(members, count, NULL, depth) : NAN;
    ss_estimate quantile = {.value = value, .error = NAN, .seeds = seeds};
    if (seeds < 2)
        return quantile;

    double *spread = SS_NEW(arena, double, RESAMPLES), sum = 0;
    for (int r = 0; r < RESAMPLES; r++) {
        const uint8_t *copies = resamples->copies + r * resamples->groups;
        spread[r] = at_depth(members, count, copies, depth) - value;
        sum += spread[r];
    }
    for (int r = 0; r < RESAMPLES; r++)
        spread[r] = (spread[r] - sum / RESAMPLES) / sqrt(RESAMPLES - 1);
    /* This error rests on the few values around the quantile, not on all the seeds. */
    quantile.freedom = fmin(seeds - 1, 2 + 2 * sqrt(seeds * probability * (1 - probability)));
    return with_spread(quantile, spread, RESAMPLES);
}

ss_estimate ss_estimate_of(ss_draws draws, ss_statistic statistic, const ss_resamples *resamples,
                           ss_arena *arena)
{
    if (statistic == SS_MEAN || statistic == SS_SIGNED)
        return mean_of(draws, statistic == SS_MEAN, arena);
    return quantile_of(draws, statistic == SS_Q95 ? 0.95 : 1, resamples, arena);
}

ss_estimate ss_estimate_bracketed(double value, ss_interval bracket, int seeds)
{
    double error = (bracket.high - bracket.low) / (2 * gsl_cdf_ugaussian_Pinv(0.975));
    return (ss_estimate){.value = value, .error = error, .freedom = seeds - 1, .seeds = seeds};
}

static double paired_variance(const ss_estimate *terms, const double *factors, int count)
{
    double variance = 0;
    for (int j = 0; j < terms->spread_count; j++) {
        double spread = 0;
        for (int i = 0; i < count; i++)
            spread += factors[i] * terms[i].spread[j];
        variance += spread * spread;
    }
    return variance;
}

ss_estimate ss_estimate_sum(const ss_estimate *terms, const double *factors, int count, bool paired)
{
    ss_estimate sum = {.freedom = terms->freedom, .seeds = terms->seeds};
    double variance = 0, doubt = 0;
    for (int i = 0; i < count; i++) {
        double share = pow(factors[i] * terms[i].error, 2);
        sum.value += factors[i] * terms[i].value;
        variance += share;
        doubt += share * share / terms[i].freedom;
        sum.freedom = fmin(sum.freedom, terms[i].freedom);
        sum.seeds = terms[i].seeds < sum.seeds ? terms[i].seeds : sum.seeds;
        paired = paired && terms[i].spread;
    }
    if (paired)
        variance = paired_variance(terms, factors, count);
    else if (doubt > 0)
        sum.freedom = variance * variance / doubt; /* Welch and Satterthwaite */
    sum.error = sqrt(variance);
    return sum;
}

static double margin(ss_estimate estimate)
{
    if (!(estimate.freedom >= 1))
        return NAN;
    return gsl_cdf_tdist_Pinv(0.975, estimate.freedom) * estimate.error;
}

ss_interval ss_estimate_interval(ss_estimate estimate)
{
    double half = margin(estimate);
    return (ss_interval){estimate.value - half, estimate.value + half};
}

ss_interval ss_estimate_positive_interval(ss_estimate estimate)
{
    double factor = estimate.error == 0 ? 1 : exp(margin(estimate) / estimate.value);
    return (ss_interval){estimate.value / factor, estimate.value * factor};
}

double ss_draws_mean(ss_draws draws)
{
    double sum = 0, count = 0;
    for (size_t i = 0; i < (size_t)draws.seeds * draws.per_seed; i++)
        if (!isnan(draws.values[i])) {
            sum += draws.values[i];
            count++;
        }
    return sum / count;
}

double ss_draws_largest(ss_draws draws)
{
    double largest = NAN;
    for (size_t i = 0; i < (size_t)draws.seeds * draws.per_seed; i++)
        largest = fmax(largest, draws.values[i]);
    return largest;
}

ss_sorted ss_draws_sorted(ss_draws draws, bool absolute, ss_arena *arena)
{
    size_t size = (size_t)draws.seeds * draws.per_seed;
    double *values = SS_NEW(arena, double, size);
    int count = 0;
    for (size_t i = 0; i < size; i++)
        if (!isnan(draws.values[i]))
            values[count++] = absolute ? fabs(draws.values[i]) : draws.values[i];
    gsl_sort(values, 1, count);
    return (ss_sorted){values, count};
}

double ss_quantile(ss_sorted sorted, double probability)
{
    if (sorted.count == 0)
        return NAN;
    return gsl_stats_quantile_from_sorted_data(sorted.values, 1, sorted.count, probability);
}
