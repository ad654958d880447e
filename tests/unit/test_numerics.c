/* The numerical building blocks, against libm, published vectors and optimality conditions. */
#include "base/arena.h"
#include "base/cpu.h"
#include "random/stream.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort.h>
#include <saddlesweep/elementary.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>
#include <saddlesweep/solve.h>

#define assert_near(got, wanted, tolerance)                                                        \
    do {                                                                                           \
        if (!(fabs((got) - (wanted)) <= (tolerance)))                                              \
            fail_msg("%s is %.17g, not %.17g", #got, (double)(got), (double)(wanted));             \
    } while (0)

static void elementary_functions_match_libm(void **state)
{
    (void)state;
    for (int i = -70000; i <= 70000; i++) {
        double x = i / 100.003, angle = x / 7, positive = exp(x),
               softplus = fmax(x, 0) + log1p(exp(-fabs(x)));
        assert_near(ss_exp(ss_all(x))[0], exp(x), 3 * DBL_EPSILON * exp(x));
        assert_near(ss_log(ss_all(positive))[1], log(positive), 3 * DBL_EPSILON * fabs(x));
        assert_near(ss_softplus(ss_all(x))[0], softplus, 4 * DBL_EPSILON * softplus);
        assert_near(ss_sin(ss_all(angle))[0], sin(angle), 2 * DBL_EPSILON);
        assert_near(ss_cos(ss_all(angle))[1], cos(angle), 2 * DBL_EPSILON);
    }
}

static void elementary_functions_have_the_right_limits(void **state)
{
    (void)state;
    const double infinity = INFINITY, nan = NAN;
    assert_true(ss_exp(ss_all(-1e9))[0] == 0 && ss_exp(ss_all(-infinity))[0] == 0);
    assert_true(ss_exp(ss_all(709.9))[0] == infinity && ss_exp(ss_all(infinity))[0] == infinity);
    assert_near(ss_exp(ss_all(709.7))[0], exp(709.7), 3 * DBL_EPSILON * exp(709.7));
    assert_true(ss_log(ss_all(0.0))[0] == -infinity && ss_log(ss_all(infinity))[0] == infinity);
    assert_true(isnan(ss_log(ss_all(-1.0))[0]) && isnan(ss_log(ss_all(nan))[0]));
    assert_true(isnan(ss_exp(ss_all(nan))[0]) && isnan(ss_softplus(ss_all(nan))[0]));
}

static bool choose_path(ss_cpu_path path)
{
    ss_error error;
    setenv("SADDLESWEEP_CPU", ss_cpu_name(path), 1);
    return ss_cpu_choose(&error);
}

/* The vector for a key and counter of zeros that Philox's authors publish. */
static void every_path_draws_the_same_philox_stream(void **state)
{
    (void)state;
    double normals[SS_CPU_PATHS][1000];
    for (ss_cpu_path path = 0; path < SS_CPU_PATHS && choose_path(path); path++) {
        ss_random random;
        ss_random_start(&random, (ss_stream){0});
        ss_random_seek(&random, 0);
        assert_int_equal(random.words[0], 0x6627e8d5e169c58d);
        assert_int_equal(random.words[SS_RANDOM_BLOCK / 2], 0xbc57ac4c9b00dbd8);
        ss_random_start(&random, (ss_stream){7, 100, SS_FOR_REPLAYS});
        ss_normals(&random, normals[path], 1000);
        assert_memory_equal(normals[path], normals[0], sizeof *normals);
    }
}

/* Kolmogorov's statistic exceeds 1.95 once in a thousand times. */
static void normal_deviates_are_normal(void **state)
{
    (void)state;
    enum { COUNT = 500000 };
    static double z[COUNT];
    ss_random random;
    ss_random_start(&random, (ss_stream){1, 2, SS_FOR_SAMPLE});
    ss_normals(&random, z, COUNT);
    gsl_sort(z, 1, COUNT);
    for (int i = 0; i < COUNT; i++)
        assert_near(gsl_cdf_ugaussian_P(z[i]), (i + 0.5) / COUNT, 1.95 / sqrt(COUNT));
}

static void minimize(const double *hessian, int size, int in_ball, const double *slope,
                     double radius, double *x)
{
    SS_SCRATCH(arena);
    ss_memory memory = {&arena};
    ss_bowl_minimize(ss_bowl_new(hessian, size, in_ball, 0, &memory), slope, false, radius, x);
}

static void a_bowl_is_minimized_inside_and_on_its_ball(void **state)
{
    (void)state;
    double x[2];
    minimize((double[]){2, 0, 0, 1e-8}, 2, 2, (double[]){-2, 3e-8}, 10, x);
    assert_near(x[0], 1, 1e-14);
    assert_near(x[1], -3, 1e-14);
    /* With multiplier 1, (H + I)(3, 4) = (9, 4); and H is flat along the second axis. */
    minimize((double[]){2, 0, 0, 0}, 2, 2, (double[]){-9, -4}, 5, x);
    assert_near(x[0], 3, 1e-14);
    assert_near(x[1], 4, 1e-14);
}

/* (u - 1)^2 + (u + v - t)^2 is least on u = 1, t = 1 + v, where v^2 + t^2 is least at v = -1/2. */
static void a_flat_bowl_gives_its_minimizer_of_least_norm(void **state)
{
    (void)state;
    const double hessian[] = {4, 2, -2, 2, 2, -2, -2, -2, 2}, slope[] = {-2, 0};
    double x[3];
    minimize(hessian, 3, 2, slope, 10, x);
    assert_near(x[0], 1, 1e-14);
    assert_near(x[1], -0.5, 1e-14);
    assert_near(x[2], 0.5, 1e-14);
    minimize(hessian, 3, 2, slope, sqrt(1.09), x); /* which leaves room for |v| <= 0.3 */
    assert_near(x[1], -0.3, 1e-13);
    assert_near(x[2], 0.7, 1e-13);
}

static void the_roc_area_is_the_share_of_pairs_in_order(void **state)
{
    (void)state;
    enum { COUNT = 300 };
    double values[COUNT][2], weight[COUNT], in_order = 0, pairs = 0;
    ss_random random;
    ss_random_start(&random, (ss_stream){3, 4, SS_FOR_SAMPLE});
    for (int i = 0; i < COUNT; i++) {
        values[i][1] = ss_coin(&random);
        values[i][0] = pow(round(4 * ss_normal(&random) + values[i][1]), 3); /* tied and skewed */
        weight[i] = ss_random_below(&random, 3);
    }
    for (int i = 0; i < COUNT; i++) {
        for (int k = 0; k < COUNT; k++) {
            double both = values[i][1] > values[k][1] ? weight[i] * weight[k] : 0;
            in_order += both * ((values[i][0] > values[k][0]) + (values[i][0] >= values[k][0])) / 2;
            pairs += both;
        }
    }
    const ss_rows rows = {COUNT, 1, 2, .values = &values[0][0]};
    assert_near(ss_area_under_roc(&rows, weight, (double[]){1}), in_order / pairs, 1e-14);
    assert_near(ss_area_under_roc(&rows, weight, (double[]){0}), 0.5, 1e-14);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(elementary_functions_match_libm),
        cmocka_unit_test(elementary_functions_have_the_right_limits),
        cmocka_unit_test(every_path_draws_the_same_philox_stream),
        cmocka_unit_test(normal_deviates_are_normal),
        cmocka_unit_test(a_bowl_is_minimized_inside_and_on_its_ball),
        cmocka_unit_test(a_flat_bowl_gives_its_minimizer_of_least_norm),
        cmocka_unit_test(the_roc_area_is_the_share_of_pairs_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
