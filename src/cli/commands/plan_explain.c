/* `plan --explain`: how the cells of each entry will be run. Those that take the same shortcuts are
 * explained once, by the last of them. */
#include "cli/commands/plan.h"

#include "cli/report/number.h"
#include "cli/report/report.h"
#include "run/plan.h"
#include "solve/solvers.h"

#include <math.h>
#include <string.h>

typedef struct {
    int entry, cell, cells;
    ss_shortcuts taken;
    ss_plan plan;
    int dim;
    const char *solvers;               /* of a saddle point */
    double iterations, step[SS_SIDES]; /* at t = 1; NaN where there is none */
} plan_group;

typedef struct {
    const ss_grid *grid;
    plan_group *groups;
    int count;
    ss_arena *arena;
} explanation;

static plan_group group_of(const ss_grid *grid, int number, const ss_cell *cell)
{
    const ss_method *method = &cell->method;
    plan_group g = {ss_grid_place(grid, number).entry,
                    number,
                    1,
                    .plan = ss_plan_of(cell),
                    .dim = cell->instance.shape.dim,
                    .iterations = NAN,
                    .step = {NAN, NAN}};
    for (ss_shortcut s = 0; s < SS_SHORTCUTS; s++)
        g.taken |= ss_takes(&g.plan, s) << s;
    if (method->step) {
        g.iterations = (double)method->iterations;
        g.step[SS_X] = ss_formula_value(method->step, method->symbols);
    }
    if (method->step && cell->instance.y_size > 0)
        g.step[SS_Y] = ss_formula_value(method->step_y, method->symbols);
    return g;
}

static void add_cell(void *context, int number, const ss_cell *cell)
{
    explanation *all = context;
    plan_group g = group_of(all->grid, number, cell);
    for (int i = all->count - 1; i >= 0 && all->groups[i].entry == g.entry; i--)
        if (all->groups[i].taken == g.taken) {
            g.cells += all->groups[i].cells;
            g.solvers = all->groups[i].solvers;
            all->groups[i] = g;
            return;
        }
    g.solvers = ss_plan_solve(&cell->instance, g.plan.dim, SS_X, SS_Y, 1, 1, all->arena).names;
    SS_APPEND(all->arena, all->groups, all->count, g);
}

static bool is_same(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

/* The shortcuts that have this obstacle, or none. */
static const char *names_with(const ss_plan *plan, const char *obstacle, ss_arena *arena)
{
    const char *names = "";
    for (ss_shortcut s = 0; s < SS_SHORTCUTS; s++)
        if (is_same(plan->obstacle[s], obstacle))
            names = ss_joined(names, ", ", ss_shortcut_names[s], arena);
    return *names ? names : "no shortcut";
}

static void print_group(const explanation *all, const plan_group *g)
{
    const ss_plan *plan = &g->plan;
    printf("%s", ss_grid_cell_name(all->grid, g->cell, all->arena));
    if (g->cells > 1)
        printf(", and %d more cell%s alike", g->cells - 1, ss_plural(g->cells - 1));
    printf("\n  works in %d of %d features, in about %s\n", plan->dim, g->dim,
           ss_bytes_text(plan->cost.working_bytes, all->arena));
    if (!isnan(g->iterations))
        printf("  makes %.0f updates, from a step of %.3g%s\n", g->iterations, g->step[SS_X],
               isnan(g->step[SS_Y])
                   ? ""
                   : ss_arena_printf(all->arena, " in x and %.3g in y", g->step[SS_Y]));
    printf("  finds saddle points by %s\n", g->solvers);
    printf("  takes %s\n", names_with(plan, NULL, all->arena));
    for (ss_shortcut s = 0; s < SS_SHORTCUTS; s++) {
        bool is_said = ss_takes(plan, s);
        for (ss_shortcut earlier = 0; earlier < s; earlier++)
            is_said |= is_same(plan->obstacle[earlier], plan->obstacle[s]);
        if (!is_said)
            printf("  not %s: %s\n", names_with(plan, plan->obstacle[s], all->arena),
                   plan->obstacle[s]);
    }
}

static void report_group(ss_report *report, const explanation *all, const plan_group *g)
{
    ss_report_text(report, "algorithm", all->grid->entries[g->entry].label);
    ss_report_text(report, "cell", ss_grid_cell_name(all->grid, g->cell, all->arena));
    ss_report_number(report, "cells", g->cells);
    ss_report_number(report, "features", g->plan.dim);
    ss_report_text(report, "solvers", g->solvers);
    ss_report_number(report, "iterations", g->iterations);
    ss_report_number(report, "step", g->step[SS_X]);
    ss_report_number(report, "step_y", g->step[SS_Y]);
    for (ss_shortcut s = 0; s < SS_SHORTCUTS; s++)
        ss_report_text(report, ss_shortcut_names[s],
                       ss_takes(&g->plan, s) ? "taken" : g->plan.obstacle[s]);
    ss_report_end_row(report);
}

bool ss_explain_plans(const ss_sweep *sweep, ss_format format, ss_error *error)
{
    SS_SCRATCH(arena);
    explanation all = {ss_sweep_grid(sweep), .arena = &arena};
    if (!ss_sweep_visit(sweep, "planning the cells", add_cell, &all, error))
        return false;
    if (format == SS_FORMAT_TABLE) {
        for (int i = 0; i < all.count; i++)
            print_group(&all, &all.groups[i]);
        return true;
    }
    ss_report *report = ss_report_new(stdout, format, &arena);
    for (int i = 0; i < all.count; i++)
        report_group(report, &all, &all.groups[i]);
    ss_report_finish(report);
    return true;
}
