#include "run/trial.h"

#include "base/clock.h"
#include "cell/cache.h"
#include "run/engine.h"
#include "sample/fresh.h"

#include <math.h>

typedef struct {
    double deadline; /* on the clock of ss_cpu_seconds */
    int seeds;       /* of the cell */
    ss_trial *trial;
    ss_arena *arena;
} timer;

/* Of one bundle. */
typedef struct {
    bool finished;
    double seconds;      /* that it took, without the set-up */
    double seconds_left; /* for its updates, at their latest rate; NaN if they have none */
    bool has_run;        /* It was left with only a trace to measure. */
} timing;

bool ss_is_set_up(const ss_cell *cell)
{
    return ss_measured_instance(cell)->population->saddle;
}

/* A solve is charged to the first measure that needs it. */
static int setup_column(const ss_cell *cell)
{
    for (int i = 0; i < ss_unit_variables(*cell->variables); i++)
        if (cell->variables->items[i].needs & SS_NEEDS_SADDLE)
            return i;
    return -1;
}

double ss_setup_seconds(const ss_cell *cell, const ss_bundle *bundle)
{
    const int column = setup_column(cell);
    return column >= 0 && ss_is_set_up(cell) ? ss_bundle_measuring_seconds(bundle)[column] : 0;
}

static bool has_time(void *self)
{
    return ss_cpu_seconds() < ((const timer *)self)->deadline;
}

/* Goes on past the budget while there is no progress to go by, or if the end is near. */
static timing advance(const timer *self, const ss_cell *cell, ss_bundle *bundle, double budget)
{
    const double start = ss_cpu_seconds();
    /* The first updates pay for drawing the samples, which is nothing beside a whole solve. */
    bool is_marked = cell->method.algorithm->direct;
    double marked = start, progress_at_mark = 0, ran = NAN; /* when the last update was made */
    while (!ss_bundle_advance(bundle, budget / 8)) {
        const double now = ss_cpu_seconds(), progress = ss_bundle_share_run(bundle);
        const bool has_rate = is_marked && progress > progress_at_mark;
        const double left =
            has_rate ? (now - marked) * (1 - progress) / (progress - progress_at_mark) : NAN;
        if (now > self->deadline || (now > start + budget && left > budget))
            return (timing){.seconds = now - start, .seconds_left = left};
        ran = progress < 1 ? NAN : fmin(ran, now);
        if (now > ran + budget && ss_trace_points(cell) > 1) /* One point then tells for all. */
            return (timing){.seconds = ran - start, .has_run = true};
        if (!is_marked && progress > 0) {
            is_marked = true;
            marked = now;
            progress_at_mark = progress;
        }
    }
    return (timing){.finished = true, .seconds = ss_cpu_seconds() - start};
}

/* That the weak measures pass over. On fresh draws, few seeds hold out as many rows as many do. */
static double weak_rows(const ss_source *source, int seeds)
{
    return (double)seeds *
           (source->n + (source->sampler ? ss_held_out_source(source, seeds).n : 0));
}

static void time_weak_measures(timer *self, const ss_cell *cell, const ss_results *results)
{
    const ss_variables variables = *cell->variables;
    if (!ss_has_weak_measures(variables))
        return;
    for (int unit = 0; unit < results->count; unit++)
        if (ss_results_statuses(results)[unit] != SS_DONE)
            return;
    const double *zeros = SS_NEW(self->arena, double, results->count);
    const int x = ss_find_variable(variables, "x"), y = ss_find_variable(variables, "y");
    const ss_solutions solutions = {results->count,
                                    ss_results_seeds(results),
                                    ss_results_values(results, x, 0),
                                    y < 0 ? zeros : ss_results_values(results, y, 0),
                                    zeros,
                                    false};
    double values[SS_WEAK_VALUES];
    const double start = ss_cpu_seconds();
    if (!ss_weak_measures(cell, &solutions, (ss_poller){has_time, self}, values))
        self->trial->qualifier = SS_AT_LEAST;
    const ss_source *source = &cell->instance.source;
    self->trial->weak_seconds = (ss_cpu_seconds() - start) / weak_rows(source, results->count) *
                                weak_rows(source, self->seeds) / self->seeds;
    self->trial->measuring_seconds[ss_unit_variables(variables)] = self->trial->weak_seconds;
}

