/* The mean of f over a batch, in whose gradient each row can be clipped, or get random numbers of
 * its own. */
#ifndef SS_RUN_LANES_BATCH_MEAN_H
#define SS_RUN_LANES_BATCH_MEAN_H

#include "run/plan.h"
#include "run/shortcuts/lanes/coefficients.h"

typedef struct {
    ss_function function;
    ss_minibatch *rows;
    uint64_t first; /* The batch is `count` consecutive draws from this one on. */
    int count;

    /* At most one of these two; with neither, it is taken row by row. */
    ss_coefficients *coefficients;
    struct ss_listed_rows *listed;
    struct ss_factors *factors; /* in which a field by products may leave matrices; or NULL */

    const double *clip; /* 0 for none */
    ss_lanes *zero, *row_gradient;
    struct ss_row_streams *streams; /* NULL unless the problem takes random numbers */
} ss_batch_mean;

/* SS_IN_ORDER is for full batches, on which the problem's gradient gets no random numbers. */
ss_batch_mean *ss_batch_mean_new(ss_context *context, const ss_lane_samples *samples,
                                 const ss_method *method, const ss_plan *plan, const double *clip,
                                 ss_sampling sampling);

/* The batch as the problem's kernels take it, under SS_BATCH_PRODUCTS. Valid until the next call.
 */
ss_batch ss_listed_batch(ss_batch_mean *mean);

const ss_row *ss_row_with_noise(ss_batch_mean *mean, uint64_t draw);

/* Valid until the next call. */
SS_INLINE const ss_row *ss_drawn_row(ss_batch_mean *mean, uint64_t draw)
{
    return mean->streams ? ss_row_with_noise(mean, draw) : ss_minibatch_row(mean->rows, draw);
}

#endif
