/* Takes the place of kernels.h for a problem on labelled rows that sees the features s only through
 * the score w's, where w is the start of x:
 *
 *     f = loss(score, terms(x, y), label) + penalty(x, y)
 *
 * A full batch is then two matrix products, dense or sparse. The problem defines, before this:
 *
 *     enum { TERMS = ... };
 *     void terms(p, x, y, int dim, ss_lanes term[TERMS]);
 *     ss_lanes loss(p, ss_lanes score, const ss_lanes term[TERMS], ss_lanes label);
 *     ss_lanes slopes(p, score, term, label, ss_lanes by_term[TERMS]);
 *     ss_lanes penalty(p, x, y, int dim);
 *     void chain(p, x, y, ss_row s, ss_lanes by_score, const ss_lanes by_term[TERMS],
 *                ss_sink *out);
 *
 * `slopes` gives the loss's derivatives by the terms, and returns the one by the score. `chain`
 * puts the gradient of f, given those.
 *
 * A problem that defines SS_LINEAR_MODEL_GROUPS gets the row's group too, after the label. TERMS is
 * then the most there can be, and `int term_count(p)` the number in use.
 *
 * One whose terms pass over w can take a single row's score in the same pass. It defines
 * SS_OWN_SCORE_AND_TERMS, and its own ss_score_and_terms in place of the one below. */
#ifndef SADDLESWEEP_LINEAR_MODEL_H
#define SADDLESWEEP_LINEAR_MODEL_H

#include "problem.h"

#ifdef SS_LINEAR_MODEL_GROUPS
#define SS_CLASS_OF(z) ss_label(z), ss_z(z, (z).dim + 1)
#define SS_CLASS_AT(rows, i) ss_all(ss_row_label(rows, i)), ss_all(ss_row_group(rows, i))
#define SS_CLASS(label, group) label, group
#define SS_TERM_COUNT(p) term_count(p)
#else
#define SS_CLASS_OF(z) ss_label(z)
#define SS_CLASS_AT(rows, i) ss_all(ss_row_label(rows, i))
#define SS_CLASS(label, group) ((void)(group), label)
#define SS_TERM_COUNT(p) TERMS
#endif

#ifndef SS_OWN_SCORE_AND_TERMS
SS_INLINE ss_lanes ss_score_and_terms(const ss_params *p, const ss_lanes *x, const ss_lanes *y,
                                      ss_row z, ss_lanes *term)
{
    terms(p, x, y, z.dim, term);
    return ss_dot_z(x, z, z.dim);
}
#endif

static ss_lanes value(const ss_params *p, const ss_lanes *x, const ss_lanes *y, ss_row z)
{
    ss_lanes term[TERMS];
    return loss(p, ss_score_and_terms(p, x, y, z, term), term, SS_CLASS_OF(z)) +
           penalty(p, x, y, z.dim);
}

static void gradient(const ss_params *p, const ss_lanes *x, const ss_lanes *y, ss_row z,
                     ss_sink *out)
{
    ss_lanes term[TERMS], by_term[TERMS];
    if (z.score)
        terms(p, x, y, z.dim, term);
    ss_lanes score = z.score ? *z.score : ss_score_and_terms(p, x, y, z, term);
    ss_lanes by_score = slopes(p, score, term, SS_CLASS_OF(z), by_term);
    chain(p, x, y, z, by_score, by_term, out);
}

/* Rows are taken a tile at a time: enough independent sums to keep the FMA units busy, and few
 * enough to stay in registers. Past the end of the batch a tile repeats the last row. */
enum { SS_TILE = 8 };

typedef struct {
    const ss_rows *rows;
    int count; /* without the repeats */
    int64_t id[SS_TILE];
    const double *row[SS_TILE];
} ss_tile;

SS_INLINE ss_tile ss_tile_at(const ss_batch *batch, int first)
{
    ss_tile tile;
    tile.rows = batch->rows;
    tile.count = first + SS_TILE < batch->count ? SS_TILE : batch->count - first;
    SS_UNROLLED
    for (int r = 0; r < SS_TILE; r++) {
        int i = first + r < batch->count ? first + r : batch->count - 1;
        tile.id[r] = ss_batch_id(batch, i);
        tile.row[r] = batch->rows->start ? NULL : ss_batch_row(batch, i);
    }
    return tile;
}

SS_INLINE void ss_tile_scores(const ss_tile *tile, const ss_lanes *w, ss_lanes score[SS_TILE])
{
    const ss_rows *rows = tile->rows;
    if (rows->start) {
        for (int r = 0; r < tile->count; r++) {
            const int64_t *start = rows->start + tile->id[r];
            score[r] = ss_sparse_dot(w, rows->column + *start, rows->nonzero + *start,
                                     (int)(start[1] - *start));
        }
        return;
    }
    ss_lanes sum[SS_TILE] = {{0}};
    for (long j = 0; j < rows->dim; j++) {
        SS_UNROLLED
        for (int r = 0; r < SS_TILE; r++)
            sum[r] = ss_fma(w[j], tile->row[r][j], sum[r]);
    }
    SS_UNROLLED
    for (int r = 0; r < SS_TILE; r++)
        score[r] = sum[r];
}

SS_INLINE void ss_known_scores(const ss_batch *batch, int first, ss_lanes score[SS_TILE])
{
    SS_UNROLLED
    for (int r = 0; r < SS_TILE; r++)
        score[r] = batch->score[first + r < batch->count ? first + r : first];
}

