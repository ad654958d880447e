/* Updates run in blocks with boundaries at fixed t. A block's step sizes are computed together, its
 * points are summed apart from the total, which would otherwise lose their digits, and its first
 * update is watched for convergence. So pausing, at any t, changes no bit. */
#include "run/lanes/driver.h"

#include "base/lanes/vectors.h"
#include "run/lanes/steps.h"
#include "run/shortcuts/lanes/lazy.h"
#include "run/shortcuts/lanes/leap.h"
#include "run/shortcuts/lanes/stopping.h"

typedef struct {
    int64_t t; /* updates made */
    ss_counts counts;
    ss_lanes tolerance, projected_updates;
    bool is_local;
    ss_mask is_estimate;
    ss_mask projected; /* in the last update */
    ss_mask ended;     /* by settling or diverging, or not in use */
    ss_mask diverged;

    /* The leap in hand. Updates are made as usual for as long as any lane is not in it. */
    int64_t leap_end;
    ss_mask leaping;
} progress;

/* The points averaged are in the run's `sum`, or, once that has been closed, in these two. */
enum { TOTAL, TOTAL_LOST, RECENT, SUMS };

struct ss_driver {
    ss_run_state core;
    progress progress;
    ss_steps steps;
    ss_lanes *sums[SUMS]; /* NULL if the output is the last point */
    ss_vector output;
    ss_lanes *output_sum;

    ss_lazy *lazy; /* Each of these three is NULL unless the plan takes it. */
    ss_leap *leap;
    ss_stopping *stopping;
};

ss_driver *ss_driver_new(const ss_cell *cell, const ss_plan *plan, const ss_lane_samples *samples,
                         ss_interrupt *interrupt, ss_arena *arena)
{
    ss_driver *d = SS_NEW(arena, ss_driver, 1);
    ss_run_state *core = &d->core;
    ss_run_state_init(core, cell, plan, samples, interrupt, arena);
    d->steps = ss_steps_new(&cell->method, arena);
    d->progress.ended = ~ss_lanes_between(0, samples->count);
    d->progress.leap_end = ss_takes(plan, SS_LEAPS) ? SS_BLOCK : INT64_MAX;
    d->output.at = ss_new_vector(&core->context);
    if (cell->method.output != SS_OUTPUT_LAST) {
        for (int i = 0; i < SUMS; i++)
            d->sums[i] = ss_new_vector(&core->context);
        d->output_sum = ss_new_vector(&core->context);
        core->sum = d->sums[RECENT];
    }
    d->leap = ss_takes(plan, SS_LEAPS) ? ss_leap_new(core, arena) : NULL;
    d->stopping = ss_takes(plan, SS_STOPPING) ? ss_stopping_new(core, arena) : NULL;
    if (ss_takes(plan, SS_LAZY_SCALING)) {
        d->lazy = ss_lazy_new(core, arena);
        ss_lazy_take_over(d->lazy, arena);
    }
    return d;
}

ss_lanes *ss_driver_iterate(const ss_driver *d)
{
    return d->core.run.iterate->at;
}

/* Within one block. */
static void make_updates(ss_driver *d, int count)
{
    ss_run_state *r = &d->core;
    progress *p = &d->progress;
    void (*update)(ss_run *) = r->method->algorithm->update;
    const int schedules = r->method->schedule_count;
    ss_mask projections = {0};
    if (r->method->algorithm->is_descent_ascent)
        update = r->run.core->average_and_move;
    r->counts = p->counts;
    r->tolerance = p->tolerance;
    r->is_estimate = p->is_estimate;
    for (int i = (int)(p->t % SS_BLOCK), end = i + count; i < end; i++) {
        r->run.t = ++p->t;
        r->run.step[SS_X] = d->steps.size[SS_X][i];
        r->run.step[SS_Y] = d->steps.size[SS_Y][i];
        for (int k = 0; k < schedules; k++)
            *r->schedule_targets[k] = d->steps.scheduled[k][i];
        r->projected = (ss_mask){0};
        update(&r->run);
        projections -= r->projected;
    }
    p->counts = r->counts;
    p->is_local |= r->is_local;
    p->is_estimate |= r->is_estimate & ~p->ended;
    p->tolerance = ss_select(p->ended, p->tolerance, r->tolerance);
    p->projected = ss_select_mask(p->ended, p->projected, r->projected);
    p->projected_updates +=
        __builtin_convertvector(projections & ~p->ended & ~p->leaping, ss_lanes);
}

