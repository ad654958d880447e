/* What the declared constants say of the shape of f. One that is unknown says nothing. */
#ifndef SS_CELL_CURVATURE_H
#define SS_CELL_CURVATURE_H

#include <math.h>
#include <saddlesweep/descriptor.h>

/* Of strong convexity in x, or concavity in y; minus infinity if nothing bounds it. */
static inline double ss_modulus(const ss_shape *shape, ss_side side)
{
    const ss_constants *c = &shape->constants;
    return fmax(side == SS_X ? c->mu_x : c->mu_y, fmax(-c->beta, -INFINITY));
}

static inline bool ss_is_convex(const ss_shape *shape)
{
    return shape->constants.mu_x >= 0;
}

static inline bool ss_is_concave(const ss_shape *shape)
{
    return shape->constants.mu_y >= 0;
}

static inline bool ss_is_convex_concave(const ss_shape *shape)
{
    return ss_is_convex(shape) && ss_is_concave(shape);
}

static inline bool ss_has_saddle(const ss_shape *shape)
{
    return shape->has_saddle || ss_is_convex_concave(shape);
}

/* Otherwise f may have kinks. */
static inline bool ss_is_smooth(const ss_shape *shape)
{
    return isfinite(shape->constants.beta) || shape->has_no_kinks;
}

#endif
