/* The feasible set as a penalty. Each constraint pushes with a force that is a rounded max(0, .) of
 * its violation: a barrier just inside the set, a spring outside, and nothing far inside (Chen and
 * Harker, 1993). */
#ifndef SS_SOLVE_PATH_LANES_WALLS_H
#define SS_SOLVE_PATH_LANES_WALLS_H

#include "margin/lanes/cholesky.h"
#include "solve/lanes/vi.h"

typedef struct {
    double width; /* of the rounding */
    double stiffness;
} ss_walls;

/* Adds the forces on one block to the field. Returns whether any is not 0. */
bool ss_add_wall_forces(ss_walls walls, const ss_block *block, const double *point, double *field);

/* Adds their derivatives, negated in y, to a matrix that starts at coordinate `first`. */
void ss_add_wall_stiffness(ss_walls walls, const ss_block *block, const double *point, int first,
                           ss_symmetric *matrix);

#endif
