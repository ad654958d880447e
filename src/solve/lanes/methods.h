/* The methods that solve a variational inequality, each in the file of its name. In the chosen
 * lanes they leave in `point` the best that they find, and give its certificate. */
#ifndef SS_SOLVE_LANES_METHODS_H
#define SS_SOLVE_LANES_METHODS_H

#include "solve/lanes/certificate.h"
#include "solve/lanes/optimize.h"

/* Returns the lanes that the problem's own solver has not declined. Its bounds are final. */
ss_mask ss_apply_own_solver(const ss_vi *vi, ss_aim aim, ss_mask lanes, ss_lanes *point,
                            ss_certificate *c);

/* Tries the next three in turn, until one settles a convex-concave problem. */
ss_certificate ss_solve_convex(const ss_vi *vi, ss_mask lanes, ss_lanes *point);

/* From a feasible point. It gives up on a lane whose residual has stopped falling, as at a kink. */
ss_certificate ss_newton(const ss_vi *vi, ss_mask lanes, ss_lanes *point);

/* It ignores where the point was. */
ss_certificate ss_follow_path(const ss_vi *vi, ss_mask lanes, ss_lanes *point);

/* The solution is within `distance` of the point, which may be infinite. */
ss_certificate ss_cutting_plane(const ss_vi *vi, ss_mask lanes, ss_lanes distance, ss_lanes *point);

/* The certificate of the point as it is. */
ss_certificate ss_certify_point(const ss_vi *vi, ss_mask lanes, ss_lanes *point);

/* These two improve a point and a certificate that have settled, where they can. At a kink the
 * least norm costs the value some accuracy, so there it is sought only `for_point`. */
void ss_find_least_norm(const ss_vi *vi, bool for_point, ss_mask lanes, ss_lanes *point,
                        ss_certificate *certificate);
void ss_improve_by_path(const ss_vi *vi, ss_mask lanes, ss_lanes *point,
                        ss_certificate *certificate);

/* For a saddle point from path following. How it rounds off one player's kinks and walls pulls on
 * the other as hard as its ridge does, so of many solutions it may end on a longer one. */
void ss_confirm_least_norm(const ss_vi *vi, ss_mask lanes, ss_lanes *point,
                           ss_certificate *certificate);

/* A local sup or inf. It is never worse than the point; if `thorough`, nor than where plain
 * gradient steps of several sizes lead. */
ss_certificate ss_local_extreme(const ss_vi *vi, bool thorough, ss_mask lanes, ss_lanes *point);

/* The stationary point to which extragradient steps lead. */
ss_certificate ss_local_saddle(const ss_vi *vi, ss_mask lanes, ss_lanes *point);

#endif
