#include "stats/quantile.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_rng.h>
#include <gsl/gsl_statistics.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

/* A standard error needs far fewer resamples than a percentile would: these give it to 3.5%. More
 * seeds than MOST_GROUPS are resampled in groups, which are as independent as seeds are. */
enum { RESAMPLES = 400, MOST_GROUPS = 1024 };

static const double MISS = 0.05; /* the chance that an interval does not cover */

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

/* A value, with the group of seeds that each came from. */
typedef struct {
    double value;
    int group;
} grouped_value;

static int larger_first(const void *left, const void *right)
{
    double a = ((const grouped_value *)left)->value, b = ((const grouped_value *)right)->value;
    return (a < b) - (a > b);
}

/* The value at `depth` below the top, counted from 0, when each has its group's number of copies,
 * or one copy if `copies` is NULL. */
static double at_depth(const grouped_value *sorted, int count, const uint8_t *copies, double depth)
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
static int sort_largest(grouped_value *members, int count, double wanted, ss_arena *arena)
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

/* Kish's design effect of the share of values that reach `level`: the factor by which replays of
 * one seed, being alike, raise its variance. */
static double design_effect(ss_draws draws, double level)
{
    double hits = 0, count = 0, hits_squared = 0, products = 0, counts_squared = 0;
    for (int s = 0; s < draws.seeds; s++) {
        double own_hits = 0, own_count = 0;
        for (int i = 0; i < draws.per_seed; i++) {
            double value = draws.values[(size_t)s * draws.per_seed + i];
            own_hits += value >= level;
            own_count += !isnan(value);
        }
        hits += own_hits;
        count += own_count;
        hits_squared += own_hits * own_hits;
        products += own_hits * own_count;
        counts_squared += own_count * own_count;
    }
    double share = hits / count;
    double scatter = hits_squared - 2 * share * products + share * share * counts_squared;
    return hits < count ? scatter / (hits * (1 - share)) : 1;
}

/* How many independent values the draws are worth. A few seeds may show no likeness in the tail by
 * chance, so the likeness about the mean counts too. */
static double independent_values(ss_draws draws, const ss_estimate *quantile, int count)
{
    if (count == quantile->seeds)
        return count;
    double mean = ss_draws_mean(draws);
    double effect = fmax(design_effect(draws, quantile->value), design_effect(draws, mean));
    return fmax(quantile->seeds, count / fmax(1, effect * quantile->seeds / (quantile->seeds - 1)));
}

/* The least k for which at most k of n values lie beyond the quantile with this probability. */
static int binomial_quantile(double level, double beyond, int n)
{
    double mean = n * beyond;
    int k = (int)fmax(0, mean + gsl_cdf_ugaussian_Pinv(level) * sqrt(mean * (1 - beyond)) - 2);
    while (gsl_cdf_binomial_P(k, beyond, n) < level)
        k++;
    return k;
}

/* The fewest values of which, but for a chance of MISS, some lie on each side of the quantile. */
static double fewest_values(double beyond)
{
    double n = ceil(log(MISS) / log1p(-beyond));
    return n + (pow(1 - beyond, n) + pow(beyond, n) > MISS);
}

/* The largest `kept` of `count` values, in descending order. */
typedef struct {
    grouped_value *sorted;
    int kept, count;
    int *sizes; /* of the groups, in values */
} upper_tail;

/* Each end may miss half as often as the interval. Where even the largest value misses more often
 * than that, the lower end makes up for it. */
static void set_interval(ss_estimate *quantile, double beyond, upper_tail tail, double independent)
{
    double fewest = fewest_values(beyond);
    if (independent < fewest) {
        ss_estimate_withhold(quantile, tail.count * beyond < 1 - 1e-9 ? SS_BEYOND : SS_FEW_SEEDS,
                             quantile->seeds * fewest / independent);
        return;
    }
    int n = (int)independent;
    double low_miss = MISS - fmax(MISS / 2, pow(1 - beyond, n)), each = (double)tail.count / n;
    double high_depth = fmax(0, binomial_quantile(MISS / 2, beyond, n) - 1) * each;
    double low_depth = (binomial_quantile(1 - low_miss, beyond, n) + 1) * each - 1;
    quantile->interval.high = at_depth(tail.sorted, tail.kept, NULL, high_depth);
    quantile->interval.low = at_depth(tail.sorted, tail.kept, NULL, low_depth);
}

