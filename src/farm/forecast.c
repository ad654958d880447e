#include "farm/forecast.h"

#include "base/clock.h"
#include "farm/footprint.h"
#include "farm/resume.h"
#include "farm/timings.h"

#include <math.h>

/* In CPU seconds. Once the budget is spent, only an entry that has had no trial gets one. None
 * lasts past the limit. */
static const double BUDGET = 3, LIMIT = 6;
static const double SHORTEST_TRIAL = 0.02, LONGEST_TRIAL = 0.4, LONGEST_SOLVE = 4.5;

/* Cells that together cost less than this share are not worth timing. */
static const double NEGLIGIBLE = 0.05;

/* A bound must hold although timings scatter. */
static const double BOUND_MARGIN = 1.5;

/* For writing one variable of a bundle. */
static const double WRITE_SECONDS = 4e-6;

typedef struct {
    ss_forecast *forecast;
    const ss_grid *grid;
    ss_timings *timings;
    double began, budget;
    double seconds, untimed_seconds; /* for one seed of each cell, by the present estimates */
    int populations;                 /* that the trials have set up */
} planner;

static int cells_per_entry(const ss_grid *grid)
{
    return ss_grid_cells(grid) / grid->entry_count;
}

static bool is_due(const ss_forecast *forecast, int cell)
{
    return forecast->units[cell] > 0 || forecast->due.weak_is_due[cell];
}

static void update_estimates(planner *self)
{
    ss_timings_interpolate(self->timings);
    self->seconds = self->untimed_seconds = 0;
    for (int cell = 0; cell < ss_grid_cells(self->grid); cell++) {
        if (!is_due(self->forecast, cell))
            continue;
        self->seconds += ss_unit_seconds(self->timings, cell);
        if (!ss_timings_has(self->timings, cell))
            self->untimed_seconds += ss_unit_seconds(self->timings, cell);
    }
}

static void record_trial(planner *self, int cell, const ss_trial *trial)
{
    ss_forecast *forecast = self->forecast;
    const int seeds = forecast->units[cell];
    ss_timings_add(self->timings, cell, 1, trial->unit_seconds);
    if (trial->weak_seconds > 0)
        ss_timings_add_weak(self->timings, cell, 1, trial->weak_seconds);
    forecast->qualifiers[cell] = trial->qualifier;
    forecast->setup_seconds += trial->setup_seconds;
    self->populations += trial->setup_seconds > 0;
    forecast->profile->seconds += seeds * (trial->unit_seconds + trial->weak_seconds);
    ss_profile_add_measuring(forecast->profile, trial->measuring_seconds, seeds);
    update_estimates(self);
}

static double seconds_spent(const planner *self)
{
    return ss_cpu_seconds() - self->began;
}

static bool may_time(const planner *self, int cell)
{
    const int count = cells_per_entry(self->grid), first = cell - cell % count;
    bool entry_is_timed = false;
    for (int other = first; other < first + count; other++)
        entry_is_timed |= ss_timings_has(self->timings, other);
    return is_due(self->forecast, cell) && !ss_timings_has(self->timings, cell) &&
           seconds_spent(self) < (entry_is_timed ? self->budget : LIMIT);
}

/* Does nothing for -1. */
static bool time_cell(planner *self, int number, ss_error *error)
{
    if (number < 0 || !may_time(self, number))
        return true;
    SS_SCRATCH(scratch);
    ss_cell cell;
    if (!ss_sweep_cell(self->forecast->sweep, number, &cell, &scratch, error))
        return false;
    const double share =
        fmin(ss_unit_seconds(self->timings, number) / self->seconds, 2.0 / self->grid->entry_count);
    const ss_trial trial =
        ss_run_trial(&cell, self->grid->seed_count,
                     fmin(fmax(share * BUDGET / 3, SHORTEST_TRIAL), LONGEST_TRIAL),
                     fmin(LONGEST_SOLVE, LIMIT - seconds_spent(self)), &scratch);
    record_trial(self, number, &trial);
    return true;
}

enum { CHEAPEST = -1, DEAREST = 1 };

/* Among `count` cells from `first`; -1 if all that are due have been timed. */
static int untimed_cell(const planner *self, int first, int count, int which)
{
    int best = -1;
    for (int cell = first; cell < first + count; cell++)
        if (is_due(self->forecast, cell) && !ss_timings_has(self->timings, cell) &&
            (best < 0 || which * ss_unit_seconds(self->timings, cell) >
                             which * ss_unit_seconds(self->timings, best)))
            best = cell;
    return best;
}

