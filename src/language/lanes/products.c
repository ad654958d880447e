#include "language/lanes/products.h"

#include "base/lanes/vectors.h"
#include "language/lanes/chunk.h"

/* Entry (i, j) is at[i * down + j * across]. */
typedef struct {
    ss_lanes *at;
    long down, across;
} strided;

SS_INLINE strided from_entry(strided a, long i, long j)
{
    return (strided){a.at + i * a.down + j * a.across, a.down, a.across};
}

/* Dense: c += a b, or c = a b. A tile of c stays in the registers, and a strip of b in the first
 * cache, while a goes past. */

enum { TALL = 4, WIDE = SS_WIDTH == 8 ? 6 : 3, WIDEST = 8 };
enum { DEPTH = 64, STRIP_BYTES = 24 << 10 };

typedef struct {
    strided a, b;
    ss_lanes *c;
    long c_down, depth;
    bool adds;
} dense_product;

SS_INLINE void dense_tile(const dense_product *p, long i, long j, int tall, int wide)
{
    const strided a = from_entry(p->a, i, 0), b = from_entry(p->b, 0, j);
    ss_lanes *c = p->c + i * p->c_down + j, sum[TALL][WIDEST];
    SS_UNROLLED
    for (int t = 0; t < tall; t++) {
        SS_UNROLLED
        for (int w = 0; w < wide; w++)
            sum[t][w] = p->adds ? c[t * p->c_down + w] : ss_all(0.0);
    }
    for (long k = 0, depth = p->depth; k < depth; k++) {
        SS_UNROLLED
        for (int t = 0; t < tall; t++) {
            SS_UNROLLED
            for (int w = 0; w < wide; w++)
                sum[t][w] = ss_fma(*from_entry(a, t, k).at, *from_entry(b, k, w).at, sum[t][w]);
        }
    }
    SS_UNROLLED
    for (int t = 0; t < tall; t++) {
        SS_UNROLLED
        for (int w = 0; w < wide; w++)
            c[t * p->c_down + w] = sum[t][w];
    }
}

SS_INLINE void dense_row_of_tiles(const dense_product *p, long i, long j, long end, int tall)
{
    const int wide = tall == 1 ? WIDEST : WIDE;
    for (; j + wide <= end; j += wide)
        dense_tile(p, i, j, tall, wide);
    for (; wide > 4 && j + 4 <= end; j += 4)
        dense_tile(p, i, j, tall, 4);
    for (; j + 2 <= end; j += 2)
        dense_tile(p, i, j, tall, 2);
    if (j < end)
        dense_tile(p, i, j, tall, 1);
}

static void dense_block(const dense_product *shared, long rows, long columns)
{
    const dense_product p = *shared;
    const long wide = rows == 1 ? WIDEST : WIDE,
               tiles = STRIP_BYTES / (long)sizeof(ss_lanes) / p.depth / wide,
               strip = wide * (tiles ? tiles : 1);
    for (long j = 0; j < columns; j += strip) {
        const long end = j + strip < columns ? j + strip : columns;
        long i = 0;
        for (; i + TALL <= rows; i += TALL)
            dense_row_of_tiles(&p, i, j, end, TALL);
        for (; i + 2 <= rows; i += 2)
            dense_row_of_tiles(&p, i, j, end, 2);
        if (i < rows)
            dense_row_of_tiles(&p, i, j, end, 1);
    }
}

static void dense(dense_product p, long rows, long columns)
{
    const long block = rows == 1 && p.b.down == 1 ? p.depth : DEPTH;
    for (long left = p.depth; left > 0; left -= block) {
        p.depth = left < block ? left : block;
        dense_block(&p, rows, columns);
        p.a = from_entry(p.a, 0, block);
        p.b = from_entry(p.b, block, 0);
        p.adds = true;
    }
}

/* Sparse: a few rows of the matrix meet all rows of the chunk, in blocks of columns that stay in
 * the first cache meanwhile. */

enum { MOST_BLOCKS = 32, BLOCK_COLUMNS = 64, BLOCK_NONZEROS = 12 };

typedef struct {
    const ss_chunk *rows;
    strided matrix;
    ss_lanes *of_row; /* a vector of each row, which is the result or the factor */
    long length;
    int blocks;
    int32_t cut[MOST_BLOCKS + 1][SS_CHUNK]; /* where each block starts among a row's nonzeros */
} sparse_product;

static void cut_into_blocks(sparse_product *p)
{
    const ss_chunk *c = p->rows;
    const long by_columns = c->dim / BLOCK_COLUMNS,
               by_nonzeros = c->start[c->count] / c->count / BLOCK_NONZEROS,
               blocks = by_columns < by_nonzeros ? by_columns : by_nonzeros;
    p->blocks = c->count < 3 || blocks < 1 ? 1 : blocks < MOST_BLOCKS ? (int)blocks : MOST_BLOCKS;
    for (int r = 0; r < c->count; r++) {
        long k = c->start[r];
        for (int block = 0; block < p->blocks; block++) {
            for (const long j = (long)c->dim * block / p->blocks;
                 k < c->start[r + 1] && c->column[k] < j;)
                k++;
            p->cut[block][r] = (int32_t)k;
        }
        p->cut[p->blocks][r] = (int32_t)c->start[r + 1];
    }
}

