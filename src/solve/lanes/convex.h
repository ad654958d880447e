/* Solves a convex-concave problem by one general method after another, until one settles it. */
#ifndef SS_SOLVE_LANES_CONVEX_H
#define SS_SOLVE_LANES_CONVEX_H

#include "solve/lanes/certificate.h"

/* Starts from `point`, and in the chosen lanes leaves the best one found there. */
ss_certificate ss_solve_convex(const ss_vi *vi, ss_mask lanes, ss_lanes *point);

/* Keeps what path following finds, where it applies and does better. */
void ss_improve_by_path(const ss_vi *vi, ss_mask lanes, ss_lanes *point,
                        ss_certificate *certificate);

#endif
