/* The bounds are so loose that no measurement would show a wrong constant. So each is pinned here
 * to a value worked out from the formulas of docs/theory.md with mpmath, at 20 digits. */
#include "theory/guarantee.h"
#include "theory/prediction.h"
#include "theory/theorem.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

#define assert_close(value, expected) assert_true(fabs((value) / (expected)-1) < 1e-10)

static const ss_bound_levels levels = {.delta = 0.05, .eta = 0.5};
static const ss_observed observed = {2, 3, 0.001, 0.0004, 0.02, 0.03};

static ss_setup setup(ss_rule rule, const char *step, double n, double iterations)
{
    SS_SCRATCH(arena);
    ss_error error;
    double symbols[SS_SYMBOLS] = {n, 1, 0.5, 2, 3, iterations, 1};
    const ss_formula *formula = ss_formula_parse(step, &arena, &error);
    ss_step_schedule schedule = ss_step_schedule_of(formula, symbols);
    return (ss_setup){.n = n,
                      .constants = {.mu_x = 0.5, .mu_y = 0.8, .beta = 2, .L = 3, .M = 7},
                      .x_radius = 2,
                      .y_radius = 1,
                      .rule = rule,
                      .iterations = iterations,
                      .step = schedule,
                      .step_y = schedule};
}

static ss_bound bound(ss_bound_kind kind, ss_setup s)
{
    return ss_bound_of(kind, &s, levels, &observed);
}

static ss_setup standard(ss_rule rule, const char *step)
{
    return setup(rule, step, 100, 1e6);
}

static void schedules_are_known_by_their_values(void **state)
{
    (void)state;
    ss_step_schedule step = standard(SS_RULE_GDA, "1/(mu*t + beta^2/mu)").step;
    assert_int_equal(step.shape, SS_STEP_HARMONIC);
    assert_close(step.scale, 2);
    assert_close(step.offset, 16);
    assert_int_equal(standard(SS_RULE_GDA, "1/(beta*sqrt(T))").step.shape, SS_STEP_CONSTANT);
    const char *others[] = {"1/sqrt(t)", "min(0.1, 1/t)", "1/(t-0.5)", "t", "1/t^2"};
    for (int i = 0; i < SS_COUNT(others); i++)
        assert_int_equal(standard(SS_RULE_GDA, others[i]).step.shape, SS_STEP_OTHER);
}

static void each_algorithm_has_its_e_and_b(void **state)
{
    (void)state;
    const struct {
        ss_rule rule;
        ss_output output;
        const char *step;
        double E, B;
    } cases[] = {
        {SS_RULE_GDA, SS_OUTPUT_AVERAGE, "2/(t+3)", 0.0002298191350115, 0.3257567042299},
        {SS_RULE_SGDA, SS_OUTPUT_AVERAGE, "2/(t+3)", 0.2283352181517, 3.108826464555},
        {SS_RULE_PPM, SS_OUTPUT_AVERAGE, "0.1", 2.5e-5, 0.24},
        {SS_RULE_OGDA, SS_OUTPUT_AVERAGE, "0.1", 2.5e-5, 0.26},
        {SS_RULE_EG, SS_OUTPUT_MIDPOINT, "0.1", 2.5e-5, 0.26},
        {SS_RULE_EG, SS_OUTPUT_AVERAGE, "0.1", 0.0001951580900855, 0.2401301053934},
    };
    for (int i = 0; i < SS_COUNT(cases); i++) {
        ss_setup s = standard(cases[i].rule, cases[i].step);
        s.output = cases[i].output;
        assert_close(bound(SS_BOUND_OPTIMIZATION, s).value, cases[i].E);
        assert_close(bound(SS_BOUND_STABILITY, s).value, cases[i].B);
    }
    assert_close(bound(SS_BOUND_OPTIMIZATION, standard(SS_RULE_GDA, "4/(t+3)")).value,
                 0.000454013270023);
    assert_close(bound(SS_BOUND_STABILITY, standard(SS_RULE_GDA, "mu/beta^2")).value, 0.48);
    assert_close(bound(SS_BOUND_STABILITY, standard(SS_RULE_ESP, "1")).value, 0.24);
    assert_close(bound(SS_BOUND_STABILITY, setup(SS_RULE_ESP, "1", 2, 1)).value, 6);
}

