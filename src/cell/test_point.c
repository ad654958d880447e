#include "cell/test_point.h"

#include "base/cpu.h"
#include "domain/domain.h"

#include <math.h>
#include <string.h>

static void scale(double *v, int size, double factor)
{
    for (int j = 0; j < size; j++)
        v[j] *= factor;
}

ss_test_point *ss_test_point_new(const ss_instance *instance, ss_arena *arena)
{
    ss_test_point *at = SS_NEW(arena, ss_test_point, 1);
    size_t size = instance->x_size + instance->y_size;
    double *v = SS_NEW(arena, double, 5 * size + instance->source.width);
    *at = (ss_test_point){instance,
                          SS_FOR_THIS_CPU(ss_oracle),
                          .size = (int)size,
                          .point = v,
                          .moved = v + size,
                          .direction = v + 2 * size,
                          .gradient = v + 3 * size,
                          .other = v + 4 * size,
                          .z = v + 5 * size};
    ss_random_start(&at->random, (ss_stream){.purpose = SS_FOR_PROBES});
    return at;
}

static void draw_part(ss_random *random, const ss_part *part, bool outermost, double *v)
{
    for (int j = 0; j < part->size; j++)
        v[j] = part->set == SS_SIMPLEX ? -log(ss_uniform(random)) : ss_normal(random);
    if (part->set == SS_BALL && isfinite(part->radius)) {
        double length = part->radius * (outermost ? 1 : ss_uniform(random));
        scale(v, part->size, length / fmax(ss_length(v, part->size), 1e-300));
    } else if (part->set == SS_BOX && isfinite(part->high - part->low)) {
        for (int j = 0; j < part->size; j++)
            v[j] =
                part->low + (part->high - part->low) * (outermost ? v[j] > 0 : ss_uniform(random));
    } else if (part->set == SS_SIMPLEX && !outermost) {
        double sum = 0;
        for (int j = 0; j < part->size; j++)
            sum += v[j];
        scale(v, part->size, 1 / sum);
    }
}

void ss_test_point_next(ss_test_point *at, int number)
{
    const ss_instance *instance = at->instance;

    ss_domain domain = ss_domain_of(&instance->shape, instance->shape.dim);
    double *v = at->point;
    for (const ss_region *region = domain.side; region < domain.side + SS_SIDES; region++)
        for (int i = 0; i < region->part_count; v += region->parts[i++].size)
            draw_part(&at->random, &region->parts[i], number % 2, v);
    at->oracle->project(instance, at->point);
    ss_source_draw(&instance->source, &at->random, at->z);
}

double ss_test_value(const ss_test_point *at, const double *point)
{
    return at->oracle->value(at->instance, point, at->z);
}

void ss_test_gradient(const ss_test_point *at, const double *point, double *out)
{
    at->oracle->gradient(at->instance, point, at->z, SS_SUMMED, out);
}

double ss_test_curvature(ss_test_point *at, int first, int end, double shift)
{
    enum { ROUNDS = 12 };
    int size = end - first;
    double *direction = at->direction + first, curvature = shift;
    double reach = 1e-6 * (1e-3 + ss_length(at->point, at->size));
    ss_test_gradient(at, at->point, at->gradient);
    memcpy(at->moved, at->point, at->size * sizeof(double));
    ss_normals(&at->random, direction, size);
    for (int round = 0; round < ROUNDS && ss_length(direction, size) > 0; round++) {
        scale(direction, size, 1 / ss_length(direction, size));
        for (int j = 0; j < size; j++)
            at->moved[first + j] = at->point[first + j] + reach * direction[j];
        double *product = at->other + first;
        ss_test_gradient(at, at->moved, at->other);
        for (int j = 0; j < size; j++)
            product[j] = (product[j] - at->gradient[first + j]) / reach - shift * direction[j];
        /* Across a kink only the quotient is a curvature that f really has. */
        double quotient = ss_inner_product(product, direction, size);
        curvature = shift != 0 ? shift + quotient : copysign(ss_length(product, size), quotient);
        memcpy(direction, product, size * sizeof(double));
    }
    return curvature;
}

const char *ss_coordinate_name(const ss_instance *instance, int j, ss_arena *arena)
{
    bool in_x = j < instance->x_size;
    return ss_arena_printf(arena, "%c[%d]", in_x ? 'x' : 'y', in_x ? j : j - instance->x_size);
}

/* The first coordinate in which this way of collecting the gradient differs from summing, or -1. */
static int first_difference(const ss_test_point *at, ss_gradient_way way)
{
    ss_test_gradient(at, at->point, at->gradient);
    at->oracle->gradient(at->instance, at->point, at->z, way, at->other);
    for (int j = 0; j < at->size; j++)
        if (at->other[j] != at->gradient[j] && !isnan(at->gradient[j]))
            return j;
    return -1;
}

bool ss_probe_puts(const ss_instance *instance, ss_error *error)
{
    SS_SCRATCH(scratch);
    const ss_problem *problem = instance->problem;
    ss_test_point *at = ss_test_point_new(instance, &scratch);
    for (int number = 0; number < 4; number++) {
        ss_test_point_next(at, number);
        int j = first_difference(at, SS_WRITTEN_APART);
        if (j >= 0)
            return ss_refuse(
                error, "the gradient of %s must put each component once, but puts that of %s %s",
                problem->name, ss_coordinate_name(instance, j, &scratch),
                isnan(at->other[j]) ? "nowhere" : "more often");
        j = problem->reads_before_puts ? first_difference(at, SS_WRITTEN_OVER_POINT) : -1;
        if (j >= 0)
            return ss_refuse(error,
                             "%s says reads_before_puts, but its derivative by %s reads a "
                             "coordinate already put",
                             problem->name, ss_coordinate_name(instance, j, &scratch));
    }
    return true;
}

double ss_estimate_smoothness(const ss_instance *instance)
{
    SS_SCRATCH(scratch);
    ss_test_point *at = ss_test_point_new(instance, &scratch);
    /* On a network each point takes as long as a hundred updates. */
    const double points = instance->shape.rows_at_once ? fmax(2e4 / at->size, 2) : INFINITY;
    double largest = 0;
    for (int number = 0; number < fmin(points, SS_TEST_POINTS); number++) {
        ss_test_point_next(at, number);
        largest = fmax(largest, fabs(ss_test_curvature(at, 0, at->size, 0)));
    }
    double digit = pow(10, floor(log10(largest * 1.01)) - 1);
    return largest > 0 ? ceil(largest * 1.01 / digit) * digit : 0;
}
