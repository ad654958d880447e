#include "cell/cell.h"

#include "cell/instance.h"
#include "cell/isotropy.h"
#include "cell/method.h"
#include "random/stream.h"

bool ss_cell_init(ss_cell *cell, const ss_cell_request *request, ss_cache *cache, ss_arena *arena,
                  ss_blame *blame, ss_error *error)
{
    *blame = (ss_blame){0};
    cell->recording = request->recording;
    cell->variables = request->variables;
    if (!ss_instance_init(&cell->instance, request, cache, arena, &blame->key, error))
        return false;
    blame->in_algorithm = true;
    return ss_method_init(cell, request, cache, arena, &blame->key, error);
}

const double *ss_own_start(const ss_instance *instance, int32_t seed, int n, ss_arena *arena)
{
    const ss_problem *problem = instance->problem;
    double *x = SS_NEW(arena, double, instance->x_size + instance->y_size),
           *y = x + instance->x_size;
    ss_random random;
    ss_random_start(&random, (ss_stream){seed, n, SS_FOR_START});
    if (problem->random_start)
        problem->random_start(instance->params, instance->shape.dim, &random, x, y);
    else
        problem->start(instance->params, instance->shape.dim, x, y);
    return x;
}

bool ss_spares_empty_columns(const ss_cell *cell)
{
    const ss_instance *instance = &cell->instance;
    const ss_algorithm *algorithm = cell->method.algorithm;
    return ss_is_linear_model(instance) && ss_ignores_directions(instance) &&
           (algorithm->isotropic || algorithm->is_descent_ascent || algorithm->coordinatewise) &&
           !ss_has_start(instance->problem) && !ss_is_noisy(cell);
}

const ss_instance *ss_measured_instance(const ss_cell *cell)
{
    const ss_instance *compact = cell->instance.compact;
    return compact && ss_spares_empty_columns(cell) ? compact : &cell->instance;
}