static void convex_concave_games_have_weak_bounds(void **state)
{
    (void)state;
    ss_setup ridge = standard(SS_RULE_ESP, "1"), ppm = setup(SS_RULE_PPM, "0.5", 100, 10);
    ridge.constants.mu_x = ppm.constants.mu_x = 0;
    assert_non_null(bound(SS_BOUND_STABILITY, ridge).why_not);
    ridge.regularization = 0.1;
    assert_close(bound(SS_BOUND_WEAK_RISK, ridge).value, 4 * 9 / (100 * 0.1) + 0.1 * 5 / 2);
    assert_close(bound(SS_BOUND_WEAK_RISK, ppm).value, 4 * 9 * 5 / 100.0 + 5 / (2 * 5.0));
    assert_non_null(bound(SS_BOUND_STRONG_RISK, ppm).why_not);
    assert_true(isnan(bound(SS_BOUND_STRONG_RISK, ppm).transfer));
}

static void unmet_assumptions_give_no_bound(void **state)
{
    (void)state;
    ss_setup cases[] = {
        standard(SS_RULE_GDA, "1/t"),  standard(SS_RULE_GDA, "0.2"),   standard(SS_RULE_EG, "0.6"),
        standard(SS_RULE_OGDA, "0.3"), standard(SS_RULE_GDMAX, "0.1"), standard(SS_RULE_EG, "0.1"),
        standard(SS_RULE_EG, "0.1"),   standard(SS_RULE_EG, "0.1"),    standard(SS_RULE_EG, "0.1"),
    };
    cases[5].output = SS_OUTPUT_LAST;
    cases[6].step_y.first = 0.2;
    cases[7].constants.mu_y = NAN;
    cases[8].x_radius = INFINITY;
    for (int i = 0; i < SS_COUNT(cases); i++)
        for (ss_bound_kind kind = 0; kind < SS_BOUNDS; kind++) {
            assert_non_null(bound(kind, cases[i]).why_not);
            assert_true(isnan(bound(kind, cases[i]).value));
        }
}

static void each_part_has_its_value(void **state)
{
    (void)state;
    const double expected[][3] = {
        [SS_BOUND_PLAIN] = {5364.653762834, NAN, 4952.544972068},
        [SS_BOUND_PRIMAL] = {18775.78266081, NAN, 17332.04946441},
        [SS_BOUND_STRONG_RISK] = {44931.50685405, 24609.2063831, 22716.65684095},
        [SS_BOUND_STRONG_ERROR] = {44931.50682905, 24609.2063581, 22716.65684095},
        [SS_BOUND_EXCESS] = {27427.9589371, 24609.2063831, 22716.65684095},
        [SS_BOUND_WEAK_RISK] = {11644.08911334, 0.780025, NAN},
        [SS_BOUND_WEAK_ERROR] = {0.78, NAN, NAN},
    };
    for (ss_bound_kind kind = SS_BOUND_PLAIN; kind < SS_BOUNDS; kind++) {
        ss_bound b = bound(kind, standard(SS_RULE_OGDA, "0.1"));
        const double found[] = {b.value, b.sharper, b.transfer};
        for (int i = 0; i < 3; i++)
            if (!isnan(found[i]) || !isnan(expected[kind][i]))
                assert_close(found[i], expected[kind][i]);
    }
}

static void sgda_has_only_transfer_and_weak_bounds(void **state)
{
    (void)state;
    ss_setup s = standard(SS_RULE_SGDA, "2/(t+3)");
    assert_true(isnan(bound(SS_BOUND_PLAIN, s).value));
    assert_close(bound(SS_BOUND_PLAIN, s).transfer, 4952.544972068);
    assert_close(bound(SS_BOUND_WEAK_RISK, s).value, 2.359624835959);
    assert_close(bound(SS_BOUND_WEAK_ERROR, s).value, 2.350395016824);
}

static void least_constants_solve_the_printed_theorem(void **state)
{
    (void)state;
    const double expected[] = {0.1239468097954, 0.02278228010275, 0.0427269267987, 0.0427269267987,
                               0.01366625457725};
    ss_setup s = standard(SS_RULE_OTHER, "1");
    ss_unit_risks unit = {.value = 0.5, .reference = 0.4, .gap = 0.001};
    for (int i = 0; i < SS_COUNT(expected); i++)
        assert_close(ss_least_constant(SS_BOUND_PLAIN + i, &s, levels, &observed, unit),
                     expected[i]);
}

typedef struct {
    ss_rule rule;
    ss_output output;
    const char *step;
    double tau, mu_x, saddle_variance;
    const char *measure;
    bool is_expectation;
    double exponent, log_power;
} expectation;

