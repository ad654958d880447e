#include "farm/schedule.h"

#include "base/cpu.h"
#include "farm/timings.h"

#include <math.h>
#include <stdlib.h>

/* In seconds. A bundle should last long enough to hide its messages and writes. */
static const double SHORTEST_BUNDLE = 0.002;

/* A bundle is at most this share of one rank's remaining work, so that all ranks end together even
 * where the guesses are off by a small factor. */
static const double LARGEST_SHARE = 1.0 / 8;

/* Pilot bundles time the cells early. They last at most about this long on each rank. A sweep
 * that seems over in a moment needs none, even if the guess is ten times too low. */
static const double PILOT_SECONDS = 1, MOMENT = 0.1;
enum { MOST_PILOTS = 256 };

typedef struct {
    int unassigned, unfinished; /* units */
    int next_seed;              /* none before it is due */
    bool lacks_weak;            /* measures, whether or not they have gone out */
    double units_left;          /* less the progress of those under way */
    bool has_finished_any;
    double seconds_after; /* expected, for the cells that go out later */
} cell_state;

struct ss_schedule {
    ss_pending_work pending;
    int ranks;
    cell_state *cells;
    ss_timings *timings;
    int pilot_turn;   /* like `turn`, but going down; negative once the pilots are over */
    int *order, turn; /* the cells, longest first, and the position of the one going out */
    ss_task *stack;   /* tasks that go before any new bundle, the last first */
    int stacked, stack_room;
    int *weak_ready, weak_ready_count;
    int64_t units, unfinished; /* units */
    int weak_unfinished;       /* cells */
    double seconds_spent;
    ss_arena *arena;
};

static double guessed_bundle_seconds(const ss_cell_cost *cost)
{
    return cost->unit_seconds * cost->seeds_to_fill;
}

static int longest_first(const void *a, const void *b, void *costs)
{
    int i = *(const int *)a, j = *(const int *)b;
    double first = guessed_bundle_seconds((const ss_cell_cost *)costs + i);
    double second = guessed_bundle_seconds((const ss_cell_cost *)costs + j);
    return first == second ? i - j : first > second ? -1 : 1;
}

static bool *due_in(const ss_schedule *schedule, int cell)
{
    return schedule->pending.is_due + (int64_t)cell * schedule->pending.seed_count;
}

static void offer_weak_measures(ss_schedule *schedule, int cell)
{
    if (schedule->cells[cell].unfinished == 0 && schedule->cells[cell].lacks_weak)
        schedule->weak_ready[schedule->weak_ready_count++] = cell;
}

static void count_units(ss_schedule *schedule, int cell)
{
    const bool *is_due = due_in(schedule, cell);
    int due = 0;
    for (int seed = 0; seed < schedule->pending.seed_count; seed++)
        due += is_due[seed];
    schedule->cells[cell] = (cell_state){.unassigned = due,
                                         .unfinished = due,
                                         .units_left = due,
                                         .lacks_weak = schedule->pending.weak_is_due[cell]};
    schedule->units += due;
    schedule->unfinished += due;
    schedule->weak_unfinished += schedule->cells[cell].lacks_weak;
}

/* Returns the seconds for all the units that have not gone out. */
static double sum_later_cells(ss_schedule *schedule)
{
    double after = 0;
    for (int turn = schedule->pending.cell_count - 1; turn >= 0; turn--) {
        int cell = schedule->order[turn];
        schedule->cells[cell].seconds_after = after;
        after += schedule->cells[cell].unassigned * ss_unit_seconds(schedule->timings, cell);
    }
    return after;
}

