#include "theory/theorem.h"

#include "theory/guarantee.h"

#include <math.h>

const ss_bound_name ss_bound_names[] = {
    {"E", .measure = "strong_empirical_risk", .smaller = "excess_primal_empirical_risk"},
    {"B", .measure = "argument_stability", .closer = "worst_stability"},
    {"a", .measure = "plain_error"},
    {"b", .measure = "primal_error"},
    {"c", .measure = "strong_risk"},
    {"d", .measure = "strong_error"},
    {"e", .measure = "excess_primal_risk", .smaller = "excess_primal_error"},
    {"f", .measure = "weak_risk"},
    {"g", .measure = "weak_error"},
};

/* The symbols of the formulas, for an algorithm with argument stability eps and gap E. */
typedef struct {
    double n, L, M, delta, eta;
    double mu; /* the modulus that the part assumes */
    double eps, E;
    double w;      /* (1 + beta/mu) L eps, the stability of f at a best response */
    double q, q_b; /* second moments of f: at the output, and at x with its best response */
} bound_terms;

static bool needs_both_moduli(ss_bound_kind kind)
{
    return kind == SS_BOUND_STRONG_RISK || kind == SS_BOUND_STRONG_ERROR ||
           kind == SS_BOUND_WEAK_RISK;
}

static bound_terms terms_of(ss_bound_kind kind, const ss_setup *s, ss_bound_levels levels,
                            double eps, double E)
{
    const ss_constants *c = &s->constants;
    bound_terms t = {s->n, c->L, c->M, levels.delta, levels.eta, .eps = eps, .E = E};
    t.mu = needs_both_moduli(kind) ? ss_setup_modulus(s) : c->mu_y;
    t.w = (1 + ss_setup_response(s, t.mu)) * c->L * eps;
    return t;
}

/* What the dependence of the output on the sample adds to Bernstein's inequality (Lemma 2). */
static double dependence(const bound_terms *t, double stability)
{
    return 50 * M_SQRT2 * stability * ceil(log2(t->n));
}

/* Equation (10): a deviation of a loss with that stability and second moment. */
static double deviation(const bound_terms *t, double s, double q, double delta)
{
    double l = log(3 / delta), n = t->n;
    return sqrt((4 * q + s * s / 2 + 32 * n * s * s * l) * l / n) + 2 * t->M * l / (3 * n) +
           M_E * dependence(t, s) * (1 + l);
}

static double remainder_b(const bound_terms *t)
{
    return 16 * t->M / t->n + 2 * dependence(t, t->w);
}

/* Equation (29), with 72 where it has 24. */
static double mean_strong_risk(const bound_terms *t)
{
    double noise = 72 * (1 + t->eta) * t->L * t->L / (t->eta * t->n * t->mu);
    return (1 + t->eta) * (t->E + noise + 2 * remainder_b(t));
}

static double strong_error(const bound_terms *t)
{
    double p = log(M_E / t->delta);
    return M_E * (12 * t->L * sqrt(mean_strong_risk(t) * p / (t->n * t->mu)) + p * remainder_b(t));
}

/* Takes f(x, y*(x); z) - f(x*(y), y; z) as one loss, which halves the bound and needs no eta. */
static double sharper_strong_error(const bound_terms *t)
{
    double l = log(2 / t->delta);
    return t->L * sqrt(8 * (t->E + t->w) * l / (t->n * t->mu)) + 4 * t->M * l / (3 * t->n) +
           M_E * dependence(t, t->w) * (1 + l);
}

static double papers_route(ss_bound_kind kind, const bound_terms *t)
{
    switch (kind) {
    case SS_BOUND_PLAIN:
        return deviation(t, t->L * t->eps, t->q, t->delta);
    case SS_BOUND_PRIMAL:
        return deviation(t, t->w, t->q_b, t->delta);
    case SS_BOUND_STRONG_RISK:
        return t->E + strong_error(t);
    case SS_BOUND_STRONG_ERROR:
        return strong_error(t);
    case SS_BOUND_EXCESS:
        return t->E + deviation(t, t->w, t->q_b, t->delta / 2) +
               deviation(t, t->L * t->eps, t->M * t->M, t->delta / 2);
    case SS_BOUND_WEAK_RISK:
        return mean_strong_risk(t);
    default:
        return t->L * t->eps;
    }
}

static double sharper_route(ss_bound_kind kind, const ss_setup *s, ss_bound_levels levels,
                            const bound_terms *t)
{
    if (kind == SS_BOUND_WEAK_RISK)
        return t->E + t->L * t->eps;
    bound_terms strong = terms_of(SS_BOUND_STRONG_RISK, s, levels, t->eps, t->E);
    if (kind == SS_BOUND_STRONG_ERROR)
        return sharper_strong_error(&strong);
    if (kind == SS_BOUND_STRONG_RISK || kind == SS_BOUND_EXCESS) /* R - inf R is at most the gap */
        return t->E + sharper_strong_error(&strong);
    return NAN;
}

/* |f| <= M stands in for a moment that was not recorded. */
static double moment_within(double moment, double change, double M)
{
    return pow(fmin(sqrt(moment) + change, M), 2);
}

