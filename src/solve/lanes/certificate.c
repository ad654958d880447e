#include "solve/lanes/certificate.h"

#include "base/lanes/vectors.h"

/* A norm below this may have come out as 0, which matters beside a multiplier as small. */
static const double LEAST_NORM = 1e-150;

static double diameter(const ss_part *part)
{
    if (part->set == SS_BALL)
        return 2 * part->radius;
    if (part->set == SS_BOX)
        return sqrt(part->size) * (part->high - part->low);
    return part->set == SS_SIMPLEX ? M_SQRT2 : INFINITY;
}

static ss_lanes finite_or_infinite(ss_mask valid, ss_lanes bound)
{
    return ss_select(valid & (bound >= 0), bound, (double)INFINITY);
}

/* With d = s - solution, the sum over the blocks of c |d|^2 is at most k + <e, d>. A ball counts
 * half there, since it need not hold the solution as it holds s. */
ss_certificate ss_certify(const ss_vi *vi, const ss_blocks *blocks, const ss_residual *residuals,
                          ss_lanes slack)
{
    ss_lanes value = slack, squares = {0}, weighted = {0}, least = ss_all((double)INFINITY);
    ss_mask convex = ~(ss_mask){0};
    for (int b = 0; b < blocks->count; b++) {
        double modulus = ss_vi_modulus(vi, blocks->block[b].side);
        ss_lanes e = residuals[b].norm + ss_select(residuals[b].multiplier > 0, LEAST_NORM, 0.0);
        ss_lanes curvature = modulus + residuals[b].multiplier;
        ss_lanes gain = ss_min(e * diameter(blocks->block[b].part), e * e / (2 * curvature));
        value += ss_select(e == 0, 0.0, gain);
        convex &= curvature >= 0;
        curvature -= residuals[b].multiplier / 2;
        least = ss_min(least, curvature);
        weighted += e * e / curvature;
        squares += e * e;
    }
    ss_lanes half = ss_sqrt(weighted) / 2;
    ss_lanes point = (half + ss_sqrt(half * half + slack)) / ss_sqrt(least);
    return (ss_certificate){finite_or_infinite(convex, value), finite_or_infinite(least > 0, point),
                            .residual = finite_or_infinite(~(ss_mask){0}, ss_sqrt(squares))};
}

/* The sup at a point near a saddle is near the saddle's value only if y is held in place. */
void ss_bound_point(const ss_vi *vi, ss_certificate *c, ss_lanes error)
{
    c->is_estimate |= error < c->point_error;
    c->point_error = ss_min(c->point_error, error);
    double modulus = vi->first == vi->last ? INFINITY : ss_vi_modulus(vi, SS_Y);
    if (modulus > 0)
        c->value_error = ss_min(c->value_error, c->residual * (error + c->residual / modulus));
}

ss_certificate ss_no_certificate(void)
{
    const ss_lanes infinite = ss_all((double)INFINITY);
    return (ss_certificate){infinite, infinite, .residual = infinite};
}

ss_mask ss_meets_goal(const ss_vi *vi, const ss_certificate *certificate)
{
    return (certificate->value_error <= vi->value_goal) &
           (certificate->point_error <= vi->point_goal);
}

ss_mask ss_is_better(const ss_vi *vi, const ss_certificate *candidate, const ss_certificate *old)
{
    ss_mask by_value = (candidate->value_error < old->value_error) |
                       (~ss_is_finite(old->value_error) & (candidate->residual < old->residual));
    if (isinf(vi->point_goal))
        return by_value;
    return (candidate->point_error < old->point_error) |
           (~ss_is_finite(old->point_error) & by_value);
}

void ss_take_certificate(ss_mask lanes, ss_certificate *out, const ss_certificate *from)
{
    out->value_error = ss_select(lanes, from->value_error, out->value_error);
    out->point_error = ss_select(lanes, from->point_error, out->point_error);
    out->residual = ss_select(lanes, from->residual, out->residual);
    out->held = ss_select_mask(lanes, from->held, out->held);
    out->settled = ss_select_mask(lanes, from->settled, out->settled);
    out->is_estimate = ss_select_mask(lanes, from->is_estimate, out->is_estimate);
}
