#include "cli/commands/plan.h"
#include "cli/options/sweep.h"
#include "cli/report/number.h"
#include "cli/report/report.h"
#include "farm/duration.h"
#include "farm/footprint.h"
#include "farm/forecast.h"
#include "store/prepare.h"

#include <math.h>

static const ss_option plan_options[] = {
    {"ranks", "N", "plan for this many ranks (1; with --sbatch, enough for an hour)", 0},
    {"explain", NULL, "print the shortcuts that each entry takes, and why not the others", 0},
    {"sbatch", NULL, "print a SLURM job script sized to the sweep", 0},
    {"account", "NAME", "the script's account", 0},
    {"partition", "NAME", "the script's partition", 0},
    {"time-limit", "TIME", "the script's time limit; it requeues itself until done", 0},
    {"output", "OUT.h5", "the result file, as for run; what it has already is not counted", 'o'},
    {0},
};

static const char *const script_options[] = {"account", "partition", "time-limit"};

typedef struct {
    ss_format format;
    int ranks;             /* 0 if not given */
    double time_limit;     /* likewise */
    const char *continued; /* the result file, if it exists */
    const ss_grid *grid;
    ss_forecast forecast;
    double file_bytes;
} plan;

static bool read_options(const ss_arguments *arguments, plan *self, ss_error *error)
{
    for (int i = 0; i < SS_COUNT(script_options); i++)
        if (ss_option_text(arguments, script_options[i]) && !ss_option_text(arguments, "sbatch"))
            return ss_refuse(error, "--%s is for the job script, so it needs --sbatch",
                             script_options[i]);
    if (ss_option_text(arguments, "explain") && ss_option_text(arguments, "sbatch"))
        return ss_refuse(error, "--explain and --sbatch print different things; give one of them");
    return ss_option_whole(arguments, "ranks", 1, 1000000, &self->ranks, error) &&
           ss_option_duration(arguments, "time-limit", &self->time_limit, error) &&
           ss_check_script_options(arguments, error);
}

/* People get a text with its unit, and programs a number. */
static void put(ss_report *report, const plan *self, const char *heading, const char *field,
                double number, const char *(*as_text)(double, ss_arena *))
{
    SS_SCRATCH(scratch);
    if (!ss_format_is_for_people(self->format))
        ss_report_number(report, field, number);
    else
        ss_report_text(report, heading, isnan(number) ? NULL : as_text(number, &scratch));
}

/* The row of one entry, or of the whole sweep for -1. */
static void put_row(ss_report *report, const plan *self, int entry)
{
    static const char *const qualifiers[] = {
        [SS_ABOUT] = "about", [SS_AT_MOST] = "at most", [SS_AT_LEAST] = "at least"};
    const ss_sweep_cost cost = ss_sweep_cost_of(&self->forecast, entry, self->ranks);
    bool is_total = entry < 0;
    ss_report_text(report, "algorithm", is_total ? "(all)" : self->grid->entries[entry].label);
    ss_report_number(report, "units", (double)cost.units);
    ss_report_number(report, "core_hours", cost.core_seconds / 3600);
    ss_report_number(report, "ranks", is_total ? self->ranks : NAN);
    put(report, self, "wall_time", "wall_seconds", cost.wall_seconds, ss_duration_text);
    put(report, self, "longest_unit", "longest_unit_seconds", cost.longest_unit, ss_duration_text);
    put(report, self, "memory_per_rank", "bytes_per_rank", cost.bytes_per_rank, ss_bytes_text);
    put(report, self, "file_size", "file_bytes", is_total ? self->file_bytes : NAN, ss_bytes_text);
    ss_report_text(report, "times", qualifiers[cost.qualifier]);
    ss_report_end_row(report);
}

static void print_costs(plan *self, ss_arena *arena)
{
    self->ranks = self->ranks ? self->ranks : 1;
    ss_report *report = ss_report_new(stdout, self->format, arena);
    for (int entry = -1; entry < self->grid->entry_count; entry++)
        put_row(report, self, entry);
    ss_report_finish(report);
}

