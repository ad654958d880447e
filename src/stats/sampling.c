/* The folds of the blocks are independent, so they take the place of the seeds as the units of
 * observation. A fold moves a mean in two ways: through the values of its own seeds, and as a part
 * of the population of all the block's seeds. In a generalization gap the two nearly cancel. */
#include "stats/sampling.h"

#include "sample/fresh.h"
#include "stats/draws.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

/* A block is wild if its errors are this many times the usual. Light tails never come near it. */
static const double WILD = 4;

/* The seed with the wild draw goes with its block. Such seeds are at most this share of those
 * beyond the quantile. */
static const double MOST_OF_THE_TAIL = 0.1;

/* In typical errors, which for normal ones is 5.4 deviations. */
static const double FARTHEST_ERROR = 8;

typedef struct {
    double *shared; /* the bias, and then each fold's part in the error of the population */
    int count;      /* of those: 1, and SS_FOLDS for each block that has a seed */
    int seen;       /* those on which some seed has drawn its error */
    int *of_seed;   /* the one that holds its sample */
} block_folds;

typedef double fold_centre(ss_draws errors);

static double median_of(ss_draws errors)
{
    SS_SCRATCH(scratch);
    return ss_quantile(ss_draws_sorted(errors, &scratch), 0.5);
}

/* The folds' differences from their block add up to 0, so what is left of the errors' sum shows the
 * bias. Of only some folds, that counts as far as it stands out from their spread. */
static double bias_shown_by(const double *errors, int seen)
{
    if (seen < 2)
        return 0;
    const double mean = gsl_stats_mean(errors, 1, seen),
                 noise = ss_student_t(seen - 1) * gsl_stats_sd_m(errors, 1, seen, mean) *
                         sqrt(1.0 / seen - 1.0 / SS_FOLDS);
    return copysign(sqrt((SS_FOLDS - 1) * fmax(mean * mean - noise * noise, 0)), mean);
}

/* Of the block with seeds `first` to `end` - 1, which has this share of all the values. */
static void add_block(block_folds *folds, ss_sampling_errors s, int first, int end, double share,
                      fold_centre *centre)
{
    SS_SCRATCH(scratch);
    double *errors = SS_NEW(&scratch, double, end - first), *own = folds->shared + folds->count;
    double of_seen[SS_FOLDS];
    int seen = 0;
    for (int fold = 0; fold < SS_FOLDS; fold++) {
        int count = 0;
        for (int i = first; i < end; i++)
            if (ss_fold_to_measure(s.seeds[i]) == fold && !isnan(s.errors[i]))
                errors[count++] = s.errors[i];
        if (count > 0)
            own[fold] = of_seen[seen++] = share * centre((ss_draws){errors, count, 1});
    }
    for (int fold = 0; seen > 0 && fold < SS_FOLDS; fold++)
        own[fold] /= sqrt(seen);
    for (int i = first; i < end; i++)
        folds->of_seed[i] = folds->count + s.seeds[i] % SS_FOLDS;
    folds->shared[0] += bias_shown_by(of_seen, seen);
    folds->count += SS_FOLDS;
    folds->seen += seen;
}

static int end_of_block(ss_sampling_errors s, int first)
{
    int end = first;
    while (end < s.count && s.seeds[end] / s.block_seeds == s.seeds[first] / s.block_seeds)
        end++;
    return end;
}

static double values_among(ss_sampling_errors s, int first, int end)
{
    int count = 0;
    for (int i = first; i < end; i++)
        count += !isnan(s.errors[i]);
    return count;
}

static int block_count(ss_sampling_errors s)
{
    int blocks = 0;
    for (int first = 0; first < s.count; first = end_of_block(s, first))
        blocks++;
    return blocks;
}

static double typical_error(ss_sampling_errors s, int first, int end)
{
    SS_SCRATCH(scratch);
    return median_of(ss_draws_absolute((ss_draws){s.errors + first, end - first, 1}, &scratch));
}

bool ss_leave_out_wild_blocks(ss_sampling_errors s, double probability, double *values)
{
    SS_SCRATCH(scratch);
    double *sizes = SS_NEW(&scratch, double, block_count(s));
    int *firsts = SS_NEW(&scratch, int, block_count(s)), blocks = 0;
    for (int first = 0, end; first < s.count; first = end) {
        end = end_of_block(s, first);
        if (values_among(s, first, end) < SS_FOLDS)
            continue;
        sizes[blocks] = typical_error(s, first, end);
        firsts[blocks++] = first;
    }
    const double usual = median_of((ss_draws){sizes, blocks, 1}),
                 most = MOST_OF_THE_TAIL * values_among(s, 0, s.count) *
                        fmin(probability, 1 - probability);
    int left_out = 0;
    for (; usual > 0 && left_out + 1 <= most; left_out++) {
        const size_t worst = gsl_stats_max_index(sizes, 1, blocks);
        if (sizes[worst] <= WILD * usual)
            break;
        for (int i = firsts[worst], end = end_of_block(s, i); i < end; i++)
            values[i] = s.errors[i] = NAN;
        sizes[worst] = 0;
    }
    return left_out > 0;
}