static ss_prediction predict(expectation e)
{
    ss_setup both[2];
    for (int i = 0; i < 2; i++) {
        both[i] = setup(e.rule, e.step, i ? 100 : 10, pow(i ? 100 : 10, e.tau));
        both[i].output = e.output;
        both[i].constants.mu_x = e.mu_x;
        both[i].constants.pl = 0.25;
        both[i].saddle_variance = e.saddle_variance;
    }
    ss_regime regime = ss_regime_of(both, 2);
    return ss_predict(&regime, e.measure, e.is_expectation);
}

static void rows_apply_where_their_assumptions_hold(void **state)
{
    (void)state;
    const ss_output mean = SS_OUTPUT_AVERAGE, last = SS_OUTPUT_LAST;
    const expectation cases[] = {
        {SS_RULE_ESP, mean, "1", 0, 0.5, 0, "plain_error", false, 1, 1},
        {SS_RULE_ESP, mean, "1", 0, 0.5, 0.25, "plain_error", false, NAN, NAN},
        {SS_RULE_ESP, mean, "1", 0, 0.5, 0.25, "strong_risk", false, 1, 1},
        {SS_RULE_ESP, mean, "1", 0, 0.5, 0.25, "strong_risk", true, 1, 0},
        {SS_RULE_ESP, mean, "1", 0, 0, 0, "strong_risk", true, NAN, NAN},
        {SS_RULE_GDA, mean, "2/t", 2, 0.5, 0, "strong_risk", false, 1, 1.5},
        {SS_RULE_GDA, mean, "2/t", 1, 0.5, 0, "strong_risk", false, NAN, NAN},
        {SS_RULE_SGDA, mean, "2/t", 2, 0.5, 0, "strong_risk", false, NAN, NAN},
        {SS_RULE_SGDA, mean, "2/t", 4, 0.5, 0, "strong_risk", false, 1, 1},
        {SS_RULE_EG, mean, "0.1", 2, 0.5, 0, "strong_error", false, 1, 1},
        {SS_RULE_EG, mean, "1/n", 2, 0.5, 0, "strong_error", false, NAN, NAN},
        {SS_RULE_GDMAX, last, "mu/beta^2", 1, 0.5, 1, "primal_error", true, 1, 0},
        {SS_RULE_GDMAX, last, "mu/beta^2", 1, 0.5, 1, "primal_error", false, NAN, NAN},
        {SS_RULE_PPM, mean, "0.5", 0.5, 0, 1, "primal_error", true, 0.5, 0},
        {SS_RULE_SGDA, mean, "1/sqrt(T)", 1, 0, 1, "weak_risk", true, 0.5, 0},
        {SS_RULE_SGDA, mean, "1/sqrt(T)", 1, 0, 1, "excess_primal_risk", false, 0.5, 1},
        {SS_RULE_SGDA, mean, "T^-0.75", 2, 0, 1, "plain_error", false, 0.5, 1},
        {SS_RULE_SGDA, mean, "2/t", 2, 0.5, 1, "weak_risk", true, 1, 0.5},
        {SS_RULE_SGDA, mean, "2/(t+16)", 1, 0.5, 1, "weak_risk", true, 1, 1},
        {SS_RULE_SGDA, mean, "2/(t+16*n)", 1, 0.5, 1, "weak_risk", true, NAN, NAN},
        {SS_RULE_GDA, mean, "2*T/t", 2, 0.5, 1, "strong_risk", false, NAN, NAN},
        {SS_RULE_GDA, mean, "2*n/t", 3, 0.5, 1, "strong_risk", false, 1, 1.5},
        {SS_RULE_AGDA, last, "4/(t+n)", 1, -0.5, 1, "excess_primal_risk", true, NAN, NAN},
        {SS_RULE_SGDA, last, "1/t", 1, -0.5, 1, "primal_error", true, 1 / 3.0, 0},
        {SS_RULE_SGDMAX, last, "1/t", 1, -0.5, 1, "primal_error", true, NAN, NAN},
        {SS_RULE_SGDMAX, last, "0.1/t", 1, -0.5, 1, "primal_error", true, 0.3, 0},
        {SS_RULE_SGDA, last, "1/t", 1, -0.5, 1, "weak_error", true, 1 / 4.0, 0},
        {SS_RULE_AGDA, last, "4/t", 0.5, -0.5, 1, "excess_primal_risk", true, NAN, NAN},
        {SS_RULE_ESP, mean, "1", 0, 0.5, 1, "gradient_norm", false, 0.5, 0.5},
        {SS_RULE_ESP, mean, "1", 0, 0.5, 1, "gradient_norm", true, 0.5, 0},
        {SS_RULE_ESP, mean, "1", 0, 0.5, 1, "excess_primal_error", false, 1, 1},
        {SS_RULE_ESP, mean, "1", 0, 0, 1, "gradient_norm", true, NAN, NAN},
    };
    for (int i = 0; i < SS_COUNT(cases); i++) {
        ss_prediction p = predict(cases[i]);
        if (isnan(cases[i].exponent) ? p.source != NULL
                                     : !(fabs(p.exponent - cases[i].exponent) < 1e-12 &&
                                         p.log_power == cases[i].log_power))
            fail_msg("case %d gives %g with a log power of %g", i, p.exponent, p.log_power);
    }
}

