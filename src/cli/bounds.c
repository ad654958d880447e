#include "cli/study.h"
#include "theory/theorem.h"

#include <math.h>

static const ss_option bounds_options[] = {
    {.name = "delta", .value = "D", .help = "bounds hold with probability 1 - D (default 0.05)"},
    {.name = "eta", .value = "ETA", .help = "the slack of Theorem 1 (default 1)"},
    {0},
};

typedef struct {
    ss_study *study;
    ss_report *report;
    bool for_people;
    ss_levels levels;
    bool any_signed, any_unbounded, any_few_seeds; /* for the footnotes */

    int cell, seeds;
    ss_setup setup;
    ss_observed observed;
    double tolerance;
} comparison;

static ss_draws draws(const comparison *c, const char *name)
{
    return ss_study_named_draws(c->study, name, c->cell);
}

static void observe(comparison *c)
{
    c->setup = ss_study_setup(c->study, c->cell);
    c->tolerance = ss_draws_largest(draws(c, "tolerance"));
    c->observed = (ss_observed){
        .second_moment = ss_draws_largest(draws(c, "second_moment")),
        .primal_second_moment = ss_draws_largest(draws(c, "primal_second_moment")),
        .gap = ss_draws_largest(draws(c, "strong_empirical_risk")) + c->tolerance,
        .mean_gap = ss_draws_mean(draws(c, "strong_empirical_risk")),
        .argument_stability = ss_draws_largest(draws(c, "argument_stability")),
        .uniform_stability = ss_draws_largest(draws(c, "uniform_stability")),
    };
    c->any_signed |= !(c->setup.constants.f_min >= 0);
    c->any_unbounded |= isfinite(c->setup.constants.z_norm);
    c->any_few_seeds |= c->seeds * c->levels.delta < 2;
}

/* Of the signed values, since the bounds are one-sided. */
static double upper_quantile(const comparison *c, ss_draws values)
{
    SS_SCRATCH(scratch);
    return ss_quantile(ss_draws_sorted(values, false, &scratch), 1 - c->levels.delta);
}

static double at(ss_draws draws, int seed)
{
    return seed < draws.seeds ? draws.values[seed] : NAN;
}

static double least_constant(const comparison *c, ss_bound_kind kind)
{
    if (kind < SS_BOUND_PLAIN || kind > SS_BOUND_EXCESS)
        return NAN;
    ss_bound_kind bounded = kind == SS_BOUND_STRONG_RISK ? SS_BOUND_STRONG_ERROR : kind;
    ss_draws value = draws(c, ss_bound_names[bounded].measure);
    ss_draws gap = draws(c, "strong_empirical_risk");
    ss_draws risk = draws(c, kind == SS_BOUND_PLAIN ? "risk" : "primal_risk");
    SS_SCRATCH(scratch);
    double *constants = SS_NEW(&scratch, double, value.seeds);
    for (int s = 0; s < value.seeds; s++) {
        ss_unit_risks unit = {at(value, s), at(risk, s) - at(value, s), at(gap, s)};
        constants[s] = ss_least_constant(kind, &c->setup, c->levels, &c->observed, unit);
    }
    double constant = upper_quantile(c, (ss_draws){constants, value.seeds, 1});
    return constant < 0 ? 0 : constant;
}

static const char *verdict_of(const comparison *c, ss_bound bound, double measured)
{
    double best = fmin(fmin(bound.value, bound.sharper), bound.transfer);
    if (isnan(best))
        return "no bound";
    if (measured > best + c->tolerance)
        return "exceeded";
    if (best >= bound.trivial)
        return "vacuous";
    return isnan(measured) ? "not measured" : "holds";
}

