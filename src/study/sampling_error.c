#include "study/sampling_error.h"

#include <math.h>

/* NaN if it has no blocks. Halves that were tuned may differ, and then count as the larger. */
static double block_seeds(const ss_study *study, const ss_subset *subset)
{
    double seeds = NAN;
    for (int half = 0; half < 2; half++)
        if (subset->cells[half] != SS_NO_CELL)
            seeds = fmax(seeds, study->result->metadata[subset->cells[half]].block);
    return seeds;
}

void ss_read_sampling_errors(ss_study *study, const ss_subset *subset, ss_query query,
                             ss_reading *reading, ss_arena *arena)
{
    const double block = block_seeds(study, subset);
    if (!(block >= 1 && block <= INT32_MAX) || !reading->draws.values)
        return;
    const ss_variables variables = study->result->variables;
    const int column = ss_find_sampling_error(variables, query.measure),
              count = study->grid->seed_count;
    if (column < 0)
        return;
    const ss_draws stored =
        ss_subset_read_with_gaps(study, subset, &variables.items[column], arena).draws;
    double *values = ss_arena_copy(arena, reading->draws.values, count, sizeof *values),
           *errors = SS_NEW(arena, double, count);
    const bool is_absolute = ss_query_is_absolute(query);
    for (int s = 0; s < count; s++)
        errors[s] = isnan(values[s]) || !stored.values ? NAN
                    : is_absolute && values[s] < 0     ? -stored.values[s]
                                                       : stored.values[s];
    reading->draws.values = values;
    reading->sampling = (ss_sampling_errors){study->grid->seeds, count, (int)block, errors};
    if (!ss_is_mean(query.statistic))
        ss_note_if(&reading->notes,
                   ss_leave_out_wild_blocks(reading->sampling, query.statistic.probability, values),
                   SS_NOTE_WILD_BLOCKS);
}

static ss_sampling_errors difference_of(const ss_reading *both[2], ss_arena *arena)
{
    ss_sampling_errors sum =
        both[both[1]->sampling.block_seeds > both[0]->sampling.block_seeds]->sampling;
    sum.errors = SS_NEW(arena, double, sum.count);
    for (int side = 0; side < 2; side++)
        for (int s = 0; both[side]->sampling.errors && s < sum.count; s++)
            sum.errors[s] += (side ? -1 : 1) * both[side]->sampling.errors[s];
    return sum;
}

ss_estimate ss_with_sampling_error(ss_estimate y, ss_statistic statistic, const ss_reading *first,
                                   const ss_reading *second, ss_arena *arena)
{
    SS_SCRATCH(scratch);
    const ss_sampling_errors sampling =
        second ? difference_of((const ss_reading *[]){first, second}, &scratch) : first->sampling;
    if (sampling.count == 0 || !y.spread)
        return y;
    return ss_is_mean(statistic) ? ss_mean_with_sampling_error(y, sampling, arena)
                                 : ss_quantile_with_sampling_error(y, sampling, arena);
}