/* With beta 2 and mu_y 0.8, y must be 12.5 times as fast. */
static double agda_exponent(double c, double ratio, double tau)
{
    ss_setup both[2];
    for (int i = 0; i < 2; i++) {
        both[i] = setup(SS_RULE_AGDA, "1/t", i ? 100 : 10, pow(i ? 100 : 10, tau));
        both[i].output = SS_OUTPUT_LAST;
        both[i].constants.mu_x = -0.5;
        both[i].constants.pl = 0.25;
        both[i].step.first = both[i].step.scale = c;
        both[i].step_y.first = both[i].step_y.scale = ratio * c;
    }
    ss_regime regime = ss_regime_of(both, 2);
    return ss_predict(&regime, "excess_primal_risk", true).exponent;
}

static void agda_needs_two_time_scales(void **state)
{
    (void)state;
    assert_close(agda_exponent(4, 12.5, 0.5), 0.5);
    assert_close(agda_exponent(4, 12.5, 1), 1 / 101.0);
    assert_close(agda_exponent(0.1, 12.5, 1), 0.05);
    assert_true(isnan(agda_exponent(4, 12, 0.5)));
}

static void kinks_void_only_what_needs_a_best_response(void **state)
{
    (void)state;
    ss_setup s = standard(SS_RULE_ESP, "1");
    s.constants.beta = NAN;
    assert_close(bound(SS_BOUND_PLAIN, s).value,
                 bound(SS_BOUND_PLAIN, standard(SS_RULE_ESP, "1")).value);
    assert_close(bound(SS_BOUND_WEAK_RISK, s).value, 3 * 0.24);
    for (ss_bound_kind kind = SS_BOUND_PRIMAL; kind <= SS_BOUND_EXCESS; kind++) {
        assert_string_equal(bound(kind, s).why_not, "f is not known to be smooth");
        assert_true(isnan(bound(kind, s).transfer));
    }

    /* With no y there is none. Then w is L B, as it is for a smooth f as beta goes to 0. */
    ss_setup flat = s;
    flat.constants.beta = 0;
    s.constants.mu_y = INFINITY;
    for (ss_bound_kind kind = SS_BOUND_PRIMAL; kind <= SS_BOUND_EXCESS; kind++)
        assert_close(bound(kind, s).value, bound(kind, flat).value);
}

static void a_verdict_allows_for_the_log_factor(void **state)
{
    (void)state;
    assert_int_equal(ss_judge((ss_prediction){"", 1, 1}, 0.81, 0.83, 0.18), SS_CONSISTENT);
    assert_int_equal(ss_judge((ss_prediction){"", 1, 1}, 0.99, 1.01, 0.18), SS_CONSISTENT);
    assert_int_equal(ss_judge((ss_prediction){"", 1, 0}, 0.81, 0.83, 0.18), SS_SLOWER);
    assert_int_equal(ss_judge((ss_prediction){"", 0.5, 1}, 0.9, 1, 0.18), SS_FASTER);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(schedules_are_known_by_their_values),
        cmocka_unit_test(each_algorithm_has_its_e_and_b),
        cmocka_unit_test(convex_concave_games_have_weak_bounds),
        cmocka_unit_test(unmet_assumptions_give_no_bound),
        cmocka_unit_test(each_part_has_its_value),
        cmocka_unit_test(sgda_has_only_transfer_and_weak_bounds),
        cmocka_unit_test(least_constants_solve_the_printed_theorem),
        cmocka_unit_test(rows_apply_where_their_assumptions_hold),
        cmocka_unit_test(agda_needs_two_time_scales),
        cmocka_unit_test(kinks_void_only_what_needs_a_best_response),
        cmocka_unit_test(a_verdict_allows_for_the_log_factor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
