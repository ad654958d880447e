#include "stats/draws.h"

#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics.h>
#include <math.h>

double ss_draws_mean(ss_draws draws)
{
    double sum = 0, count = 0;
    for (size_t i = 0; i < ss_draws_size(draws); i++)
        if (!isnan(draws.values[i])) {
            sum += draws.values[i];
            count++;
        }
    return sum / count;
}

double ss_draws_largest(ss_draws draws)
{
    double largest = NAN;
    for (size_t i = 0; i < ss_draws_size(draws); i++)
        largest = fmax(largest, draws.values[i]);
    return largest;
}

ss_draws ss_draws_absolute(ss_draws draws, ss_arena *arena)
{
    double *values = SS_NEW(arena, double, ss_draws_size(draws));
    for (size_t i = 0; i < ss_draws_size(draws); i++)
        values[i] = fabs(draws.values[i]);
    return (ss_draws){values, draws.seeds, draws.per_seed};
}

ss_sorted ss_draws_sorted(ss_draws draws, ss_arena *arena)
{
    size_t size = ss_draws_size(draws);
    double *values = SS_NEW(arena, double, size);
    int count = 0;
    for (size_t i = 0; i < size; i++)
        if (!isnan(draws.values[i]))
            values[count++] = draws.values[i];
    gsl_sort(values, 1, count);
    return (ss_sorted){values, count};
}

double ss_quantile(ss_sorted sorted, double probability)
{
    if (sorted.count == 0)
        return NAN;
    return gsl_stats_quantile_from_sorted_data(sorted.values, 1, sorted.count, probability);
}
