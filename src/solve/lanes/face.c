#include "solve/lanes/face.h"

#include "base/lanes/vectors.h"

#include <float.h>
#include <saddlesweep/simplex.h>

static ss_lanes press_on_ball(const ss_part *ball, const ss_lanes *point, ss_lanes norm,
                              ss_lanes *residual)
{
    ss_mask touches = norm >= ball->radius * (1 - (8 + sqrt(ball->size)) * DBL_EPSILON);
    if (!ss_any(touches))
        return ss_all(0.0);
    ss_lanes outwards = -ss_dot(residual, point, ball->size) / (norm * norm);
    ss_lanes multiplier = ss_select(touches & (outwards > 0), outwards, 0.0);
    ss_add_scaled(residual, residual, multiplier, point, ball->size);
    return multiplier;
}

static ss_mask press_on_box(const ss_part *box, const ss_lanes *point, ss_lanes *residual)
{
    ss_mask any = {0};
    for (int j = 0; j < box->size; j++) {
        ss_mask held = ((point[j] <= box->low) & (residual[j] > 0)) |
                       ((point[j] >= box->high) & (residual[j] < 0));
        residual[j] = ss_select(held, 0.0, residual[j]);
        any |= held;
    }
    return any;
}

/* The sum's constraint takes up the mean of the coordinates that are free: those above 0, and those
 * at 0 whose field is below that mean. */
static ss_mask press_on_simplex(int size, const ss_lanes *point, ss_lanes *residual)
{
    for (int j = 0; j < size; j++)
        residual[j] = -residual[j];
    const ss_lanes level = ss_simplex_level(residual, size, 0, point, -INFINITY);
    for (int j = 0; j < size; j++)
        residual[j] = ss_select((point[j] <= SS_NEARLY_ZERO) & (residual[j] < level), 0.0,
                                level - residual[j]);
    return ss_abs(level) > 0;
}

void ss_find_face(ss_face *face, const ss_lanes *field)
{
    face->held = (ss_mask){0};
    for (int b = 0; b < face->blocks.count; b++) {
        const ss_block *block = &face->blocks.block[b];
        const ss_part *part = block->part;
        const ss_lanes *point = face->point + block->start;
        ss_lanes *residual = face->residual + block->start;
        ss_assign(residual, field + block->start, part->size);
        face->point_norm[b] = ss_norm(point, part->size);
        face->field_norm[b] = ss_norm(residual, part->size);
        face->multiplier[b] = ss_all(0.0);
        if (part->set == SS_BALL)
            face->multiplier[b] = press_on_ball(part, point, face->point_norm[b], residual);
        else if (part->set == SS_BOX)
            face->held |= press_on_box(part, point, residual);
        else if (part->set == SS_SIMPLEX)
            face->held |= press_on_simplex(part->size, point, residual);
        face->held |= face->multiplier[b] > 0;
        face->residual_norm[b] = ss_norm(residual, part->size);
    }
}

static void project_on_simplex_face(int size, const ss_lanes *point, const ss_lanes *residual,
                                    ss_lanes *v)
{
    ss_lanes sum = {0}, count = {0};
    for (int j = 0; j < size; j++) {
        ss_mask held = (point[j] <= SS_NEARLY_ZERO) & (residual[j] == 0);
        sum += ss_select(held, 0.0, v[j]);
        count += ss_select(held, 0.0, 1.0);
    }
    for (int j = 0; j < size; j++)
        v[j] =
            ss_select((point[j] <= SS_NEARLY_ZERO) & (residual[j] == 0), 0.0, v[j] - sum / count);
}

void ss_project_on_face(const ss_face *face, int b, ss_lanes *v)
{
    const ss_block *block = &face->blocks.block[b];
    const ss_part *part = block->part;
    const ss_lanes *point = face->point + block->start, *residual = face->residual + block->start;
    ss_mask on_sphere = face->multiplier[b] > 0;
    if (ss_any(on_sphere)) {
        ss_lanes along = ss_dot(v, point, part->size) / (face->point_norm[b] * face->point_norm[b]);
        ss_add_scaled(v, v, ss_select(on_sphere, -along, 0.0), point, part->size);
    }
    for (int j = 0; part->set == SS_BOX && j < part->size; j++)
        v[j] = ss_select(((point[j] <= part->low) | (point[j] >= part->high)) & (residual[j] == 0),
                         0.0, v[j]);
    if (part->set == SS_SIMPLEX)
        project_on_simplex_face(part->size, point, residual, v);
}
