/* Best responses, saddle points and implicit steps. Each starts from `point`, leaves the solution
 * there, and returns bounds on its errors. docs/accuracy.md says how they are found. */
#ifndef SS_SOLVE_LANES_OPTIMIZE_H
#define SS_SOLVE_LANES_OPTIMIZE_H

#include "solve/lanes/function.h"

/* What is wanted of a solution. Of several points, the one of least norm is meant. */
typedef enum { SS_FOR_VALUE, SS_FOR_POINT } ss_aim;

typedef struct {
    ss_lanes value_error; /* bounds how far the value is from the sup, inf or saddle value */
    ss_lanes point_error; /* bounds the distance to the solution; may be infinite SS_FOR_VALUE */
    ss_mask is_estimate;  /* Those are no proof. */
    bool is_local;        /* f is not known to be convex, so those are of a local solution */
} ss_solution;

ss_solution ss_best_response(ss_function *function, ss_side side, ss_aim aim, ss_lanes *point);

ss_solution ss_saddle_point(ss_function *function, ss_aim aim, ss_lanes *point);

/* The s that solves s = Proj(point - step P(s)). */
ss_solution ss_proximal_point(ss_function *function, const double step[SS_SIDES], ss_lanes *point,
                              ss_mask *projected);

#endif
