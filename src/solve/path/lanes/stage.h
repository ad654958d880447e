/* One problem on the path: a lane's own, with its kinks rounded, walls for its set, and a ridge. It
 * is smooth and strongly convex-concave on all of space, and Newton's method solves it. */
#ifndef SS_SOLVE_PATH_LANES_STAGE_H
#define SS_SOLVE_PATH_LANES_STAGE_H

#include "solve/path/lanes/one_lane.h"
#include "solve/path/lanes/walls.h"

typedef struct {
    double width;  /* of the kinks */
    double length; /* of a typical point */
    struct {
        double ridge;
        ss_walls walls;
        double reach; /* a move that takes the point well into a kink or a wall */
    } side[SS_SIDES];
} ss_softening;

typedef struct ss_stage ss_stage;

/* It works on `point`, which is whole and padded. */
ss_stage *ss_stage_new(const ss_vi *vi, int lane, double *point, ss_arena *arena);

/* Q there, with no softening but kinks of this width. It lasts until the next call. */
const double *ss_stage_field(ss_stage *stage, const double *point, double width);

typedef struct {
    int steps;
    bool has_converged, is_held;
    double error; /* an estimate of the distance that is left */

    /* The point's length in directions so flat that rounding has hidden the ridge. If f is constant
     * along those, the solution of least norm has none. */
    double unheld;
} ss_stage_end;

/* Until a whole step promises to change the value by less than `enough`. An `unheld` length
 * below `drift` is taken for a stray, and is removed. */
ss_stage_end ss_solve_stage(ss_stage *stage, ss_softening softening, double enough, double drift);

#endif
