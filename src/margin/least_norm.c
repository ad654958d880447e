/* Without a ridge there may be many solutions, and no modulus to bound the distance to any. The one
 * of least norm is the limit of the solutions as a ridge vanishes (Tikhonov). Near 0 that path is
 * straight, so it is extrapolated, and its bend is the error. */
#include "base/arena.h"
#include "base/cpu.h"
#include "base/numbers.h"
#include "margin/solver.h"

#include <math.h>
#include <string.h>

enum { STAGES = 8 };
static const double FIRST_RIDGE = 1e-3, SHRINK = 0.1;

static const double LARGEST_ERROR = 1e-4; /* of a stage that is of any use */

typedef struct {
    const ss_margin_model *model;
    const ss_inner *task;
    int size;
    ss_memory memory;
    const void *memo; /* of the last stage */
} path;

static ss_inner_result solve(const ss_margin_model *model, const ss_inner *task, double *point)
{
    return SS_FOR_THIS_CPU(ss_margin_solver)(model, task, point);
}

static bool is_flat(const ss_margin_model *model, const ss_inner *task, ss_side side)
{
    return side == SS_X
               ? model->mu_x + task->ridge + task->pull[SS_X] == 0
               : ss_solves_for_y(model, task) && model->mu_y + task->ridge + task->pull[SS_Y] == 0;
}

/* At least the distance in x plus that in y. */
static double distance(const path *p, const double *a, const double *b)
{
    return M_SQRT2 * ss_distance_between(a, b, p->size);
}

static ss_inner_result solve_stage(path *p, double ridge, double *point)
{
    ss_margin_model model = *p->model;
    model.mu_x += is_flat(p->model, p->task, SS_X) ? ridge : 0;
    model.mu_y += is_flat(p->model, p->task, SS_Y) ? ridge : 0;
    ss_inner task = *p->task;
    task.near = p->memo;
    task.memo = &p->memo;
    task.memory = &p->memory;
    return solve(&model, &task, point);
}

/* Under a kink the path has corners, and may run straight towards a point that is no solution. A
 * long proximal step leaves that point, and stays at a solution. */
static ss_inner_result confirm(const path *p, double pull, const double *limit, double error,
                               double *point)
{
    ss_inner task = *p->task;
    task.near = p->memo;
    task.memo = NULL;
    task.pull[SS_X] = task.pull[SS_Y] = pull;
    memcpy(point, limit, p->size * sizeof *point);
    ss_inner_result result = solve(p->model, &task, point);
    double moved = distance(p, point, limit), allowed = error + result.point_error;
    double diameter = 2 * p->model->radius + p->model->largest_eta - p->model->least_eta + 2;
    result.value_error += pull * (moved + result.point_error) * diameter;
    result.point_error = moved <= allowed ? allowed + moved : INFINITY;
    result.is_estimate = true;
    return result;
}

static ss_inner_result follow(path *p, double *point, ss_arena *arena)
{
    const size_t bytes = p->size * sizeof *point;
    double *now = ss_arena_copy(arena, point, 1, bytes), *before = ss_arena_alloc(arena, 1, bytes);
    double *limit = ss_arena_alloc(arena, 1, bytes), *trial = ss_arena_alloc(arena, 1, bytes);
    ss_inner_result best = {.point_error = INFINITY};
    double ridge = FIRST_RIDGE, last_error = 0;
    for (int k = 0; k < STAGES; k++, ridge *= SHRINK) {
        memcpy(before, now, bytes);
        memcpy(trial, limit, bytes);
        ss_inner_result stage = solve_stage(p, ridge, now);
        if (stage.stop == SS_INNER_INTERRUPTED ||
            !(stage.point_error < fmin(best.point_error, LARGEST_ERROR)))
            break;
        for (int j = 0; j < p->size; j++)
            limit[j] = now[j] + (now[j] - before[j]) * (SHRINK / (1 - SHRINK));
        double bend = distance(p, limit, trial), error = bend + 2 * stage.point_error + last_error;
        last_error = stage.point_error;
        if (k < 2 || error > fmin(best.point_error, LARGEST_ERROR))
            continue;
        ss_inner_result result = confirm(p, ridge, limit, error, trial);
        if (result.point_error < best.point_error) {
            best = result;
            memcpy(point, trial, bytes);
        }
        if (isfinite(result.point_error) && bend < 10 * (stage.point_error + p->task->goal))
            break;
    }
    return best;
}

ss_inner_result ss_solve_margin_model(const ss_margin_model *model, const ss_inner *task,
                                      double *point)
{
    if (task->first == SS_Y)
        return (ss_inner_result){.stop = SS_INNER_DECLINED};
    if (!task->for_point || !(is_flat(model, task, SS_X) || is_flat(model, task, SS_Y)))
        return solve(model, task, point);

    SS_SCRATCH(arena);
    const ss_rows *rows = task->rows;
    int size = rows->dim + ss_has_eta(model) + (ss_solves_for_y(model, task) ? rows->groups : 0);
    path p = {model, task, size, {&arena}, NULL};
    ss_inner_result result = follow(&p, point, &arena);
    if (isfinite(result.point_error))
        return result;
    /* The ball may hold the point with a multiplier below every ridge that was tried. */
    ss_inner last = *task;
    last.near = p.memo;
    last.memo = NULL;
    return solve(model, &last, point);
}