static block_folds folds_of(ss_sampling_errors s, fold_centre *centre, ss_arena *arena)
{
    const size_t blocks = block_count(s);
    block_folds folds = {SS_NEW(arena, double, 1 + blocks * SS_FOLDS), 1,
                         .of_seed = SS_NEW(arena, int, s.count)};
    const double all = values_among(s, 0, s.count);
    for (int first = 0, end; first < s.count; first = end) {
        end = end_of_block(s, first);
        add_block(&folds, s, first, end, values_among(s, first, end) / all, centre);
    }
    return folds;
}

/* Seeds that all gave one value have no error but the shared one. */
static void support_by_shared_error(ss_estimate *y)
{
    const double margin = ss_student_t(y->freedom) * y->error;
    if (y->support != SS_NO_SPREAD || !(margin > 0))
        return;
    y->support = SS_SUPPORTED;
    y->interval = (ss_interval){y->value - margin, y->value + margin};
}

ss_estimate ss_mean_with_sampling_error(ss_estimate mean, ss_sampling_errors sampling,
                                        ss_arena *arena)
{
    SS_SCRATCH(scratch);
    const block_folds folds = folds_of(sampling, ss_draws_mean, &scratch);
    if (folds.seen == 0)
        return mean;
    double *spread = ss_arena_copy(arena, folds.shared, folds.count, sizeof *spread);
    /* Bessel's correction is now that of a block's folds. */
    const double units = fmin(mean.seeds, SS_FOLDS),
                 correction = sqrt((1 - 1.0 / mean.seeds) / (1 - 1 / units));
    for (int i = 0; i < sampling.count; i++)
        spread[folds.of_seed[i]] += correction * mean.spread[i];

    ss_estimate y = mean;
    ss_estimate_set_spread(&y, spread, folds.count);
    y.freedom = fmin(mean.freedom, fmax(1, folds.seen - 1));
    const double factor =
        ss_student_t(y.freedom) * y.error / (ss_student_t(mean.freedom) * mean.error);
    y.interval = (ss_interval){y.value - factor * (y.value - mean.interval.low),
                               y.value + factor * (mean.interval.high - y.value)};
    support_by_shared_error(&y);
    return y;
}

/* A few far values may have far larger errors than the rest, and do not move a quantile. */
static ss_sampling_errors winsorized(ss_sampling_errors s, ss_arena *arena)
{
    s.errors = ss_arena_copy(arena, s.errors, s.count, sizeof *s.errors);
    for (int first = 0, end; first < s.count; first = end) {
        end = end_of_block(s, first);
        const double most = FARTHEST_ERROR * typical_error(s, first, end);
        for (int i = first; i < end; i++)
            if (fabs(s.errors[i]) > most)
                s.errors[i] = copysign(most, s.errors[i]);
    }
    return s;
}

ss_estimate ss_quantile_with_sampling_error(ss_estimate quantile, ss_sampling_errors sampling,
                                            ss_arena *arena)
{
    SS_SCRATCH(scratch);
    const block_folds folds = folds_of(winsorized(sampling, &scratch), median_of, &scratch);
    if (folds.seen == 0)
        return quantile;
    ss_estimate y = quantile, shared = {.freedom = fmax(1, folds.seen - 1)};
    ss_estimate_set_spread(&shared, folds.shared, folds.count);
    double *spread = SS_NEW(arena, double, y.spread_count + folds.count);
    memcpy(mempcpy(spread, y.spread, y.spread_count * sizeof *spread), folds.shared,
           folds.count * sizeof *spread);
    ss_estimate_set_spread(&y, spread, y.spread_count + folds.count);
    if (shared.error > quantile.error)
        y.freedom = fmin(y.freedom, shared.freedom);
    const double margin = ss_student_t(shared.freedom) * shared.error;
    y.interval = (ss_interval){y.value - hypot(y.value - y.interval.low, margin),
                               y.value + hypot(y.interval.high - y.value, margin)};
    return y;
}
