/* How the core calls a problem. A problem's `gradient` puts its components into a sink, which is
 * inlined, so that one pass over memory takes the gradient, the step, the norms and the average.
 * Problems treat these types as opaque, but for ss_row's `dim`. */
#ifndef SADDLESWEEP_PASS_H
#define SADDLESWEEP_PASS_H

#include "descriptor.h"
#include "lanes.h"

/* One sample for each lane. Lanes mostly share rows, so it is a blend of a few: source s supplies
 * the lanes of takes[s], overriding those before it. With no sources it is `lanes`. */
typedef struct {
    int dim;
    int sources; /* 0, 1, 2, 4 or SS_WIDTH */
    const double *const *source;
    const ss_mask *takes;
    const ss_lanes *lanes;
} ss_row;

/* out = base + factor * gradient at `at`, with a factor for x and one for y. Each of these vectors
 * is x followed by y. */
typedef struct {
    int x_size;
    const ss_lanes *at, *base;
    ss_lanes *out;
    ss_lanes *sum; /* unless NULL, `at` is added to it */
    ss_lanes factor[SS_SIDES];
    ss_lanes squared_norm[SS_SIDES]; /* of out */
} ss_sink;

SS_INLINE void ss_put(ss_sink *sink, ss_side side, int j, ss_lanes derivative)
{
    long i = side == SS_X ? j : (long)sink->x_size + j;
    ss_lanes moved = ss_fma(sink->factor[side], derivative, sink->base[i]);
    if (sink->sum)
        sink->sum[i] += sink->at[i];
    sink->out[i] = moved;
    sink->squared_norm[side] = ss_fma(moved, moved, sink->squared_norm[side]);
}

/* Rows that all lanes share, and the weight of each in each lane. Lanes that lack a row give it
 * weight 0, which leaves their sums unchanged to the bit. */
typedef struct {
    const ss_rows *rows;
    int count;
    const int32_t *id;      /* ascending; NULL for all the rows */
    const ss_lanes *weight; /* NULL for 1/count each */
} ss_batch;

SS_INLINE int64_t ss_batch_id(const ss_batch *batch, int i)
{
    return batch->id ? batch->id[i] : i;
}

SS_INLINE const double *ss_batch_row(const ss_batch *batch, int i)
{
    return batch->rows->values + ss_batch_id(batch, i) * batch->rows->width;
}

SS_INLINE ss_lanes ss_batch_weight(const ss_batch *batch, int i)
{
    return batch->weight ? batch->weight[i] : ss_all(1.0 / batch->count);
}

struct ss_kernels {
    ss_lanes (*value)(const ss_params *p, const ss_lanes *x, const ss_lanes *y, const ss_row *z);
    void (*pass)(const ss_params *p, const ss_row *z, ss_sink *sink);

    /* f at rows first to first + count - 1 of the batch. */
    void (*batch_values)(const ss_params *p, const ss_lanes *x, const ss_lanes *y,
                         const ss_batch *batch, int first, int count, ss_lanes *values);

    /* Adds the weighted sum of the gradients to `out`, negated in y. The scratch has room for
     * the features of a row. */
    void (*batch_gradient)(const ss_params *p, const ss_lanes *at, int x_size,
                           const ss_batch *batch, ss_lanes *scratch, ss_lanes *out);
};

#endif
