#include "domain/lanes/project.h"

#include "base/lanes/vectors.h"

#include <saddlesweep/elementary.h>
#include <saddlesweep/simplex.h>

static ss_mask project_on_ball(ss_lanes *v, int size, double radius, ss_lanes squared_norm)
{
    ss_mask outside = squared_norm > radius * radius;
    if (!ss_any(outside))
        return outside;
    ss_lanes shrink =
        ss_select(ss_is_finite(squared_norm), radius / ss_sqrt(squared_norm), (double)NAN);
    ss_lanes scale = ss_select(outside, shrink, 1.0);
    for (int j = 0; j < size; j++)
        v[j] *= scale;
    return outside;
}

static ss_mask project_on_box(ss_lanes *v, int size, double low, double high)
{
    ss_mask outside = {0};
    for (int j = 0; j < size; j++) {
        outside |= (v[j] < low) | (v[j] > high);
        v[j] = ss_min(ss_max(v[j], low), high);
    }
    return outside;
}

/* Measuring from the largest keeps the digits when a step was huge. */
static ss_mask project_on_simplex(ss_lanes *v, int size)
{
    ss_lanes largest = v[0];
    for (int j = 1; j < size; j++)
        largest = ss_max(largest, v[j]);
    for (int j = 0; j < size; j++)
        v[j] -= largest;
    const ss_lanes level = ss_simplex_level(v, size, 1, NULL, -1);
    ss_mask moved = {0};
    for (int j = 0; j < size; j++) {
        const ss_lanes projected = ss_max(v[j] - level, 0.0);
        moved |= ss_abs(projected - (v[j] + largest)) > SS_NEARLY_ZERO;
        v[j] = projected;
    }
    return moved;
}

static ss_mask project_on_part(const ss_part *part, ss_lanes *v)
{
    switch (part->set) {
    case SS_BALL:
        return project_on_ball(v, part->size, part->radius, ss_dot(v, v, part->size));
    case SS_BOX:
        return project_on_box(v, part->size, part->low, part->high);
    case SS_SIMPLEX:
        return project_on_simplex(v, part->size);
    default:
        return (ss_mask){0};
    }
}

ss_mask ss_project(const ss_region *region, ss_lanes *point)
{
    ss_mask moved = {0};
    ss_lanes *v = point + region->start;
    for (int i = 0; i < region->part_count; v += region->parts[i++].size)
        moved |= project_on_part(&region->parts[i], v);
    return moved;
}

ss_mask ss_project_with_norm(const ss_region *region, ss_lanes squared_norm, ss_lanes *point)
{
    if (region->part_count > 1 || region->parts->set != SS_BALL)
        return ss_project(region, point);
    return project_on_ball(point + region->start, region->size, region->parts->radius,
                           squared_norm);
}

void ss_entropic_step(ss_lanes *out, const ss_lanes *base, double step, const ss_lanes *direction,
                      int size)
{
    const double least_weight = 1e-300; /* From 0 it could never grow again. */
    ss_lanes lowest = direction[0], sum = {0};
    for (int j = 1; j < size; j++)
        lowest = ss_min(lowest, direction[j]);
    for (int j = 0; j < size; j++) {
        out[j] = ss_max(base[j], least_weight) * ss_exp(step * (lowest - direction[j]));
        sum += out[j];
    }
    ss_lanes scale = 1 / sum;
    for (int j = 0; j < size; j++)
        out[j] *= scale;
}

ss_mask ss_mirror_step(const ss_region *region, ss_lanes *out, const ss_lanes *base, double step,
                       const ss_lanes *direction)
{
    ss_mask moved = {0};
    for (int i = 0, j = region->start; i < region->part_count; j += region->parts[i++].size) {
        const ss_part *part = &region->parts[i];
        if (part->set == SS_SIMPLEX) {
            ss_entropic_step(out + j, base + j, step, direction + j, part->size);
        } else {
            ss_add_scaled(out + j, base + j, ss_all(-step), direction + j, part->size);
            moved |= project_on_part(part, out + j);
        }
    }
    return moved;
}
