#include "measure/lanes/bounded.h"

#include "base/lanes/vectors.h"
#include "cell/curvature.h"

#include <float.h>

/* The declared constants are worst cases over the whole set, far too large on unscaled data. So a
 * bound above this is replaced by one from the slopes at hand, at the cost of more passes. */
static const double NEGLIGIBLE = 1e-9;

static const double SPACING = 1e-6; /* of a difference, as a share of the point */
static const double SAFETY = 100;

ss_lanes ss_rounding_of(const ss_context *context, ss_lanes size_of_terms)
{
    return (4 + sqrt(context->domain.size)) * DBL_EPSILON * size_of_terms;
}

/* A generous estimate of the rows' slopes, from a difference on the first few. Unlike a sample's,
 * those are the same whatever the other lanes hold. */
static ss_lanes measured_slope(const ss_context *context, const ss_lanes *point, ss_lanes norm)
{
    enum { ROWS = 32 };
    SS_SCRATCH(arena);
    const ss_instance *instance = context->instance;
    const ss_rows *rows = instance->shape.rows;
    const ss_batch batch = {rows, .count = rows->count < ROWS ? rows->count : ROWS};
    ss_lanes *moved = SS_NEW(&arena, ss_lanes, context->domain.size), values[2][ROWS],
             largest = {0};
    for (int j = 0; j < context->domain.size; j++)
        moved[j] = point[j] +
                   SPACING * ss_scattered_sign(j) * (ss_abs(point[j]) + 1.0 / context->domain.size);
    for (int k = 0; k < 2; k++) {
        const ss_lanes *at = k ? moved : point;
        instance->problem->kernels->batch_values(instance->params, at, at + instance->x_size,
                                                 &batch, 0, batch.count, values[k]);
    }
    for (int i = 0; i < batch.count; i++)
        largest = ss_max(ss_abs(values[1][i] - values[0][i]), largest);
    return SAFETY * largest / (SPACING * (1 + norm));
}

/* Beta is the worst case over the whole set, which for an exponential is absurd. So
 * where `effect` times it matters, the curvature is that which the slopes at hand suggest. */
static ss_lanes curvature_near(const ss_context *context, const ss_lanes *point, ss_lanes effect)
{
    const ss_instance *instance = context->instance;
    const ss_lanes worst = ss_all(instance->smoothness);
    const ss_mask matters = worst * effect > NEGLIGIBLE;
    if (!ss_any(matters) || !instance->shape.rows || instance->problem->is_quadratic)
        return worst;
    const ss_lanes norm = ss_norm(point, context->domain.size);
    const ss_lanes near = measured_slope(context, point, norm) / (1 + norm);
    return ss_select(matters & (SAFETY * near < worst), near, worst);
}

ss_lanes ss_size_of_slopes(const ss_context *context, const ss_lanes *point, ss_lanes norm)
{
    const ss_lanes effect = ss_rounding_of(context, norm * (1 + norm));
    return ss_min(curvature_near(context, point, effect) * norm,
                  context->instance->shape.constants.L);
}

/* A value is a sum of terms about as large as itself, or as |v| times a slope, but at most M. A
 * smooth loss has little slope near its least value. */
ss_lanes ss_rounding_of_value(const ss_context *context, ss_lanes value, const ss_lanes *point)
{
    const ss_shape *shape = &context->instance->shape;
    const ss_lanes norm = ss_norm(point, context->domain.size);
    ss_lanes slope = ss_size_of_slopes(context, point, norm);
    if (ss_is_smooth(shape) && shape->constants.f_min == 0 && context->instance->y_size == 0)
        slope = ss_min(slope, ss_sqrt(2 * context->instance->smoothness * ss_abs(value)) +
                                  SPACING * slope);
    return ss_rounding_of(context, ss_abs(value) + ss_min(norm * slope, shape->constants.M));
}

static ss_lanes effect_anywhere(const ss_instance *instance, ss_lanes distance)
{
    return ss_select(distance == 0, 0.0,
                     fmin(M_SQRT2 * instance->shape.constants.L, INFINITY) * distance);
}

/* A slope at hand needs f to be smooth, or an estimate of its curvature to be all that there is. */
static bool is_worth_tightening(const ss_instance *instance, ss_lanes bound)
{
    return ss_any(bound > NEGLIGIBLE) &&
           (ss_is_smooth(&instance->shape) || !isfinite(instance->shape.constants.L));
}

