/* Which solvers take an inner problem, and what they cost. lanes/optimize.c runs them in this
 * order, each on the lanes that those before it have not settled. */
#ifndef SS_SOLVE_SOLVERS_H
#define SS_SOLVE_SOLVERS_H

#include "cell/cell.h"

typedef enum {
    SS_OWN_SOLVER,
    SS_CLOSED_FORM, /* of a convex problem, it only gives the next solver its start */
    SS_NEWTON,
    SS_PATH_FOLLOWING,
    SS_CUTTING_PLANES,
    SS_LOCAL_SEARCH,
    SS_SOLVERS
} ss_solver;

typedef struct {
    const ss_instance *instance;
    int dim;             /* the instance's, or less in a subspace */
    ss_side first, last; /* that are solved for */
    double modulus;      /* the least of theirs, with any ridge */
} ss_inner_task;

typedef struct {
    int count;
    ss_solver solver[SS_SOLVERS];
} ss_solver_order;

ss_solver_order ss_solvers_for(const ss_inner_task *task);

bool ss_is_among(ss_solver solver, ss_solver_order order);

static inline bool ss_has_closed_form(const ss_problem *problem, ss_side first, ss_side last)
{
    if (first != last)
        return problem->closed.saddle;
    return first == SS_X ? problem->closed.best_x : problem->closed.best_y;
}

/* The MINRES in Newton's method keeps its whole basis up to this many coordinates. */
enum { SS_MINRES_LARGEST_BASIS = 320 };

typedef struct {
    const char *names; /* of the solvers, in their order */
    double gradients;  /* a typical solve, in full gradients for a whole pack */
    double bytes;      /* the most that a solve holds at a time */
} ss_solve_plan;

/* For sides `first` to `last`, on that many distinct rows, and a CPU path of `width` lanes. */
ss_solve_plan ss_plan_solve(const ss_instance *instance, int dim, ss_side first, ss_side last,
                            double rows, int width, ss_arena *arena);

#endif
