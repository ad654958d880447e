/* The header of an algorithm. It defines one update,
 *
 *     static void update(ss_run *run);
 *
 * and ends with `const ss_algorithm SS_EXPORT = {.update = update, ...};`. The core owns the loop,
 * the step sizes, the average, tracing, stopping and checkpoints.
 *
 * Below, P is the gradient of f with its y part negated, so that both players step against it, and
 * with the entry's `clip`, `regularization` and `sigma`. h is `step` in x and `step_y` in y, and
 * Proj projects on the feasible set. Any vector may be passed in several places. */
#ifndef SADDLESWEEP_ALGORITHM_H
#define SADDLESWEEP_ALGORITHM_H

#include "descriptor.h"
#include "elementary.h"

#ifndef SS_EXPORT
#define SS_EXPORT ss_plugin_algorithm
#endif

/* x followed by y. A call that writes a vector may change its `at`, so keep no copy of that. */
typedef struct {
    ss_lanes *at;
} ss_vector;

/* An update reads these, and changes only the contents of the vectors. All that it must remember
 * goes into them, or into `numbers`. */
struct ss_run {
    ss_vector *iterate;
    ss_vector *vectors; /* as many as the algorithm declares */
    int size, x_size;   /* of a vector, and of its x part */
    int n;
    int64_t t; /* from 1 */
    double step[SS_SIDES];
    ss_output output;
    const ss_params *params; /* A key that is an SS_SCHEDULE has its value at t. */
    const struct ss_operations *core;
    int batch;                      /* rows in a batch; n for `batch: full` */
    const ss_part *parts[SS_SIDES]; /* the sets of x and of y, with no SS_DIM among their sizes */
    int part_count[SS_SIDES];
    ss_lanes *numbers;  /* as many as the algorithm declares */
    int64_t iterations; /* T */
    int dim;            /* what that means in a formula */
};

struct ss_factors;

struct ss_operations {
    void (*draw)(ss_run *);
    void (*gradient)(ss_run *, ss_vector *out, const ss_vector *at, bool full);
    void (*descend)(ss_run *, ss_side, ss_vector *out, const ss_vector *base, const ss_vector *by);
    void (*average)(ss_run *, const ss_vector *point);
    void (*move)(ss_run *, ss_vector *out, const ss_vector *base, const ss_vector *at);
    void (*average_and_move)(ss_run *);
    void (*move_implicitly)(ss_run *, ss_vector *point);
    void (*respond)(ss_run *, ss_vector *point);
    void (*solve)(ss_run *, ss_vector *point);
    void (*row_gradient)(ss_run *, ss_vector *out, const ss_vector *at, int row);
    void (*move_side)(ss_run *, ss_side, ss_vector *point);
    void (*extrapolate)(ss_run *, ss_vector *out, const ss_vector *base, const ss_vector *at);
    void (*project)(ss_run *, ss_vector *point);
    void (*random_numbers)(ss_run *, bool normal, ss_lanes *out, int count);
    ss_lanes (*value)(ss_run *, const ss_vector *at);
    void (*factored_gradient)(ss_run *, ss_vector *out, const ss_vector *at, struct ss_factors *);
};

/* Draws the next batch. With `batch: full` that is the whole sample. */
SS_INLINE void ss_draw(ss_run *run)
{
    run->core->draw(run);
}

/* out = P(at) on the batch last drawn. */
SS_INLINE void ss_gradient(ss_run *run, ss_vector *out, const ss_vector *at)
{
    run->core->gradient(run, out, at, false);
}

/* out = P(at) on the whole sample. */
SS_INLINE void ss_full_gradient(ss_run *run, ss_vector *out, const ss_vector *at)
{
    run->core->gradient(run, out, at, true);
}

/* out = P(at) on one row, from 0 to run->batch - 1, of the batch last drawn. */
SS_INLINE void ss_row_gradient(ss_run *run, ss_vector *out, const ss_vector *at, int row)
{
    run->core->row_gradient(run, out, at, row);
}

