/* An update under lazy scaling, and the operations through which an algorithm makes it. */
#include "run/shortcuts/lanes/lazy_state.h"

/* The lanes in which A stretches or shrinks some vector by more than about 1/limit. A V, and B V
 * less the weighted rows, lose as many digits. */
SS_INLINE ss_mask distorted(int parts, const ss_square *a, double limit)
{
    ss_lanes size = ss_abs(a->at[0][0]);
    if (parts == 1)
        return (size < limit) | (size * limit > 1);
    size = (size + ss_abs(a->at[0][1])) + (ss_abs(a->at[1][0]) + ss_abs(a->at[1][1]));
    return (ss_abs(ss_determinant(parts, a)) <= limit * size * ss_max(size, 1.0) / 4) |
           (size * limit > 1);
}

/* A fold costs the same for one lane as for all. So where there is time to spare, a lane waits for
 * a round t, at which its replays are likely to fold too. */
SS_INLINE void keep_digits(ss_lazy *lazy, int parts)
{
    const ss_scaling *s = &lazy->state;
    const bool nothing_cancels = parts == 1 && !lazy->core->sum;
    const ss_mask soon = distorted(parts, &s->scale, nothing_cancels ? 0x1p-100 : 0x1p-9);
    if (__builtin_expect(!ss_any(soon), 1))
        return;
    const int64_t t = lazy->core->run.t;
    const ss_mask now = distorted(parts, &s->scale, nothing_cancels ? 0x1p-150 : 0x1p-14) |
                        (soon & ((double)t - s->folded_at <= 4 * (double)(t & -t)));
    if (ss_any(now))
        ss_lazy_fold_lanes(lazy, now);
}

/* This uses up the field in those parts. */
static void step_on_simplices(const ss_reduced *r, const double *step, ss_lanes *field)
{
    for (ss_side side = SS_X; side <= SS_Y; side++) {
        const ss_region *region = &r->context.domain.side[side];
        for (int i = 0, j = region->start; i < region->part_count; j += region->parts[i++].size)
            if (region->parts[i].set == SS_SIMPLEX && step[side] > 0) {
                ss_entropic_step(r->point + j, r->point + j, step[side], field + j,
                                 region->parts[i].size);
                ss_clear(field + j, region->parts[i].size);
            }
    }
}

/* Takes the step in the kept coordinates, and gives the change that it makes to the parts. */
SS_INLINE ss_square descend(ss_lazy *lazy, int parts, const double *step, ss_lanes *field)
{
    const ss_reduced *r = &lazy->reduced;
    const double ridge = lazy->core->method->regularization;
    if (ridge != 0)
        ss_add_scaled(field, field, ss_all(ridge), r->point, r->context.domain.size);
    if (lazy->by_entropy)
        step_on_simplices(r, step, field);
    ss_square change;
    SS_EACH (k, parts) {
        const double h = step[r->part[k].side];
        SS_EACH (l, parts)
            change.at[k][l] = -h * (1 / SS_TINY) * *ss_coefficient(r, parts, field, k, l);
    }
    for (const ss_offsets *kept = r->kept; kept < r->kept + r->kept_count; kept++) {
        ss_lanes *v = &r->point[kept->reduced];
        *v = ss_fma(-step[kept->side], field[kept->reduced], *v);
    }
    return change;
}

/* The multiples of the row whose field is in hand that the step adds to the parts. */
SS_INLINE void find_push(const ss_lazy *lazy, int parts, const double *step, double share,
                         ss_lanes *push)
{
    const ss_reduced *r = &lazy->reduced;
    SS_EACH (k, parts)
        push[k] = -step[r->part[k].side] * (share / SS_TINY) *
                  *ss_coefficient(r, parts, r->field, k, parts);
}

