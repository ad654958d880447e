#include "cell/check_problem.h"

#include "cell/instance.h"
#include "cell/isotropy.h"
#include "cell/test_point.h"
#include "sample/sample.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

/* Beyond this, as in a network, the dearest tests take fewer points. */
enum { MANY_COORDINATES = 5000, POINTS_IF_MANY = 20 };

/* The worst that has been seen of each claim. */
typedef struct {
    ss_constants constants;
    double gradient_error; /* relative */
    int wrong_coordinate;
    double anisotropy, bend, nonaffinity, crosstalk; /* relative */
    double measure_error;                            /* relative */
    double mean_error, variance_error;               /* in standard errors */
} evidence;

static void values_along(const ss_test_point *at, int j, const double *distances, int count,
                         double *f)
{
    const ss_instance *instance = at->instance;
    if (instance->problem->held_values)
        instance->problem->held_values(instance->params, at->point, at->z, j, distances, count, f);
    else
        at->oracle->values_along(instance, at->point, at->z, j, distances, count, f);
}

/* At a kink, any slope between those on its two sides is right. */
static double beyond_both_sides(const ss_test_point *at, int j)
{
    const double width = 1e-7 * (1 + fabs(at->point[j]));
    double f[3];
    values_along(at, j, (double[]){-width, 0, width}, 3, f);
    const double left = (f[1] - f[0]) / width, right = (f[2] - f[1]) / width;
    return fabs(at->gradient[j] -
                fmin(fmax(at->gradient[j], fmin(left, right)), fmax(left, right)));
}

/* Central differences, at the best of three widths from `widest` down, each a tenth of the last. */
static double error_of_slope(const ss_test_point *at, int j, double widest, double scale)
{
    const double h = widest * (1 + fabs(at->point[j]));
    const double distances[] = {h, -h, h / 10, -h / 10, h / 100, -h / 100};
    double f[SS_COUNT(distances)], error = INFINITY;
    values_along(at, j, distances, SS_COUNT(f), f);
    for (int k = 0; k < SS_COUNT(f); k += 2) {
        const double slope = (f[k] - f[k + 1]) / (2 * distances[k]);
        error = fmin(error, fabs(slope - at->gradient[j]) / (fabs(slope) + scale));
    }
    return error;
}

/* Where a loss saturates, its gradient is lost in the rounding of `value`. The median over some
 * test points says how large those terms are. */
static double typical_slope(const ss_instance *instance)
{
    enum { POINTS = 9 };
    SS_SCRATCH(scratch);
    ss_test_point *at = ss_test_point_new(instance, &scratch);
    double lengths[POINTS];
    for (int number = 0; number < POINTS; number++) {
        ss_test_point_next(at, number);
        ss_test_gradient(at, at->point, at->gradient);
        lengths[number] = fmax(ss_length(at->gradient, at->size), 0);
    }
    return gsl_stats_median(lengths, 1, POINTS);
}

/* At several widths, so that neither a kink nearby nor rounding passes for a fault. A large point
 * shares its coordinates out among the test points, and a very large one an even sample of them. */
static void test_gradient(ss_test_point *at, int number, double typical, evidence *seen)
{
    const bool are_many = at->size > MANY_COORDINATES;
    const int every =
        1 + at->size / (are_many ? MANY_COORDINATES / SS_TEST_POINTS : SS_TEST_POINTS / 2);
    const int first = are_many ? (int)((long)number * every / SS_TEST_POINTS) : number / 2 % every;
    ss_test_gradient(at, at->point, at->gradient);
    double scale = 1e-3 * ss_length(at->gradient, at->size) + 1e-6 * typical + 1e-9;
    for (int j = first; j < at->size; j += every) {
        double error = error_of_slope(at, j, 1e-2, scale);
        if (error > 1e-7)
            error = fmin(error, error_of_slope(at, j, 1e-5, scale));
        if (error > 1e-7)
            error = fmin(error, beyond_both_sides(at, j) / (fabs(at->gradient[j]) + scale));
        if (error > seen->gradient_error) {
            seen->gradient_error = error;
            seen->wrong_coordinate = j;
        }
    }
}

