#include "solve/memory.h"

#include "margin/solver.h"
#include "solve/work.h"

#include <math.h>

/* Beyond a small size, a Hessian costs more than Newton's method, where that can replace it. */
bool ss_affords_closed_forms(const ss_instance *instance, int size, bool is_convex)
{
    enum { LARGEST_IF_CONVEX = 32, LARGEST = 2048 };
    return instance->shortcuts && (!instance->problem->is_quadratic || !instance->shape.rows ||
                                   size <= (is_convex ? LARGEST_IF_CONVEX : LARGEST));
}

/* In vectors of lanes, as is the next. */
static double hessians(const ss_instance *instance, double size)
{
    const ss_closed_forms *closed = &instance->problem->closed;
    const ss_shape *shape = &instance->shape;
    if (!instance->problem->is_quadratic || !shape->rows)
        return 0;
    bool is_convex = shape->constants.mu_x >= 0 && shape->constants.mu_y >= 0;
    if ((closed->best_x || closed->best_y || closed->saddle) &&
        ss_affords_closed_forms(instance, (int)size, is_convex))
        return 7 * size;
    return (3 * ss_prefers_hessian(instance, shape->dim, shape->rows->count) +
            ss_prefers_shared_hessian(instance) / 2.0) *
           size;
}

static double work_vectors(const ss_instance *instance)
{
    enum { OF_NEWTON = 11, OF_LEAST_NORM_OR_LOCAL_SEARCH = 4 };
    const ss_constants *c = &instance->shape.constants;
    return OF_NEWTON + (c->mu_x > 0 && c->mu_y > 0 ? 0 : OF_LEAST_NORM_OR_LOCAL_SEARCH);
}

double ss_solve_bytes(const ss_instance *instance, int width)
{
    const ss_rows *rows = instance->shape.rows;
    double size = instance->x_size + instance->y_size;
    double order = 3 * fmin(size, SS_INTERIOR_POINT_LARGEST_SIZE); /* two bounds on a coordinate */
    double own = instance->problem->solve && rows ? ss_margin_solver_bytes(rows, rows->count) : 0;
    return own + 8.0 * width *
                     ((work_vectors(instance) + hessians(instance, size)) * size + order * order);
}