static timing time_bundle(timer *self, const ss_cell *cell, int count, double budget)
{
    int32_t *seeds = SS_NEW(self->arena, int32_t, count);
    for (int i = 0; i < count; i++)
        seeds[i] = i;
    const bool was_set_up = ss_is_set_up(cell);
    const double start = ss_wall_seconds(), cpu_start = ss_cpu_seconds();
    ss_bundle *bundle = ss_bundle_new(cell, seeds, count, (ss_poller){has_time, self});
    timing t = advance(self, cell, bundle, budget);

    const double cpu_share = (ss_cpu_seconds() - cpu_start) / (ss_wall_seconds() - start);
    const double setup = was_set_up ? 0 : cpu_share * ss_setup_seconds(cell, bundle);
    for (int i = 0; i < ss_unit_variables(*cell->variables); i++)
        self->trial->measuring_seconds[i] =
            setup > 0 && i == setup_column(cell)
                ? 0
                : cpu_share * ss_bundle_measuring_seconds(bundle)[i] / count;
    self->trial->setup_seconds += setup;
    t.seconds -= t.has_run ? 0 : setup;
    if (t.finished)
        time_weak_measures(self, cell, ss_bundle_results(bundle));
    ss_bundle_free(bundle);
    return t;
}

/* The seconds for measuring a bundle whose runs are too long to wait for. They are cut down to one
 * update, or, where that is all there is, to one trajectory. */
static double time_measuring(timer *self, const ss_cell *cell, int count)
{
    ss_cell brief = *cell;
    brief.method.iterations = 1;
    if (cell->method.algorithm->direct)
        brief.recording.replays = 0;
    if (!time_bundle(self, &brief, count, INFINITY).finished)
        self->trial->qualifier = SS_AT_LEAST;
    double seconds = 0;
    for (int i = 0; i < ss_unit_variables(*cell->variables); i++) {
        self->trial->measuring_seconds[i] *= ss_trace_points(cell);
        seconds += count * self->trial->measuring_seconds[i];
    }
    return seconds;
}

/* To take one measure of the population at the point 0, with no run. */
static double time_one_measure(timer *self, const ss_cell *cell, const char *name)
{
    ss_cell brief = *cell;
    brief.recording = (ss_recording){.shortcuts = cell->recording.shortcuts, .measures = name};
    const ss_variables variables =
        ss_variables_of(cell->instance.problem, brief.recording, name, 0, self->arena);
    brief.variables = &variables;
    const int32_t seed = 0;
    const double *zeros =
        SS_NEW(self->arena, double, cell->instance.x_size + cell->instance.y_size);
    const ss_solutions origin = {1, &seed, zeros, zeros, zeros, false};
    ss_bundle *bundle = ss_bundle_new(&brief, &seed, 1, (ss_poller){has_time, self});
    ss_bundle_give(bundle, &origin);
    const timing t = advance(self, &brief, bundle, INFINITY);
    ss_bundle_free(bundle);
    if (!t.finished)
        self->trial->qualifier = SS_AT_LEAST;
    return t.seconds;
}

/* To draw and solve all the blocks, which is why a measure takes longer the first time. The first
 * block is then at hand. */
static double time_blocks(timer *self, const ss_cell *cell)
{
    const char *name = setup_column(cell) < 0 ? "risk" : "excess_primal_risk";
    cell->instance.last_block->drawn_for = NULL;
    const double first = time_one_measure(self, cell, name),
                 second = time_one_measure(self, cell, name);
    return fmax(first - second, 0) *
           ceil((double)self->seeds / ss_block_seeds(&cell->instance.source));
}

static double time_unit(timer *self, const ss_cell *cell, int seeds, double budget)
{
    const ss_cell_cost cost = ss_plan_of(cell).cost;
    ss_trial *trial = self->trial;
    int count = (int)fmin(seeds, ss_the_engine()->width);
    if (cell->recording.outputs_are_given)
        return time_measuring(self, cell, count) / count;
    timing t = time_bundle(self, cell, count, budget);
    if (t.finished && t.seconds < budget / 8) {
        /* A short bundle runs on cold caches, and its few seeds may converge unusually soon. */
        count = (int)fmin(fmin(seeds, cost.most_seeds), count * floor(budget / 2 / t.seconds));
        t = time_bundle(self, cell, count, budget);
        t.seconds += t.has_run ? time_measuring(self, cell, count) : fmax(t.seconds_left, 0);
    } else if (t.seconds_left > 0 || t.has_run) {
        trial->qualifier = cost.may_stop_early && !t.has_run ? SS_AT_MOST : SS_ABOUT;
        t.seconds += t.seconds_left + time_measuring(self, cell, count);
    } else if (!t.finished) {
        trial->qualifier = SS_AT_LEAST;
    }
    return t.seconds / count;
}

ss_trial ss_run_trial(const ss_cell *cell, int seeds, double budget, double limit, ss_arena *arena)
{
    ss_trial trial = {.measuring_seconds = SS_NEW(arena, double, cell->variables->count)};
    timer self = {ss_cpu_seconds() + limit, seeds, &trial, arena};
    if (ss_needs_block(cell)) {
        trial.unit_seconds = time_blocks(&self, cell) / seeds;
        seeds = (int)fmin(seeds, ss_block_seeds(&cell->instance.source));
    }
    trial.unit_seconds += time_unit(&self, cell, seeds, budget);
    return trial;
}
