/* Path following, for convex-concave problems of up to a few thousand coordinates that are
 * ill-conditioned, have many solutions, or have the kinks of kinks.h. Newton's method solves a
 * softened problem, the softening shrinks, and the solutions are extrapolated to where it vanishes.
 * That is the solution of least norm. Its bounds are estimates, from how the extrapolations agree.
 */
#ifndef SS_SOLVE_PATH_LANES_PATH_H
#define SS_SOLVE_PATH_LANES_PATH_H

#include "solve/lanes/certificate.h"

/* Replaces the chosen lanes of `point`, whatever they were. */
ss_certificate ss_follow_path(const ss_vi *vi, ss_mask lanes, ss_lanes *point);

#endif
