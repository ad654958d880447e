#include "theory/prediction.h"

#include "theory/guarantee.h"

#include <math.h>
#include <string.h>

/* What a row can assume. All rows assume that f is Lipschitz, and constants that do not
 * follow n. */
enum {
    SMOOTH = 1 << 0,
    CONVEX_CONCAVE = 1 << 1,
    STRONGLY_CONVEX = 1 << 2,
    STRONGLY_CONCAVE = 1 << 3,
    WEAKLY_CONVEX = 1 << 4,
    PL = 1 << 5,
    LOW_NOISE = 1 << 6,
    UNREGULARIZED = 1 << 7,
    AVERAGED = 1 << 8,
    LAST = 1 << 9,
    CONSTANT_STEP = 1 << 10,
    HARMONIC_STEP = 1 << 11, /* c/(t + t0), in x and in y */
    ONE_STEP = 1 << 12,      /* the same in x and y */
    SHORT_STEP = 1 << 13,    /* at most mu/beta^2 */
    HAS_GAP_BOUND = 1 << 14, /* ss_optimization_bound covers the step and the output */
    BOUNDED = 1 << 15,
    STABLE_RESPONSE = 1 << 16, /* the best y is Lipschitz in x, or there is no y */
    FASTER_IN_Y = 1 << 17,     /* by a factor of 2 (beta/mu_y)^2 */
    INTERIOR = 1 << 18,        /* the projection seldom acts */

    /* How the schedule follows n. */
    T_AT_LEAST_N = 1 << 19,
    T_AT_LEAST_N2 = 1 << 20,
    CONVERGED = 1 << 21,   /* that bound on the gap is of order 1/n^2, but for logs */
    PATH_ROOT_N = 1 << 22, /* step * T is of order sqrt(n) */
    RIDGE_ONE_BY_ROOT_N = 1 << 23,
    FIXED_STEPS = 1 << 24, /* neither c nor t0 of a harmonic step follows n */

    SC_SC = CONVEX_CONCAVE | STRONGLY_CONVEX | STRONGLY_CONCAVE | UNREGULARIZED,
    C_C = CONVEX_CONCAVE | BOUNDED,
    TUNED_C_C = C_C | UNREGULARIZED | AVERAGED | CONSTANT_STEP | ONE_STEP | PATH_ROOT_N,
    DECAYING = BOUNDED | UNREGULARIZED | LAST | HARMONIC_STEP | FIXED_STEPS,
    TUNED_SC_SC = SC_SC | HAS_GAP_BOUND | FIXED_STEPS,
    FAST = SC_SC | HAS_GAP_BOUND | CONVERGED
};

/* Exponents of rows that hold for any T, where T is of order n^tau. */

static double sgda_nonconvex(const ss_setup *s, double tau)
{
    double c_beta = fmax(s->step.scale, s->step_y.scale) * s->constants.beta;
    return 1 - tau * c_beta / (c_beta + 1);
}

/* The best response is to the whole sample, so neighbours part at the first update, and not only
 * when the replaced draw comes up. That loses the table's u/(u + 1) in place of u. */
static double sgdmax_nonconvex(const ss_setup *s, double tau)
{
    double u = s->step.scale * s->constants.beta * (1 + ss_setup_response(s, s->constants.mu_y));
    return 1 - tau * u;
}

static double sgda_weakly_convex(const ss_setup *s, double tau)
{
    double c_rho = s->step.scale * -ss_setup_modulus(s);
    return (2 * c_rho + 1 - tau * 2 * c_rho) / (2 * c_rho + 3);
}

/* An optimization error of 1/T beside SGDA's stability. The table has the tau that balances them.
 * Steps c/t shrink the first error only by T^(-2 c pl), which is what counts if c is small. */
static double agda_pl(const ss_setup *s, double tau)
{
    return fmin(tau * fmin(1, 2 * s->step.scale * s->constants.pl), sgda_nonconvex(s, tau));
}

typedef struct {
    const char *source, *measure;
    unsigned rules, assumes;
    bool in_expectation;
    double exponent, log_power;
    double (*exponent_at)(const ss_setup *setup, double tau);
} row;

static const char ZHANG[] = "Zhang et al.", FARNIA[] = "Farnia and Ozdaglar", LEI[] = "Lei et al.",
                  LI[] = "Li and Liu";