SS_INLINE void sparse_tile(const sparse_product *p, long i, int tall, bool adds)
{
    const strided matrix = from_entry(p->matrix, i, 0);
    const int32_t *column = p->rows->column;
    const ss_lanes *nonzero = p->rows->nonzero;
    for (int block = 0; block < p->blocks; block++) {
        for (int r = 0; r < p->rows->count; r++) {
            ss_lanes *of_row = p->of_row + r * p->length + i, held[WIDEST];
            SS_UNROLLED
            for (int t = 0; t < tall; t++)
                held[t] = adds || block > 0 ? of_row[t] : ss_all(0.0);
            for (long k = p->cut[block][r], end = p->cut[block + 1][r]; k < end; k++) {
                const ss_lanes value = nonzero[k];
                ss_lanes *entry = from_entry(matrix, 0, column[k]).at;
                SS_UNROLLED
                for (int t = 0; t < tall; t++, entry += matrix.down) {
                    if (adds)
                        *entry = ss_fma(held[t], value, *entry);
                    else
                        held[t] = ss_fma(*entry, value, held[t]);
                }
            }
            SS_UNROLLED
            for (int t = 0; !adds && t < tall; t++)
                of_row[t] = held[t];
        }
    }
}

SS_INLINE void sparse(const ss_chunk *rows, strided matrix, ss_lanes *of_row, long length,
                      bool adds)
{
    sparse_product p;
    p.rows = rows;
    p.matrix = matrix;
    p.of_row = of_row;
    p.length = length;
    cut_into_blocks(&p);
    long i = 0;
    for (; i + WIDEST <= length; i += WIDEST)
        sparse_tile(&p, i, WIDEST, adds);
    for (; i + 4 <= length; i += 4)
        sparse_tile(&p, i, 4, adds);
    for (; i + 2 <= length; i += 2)
        sparse_tile(&p, i, 2, adds);
    if (i < length)
        sparse_tile(&p, i, 1, adds);
}

void ss_multiply_rows(const ss_chunk *rows, ss_lanes *out, long length, const ss_lanes *matrix,
                      bool transposed, const ss_lanes *v, long stride, long size)
{
    const long by_output = transposed ? 1 : size, by_input = transposed ? length : 1;
    if (!v && rows->column)
        sparse(rows, (strided){(ss_lanes *)matrix, by_output, by_input}, out, length, false);
    else
        dense((dense_product){{v ? (ss_lanes *)v : rows->features, v ? stride : size, 1},
                              {(ss_lanes *)matrix, by_input, by_output},
                              out,
                              length,
                              .depth = size},
              rows->count, length);
}

static ss_lanes *weighted(const ss_chunk *rows, double factor, const ss_lanes *v, long stride,
                          long size)
{
    static ss_reused_memory memory;
    ss_lanes *out = ss_reuse(&memory, rows->count * size, sizeof *out);
    for (long r = 0; r < rows->count; r++)
        for (long j = 0; j < size; j++)
            out[r * size + j] = ss_weighted(factor * rows->weight[r], v[r * stride + j]);
    return out;
}

/* In a lane that lacks a row, its vectors may be NaN, which no factor of 0 would cancel. */
static strided without_missing_rows(const ss_chunk *rows, const ss_lanes *v, long stride, long size)
{
    static ss_reused_memory memory;
    ss_mask is_missing = {0};
    for (int r = 0; r < rows->count; r++)
        is_missing |= rows->weight[r] == 0;
    if (!v || !ss_any(is_missing))
        return (strided){v ? (ss_lanes *)v : rows->features, v ? stride : size, 1};
    ss_lanes *out = ss_reuse(&memory, rows->count * size, sizeof *out);
    for (long r = 0; r < rows->count; r++)
        for (long j = 0; j < size; j++)
            out[r * size + j] = ss_select(rows->weight[r] == 0, 0.0, v[r * stride + j]);
    return (strided){out, size, 1};
}

void ss_add_outer_products(const ss_chunk *rows, double factor, ss_lanes *matrix, const ss_lanes *u,
                           long u_stride, long u_size, const ss_lanes *v, long v_stride,
                           long v_size)
{
    ss_lanes *scaled = u ? weighted(rows, factor, u, u_stride, u_size)
                         : weighted(rows, factor, v, v_stride, v_size);
    if (rows->column && !(u && v)) {
        sparse(rows, u ? (strided){matrix, v_size, 1} : (strided){matrix, 1, v_size}, scaled,
               u ? u_size : v_size, true);
        return;
    }
    const strided left = {u ? scaled : rows->features, 1, u_size},
                  right = u ? without_missing_rows(rows, v, v_stride, v_size)
                            : (strided){scaled, v_size, 1};
    dense((dense_product){left, right, matrix, v_size, rows->count, true}, u_size, v_size);
}
