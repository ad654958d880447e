/* Turns a problem's `value` and `gradient` into the loops that the core calls. Include it after
 * them. Each loop works on local copies, which the compiler can keep in registers. */
#ifndef SADDLESWEEP_KERNELS_H
#define SADDLESWEEP_KERNELS_H

#include "problem.h"

#define SS_KERNEL static __attribute__((flatten))

SS_KERNEL ss_lanes ss_value_kernel(const ss_params *p, const ss_lanes *x, const ss_lanes *y,
                                   const ss_row *z)
{
    return value(p, x, y, *z);
}

/* Inlined with constant `sources` and `averaging`, which removes their tests from the loop. */
SS_INLINE void ss_pass(const ss_params *shared, const ss_row *row, int sources, bool averaging,
                       ss_sink *sink)
{
    const ss_params p = *shared;
    ss_row z = {row->dim, sources, row->source, row->takes, row->lanes};
    ss_sink out = {sink->x_size,
                   sink->at,
                   sink->base,
                   sink->out,
                   averaging ? sink->sum : NULL,
                   {sink->factor[SS_X], sink->factor[SS_Y]},
                   {{0}, {0}}};
    gradient(&p, out.at, out.at + out.x_size, z, &out);
    sink->squared_norm[SS_X] = out.squared_norm[SS_X];
    sink->squared_norm[SS_Y] = out.squared_norm[SS_Y];
}

SS_INLINE void ss_pass_blending(const ss_params *p, const ss_row *z, int sources, ss_sink *sink)
{
    if (sink->sum)
        ss_pass(p, z, sources, true, sink);
    else
        ss_pass(p, z, sources, false, sink);
}

SS_KERNEL void ss_pass_kernel(const ss_params *p, const ss_row *z, ss_sink *sink)
{
    if (z->sources == 1)
        ss_pass_blending(p, z, 1, sink);
    else if (z->sources == 0)
        ss_pass_blending(p, z, 0, sink);
    else if (SS_WIDTH > 2 && z->sources == 2)
        ss_pass_blending(p, z, 2, sink);
    else if (SS_WIDTH > 4 && z->sources == 4)
        ss_pass_blending(p, z, 4, sink);
    else
        ss_pass_blending(p, z, SS_WIDTH, sink);
}

#ifndef SADDLESWEEP_LINEAR_MODEL_H /* which has faster ones */

SS_KERNEL void ss_batch_values(const ss_params *p, const ss_lanes *x, const ss_lanes *y,
                               const ss_batch *batch, int first, int count,
                               ss_lanes *restrict values)
{
    for (int i = 0; i < count; i++) {
        const double *row = ss_batch_row(batch, first + i);
        values[i] = value(p, x, y, (ss_row){.dim = batch->rows->dim, .sources = 1, .source = &row});
    }
}

SS_KERNEL void ss_batch_gradient(const ss_params *p, const ss_lanes *at, int x_size,
                                 const ss_batch *batch, ss_lanes *scratch, ss_lanes *out)
{
    (void)scratch;
    for (int i = 0; i < batch->count; i++) {
        const double *row = ss_batch_row(batch, i);
        ss_lanes weight = ss_batch_weight(batch, i);
        ss_sink sink = {x_size, at, out, out, .factor = {weight, -weight}};
        ss_pass(p, &(ss_row){.dim = batch->rows->dim, .source = &row}, 1, false, &sink);
    }
}

#endif

static const struct ss_kernels ss_problem_kernels = {ss_value_kernel, ss_pass_kernel,
                                                     ss_batch_values, ss_batch_gradient};

#define SS_KERNELS .params_size = sizeof(ss_params), .kernels = &ss_problem_kernels

#endif
