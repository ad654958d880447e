#include "unit/lanes/optimize.h"

#include "solve/lanes/vectors.h"
#include "unit/shortcuts.h"

/* After a closed form, iterations only certify it and polish its rounding. */
enum { POLISHING_ITERATIONS = 8, ALL_IT_TAKES = -1 };

struct ss_workspace {
    ss_solver *solver;
    ss_lanes *centre, *probe, *slope;
    double *lane_slope, *lane_point;
};

typedef struct {
    ss_function *function;
    ss_side first, last;
    ss_aim aim;
    double pull[SS_SIDES]; /* towards the workspace's centre, for an implicit step */
} inner_task;

static struct ss_workspace *workspace_of(const inner_task *task)
{
    ss_context *context = task->function->context;
    if (!context->workspace) {
        context->workspace = SS_NEW(context->arena, struct ss_workspace, 1);
        *context->workspace =
            (struct ss_workspace){ss_solver_new(&context->domain, context->arena),
                                  ss_new_vector(context),
                                  ss_new_vector(context),
                                  ss_new_vector(context),
                                  SS_NEW(context->arena, double, context->domain.size),
                                  SS_NEW(context->arena, double, context->domain.size)};
    }
    return context->workspace;
}

static bool field(void *opaque, const ss_lanes *at, ss_lanes *out)
{
    const inner_task *task = opaque;
    const ss_context *context = task->function->context;
    ss_field(task->function, at, out);
    for (ss_side side = SS_X; side <= SS_Y && task->pull[side] > 0; side++) {
        const ss_region *region = &context->domain.side[side];
        const ss_lanes *centre = context->workspace->centre;
        for (int j = region->start; j < region->start + region->size; j++)
            out[j] = ss_fma(task->pull[side], at[j] - centre[j], out[j]);
    }
    return ss_watch_beat(context->watch, 20.0 * context->domain.size);
}

/* Of strong convexity or concavity; minus infinity if unknown. */
static double modulus(const inner_task *task, ss_side side)
{
    const ss_constants *c = &task->function->context->instance->shape.constants;
    double own = fmax(side == SS_X ? c->mu_x : c->mu_y, fmax(-c->beta, -INFINITY));
    return own + task->function->ridge + task->pull[side];
}

static double least_modulus(const inner_task *task)
{
    return fmin(modulus(task, task->first), modulus(task, task->last));
}

static bool bounds_point(const inner_task *task)
{
    return task->aim == SS_FOR_POINT && least_modulus(task) > 0;
}

static double diameter(const inner_task *task, ss_side side)
{
    return 2 * task->function->context->domain.side[side].radius;
}

static ss_lanes certified_error(const inner_task *task, ss_lanes residual)
{
    if (least_modulus(task) < 0)
        return ss_all((double)INFINITY);
    if (bounds_point(task))
        return residual / least_modulus(task);
    ss_lanes error = {0};
    for (ss_side side = task->first; side <= task->last; side++)
        error += ss_min(residual * diameter(task, side),
                        residual * residual / (2 * modulus(task, side)));
    return ss_select(residual == 0, 0.0, error);
}

/* A residual that puts the error well below 1e-9. Points are held tighter than values, because a
 * stability is the small difference of two. */
static double goal(const inner_task *task)
{
    if (bounds_point(task))
        return (task->pull[SS_X] > 0 ? 1e-10 : 1e-12) * least_modulus(task);
    double goal = 1e-10;
    for (ss_side side = task->first; side <= task->last; side++) {
        double mu = modulus(task, side);
        goal = fmin(goal, mu < 0 ? 1e-12 : fmax(1e-10 * mu, 1e-10 / diameter(task, side)));
    }
    return goal;
}

static ss_answer iterate(inner_task *task, ss_mask lanes, int most_iterations, ss_lanes *point)
{
    const ss_instance *instance = task->function->context->instance;
    double weak_pull = fmin(task->pull[SS_X], task->pull[SS_Y]),
           strong_pull = fmax(task->pull[SS_X], task->pull[SS_Y]);
    const ss_constants *c = &instance->shape.constants;
    bool contracts = weak_pull > c->beta + task->function->ridge;
    double stiffness = strong_pull + (contracts ? 0 : instance->smoothness + task->function->ridge);
    ss_question question = {
        field, task, task->first, task->last, lanes, .step = stiffness > 0 ? 1 / stiffness : 1,
        .contracts = contracts, .goal = goal(task),
        /* The errors of implicit steps add up along a run, so tie them to its length. */
        .reduction = strong_pull > 0 ? 1e-11 : 0,
        .is_monotone = least_modulus(task) >= 0 || isunordered(c->mu_x, c->mu_y)};
    ss_solver *solver = workspace_of(task)->solver;
    return most_iterations == ALL_IT_TAKES ? ss_persist(solver, &question, point)
                                           : ss_iterate(solver, &question, most_iterations, point);
}

static bool has_closed_form(const inner_task *task)
{
    const ss_closed_forms *closed = &task->function->context->instance->problem->closed;
    if (task->first != task->last)
        return closed->saddle;
    return task->first == SS_X ? closed->best_x : closed->best_y;
}

static ss_objective objective_of(ss_function *function, const ss_lanes *moments, int lane)
{
    ss_summary *summary = function->summary;
    size_t count = ss_moment_count(function->context);
    lane = function->same_data_in_all_lanes ? 0 : lane;
    if (count > 0 && !summary->lane_moments[lane]) {
        summary->lane_moments[lane] = SS_NEW(summary->memory.arena, double, count);
        ss_get_lane(summary->lane_moments[lane], moments, lane, count);
    }
    return (ss_objective){function->context->domain.dim, function->ridge,
                          summary->lane_moments[lane], &summary->memo[lane], &summary->memory};
}