/* Any point is within r of the empirical saddle point, so it generalizes nearly as well. */
static double transfer(ss_bound_kind kind, const ss_setup *s, ss_bound_levels levels,
                       const ss_observed *observed)
{
    const ss_constants *c = &s->constants;
    double mu = ss_setup_modulus(s);
    if (!(mu > 0) || isnan(observed->gap) || kind >= SS_BOUND_WEAK_RISK)
        return NAN;
    double Lr = c->L * 2 * sqrt(fmax(observed->gap, 0) / mu);
    bound_terms esp = terms_of(kind, s, levels, 4 * c->L / (s->n * mu), 0);
    esp.q = moment_within(observed->second_moment, Lr, c->M);
    double response = ss_setup_response(s, c->mu_y);
    esp.q_b = moment_within(observed->primal_second_moment, (1 + response) * Lr, c->M);
    if (kind == SS_BOUND_PLAIN || kind == SS_BOUND_PRIMAL)
        return papers_route(kind, &esp) + 2 * Lr;
    return sharper_route(kind, s, levels, &esp) + Lr;
}

static const char *unmet_assumption(ss_bound_kind kind, const ss_setup *s, const bound_terms *t)
{
    if (needs_both_moduli(kind) && !(t->mu > 0))
        return "f is not strongly convex and strongly concave";
    if ((kind == SS_BOUND_PRIMAL || kind == SS_BOUND_EXCESS) && !(t->mu > 0))
        return "f is not strongly concave";
    if (kind != SS_BOUND_PLAIN && kind != SS_BOUND_WEAK_ERROR && isnan(ss_setup_response(s, t->mu)))
        return "f is not known to be smooth";
    if (kind >= SS_BOUND_WEAK_RISK)
        return NULL;
    if (s->n < 2)
        return "needs n >= 2";
    return s->rule == SS_RULE_SGDA ? "SGDA is not uniformly stable" : NULL;
}

static ss_bound part_of_theorem(ss_bound_kind kind, const ss_setup *s, ss_bound_levels levels,
                                const ss_observed *observed, ss_guarantee E, ss_guarantee B)
{
    bound_terms t = terms_of(kind, s, levels, B.mean, E.mean);
    t.q = moment_within(observed->second_moment, 0, t.M);
    t.q_b = moment_within(observed->primal_second_moment, 0, t.M);
    ss_bound bound = {
        .value = papers_route(kind, &t),
        .sharper = sharper_route(kind, s, levels, &t),
        .transfer = s->n < 2 ? NAN : transfer(kind, s, levels, observed),
        .trivial = (kind == SS_BOUND_WEAK_ERROR ? 4 : 2) * t.M,
        .why_not = unmet_assumption(kind, s, &t),
    };
    /* Only (f) by the short route holds in expectation and with no modulus or smoothness. */
    if (kind == SS_BOUND_WEAK_RISK && (bound.why_not || s->rule == SS_RULE_SGDA || s->n < 2))
        bound = (ss_bound){bound.sharper, NAN, NAN, bound.trivial, NULL};
    if (bound.why_not)
        bound.value = bound.sharper = NAN;
    else if (!isfinite(bound.value))
        bound.why_not = B.why_not ? B.why_not : E.why_not ? E.why_not : "needs L and M";
    return bound;
}

ss_bound ss_bound_of(ss_bound_kind kind, const ss_setup *s, ss_bound_levels levels,
                     const ss_observed *observed)
{
    ss_guarantee E = ss_optimization_bound(s, levels.delta);
    ss_guarantee B = ss_stability_bound(s, levels.delta);
    if (kind == SS_BOUND_OPTIMIZATION)
        return (ss_bound){E.value, NAN, NAN, 2 * s->constants.M, E.why_not};
    if (kind == SS_BOUND_STABILITY)
        return (ss_bound){B.value, NAN, NAN, ss_setup_diameter(s), B.why_not};
    if (s->is_dependent)
        return (ss_bound){NAN, NAN, NAN, NAN, "needs independent draws, and so replace: true"};
    return part_of_theorem(kind, s, levels, observed, E, B);
}

double ss_least_constant(ss_bound_kind kind, const ss_setup *s, ss_bound_levels levels,
                         const ss_observed *observed, ss_unit_risks unit)
{
    bound_terms t = terms_of(kind, s, levels, observed->argument_stability, observed->mean_gap);
    double eta = t.eta, l = log(1 / t.delta);
    double stability = kind == SS_BOUND_PLAIN ? observed->uniform_stability : t.w;
    double common = (t.M / t.n + stability * log2(t.n)) * l;
    switch (kind) {
    case SS_BOUND_PLAIN:
    case SS_BOUND_PRIMAL:
        return (unit.value - eta * unit.reference) / ((1 + eta) / eta * common);
    case SS_BOUND_STRONG_RISK:
    case SS_BOUND_STRONG_ERROR:
        return (unit.value - eta * t.E) /
               ((1 + eta) * (t.L * t.L * (1 + eta) / (t.n * t.mu * eta) * l + common));
    case SS_BOUND_EXCESS:
        return (unit.value - eta * unit.reference) / ((2 + eta) / eta * (common + unit.gap));
    default:
        return NAN;
    }
}
