/* What the code of a typed problem calls, and the kernels through which the core calls that code.
 */
#include "language/library.h"

#include "base/cpu.h"
#include "base/lanes/vectors.h"
#include "language/lanes/chunk.h"
#include "language/lanes/products.h"

static ss_lanes *workspace(long size)
{
    static ss_reused_memory memory;
    return ss_reuse(&memory, size, sizeof(ss_lanes));
}

static void values(ss_of_rows *function, const ss_params *p, const ss_lanes *x, const ss_lanes *y,
                   const ss_batch *batch, int first, int count, ss_lanes *out)
{
    ss_chunk rows;
    ss_chunk_of_batch(&rows, p, batch, first, count, p->rows_at_once);
    function(p, x, y, &rows, out);
}

static void batch_values(const ss_params *p, const ss_lanes *x, const ss_lanes *y,
                         const ss_batch *batch, int first, int count, ss_lanes *out)
{
    values(p->code->values, p, x, y, batch, first, count, out);
}

/* Merged rows are fewer, but their features take a number for each lane. */
static bool lanes_differ_much(const ss_batch *batch)
{
    int others = 0;
    for (int i = 0; batch->weight && i < batch->count; i++)
        others += batch->weight[i][0] == 0;
    return 6 * others > batch->count;
}

static void batch_step(const ss_params *p, const ss_lanes *at, int x_size, const ss_batch *batch,
                       const double factor[SS_SIDES], ss_lanes *out, ss_factors *factors)
{
    ss_chunk rows;
    const bool must_fit = out == at && batch->count > p->rows_in_a_step;
    ss_chunk_of_batch(&rows, p, batch, 0, batch->count, p->rows_in_a_step);
    rows.merges = must_fit || lanes_differ_much(batch);
    memcpy(rows.factor, factor, sizeof rows.factor);
    rows.is_in_place = out == at;
    rows.factors = factors;
    p->code->gradient(p, at, at + x_size, &rows, out);
}

static void batch_gradient(const ss_params *p, const ss_lanes *at, int x_size,
                           const ss_batch *batch, ss_lanes *scratch, ss_lanes *out)
{
    (void)scratch;
    batch_step(p, at, x_size, batch, (double[]){1, -1}, out, NULL);
}

static ss_lanes value(const ss_params *p, const ss_lanes *x, const ss_lanes *y, const ss_row *z)
{
    ss_chunk rows;
    ss_lanes out;
    ss_chunk_of_row(&rows, p, z);
    p->code->values(p, x, y, &rows, &out);
    return out;
}

/* A point has fewer features here only where the problem has a `pass` of its own. */
static unsigned pass(const ss_params *p, const ss_row *z, const ss_pass *pass)
{
    static ss_reused_memory memory;
    ss_lanes *gradient = ss_reuse(&memory, p->x_size + p->y_size, sizeof *gradient);
    ss_chunk rows;
    ss_chunk_of_row(&rows, p, z);
    rows.factor[SS_X] = rows.factor[SS_Y] = 1;
    rows.is_in_place = false;
    rows.factors = NULL;
    p->code->gradient(p, pass->at, pass->at + p->x_size, &rows, gradient);
    ss_sink sink = ss_sink_of_pass(pass, pass->base, pass->out, pass->sum != NULL);
    for (int j = 0; j < p->x_size; j++)
        ss_put_x(&sink, j, gradient[j]);
    for (int j = 0; j < p->y_size; j++)
        ss_put_y(&sink, j, gradient[p->x_size + j]);
    return ss_end_of_pass(pass, &sink);
}

static double compute(ss_of_rows *function, const ss_params *p, const double *x, const double *y,
                      const ss_rows *all, const double *weight)
{
    SS_SCRATCH(scratch);
    ss_lanes *at = SS_NEW(&scratch, ss_lanes, p->x_size + p->y_size), result;
    ss_lanes *weights = SS_NEW(&scratch, ss_lanes, all->count);
    int32_t *id = SS_NEW(&scratch, int32_t, all->count);
    ss_set_all_lanes(at, x, p->x_size);
    ss_set_all_lanes(at + p->x_size, y, p->y_size);
    ss_batch batch = {all, .id = id, .weight = weights};
    for (int i = 0; i < all->count; i++) {
        id[batch.count] = i;
        weights[batch.count] = ss_all(weight[i]);
        batch.count += weight[i] != 0;
    }
    values(function, p, at, at + p->x_size, &batch, 0, batch.count, &result);
    return result[0];
}

static ss_lanes area_under_roc(const ss_lanes *pairs, int count)
{
    SS_SCRATCH(scratch);
    double *score = SS_NEW(&scratch, double, count), *weight = SS_NEW(&scratch, double, count);
    for (int i = 0; i < count; i++) {
        score[i] = pairs[2 * i][0];
        weight[i] = pairs[2 * i + 1][0];
    }
    return ss_all(ss_area_of_scores(score, weight, count));
}

static const struct ss_kernels kernels = {value, pass, batch_values, batch_gradient,
                                          .batch_step = batch_step};

const struct ss_typed_library SS_OF_THIS_PATH(ss_typed_library) = {
    SS_WIDTH,          &kernels,       workspace, ss_next_chunk, ss_multiply_rows,
    ss_outer_products, area_under_roc, values,    compute};
