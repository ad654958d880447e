/* In this file alone, a vector's coordinates lie along the lanes, padded with zeros. */
#include "run/shortcuts/lanes/subspace.h"

#include "base/lanes/vectors.h"
#include "cell/isotropy.h"
#include "sample/lanes/columns.h"

struct ss_subspace {
    int full_dim, fixed; /* features that it replaces, and those after them, which stay */
    bool drops_columns;
    ss_columns columns;
    int dim, blocks; /* of a vector in the columns that are left, in numbers and in lanes */
    ss_lanes *scratch;

    bool has_bases;
    int shared;                                      /* vectors in the basis of a source */
    const ss_lanes *basis[SS_WIDTH], *own[SS_WIDTH]; /* by lane */
};

static double inner_product(const ss_subspace *subspace, const ss_lanes *a, const ss_lanes *b)
{
    return ss_sum_across(ss_dot(a, b, subspace->blocks));
}

/* Extends `count` basis vectors by one, `added`, so that they span the row, and gives its count + 1
 * coordinates. Gram-Schmidt is orthogonal to rounding if it is done again where it has removed much
 * (Kahan and Parlett). A row already spanned adds 0. */
static void extend(const ss_subspace *subspace, const ss_lanes *basis, int count, const double *row,
                   ss_lanes *added, double *coordinates)
{
    memcpy(added, row, subspace->dim * sizeof *row);
    const double norm = sqrt(inner_product(subspace, added, added));
    double rest = 0;
    for (int round = 0; round < 2 && rest < M_SQRT1_2 * norm; round++) {
        for (int k = 0; k < count; k++) {
            const ss_lanes *axis = basis + (size_t)k * subspace->blocks;
            double along = inner_product(subspace, added, axis);
            ss_add_scaled(added, added, ss_all(-along), axis, subspace->blocks);
            coordinates[k] += along;
        }
        rest = sqrt(inner_product(subspace, added, added));
    }
    coordinates[count] = rest > 1e-14 * norm ? rest : 0;
    double scale = coordinates[count] > 0 ? 1 / rest : 0;
    for (int j = 0; j < subspace->blocks; j++)
        added[j] *= scale;
}

static void enter_mean(ss_subspace *subspace, ss_lane_samples *samples, ss_arena *arena)
{
    double *mean = SS_NEW(arena, double, subspace->dim);
    for (int lane = 0; lane < samples->count; lane++) {
        ss_lanes *own = SS_NEW(arena, ss_lanes, subspace->blocks);
        double length;
        ss_get_lane(mean, samples->mean, lane, subspace->dim);
        extend(subspace, NULL, 0, mean, own, &length);
        subspace->own[lane] = own;
        samples->mean[0][lane] = length;
    }
}

/* The new table has the samples' rows, and then one for each lane's replacement. */
typedef struct {
    ss_rows *rows;
    double *values;
    double *old_row; /* room for one */
} new_table;

/* Adds a row of the old table in its new coordinates, with what follows its rotated features. */
static int32_t enter_row(const ss_subspace *subspace, const ss_lanes *basis, int count,
                         const ss_rows *old, int32_t id, ss_lanes *added, const new_table *table)
{
    ss_rows *rows = table->rows;
    double *entered = table->values + (size_t)rows->count * rows->width;
    ss_row_copy(old, id, table->old_row);
    extend(subspace, basis, count, table->old_row, added, entered);
    memcpy(entered + subspace->shared + 1, table->old_row + subspace->dim,
           (old->width - subspace->dim) * sizeof *entered);
    return rows->count++;
}

static const ss_lanes *enter_sample(const ss_subspace *subspace, ss_sample *sample,
                                    const new_table *table, ss_interrupt *interrupt,
                                    ss_arena *arena)
{
    const size_t blocks = subspace->blocks;
    ss_lanes *basis = SS_NEW(arena, ss_lanes, subspace->shared * blocks);
    int32_t *ids = SS_NEW(arena, int32_t, subspace->shared);
    for (int i = 0; i < subspace->shared && ss_may_continue(interrupt, (double)(i * blocks)); i++)
        ids[i] = enter_row(subspace, basis, i, sample->table, ss_sample_id(sample, i),
                           basis + i * blocks, table);
    *sample = (ss_sample){sample->seed, table->rows, .ids = ids};
    return basis;
}

