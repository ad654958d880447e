#include "stats/statistic.h"

#include <math.h>

ss_estimate ss_statistic_of(ss_draws draws, ss_statistic statistic, const ss_resamples *resamples,
                            ss_arena *arena)
{
    if (ss_is_mean(statistic))
        return ss_mean_estimate(draws, arena);
    return ss_quantile_estimate(draws, statistic.probability, resamples, arena);
}

/* If a missed tail leaves both means too small by some factor, their difference is too. */
static void allow_for_tails(const ss_estimate both[2], ss_estimate *difference)
{
    const ss_estimate *larger = &both[fabs(both[0].value) < fabs(both[1].value)];
    double size = fabs(larger->value);
    double outer = larger->value < 0 ? -larger->interval.low : larger->interval.high;
    double excess = fmax(0, (outer - ss_student_t(larger->freedom) * larger->error) / size - 1);
    double *end = difference->value < 0 ? &difference->interval.low : &difference->interval.high;
    *end += excess * copysign(fmin(fabs(difference->value), size), difference->value);
}

ss_estimate ss_statistic_difference(ss_draws first, ss_draws second, ss_statistic statistic,
                                    const ss_resamples *resamples, ss_arena *arena)
{
    size_t size = ss_draws_size(first);
    double *a = SS_NEW(arena, double, 3 * size), *b = a + size, *gaps = b + size;
    for (size_t i = 0; i < size; i++) {
        gaps[i] = first.values[i] - second.values[i];
        a[i] = isnan(gaps[i]) ? NAN : first.values[i];
        b[i] = isnan(gaps[i]) ? NAN : second.values[i];
    }
    ss_estimate both[2], difference;
    for (int side = 0; side < 2; side++)
        both[side] = ss_statistic_of((ss_draws){side ? b : a, first.seeds, first.per_seed},
                                     statistic, resamples, arena);
    if (ss_is_mean(statistic)) {
        difference = ss_mean_estimate((ss_draws){gaps, first.seeds, first.per_seed}, arena);
        allow_for_tails(both, &difference);
    } else {
        difference = ss_estimate_less(both, true);
    }
    if (both->is_maximum) /* Neither supremum has an upper end. */
        difference.interval = (ss_interval){NAN, NAN};
    for (const ss_estimate *term = both; term < both + 2; term++)
        if (term->support != SS_SUPPORTED && term->support != SS_NO_SPREAD)
            ss_estimate_withhold(&difference, term->support,
                                 term->seeds + fmax(term->more_seeds, difference.more_seeds));
    return difference;
}
