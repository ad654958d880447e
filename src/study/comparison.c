#include "study/comparison.h"

#include <math.h>

static ss_draws draws(const ss_comparison *c, const char *name)
{
    return ss_study_named_draws(c->study, name, c->cell);
}

ss_comparison ss_comparison_of(ss_study *study, int cell, ss_levels levels)
{
    ss_comparison c = {.study = study, .cell = cell, .levels = levels};
    c.seeds = ss_study_census(study, cell).done;
    c.setup = ss_study_setup(study, cell);
    c.tolerance = ss_draws_largest(draws(&c, "tolerance"));
    c.observed = (ss_observed){
        .second_moment = ss_draws_largest(draws(&c, "second_moment")),
        .primal_second_moment = ss_draws_largest(draws(&c, "primal_second_moment")),
        .gap = ss_draws_largest(draws(&c, "strong_empirical_risk")) + c.tolerance,
        .mean_gap = ss_draws_mean(draws(&c, "strong_empirical_risk")),
        .argument_stability = ss_draws_largest(draws(&c, "argument_stability")),
        .uniform_stability = ss_draws_largest(draws(&c, "uniform_stability")),
    };
    return c;
}

/* Of the signed values, since the bounds are one-sided. */
static double upper_quantile(const ss_comparison *c, ss_draws values)
{
    SS_SCRATCH(scratch);
    return ss_quantile(ss_draws_sorted(values, false, &scratch), 1 - c->levels.delta);
}

static double at(ss_draws draws, int seed)
{
    return seed < draws.seeds ? draws.values[seed] : NAN;
}

static double least_constant(const ss_comparison *c, ss_bound_kind kind)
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

/* A weak measure is a mean over the seeds, whose noise can be far above a small bound. */
static double least_plausible(const ss_comparison *c, ss_bound_kind kind, double measured)
{
    const ss_variable *measure = ss_result_variable(c->study->result, ss_bound_names[kind].measure);
    if (!measure || measure->extent != SS_PER_CELL)
        return measured;
    return ss_study_bracket(c->study, measure, c->cell).low;
}

static const char *verdict_of(const ss_comparison *c, double best, double trivial, double measured)
{
    if (isnan(best))
        return "no bound";
    if (measured > best + c->tolerance)
        return "exceeded";
    if (best >= trivial)
        return "vacuous";
    return isnan(measured) ? "not measured" : "holds";
}

ss_ruling ss_ruling_of(const ss_comparison *c, ss_bound_kind kind)
{
    ss_bound bound = ss_bound_of(kind, &c->setup, c->levels, &c->observed);
    ss_draws values = draws(c, ss_bound_names[kind].measure);
    ss_ruling ruling = {bound, upper_quantile(c, values), ss_draws_largest(values),
                        .reason = bound.why_not};
    ruling.least_constant = least_constant(c, kind);
    double best = fmin(fmin(bound.value, bound.sharper), bound.transfer);
    ruling.verdict = verdict_of(c, best, bound.trivial, least_plausible(c, kind, ruling.measured));
    if (!isnan(best))
        ruling.judged = best == bound.value     ? "bound"
                        : best == bound.sharper ? "sharper"
                                                : "transfer";
    if (bound.value >= bound.trivial && best < bound.trivial)
        ruling.reason = "bound is vacuous";
    return ruling;
}
