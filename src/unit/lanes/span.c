/* In this file alone, a vector's coordinates lie along the lanes, padded with zeros. */
#include "unit/lanes/span.h"

#include "solve/lanes/vectors.h"

struct ss_span {
    int full_dim, blocks;                            /* of a vector, in numbers and in lanes */
    int shared;                                      /* vectors in the basis of a source */
    const ss_lanes *basis[SS_WIDTH], *own[SS_WIDTH]; /* by lane */
    ss_lanes *scratch;
};

static double inner_product(const ss_span *span, const ss_lanes *a, const ss_lanes *b)
{
    ss_lanes products = ss_dot(a, b, span->blocks);
    double sum = 0;
    for (int lane = 0; lane < SS_WIDTH; lane++)
        sum += products[lane];
    return sum;
}

/* Extends `count` basis vectors by one, `added`, so that they span the row, and gives its count + 1
 * coordinates. Gram-Schmidt done twice is orthogonal to rounding. A row already spanned adds 0. */
static void extend(const ss_span *span, const ss_lanes *basis, int count, const double *row,
                   ss_lanes *added, double *coordinates)
{
    memcpy(added, row, span->full_dim * sizeof *row);
    double norm = sqrt(inner_product(span, added, added));
    for (int round = 0; round < 2; round++) {
        for (int k = 0; k < count; k++) {
            const ss_lanes *axis = basis + (size_t)k * span->blocks;
            double along = inner_product(span, added, axis);
            ss_add_scaled(added, added, ss_all(-along), axis, span->blocks);
            coordinates[k] += along;
        }
    }
    double rest = sqrt(inner_product(span, added, added));
    coordinates[count] = rest > 1e-14 * norm ? rest : 0;
    double scale = coordinates[count] > 0 ? 1 / rest : 0;
    for (int j = 0; j < span->blocks; j++)
        added[j] *= scale;
}

static void enter_mean(ss_span *span, ss_lineup *lineup, ss_arena *arena)
{
    double *mean = SS_NEW(arena, double, span->full_dim);
    for (int lane = 0; lane < lineup->count; lane++) {
        ss_lanes *own = SS_NEW(arena, ss_lanes, span->blocks);
        double length;
        ss_get_lane(mean, lineup->mean, lane, span->full_dim);
        extend(span, NULL, 0, mean, own, &length);
        span->own[lane] = own;
        lineup->mean[0][lane] = length;
    }
}

/* The new table has the sources' rows, and then one for each lane's replacement. */
typedef struct {
    double *values;
    int dim, width;
    int used;
} new_table;

/* Adds the row in its new coordinates, with its label if it has one. */
static const double *enter_row(const ss_span *span, const ss_lanes *basis, int count,
                               const double *row, ss_lanes *added, new_table *table)
{
    double *entered = table->values + (size_t)table->used++ * table->width;
    extend(span, basis, count, row, added, entered);
    if (table->width > table->dim)
        entered[table->dim] = row[span->full_dim];
    return entered;
}

static const ss_lanes *enter_source(const ss_span *span, ss_sample *source, new_table *table,
                                    ss_watch *watch, ss_arena *arena)
{
    ss_lanes *basis = SS_NEW(arena, ss_lanes, (size_t)span->shared * span->blocks);
    int32_t *ids = SS_NEW(arena, int32_t, span->shared);
    for (int i = 0; i < span->shared && ss_watch_beat(watch, (double)i * span->blocks); i++) {
        ids[i] = table->used;
        enter_row(span, basis, i, ss_sample_row(source, i), basis + (size_t)i * span->blocks,
                  table);
    }
    *source = (ss_sample){source->seed, table->width, table->values, .ids = ids};
    return basis;
}

static void recompute_means(ss_lineup *lineup)
{
    ss_clear(lineup->mean, lineup->width);
    for (int lane = 0; lane < lineup->count; lane++) {
        const ss_replacement *r = &lineup->replacement[lane];
        for (int i = 0; i < lineup->n; i++) {
            const double *row = i == r->position
                                    ? r->new_row
                                    : ss_sample_row(&lineup->sources[lineup->source_of[lane]], i);
            for (int j = 0; j < lineup->width; j++)
                lineup->mean[j][lane] += row[j] / lineup->n;
        }
    }
}

static void enter_rows(ss_span *span, ss_lineup *lineup, ss_watch *watch, ss_arena *arena)
{
    size_t most = (size_t)lineup->source_count * lineup->n + SS_WIDTH;
    new_table table = {SS_NEW(arena, double, most * lineup->width), lineup->dim, lineup->width, 0};
    const ss_lanes *bases[SS_WIDTH];
    for (int s = 0; s < lineup->source_count; s++)
        bases[s] = enter_source(span, &lineup->sources[s], &table, watch, arena);
    for (int lane = 0; lane < lineup->count; lane++) {
        ss_replacement *r = &lineup->replacement[lane];
        ss_lanes *own = SS_NEW(arena, ss_lanes, span->blocks);
        span->own[lane] = own;
        span->basis[lane] = bases[lineup->source_of[lane]];
        if (r->position < 0)
            continue;
        r->new_row = enter_row(span, span->basis[lane], span->shared, r->new_row, own, &table);
        r->old_row = ss_sample_row(&lineup->sources[lineup->source_of[lane]], r->position);
    }
    ss_rows rows = {table.used, table.dim, table.width, .values = table.values};
    if (lineup->table)
        lineup->table = ss_arena_copy(arena, &rows, 1, sizeof rows);
    else
        recompute_means(lineup);
}

ss_span *ss_span_enter(ss_lineup *lineup, int dim, ss_watch *watch, ss_arena *arena)
{
    ss_span *span = SS_NEW(arena, ss_span, 1);
    span->full_dim = lineup->dim;
    span->blocks = (lineup->dim + SS_WIDTH - 1) / SS_WIDTH;
    span->shared = dim - 1;
    span->scratch = SS_NEW(arena, ss_lanes, span->blocks);
    lineup->width += dim - lineup->dim;
    lineup->dim = dim;
    if (span->shared == 0)
        enter_mean(span, lineup, arena);
    else
        enter_rows(span, lineup, watch, arena);
    return span;
}

static void leave_part(const ss_span *span, const ss_lanes *coordinates, int lane, double *out)
{
    ss_clear(span->scratch, span->blocks);
    for (int k = 0; k <= span->shared; k++) {
        const ss_lanes *axis =
            k < span->shared ? span->basis[lane] + (size_t)k * span->blocks : span->own[lane];
        ss_add_scaled(span->scratch, span->scratch, ss_all(coordinates[k][lane]), axis,
                      span->blocks);
    }
    memcpy(out, span->scratch, span->full_dim * sizeof *out);
}

void ss_span_leave(const ss_span *span, const ss_shape *shape, const ss_lanes *point, int lane,
                   double *out)
{
    for (ss_side side = SS_X; side <= SS_Y; side++) {
        const ss_part *parts = side == SS_X ? shape->x : shape->y;
        for (int i = 0; i < SS_MAX_PARTS && parts[i].size != 0; i++) {
            bool rotates = parts[i].size == SS_DIM;
            if (rotates)
                leave_part(span, point, lane, out);
            else
                ss_get_lane(out, point, lane, parts[i].size);
            point += rotates ? span->shared + 1 : parts[i].size;
            out += rotates ? span->full_dim : parts[i].size;
        }
    }
}
