/* Solves a convex-concave problem by one general method after another, until one settles it. */
#include "solve/lanes/methods.h"

#include "base/lanes/vectors.h"
#include "solve/lanes/closed_form.h"

/* The best so far, and a second point on which a solver may do worse. */
typedef struct {
    const ss_vi *vi;
    ss_certificate best;
    ss_lanes *point, *other;
    bool has_best;
} contest;

static void keep_if_better(contest *c, ss_mask lanes, ss_certificate candidate)
{
    const ss_mask better = c->has_best ? lanes & ss_is_better(c->vi, &candidate, &c->best) : lanes;
    ss_take_certificate(better, &c->best, &candidate);
    ss_assign_where(better, c->point, c->other, ss_vi_domain(c->vi)->size);
    c->has_best = true;
}

/* Where f is smooth after all, Newton's method converges from a start near the solution. */
static void polish(contest *c, ss_mask lanes)
{
    lanes &= ~ss_meets_goal(c->vi, &c->best);
    keep_if_better(c, lanes, ss_newton(c->vi, lanes, c->other));
}

static void try_path(contest *c, ss_mask lanes)
{
    const bool follows_newton = c->has_best;
    keep_if_better(c, lanes, ss_follow_path(c->vi, lanes, c->other));
    if (follows_newton)
        polish(c, lanes);
}

static void try_solver(contest *c, ss_solver solver, ss_mask lanes)
{
    const ss_vi *vi = c->vi;
    ss_assign(c->other, c->point, ss_vi_domain(vi)->size);
    if (solver == SS_NEWTON) {
        keep_if_better(c, lanes, ss_newton(vi, lanes, c->other));
    } else if (solver == SS_PATH_FOLLOWING) {
        try_path(c, lanes);
    } else if (solver == SS_CUTTING_PLANES) {
        keep_if_better(c, lanes, ss_cutting_plane(vi, lanes, c->best.point_error, c->other));
        polish(c, lanes);
    } else if (solver == SS_CLOSED_FORM && !c->has_best && vi->pull[SS_X] == 0) {
        /* It is only a start, and knows of no pull. */
        ss_apply_closed_form(vi->function, vi->first, vi->last, lanes, c->point);
        ss_vi_project(vi, c->point);
    }
}

ss_certificate ss_solve_convex(const ss_vi *vi, ss_mask lanes, ss_lanes *point)
{
    SS_SCRATCH(arena);
    const ss_solver_order order = ss_vi_solvers(vi);
    contest c = {vi, .point = point, .other = SS_NEW(&arena, ss_lanes, ss_vi_domain(vi)->size)};
    for (int k = 0; k < order.count && ss_any(lanes &= ~c.best.settled); k++)
        try_solver(&c, order.solver[k], lanes);
    return c.best;
}

void ss_improve_by_path(const ss_vi *vi, ss_mask lanes, ss_lanes *point,
                        ss_certificate *certificate)
{
    SS_SCRATCH(arena);
    if (!ss_is_among(SS_PATH_FOLLOWING, ss_vi_solvers(vi)))
        return;
    contest c = {vi, *certificate, point,
                 ss_arena_copy(&arena, point, ss_vi_domain(vi)->size, sizeof *point), true};
    try_path(&c, lanes);
    *certificate = c.best;
}