static bool time_each_entry(planner *self, int which, ss_error *error)
{
    const int count = cells_per_entry(self->grid);
    for (int first = 0; first < ss_grid_cells(self->grid); first += count)
        if (!time_cell(self, untimed_cell(self, first, count, which), error))
            return false;
    return true;
}

/* The largest cell shows the peak of memory. A guess can be far off for a whole entry, so each is
 * timed at both ends, between which the other cells are interpolated. */
static bool run_trials(planner *self, ss_error *error)
{
    const int cells = ss_grid_cells(self->grid);
    bool ok = time_cell(self, self->forecast->table.largest, error) &&
              time_cell(self, untimed_cell(self, 0, cells, DEAREST), error) &&
              time_each_entry(self, DEAREST, error) && time_each_entry(self, CHEAPEST, error);
    while (ok && seconds_spent(self) < self->budget &&
           self->untimed_seconds > NEGLIGIBLE * self->seconds)
        ok = time_cell(self, untimed_cell(self, 0, cells, DEAREST), error);
    return ok;
}

/* A cell without a trial is as uncertain as the next one of its entry that had one. */
static void replace_guesses(const planner *self)
{
    ss_forecast *forecast = self->forecast;
    const double writing =
        WRITE_SECONDS * ss_sweep_variables(forecast->sweep).count / self->grid->seed_count;
    for (int cell = ss_grid_cells(self->grid) - 1; cell >= 0; cell--) {
        if (!ss_timings_has(self->timings, cell) && (cell + 1) % cells_per_entry(self->grid) != 0)
            forecast->qualifiers[cell] = forecast->qualifiers[cell + 1];
        if (!is_due(forecast, cell))
            continue;
        ss_cell_cost *cost = &forecast->table.costs[cell];
        cost->weak_seconds = ss_weak_seconds(self->timings, cell);
        cost->unit_seconds = ss_unit_seconds(self->timings, cell) + writing;
    }
}

static ss_sweep_cost cost_of_stage(const ss_forecast *forecast, int entry, int ranks);

/* The trials stand for the whole stage. */
static void scale_profile(const ss_forecast *forecast)
{
    ss_profile *profile = forecast->profile;
    const double factor = cost_of_stage(forecast, -1, 1).core_seconds / profile->seconds;
    profile->seconds *= factor;
    ss_profile_add_measuring(profile, profile->measuring, factor - 1);
}

static bool time_stage(ss_forecast *forecast, double began, double budget, ss_error *error)
{
    SS_SCRATCH(scratch);
    const ss_grid *grid = ss_sweep_grid(forecast->sweep);
    planner self = {
        forecast, grid,
        ss_timings_new(forecast->table.costs, ss_grid_cells(grid), cells_per_entry(grid), &scratch),
        began, .budget = budget};
    update_estimates(&self);
    if (!run_trials(&self, error))
        return false;
    replace_guesses(&self);
    if (self.populations > 0 && self.populations < grid->variant_count)
        forecast->setup_seconds *= (double)grid->variant_count / self.populations;
    scale_profile(forecast);
    forecast->peak_bytes = ss_peak_bytes_with_mpi();
    return true;
}

static void start_stage(ss_forecast *forecast, const ss_stored_units *stored, int holding,
                        ss_arena *arena)
{
    const ss_grid *grid = ss_sweep_grid(forecast->sweep);
    forecast->due = ss_work_due(grid, forecast->table.costs, stored, holding, true, arena);
    forecast->units = SS_NEW(arena, int, ss_grid_cells(grid));
    forecast->qualifiers = SS_NEW(arena, ss_qualifier, ss_grid_cells(grid));
    forecast->profile = ss_profile_new(ss_sweep_variables(forecast->sweep), arena);
    for (int64_t unit = 0; unit < ss_grid_units(grid); unit++)
        forecast->units[unit / grid->seed_count] += forecast->due.is_due[unit];
}