SS_INLINE void rescale(ss_lazy *lazy, int parts, const ss_square *change)
{
    ss_scaling *s = &lazy->state;
    ss_lanes(*gram)[SS_MOST_ROTATING] = s->gram.at, peak[] = {s->peak[0], s->peak[1]};
    ss_square squares;
    SS_EACH (l, parts) {
        ss_mix(parts, change, &s->scale.at[0][l], &s->scale.at[1][l]);
        ss_mix(parts, change, &gram[0][l], &gram[1][l]);
    }
    SS_EACH (k, parts) {
        ss_mix(parts, change, &gram[k][0], &gram[k][1]);
        SS_EACH (l, parts) {
            const ss_lanes entry = k == l ? change->at[k][l] + 1 : change->at[k][l];
            squares.at[k][l] = entry * entry;
        }
    }
    ss_square_times(parts, &squares, peak, s->peak);
    keep_digits(lazy, parts);
}

/* Accounts for adding multiples of a draw to the true parts, with which it has these inner
 * products. Gives the multiples to add to V. */
SS_INLINE void account_for(ss_lazy *lazy, int parts, const ss_drawn *z, const ss_lanes *score,
                           const ss_lanes *push, ss_lanes *factor)
{
    ss_scaling *s = &lazy->state;
    const ss_lanes squared_norm = ss_numbers_of(z).squared_norm;
    ss_square_solve(parts, &s->scale, push, factor);
    SS_EACH (k, parts) {
        const ss_lanes score_after = ss_fma(push[k], squared_norm, score[k]);
        SS_UNROLLED
        for (int l = k; l < parts; l++)
            s->gram.at[l][k] = s->gram.at[k][l] =
                ss_fma(push[l], score_after, ss_fma(push[k], score[l], s->gram.at[k][l]));
        s->peak[k] = ss_max(s->peak[k], s->gram.at[k][k]);
    }
    if (!lazy->core->sum)
        return;
    ss_lanes weight[SS_MOST_ROTATING];
    ss_square_times(parts, &s->sums, factor, weight);
    for (int r = 0; r < z->count; r++) {
        SS_EACH (k, parts)
            lazy->weights[(size_t)z->taken[r].position * parts + k] += ss_for_row(z, r, weight[k]);
    }
}

/* Projecting the reduced point scales each part as the true one must be. */
SS_INLINE void project_side(ss_lazy *lazy, int parts, ss_side side)
{
    ss_reduced *r = &lazy->reduced;
    ss_scaling *s = &lazy->state;
    const ss_mask moved = ss_project(&lazy->projected[side], r->point);
    lazy->core->projected |= moved;
    if (!ss_any(moved))
        return;
    SS_EACH (k, parts) {
        ss_lanes *tiny = ss_coefficient(r, parts, r->point, k, k);
        const ss_lanes shrink = *tiny * (1 / SS_TINY);
        *tiny = ss_all(SS_TINY);
        SS_EACH (l, parts) {
            s->scale.at[k][l] *= shrink;
            s->gram.at[k][l] *= shrink;
            s->gram.at[l][k] *= shrink;
        }
        s->peak[k] *= shrink * shrink;
    }
    ss_reduced_factor(r, parts, &s->gram);
}

SS_INLINE void project(ss_lazy *lazy, int parts, const double *step)
{
    ss_reduced *r = &lazy->reduced;
    ss_reduced_factor(r, parts, &lazy->state.gram);
    const ss_offsets *kept = r->kept;
    SS_UNROLLED
    for (ss_side side = SS_X; side <= SS_Y; side++) {
        ss_lanes squared_norm = {0};
        SS_EACH (k, parts)
            if (r->part[k].side == side)
                squared_norm += lazy->state.gram.at[k][k];
        for (; kept < r->kept + r->kept_count && kept->side == side; kept++)
            squared_norm = ss_fma(r->point[kept->reduced], r->point[kept->reduced], squared_norm);
        if (ss_any(squared_norm > r->context.domain.side[side].safe_squared_norm) && step[side] > 0)
            project_side(lazy, parts, side);
    }
}