/* Compute nodes may be slower than this one, and a job that runs out of memory is killed. */
static ss_job_size size_job(const plan *self)
{
    const double margin = 1.5, spare_seconds = 600, spare_bytes = 300e6;
    const double usual_seconds = 3600, longest_seconds = 24 * 3600, most_ranks = 512;
    const ss_sweep_cost cost = ss_sweep_cost_of(&self->forecast, -1, 1);
    double aim = self->time_limit ? self->time_limit / margin : usual_seconds;
    double enough =
        fmin(ceil(cost.core_seconds / aim), round(cost.core_seconds / cost.longest_unit));
    int ranks = self->ranks ? self->ranks : (int)fmax(1, fmin(enough, most_ranks));
    double needed =
        margin * ss_sweep_cost_of(&self->forecast, -1, ranks).wall_seconds + spare_seconds;
    return (ss_job_size){ranks, self->time_limit ? self->time_limit : fmin(needed, longest_seconds),
                         margin * cost.bytes_per_rank + spare_bytes};
}

static bool plan_sweep(plan *self, const ss_sweep *sweep, const ss_arguments *arguments,
                       ss_arena *arena, ss_error *error)
{
    ss_say_how_data_was_read(sweep);
    if (ss_option_text(arguments, "explain"))
        return ss_explain_plans(sweep, self->format, error);
    self->grid = ss_sweep_grid(sweep);
    ss_cell_table table;
    if (!ss_cell_table_make(&table, sweep, self->grid->seed_count, arena, error) ||
        !ss_check_memory(&table, self->grid, ss_bytes_left_for_rank(sweep, 1, 1), error))
        return false;
    const ss_store_request request = {sweep, self->grid, .metadata = table.metadata};
    ss_stored_units stored;
    if ((self->continued && !ss_store_survey(self->continued, &request, &stored, arena, error)) ||
        !ss_forecast_make(&self->forecast, sweep, table, self->continued ? &stored : NULL, arena,
                          error))
        return false;
    if (self->continued)
        fprintf(stderr, "%s exists, so this is the cost of what it lacks\n", self->continued);
    self->file_bytes = ss_store_bytes(&request);
    const char *advice =
        ss_profile_advice(self->forecast.profile, ss_sweep_variables(sweep), arena);
    if (advice)
        fprintf(stderr, "%s\n", advice);
    if (ss_option_text(arguments, "sbatch"))
        return ss_print_script(arguments, size_job(self), error);
    print_costs(self, arena);
    return true;
}

static bool plan_on(const ss_stored_grid *stored, plan self, const ss_arguments *arguments,
                    ss_arena *arena, ss_error *error)
{
    self.continued = stored ? ss_output_path(arguments, arena) : NULL;
    ss_sweep *sweep = ss_sweep_read(arguments, stored, error);
    const bool ok = sweep && ss_sweep_check(sweep, NULL, NULL, error) &&
                    plan_sweep(&self, sweep, arguments, arena, error);
    ss_sweep_free(sweep);
    return ok;
}

/* A sweep that cannot continue the file still has a price. */
static bool run(const ss_arguments *arguments, ss_arena *arena, ss_error *error)
{
    plan self = {.format = arguments->format};
    if (!read_options(arguments, &self, error))
        return false;
    const ss_stored_grid *stored = ss_store_grid(ss_output_path(arguments, arena), arena);
    ss_error refusal;
    if (stored && plan_on(stored, self, arguments, arena, &refusal))
        return true;
    if (!plan_on(NULL, self, arguments, arena, error))
        return false;
    if (stored)
        fprintf(stderr, "this is the cost of a new file; %s\n", refusal.message);
    return true;
}

const ss_command ss_plan_command = {
    .name = "plan",
    .operands = "SWEEP",
    .summary = "Estimate a sweep's time, memory and file size, or size a SLURM job to it",
    .details = "It times parts of the sweep for a few seconds on this machine, and writes nothing.",
    .options = {plan_options, ss_sweep_options, ss_format_options},
    .run = run,
};