SS_INLINE void ss_add_dense_rows(const ss_tile *tile, int count, const ss_lanes *factor,
                                 bool is_first, ss_lanes *restrict sum)
{
    for (long j = 0, dim = tile->rows->dim; j < dim; j++) {
        ss_lanes total = is_first ? ss_all(0.0) : sum[j];
        SS_UNROLLED
        for (int r = 0; r < count; r++)
            total = ss_fma(factor[r], tile->row[r][j], total);
        sum[j] = total;
    }
}

/* Adds the rows, each times its factor, one after the other so that tiling changes no bit. The
 * first tile starts the sum. */
SS_INLINE void ss_tile_add(const ss_tile *tile, const ss_lanes factor[SS_TILE], bool is_first,
                           ss_lanes *sum)
{
    const ss_rows *rows = tile->rows;
    if (rows->start) {
        for (int j = 0; is_first && j < rows->dim; j++)
            sum[j] = ss_all(0.0);
        for (int r = 0; r < tile->count; r++) {
            const int64_t *start = rows->start + tile->id[r];
            ss_sparse_add(sum, factor[r], rows->column + *start, rows->nonzero + *start,
                          (int)(start[1] - *start));
        }
    } else if (tile->count > SS_TILE / 2) {
        ss_add_dense_rows(tile, SS_TILE, factor, is_first, sum);
    } else {
        ss_add_dense_rows(tile, SS_TILE / 2, factor, is_first, sum);
    }
}

static __attribute__((flatten)) void ss_batch_scores(const ss_lanes *w, const ss_batch *batch,
                                                     ss_lanes *scores)
{
    ss_lanes score[SS_TILE];
    for (int i = 0; i < batch->count; i += SS_TILE) {
        ss_tile tile = ss_tile_at(batch, i);
        ss_tile_scores(&tile, w, score);
        for (int r = 0; r < tile.count; r++)
            scores[i + r] = score[r];
    }
}

static __attribute__((flatten)) void ss_batch_values(const ss_params *p, const ss_lanes *x,
                                                     const ss_lanes *y, const ss_batch *batch,
                                                     int first, int count, ss_lanes *values)
{
    const int dim = batch->rows->dim;
    ss_lanes term[TERMS], score[SS_TILE], rest = penalty(p, x, y, dim);
    terms(p, x, y, dim, term);
    for (int i = 0; i < count; i += SS_TILE) {
        ss_tile tile = ss_tile_at(batch, first + i);
        ss_tile_scores(&tile, x, score);
        for (int r = 0; r < SS_TILE && i + r < count; r++)
            values[i + r] = loss(p, score[r], term, SS_CLASS_AT(tile.rows, tile.id[r])) + rest;
    }
}

static int ss_terms_kernel(const ss_params *p, const ss_lanes *at, int x_size, int dim,
                           ss_lanes *term)
{
    terms(p, at, at + x_size, dim, term);
    return SS_TERM_COUNT(p);
}

static ss_lanes ss_slopes_kernel(const ss_params *p, ss_lanes score, const ss_lanes *term,
                                 ss_lanes label, ss_lanes group, ss_lanes *by_term)
{
    return slopes(p, score, term, SS_CLASS(label, group), by_term);
}

/* The gradient is linear in by_score * s, so the sum of those stands in for one row. */
static __attribute__((flatten, noinline)) void
ss_chain_kernel(const ss_params *shared, const ss_lanes *at, int x_size, int dim,
                const ss_lanes *through_scores, const ss_lanes *by_term, ss_lanes *out)
{
    const ss_params p = *shared;
    ss_sink sink = ss_adding_sink(out, x_size, ss_all(1.0));
    chain(&p, at, at + x_size, (ss_row){.dim = dim, .lanes = through_scores}, ss_all(1.0), by_term,
          &sink);
}

static const struct ss_linear_kernels ss_linear_pieces = {TERMS, ss_terms_kernel, ss_slopes_kernel,
                                                          ss_chain_kernel};

static __attribute__((flatten)) void ss_batch_gradient(const ss_params *shared, const ss_lanes *at,
                                                       int x_size, const ss_batch *batch,
                                                       ss_lanes *scratch, ss_lanes *out)
{
    const ss_params p = *shared;
    const int dim = batch->restricted_dim ? batch->restricted_dim : batch->rows->dim;
    ss_lanes term[TERMS], by_term[TERMS], sum_by_term[TERMS] = {{0}}, score[SS_TILE];
    terms(&p, at, at + x_size, dim, term);
    for (int j = 0; (batch->restricted_dim || batch->count == 0) && j < dim; j++)
        scratch[j] = ss_all(0.0);
    for (int i = 0; i < batch->count; i += SS_TILE) {
        ss_tile tile = ss_tile_at(batch, i);
        if (batch->score)
            ss_known_scores(batch, i, score);
        else
            ss_tile_scores(&tile, at, score);
        for (int r = tile.count; r < SS_TILE; r++)
            score[r] = ss_all(0.0);
        for (int r = 0; r < tile.count; r++) {
            const ss_lanes weight = ss_batch_weight(batch, i + r);
            score[r] = ss_weighted(
                weight, slopes(&p, score[r], term, SS_CLASS_AT(tile.rows, tile.id[r]), by_term));
            SS_UNROLLED
            for (int k = 0; k < SS_TERM_COUNT(&p); k++)
                sum_by_term[k] += ss_weighted(weight, by_term[k]);
        }
        if (!batch->restricted_dim)
            ss_tile_add(&tile, score, i == 0, scratch);
    }
    ss_chain_kernel(shared, at, x_size, dim, scratch, sum_by_term, out);
}

#define SS_OWN_BATCH_KERNELS
#include "kernels.h"

#endif