enum {
    ESP = SS_RULE_ESP,
    SGDA = SS_RULE_SGDA,
    PPM = SS_RULE_PPM,
    MAXING = SS_RULE_GDMAX | SS_RULE_SGDMAX,
    SIX = ESP | SS_RULE_GDA | SGDA | PPM | SS_RULE_EG | SS_RULE_OGDA
};

// clang-format off
static const row rows[] = {
    {ZHANG, "weak_risk", ESP, SC_SC, true, 1, 0, NULL},
    {ZHANG, "strong_risk", ESP, SC_SC | STABLE_RESPONSE, true, 1, 0, NULL},
    {ZHANG, "weak_risk", ESP, C_C | RIDGE_ONE_BY_ROOT_N, true, 0.5, 0, NULL},

    /* The table has two of these without strong concavity, where stability does not bound this
     * error (Ozdaglar et al., 2022). */
    {FARNIA, "primal_error", SS_RULE_GDA | SGDA, SC_SC | SHORT_STEP | ONE_STEP, true, 1, 0, NULL},
    {FARNIA, "primal_error", MAXING, SC_SC | SHORT_STEP, true, 1, 0, NULL},
    {FARNIA, "primal_error", PPM, SC_SC | STABLE_RESPONSE | CONSTANT_STEP | ONE_STEP, true, 1, 0, NULL},
    {FARNIA, "primal_error", PPM, TUNED_C_C | STABLE_RESPONSE, true, 0.5, 0, NULL},
    {FARNIA, "primal_error", SGDA, DECAYING | STABLE_RESPONSE | SMOOTH, true, 0, 0, sgda_nonconvex},
    {FARNIA, "primal_error", SS_RULE_SGDMAX, DECAYING | STABLE_RESPONSE | SMOOTH, true, 0, 0,
     sgdmax_nonconvex},

    {LEI, "weak_risk", SGDA, TUNED_C_C | T_AT_LEAST_N2, true, 0.5, 0, NULL},
    {LEI, "weak_risk", SGDA, TUNED_C_C | T_AT_LEAST_N | SMOOTH, true, 0.5, 0, NULL},
    {LEI, "weak_risk", SGDA, TUNED_SC_SC | T_AT_LEAST_N2, true, 1, 0.5, NULL},
    {LEI, "weak_risk", SGDA, TUNED_SC_SC | T_AT_LEAST_N | SHORT_STEP, true, 1, 1, NULL},
    {LEI, "excess_primal_risk", SGDA, TUNED_C_C | T_AT_LEAST_N | STRONGLY_CONCAVE | SMOOTH, true,
     0.5, 0, NULL},
    {LEI, "excess_primal_risk", SGDA, TUNED_C_C | T_AT_LEAST_N | STRONGLY_CONCAVE | SMOOTH, false,
     0.5, 1, NULL},
    {LEI, "plain_error", SGDA, TUNED_C_C | T_AT_LEAST_N2, false, 0.5, 1, NULL},
    {LEI, "weak_error", SGDA, DECAYING | ONE_STEP | WEAKLY_CONVEX, true, 0, 0, sgda_weakly_convex},
    {LEI, "excess_primal_risk", SS_RULE_AGDA | SGDA,
     DECAYING | PL | SMOOTH | FASTER_IN_Y | INTERIOR, true, 0, 0, agda_pl},

    /* The excess risk is at most the strong risk, so it does without the table's low noise. */
    {LI, "plain_error", SIX, FAST | LOW_NOISE, false, 1, 1, NULL},
    {LI, "primal_error", SIX, FAST | STABLE_RESPONSE | LOW_NOISE, false, 1, 1, NULL},
    {LI, "strong_risk", SIX, FAST | STABLE_RESPONSE, false, 1, 1, NULL},
    {LI, "strong_error", SIX, FAST | STABLE_RESPONSE, false, 1, 1, NULL},
    {LI, "excess_primal_risk", SIX, FAST | STABLE_RESPONSE, false, 1, 1, NULL},
};

/* A row on one measure gives a power of its rate for another. */
typedef struct {
    const char *from, *to;
    unsigned assumes;
    bool in_expectation;
    double power;
} corollary;