static ss_lanes tighten(const ss_context *context, const ss_lanes *point, ss_lanes bound,
                        ss_lanes slope, ss_lanes distance)
{
    slope += curvature_near(context, point, distance * distance) * distance;
    return ss_select(bound > NEGLIGIBLE, ss_min(bound, slope * distance), bound);
}

ss_lanes ss_effect_of_move(ss_function *function, const ss_lanes *point, ss_lanes distance,
                           ss_lanes *scratch)
{
    const ss_instance *instance = function->context->instance;
    const ss_lanes bound = effect_anywhere(instance, distance);
    if (!is_worth_tightening(instance, bound))
        return bound;
    ss_field(function, point, scratch);
    return tighten(function->context, point, bound,
                   ss_norm(scratch, function->context->domain.size), distance);
}

/* How fast the gradient on one side changes with the other side. It is the same both ways. */
static ss_lanes coupling_at(ss_function *function, const ss_region *free, const ss_region *fixed,
                            const ss_lanes *point, const ss_lanes *field)
{
    SS_SCRATCH(arena);
    const int size = function->context->domain.size;
    ss_lanes *probe = ss_arena_copy(&arena, point, size, sizeof *point);
    ss_lanes *probed_field = SS_NEW(&arena, ss_lanes, size);
    const ss_lanes spacing = SPACING * (1 + ss_norm(point, size));
    for (int j = fixed->start; j < fixed->start + fixed->size; j++)
        probe[j] += ss_scattered_sign(j) * spacing;
    ss_field(function, probe, probed_field);
    return ss_min(ss_distance(probed_field + free->start, field + free->start, free->size) /
                      spacing,
                  function->context->instance->smoothness);
}

/* By Danskin's theorem the optimum changes at the slope in the fixed side, which varies as the
 * response moves. With no modulus to hold it, the response may jump by twice the point's size. */
ss_lanes ss_effect_on_optimum(ss_function *function, ss_side free, const ss_lanes *point,
                              ss_lanes distance, ss_lanes *scratch)
{
    const ss_instance *instance = function->context->instance;
    const ss_domain *domain = &function->context->domain;
    const ss_region *fixed = &domain->side[free == SS_X ? SS_Y : SS_X];
    const ss_lanes bound = effect_anywhere(instance, distance);
    if (!is_worth_tightening(instance, bound))
        return bound;
    ss_field(function, point, scratch);
    if (domain->side[free].size == 0)
        return tighten(function->context, point, bound, ss_norm(scratch, domain->size), distance);
    const double modulus = ss_modulus(&instance->shape, free);
    ss_lanes coupling = ss_all(instance->smoothness);
    ss_lanes reach = 2 * ss_min(1 + ss_norm(point, domain->size), domain->side[free].radius);
    if (modulus > 0)
        reach = ss_min(reach, coupling / modulus * distance);
    const ss_mask matters = coupling * reach * distance > NEGLIGIBLE;
    if (ss_any(matters))
        coupling = ss_select(
            matters, coupling_at(function, &domain->side[free], fixed, point, scratch), coupling);
    return tighten(function->context, point, bound,
                   ss_norm(scratch + fixed->start, fixed->size) + coupling * reach, distance);
}

/* One row's slope may be far from the mean's, by about beta times the scale of the point. Where
 * that matters, and the rows are not too many and too wide, each one's is taken. */
ss_lanes ss_effect_on_rows(ss_risk *population, const ss_lanes *point, ss_lanes distance,
                           ss_lanes *scratch)
{
    const double affordable = 1e8, large = 100 * NEGLIGIBLE;
    const ss_context *context = population->function.context;
    const ss_instance *instance = context->instance;
    const int size = context->domain.size;
    ss_lanes bound = effect_anywhere(instance, distance);
    if (!is_worth_tightening(instance, bound))
        return bound;
    const ss_lanes reach = (1 + ss_norm(point, size)) * distance;
    const ss_lanes spread = curvature_near(context, point, reach) * reach;
    bound = ss_select(
        bound > NEGLIGIBLE,
        ss_min(bound, ss_effect_of_move(&population->function, point, distance, scratch) + spread),
        bound);
    const ss_rows *rows = instance->shape.rows;
    const ss_mask matters = (bound > large) & ss_is_finite(distance);
    if (!ss_any(matters) || !rows || (double)rows->count * size > affordable)
        return bound;
    const ss_lanes slope = ss_largest_row_slope(population, point, scratch);
    return ss_select(matters, tighten(context, point, bound, slope, distance), bound);
}
