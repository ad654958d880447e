/* Estimates against values worked out on paper, and intervals against simulated sweeps. */
#include "stats/power_law.h"
#include "stats/statistic.h"

#include <complex.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

#define assert_near(value, expected, margin) assert_true(fabs((value) - (expected)) <= (margin))

#define Q95 ((ss_statistic){"q95", 0.95})
#define MEDIAN ((ss_statistic){"median", 0.5})

static ss_estimate estimate(ss_draws draws, ss_statistic statistic, ss_arena *arena)
{
    return ss_statistic_of(draws, statistic, ss_resamples_new(draws.seeds, arena), arena);
}

static void statistics_skip_missing_values(void **state)
{
    (void)state;
    SS_SCRATCH(arena);
    ss_draws with_signs = {(double[]){1, -2, NAN, 3, -10}, 5, 1};
    ss_draws draws = ss_draws_absolute(with_signs, &arena);
    ss_estimate mean = estimate(draws, SS_MEAN, &arena);
    assert_int_equal(mean.seeds, 4);
    assert_near(mean.value, 4, 1e-15);
    assert_near(mean.error, sqrt(50.0 / 3 / 4), 1e-15);
    assert_near(mean.interval.low, 4 - 3.182446 * sqrt(50.0 / 12), 1e-5);
    assert_near(estimate(with_signs, SS_MEAN, &arena).value, -2, 1e-15);
    assert_near(estimate(draws, Q95, &arena).value, 3 + 0.85 * 7, 1e-13);
    assert_near(estimate(draws, SS_MAX, &arena).value, 10, 0);
    assert_near(ss_quantile(ss_draws_sorted(with_signs, &arena), 0.5), -0.5, 1e-15);
    assert_near(estimate(with_signs, MEDIAN, &arena).value, -0.5, 1e-15);
    assert_near(estimate(with_signs, (ss_statistic){"q10", 0.1}, &arena).value, -7.6, 1e-14);
}

static void a_few_close_values_get_about_students_interval(void **state)
{
    (void)state;
    SS_SCRATCH(arena);
    for (int seeds = 3; seeds <= 5; seeds++) {
        double values[] = {4.68, 3.9, 3.91, 3.92, 3.9};
        ss_estimate mean = estimate((ss_draws){values, seeds, 1}, SS_MEAN, &arena);
        double student = ss_student_t(seeds - 1) * mean.error;
        assert_in_range(100 * ss_estimate_margin(&mean) / student + 0.5, 100,
                        seeds == 3 ? 130 : 120);
    }
}

/* The values are their own ranks, so the binomial law gives the exact coverage. */
static void every_interval_of_a_quantile_covers_95_percent(void **state)
{
    (void)state;
    SS_SCRATCH(arena);
    double ranks[400];
    for (int i = 0; i < SS_COUNT(ranks); i++)
        ranks[i] = i + 1;
    const struct {
        double probability;
        int fewest;
    } cases[] = {{0.01, 299}, {0.25, 11}, {0.5, 6}, {0.9, 29}, {0.95, 59}, {0.99, 299}};
    for (int c = 0; c < SS_COUNT(cases); c++)
        for (int n = cases[c].fewest - 1; n < cases[c].fewest + 100; n += 1 + n % 7 * (n > 299)) {
            double p = cases[c].probability;
            ss_estimate y = estimate((ss_draws){ranks, n, 1}, (ss_statistic){"", p}, &arena);
            assert_near(y.more_seeds, n < cases[c].fewest, 0);
            if (n >= cases[c].fewest)
                assert_true(gsl_cdf_binomial_P(y.interval.high - 1, p, n) -
                                gsl_cdf_binomial_P(y.interval.low - 1, p, n) >=
                            0.95);
        }
}

static void replays_of_one_seed_count_as_one(void **state)
{
    (void)state;
    SS_SCRATCH(arena);
    ss_estimate mean = estimate((ss_draws){(double[]){1, 1, 1, 3, 3, 3}, 2, 3}, SS_MEAN, &arena);
    assert_near(mean.error, 1, 1e-15);
    assert_true(isnan(estimate((ss_draws){(double[]){1, 3}, 1, 2}, SS_MEAN, &arena).error));
}