/* The least curvature of sign times f on one side. */
static double least_curvature(ss_test_point *at, int first, int end, double sign)
{
    double widest = fabs(ss_test_curvature(at, first, end, 0));
    return sign * ss_test_curvature(at, first, end, sign * 1.5 * widest);
}

static void test_constants(ss_test_point *at, ss_constants *seen)
{
    int x_size = at->instance->x_size;
    seen->beta = fmax(seen->beta, fabs(ss_test_curvature(at, 0, at->size, 0)));
    seen->mu_x = fmin(seen->mu_x, least_curvature(at, 0, x_size, 1));
    seen->mu_y = fmin(seen->mu_y, least_curvature(at, x_size, at->size, -1));
    double value = ss_test_value(at, at->point);
    ss_test_gradient(at, at->point, at->gradient);
    seen->M = fmax(seen->M, fabs(value));
    seen->f_min = fmin(seen->f_min, value);
    seen->L = fmax(seen->L, fmax(ss_length(at->gradient, x_size),
                                 ss_length(at->gradient + x_size, at->size - x_size)));
}

static double relative_difference(double a, double b, double scale)
{
    return fabs(a - b) / (fabs(a) + fabs(b) + scale + 1e-300);
}

static void reflect(const double *normal, int dim, double *v)
{
    double along = ss_inner_product(normal, v, dim) / ss_inner_product(normal, normal, dim);
    for (int j = 0; j < dim; j++)
        v[j] -= 2 * along * normal[j];
}

/* Reflections generate all rotations. This changes the test point. */
static double anisotropy(ss_test_point *at, double *normal)
{
    const ss_shape *shape = &at->instance->shape;
    double before = ss_test_value(at, at->point), *v = at->point;
    const int rotating = shape->dim - ss_fixed_features(shape);
    ss_normals(&at->random, normal, rotating);
    reflect(normal, rotating, at->z);
    for (ss_side side = SS_X; side <= SS_Y; side++) {
        const ss_part *parts = side == SS_X ? shape->x : shape->y;
        for (int i = 0; i < SS_MAX_PARTS && parts[i].size != 0; i++) {
            if (parts[i].size == SS_DIM)
                reflect(normal, rotating, v);
            v += parts[i].size == SS_DIM ? shape->dim : parts[i].size;
        }
    }
    return relative_difference(before, ss_test_value(at, at->point), 1);
}

/* How far f is, along the ray through `v`, from a polynomial of that degree (1 or 2). */
static double nonlinearity(const ss_test_point *at, double *v, int size, int degree, double *saved)
{
    static const double differences[][4] = {{1, -2, 1, 0}, {1, -3, 3, -1}};
    double sum = 0, scale = 1;
    memcpy(saved, v, size * sizeof *v);
    for (int k = 0; k < 4; k++) {
        for (int j = 0; j < size; j++)
            v[j] = saved[j] * k / 3;
        double value = ss_test_value(at, at->point);
        sum += differences[degree - 1][k] * value;
        scale += fabs(value);
    }
    return fabs(sum) / scale;
}

/* How f at a point changes when another is in the lane before it. */
static double crosstalk(const ss_test_point *at, double *pair)
{
    const ss_source *source = &at->instance->source;
    const ss_rows row = {1, source->dim, source->width, .values = at->z};
    double alone, beside[2];
    for (int j = 0; j < at->size; j++) {
        pair[j] = -at->point[j] / 2;
        pair[at->size + j] = at->point[j];
    }
    at->oracle->row_values(at->instance, &row, at->point, 1, &alone);
    at->oracle->row_values(at->instance, &row, pair, 2, beside);
    return relative_difference(alone, beside[1], 0);
}