static void enter_rows(ss_subspace *subspace, ss_lane_samples *samples, ss_interrupt *interrupt,
                       ss_arena *arena)
{
    const ss_lane_samples old = *samples;
    size_t most = (size_t)samples->source_count * samples->n + SS_WIDTH;
    const new_table table = {SS_NEW(arena, ss_rows, 1),
                             SS_NEW(arena, double, most * samples->width),
                             SS_NEW(arena, double, old.sources->table->width)};
    *table.rows = (ss_rows){0, samples->dim, samples->width, .values = table.values,
                            .has_intercept = subspace->fixed};
    const ss_lanes *bases[SS_WIDTH];
    for (int s = 0; s < samples->source_count; s++)
        bases[s] = enter_sample(subspace, &samples->sources[s], &table, interrupt, arena);
    for (int lane = 0; lane < samples->count; lane++) {
        ss_replacement *r = &samples->replacement[lane];
        ss_lanes *own = SS_NEW(arena, ss_lanes, subspace->blocks);
        int s = samples->source_of[lane];
        subspace->own[lane] = own;
        subspace->basis[lane] = bases[s];
        if (r->position < 0)
            continue;
        r->new_id = enter_row(subspace, bases[s], subspace->shared, old.sources[s].table, r->new_id,
                              own, &table);
        r->old_id = samples->sources[s].ids[r->position];
    }
    if (samples->table)
        samples->table = table.rows;
    else
        ss_lane_samples_average(samples, arena);
}

static void enter_span(ss_subspace *subspace, ss_lane_samples *samples, int dim,
                       ss_interrupt *interrupt, ss_arena *arena)
{
    subspace->has_bases = true;
    subspace->shared = dim - 1 - subspace->fixed;
    samples->width += dim - samples->dim;
    samples->dim = dim;
    if (subspace->shared == 0)
        enter_mean(subspace, samples, arena);
    else
        enter_rows(subspace, samples, interrupt, arena);
}

ss_subspace *ss_subspace_enter(ss_lane_samples *samples, const ss_plan *plan,
                               ss_interrupt *interrupt, ss_arena *arena)
{
    const bool spans = ss_takes(plan, SS_SPAN), drops_columns = ss_takes(plan, SS_EMPTY_COLUMNS);
    if (!spans && !drops_columns)
        return NULL;
    ss_subspace *subspace = SS_NEW(arena, ss_subspace, 1);
    subspace->fixed = samples->table && samples->table->has_intercept;
    subspace->full_dim = samples->dim - subspace->fixed;
    subspace->drops_columns = drops_columns;
    if (drops_columns)
        subspace->columns = ss_drop_unused_columns(samples, plan->fewest_columns, arena);
    subspace->dim = samples->dim - subspace->fixed;
    const int step = drops_columns ? SS_COLUMN_PADDING : 1; /* so that ss_dot keeps its bits */
    subspace->blocks = ((subspace->dim - 1) / (step * SS_WIDTH) + 1) * step;
    subspace->scratch = SS_NEW(arena, ss_lanes, subspace->blocks);
    if (spans)
        enter_span(subspace, samples, plan->dim, interrupt, arena);
    return subspace;
}

/* Sets the scratch vector to the one that has these coordinates. */
static void leave_span(const ss_subspace *subspace, const ss_lanes *coordinates, int lane)
{
    if (!subspace->has_bases) {
        ss_get_lane((double *)subspace->scratch, coordinates, lane, subspace->dim);
        return;
    }
    ss_clear(subspace->scratch, subspace->blocks);
    for (int k = 0; k <= subspace->shared; k++) {
        const ss_lanes *axis = k < subspace->shared
                                   ? subspace->basis[lane] + (size_t)k * subspace->blocks
                                   : subspace->own[lane];
        ss_add_scaled(subspace->scratch, subspace->scratch, ss_all(coordinates[k][lane]), axis,
                      subspace->blocks);
    }
}

/* Writes the scratch vector over all features. A diverged lane is NaN in the padding too, and so
 * comes out NaN throughout. */
static void restore_columns(const ss_subspace *subspace, int lane, double *out)
{
    const double *vector = (const double *)subspace->scratch;
    if (!subspace->drops_columns) {
        memcpy(out, vector, subspace->dim * sizeof *out);
        return;
    }
    for (int j = 0; j < subspace->full_dim; j++)
        out[j] = isnan(vector[subspace->dim - 1]) ? NAN : 0;
    for (int k = 0; k < subspace->columns.count[lane]; k++)
        out[subspace->columns.old[lane][k]] = vector[k] + 0.0;
}

void ss_subspace_leave(const ss_subspace *subspace, const ss_shape *shape, const ss_lanes *point,
                       int lane, double *out)
{
    const int dim = (subspace->has_bases ? subspace->shared + 1 : subspace->dim) + subspace->fixed;
    const ss_stretches all = ss_stretches_of(shape, shape->dim, dim);
    for (const ss_stretch *s = all.items; s < all.items + all.count; s++) {
        if (s->rotates) {
            leave_span(subspace, point + s->narrow, lane);
            restore_columns(subspace, lane, out + s->wide);
        } else {
            ss_get_lane(out + s->wide, point + s->narrow, lane, s->size);
        }
    }
}