static const corollary corollaries[] = {
    /* Each proof of such a row bounds the error on its way. */
    {"weak_risk", "weak_error", 0, true, 1},
    {"excess_primal_risk", "excess_primal_error", 0, false, 1},
    /* Gap >= mu/2 |v - v*|^2, and the gradient norm is at most (2 + beta) |v - v*|. */
    {"strong_risk", "gradient_norm", SC_SC | SMOOTH, false, 0.5},
};
// clang-format on

static unsigned when(bool holds, unsigned assumption)
{
    return holds ? assumption : 0;
}

/* The saddle point's own error leaves a trace of variance. L says how small f is near that point,
 * but not how large, since it grows with the sets. */
static bool has_low_noise(const ss_setup *s)
{
    return s->saddle_variance <= pow(1e-8 * fmin(s->constants.L, 1), 2);
}

/* Of harmonic steps. Their ratio is monotone in t, so its two ends decide. */
static bool is_faster_in_y(const ss_setup *s)
{
    double factor = 2 * pow(ss_setup_response(s, s->constants.mu_y), 2);
    return ss_at_most(factor * s->step.first, s->step_y.first) &&
           ss_at_most(factor * s->step.scale, s->step_y.scale);
}

static unsigned assumptions_of_cell(const ss_setup *s)
{
    const ss_constants *c = &s->constants;
    double mu = ss_setup_modulus(s);
    bool known_step = s->step.shape != SS_STEP_OTHER;
    return when(isfinite(c->beta), SMOOTH) | when(mu >= 0, CONVEX_CONCAVE) |
           when(c->mu_x > 0, STRONGLY_CONVEX) | when(c->mu_y > 0, STRONGLY_CONCAVE) |
           when(mu < 0, WEAKLY_CONVEX) | when(c->pl > 0 && c->mu_y > 0, PL) |
           when(has_low_noise(s), LOW_NOISE) | when(s->regularization == 0, UNREGULARIZED) |
           (s->output == SS_OUTPUT_LAST ? LAST : AVERAGED) |
           when(s->step.shape == SS_STEP_CONSTANT, CONSTANT_STEP) |
           when(s->step.shape == SS_STEP_HARMONIC && s->step_y.shape == SS_STEP_HARMONIC,
                HARMONIC_STEP) |
           when(ss_setup_has_one_step(s), ONE_STEP) |
           when(known_step && ss_at_most(s->step.first, mu / (c->beta * c->beta)), SHORT_STEP) |
           when(!ss_optimization_bound(s, 0.05).why_not, HAS_GAP_BOUND) |
           when(isfinite(ss_setup_diameter(s)), BOUNDED) |
           when(!isnan(ss_setup_response(s, c->mu_y)), STABLE_RESPONSE) |
           when(is_faster_in_y(s), FASTER_IN_Y) | when(s->projected_share <= 0.1, INTERIOR);
}

/* The power of n by which something grows from the first setup to the last. */
static double growth(const ss_setup *first, const ss_setup *last, double ratio)
{
    return log(ratio) / log(last->n / first->n);
}

static unsigned assumptions_of_growth(const ss_setup *first, const ss_setup *last, double tau)
{
    const double slack = 0.05; /* T is rounded */
    double step = growth(first, last, last->step.first / first->step.first);
    double scale = growth(first, last, last->step.scale / first->step.scale);
    double ridge = growth(first, last, last->regularization / first->regularization);
    /* E has the terms 1/(first step * T) and, for a step c/(t + t0), c/T. */
    double gap_exponent = tau - fmax(fmax(-step, scale), 0);
    bool converged = gap_exponent >= (last->rule == SS_RULE_SGDA ? 4 : 2) - slack;
    bool fixed = ss_step_schedules_agree(first->step, last->step) &&
                 ss_step_schedules_agree(first->step_y, last->step_y);
    return when(tau >= 1 - slack, T_AT_LEAST_N) | when(tau >= 2 - slack, T_AT_LEAST_N2) |
           when(converged || last->rule == SS_RULE_ESP, CONVERGED) |
           when(fabs(tau + step - 0.5) <= slack, PATH_ROOT_N) |
           when(fabs(ridge + 0.5) <= slack, RIDGE_ONE_BY_ROOT_N) | when(fixed, FIXED_STEPS);
}