static void set_error(ss_estimate *quantile, double beyond, upper_tail tail,
                      const ss_resamples *resamples, ss_arena *arena)
{
    bool is_even = true; /* so every resample has as many values as the draws */
    for (int g = 1; g < resamples->groups; g++)
        is_even &= tail.sizes[g] == tail.sizes[0];
    double *spread = SS_NEW(arena, double, RESAMPLES), sum = 0;
    for (int r = 0; r < RESAMPLES; r++) {
        const uint8_t *copies = resamples->copies + r * resamples->groups;
        int count = is_even ? tail.count : 0;
        for (int g = 0; !is_even && g < resamples->groups; g++)
            count += copies[g] * tail.sizes[g];
        if (count > 0)
            spread[r] =
                at_depth(tail.sorted, tail.kept, copies, beyond * (count - 1)) - quantile->value;
        sum += spread[r];
    }
    for (int r = 0; r < RESAMPLES; r++)
        spread[r] = (spread[r] - sum / RESAMPLES) / sqrt(RESAMPLES - 1);
    ss_estimate_set_spread(quantile, spread, RESAMPLES);
    /* This error rests on the few values around the quantile, not on all the seeds. */
    int seeds = quantile->seeds;
    quantile->freedom = fmin(seeds - 1, 2 + 2 * sqrt(seeds * beyond * (1 - beyond)));
}

/* The quantile that has a share `beyond` of the values above it, which is at most a half. */
static ss_estimate upper_quantile(ss_draws draws, double beyond, const ss_resamples *resamples,
                                  ss_arena *arena)
{
    SS_SCRATCH(scratch);
    upper_tail tail = {SS_NEW(&scratch, grouped_value, ss_draws_size(draws)),
                       .sizes = SS_NEW(&scratch, int, resamples->groups)};
    ss_estimate quantile = ss_estimate_absent();
    for (int s = 0; s < draws.seeds; s++) {
        const double *values = draws.values + (size_t)s * draws.per_seed;
        int before = tail.count, group = s % resamples->groups;
        for (int i = 0; i < draws.per_seed; i++)
            if (!isnan(values[i]))
                tail.sorted[tail.count++] = (grouped_value){values[i], group};
        tail.sizes[group] += tail.count - before;
        quantile.seeds += tail.count > before;
    }
    if (tail.count == 0)
        return quantile;
    double depth = beyond * (tail.count - 1);
    tail.kept = sort_largest(tail.sorted, tail.count, 2 * depth + 20 * draws.per_seed, &scratch);
    quantile.value = at_depth(tail.sorted, tail.kept, NULL, depth);
    if (quantile.seeds > 1)
        set_error(&quantile, beyond, tail, resamples, arena);
    quantile.is_maximum = beyond == 0;
    if (quantile.is_maximum)
        quantile.interval = (ss_interval){quantile.value, INFINITY};
    else
        set_interval(&quantile, beyond, tail, independent_values(draws, &quantile, tail.count));
    return quantile;
}

/* Mirrors an estimate, which is then of the negated values. */
static ss_estimate negated(ss_estimate y)
{
    for (int i = 0; i < y.spread_count; i++)
        ((double *)y.spread)[i] *= -1;
    y.value = 0 - y.value; /* This has no negative zero. */
    y.interval = (ss_interval){0 - y.interval.high, 0 - y.interval.low};
    return y;
}

ss_estimate ss_quantile_estimate(ss_draws draws, double probability, const ss_resamples *resamples,
                                 ss_arena *arena)
{
    if (probability >= 0.5)
        return upper_quantile(draws, 1 - probability, resamples, arena);
    SS_SCRATCH(scratch);
    double *values = SS_NEW(&scratch, double, ss_draws_size(draws));
    for (size_t i = 0; i < ss_draws_size(draws); i++)
        values[i] = -draws.values[i];
    draws.values = values;
    return negated(upper_quantile(draws, probability, resamples, arena));
}