static void put_row(const comparison *c, ss_bound_kind kind)
{
    ss_bound bound = ss_bound_of(kind, &c->setup, c->levels, &c->observed);
    ss_draws values = draws(c, ss_bound_names[kind].measure);
    double measured = upper_quantile(c, values);
    const char *verdict = verdict_of(c, bound, measured);
    ss_report_cell(c->report, c->study->grid, c->cell);
    ss_report_text(c->report, "part", ss_bound_names[kind].part);
    ss_report_text(c->report, "measure", ss_bound_names[kind].measure);
    ss_report_number(c->report, "measured", measured);
    ss_report_number(c->report, "bound", bound.value);
    ss_report_number(c->report, "sharper", bound.sharper);
    ss_report_number(c->report, "transfer", bound.transfer);
    ss_report_number(c->report, "least_C", least_constant(c, kind));
    if (c->for_people) {
        char text[128];
        snprintf(text, sizeof text, bound.why_not ? "%s (%s)" : "%s", verdict, bound.why_not);
        ss_report_text(c->report, "verdict", text);
    } else {
        ss_report_text(c->report, "verdict", verdict);
        ss_report_text(c->report, "reason", bound.why_not);
        ss_report_number(c->report, "largest", ss_draws_largest(values));
        ss_report_number(c->report, "trivial", bound.trivial);
        ss_report_number(c->report, "z_norm", c->setup.constants.z_norm);
        ss_report_number(c->report, "seeds", c->seeds);
    }
    ss_report_end_row(c->report);
}

static void put_footnotes(const comparison *c, const char *margin)
{
    printf("\n%smeasured: the %g quantile over seeds. vacuous: no better than the range of f or of "
           "the sets.\n%sleast_C: what makes Theorem 1 hold as printed, with the largest sampled "
           "stability.\n",
           margin, 1 - c->levels.delta, margin);
    if (c->any_signed)
        printf("%sAs printed, parts a, b and e need f >= 0, which is not known here, so their "
               "least_C may grow with n.\n",
               margin);
    if (c->any_unbounded)
        printf("%sThe data is unbounded. L and M hold on a ball that has the whole sample with "
               "probability 0.99.\n",
               margin);
    if (c->any_few_seeds)
        printf("%sToo few seeds for this quantile, which needs %.0f.\n", margin,
               ceil(2 / c->levels.delta));
}

static bool compare(ss_study *study, ss_error *error)
{
    ss_format format = SS_FORMAT_TABLE;
    comparison c = {.study = study, .levels = {.delta = 0.05, .eta = 1}};
    if (!ss_option_format(study->arguments, &format, error) ||
        !ss_option_real(study->arguments, "delta", 1e-100, 1 / M_E, &c.levels.delta, error) ||
        !ss_option_real(study->arguments, "eta", 1e-100, 1e100, &c.levels.eta, error))
        return false;
    c.for_people = ss_format_is_for_people(format);
    c.report = ss_report_new(stdout, format, study->arena);
    for (c.cell = 0; c.cell < ss_grid_cells(study->grid); c.cell++) {
        if (!study->chosen[c.cell])
            continue;
        c.seeds = ss_study_census(study, c.cell).done;
        observe(&c);
        for (ss_bound_kind kind = 0; kind < SS_BOUNDS; kind++)
            put_row(&c, kind);
    }
    ss_report_finish(c.report);
    if (c.for_people)
        put_footnotes(&c, format == SS_FORMAT_LATEX ? "% " : "");
    return true;
}

static bool run(const ss_arguments *arguments, ss_arena *arena, ss_error *error)
{
    return ss_study_run(arguments, compare, arena, error);
}

const ss_command ss_bounds_command = {
    .name = "bounds",
    .operands = "OUT.h5",
    .fewest_operands = 1,
    .most_operands = 1,
    .summary = "Show the paper's bounds beside the measurements",
    .details =
        "Parts E and B bound the optimization error and the argument stability, a to e are\n"
        "Theorem 1 of Li and Liu (ICLR 2022), and f and g its corollary, all corrected.\n"
        "`bound` follows the paper's proof, `sharper` a shorter one, and `transfer` carries\n"
        "ESP's bound to any algorithm through its measured optimization error.",
    .options = {bounds_options, ss_result_options, ss_format_options},
    .run = run,
};
