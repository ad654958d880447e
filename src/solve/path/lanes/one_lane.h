/* One lane of a function, on plain numbers, with its Hessian. Points are whole, and padded as in
 * margin/lanes/array.h. The ridge is left out. */
#ifndef SS_SOLVE_PATH_LANES_ONE_LANE_H
#define SS_SOLVE_PATH_LANES_ONE_LANE_H

#include "solve/lanes/function.h"
#include "solve/path/lanes/differences.h"

typedef struct ss_one_lane ss_one_lane;

/* Only sides `first` to `last` will move from where they are in the point. */
ss_one_lane *ss_one_lane_new(ss_function *function, int lane, ss_side first, ss_side last,
                             const double *point, ss_arena *arena);

/* It is right from side `first` on. */
void ss_one_lane_field(ss_one_lane *f, const double *point, ss_side first, double *out);

/* Of f itself in those coordinates, and so negative in y. The matrix has their size. */
void ss_one_lane_hessian(ss_one_lane *f, const double *point, ss_coordinates varying,
                         ss_spacing spacing, ss_symmetric *matrix);

#endif
