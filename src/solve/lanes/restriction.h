/* With x fixed, so are a linear model's scores, and the rows need be read only once. If the model
 * is isotropic, it is symmetric about w, so a best response lies along w in each part of size
 * SS_DIM. A best response in y is then a problem with one feature, whose errors are those of the
 * whole. */
#ifndef SS_SOLVE_LANES_RESTRICTION_H
#define SS_SOLVE_LANES_RESTRICTION_H

#include "solve/lanes/function.h"

typedef struct {
    ss_function function; /* Only its y may move. */
    ss_lanes *point;

    ss_context context;
    ss_summary summary;
    ss_batch batch;
    ss_lanes *scratch;
    ss_lanes inverse_norm; /* of w; 0 if that is */
} ss_restriction;

/* At the x of this point, from whose y it starts. NULL where it does not apply or does not pay. */
ss_restriction *ss_restrict_to_y(const ss_function *function, const ss_lanes *point,
                                 ss_arena *arena);

/* Writes its y to these lanes of the point that it was made at. */
void ss_lift_y(const ss_restriction *r, const ss_domain *full, ss_mask lanes, ss_lanes *point);

#endif
