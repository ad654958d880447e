/* A mean of f over some data, which may differ from lane to lane: all that the solvers need to know
 * of a population, a sample, a batch or a cell's seeds. */
#ifndef SS_SOLVE_LANES_FUNCTION_H
#define SS_SOLVE_LANES_FUNCTION_H

#include "base/interrupt.h"
#include "base/lanes/vectors.h"
#include "cell/cache.h"
#include "domain/domain.h"
#include "sample/lanes/term.h"

#include <saddlesweep/pass.h>

/* What the functions of one piece of work share. */
typedef struct {
    const ss_instance *instance;
    ss_domain domain;
    int lanes; /* in use */
    ss_interrupt *interrupt;
    ss_arena *arena;
} ss_context;

void ss_context_init(ss_context *context, const ss_instance *instance, int dim, int lanes,
                     ss_interrupt *interrupt, ss_arena *arena);

/* A copy, in the same arena, for another instance of the same shape. */
ss_context *ss_context_on(const ss_context *context, ss_instance instance);

ss_lanes *ss_new_vector(const ss_context *context);

/* Sets one side of one lane from output number `index` among some that have just that side, and lie
 * one after the other. They may have columns that the context's instance lacks. */
void ss_set_side(const ss_context *context, ss_side side, const double *outputs, size_t index,
                 int lane, ss_lanes *point);

/* Sets every lane to the point where algorithms start: on a sample of that seed and n, or, for a
 * solver, on any. */
void ss_seeded_start_point(const ss_context *context, int32_t seed, int n, ss_lanes *point);
void ss_start_point(const ss_context *context, ss_lanes *point);

/* Each kind of function has one of these as its first member. */
typedef struct ss_function ss_function;
struct ss_function {
    ss_context *context;
    double ridge;

    /* The gradient without the ridge, negated in y. `out` is not `at`. */
    void (*field)(ss_function *self, const ss_lanes *at, ss_lanes *out);

    /* Without the ridge. Only the sups and infs of nonconvex problems need it. */
    ss_lanes (*value)(ss_function *self, const ss_lanes *at);

    /* Writes ss_moment_count numbers, as ss_objective describes them. Only closed forms need it,
     * and only if there are any. */
    void (*summarize)(ss_function *self, ss_lanes *moments);
    ss_summary *summary;
    bool same_data_in_all_lanes;

    /* For solvers that take one lane at a time: its function as the mean of terms on rows. A term
     * without a point shares the solver's. NULL if it is no such mean. */
    ss_term (*term)(ss_function *self, int lane, int k, ss_arena *arena);
    int terms;
    bool is_off_population;         /* The terms have rows of their own. */
    const ss_lane_samples *samples; /* if the lanes are whole samples */

    const ss_batch *batch; /* if the field is one pass over these rows */
};

/* The field and the value, with the ridge. */
void ss_field(ss_function *function, const ss_lanes *at, ss_lanes *out);
ss_lanes ss_value_with_ridge(ss_function *function, const ss_lanes *at);

/* A direction in which to probe a field: a sign for each coordinate, in no pattern that a problem
 * is likely to share. */
SS_INLINE double ss_scattered_sign(int j)
{
    return (unsigned)j * 0x9e3779b9u >> 31 ? 1 : -1;
}

size_t ss_moment_count(const ss_context *context);

/* Summarizes the function the first time. */
const ss_lanes *ss_moments(ss_function *function);

/* Adds weight times the field of one row to `out`. */
void ss_add_row_field(const ss_context *context, const ss_row *z, double weight, const ss_lanes *at,
                      ss_lanes *out);

/* The field of a batch. `scratch` has room for a row's features. */
SS_INLINE void ss_field_of_batch(const ss_context *context, const ss_batch *batch,
                                 const ss_lanes *at, ss_lanes *scratch, ss_lanes *out)
{
    const ss_instance *instance = context->instance;
    ss_clear(out, context->domain.size);
    instance->problem->kernels->batch_gradient(
        instance->params, at, context->domain.side[SS_X].size, batch, scratch, out);
}

/* A linear model's batch with its scores at the point, which spare passes while w stays put. */
ss_batch ss_scored_batch(const ss_context *context, const ss_lanes *point, ss_batch batch,
                         ss_arena *arena);

#endif
