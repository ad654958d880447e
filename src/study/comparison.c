#include "study/comparison.h"

#include "measure/flags.h"
#include "study/settings.h"
#include "study/summary.h"

#include <math.h>

static ss_draws draws(const ss_comparison *c, const char *name, ss_arena *arena)
{
    return ss_subset_read_for_a_bound(c->study, &c->subset, ss_study_built_in(c->study, name),
                                      arena)
        .draws;
}

static double largest(const ss_comparison *c, const char *name)
{
    SS_SCRATCH(scratch);
    return ss_draws_largest(draws(c, name, &scratch));
}

static bool has(const ss_comparison *c, const char *name)
{
    return name && ss_study_built_in(c->study, name);
}

/* The largest measure that the file has of those that a part bounds. */
static const char *measure_of(const ss_comparison *c, ss_bound_kind kind)
{
    const ss_bound_name *names = &ss_bound_names[kind];
    if (has(c, names->closer))
        return names->closer;
    return !has(c, names->measure) && has(c, names->smaller) ? names->smaller : names->measure;
}

/* The most that a stored value can be off by. */
static double error_of(const ss_comparison *c, double value)
{
    return fmin(largest(c, "tolerance"), ss_allowed_error(value));
}

ss_comparison ss_comparison_of(ss_study *study, int cell, ss_bound_levels levels)
{
    ss_comparison c = {.study = study, .subset = ss_subset_of(cell), .levels = levels};
    c.seeds = ss_study_counts(study, c.subset.cells).done;
    c.setup = ss_study_setup(study, cell);
    double gap = largest(&c, "strong_empirical_risk");
    c.observed = (ss_observed){
        .second_moment = largest(&c, "second_moment"),
        .primal_second_moment = largest(&c, "primal_second_moment"),
        .gap = gap + error_of(&c, gap),
        .mean_gap = ss_subset_mean(study, &c.subset, "strong_empirical_risk"),
        .argument_stability = largest(&c, measure_of(&c, SS_BOUND_STABILITY)),
        .uniform_stability = largest(&c, "uniform_stability"),
    };
    return c;
}

/* Of the signed values, since the bounds are one-sided. */
static double upper_quantile(const ss_comparison *c, ss_draws values)
{
    SS_SCRATCH(scratch);
    return ss_quantile(ss_draws_sorted(values, &scratch), 1 - c->levels.delta);
}

static double at(ss_draws draws, int seed)
{
    return seed < draws.seeds ? draws.values[seed] : NAN;
}

static double least_constant(const ss_comparison *c, ss_bound_kind kind)
{
    if (kind < SS_BOUND_PLAIN || kind > SS_BOUND_EXCESS || c->setup.is_dependent)
        return NAN;
    ss_bound_kind bounded = kind == SS_BOUND_STRONG_RISK ? SS_BOUND_STRONG_ERROR : kind;
    SS_SCRATCH(scratch);
    ss_draws value = draws(c, ss_bound_names[bounded].measure, &scratch);
    ss_draws gap = draws(c, "strong_empirical_risk", &scratch);
    ss_draws risk = draws(c, kind == SS_BOUND_PLAIN ? "risk" : "primal_risk", &scratch);
    double *constants = SS_NEW(&scratch, double, value.seeds);
    for (int s = 0; s < value.seeds; s++) {
        ss_unit_risks unit = {at(value, s), at(risk, s) - at(value, s), at(gap, s)};
        constants[s] = ss_least_constant(kind, &c->setup, c->levels, &c->observed, unit);
    }
    double constant = upper_quantile(c, (ss_draws){constants, value.seeds, 1});
    return constant < 0 ? 0 : constant;
}

static const char *verdict_of(const ss_comparison *c, double best, double trivial, double measured)
{
    if (isnan(best))
        return "no bound";
    if (measured > best + error_of(c, measured))
        return "exceeded";
    if (best >= trivial)
        return "vacuous";
    return isnan(measured) ? "not measured" : "holds";
}

/* Returns the least value that is plausible. A weak measure is a mean over the seeds, whose noise
 * can be far above a small bound. */
static double measure(const ss_comparison *c, const char *name, ss_ruling *ruling)
{
    SS_SCRATCH(scratch);
    const ss_variable *variable = ss_study_built_in(c->study, name);
    ss_reading reading = ss_subset_read_for_a_bound(c->study, &c->subset, variable, &scratch);
    ruling->measured = upper_quantile(c, reading.draws);
    ruling->largest = ss_draws_largest(reading.draws);
    ruling->measure = name;
    ruling->notes = ss_notes_on_values(c->study, &c->subset, variable, &reading);
    if (isnan(ruling->measured) || variable->extent != SS_PER_CELL)
        return ruling->measured;
    ss_query query = {variable, SS_MEAN};
    return ss_summary_of(c->study, &c->subset, query, &scratch).estimate.interval.low;
}

ss_ruling ss_ruling_of(const ss_comparison *c, ss_bound_kind kind)
{
    ss_bound bound = ss_bound_of(kind, &c->setup, c->levels, &c->observed);
    ss_ruling ruling = {bound, .least_constant = least_constant(c, kind), .reason = bound.why_not};
    double least = measure(c, measure_of(c, kind), &ruling);
    double best = fmin(fmin(bound.value, bound.sharper), bound.transfer);
    ruling.verdict = verdict_of(c, best, bound.trivial, least);
    if (!isnan(best))
        ruling.judged = best == bound.value     ? "bound"
                        : best == bound.sharper ? "sharper"
                                                : "transfer";
    if (bound.value >= bound.trivial && best < bound.trivial)
        ruling.reason = "bound is vacuous";
    return ruling;
}
