#include "run/shortcuts/lanes/stopping.h"

#include "base/lanes/vectors.h"
#include "cell/curvature.h"
#include "domain/lanes/project.h"
#include "run/lanes/steps.h"

#include <float.h>

/* Stopping changes an output by about this share of it, at most. */
static const double CLOSE = 1e-11;

enum { TOTAL, TERM, ITERATE, EARLIER_ITERATE, VECTORS };

struct ss_stopping {
    ss_run_state *core;
    ss_lanes *before; /* the iterate, the algorithm's vectors and its numbers */
    ss_lanes *aside[VECTORS];
    ss_lanes settled_at; /* 0 in the other lanes */
};

ss_stopping *ss_stopping_new(ss_run_state *core, ss_arena *arena)
{
    const ss_algorithm *algorithm = core->method->algorithm;
    ss_stopping *s = SS_NEW(arena, ss_stopping, 1);
    s->core = core;
    s->before = SS_NEW(arena, ss_lanes,
                       (size_t)(1 + algorithm->vectors) * core->run.size + algorithm->numbers);
    for (int i = 0; i < VECTORS; i++)
        s->aside[i] = ss_new_vector(&core->context);
    return s;
}

void ss_stopping_watch(ss_stopping *s)
{
    const ss_run *run = &s->core->run;
    const ss_algorithm *algorithm = s->core->method->algorithm;
    ss_lanes *before = s->before;
    for (int i = 0; i <= algorithm->vectors; i++, before += run->size)
        ss_assign(before, run->iterate[i].at, run->size);
    ss_assign(before, run->numbers, algorithm->numbers);
}

static ss_mask unchanged_lanes(const ss_stopping *s)
{
    const ss_run *run = &s->core->run;
    const ss_algorithm *algorithm = s->core->method->algorithm;
    const ss_lanes *before = s->before;
    ss_mask unchanged = ~(ss_mask){0};
    for (int i = 0; i <= algorithm->vectors; i++)
        for (int j = 0; j < run->size; j++)
            unchanged &= run->iterate[i].at[j] == *before++;
    for (int k = 0; k < algorithm->numbers; k++)
        unchanged &= run->numbers[k] == *before++;
    return unchanged;
}

/* The lanes in which `point`, and all within `spread` of it, are certainly close to the saddle
 * point. This is the error bound of strongly monotone problems, at a step of 1/beta: |v - saddle|
 * <= 2 beta/mu |v - Proj(v - P(v)/beta)|. */
static ss_mask converged_lanes(ss_function *function, const ss_lanes *point, ss_lanes spread,
                               ss_lanes *scratch)
{
    const ss_domain *domain = &function->context->domain;
    const ss_constants *c = &function->context->instance->shape.constants;
    double beta = c->beta + function->ridge, mu = fmin(c->mu_x, c->mu_y) + function->ridge;
    if (isnan(c->mu_x + c->mu_y + beta) || mu <= 0)
        return (ss_mask){0};
    ss_field(function, point, scratch);
    ss_add_scaled(scratch, point, ss_all(-1 / beta), scratch, domain->size);
    ss_project_point(domain, scratch);
    ss_lanes norm = ss_norm(point, domain->size);
    ss_lanes error =
        2 * beta / mu * (ss_distance(point, scratch, domain->size) + DBL_EPSILON * norm);
    return error + spread <= CLOSE * norm;
}

/* The lanes whose point is where it was one update ago, and at an earlier time, but for a drift
 * that would not show after this many more such windows. Where f is convex-concave, a method that
 * converges does not move two points apart, so no later window is longer than this one. A
 * coordinate that stays within a few units in its last place has nothing left but rounding, however
 * long the run. */
