/* One problem on the path: a lane's own, with its kinks rounded, walls for its set, and a ridge. It
 * is smooth and strongly convex-concave on all of space, and Newton's method solves it. */
#ifndef SS_SOLVE_PATH_LANES_STAGE_H
#define SS_SOLVE_PATH_LANES_STAGE_H

#include "solve/path/lanes/one_lane.h"
#include "solve/path/lanes/walls.h"

typedef struct {
    double width, ridge;
    ss_walls walls;
    double length; /* of a typical point */
} ss_softening;

typedef struct ss_stage ss_stage;

/* It works on `point`, which is whole and padded. */
ss_stage *ss_stage_new(const ss_vi *vi, int lane, double *point, ss_arena *arena);

/* The norm of Q itself there, on the sides being solved for. */
double ss_stage_slope(ss_stage *stage, const double *point);

typedef struct {
    int steps;
    bool has_converged, is_held;
    double error; /* an estimate of the distance that is left */
} ss_stage_end;

/* Until a whole step promises to change the value by less than `enough`. */
ss_stage_end ss_solve_stage(ss_stage *stage, ss_softening softening, double enough);

#endif
