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
    const struct ss_row_noise *noise; /* NULL outside a minibatch */
    const ss_lanes *score;            /* a linear model's, if the core knows it already */
} ss_row;

struct ss_row_noise {
    const ss_lanes *uniforms, *normals;
};

/* out = base + factor * gradient at `at`, with a factor for x and one for y. Each of these vectors
 * is x followed by y. */
typedef struct {
    int x_size;
    const ss_lanes *at, *base;
    ss_lanes *out;
    ss_lanes *sum; /* unless NULL, `base` is `at`, and both it and `out` are added to this */
    double factor[SS_SIDES];
    double squared_limit[SS_SIDES]; /* The pass tells whether any lane's norm ends beyond these. */
    ss_lanes *squared_norms;        /* of both sides; written if it does, unless this is NULL */
} ss_pass;

/* One side of a pass in progress. */
typedef struct {
    const ss_lanes *base;
    ss_lanes *out, *sum;
    ss_lanes factor, squares[2]; /* which add up to the squared norm */
    bool spares_zeros; /* A lane whose factor is 0 keeps its base, even if the gradient is NaN. */
} ss_sink_side;

typedef struct {
    ss_sink_side x, y;
    bool averages;
} ss_sink;

SS_INLINE void ss_put(ss_sink_side *side, bool averages, long j, ss_lanes derivative)
{
    ss_lanes base = side->base[j], moved = ss_fma(side->factor, derivative, base);
    if (side->spares_zeros)
        moved = ss_select(side->factor == 0, base, moved);
    if (averages)
        side->sum[j] += base + moved;
    side->out[j] = moved;
    /* The sums take turns, or the loop would wait for the latency of every addition. */
    const ss_lanes squares = ss_fma(moved, moved, side->squares[0]);
    side->squares[0] = side->squares[1];
    side->squares[1] = squares;
}

/* Adds weight times the gradient to `out`, negated in y. */
SS_INLINE ss_sink ss_adding_sink(ss_lanes *out, int x_size, ss_lanes weight)
{
    return (ss_sink){.x = {out, out, .factor = weight, .spares_zeros = true},
                     .y = {out + x_size, out + x_size, .factor = -weight, .spares_zeros = true}};
}

SS_INLINE ss_sink ss_sink_of_pass(const ss_pass *pass, const ss_lanes *base, ss_lanes *out,
                                  bool averages)
{
    const long y = pass->x_size;
    ss_lanes *sum = averages ? pass->sum : out;
    return (ss_sink){{base, out, sum, .factor = ss_all(pass->factor[SS_X])},
                     {base + y, out + y, sum + y, .factor = ss_all(pass->factor[SS_Y])},
                     averages};
}

/* Returns a bit for each side that may need projecting. */
SS_INLINE unsigned ss_end_of_pass(const ss_pass *pass, const ss_sink *sink)
{
    const ss_lanes of_x = sink->x.squares[0] + sink->x.squares[1],
                   of_y = sink->y.squares[0] + sink->y.squares[1];
    const unsigned beyond = ss_any(of_x > pass->squared_limit[SS_X]) << SS_X |
                            ss_any(of_y > pass->squared_limit[SS_Y]) << SS_Y;
    if (pass->squared_norms && beyond) {
        pass->squared_norms[SS_X] = of_x;
        pass->squared_norms[SS_Y] = of_y;
    }
    return beyond;
}

/* weight * term, but 0 where the weight is, since another lane's row may give NaN in this one. */
SS_INLINE ss_lanes ss_weighted(ss_lanes weight, ss_lanes term)
{
    return ss_select(weight == 0, 0.0, weight * term);
}

/* Rows that all lanes share, and the weight of each in each lane. Lanes that lack a row give it
 * weight 0, which leaves their sums unchanged to the bit. */
typedef struct {
    const ss_rows *rows;
    int count;
    const int32_t *id;      /* in the order of summing; NULL for all the rows */
    const ss_lanes *weight; /* NULL for 1/count each */

    /* For the gradient of a linear model: each row's score, if the core knows it already. With
     * those, the point may have `restricted_dim` features, and then w's gradient is left out. */
    const ss_lanes *score;
    int restricted_dim;
} ss_batch;

SS_INLINE int64_t ss_batch_id(const ss_batch *batch, int i)
{
    return batch->id ? batch->id[i] : i;
}

SS_INLINE const double *ss_batch_row(const ss_batch *batch, int i)
{
    return ss_dense_row(batch->rows, ss_batch_id(batch, i));
}

SS_INLINE ss_lanes ss_batch_weight(const ss_batch *batch, int i)
{
    return batch->weight ? batch->weight[i] : ss_all(1.0 / batch->count);
}

/* A number for each of rows first to first + count - 1 of the batch, as `batch_values` gives f. */
struct ss_row_measure {
    void (*values)(const ss_params *p, const ss_lanes *x, const ss_lanes *y, const ss_batch *batch,
                   int first, int count, ss_lanes *values);
};

/* The pieces of a problem from linear_model.h. `at` is x followed by y. */
struct ss_linear_kernels {
    int most_terms;
    int (*terms)(const ss_params *p, const ss_lanes *at, int x_size, int dim, ss_lanes *term);
    ss_lanes (*slopes)(const ss_params *p, ss_lanes score, const ss_lanes *term, ss_lanes label,
                       ss_lanes group, ss_lanes *by_term);

    /* Adds the gradient to `out`, negated in y, given its part that comes through the scores. */
    void (*chain)(const ss_params *p, const ss_lanes *at, int x_size, int dim,
                  const ss_lanes *through_scores, const ss_lanes *by_term, ss_lanes *out);
};

struct ss_factors;

struct ss_kernels {
    ss_lanes (*value)(const ss_params *p, const ss_lanes *x, const ss_lanes *y, const ss_row *z);
    /* Returns a bit for each side that may need projecting. */
    unsigned (*pass)(const ss_params *p, const ss_row *z, const ss_pass *pass);

    /* f at rows first to first + count - 1 of the batch. */
    void (*batch_values)(const ss_params *p, const ss_lanes *x, const ss_lanes *y,
                         const ss_batch *batch, int first, int count, ss_lanes *values);

    /* Puts the weighted sum of the gradients, negated in y, in an `out` that is zero. The scratch
     * has room for the features of a row. */
    void (*batch_gradient)(const ss_params *p, const ss_lanes *at, int x_size,
                           const ss_batch *batch, ss_lanes *scratch, ss_lanes *out);

    /* Of each row. NULL unless the problem is from linear_model.h. */
    void (*batch_scores)(const ss_lanes *w, const ss_batch *batch, ss_lanes *scores);
    const struct ss_linear_kernels *linear;

    /* NULL, or out = factor * the weighted gradient, which is added if `out` is `at`. Unless
     * `factors` is NULL, it may leave parts of the result there. */
    void (*batch_step)(const ss_params *p, const ss_lanes *at, int x_size, const ss_batch *batch,
                       const double factor[SS_SIDES], ss_lanes *out, struct ss_factors *factors);
};

#endif
