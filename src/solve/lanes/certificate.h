/* From a residual to bounds on the errors of a value and a point.
 *
 * Every solver ends with a feasible s, a residual e and a slack k, such that the values at s and at
 * any feasible u differ by at most k + <e, s - u> - c/2 |s - u|^2. For a smooth f, e is Q(s) plus a
 * normal to the set, and k is 0. c is the declared modulus, plus what a ball adds by holding s. */
#ifndef SS_SOLVE_LANES_CERTIFICATE_H
#define SS_SOLVE_LANES_CERTIFICATE_H

#include "solve/lanes/vi.h"

typedef struct {
    ss_lanes value_error; /* of a saddle point, this bounds its duality gap */
    ss_lanes point_error;
    ss_lanes residual;   /* |e| */
    ss_mask held;        /* by the boundary of the set */
    ss_mask settled;     /* the goal is met, or no solver could do better for rounding */
    ss_mask is_estimate; /* The bounds rest on how solutions converge, and are no proof. */
} ss_certificate;

/* Of one block. */
typedef struct {
    ss_lanes norm;       /* of e, with an allowance for rounding */
    ss_lanes multiplier; /* the normal to a ball is this times s */
} ss_residual;

/* Sets all but `held` and `settled`. The bounds are infinite unless f is convex-concave. */
ss_certificate ss_certify(const ss_vi *vi, const ss_blocks *blocks, const ss_residual *residuals,
                          ss_lanes slack);

/* Takes in an estimate of the error in the point, which by convexity may bound the value too. */
void ss_bound_point(const ss_vi *vi, ss_certificate *certificate, ss_lanes error);

/* Nothing is known. */
ss_certificate ss_no_certificate(void);

ss_mask ss_meets_goal(const ss_vi *vi, const ss_certificate *certificate);

/* The lanes in which `candidate` gives the better bound. */
ss_mask ss_is_better(const ss_vi *vi, const ss_certificate *candidate, const ss_certificate *old);

void ss_take_certificate(ss_mask lanes, ss_certificate *out, const ss_certificate *from);

#endif
