#include "run/shortcuts/lanes/lazy_state.h"

static ss_square choose(ss_mask lanes, ss_square yes, ss_square no)
{
    for (int k = 0; k < SS_MOST_ROTATING; k++)
        ss_assign_where(lanes, no.at[k], yes.at[k], SS_MOST_ROTATING);
    return no;
}

static ss_lanes *iterate_of(const ss_lazy *lazy)
{
    return lazy->core->run.iterate->at;
}

static void unload(ss_lazy *lazy)
{
    const ss_reduced *r = &lazy->reduced;
    if (!lazy->is_loaded)
        return;
    if (!lazy->is_sparse)
        ss_transpose_out(&lazy->transposed, r->parts, lazy->stored);
    for (const ss_offsets *kept = r->kept; kept < r->kept + r->kept_count; kept++)
        iterate_of(lazy)[kept->full] = r->point[kept->reduced];
    lazy->is_loaded = false;
}

/* Takes the inner products of a V that is true in these lanes. */
static void restart(ss_lazy *lazy, ss_mask lanes)
{
    ss_scaling *s = &lazy->state;
    s->scale = choose(lanes, ss_identity(), s->scale);
    s->sums = choose(lanes, (ss_square){0}, s->sums);
    s->gram = choose(lanes, ss_gram_of(&lazy->reduced, iterate_of(lazy)), s->gram);
    for (int k = 0; k < SS_MOST_ROTATING; k++)
        s->peak[k] = ss_select(lanes, s->gram.at[k][k], s->peak[k]);
    s->folded_at = ss_select(lanes, (double)lazy->core->run.t, s->folded_at);
    s->is_scaled = true;
}

void ss_lazy_load(ss_lazy *lazy)
{
    ss_reduced *r = &lazy->reduced;
    const uint64_t draw = lazy->core->counts.draws;
    if (!lazy->state.is_scaled)
        restart(lazy, ~(ss_mask){0});
    if (!lazy->is_sparse)
        ss_transpose_in(&lazy->transposed, r->parts, lazy->stored);
    ss_reduced_keep(r, iterate_of(lazy));
    ss_reduced_factor(r, r->parts, &lazy->state.gram);
    ss_row_queue_reach(&lazy->queue, draw);
    const ss_drawn *next = ss_queued(&lazy->queue, draw);
    ss_lazy_add_and_score(lazy, r->parts == 1 ? 1 : 2, (ss_lanes[SS_MOST_ROTATING]){{0}}, next,
                          draw);
    lazy->is_loaded = true;
}

/* Sets the parts of `out` to those of `base`, unless that is NULL, plus a V. */
static void combine(const ss_lazy *lazy, const ss_lanes *base, ss_square a, ss_lanes *out)
{
    const ss_reduced *r = &lazy->reduced;
    const int parts = r->parts == 1 ? 1 : 2;
    const ss_offsets part[] = {r->part[0], r->part[1]};
    const ss_lanes *stored[] = {lazy->stored[0], lazy->stored[parts - 1]};
    for (int j = 0; j < r->features; j++) {
        ss_lanes combined[SS_MOST_ROTATING];
        ss_square_times(parts, &a, (ss_lanes[]){stored[0][j], stored[1][j]}, combined);
        /* Adding 0 gives a zero the same sign whatever rows the other lanes have drawn. */
        SS_EACH (k, parts)
            out[part[k].full + j] = combined[k] + (base ? base[part[k].full + j] : ss_all(0.0));
    }
}

static void subtract_weighted_rows(ss_lazy *lazy, ss_lanes *sum)
{
    const ss_reduced *r = &lazy->reduced;
    for (int32_t position = 0; position < lazy->core->samples.n; position++)
        for (int k = 0; k < r->parts; k++) {
            const ss_lanes weight = lazy->weights[(size_t)position * r->parts + k];
            if (!ss_any(weight != 0))
                continue;
            ss_drawn z;
            ss_row_queue_look_up(&lazy->queue, position, &z);
            ss_add_draw(sum + r->part[k].full, -weight, &z);
        }
}