ss_schedule *ss_schedule_new(ss_pending_work pending, int ranks, ss_arena *arena)
{
    ss_schedule *schedule = SS_NEW(arena, ss_schedule, 1);
    *schedule = (ss_schedule){
        .pending = pending,
        .ranks = ranks,
        .cells = SS_NEW(arena, cell_state, pending.cell_count),
        .timings =
            ss_timings_new(pending.costs, pending.cell_count, pending.cells_per_entry, arena),
        .order = SS_NEW(arena, int, pending.cell_count),
        .weak_ready = SS_NEW(arena, int, pending.cell_count),
        .arena = arena,
    };
    for (int cell = 0; cell < pending.cell_count; cell++) {
        schedule->order[cell] = cell;
        count_units(schedule, cell);
        offer_weak_measures(schedule, cell);
    }
    qsort_r(schedule->order, pending.cell_count, sizeof(int), longest_first, (void *)pending.costs);
    schedule->pilot_turn = sum_later_cells(schedule) > MOMENT ? pending.cell_count - 1 : -1;
    return schedule;
}

static double weak_seconds(const ss_schedule *schedule, int cell)
{
    if (!schedule->cells[cell].lacks_weak)
        return 0;
    return schedule->pending.seed_count * ss_weak_seconds(schedule->timings, cell);
}

void ss_schedule_put_back(ss_schedule *schedule, const ss_task *task)
{
    if (schedule->stacked == schedule->stack_room)
        schedule->stack =
            ss_arena_grow(schedule->arena, schedule->stack, schedule->stack_room++, sizeof *task);
    schedule->stack[schedule->stacked++] = *task;
}

bool ss_schedule_reserve(ss_schedule *schedule, ss_task task)
{
    bool *is_due = due_in(schedule, task.cell);
    for (int i = 0; i < task.count; i++)
        if (!is_due[task.seeds[i]])
            return false;
    for (int i = 0; i < task.count; i++)
        is_due[task.seeds[i]] = false;
    schedule->cells[task.cell].unassigned -= task.count;
    schedule->cells[task.cell].units_left -= task.count * task.progress;
    task.seconds = (1 - task.progress) * task.count * ss_unit_seconds(schedule->timings, task.cell);
    ss_schedule_put_back(schedule, &task);
    return true;
}

int ss_bundle_size(const ss_cell_cost *cost, double seconds, int seeds)
{
    double most = fmin(cost->most_seeds, SS_TASK_SEEDS);
    double fills = floor(fmin(seconds / cost->unit_seconds, most) / cost->seeds_to_fill);
    return (int)fmin(fmax(fills, 1) * cost->seeds_to_fill, fmin(most, seeds));
}

static int next_size(const ss_schedule *schedule, int cell)
{
    const cell_state *state = &schedule->cells[cell];
    ss_cell_cost cost = schedule->pending.costs[cell];
    cost.unit_seconds = ss_unit_seconds(schedule->timings, cell);
    double remaining = state->unassigned * cost.unit_seconds + state->seconds_after;
    double fair = schedule->ranks > 1 ? LARGEST_SHARE * remaining / schedule->ranks : INFINITY;
    double seconds = fmax(SHORTEST_BUNDLE, fmin(fair, SS_LONGEST_BUNDLE));
    return ss_bundle_size(&cost, seconds, state->unassigned);
}

static void make_bundle(ss_schedule *schedule, int cell, int size, ss_task *task)
{
    cell_state *state = &schedule->cells[cell];
    bool *is_due = due_in(schedule, cell);
    *task = (ss_task){.cell = cell, .seconds = size * ss_unit_seconds(schedule->timings, cell)};
    for (; task->count < size; state->next_seed++)
        if (is_due[state->next_seed]) {
            is_due[state->next_seed] = false;
            task->seeds[task->count++] = state->next_seed;
        }
    state->unassigned -= size;
}

/* A few seeds of each cell, shortest first. Fewer would leave lanes empty while they are measured,
 * and so seem slower than later bundles are. */
static bool next_pilot(ss_schedule *schedule, ss_task *task)
{
    while (schedule->pilot_turn >= 0 && schedule->seconds_spent < PILOT_SECONDS * schedule->ranks) {
        const int cell = schedule->order[schedule->pilot_turn];
        const ss_cell_cost *cost = &schedule->pending.costs[cell];
        const int size =
            (int)fmin(fmin(SS_WIDEST, cost->most_seeds), schedule->cells[cell].unassigned);
        schedule->pilot_turn -= 1 + schedule->pending.cell_count / MOST_PILOTS;
        if (size > 0 && size * cost->unit_seconds < PILOT_SECONDS) {
            make_bundle(schedule, cell, size, task);
            return true;
        }
    }
    return false;
}