static void make_watched_update(ss_driver *d)
{
    ss_stopping_watch(d->stopping);
    make_updates(d, 1);
    if (d->core.sum)
        ss_add_scaled(d->output_sum, d->sums[TOTAL], ss_all(1.0), d->sums[TOTAL_LOST],
                      d->core.run.size);
    d->progress.ended |= ss_stopping_settle(d->stopping, ~d->progress.ended, d->output_sum);
}

static ss_mask diverged_lanes(const ss_lanes *point, int size)
{
    return ~ss_is_finite(ss_dot(point, point, size));
}

/* Moves the recent points into the total, and looks for divergence. */
static void close_sum(ss_driver *d)
{
    ss_lanes *const *sums = d->sums;
    progress *p = &d->progress;
    const int size = d->core.run.size;
    if (d->lazy)
        ss_lazy_fold(d->lazy);
    for (int j = 0; d->core.sum && j < size; j++) {
        ss_careful_sum total = {sums[TOTAL][j], sums[TOTAL_LOST][j]};
        ss_add_carefully(&total, ss_select(p->leaping, 0.0, sums[RECENT][j]));
        sums[TOTAL][j] = total.sum;
        sums[TOTAL_LOST][j] = total.lost;
        sums[RECENT][j] = ss_all(0.0);
    }
    p->diverged |= diverged_lanes(ss_driver_iterate(d), size) & ~p->ended & ~p->leaping;
    p->ended |= p->diverged;
}

/* Ends the leap in hand, and works out the next. */
static void leap_again(ss_driver *d)
{
    progress *p = &d->progress;
    if (d->lazy)
        ss_lazy_fold(d->lazy);
    ss_leap_read(d->leap, p->t, p->leaping, ss_driver_iterate(d), d->core.sum);
    p->leaping = (ss_mask){0};
    close_sum(d);
    p->leaping = ss_leap_start(d->leap, p->t, &p->leap_end);
}

/* Counts updates that a leap has made. */
static void skip_to(ss_driver *d, int64_t t)
{
    progress *p = &d->progress;
    p->t = p->counts.averaged = t;
    p->counts.draws = (uint64_t)t * d->core.method->batch;
    p->counts.gradients = (double)p->counts.draws;
}

static bool advance_in_block(ss_driver *d, int64_t end, ss_error *error)
{
    const ss_run_state *r = &d->core;
    progress *p = &d->progress;
    if (!ss_steps_load(&d->steps, p->t / SS_BLOCK, error))
        return false;
    const int64_t left = SS_BLOCK - p->t % SS_BLOCK;
    if (d->stopping && left == SS_BLOCK && p->t > 0)
        make_watched_update(d);
    else
        make_updates(d, (int)(end - p->t < left ? end - p->t : left));
    if (p->t % SS_BLOCK == 0 && p->t / SS_BLOCK % r->plan->fold_blocks == 0)
        close_sum(d);
    if (r->fault)
        return ss_fail(error, "%s %s", r->method->algorithm->name, r->fault);
    if (r->sum && p->counts.averaged == 0 && p->t == r->method->iterations)
        return ss_fail(error, "%s has added no point to the average", r->method->algorithm->name);
    return true;
}

int64_t ss_driver_advance(ss_driver *d, int64_t end, int64_t until, ss_error *error)
{
    progress *p = &d->progress;
    while (p->t < end && ss_any(~p->ended)) {
        if (p->t == p->leap_end)
            leap_again(d);
        else if (!ss_any(~(p->ended | p->leaping)))
            skip_to(d, end < p->leap_end ? end : p->leap_end);
        else if (!advance_in_block(d, end, error))
            return -1;
    }
    if (!ss_any(~p->ended)) {
        p->counts.gradients = p->counts.gradients / (double)p->t * (double)until;
        p->counts.averaged += until - p->t;
        p->t = until;
    }
    return p->t;
}

