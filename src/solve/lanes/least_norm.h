/* Where the declared constants show little or no curvature, a small residual does not make a point
 * right: f may have many solutions, or be nearly flat far from its only one. This finds the
 * solution of least norm, and bounds its error from the curvature there. */
#ifndef SS_SOLVE_LANES_LEAST_NORM_H
#define SS_SOLVE_LANES_LEAST_NORM_H

#include "solve/lanes/certificate.h"

/* `point` and its certificate have settled. Improves them where it can. At a kink that costs the
 * value some accuracy, so it is done only `for_point`. */
void ss_find_least_norm(const ss_vi *vi, bool for_point, ss_mask lanes, ss_lanes *point,
                        ss_certificate *certificate);

/* For a saddle point from path following. How it rounds off one player's kinks and walls pulls on
 * the other as hard as its ridge does, so of many solutions it may end on a longer one. */
void ss_confirm_least_norm(const ss_vi *vi, ss_mask lanes, ss_lanes *point,
                           ss_certificate *certificate);

#endif
