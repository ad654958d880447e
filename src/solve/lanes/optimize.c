#include "solve/lanes/optimize.h"

#include "base/lanes/vectors.h"
#include "solve/lanes/closed_form.h"
#include "solve/lanes/methods.h"
#include "solve/lanes/restriction.h"

/* Points are held far tighter than any measure needs, because a stability is the small difference
 * of two, and the errors of a run's solves add up. */
static const double VALUE_GOAL = 1e-11, POINT_GOAL = 1e-12;

/* Some measures evaluate another function at the point of a sup or inf. */
static const double POINT_GOAL_OF_A_VALUE = 1e-9;

/* Of an implicit step: the most, and as a share of its length. That share keeps the errors of a
 * whole run in step with its path. */
static const double STEP_GOAL = 1e-11;

/* A bound above this is worth the search for the curvature at the solution. */
static const double LOOSE = 1e-9;

/* What is left of a 0, in a solution that a kink holds there, is at most this. */
static const double LARGEST_RESIDUE = 1e-10, LARGEST_RESIDUE_OF_A_PART = 1e-6;

static ss_mask finite_lanes(const ss_context *context, const ss_lanes *point)
{
    return ss_lanes_between(0, context->lanes) &
           ss_is_finite(ss_dot(point, point, context->domain.size));
}

static ss_lanes wanted_error(const ss_certificate *c, ss_aim aim)
{
    return aim == SS_FOR_POINT ? c->point_error : c->value_error;
}

/* Lanes outside `lanes` were not solved for. They are unused, or have diverged. */
static ss_solution solution_of(const ss_certificate *c, ss_mask lanes, ss_mask local)
{
    return (ss_solution){
        ss_select(lanes & ss_is_finite(c->residual), c->value_error, (double)INFINITY),
        ss_select(lanes, c->point_error, 0.0), lanes & c->is_estimate, .is_local = ss_any(local)};
}

static ss_certificate solve_convex(const ss_vi *vi, ss_aim aim, ss_mask lanes, ss_lanes *point)
{
    /* From 0, Newton's method mostly leads to the solution of least norm by itself. */
    const bool needs_least_norm = aim == SS_FOR_POINT && ss_vi_least_modulus(vi) == 0;
    if (needs_least_norm)
        ss_vi_go_to_origin(vi, lanes, point);
    ss_certificate c = ss_solve_convex(vi, lanes, point);
    const ss_mask from_path = lanes & c.is_estimate & ss_is_finite(c.point_error);
    if (needs_least_norm && vi->first != vi->last && ss_any(from_path))
        ss_confirm_least_norm(vi, from_path, point, &c);
    const ss_mask loose = lanes & c.settled & ~c.is_estimate & (wanted_error(&c, aim) > LOOSE);
    if (ss_any(loose))
        ss_find_least_norm(vi, aim == SS_FOR_POINT, loose, point, &c);
    /* Its ridges are shares of the smoothness, and the path finds a scale of its own. */
    const ss_mask lost = loose & ~ss_is_finite(wanted_error(&c, aim));
    if (ss_any(lost) && !ss_vi_is_affine(vi))
        ss_improve_by_path(vi, lost, point, &c);
    return c;
}

static ss_certificate solve_restricted_if_possible(const ss_vi *vi, ss_aim aim, ss_mask lanes,
                                                   ss_lanes *point)
{
    SS_SCRATCH(scratch);
    ss_restriction *r = vi->first == SS_Y ? ss_restrict_to_y(vi->function, point, &scratch) : NULL;
    if (!r)
        return solve_convex(vi, aim, lanes, point);
    ss_vi restricted = *vi;
    restricted.function = &r->function;
    const ss_certificate c = solve_convex(&restricted, aim, lanes, r->point);
    ss_lift_y(r, ss_vi_domain(vi), lanes, point);
    return c;
}

/* Nothing can show that a closed form is right here, but a point that is not stationary is wrong.
 * The x of least sup need not be part of a stationary point, unless there is a saddle point. */
static ss_mask closed_form_holds(const ss_vi *vi, ss_mask lanes, ss_lanes *point)
{
    if (!ss_is_among(SS_CLOSED_FORM, ss_vi_solvers(vi)))
        return (ss_mask){0};
    lanes = ss_apply_closed_form(vi->function, vi->first, vi->last, lanes, point);
    ss_vi_project(vi, point);
    if (vi->first != vi->last && !vi->function->context->instance->shape.has_saddle)
        return lanes;
    ss_certificate c = ss_certify_point(vi, lanes, point);
    return lanes & (c.settled | (c.residual <= LOOSE));
}