SS_INLINE void move_by_row(ss_lazy *lazy, int parts, const double *step, uint64_t draw)
{
    const ss_drawn *z = ss_queued(&lazy->queue, draw), *next = ss_queued(&lazy->queue, draw + 1);
    ss_lanes score[SS_MOST_ROTATING], push[SS_MOST_ROTATING], factor[SS_MOST_ROTATING];
    ss_square_times(parts, &lazy->state.scale, lazy->score, score);
    ss_reduced_field(&lazy->reduced, parts, z, score, lazy->reduced.field);
    ss_reduced_clip(&lazy->reduced, lazy->reduced.field);
    /* The core has little else to do while it waits for the field. */
    ss_row_queue_reach(&lazy->queue, draw);
    __builtin_prefetch(&lazy->weights[(size_t)next->taken->position * parts], 1);
    if (lazy->outgrows_cache) {
        SS_EACH (k, parts)
            ss_prefetch_columns(lazy->stored[k], next);
    }
    find_push(lazy, parts, step, 1, push);
    const ss_square change = descend(lazy, parts, step, lazy->reduced.field);
    ss_mix(parts, &change, &score[0], &score[1]);
    rescale(lazy, parts, &change);
    account_for(lazy, parts, z, score, push, factor);
    ss_lazy_add_and_score(lazy, parts, factor, z, draw + 1);
    project(lazy, parts, step);
}

SS_INLINE void true_scores(const ss_lazy *lazy, int parts, const ss_drawn *z, ss_lanes *score)
{
    ss_lanes stored[SS_MOST_ROTATING];
    SS_EACH (k, parts)
        stored[k] = ss_draw_dot(lazy->stored[k], z);
    ss_square_times(parts, &lazy->state.scale, stored, score);
}

/* The rows are sparse. Scoring each again just before it is added keeps the inner products of the
 * parts without those of the rows with each other. */
SS_INLINE void move_by_batch(ss_lazy *lazy, int parts, const double *step, uint64_t first)
{
    ss_reduced *r = &lazy->reduced;
    const int batch = lazy->core->method->batch, size = r->context.domain.size;
    ss_lanes score[SS_MOST_ROTATING], factor[SS_MOST_ROTATING];
    ss_clear(lazy->mean_field, size);
    for (int i = 0; i < batch; i++) {
        ss_row_queue_reach(&lazy->queue, first + i);
        const ss_drawn *z = ss_queued(&lazy->queue, first + i);
        true_scores(lazy, parts, z, score);
        ss_reduced_field(r, parts, z, score, r->field);
        ss_reduced_clip(r, r->field);
        find_push(lazy, parts, step, 1.0 / batch, &lazy->pushes[i * parts]);
        ss_add_scaled(lazy->mean_field, lazy->mean_field, ss_all(1.0 / batch), r->field, size);
    }
    const ss_square change = descend(lazy, parts, step, lazy->mean_field);
    rescale(lazy, parts, &change);
    for (int i = 0; i < batch; i++) {
        const ss_drawn *z = ss_queued(&lazy->queue, first + i);
        true_scores(lazy, parts, z, score);
        account_for(lazy, parts, z, score, &lazy->pushes[i * parts], factor);
        SS_EACH (k, parts)
            ss_add_draw(lazy->stored[k], factor[k], z);
    }
    project(lazy, parts, step);
}

/* A norm that has fallen far has lost as many digits. One that is only passing by 0 is soon back,
 * so a moderate fall counts only if it is still there at a round t. */
SS_INLINE void renew_cancelled_norms(ss_lazy *lazy, int parts)
{
    const double share = lazy->core->run.t % 64 == 0 ? 0x1p-14 : 0x1p-22;
    ss_mask cancelled = {0};
    SS_EACH (k, parts)
        cancelled |= lazy->state.gram.at[k][k] < share * lazy->state.peak[k];
    if (__builtin_expect(ss_any(cancelled), 0))
        ss_lazy_fold_lanes(lazy, cancelled);
}

/* A side with a step of 0 stays. */
SS_INLINE void move_parts(ss_lazy *lazy, int parts, const double *step)
{
    ss_counts *counts = &lazy->core->counts;
    const int batch = lazy->core->method->batch;
    if (batch == 1)
        move_by_row(lazy, parts, step, counts->draws);
    else
        move_by_batch(lazy, parts, step, counts->draws);
    counts->draws += batch;
    counts->gradients += batch;
    renew_cancelled_norms(lazy, parts);
}

/* The operations */