static double standard_errors(const double *values, int count, double expected)
{
    const double mean = gsl_stats_mean(values, 1, count);
    const double error = gsl_stats_sd_m(values, 1, count, mean) / sqrt(count);
    return fabs(mean - expected) / (error + 1e-9 * fabs(expected) + 1e-300);
}

/* A sampler's draws against the mean and the variance that the problem gives for them. */
static void test_moments(ss_test_point *at, evidence *seen)
{
    SS_SCRATCH(scratch);
    const ss_instance *instance = at->instance;
    const int count = (int)fmax(200, fmin(20000, 4e6 / at->size));
    double *values = SS_NEW(&scratch, double, count);
    const double mean = at->oracle->value(instance, at->point, instance->source.mean);
    for (int i = 0; i < count; i++) {
        ss_source_draw(&instance->source, &at->random, at->z);
        values[i] = ss_test_value(at, at->point) - mean;
    }
    /* Draws that are all alike, as those of a rare event may be, refute nothing. */
    if (gsl_stats_sd(values, 1, count) <= 1e-12 * fabs(mean))
        return;
    seen->mean_error = fmax(seen->mean_error, standard_errors(values, count, 0));
    for (int i = 0; i < count; i++)
        values[i] *= values[i];
    seen->variance_error = fmax(
        seen->variance_error,
        standard_errors(values, count, instance->problem->variance(instance->params, at->point)));
}

/* For SS_EXACT_MEAN, a problem's own measures are handed the mean of z in place of the rows. This
 * is how far that moves them on some draws. */
static double measure_error(const ss_test_point *at, int32_t seed)
{
    enum { DRAWS = 16 };
    SS_SCRATCH(scratch);
    const ss_instance *instance = at->instance;
    ss_source source = instance->source;
    source.n = DRAWS;
    ss_sample sample;
    ss_sample_draw(&sample, &source, seed, 0, &(ss_interrupt){0}, &scratch, &scratch);
    const ss_weighted_rows draws = ss_evenly_weighted(*sample.table, &scratch),
                           mean = ss_sample_rows(&sample, &source, SS_SAMPLED_ROWS, &scratch);
    const double *x = at->point, *y = x + instance->x_size;
    double error = 0;
    for (const ss_measure *m = instance->problem->measures; m->name; m++) {
        const double on_draws = m->compute(instance->params, x, y, draws.rows, draws.weight);
        const double on_mean = m->compute(instance->params, x, y, mean.rows, mean.weight);
        error = fmax(error, relative_difference(on_draws, on_mean, 1));
    }
    return error;
}

static evidence gather_evidence(const ss_instance *instance, ss_effort effort)
{
    enum { QUICK_POINTS = 8, POINTS_FOR_MOMENTS = 2 };
    SS_SCRATCH(scratch);
    ss_test_point *at = ss_test_point_new(instance, &scratch);
    double *spare = SS_NEW(&scratch, double, 2 * at->size + instance->source.width);
    evidence seen = {.constants = {NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN},
                     .mean_error = NAN,
                     .variance_error = NAN};
    const double typical = effort == SS_THOROUGH ? typical_slope(instance) : 0;
    for (int number = 0; number < (effort == SS_QUICK ? QUICK_POINTS : SS_TEST_POINTS); number++) {
        ss_test_point_next(at, number);
        if (effort == SS_THOROUGH)
            test_gradient(at, number, typical, &seen);
        if (number >= POINTS_IF_MANY && at->size > MANY_COORDINATES)
            continue;
        if (effort == SS_THOROUGH)
            test_constants(at, &seen.constants);
        if (effort == SS_THOROUGH && !instance->source.rows && number < POINTS_FOR_MOMENTS)
            test_moments(at, &seen);
        if (instance->problem->data == SS_EXACT_MEAN && instance->problem->measures)
            seen.measure_error = fmax(seen.measure_error, measure_error(at, number));
        seen.crosstalk = fmax(seen.crosstalk, crosstalk(at, spare));
        seen.bend = fmax(seen.bend, nonlinearity(at, at->point, at->size, 2, spare));
        seen.nonaffinity =
            fmax(seen.nonaffinity, nonlinearity(at, at->z, instance->shape.dim, 1, spare));
        seen.anisotropy = fmax(seen.anisotropy, anisotropy(at, spare));
    }
    return seen;
}