static bool next_bundle(ss_schedule *schedule, ss_task *task)
{
    int cells = schedule->pending.cell_count;
    while (schedule->turn < cells && !schedule->cells[schedule->order[schedule->turn]].unassigned)
        schedule->turn++;
    if (schedule->turn == cells)
        return false;
    const int cell = schedule->order[schedule->turn];
    make_bundle(schedule, cell, next_size(schedule, cell), task);
    return true;
}

bool ss_schedule_next(ss_schedule *schedule, ss_task *task)
{
    if (schedule->stacked) {
        *task = schedule->stack[--schedule->stacked];
        return true;
    }
    if (schedule->weak_ready_count) {
        int cell = schedule->weak_ready[--schedule->weak_ready_count];
        *task = (ss_task){.cell = cell, .seconds = weak_seconds(schedule, cell)};
        return true;
    }
    return next_pilot(schedule, task) || next_bundle(schedule, task);
}

void ss_schedule_finish(ss_schedule *schedule, const ss_task *task)
{
    schedule->weak_unfinished -= task->count == 0;
    schedule->unfinished -= task->count;
    schedule->cells[task->cell].unfinished -= task->count;
    schedule->cells[task->cell].has_finished_any = true;
    if (task->count == 0)
        schedule->cells[task->cell].lacks_weak = false;
    offer_weak_measures(schedule, task->cell);
}

void ss_schedule_observe(ss_schedule *schedule, const ss_task *task, double units, double seconds,
                         double setup_seconds)
{
    schedule->seconds_spent += seconds + setup_seconds;
    schedule->cells[task->cell].units_left -= units;
    if (task->count == 0)
        ss_timings_add_weak(schedule->timings, task->cell, schedule->pending.seed_count, seconds);
    else
        ss_timings_add(schedule->timings, task->cell, units, seconds);
}

bool ss_schedule_is_done(const ss_schedule *schedule)
{
    return schedule->unfinished == 0 && schedule->weak_unfinished == 0;
}

/* The time left is the work shared out evenly, unless long bundles make that impossible: if k of
 * them last at least t each, some rank needs t times k / ranks, rounded up. */
ss_run_estimate ss_schedule_estimate(ss_schedule *schedule)
{
    ss_timings_interpolate(schedule->timings);
    sum_later_cells(schedule);
    ss_run_estimate estimate = {.units = schedule->units,
                                .units_finished = schedule->units - schedule->unfinished,
                                .core_seconds_spent = schedule->seconds_spent};
    double k = 0, t = INFINITY, may_be_spared = 0;
    for (int turn = 0; turn < schedule->pending.cell_count; turn++) {
        int cell = schedule->order[turn];
        const ss_cell_cost *cost = &schedule->pending.costs[cell];
        const cell_state *state = &schedule->cells[cell];
        estimate.core_seconds_left += weak_seconds(schedule, cell);
        estimate.rests_on_timings |= ss_timings_has(schedule->timings, cell);
        if (!state->unfinished)
            continue;
        double left = fmax(state->units_left, 0) * ss_unit_seconds(schedule->timings, cell);
        double bundles = ceil((double)state->unfinished / cost->seeds_to_fill);
        k += bundles;
        t = fmin(t, left / bundles);
        estimate.seconds_left =
            fmax(estimate.seconds_left, fmax(left / bundles, t * ceil(k / schedule->ranks)));
        estimate.core_seconds_left += left;
        may_be_spared += cost->may_stop_early && !state->has_finished_any ? left : 0;
    }
    estimate.may_end_sooner = may_be_spared > estimate.core_seconds_left / 3;
    estimate.seconds_left =
        fmax(estimate.seconds_left, estimate.core_seconds_left / schedule->ranks);
    return estimate;
}