static bool same(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

/* At the larger n of b, L may have grown only if the data are unbounded. It is then taken over a
 * ball that grows with log n, and may follow the square of its radius. A ball that grows with
 * dim gets no such allowance. */
static bool same_problem(const ss_setup *a, const ss_setup *b)
{
    double allowance =
        a->dim == b->dim ? fmax(pow(b->constants.z_norm / a->constants.z_norm, 2), 1) : 1;
    bool keeps_L = ss_at_most(b->constants.L, allowance * a->constants.L);
    return keeps_L && same(a->constants.mu_x, b->constants.mu_x) &&
           same(a->constants.mu_y, b->constants.mu_y) &&
           same(a->constants.beta, b->constants.beta) && same(a->x_radius, b->x_radius) &&
           same(a->y_radius, b->y_radius);
}

ss_regime ss_regime_of(const ss_setup *setups, int count)
{
    const ss_setup *last = &setups[count - 1];
    double tau = growth(setups, last, last->iterations / setups->iterations);
    unsigned of_every_cell = ~0U;
    for (const ss_setup *s = setups; s <= last; s++) {
        if (s->is_dependent || !isfinite(s->constants.L) || !same_problem(s, last) ||
            s->rule != last->rule)
            return (ss_regime){0};
        of_every_cell &= assumptions_of_cell(s);
    }
    return (ss_regime){of_every_cell | assumptions_of_growth(setups, last, tau), tau, *last};
}

static ss_prediction prediction_of(const row *r, const ss_regime *regime)
{
    ss_prediction prediction = {r->source, r->exponent, r->log_power};
    if (r->exponent_at)
        prediction.exponent = r->exponent_at(&regime->last, regime->tau);
    if (r->source == LI && regime->last.rule == SS_RULE_GDA)
        prediction.log_power = 1.5; /* its gap has a log T */
    return prediction;
}

/* With no y, several measures are one. A weak measure is then the expectation of another. */
static const char *name_without_y(const char *measure)
{
    static const char *const synonyms[][2] = {
        {"primal_error", "plain_error"},         {"weak_error", "plain_error"},
        {"strong_risk", "excess_primal_risk"},   {"weak_risk", "excess_primal_risk"},
        {"strong_error", "excess_primal_error"},
    };
    for (int i = 0; i < SS_COUNT(synonyms); i++)
        if (strcmp(measure, synonyms[i][0]) == 0)
            return synonyms[i][1];
    return measure;
}

static bool are_one(const ss_regime *regime, const char *a, const char *b)
{
    return ss_setup_has_y(&regime->last) ? strcmp(a, b) == 0
                                         : strcmp(name_without_y(a), name_without_y(b)) == 0;
}

/* A rate that does not fall says nothing of a bounded f. */
static ss_prediction sharper_of(ss_prediction best, ss_prediction p)
{
    bool is_sharper = !best.source || p.exponent > best.exponent ||
                      (p.exponent == best.exponent && p.log_power < best.log_power);
    return p.exponent > 0 && is_sharper ? p : best;
}

static ss_prediction sharpest_row(const ss_regime *regime, const char *measure, bool is_expectation)
{
    ss_prediction best = SS_NO_PREDICTION;
    for (const row *r = rows; r < rows + SS_COUNT(rows); r++)
        if (r->rules & regime->last.rule && !(r->assumes & ~regime->assumptions) &&
            are_one(regime, r->measure, measure) && (is_expectation || !r->in_expectation))
            best = sharper_of(best, prediction_of(r, regime));
    return best;
}

ss_prediction ss_predict(const ss_regime *regime, const char *measure, bool is_expectation)
{
    ss_prediction best = sharpest_row(regime, measure, is_expectation);
    for (const corollary *c = corollaries; c < corollaries + SS_COUNT(corollaries); c++) {
        if (!are_one(regime, c->to, measure) || c->assumes & ~regime->assumptions ||
            (c->in_expectation && !is_expectation))
            continue;
        ss_prediction p = sharpest_row(regime, c->from, is_expectation);
        best = sharper_of(best,
                          (ss_prediction){p.source, c->power * p.exponent, c->power * p.log_power});
    }
    return best;
}

/* A row is an upper bound, so its log factor may be there in full, in part or not at all. With
 * enough seeds any trace of a transient is significant, hence the margin. */
ss_verdict ss_judge(ss_prediction prediction, double low, double high, double log_slope)
{
    const double margin = 0.02;
    if (low > prediction.exponent + margin)
        return SS_FASTER;
    if (high < prediction.exponent - prediction.log_power * log_slope - margin)
        return SS_SLOWER;
    return SS_CONSISTENT;
}
