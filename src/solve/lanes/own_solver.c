/* Applies a problem's own solver, which works on plain numbers, to one lane after another. */
#include "solve/lanes/methods.h"

#include "base/lanes/vectors.h"
#include "cell/curvature.h"

/* Of a point, and of f there. The errors of implicit steps add up along a run, so those are
 * tighter. */
static const double POINT_GOAL = 2e-10, GOAL_OF_F_AT_KINKS = 2e-8, TIGHTER = 0.05;

typedef struct {
    ss_inner inner;
    ss_function *function;
    int lane;
    const ss_replacement *undone; /* unless NULL, the term is the sample before this replacement */
    const double *point;
    ss_arena *arena; /* of the last term */
} lane_task;

static ss_term term(const ss_inner *inner, int k)
{
    const lane_task *task = inner->core;
    ss_arena_free(task->arena);
    ss_term t = task->function->term(task->function, task->lane, k, task->arena);
    if (task->undone)
        t = ss_term_before(&t, task->undone, task->function->samples->n, task->arena);
    t.point = t.point ? t.point : task->point;
    return t;
}

static bool may_continue(const ss_inner *inner, double work)
{
    const lane_task *task = inner->core;
    return ss_may_continue(task->function->context->interrupt, work);
}

static ss_inner_result solve_lane(lane_task *task, const ss_lanes *start, double *point)
{
    const ss_context *context = task->function->context;
    SS_SCRATCH(of_term);
    task->inner.core = task;
    task->arena = &of_term;
    task->point = point;
    ss_get_lane(point, start, task->lane, context->domain.size);
    return context->instance->problem->solve(context->instance->params, &task->inner, point);
}

/* A short implicit step on a smooth f is a contraction, which all lanes can take at once. */
static bool is_worth_a_call(const ss_vi *vi)
{
    const ss_function *function = vi->function;
    const ss_shape *shape = &function->context->instance->shape;
    return function->context->instance->problem->solve && function->term &&
           !function->is_off_population &&
           !(ss_is_smooth(shape) && fmin(vi->pull[SS_X], vi->pull[SS_Y]) > shape->constants.beta);
}

/* It is solved only once, and the variance of f at its point is a measure. */
static bool is_population_saddle(const ss_vi *vi)
{
    const ss_function *function = vi->function;
    return function->summary == &function->context->instance->population->summary &&
           function->terms == 1 && ss_vi_coordinates(vi).size == ss_vi_domain(vi)->size;
}

/* At a kink, measures can only take L times the error of a point for the error of f there. */
static double point_goal(const ss_shape *shape)
{
    return ss_is_smooth(shape) ? POINT_GOAL
                               : fmin(POINT_GOAL, GOAL_OF_F_AT_KINKS / shape->constants.L);
}

static ss_inner inner_of(const ss_vi *vi, ss_aim aim)
{
    const ss_shape *shape = &vi->function->context->instance->shape;
    const bool is_tight = vi->centre || is_population_saddle(vi);
    const bool for_point = is_tight || aim == SS_FOR_POINT;
    return (ss_inner){shape->rows,
                      vi->first,
                      vi->last,
                      vi->function->ridge,
                      {vi->pull[SS_X], vi->pull[SS_Y]},
                      for_point,
                      .goal =
                          for_point ? point_goal(shape) * (is_tight ? TIGHTER : 1) : vi->value_goal,
                      .terms = vi->function->terms,
                      .term = term,
                      .may_continue = may_continue};
}

/* Whether the lane's sample has replays among the lanes. */
static bool has_replays(const ss_lane_samples *samples, int lane)
{
    for (int other = lane; other < samples->count; other++)
        if (samples->source_of[other] == samples->source_of[lane] &&
            samples->replacement[other].position >= 0)
            return true;
    return false;
}

/* A replay always starts from the solution on the unit's own sample, which is solved again if it is
 * in another pack. So its bits do not depend on how the lanes are packed. */
ss_mask ss_apply_own_solver(const ss_vi *vi, ss_aim aim, ss_mask lanes, ss_lanes *point,
                            ss_certificate *c)
{
    ss_mask taken = {0};
    if (!is_worth_a_call(vi))
        return taken;
    SS_SCRATCH(scratch);
    SS_SCRATCH(of_memo);
    ss_function *function = vi->function;
    const ss_lane_samples *samples = vi->centre ? NULL : function->samples;
    const ss_coordinates solving = ss_vi_coordinates(vi);
    double *plain = SS_NEW(&scratch, double, function->context->domain.size);
    const void *memo = NULL;
    ss_memory memory = {&of_memo};
    for (int lane = 0, known = -1; lane < SS_WIDTH; lane++) {
        if (!lanes[lane])
            continue;
        lane_task task = {inner_of(vi, aim), function, .lane = lane};
        bool is_replay = samples && samples->replacement[lane].position >= 0;
        if (samples && known != samples->source_of[lane] && has_replays(samples, lane)) {
            known = samples->source_of[lane];
            ss_arena_free(&of_memo);
            memo = NULL;
            task.inner.memo = &memo;
            task.inner.memory = &memory;
        }
        if (is_replay && task.inner.memo) {
            task.undone = &samples->replacement[lane];
            solve_lane(&task, point, plain);
            task = (lane_task){inner_of(vi, aim), function, .lane = lane};
        }
        task.inner.near = is_replay ? memo : NULL;
        ss_inner_result result = solve_lane(&task, point, plain);
        if (result.stop == SS_INNER_DECLINED)
            continue;
        taken[lane] = -1;
        c->is_estimate[lane] = -result.is_estimate;
        c->held[lane] = -result.is_held;
        ss_set_lane(point + solving.start, lane, plain + solving.start, solving.size);
        c->value_error[lane] = result.value_error;
        c->point_error[lane] = result.point_error;
    }
    return taken;
}
