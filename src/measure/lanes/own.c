#include "measure/lanes/own.h"

#include "base/lanes/vectors.h"

#include <float.h>

/* Weights that can give no score above this are 0 but for rounding, and their signs mean nothing.
 */
static const double LARGEST_RESIDUE = 16 * DBL_EPSILON;

struct ss_own_measures {
    const ss_terms *terms;
    const ss_instance *instance;
    ss_mask diverged;
    ss_arena *arena;
    const double *points[SS_WIDTH];
    ss_lanes *point; /* made when first needed */

    /* Of the measure by row and the table last taken. */
    ss_row_cache cache;
    ss_rows table;
    int room;
};

static const double *without_residues(const ss_instance *instance, const double *point,
                                      ss_arena *arena)
{
    const ss_domain domain = ss_domain_of(&instance->shape, instance->shape.dim);
    const ss_part *w = domain.side[SS_X].parts;
    const double row_norm = instance->shape.rows ? fmax(instance->shape.rows->largest_norm, 1) : 1;
    if (!(sqrt(ss_squared_length(point, w->size)) * row_norm <= LARGEST_RESIDUE))
        return point;
    double *cleared = ss_arena_copy(arena, point, domain.size, sizeof *point);
    memset(cleared, 0, w->size * sizeof *cleared);
    return cleared;
}

ss_own_measures *ss_own_measures_new(const ss_terms *terms, ss_mask diverged, ss_arena *arena)
{
    ss_own_measures *own = SS_NEW(arena, ss_own_measures, 1);
    *own = (ss_own_measures){terms, terms->folds ? terms->context.instance : &terms->cell->instance,
                             diverged, .arena = arena};
    for (int unit = 0; own->instance->problem->measures && unit < terms->context.lanes; unit++)
        own->points[unit] = without_residues(own->instance, terms->outputs[unit].points, arena);
    return own;
}

static void open_cache(ss_own_measures *own, struct ss_row_measure kernel, const ss_rows *rows)
{
    const size_t size = own->instance->x_size + own->instance->y_size;
    if (own->cache.kernel.values == kernel.values && own->table.count == rows->count &&
        own->table.values == rows->values && own->table.start == rows->start)
        return;
    if (!own->point) {
        own->point = SS_NEW(own->arena, ss_lanes, size);
        for (int unit = 0; unit < own->terms->context.lanes; unit++)
            ss_set_lane(own->point, unit, own->points[unit], size);
    }
    if (rows->count > own->room)
        own->cache = ss_row_cache_new(own->instance, kernel, own->point, own->room = rows->count,
                                      own->terms->context.interrupt, own->arena);
    own->cache.kernel = kernel;
    own->table = *rows;
    memset(own->cache.is_known, 0, rows->count * sizeof(bool));
}

static double mean_by_row(ss_own_measures *own, const ss_measure *measure, int unit,
                          ss_weighted_rows taken)
{
    SS_SCRATCH(scratch);
    int32_t *id = SS_NEW(&scratch, int32_t, taken.rows->count);
    ss_batch batch = {taken.rows, .id = id};
    for (int i = 0; i < taken.rows->count; i++)
        if (taken.weight[i] > 0)
            id[batch.count++] = i;
    open_cache(own, *measure->by_row, taken.rows);
    ss_row_cache_fill(&own->cache, &batch);
    double sum = 0, all = 0; /* which keeps a share of all rows at exactly 1 */
    for (int i = 0; i < batch.count; i++) {
        sum += taken.weight[id[i]] * own->cache.value[id[i]][unit];
        all += taken.weight[id[i]];
    }
    return sum / all;
}

static double take(ss_own_measures *own, const ss_measure *measure, int unit,
                   ss_weighted_rows taken)
{
    const double *x = own->points[unit];
    return measure->by_row ? mean_by_row(own, measure, unit, taken)
                           : measure->compute(own->instance->params, x, x + own->instance->x_size,
                                              taken.rows, taken.weight);
}

/* Of the groups that have weight among the rows. */
static double least_over_groups(ss_own_measures *own, const ss_measure *measure, int unit,
                                ss_weighted_rows taken)
{
    SS_SCRATCH(scratch);
    const ss_rows *rows = taken.rows;
    double *share = SS_NEW(&scratch, double, rows->groups),
           *weight = SS_NEW(&scratch, double, rows->count), least = INFINITY;
    for (int i = 0; i < rows->count; i++)
        share[rows->group[i]] += taken.weight[i];
    for (int g = 0; g < rows->groups && !isnan(least); g++) {
        if (share[g] == 0)
            continue;
        for (int i = 0; i < rows->count; i++)
            weight[i] = rows->group[i] == g ? taken.weight[i] / share[g] : 0;
        const double value = take(own, measure, unit, (ss_weighted_rows){rows, weight});
        least = value >= least ? least : value;
    }
    return least;
}

ss_lanes ss_own_measure(ss_own_measures *own, const ss_variable *variable, bool on_fold)
{
    const ss_terms *t = own->terms;
    const ss_instance *instance = own->instance;
    const ss_measure *measure = &instance->problem->measures[variable->index / SS_ROW_SETS];
    ss_lanes values = ss_all((double)NAN);
    for (int unit = 0; unit < t->context.lanes; unit++) {
        SS_SCRATCH(scratch);
        const ss_weighted_rows taken =
            on_fold ? ss_evenly_weighted(
                          ss_fold_of_block(instance->shape.rows, t->folds->of_lane[unit]), &scratch)
                    : ss_sample_rows(&t->samples[unit], &instance->source,
                                     variable->index % SS_ROW_SETS, &scratch);
        if (taken.rows && !own->diverged[unit])
            values[unit] = (variable->needs & SS_NEEDS_GROUPS ? least_over_groups
                                                              : take)(own, measure, unit, taken);
    }
    return values;
}
