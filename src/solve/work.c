#include "solve/work.h"

#include "cell/curvature.h"
#include "cell/isotropy.h"

double ss_row_work(const ss_instance *instance, int dim)
{
    const ss_rows *rows = instance->shape.rows;
    bool sparse = rows && rows->start && dim == rows->dim;
    return sparse ? 3.0 * (double)rows->start[rows->count] / rows->count : dim;
}

bool ss_prefers_hessian(const ss_instance *instance, int dim, int rows)
{
    enum { LARGEST = 128 }; /* Beyond this the Hessians of all lanes overflow the cache. */
    double size = instance->x_size + instance->y_size - (instance->shape.dim - dim);
    double row = ss_row_work(instance, dim);
    bool fits = size <= LARGEST || size * size <= 2 * row; /* or the rows fit no better */
    return ss_has_affine_field(instance) && fits && size * size < rows * (row + 10);
}

bool ss_prefers_shared_hessian(const ss_instance *instance)
{
    enum { LARGEST = 1200 }; /* Making it then takes the passes of a few solves. */
    const ss_rows *rows = instance->shape.rows;
    double size = instance->x_size + instance->y_size;
    return ss_has_affine_field(instance) && size <= LARGEST &&
           size * size < rows->count * (ss_row_work(instance, rows->dim) + 10);
}

/* The closed form of a quadratic would ask for the Hessian in x too. */
bool ss_prefers_restriction(const ss_instance *instance, int dim)
{
    enum { FEWEST = 8 };
    const ss_problem *problem = instance->problem;
    const ss_shape *shape = &instance->shape;
    return ss_allows(instance, SS_RESTRICTION) && dim >= FEWEST && ss_is_linear_model(instance) &&
           ss_ignores_directions(instance) && shape->x[0].size == SS_DIM &&
           ss_rotating_parts_of(shape->x) == 1 && ss_is_concave(shape) &&
           !(problem->is_quadratic && problem->closed.best_y);
}
