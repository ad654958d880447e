/* A sup, an inf, a saddle point and an implicit step are all one problem, a variational inequality:
 * find a feasible s with <Q(s), u - s> >= 0 for every feasible u. Q is a function's field, plus a
 * pull towards a centre. */
#ifndef SS_SOLVE_LANES_VI_H
#define SS_SOLVE_LANES_VI_H

#include "solve/lanes/function.h"
#include "solve/solvers.h"

typedef struct {
    ss_function *function;
    ss_side first, last; /* the sides to solve for; the other stays as it is */
    double pull[SS_SIDES];
    const ss_lanes *centre; /* NULL for 0 */

    /* The bounds at which a solver may stop; infinite for one that is not wanted. */
    double value_goal, point_goal;
    double reduction; /* unless 0, the point's bound must also fall to this share of its first */
} ss_vi;

SS_INLINE const ss_domain *ss_vi_domain(const ss_vi *vi)
{
    return &vi->function->context->domain;
}

/* Those that are solved for. */
SS_INLINE ss_coordinates ss_vi_coordinates(const ss_vi *vi)
{
    return ss_coordinates_of(ss_vi_domain(vi), vi->first, vi->last);
}

/* Writes Q(at), at least on the sides being solved for. False abandons the solve. */
bool ss_vi_field(const ss_vi *vi, const ss_lanes *at, ss_lanes *out);

/* On the sides being solved for. Returns the lanes that moved. */
ss_mask ss_vi_project(const ss_vi *vi, ss_lanes *point);

/* Moves those sides to the feasible point nearest 0. */
void ss_vi_go_to_origin(const ss_vi *vi, ss_mask lanes, ss_lanes *point);

ss_solver_order ss_vi_solvers(const ss_vi *vi);

/* Of strong convexity or concavity, with the pull; minus infinity if unknown. */
double ss_vi_modulus(const ss_vi *vi, ss_side side);
double ss_vi_least_modulus(const ss_vi *vi);

/* Q's Lipschitz constant, as declared or estimated for the whole set. */
double ss_vi_smoothness(const ss_vi *vi);

/* Whether the problem promises that Q is affine. */
bool ss_vi_is_affine(const ss_vi *vi);

/* A part of the feasible set, and where its coordinates lie in a point. */
typedef struct {
    const ss_part *part;
    ss_side side;
    int start, end;
} ss_block;

enum { SS_MOST_BLOCKS = SS_SIDES * SS_MAX_PARTS };

typedef struct {
    int count;
    ss_block block[SS_MOST_BLOCKS];
} ss_blocks;

/* The parts that are solved for. */
void ss_vi_blocks(const ss_vi *vi, ss_blocks *blocks);

#endif