static void pairing_cancels_shared_noise(void **state)
{
    (void)state;
    SS_SCRATCH(arena);
    ss_estimate both[] = {estimate((ss_draws){(double[]){11, 23}, 2, 1}, SS_MEAN, &arena),
                          estimate((ss_draws){(double[]){10, 20}, 2, 1}, SS_MEAN, &arena)};
    assert_near(ss_estimate_sum(both, (double[]){1, -1}, 2, true).error, 1, 1e-14);
    assert_near(ss_estimate_sum(both, (double[]){1, -1}, 2, false).error, hypot(6, 5), 1e-14);
}

/* Of a uniform sample it is sqrt(p (1 - p) / seeds). This many seeds are resampled in groups. */
static void a_quantile_has_its_asymptotic_error(void **state)
{
    (void)state;
    SS_SCRATCH(arena);
    enum { SEEDS = 100000 };
    double *values = SS_NEW(&arena, double, SEEDS);
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    for (int s = 0; s < SEEDS; s++)
        values[s] = gsl_rng_uniform(random);
    gsl_rng_free(random);
    ss_draws draws = {values, SEEDS, 1};
    ss_estimate q95 = estimate(draws, Q95, &arena);
    assert_near(q95.value, ss_quantile(ss_draws_sorted(draws, &arena), 0.95), 1e-15);
    assert_near(q95.error / sqrt(0.95 * 0.05 / SEEDS), 1, 0.25);

    for (int s = 0; s < SEEDS; s++)
        values[s] = s % 1024 < 256 ? values[s] : NAN; /* So resamples differ in size. */
    ss_estimate median = estimate(draws, MEDIAN, &arena);
    assert_near(median.error / sqrt(0.25 / median.seeds), 1, 0.2);
}

enum { POINTS = 12, SEEDS = 100, SWEEPS = 1000 };
static const double sizes[POINTS] = {5, 7, 11, 17, 25, 37, 55, 81, 121, 180, 269, 400};

/* The plain error on the paper's problem is one of these times a chi-square of 50 degrees. */

static double esp_law(double n)
{
    return 0.5 / n;
}

static double eg_law(double n)
{
    double complex step = 0.003 * (1 + I), c = 1 - step + step * step;
    double complex left = c * (1 - cpow(c, n * n)) / ((1 - c) * n * n);
    return fabs(creal((1 - left) / (1 + I))) / n;
}

static int sweeps_that_cover_1(double (*law)(double n), ss_statistic statistic)
{
    SS_SCRATCH(arena);
    const ss_resamples *resamples = ss_resamples_new(SEEDS, &arena);
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    int covered = 0;
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        SS_SCRATCH(scratch);
        ss_estimate y[POINTS];
        for (int i = 0; i < POINTS; i++) {
            double values[SEEDS], scale = law(sizes[i]);
            for (int s = 0; s < SEEDS; s++)
                values[s] = scale * gsl_ran_chisq(random, 50);
            y[i] = ss_statistic_of((ss_draws){values, SEEDS, 1}, statistic, resamples, &scratch);
        }
        ss_curve curve = {.count = POINTS, .x = sizes, .y = y, .floor = (double[POINTS]){0}};
        ss_interval interval = ss_power_law_fit(&curve).interval;
        covered += interval.low <= 1 && 1 <= interval.high;
    }
    gsl_rng_free(random);
    print_message("%s: %d of %d\n", statistic.name, covered, SWEEPS);
    return covered;
}

static void intervals_cover_a_pure_power_law(void **state)
{
    (void)state;
    assert_in_range(sweeps_that_cover_1(esp_law, SS_MEAN), 920, 980);
    assert_in_range(sweeps_that_cover_1(esp_law, Q95), 920, 980);
}

static void intervals_cover_after_a_transient(void **state)
{
    (void)state;
    assert_in_range(sweeps_that_cover_1(eg_law, SS_MEAN), 920, 980);
    assert_in_range(sweeps_that_cover_1(eg_law, Q95), 920, 980);
}

/* Points that lie exactly on a law, but claim errors of 1%. */
static ss_power_law fit_exact(double (*law)(double n), ss_curve curve, double floor)
{
    ss_estimate y[POINTS];
    double floors[POINTS];
    for (int i = 0; i < POINTS; i++) {
        y[i] = (ss_estimate){.value = law(sizes[i]), .error = law(sizes[i]) / 100, .freedom = 99};
        floors[i] = floor;
    }
    return ss_power_law_fit(&(ss_curve){curve.count ? curve.count : POINTS, sizes, y, floors, false,
                                        curve.log_power, curve.keep_small_x});
}

