/* The sup over y, at the best value of an auxiliary number of x. */
#ifndef SS_SOLVE_LANES_AUXILIARY_H
#define SS_SOLVE_LANES_AUXILIARY_H

#include "solve/lanes/optimize.h"

/* Its place in a point, or -1 if the problem has none. */
int ss_auxiliary_coordinate(const ss_domain *domain);

/* Moves y, and any auxiliary number to the least of its best values. */
ss_solution ss_primal_response(ss_function *function, ss_lanes *point);

#endif
