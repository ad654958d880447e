/* The folds of the blocks are independent, so they take the place of the seeds as the units of
 * observation. A fold moves a mean in two ways: through the values of its own seeds, and as a part
 * of the population of all the block's seeds. In a generalization gap the two nearly cancel. */
#include "stats/sampling.h"

#include "sample/fresh.h"
#include "stats/draws.h"

#include <math.h>
#include <string.h>

typedef struct {
    double *shared; /* each fold's part in the error of the population */
    int count;      /* SS_FOLDS for each block that has a seed */
    int seen;       /* those on which some seed has drawn its error */
    int *of_seed;   /* the one that holds its sample */
    double bias;
} block_folds;

typedef double fold_centre(ss_draws errors);

static double median_of(ss_draws errors)
{
    SS_SCRATCH(scratch);
    return ss_quantile(ss_draws_sorted(errors, &scratch), 0.5);
}

/* Of the block with seeds `first` to `end` - 1, which has this share of all the values.
 *
 * The folds' differences from their block add up to 0. So what is left of the errors' sum is that
 * no seed's fold holds its own sample, as its population does: it shows the bias. */
static void add_block(block_folds *folds, ss_sampling_errors s, int first, int end, double share,
                      fold_centre *centre)
{
    SS_SCRATCH(scratch);
    double *errors = SS_NEW(&scratch, double, end - first), *own = folds->shared + folds->count;
    int seen = 0;
    for (int fold = 0; fold < SS_FOLDS; fold++) {
        int count = 0;
        for (int i = first; i < end; i++)
            if (ss_fold_to_measure(s.seeds[i]) == fold && !isnan(s.errors[i]))
                errors[count++] = s.errors[i];
        own[fold] = count ? share * centre((ss_draws){errors, count, 1}) : 0;
        seen += count > 0;
    }
    for (int fold = 0; seen > 0 && fold < SS_FOLDS; fold++) {
        folds->bias += seen == SS_FOLDS ? own[fold] * sqrt(SS_FOLDS - 1) / SS_FOLDS : 0;
        own[fold] /= sqrt(seen);
    }
    for (int i = first; i < end; i++)
        folds->of_seed[i] = folds->count + s.seeds[i] % SS_FOLDS;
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

static block_folds folds_of(ss_sampling_errors s, fold_centre *centre, ss_arena *arena)
{
    size_t blocks = 0;
    for (int first = 0; first < s.count; first = end_of_block(s, first))
        blocks++;
    block_folds folds = {SS_NEW(arena, double, blocks *SS_FOLDS),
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
    if (!mean.spread)
        return mean;
    const block_folds folds = folds_of(sampling, ss_draws_mean, &scratch);
    if (folds.seen == 0)
        return mean;
    double *spread = SS_NEW(arena, double, 1 + folds.count);
    spread[0] = folds.bias;
    memcpy(spread + 1, folds.shared, folds.count * sizeof *spread);
    /* Bessel's correction is now that of a block's folds. */
    const double units = fmin(mean.seeds, SS_FOLDS),
                 correction = sqrt((1 - 1.0 / mean.seeds) / (1 - 1 / units));
    for (int i = 0; i < sampling.count; i++)
        spread[1 + folds.of_seed[i]] += correction * mean.spread[i];

    ss_estimate y = mean;
    ss_estimate_set_spread(&y, spread, 1 + folds.count);
    y.freedom = fmin(mean.freedom, fmax(1, folds.seen - 1));
    const double factor =
        ss_student_t(y.freedom) * y.error / (ss_student_t(mean.freedom) * mean.error);
    y.interval = (ss_interval){y.value - factor * (y.value - mean.interval.low),
                               y.value + factor * (mean.interval.high - y.value)};
    support_by_shared_error(&y);
    return y;
}

/* It moves as the typical seed does, whatever a few far ones do. */
ss_estimate ss_quantile_with_sampling_error(ss_estimate quantile, ss_sampling_errors sampling,
                                            ss_arena *arena)
{
    SS_SCRATCH(scratch);
    if (!quantile.spread)
        return quantile;
    const block_folds folds = folds_of(sampling, median_of, &scratch);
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
