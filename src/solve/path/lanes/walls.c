#include "solve/path/lanes/walls.h"

#include "base/numbers.h"

#include <saddlesweep/kinks.h>

typedef struct {
    double force, rate; /* and its derivative by the violation */
} push;

static push push_of(ss_walls walls, double violation)
{
    const ss_smoothing rounding = {walls.width};
    if (violation <= -SS_KINK_REACH * walls.width)
        return (push){0};
    return (push){walls.stiffness * ss_kink_relu(rounding, ss_all(violation))[0],
                  walls.stiffness * ss_kink_relu_slope(rounding, ss_all(violation))[0]};
}

/* On one coordinate, from both ends of its range. */
static push push_of_bounds(ss_walls walls, const ss_part *part, double v)
{
    if (part->set == SS_SIMPLEX) {
        const push up = push_of(walls, -v);
        return (push){-up.force, up.rate};
    }
    if (part->set != SS_BOX)
        return (push){0};
    const push up = push_of(walls, part->low - v), down = push_of(walls, v - part->high);
    return (push){down.force - up.force, down.rate + up.rate};
}

/* A constraint on the whole part, whose gradient is bend v + slope. */
typedef struct {
    push push;
    double bend, slope;
} joint_push;

static joint_push push_on_all(ss_walls walls, const ss_part *part, const double *v)
{
    if (part->set == SS_BALL && isfinite(part->radius)) {
        const double r = part->radius, square = ss_inner_product(v, v, part->size);
        return (joint_push){push_of(walls, (square - r * r) / (2 * r)), .bend = 1 / r};
    }
    if (part->set != SS_SIMPLEX)
        return (joint_push){0};
    double sum = -1;
    for (int j = 0; j < part->size; j++)
        sum += v[j];
    return (joint_push){{walls.stiffness_of_sum * sum, walls.stiffness_of_sum}, .slope = 1};
}

double ss_force_on_sum(ss_walls walls, const ss_block *block, const double *point)
{
    const joint_push all = push_on_all(walls, block->part, point + block->start);
    return all.slope * all.push.force;
}

bool ss_add_wall_forces(ss_walls walls, const ss_block *block, double multiplier,
                        const double *point, double *field)
{
    const joint_push all = push_on_all(walls, block->part, point + block->start);
    bool pushes = false;
    for (int j = block->start; j < block->end; j++) {
        const double force = multiplier + push_of_bounds(walls, block->part, point[j]).force +
                             all.push.force * (all.bend * point[j] + all.slope);
        field[j] += force;
        pushes |= force != 0;
    }
    return pushes;
}

void ss_add_wall_stiffness(ss_walls walls, const ss_block *block, const double *point, int first,
                           ss_symmetric *matrix)
{
    const joint_push all = push_on_all(walls, block->part, point + block->start);
    const double sign = block->side == SS_X ? 1 : -1;
    for (int i = block->start; i < block->end; i++) {
        double *row = ss_symmetric_row(matrix, i - first);
        row[i - first] +=
            sign * (push_of_bounds(walls, block->part, point[i]).rate + all.push.force * all.bend);
        const double factor = sign * all.push.rate * (all.bend * point[i] + all.slope);
        for (int j = i; factor != 0 && j < block->end; j++)
            row[j - first] += factor * (all.bend * point[j] + all.slope);
    }
}