static ss_mask resting_lanes(const ss_context *context, const ss_lanes *point,
                             const ss_lanes *previous, const ss_lanes *earlier, double windows)
{
    const int size = context->domain.size;
    if (!ss_is_convex_concave(&context->instance->shape))
        return (ss_mask){0};
    ss_lanes squared_drift = {0}, bound = CLOSE * ss_norm(point, size);
    for (int j = 0; j < size; j++) {
        ss_lanes drift = ss_abs(point[j] - earlier[j]);
        squared_drift +=
            ss_select(drift <= 16 * DBL_EPSILON * ss_abs(point[j]), 0.0, drift * drift);
    }
    return (fmax(windows, 1) * ss_sqrt(squared_drift) <= bound) &
           (ss_distance(point, previous, size) <= bound / 100);
}

/* The lanes that have stood still since the last block whose number was a power of two. */
static ss_mask lanes_at_rest(const ss_stopping *s)
{
    const ss_run *run = &s->core->run;
    const int64_t block = run->t / SS_BLOCK;
    ss_lanes *earlier = s->aside[EARLIER_ITERATE];
    ss_mask at_rest = {0};
    if (block > 1) {
        const int64_t since = block - (INT64_C(1) << (63 - __builtin_clzll(block - 1)));
        const double windows = (double)(run->iterations - run->t) / SS_BLOCK / (double)since;
        at_rest = resting_lanes(&s->core->context, run->iterate->at, s->before, earlier, windows);
    }
    if ((block & (block - 1)) == 0)
        ss_assign(earlier, run->iterate->at, run->size);
    return at_rest;
}

static bool stays_at_rest(const ss_algorithm *algorithm)
{
    return algorithm->stays_at_rest || algorithm->vectors + algorithm->numbers == 0;
}

ss_mask ss_stopping_settle(ss_stopping *s, ss_mask running, const ss_lanes *total)
{
    ss_run_state *r = s->core;
    const ss_lanes *iterate = r->run.iterate->at;
    if (r->sum && r->counts.averaged != r->run.t) /* A spared update counts as one term. */
        return (ss_mask){0};
    ss_mask lanes = unchanged_lanes(s);
    if (stays_at_rest(r->method->algorithm)) {
        lanes |= lanes_at_rest(s);
        /* A method of fixed strides may land on the saddle point, and leave it again. */
        const ss_lanes spread =
            ss_max(ss_distance(iterate, s->before, r->run.size),
                   ss_distance(iterate, r->sum ? r->sum : iterate, r->run.size));
        lanes |= converged_lanes(ss_run_objective(r), iterate, spread, s->before);
    }
    lanes &= running;
    ss_assign_where(lanes, s->aside[ITERATE], iterate, r->run.size);
    if (r->sum) {
        ss_assign_where(lanes, s->aside[TOTAL], total, r->run.size);
        ss_assign_where(lanes, s->aside[TERM], r->sum, r->run.size);
    }
    s->settled_at = ss_select(lanes, (double)r->run.t, s->settled_at);
    return lanes;
}

ss_lanes ss_spared_updates(const ss_stopping *s, int64_t t)
{
    return ss_select(s->settled_at > 0, (double)t - s->settled_at, 0.0);
}

void ss_stopping_read(const ss_stopping *s, int64_t t, ss_lanes *iterate, ss_lanes *sum)
{
    const ss_mask settled = s->settled_at > 0;
    const ss_lanes terms = ss_spared_updates(s, t) + 1;
    ss_assign_where(settled, iterate, s->aside[ITERATE], s->core->run.size);
    for (int j = 0; sum && j < s->core->run.size; j++)
        sum[j] = ss_select(settled, ss_fma(terms, s->aside[TERM][j], s->aside[TOTAL][j]), sum[j]);
}

size_t ss_stopping_state_bytes(size_t size)
{
    return (1 + VECTORS * size) * sizeof(ss_lanes);
}

void ss_stopping_transfer(ss_stopping *s, ss_transfer *transfer)
{
    ss_transfer_bytes(transfer, &s->settled_at, sizeof s->settled_at);
    for (int i = 0; i < VECTORS; i++)
        ss_transfer_bytes(transfer, s->aside[i], s->core->run.size * sizeof(ss_lanes));
}
