#include "solve/lanes/own_solver.h"

#include "base/lanes/vectors.h"

static const double VALUE_GOAL = 1e-11;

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
static bool is_worth_a_call(const ss_function *function, const ss_own_task *task)
{
    const ss_instance *instance = function->context->instance;
    return instance->problem->solve && function->term &&

           !(fmin(task->pull[SS_X], task->pull[SS_Y]) > instance->shape.constants.beta);
}

/* It is solved only once, and the variance of f at its point is a measure. */
static bool is_population_saddle(const ss_function *function, const ss_own_task *task)
{
    const ss_context *context = function->context;
    return function->summary == &context->instance->population->summary && function->terms == 1 &&
           ss_coordinates_of(&context->domain, task->first, task->last).size ==
               context->domain.size;
}

/* At a kink, measures can only take L times the error of a point for the error of f there. The
 * errors of implicit steps add up along a run. */
static double point_goal(const ss_function *function, bool is_tight)
{
    const ss_constants *c = &function->context->instance->shape.constants;
    return fmin(2e-10, isnan(c->beta) ? 2e-8 / c->L : INFINITY) * (is_tight ? 0.05 : 1);
}

static ss_inner inner_of(const ss_function *function, const ss_own_task *task)
{
    const bool is_tight = task->pull[SS_X] > 0 || is_population_saddle(function, task);
    const bool for_point = is_tight || task->aim == SS_FOR_POINT;
    return (ss_inner){function->context->instance->shape.rows,
                      task->first,
                      task->last,
                      function->ridge,
                      {task->pull[SS_X], task->pull[SS_Y]},
                      for_point,
                      .goal = for_point ? point_goal(function, is_tight) : VALUE_GOAL,
                      .terms = function->terms,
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
ss_own_solution ss_apply_own_solver(ss_function *function, const ss_own_task *own, ss_mask lanes,
                                    ss_lanes *point)
{
    ss_own_solution solution = {0};
    if (!is_worth_a_call(function, own))
        return solution;
    SS_SCRATCH(scratch);
    SS_SCRATCH(of_memo);
    const ss_lane_samples *samples = own->pull[SS_X] > 0 ? NULL : function->samples;
    const ss_coordinates solving =
        ss_coordinates_of(&function->context->domain, own->first, own->last);
    double *plain = SS_NEW(&scratch, double, function->context->domain.size);
    const void *memo = NULL;
    ss_memory memory = {&of_memo};
    for (int lane = 0, known = -1; lane < SS_WIDTH; lane++) {
        if (!lanes[lane])
            continue;
        lane_task task = {inner_of(function, own), function, .lane = lane};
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
            task = (lane_task){inner_of(function, own), function, .lane = lane};
        }
        task.inner.near = is_replay ? memo : NULL;
        ss_inner_result result = solve_lane(&task, point, plain);
        if (result.stop == SS_INNER_DECLINED)
            continue;
        solution.taken[lane] = -1;
        solution.stalled[lane] = -(result.stop != SS_INNER_SOLVED);
        solution.held[lane] = -result.is_held;
        ss_set_lane(point + solving.start, lane, plain + solving.start, solving.size);
        solution.value_error[lane] = result.value_error;
        solution.point_error[lane] = result.point_error;
    }
    return solution;
}
