/* Applies a problem's own solver, which works on plain numbers, to one lane after another. */
#ifndef SS_SOLVE_LANES_OWN_SOLVER_H
#define SS_SOLVE_LANES_OWN_SOLVER_H

#include "solve/lanes/certificate.h"
#include "solve/lanes/optimize.h"

/* Returns the lanes that it has not declined. Its bounds, which go to `c`, are final. */
ss_mask ss_apply_own_solver(const ss_vi *vi, ss_aim aim, ss_mask lanes, ss_lanes *point,
                            ss_certificate *c);

#endif
