/* The feasible set as a penalty. Each constraint pushes with a force that is a rounded max(0, .) of
 * its violation: a barrier just inside the set, a spring outside, and nothing far inside (Chen and
 * Harker, 1993). */
#ifndef SS_SOLVE_PATH_LANES_WALLS_H
#define SS_SOLVE_PATH_LANES_WALLS_H

#include "margin/lanes/cholesky.h"
#include "solve/lanes/vi.h"

typedef struct {
    double width; /* of the rounding */
    double stiffness, stiffness_of_sum;
} ss_walls;

/* A stiff spring on the sum of a simplex would hide the ridge in rounding. So it is softer, and a
 * multiplier takes over this force from stage to stage. It is 0 on other sets. */
double ss_force_on_sum(ss_walls walls, const ss_block *block, const double *point);

/* Adds the forces on one block to the field. Returns whether any is not 0. */
bool ss_add_wall_forces(ss_walls walls, const ss_block *block, double multiplier,
                        const double *point, double *field);

/* Adds their derivatives, negated in y, to a matrix that starts at coordinate `first`. */
void ss_add_wall_stiffness(ss_walls walls, const ss_block *block, const double *point, int first,
                           ss_symmetric *matrix);

#endif