/* Undoes the shortcuts: the true iterate, and the true sum of all the points averaged. */
static void read_state(const ss_driver *d, ss_lanes *iterate, ss_lanes *sum)
{
    const ss_run_state *r = &d->core;
    const progress *p = &d->progress;
    if (d->lazy)
        ss_lazy_iterate(d->lazy, iterate);
    else
        ss_assign(iterate, ss_driver_iterate(d), r->run.size);
    if (sum && d->lazy)
        ss_lazy_sum(d->lazy, sum);
    else if (sum && p->counts.sum_is_ahead)
        ss_add_scaled(sum, r->sum, ss_all(-1.0), iterate, r->run.size);
    else if (sum)
        ss_assign(sum, r->sum, r->run.size);
    if (d->leap)
        ss_leap_read(d->leap, p->t, p->leaping & ~p->ended, iterate, sum);
    for (int j = 0; sum && j < r->run.size; j++)
        sum[j] = d->sums[TOTAL][j] + (d->sums[TOTAL_LOST][j] + sum[j]);
    if (d->stopping)
        ss_stopping_read(d->stopping, p->t, iterate, sum);
}

/* Leaves in the run's `tolerance` the error of any inner solve that this takes. */
static void compose_output(ss_driver *d)
{
    ss_run_state *r = &d->core;
    const progress *p = &d->progress;
    read_state(d, d->output.at, d->output_sum);
    const ss_mask diverged = p->diverged | diverged_lanes(d->output.at, r->run.size);
    for (int j = 0; r->sum && p->counts.averaged > 0 && j < r->run.size; j++)
        d->output.at[j] = d->output_sum[j] / (double)p->counts.averaged;
    r->tolerance = p->tolerance;
    r->is_estimate = p->is_estimate;
    if (!r->sum && r->method->algorithm->finish) {
        ss_vector *iterate = r->run.iterate;
        r->run.iterate = &d->output;
        r->method->algorithm->finish(&r->run);
        r->run.iterate = iterate;
    }
    for (int j = 0; ss_any(diverged) && j < r->run.size; j++)
        d->output.at[j] = ss_select(diverged, (double)NAN, d->output.at[j]);
}

const ss_lanes *ss_driver_read(ss_driver *d, ss_run_totals totals[SS_WIDTH])
{
    const progress *p = &d->progress;
    compose_output(d);
    ss_lanes projected = p->projected_updates;
    if (d->stopping)
        projected += ss_select(p->projected, ss_spared_updates(d->stopping, p->t), 0.0);
    for (int lane = 0; lane < SS_WIDTH; lane++)
        totals[lane] = (ss_run_totals){p->counts.gradients,
                                       (double)p->counts.draws,
                                       projected[lane],
                                       d->core.tolerance[lane],
                                       p->is_local || d->core.is_local,
                                       d->core.is_estimate[lane],
                                       (double)p->counts.noise,
                                       (double)p->counts.numbers[SS_UNIFORM],
                                       (double)p->counts.numbers[SS_NORMAL]};
    return d->output.at;
}

size_t ss_driver_state_bytes(const ss_cell *cell, const ss_plan *plan, size_t size)
{
    const ss_algorithm *algorithm = cell->method.algorithm;
    const int vectors = 1 + algorithm->vectors + (cell->method.output == SS_OUTPUT_LAST ? 0 : SUMS);
    return sizeof(progress) + (vectors * size + algorithm->numbers) * sizeof(ss_lanes) +
           (ss_takes(plan, SS_LAZY_SCALING) ? ss_lazy_state_bytes(cell) : 0) +
           (ss_takes(plan, SS_LEAPS) ? ss_leap_state_bytes(size) : 0) +
           (ss_takes(plan, SS_STOPPING) ? ss_stopping_state_bytes(size) : 0);
}

void ss_driver_transfer(ss_driver *d, ss_transfer *transfer)
{
    const ss_run *run = &d->core.run;
    const ss_algorithm *algorithm = d->core.method->algorithm;
    ss_transfer_bytes(transfer, &d->progress, sizeof d->progress);
    if (d->lazy)
        ss_lazy_transfer(d->lazy, transfer);
    if (d->leap)
        ss_leap_transfer(d->leap, transfer);
    if (d->stopping)
        ss_stopping_transfer(d->stopping, transfer);
    for (int i = 0; i <= algorithm->vectors; i++)
        ss_transfer_bytes(transfer, run->iterate[i].at, run->size * sizeof(ss_lanes));
    for (int i = 0; d->core.sum && i < SUMS; i++)
        ss_transfer_bytes(transfer, d->sums[i], run->size * sizeof(ss_lanes));
    ss_transfer_bytes(transfer, run->numbers, algorithm->numbers * sizeof(ss_lanes));
}