bool ss_forecast_make(ss_forecast *forecast, const ss_sweep *sweep, ss_cell_table table,
                      const ss_stored_units *stored, ss_arena *arena, ss_error *error)
{
    const ss_grid *grid = ss_sweep_grid(sweep);
    *forecast = (ss_forecast){sweep, .table = table};
    start_stage(forecast, stored, 0, arena);
    int stages = 1;
    for (int holding = 1; stored && holding < stored->holding_count; holding++) {
        if (!stored->holdings[holding])
            continue;
        ss_forecast *stage = SS_NEW(arena, ss_forecast, 1);
        *stage = (ss_forecast){ss_sweep_completing(sweep, stored->holdings[holding], arena),
                               .next = forecast->next};
        if (!ss_cell_table_make(&stage->table, stage->sweep, grid->seed_count, arena, error))
            return false;
        start_stage(stage, stored, holding, arena);
        forecast->next = stage;
        stages++;
    }
    const double began = ss_cpu_seconds();
    for (int done = 0; forecast; forecast = forecast->next)
        if (!time_stage(forecast, began, BUDGET * ++done / stages, error))
            return false;
    return true;
}

static double wall_seconds_of(const ss_forecast *forecast, int ranks)
{
    SS_SCRATCH(scratch);
    return ss_schedule_estimate(ss_schedule_new(forecast->due, ranks, &scratch)).seconds_left;
}

/* From the seconds that have each qualifier. A small share does not decide the whole. */
static ss_qualifier qualifier_of(const double *seconds, double total)
{
    if (seconds[SS_AT_LEAST] > total / 10)
        return SS_AT_LEAST;
    return seconds[SS_AT_MOST] > total / 3 ? SS_AT_MOST : SS_ABOUT;
}

/* The trials miss what only a run needs, such as the outputs of all seeds, and counting misses what
 * the solvers choose to allocate. While the master shares the data, it holds them twice. */
static double bytes_per_rank(const ss_forecast *forecast, double counted, bool is_total)
{
    const ss_sweep *sweep = forecast->sweep;
    const double data = ss_sweep_data_bytes(sweep);
    const double own = fmax(counted, data) + data + ss_master_bytes(ss_sweep_grid(sweep));
    return fmax(own, is_total ? forecast->peak_bytes : 0);
}

static ss_sweep_cost cost_of_stage(const ss_forecast *forecast, int entry, int ranks)
{
    const ss_grid *grid = ss_sweep_grid(forecast->sweep);
    const int seeds = grid->seed_count,
              count = entry < 0 ? ss_grid_cells(grid) : cells_per_entry(grid);
    const int first = entry < 0 ? 0 : entry * count;
    ss_sweep_cost cost = {0};
    double qualified[SS_AT_LEAST + 1] = {0}, bytes = 0;
    for (int cell = first; cell < first + count; cell++) {
        if (!is_due(forecast, cell))
            continue;
        const ss_cell_cost *own = &forecast->table.costs[cell];
        const int units = forecast->units[cell];
        const double seconds = units * own->unit_seconds + seeds * own->weak_seconds;
        cost.units += units;
        cost.core_seconds += seconds;
        qualified[forecast->qualifiers[cell]] += seconds;
        cost.longest_unit =
            fmax(cost.longest_unit, ss_bundle_size(own, 0, units) * own->unit_seconds);
        bytes = fmax(bytes, ss_rank_bytes(own, seeds));
    }
    cost.qualifier = qualifier_of(qualified, cost.core_seconds);
    cost.bytes_per_rank = bytes_per_rank(forecast, bytes, entry < 0);
    const double margin = cost.qualifier == SS_AT_MOST ? BOUND_MARGIN : 1;
    const double setup = forecast->setup_seconds * count / ss_grid_cells(grid);
    cost.core_seconds = margin * (cost.core_seconds + setup);
    cost.longest_unit *= margin;
    cost.wall_seconds = entry < 0 ? margin * (wall_seconds_of(forecast, ranks) + setup) : NAN;
    return cost;
}

ss_sweep_cost ss_sweep_cost_of(const ss_forecast *forecast, int entry, int ranks)
{
    ss_sweep_cost sum = {0};
    double qualified[SS_AT_LEAST + 1] = {0};
    for (; forecast; forecast = forecast->next) {
        const ss_sweep_cost stage = cost_of_stage(forecast, entry, ranks);
        sum.units += stage.units;
        sum.core_seconds += stage.core_seconds;
        sum.wall_seconds += stage.wall_seconds;
        sum.longest_unit = fmax(sum.longest_unit, stage.longest_unit);
        sum.bytes_per_rank = fmax(sum.bytes_per_rank, stage.bytes_per_rank);
        qualified[stage.qualifier] += stage.core_seconds;
    }
    sum.qualifier = qualifier_of(qualified, sum.core_seconds);
    return sum;
}
