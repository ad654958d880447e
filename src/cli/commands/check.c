#include "base/clock.h"
#include "cli/options/sweep.h"
#include "cli/report/grid.h"
#include "run/check/check_cell.h"

#include <math.h>

/* For all the runs and solves together. */
static const double SECONDS = 10;

static const char *verdict_of(const ss_finding *finding, ss_arena *arena)
{
    if (!finding->holds)
        return ss_arena_printf(arena, "WRONG: %s", finding->remark);
    if (isnan(finding->claimed))
        return finding->why_absent ? finding->why_absent : "not declared";
    return isnan(finding->seen) ? "not tried" : "holds";
}

typedef struct {
    const ss_sweep *sweep;
    const ss_grid *grid;
    ss_report *report;
    int wrong;
    ss_arena *arena;
} checker;

/* `algorithm` is NULL for the claims of the problem. */
static void report_findings(checker *c, int cell, const char *algorithm, ss_findings findings)
{
    const ss_place place = ss_grid_place(c->grid, cell);
    for (const ss_finding *f = findings.items; f < findings.items + findings.count; f++) {
        for (int axis = 0; axis < c->grid->axis_count; axis++)
            ss_report_axis(c->report, c->grid, place.variant, axis);
        ss_report_number(c->report, "n", c->grid->n[place.n]);
        ss_report_text(c->report, "algorithm", algorithm);
        ss_report_text(c->report, "claim", f->name);
        ss_report_number(c->report, "bound", f->claimed);
        ss_report_number(c->report, "worst_seen", f->seen);
        ss_report_text(c->report, "verdict", verdict_of(f, c->arena));
        ss_report_end_row(c->report);
        c->wrong += !f->holds;
    }
}

static double share_of_time(const checker *c)
{
    return ss_cpu_seconds() +
           fmax(0.1, SECONDS / (c->grid->variant_count * (c->grid->entry_count + 1.0)));
}

/* A cell of this variant and n, or -1 if the sweep asks for none. */
static int any_cell(const ss_grid *grid, int variant, int n)
{
    for (int entry = 0; entry < grid->entry_count; entry++) {
        int cell = ss_grid_cell(grid, (ss_place){entry, variant, n});
        if (ss_grid_asks(grid, cell))
            return cell;
    }
    return -1;
}

static bool may_depend_on_n(const ss_grid *grid)
{
    for (int i = 0; i < grid->problem.count; i++)
        if (ss_setting_has_formula(&grid->problem.items[i]))
            return true;
    return false;
}

static bool check_problem(checker *c, int variant, ss_error *error)
{
    for (int n = 0; n < c->grid->n_count; n++) {
        const int number = any_cell(c->grid, variant, n);
        ss_cell cell;
        if (number < 0)
            continue;
        if (!ss_sweep_cell(c->sweep, number, &cell, c->arena, error))
            return false;
        report_findings(c, number, NULL, ss_check_problem(&cell.instance, SS_THOROUGH, c->arena));
        report_findings(c, number, NULL,
                        ss_check_closed_forms(&cell.instance, share_of_time(c), c->arena));
        if (!may_depend_on_n(c->grid))
            break;
    }
    return true;
}

static bool check_runs(checker *c, int variant, ss_error *error)
{
    for (int entry = 0; entry < c->grid->entry_count; entry++) {
        const int number = ss_grid_first_asked(c->grid, entry, variant);
        ss_cell cell;
        if (number < 0)
            continue;
        if (!ss_sweep_cell(c->sweep, number, &cell, c->arena, error))
            return false;
        report_findings(c, number, c->grid->entries[entry].label,
                        ss_check_runs(&cell, SS_THOROUGH, share_of_time(c), c->arena));
    }
    return true;
}

static bool check_sweep(const ss_sweep *sweep, ss_report *report, ss_arena *arena, ss_error *error)
{
    ss_say_how_data_was_read(sweep);
    checker c = {sweep, ss_sweep_grid(sweep), report, .arena = arena};
    for (int variant = 0; variant < c.grid->variant_count; variant++)
        if (!check_problem(&c, variant, error) || !check_runs(&c, variant, error))
            return false;
    ss_report_finish(report);
    return c.wrong == 0 ||
           ss_fail(error, "%d claim%s wrong", c.wrong, c.wrong == 1 ? " is" : "s are");
}

static bool check(const ss_arguments *arguments, ss_arena *arena, ss_error *error)
{
    ss_sweep *sweep = ss_sweep_read(arguments, NULL, error);
    bool sound = sweep && ss_sweep_check(sweep, NULL, NULL, error) &&
                 check_sweep(sweep, ss_report_new(stdout, arguments->format, arena), arena, error);
    ss_sweep_free(sweep);
    return sound;
}

const ss_command ss_check_command = {
    .name = "check",
    .operands = "SWEEP",
    .summary = "Test a problem's gradient and constants, and the promises of plug-ins",
    .details =
        "Compares the gradient with finite differences of f, each constant with the worst case at\n"
        "200 random points and samples, and closed forms with the solver. Runs each algorithm for\n"
        "a few hundred updates with shortcuts on and off, alone and beside others. Exits with 1 "
        "if\n"
        "a claim is wrong. Sampling can refute a claim, not prove it.",
    .options = {ss_sweep_options, ss_format_options},
    .run = check,
};
