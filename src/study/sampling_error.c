#include "study/sampling_error.h"

#include "stats/sampling.h"

#include <math.h>

/* Adds `factor` times each seed's error, as that of what the statistic is taken of. */
static void add_errors(ss_study *study, const ss_subset *subset, ss_query query,
                       const ss_variable *stored, double factor, double *sums)
{
    SS_SCRATCH(scratch);
    const double *errors = ss_subset_read_with_gaps(study, subset, stored, &scratch).draws.values,
                 *values = ss_subset_read(study, subset, query.measure, &scratch).draws.values;
    const bool is_absolute = ss_query_is_absolute(query);
    for (int s = 0; s < study->grid->seed_count; s++)
        sums[s] += factor * (is_absolute && values[s] < 0 ? -errors[s] : errors[s]);
}

/* NaN if it has no blocks. Halves that were tuned may differ, and then count as the larger. */
static double block_seeds(const ss_study *study, const ss_subset *subset)
{
    double seeds = NAN;
    for (int half = 0; subset && half < 2; half++)
        if (subset->cells[half] != SS_NO_CELL)
            seeds = fmax(seeds, study->result->metadata[subset->cells[half]].block);
    return seeds;
}

ss_estimate ss_with_sampling_error(ss_study *study, const ss_subset *subset, const ss_subset *other,
                                   ss_query query, ss_estimate y, ss_arena *arena)
{
    SS_SCRATCH(scratch);
    const double block = fmax(block_seeds(study, subset), block_seeds(study, other));
    if (!(block >= 1 && block <= INT32_MAX))
        return y;
    const ss_variables variables = study->result->variables;
    const int column = ss_find_sampling_error(variables, query.measure);
    if (column < 0)
        return y;
    double *errors = SS_NEW(&scratch, double, study->grid->seed_count);
    add_errors(study, subset, query, &variables.items[column], 1, errors);
    if (other)
        add_errors(study, other, query, &variables.items[column], -1, errors);
    const ss_sampling_errors sampling = {study->grid->seeds, study->grid->seed_count, (int)block,
                                         errors};
    return ss_is_mean(query.statistic) ? ss_mean_with_sampling_error(y, sampling, arena)
                                       : ss_quantile_with_sampling_error(y, sampling, arena);
}