/* The mean of f on the batch last drawn, with the entry's `regularization`. It is neither clipped
 * nor noisy, and does not count among the `gradients`. */
SS_INLINE ss_lanes ss_batch_value(ss_run *run, const ss_vector *at)
{
    return run->core->value(run, at);
}

/* A new random number between 0 and 1, or a standard normal one. It differs between seeds, and is
 * the same on a unit's replays. How many an update draws must not depend on any lane's numbers. */
SS_INLINE ss_lanes ss_draw_uniform(ss_run *run)
{
    ss_lanes number;
    run->core->random_numbers(run, false, &number, 1);
    return number;
}

SS_INLINE ss_lanes ss_draw_normal(ss_run *run)
{
    ss_lanes number;
    run->core->random_numbers(run, true, &number, 1);
    return number;
}

/* The same as `count` calls of ss_draw_normal, but faster. */
SS_INLINE void ss_draw_normals(ss_run *run, ss_lanes *out, int count)
{
    run->core->random_numbers(run, true, out, count);
}

/* point = Proj(point). */
SS_INLINE void ss_make_feasible(ss_run *run, ss_vector *point)
{
    run->core->project(run, point);
}

/* out = Proj(base - h direction) in x alone, or in y alone. The rest of `out` stays. */
SS_INLINE void ss_descend_side(ss_run *run, ss_side side, ss_vector *out, const ss_vector *base,
                               const ss_vector *direction)
{
    run->core->descend(run, side, out, base, direction);
}

/* out = Proj(base - h direction). */
SS_INLINE void ss_descend(ss_run *run, ss_vector *out, const ss_vector *base,
                          const ss_vector *direction)
{
    ss_descend_side(run, SS_X, out, base, direction);
    ss_descend_side(run, SS_Y, out, base, direction);
}

/* Adds a point to the average, which is the iterate until there is one. */
SS_INLINE void ss_average(ss_run *run, const ss_vector *point)
{
    run->core->average(run, point);
}

/* out = Proj(base - h P(at)) on a fresh batch, in one pass over memory. */
SS_INLINE void ss_move(ss_run *run, ss_vector *out, const ss_vector *base, const ss_vector *at)
{
    run->core->move(run, out, base, at);
}

/* ss_move of the point from itself and at itself, in x alone or in y alone. */
SS_INLINE void ss_move_side(ss_run *run, ss_side side, ss_vector *point)
{
    run->core->move_side(run, side, point);
}

/* ss_move with `midpoint_step` for h. Under `same_batch`, the next draw repeats its batch. */
SS_INLINE void ss_extrapolate(ss_run *run, ss_vector *out, const ss_vector *base,
                              const ss_vector *at)
{
    run->core->extrapolate(run, out, base, at);
}

/* ss_average of the iterate, then ss_move from it, at it and into it. An algorithm that does
 * nothing else is fastest with the promise `is_descent_ascent`. */
static inline void ss_average_and_move(ss_run *run)
{
    run->core->average_and_move(run);
}

/* Replaces the point by the v that solves v = Proj(point - h P(v)) on a fresh batch. */
SS_INLINE void ss_move_implicitly(ss_run *run, ss_vector *point)
{
    run->core->move_implicitly(run, point);
}

/* Replaces the point's y by the best response to its x on the whole sample. */
SS_INLINE void ss_respond(ss_run *run, ss_vector *point)
{
    run->core->respond(run, point);
}

/* Replaces the point by the saddle point on the whole sample. */
SS_INLINE void ss_solve(ss_run *run, ss_vector *point)
{
    run->core->solve(run, point);
}

SS_INLINE void ss_copy(const ss_run *run, ss_vector *out, const ss_vector *from)
{
    for (int j = 0; j < run->size; j++)
        out->at[j] = from->at[j];
}

#endif