/* Copies what `combine` will not write. */
static void prepare_to_read(ss_lazy *lazy, const ss_lanes *from, ss_lanes *out)
{
    const ss_reduced *r = &lazy->reduced;
    unload(lazy);
    if (!lazy->state.is_scaled && out != from)
        ss_assign(out, from, lazy->core->run.size);
    for (const ss_offsets *kept = r->kept; kept < r->kept + r->kept_count; kept++)
        out[kept->full] = from[kept->full];
}

void ss_lazy_iterate(ss_lazy *lazy, ss_lanes *out)
{
    prepare_to_read(lazy, iterate_of(lazy), out);
    if (lazy->state.is_scaled)
        combine(lazy, NULL, lazy->state.scale, out);
}

void ss_lazy_sum(ss_lazy *lazy, ss_lanes *out)
{
    prepare_to_read(lazy, lazy->core->sum, out);
    if (!lazy->state.is_scaled)
        return;
    combine(lazy, lazy->core->sum, lazy->state.sums, out);
    subtract_weighted_rows(lazy, out);
}

static size_t weight_count(const ss_method *method, const ss_shape *shape)
{
    return method->output == SS_OUTPUT_LAST ? 0 : (size_t)shape->n * ss_rotating_parts(shape);
}

static size_t weight_bytes(const ss_lazy *lazy)
{
    return weight_count(lazy->core->method, &lazy->core->context.instance->shape) *
           sizeof(ss_lanes);
}

void ss_lazy_fold(ss_lazy *lazy)
{
    if (lazy->core->sum)
        ss_lazy_sum(lazy, lazy->core->sum);
    ss_lazy_iterate(lazy, iterate_of(lazy));
    memset(lazy->weights, 0, weight_bytes(lazy));
    lazy->state.is_scaled = false;
}

void ss_lazy_fold_lanes(ss_lazy *lazy, ss_mask lanes)
{
    const ss_scaling *s = &lazy->state;
    unload(lazy);
    if (lazy->core->sum)
        combine(lazy, lazy->core->sum, choose(lanes, s->sums, (ss_square){0}), lazy->core->sum);
    combine(lazy, NULL, choose(lanes, s->scale, ss_identity()), iterate_of(lazy));
    restart(lazy, lanes);
    ss_lazy_load(lazy);
}

ss_lazy *ss_lazy_new(ss_run_state *core, ss_arena *arena)
{
    enum { CACHE_BYTES = 1 << 19 };
    const ss_method *method = core->method;
    ss_lazy *lazy = SS_NEW(arena, ss_lazy, 1);
    ss_reduced *r = &lazy->reduced;
    lazy->core = core;
    ss_reduced_init(r, &core->context, &core->scheduled.clip, arena);
    ss_row_queue_init(&lazy->queue, core->minibatch->rows, method->batch, arena);
    lazy->weights = SS_NEW(arena, ss_lanes, weight_count(method, &core->context.instance->shape));
    for (int k = 0; k < r->parts; k++)
        lazy->stored[k] = iterate_of(lazy) + r->part[k].full;
    lazy->is_sparse = core->samples.table && core->samples.table->start;
    lazy->outgrows_cache = lazy->is_sparse && core->run.size * sizeof(ss_lanes) > CACHE_BYTES;
    if (!lazy->is_sparse)
        lazy->transposed = ss_transposed_new(r->features, r->parts, arena);
    return lazy;
}

size_t ss_lazy_state_bytes(const ss_cell *cell)
{
    return sizeof(ss_scaling) +
           weight_count(&cell->method, &cell->instance.shape) * sizeof(ss_lanes);
}

void ss_lazy_transfer(ss_lazy *lazy, ss_transfer *transfer)
{
    unload(lazy);
    ss_transfer_bytes(transfer, &lazy->state, sizeof lazy->state);
    ss_transfer_bytes(transfer, lazy->weights, weight_bytes(lazy));
}
