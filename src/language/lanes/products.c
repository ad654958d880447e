#include "language/lanes/products.h"

#include "base/lanes/vectors.h"
#include "language/lanes/chunk.h"
#include "language/lanes/dense.h"
#include "language/lanes/sparse.h"

static ss_row_vectors vectors_of(const ss_chunk *rows, const ss_lanes *v, long stride, long size)
{
    return v ? (ss_row_vectors){rows->count, size, v, .stride = stride} : rows->for_products;
}

/* By the first of them. Half of what comes from a relu, or goes back through one, is 0. */
static bool has_many_zeros(const ss_row_vectors *v)
{
    const ss_lanes *first = v->numbers;
    long zeros = 0;
    for (long j = 0; j < v->size; j++)
        zeros += !ss_any(first[j] != 0);
    return 4 * zeros > v->size;
}

static ss_row_vectors without_zeros(const ss_row_vectors *v, long start[SS_CHUNK + 1])
{
    static ss_reused_memory for_columns, for_nonzeros;
    int32_t *column = ss_reuse(&for_columns, v->count * v->size, sizeof *column);
    ss_lanes *nonzero = ss_reuse(&for_nonzeros, v->count * v->size, sizeof *nonzero);
    long end = start[0] = 0;
    for (int r = 0; r < v->count; r++) {
        const ss_lanes *row = (const ss_lanes *)v->numbers + r * v->stride;
        for (long j = 0, size = v->size; j < size; j++) {
            column[end] = (int32_t)j;
            nonzero[end] = row[j];
            end += ss_any(row[j] != 0);
        }
        start[r + 1] = end;
    }
    return (ss_row_vectors){v->count, v->size, nonzero, .column = column, .start = start};
}

void ss_multiply_rows(const ss_chunk *rows, ss_lanes *out, long length, const ss_lanes *matrix,
                      bool transposed, const ss_lanes *v, long stride, long size)
{
    enum { LONG_ENOUGH = 16 }; /* for a zero that is left out to pay for finding it */
    const long by_output = transposed ? 1 : size, by_input = transposed ? length : 1;
    ss_row_vectors in = vectors_of(rows, v, stride, size);
    long start[SS_CHUNK + 1];
    if (v && length >= LONG_ENOUGH && has_many_zeros(&in))
        in = without_zeros(&in, start);
    if (in.column)
        ss_times_sparse(&(ss_strided){(ss_lanes *)matrix, by_output, by_input, length}, &in, out);
    else
        ss_multiply_dense(&(ss_dense_product){{in.numbers, in.is_shared, in.stride, 1},
                                              {matrix, false, by_input, by_output},
                                              out,
                                              rows->count,
                                              length,
                                              .depth = size});
}

static ss_lanes *weighted(const ss_chunk *rows, double factor, const ss_lanes *v, long stride,
                          long size)
{
    static ss_reused_memory memory;
    ss_lanes *out = ss_reuse(&memory, rows->count * size, sizeof *out);
    for (long r = 0; r < rows->count; r++) {
        const ss_lanes weight = factor * rows->weight[r];
        for (long j = 0; j < size; j++)
            out[r * size + j] = ss_weighted(weight, v[r * stride + j]);
    }
    return out;
}

/* In a lane that lacks a row, its vectors may be NaN, which no factor of 0 would cancel. */
static ss_row_vectors without_missing_rows(const ss_chunk *rows, const ss_lanes *v, long stride,
                                           long size)
{
    static ss_reused_memory memory;
    if (!v)
        return rows->for_products;
    ss_mask is_missing = {0};
    for (int r = 0; r < rows->count; r++)
        is_missing |= rows->weight[r] == 0;
    if (!ss_any(is_missing))
        return vectors_of(rows, v, stride, size);
    ss_lanes *out = ss_reuse(&memory, rows->count * size, sizeof *out);
    for (long r = 0; r < rows->count; r++)
        for (long j = 0; j < size; j++)
            out[r * size + j] = ss_select(rows->weight[r] == 0, 0.0, v[r * stride + j]);
    return vectors_of(rows, out, size, size);
}

/* The features times v', which is the transpose of the usual case. */
static void features_times(const ss_chunk *rows, ss_lanes *matrix, bool adds, const ss_lanes *v,
                           long size)
{
    const ss_row_vectors *s = &rows->for_products;
    if (s->column)
        ss_outer_sparse(&(ss_strided){matrix, 1, size, size}, adds, v, s);
    else
        ss_multiply_dense(&(ss_dense_product){{s->numbers, s->is_shared, 1, s->stride},
                                              {v, false, size, 1},
                                              matrix,
                                              s->size,
                                              size,
                                              rows->count,
                                              adds});
}

/* If the batch is one row, and the matrix is too large to stay in the first cache. */
static bool should_leave_factors(const ss_chunk *rows, long u_size, long v_size)
{
    enum { FEWEST_COLUMNS = 16, FEWEST_BYTES = 32 << 10 };
    return rows->factors && rows->factors->count < rows->factors->most && rows->count == 1 &&
           rows->next == rows->end && v_size >= FEWEST_COLUMNS &&
           u_size * v_size * (long)sizeof(ss_lanes) >= FEWEST_BYTES;
}

static void leave_factors(ss_factors *factors, const ss_lanes *matrix, const ss_lanes *u,
                          long u_size, const ss_row_vectors *v)
{
    static ss_reused_memory memory[SS_MOST_FACTORED];
    ss_lanes *kept = ss_reuse(&memory[factors->count], u_size + v->size, sizeof *kept);
    ss_assign(kept, u, (int)u_size);
    ss_spread_vectors(v, kept + u_size);
    factors->matrix[factors->count++] =
        (struct ss_factored){matrix, kept, kept + u_size, u_size, v->size};
}

void ss_outer_products(const ss_chunk *rows, double factor, ss_lanes *matrix, ss_term_place place,
                       const ss_lanes *u, long u_stride, long u_size, const ss_lanes *v,
                       long v_stride, long v_size)
{
    const bool adds = place == SS_LATER_TERM || rows->is_in_place || rows->first > 0;
    if (!u) {
        features_times(rows, matrix, adds, weighted(rows, factor, v, v_stride, v_size), v_size);
        return;
    }
    const ss_lanes *left = weighted(rows, factor, u, u_stride, u_size);
    const ss_row_vectors right = without_missing_rows(rows, v, v_stride, v_size);
    if (place == SS_ONLY_TERM_IN_X && !adds && should_leave_factors(rows, u_size, v_size))
        leave_factors(rows->factors, matrix, left, u_size, &right);
    else if (right.column || (adds && rows->count == 1))
        ss_outer_sparse(&(ss_strided){matrix, v_size, 1, u_size}, adds, left, &right);
    else
        ss_multiply_dense(&(ss_dense_product){{left, false, 1, u_size},
                                              {right.numbers, right.is_shared, right.stride, 1},
                                              matrix,
                                              u_size,
                                              v_size,
                                              rows->count,
                                              adds});
}