/* A local solution is whatever the search finds, so it has no error. */
static ss_certificate solve_nonconvex(const ss_vi *vi, ss_aim aim, ss_mask lanes, ss_lanes *point,
                                      ss_mask *local)
{
    *local = lanes & ~closed_form_holds(vi, lanes, point);
    if (!ss_any(*local))
        return (ss_certificate){0};
    ss_certificate found = vi->first == vi->last
                               ? ss_local_extreme(vi, aim == SS_FOR_VALUE, *local, point)
                               : ss_local_saddle(vi, *local, point);
    return (ss_certificate){.residual = ss_select(*local, found.residual, 0.0)};
}

/* Without a modulus, the step is taken to be short enough for the pull to serve as one. */
static ss_certificate solve_implicit_step(const ss_vi *vi, ss_mask lanes, ss_lanes *point,
                                          ss_mask *local)
{
    if (ss_vi_least_modulus(vi) > 0)
        return ss_solve_convex(vi, lanes, point);
    *local = lanes;
    ss_certificate c = ss_newton(vi, lanes, point);
    c.point_error = c.residual / fmin(vi->pull[SS_X], vi->pull[SS_Y]);
    return c;
}

/* The sign of what is left of a 0 would decide accuracies, and a count of nonzeros. So a coordinate
 * or a whole part that is 0 to within the error becomes 0, which adds to the error. */
static void clear_residues(const ss_vi *vi, ss_mask lanes, ss_lanes *point, ss_certificate *c)
{
    ss_blocks blocks;
    ss_vi_blocks(vi, &blocks);
    ss_lanes cleared = {0};
    for (const ss_block *b = blocks.block; b < blocks.block + blocks.count; b++) {
        const ss_part *part = b->part;
        if (part->set == SS_SIMPLEX || (part->set == SS_BOX && (part->low > 0 || part->high < 0)))
            continue;
        const ss_mask all = ss_norm(point + b->start, part->size) <=
                            ss_min(c->point_error, LARGEST_RESIDUE_OF_A_PART);
        const ss_lanes largest = ss_min(c->point_error, LARGEST_RESIDUE);
        for (int j = b->start; j < b->end; j++) {
            const ss_mask is_residue = lanes & (all | (ss_abs(point[j]) <= largest));
            cleared += ss_select(is_residue, point[j] * point[j], 0.0);
            point[j] = ss_select(is_residue, 0.0, point[j]);
        }
    }
    c->point_error += ss_sqrt(cleared);
}

static ss_solution solve(const ss_vi *vi, ss_aim aim, ss_lanes *point, ss_mask *held)
{
    ss_certificate c = {0};
    ss_mask lanes = finite_lanes(vi->function->context, point), local = {0};
    ss_mask rest = lanes & ~ss_apply_own_solver(vi, aim, lanes, point, &c);
    if (ss_any(rest)) {
        ss_certificate general = vi->centre ? solve_implicit_step(vi, rest, point, &local)
                                 : ss_vi_least_modulus(vi) >= 0
                                     ? solve_restricted_if_possible(vi, aim, rest, point)
                                     : solve_nonconvex(vi, aim, rest, point, &local);
        ss_take_certificate(rest, &c, &general);
    }
    if (aim == SS_FOR_POINT && !vi->centre)
        clear_residues(vi, lanes & ss_is_finite(c.point_error), point, &c);
    *held |= c.held;
    return solution_of(&c, lanes, local);
}

static ss_solution optimize(ss_function *function, ss_side first, ss_side last, ss_aim aim,
                            ss_lanes *point)
{
    ss_vi vi = {function, first, last, .value_goal = VALUE_GOAL, .point_goal = POINT_GOAL};
    if (aim == SS_FOR_VALUE)
        vi.point_goal =
            ss_vi_least_modulus(&vi) > 0 || first != last ? POINT_GOAL_OF_A_VALUE : INFINITY;
    return solve(&vi, aim, point, &(ss_mask){0});
}

static ss_side last_side(const ss_function *function)
{
    return function->context->domain.side[SS_Y].size > 0 ? SS_Y : SS_X;
}

ss_solution ss_best_response(ss_function *function, ss_side side, ss_aim aim, ss_lanes *point)
{
    if (function->context->domain.side[side].size == 0)
        return (ss_solution){0};
    return optimize(function, side, side, aim, point);
}

ss_solution ss_saddle_point(ss_function *function, ss_aim aim, ss_lanes *point)
{
    return optimize(function, SS_X, last_side(function), aim, point);
}

ss_solution ss_proximal_point(ss_function *function, const double step[SS_SIDES], ss_lanes *point,
                              ss_mask *projected)
{
    SS_SCRATCH(scratch);
    const ss_context *context = function->context;
    const ss_vi vi = {function,
                      SS_X,
                      last_side(function),
                      {1 / step[SS_X], 1 / step[SS_Y]},
                      ss_arena_copy(&scratch, point, context->domain.size, sizeof *point),
                      .value_goal = INFINITY,
                      .point_goal = STEP_GOAL,
                      .reduction = STEP_GOAL};
    return solve(&vi, SS_FOR_POINT, point, projected);
}
