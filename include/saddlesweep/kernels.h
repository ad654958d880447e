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

/* Inlined with constant `averages`, and with the same pointer in several places where they are the
 * same, which spares the loop its tests and its repeated loads. */
SS_INLINE unsigned ss_run_pass(const ss_params *shared, ss_row z, const ss_pass *pass,
                               const ss_lanes *at, const ss_lanes *base, ss_lanes *out,
                               bool averages)
{
    const ss_params p = *shared;
    ss_sink sink = ss_sink_of_pass(pass, base, out, averages);
    gradient(&p, at, at + pass->x_size, z, &sink);
    return ss_end_of_pass(pass, &sink);
}

/* Inlined with constant `sources`, which unrolls the blending of rows. */
SS_INLINE unsigned ss_pass_blending(const ss_params *p, const ss_row *row, int sources,
                                    const ss_pass *pass)
{
    ss_row z = *row;
    z.sources = sources;
    if (pass->sum)
        return ss_run_pass(p, z, pass, pass->at, pass->at, pass->out, true);
    if (pass->base == pass->at)
        return ss_run_pass(p, z, pass, pass->at, pass->at, pass->out, false);
    return ss_run_pass(p, z, pass, pass->at, pass->base, pass->out, false);
}

SS_KERNEL unsigned ss_pass_kernel(const ss_params *p, const ss_row *z, const ss_pass *pass)
{
    if (z->sources == 1)
        return ss_pass_blending(p, z, 1, pass);
    if (z->sources == 0)
        return ss_pass_blending(p, z, 0, pass);
    if (SS_WIDTH > 2 && z->sources == 2)
        return ss_pass_blending(p, z, 2, pass);
    if (SS_WIDTH > 4 && z->sources == 4)
        return ss_pass_blending(p, z, 4, pass);
    return ss_pass_blending(p, z, SS_WIDTH, pass);
}

#ifndef SS_OWN_BATCH_KERNELS /* which says that faster ones have been defined */

SS_KERNEL void ss_batch_values(const ss_params *p, const ss_lanes *x, const ss_lanes *y,
                               const ss_batch *batch, int first, int count,
                               ss_lanes *restrict values)
{
    for (int i = 0; i < count; i++) {
        const double *row = ss_batch_row(batch, first + i);
        values[i] = value(p, x, y, (ss_row){.dim = batch->rows->dim, .sources = 1, .source = &row});
    }
}

SS_KERNEL void ss_batch_gradient(const ss_params *shared, const ss_lanes *at, int x_size,
                                 const ss_batch *batch, ss_lanes *scratch, ss_lanes *restrict out)
{
    (void)scratch;
    const ss_params p = *shared;
    for (int i = 0; i < batch->count; i++) {
        const double *row = ss_batch_row(batch, i);
        ss_sink sink = ss_adding_sink(out, x_size, ss_batch_weight(batch, i));
        gradient(&p, at, at + x_size,
                 (ss_row){.dim = batch->rows->dim, .sources = 1, .source = &row}, &sink);
    }
}

#endif

static const struct ss_kernels ss_problem_kernels = {ss_value_kernel,
                                                     ss_pass_kernel,
                                                     ss_batch_values,
                                                     .batch_gradient = ss_batch_gradient,
#ifdef SADDLESWEEP_LINEAR_MODEL_H
                                                     .batch_scores = ss_batch_scores,
                                                     .linear = &ss_linear_pieces
#endif
};

#define SS_KERNELS .params_size = sizeof(ss_params), .kernels = &ss_problem_kernels

#endif