SS_INLINE ss_lazy *loaded(ss_run *run)
{
    ss_lazy *lazy = (ss_lazy *)run->core;
    if (__builtin_expect(!lazy->is_loaded, 0))
        ss_lazy_load(lazy);
    return lazy;
}

static void move_at_steps(ss_lazy *lazy, const double *step)
{
    if (lazy->reduced.parts == 1)
        move_parts(lazy, 1, step);
    else
        move_parts(lazy, 2, step);
}

static void break_promise(ss_run *run)
{
    ((ss_lazy *)run->core)->core->fault = "does more than its promise .moves_in_place allows";
}

static void need_iterate(ss_run *run, const ss_vector *vector)
{
    if (vector != run->iterate)
        break_promise(run);
}

static void refuse_gradient(ss_run *run, ss_vector *out, const ss_vector *at, bool full)
{
    (void)out, (void)at, (void)full;
    break_promise(run);
}

static ss_lanes refuse_value(ss_run *run, const ss_vector *at)
{
    break_promise(run);
    return at->at[0];
}

static void refuse_descent(ss_run *run, ss_side side, ss_vector *out, const ss_vector *base,
                           const ss_vector *direction)
{
    (void)side, (void)out, (void)base, (void)direction;
    break_promise(run);
}

static void refuse_change(ss_run *run, ss_vector *point)
{
    (void)point;
    break_promise(run);
}

static void respond(ss_run *run, ss_vector *point)
{
    if (run->size > run->x_size)
        refuse_change(run, point);
}

SS_INLINE void average(ss_run *run, const ss_vector *point)
{
    ss_lazy *lazy = loaded(run);
    const ss_reduced *r = &lazy->reduced;
    ss_lanes *sum = lazy->core->sum;
    need_iterate(run, point);
    lazy->core->counts.averaged++;
    if (!sum)
        return;
    for (int k = 0; k < r->parts; k++)
        for (int l = 0; l < r->parts; l++)
            lazy->state.sums.at[k][l] += lazy->state.scale.at[k][l];
    for (const ss_offsets *kept = r->kept; kept < r->kept + r->kept_count; kept++)
        sum[kept->full] += r->point[kept->reduced];
}

static void move(ss_run *run, ss_vector *out, const ss_vector *base, const ss_vector *at)
{
    need_iterate(run, base == out && at == out ? out : NULL);
    move_at_steps(loaded(run), run->step);
}

static void move_side(ss_run *run, ss_side side, ss_vector *point)
{
    double step[SS_SIDES] = {0};
    step[side] = run->step[side];
    need_iterate(run, point);
    move_at_steps(loaded(run), step);
}

static void average_and_move(ss_run *run)
{
    average(run, run->iterate);
    move_at_steps((ss_lazy *)run->core, run->step);
}

static void take_operations(ss_lazy *lazy)
{
    struct ss_operations *table = &lazy->operations;
    *table = lazy->core->operations;
    table->average = average;
    table->move = move;
    table->move_side = move_side;
    table->average_and_move = average_and_move;
    table->respond = respond;
    table->draw = break_promise;
    table->gradient = refuse_gradient;
    table->value = refuse_value;
    table->descend = refuse_descent;
    table->move_implicitly = table->solve = table->project = refuse_change;
    lazy->core->run.core = table;
}

static void choose_sets(ss_lazy *lazy)
{
    for (ss_side side = SS_X; side <= SS_Y; side++) {
        ss_region *region = &lazy->projected[side];
        *region = lazy->reduced.context.domain.side[side];
        for (ss_part *part = region->parts; part < region->parts + region->part_count; part++)
            if (part->set == SS_SIMPLEX && lazy->core->method->algorithm->entropic) {
                part->set = SS_ALL_SPACE;
                lazy->by_entropy = true;
            }
    }
}

void ss_lazy_take_over(ss_lazy *lazy, ss_arena *arena)
{
    const ss_reduced *r = &lazy->reduced;
    lazy->mean_field = ss_new_vector(&r->context);
    lazy->pushes = SS_NEW(arena, ss_lanes, (size_t)lazy->core->method->batch * r->parts);
    choose_sets(lazy);
    take_operations(lazy);
}