/* The gradient on the task's side, with that side at 0. */
static void take_slope(const inner_task *task, const ss_lanes *point)
{
    const struct ss_workspace *w = workspace_of(task);
    const ss_domain *domain = &task->function->context->domain;
    const ss_region *region = &domain->side[task->first];
    ss_assign(w->probe, point, domain->size);
    ss_clear(w->probe + region->start, region->size);
    task->function->field(task->function, w->probe, w->slope);
    for (int j = region->start; task->first == SS_Y && j < domain->size; j++)
        w->slope[j] = -w->slope[j];
}

static bool solve_lane(const inner_task *task, const ss_objective *objective, int lane,
                       ss_lanes *point)
{
    const struct ss_workspace *w = workspace_of(task);
    const ss_context *context = task->function->context;
    const ss_closed_forms *closed = &context->instance->problem->closed;
    const ss_params *params = context->instance->params;
    int start = context->domain.side[task->first].start,
        size = context->domain.side[task->first].size;
    bool solved;
    if (task->first != task->last) {
        solved = closed->saddle(params, objective, w->lane_point, w->lane_point + size);
        size = context->domain.size;
    } else {
        ss_get_lane(w->lane_slope, w->slope + start, lane, size);
        solved = (task->first == SS_X ? closed->best_x : closed->best_y)(
            params, objective, w->lane_slope, w->lane_point);
    }
    if (solved)
        ss_set_lane(point + start, lane, w->lane_point, size);
    return solved;
}

/* Returns the lanes that it has solved. */
static ss_mask apply_closed_form(const inner_task *task, ss_mask lanes, ss_lanes *point)
{
    ss_function *function = task->function;
    const ss_lanes *moments = ss_moments(function);
    if (task->first == task->last)
        take_slope(task, point);
    double work = (double)ss_moment_count(function->context) * 10;
    for (int lane = 0; lane < SS_WIDTH; lane++) {
        if (!lanes[lane] || !ss_watch_beat(function->context->watch, work)) {
            lanes[lane] = 0;
            continue;
        }
        ss_objective objective = objective_of(function, moments, lane);
        lanes[lane] = -solve_lane(task, &objective, lane, point);
    }
    return lanes;
}

/* A closed form that decomposes a large Hessian costs as much as this many iterations, which often
 * suffice. They cannot replace it where it has to choose among solutions. The population's is made
 * only once, so it may be larger. */
static int iterations_before_closed_form(const inner_task *task)
{
    const ss_context *context = task->function->context;
    const ss_instance *instance = context->instance;
    int size = context->domain.size;
    bool affordable =
        task->function->summary == &instance->population->summary
            ? size <= 500 && size * ss_row_work(instance, context->domain.dim) <= 15000
            : size <= 32;
    bool replaceable = task->aim == SS_FOR_VALUE ? least_modulus(task) >= 0 : bounds_point(task);
    return instance->problem->is_quadratic && !affordable && replaceable ? 2 * size : 0;
}

static ss_mask finite_lanes(const ss_context *context, const ss_lanes *point)
{
    return ss_lanes_between(0, context->lanes) &
           ss_is_finite(ss_dot(point, point, context->domain.size));
}

/* Updates the error of these lanes, and returns those that are solved. */
static ss_mask improve(inner_task *task, ss_mask lanes, int most_iterations, ss_lanes *point,
                       ss_lanes *error)
{
    if (most_iterations == 0 || !ss_any(lanes))
        return (ss_mask){0};
    ss_answer answer = iterate(task, lanes, most_iterations, point);
    *error = ss_select(lanes, certified_error(task, answer.residual), *error);
    return answer.solved;
}

static ss_lanes solve(inner_task *task, ss_lanes *point)
{
    ss_mask open = finite_lanes(task->function->context, point);
    ss_lanes error = {0};
    if (has_closed_form(task))
        open &= ~improve(task, open, iterations_before_closed_form(task), point, &error);
    if (has_closed_form(task) && ss_any(open)) {
        ss_mask exact = apply_closed_form(task, open, point);
        /* The responses within a run are many, and the measures certify the same closed form. */
        bool in_run = task->aim == SS_FOR_POINT && task->first == task->last;
        error = ss_select(exact, 0.0, error);
        improve(task, exact, least_modulus(task) >= 0 && !in_run ? POLISHING_ITERATIONS : 0, point,
                &error);
        open &= ~exact;
    }
    improve(task, open, ALL_IT_TAKES, point, &error);
    return error;
}

ss_lanes ss_best_response(ss_function *function, ss_side side, ss_aim aim, ss_lanes *point)
{
    return solve(&(inner_task){function, side, side, .aim = aim}, point);
}

ss_lanes ss_saddle_point(ss_function *function, ss_aim aim, ss_lanes *point)
{
    return solve(&(inner_task){function, SS_X, SS_Y, .aim = aim}, point);
}

ss_lanes ss_proximal_point(ss_function *function, const double step[SS_SIDES], ss_lanes *point,
                           ss_mask *projected)
{
    inner_task task = {function, SS_X, SS_Y, SS_FOR_POINT, {1 / step[SS_X], 1 / step[SS_Y]}};
    ss_assign(workspace_of(&task)->centre, point, function->context->domain.size);
    ss_answer answer = iterate(&task, finite_lanes(function->context, point), ALL_IT_TAKES, point);
    *projected |= answer.projected;
    return certified_error(&task, answer.residual);
}