static double log_law(double n)
{
    return 3 * log(n) / n;
}

static double exponential_law(double n)
{
    return exp(-n / 20);
}

static void the_range_follows_the_test(void **state)
{
    (void)state;
    ss_power_law pure = fit_exact(esp_law, (ss_curve){0}, 0);
    assert_int_equal(pure.first, 0);
    assert_near(pure.exponent, 1, 1e-14);
    assert_near(pure.constant, 0.5, 1e-14);

    /* EG is 7% below its asymptote at n = 25, and within 1% from n = 37, which is dropped too. */
    assert_near(sizes[fit_exact(eg_law, (ss_curve){0}, 0).first], 55, 0);
    ss_power_law forced = fit_exact(eg_law, (ss_curve){.keep_small_x = true}, 0);
    assert_int_equal(forced.outcome, SS_FITTED_POORLY);
    assert_int_equal(forced.first, 0);

    ss_power_law none = fit_exact(exponential_law, (ss_curve){0}, 0);
    assert_int_equal(none.outcome, SS_NO_POWER_LAW);
    assert_true(isnan(none.exponent));
    assert_int_equal(fit_exact(esp_law, (ss_curve){.count = 2}, 0).outcome, SS_FITTED_UNTESTED);
    assert_int_equal(fit_exact(esp_law, (ss_curve){.count = 1}, 0).outcome, SS_TOO_FEW_POINTS);
}

static void deviations_under_a_percent_do_not_cost_the_exponent(void **state)
{
    (void)state;
    ss_estimate y[POINTS];
    for (int i = 0; i < POINTS; i++)
        y[i] = (ss_estimate){.value = (i % 2 ? 1.005 : 0.995) / sizes[i], .freedom = 99};
    ss_curve curve = {.count = POINTS, .x = sizes, .y = y, .floor = (double[POINTS]){0}};
    ss_power_law fit = ss_power_law_fit(&curve);
    assert_int_equal(fit.outcome, SS_FITTED_NEARLY);
    assert_near(fit.exponent, 1, 0.001);
}

static void points_in_the_floor_are_left_out(void **state)
{
    (void)state;
    assert_near(sizes[fit_exact(esp_law, (ss_curve){0}, esp_law(100)).last], 81, 0);
    assert_int_equal(fit_exact(esp_law, (ss_curve){0}, esp_law(10)).outcome, SS_LOST_IN_FLOOR);
}

static double crossing_law(double n)
{
    return (n < 10 ? 0.5 : -0.5) / n;
}

static void points_of_the_other_sign_are_left_out(void **state)
{
    (void)state;
    assert_near(sizes[fit_exact(crossing_law, (ss_curve){0}, 0).first], 11, 0);
}

static void a_log_factor_is_taken_out(void **state)
{
    (void)state;
    ss_power_law with = fit_exact(log_law, (ss_curve){.log_power = 1}, 0);
    assert_near(with.exponent, 1, 1e-14);
    assert_near(with.constant, 3, 1e-13);
    ss_power_law without = fit_exact(log_law, (ss_curve){.keep_small_x = true}, 0);
    assert_near(without.exponent, 1 - without.log_slope, 1e-14);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(statistics_skip_missing_values),
        cmocka_unit_test(a_few_close_values_get_about_students_interval),
        cmocka_unit_test(every_interval_of_a_quantile_covers_95_percent),
        cmocka_unit_test(points_of_the_other_sign_are_left_out),
        cmocka_unit_test(replays_of_one_seed_count_as_one),
        cmocka_unit_test(pairing_cancels_shared_noise),
        cmocka_unit_test(a_quantile_has_its_asymptotic_error),
        cmocka_unit_test(intervals_cover_a_pure_power_law),
        cmocka_unit_test(intervals_cover_after_a_transient),
        cmocka_unit_test(the_range_follows_the_test),
        cmocka_unit_test(deviations_under_a_percent_do_not_cost_the_exponent),
        cmocka_unit_test(points_in_the_floor_are_left_out),
        cmocka_unit_test(a_log_factor_is_taken_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
