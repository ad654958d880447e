#include "cell/oracle.h"

#include "base/cpu.h"
#include "base/lanes/vectors.h"
#include "domain/lanes/project.h"

#include <saddlesweep/pass.h>

static int size_of(const ss_instance *instance)
{
    return instance->x_size + instance->y_size;
}

static ss_lanes *in_all_lanes(const ss_instance *instance, const double *point, ss_arena *arena)
{
    ss_lanes *lanes = SS_NEW(arena, ss_lanes, size_of(instance));
    ss_set_all_lanes(lanes, point, size_of(instance));
    return lanes;
}

static void values_along(const ss_instance *instance, const double *point, const double *z, int j,
                         const double *distances, int count, double *values)
{
    SS_SCRATCH(scratch);
    ss_lanes *at = in_all_lanes(instance, point, &scratch);
    const ss_row row = {instance->shape.dim, 1, .source = &z};
    for (int first = 0; first < count; first += SS_WIDTH) {
        for (int lane = 0; lane < SS_WIDTH; lane++)
            at[j][lane] = point[j] + distances[first + lane < count ? first + lane : first];
        const ss_lanes all =
            instance->problem->kernels->value(instance->params, at, at + instance->x_size, &row);
        for (int lane = 0; lane < SS_WIDTH && first + lane < count; lane++)
            values[first + lane] = all[lane];
    }
}

static double value(const ss_instance *instance, const double *point, const double *z)
{
    double there;
    values_along(instance, point, z, 0, (double[]){-0.0}, 1, &there);
    return there;
}

static void gradient(const ss_instance *instance, const double *point, const double *z,
                     ss_gradient_way way, double *out)
{
    SS_SCRATCH(scratch);
    int size = size_of(instance);
    ss_lanes *at = in_all_lanes(instance, point, &scratch),
             *zero = SS_NEW(&scratch, ss_lanes, size);
    ss_lanes *apart = SS_NEW(&scratch, ss_lanes, size);
    for (int j = 0; j < size; j++)
        apart[j] = ss_all((double)NAN);
    ss_pass pass = {instance->x_size, at, zero,
                    way == SS_SUMMED          ? zero
                    : way == SS_WRITTEN_APART ? apart
                                              : at,
                    .factor = {1, 1}};
    instance->problem->kernels->pass(instance->params,
                                     &(ss_row){instance->shape.dim, 1, .source = &z}, &pass);
    ss_get_lane(out, pass.out, 0, size);
}

static void project(const ss_instance *instance, double *point)
{
    SS_SCRATCH(scratch);
    ss_lanes *lanes = in_all_lanes(instance, point, &scratch);
    ss_domain domain = ss_domain_of(&instance->shape, instance->shape.dim);
    ss_project_point(&domain, lanes);
    ss_get_lane(point, lanes, 0, domain.size);
}

static void row_values(const ss_instance *instance, const ss_rows *rows, const double *points,
                       int count, double *values)
{
    SS_SCRATCH(scratch);
    const size_t size = size_of(instance);
    ss_lanes *at = SS_NEW(&scratch, ss_lanes, size), *all = SS_NEW(&scratch, ss_lanes, rows->count);
    for (int first = 0; first < count; first += SS_WIDTH) {
        const int lanes = count - first < SS_WIDTH ? count - first : SS_WIDTH;
        for (int lane = 0; lane < lanes; lane++)
            ss_set_lane(at, lane, points + (first + lane) * size, size);
        instance->problem->kernels->batch_values(instance->params, at, at + instance->x_size,
                                                 &(ss_batch){rows, .count = rows->count}, 0,
                                                 rows->count, all);
        for (int lane = 0; lane < lanes; lane++)
            ss_get_lane(values + (size_t)(first + lane) * rows->count, all, lane, rows->count);
    }
}

const ss_oracle SS_OF_THIS_PATH(ss_oracle) = {value, gradient, project, values_along, row_values};