ss_finding ss_claim_at_most(const char *name, double claimed, double seen, double slack,
                            const char *remark)
{
    return (ss_finding){name, claimed, seen, !(seen > claimed + slack), .remark = remark};
}

static ss_finding at_least(const char *name, double claimed, double seen, double slack,
                           const char *remark)
{
    return (ss_finding){name, claimed, seen, !(seen < claimed - slack), .remark = remark};
}

ss_findings ss_check_problem(const ss_instance *instance, ss_effort effort, ss_arena *arena)
{
    const ss_instance narrow = ss_narrowed_instance(instance, arena);
    instance = &narrow;
    evidence e = gather_evidence(instance, effort);
    const ss_problem *problem = instance->problem;
    const ss_constants *c = &instance->shape.constants, *seen = &e.constants;
    double slack = 1e-5 * seen->beta; /* of finite differences */
    ss_finding all[14] = {
        ss_claim_at_most("gradient", 1e-5, e.gradient_error, 0,
                         ss_arena_printf(arena, "the derivative by %s differs from that of `value`",
                                         ss_coordinate_name(instance, e.wrong_coordinate, arena))),
        at_least("mu_x", c->mu_x, seen->mu_x, slack, "f is less convex in x than that"),
        at_least("mu_y", instance->y_size > 0 ? c->mu_y : NAN, seen->mu_y, slack,
                 "f is less concave in y than that"),
        ss_claim_at_most("beta", c->beta, seen->beta, slack,
                         "the gradient changes faster than that"),
        ss_claim_at_most("L", c->L, seen->L, 1e-9 * seen->L, "a gradient is longer than that"),
        ss_claim_at_most("M", c->M, seen->M, 1e-9 * seen->M, "|f| is larger than that"),
        at_least("f_min", c->f_min, seen->f_min, 1e-9 * seen->M, "f is lower than that"),
    };
    int count = 7;
    all[1].why_absent = instance->shape.why_no_mu[SS_X];
    all[2].why_absent = instance->y_size > 0 ? instance->shape.why_no_mu[SS_Y] : "there is no y";
    all[3].why_absent = instance->shape.why_no_beta;
    all[count++] = ss_claim_at_most("lanes", 0, e.crosstalk, 0, "f in one lane depends on another");
    if (instance->shape.isotropic && instance->shortcuts)
        all[count++] =
            ss_claim_at_most("isotropic", 1e-9, e.anisotropy, 0, "f changes under a rotation");
    if (problem->is_quadratic && instance->shortcuts)
        all[count++] =
            ss_claim_at_most("is_quadratic", 1e-9, e.bend, 0, "f is not quadratic in (x, y)");
    if (problem->data == SS_EXACT_MEAN) {
        all[count++] = ss_claim_at_most("affine", 1e-9, e.nonaffinity, 0, "f is not affine in z");
        all[count++] =
            ss_claim_at_most("mean", 8, e.mean_error, 0, "the draws of `sample` have another mean");
        all[count++] = ss_claim_at_most("variance", 8, e.variance_error, 0,
                                        "f has another variance over the draws");
    }
    if (problem->data == SS_EXACT_MEAN && problem->measures)
        all[count++] = ss_claim_at_most("measures", 1e-9, e.measure_error, 0,
                                        "one needs more than the mean of z, so use SS_RAW_ROWS");
    return (ss_findings){ss_arena_copy(arena, all, count, sizeof *all), count};
}
