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

/* The matrix times sparse rows. A few of its rows meet all rows of the chunk, in blocks of columns
 * that stay in the first cache meanwhile. */

enum { MOST_BLOCKS = 32, BLOCK_SHIFT = SS_WIDTH == 8 ? 6 : 7, BLOCK_NONZEROS = 10, LONGEST = 10 };

typedef struct {
    const ss_chunk *rows;
    strided matrix;
    ss_lanes *out;
    long length;
    int blocks;
    int32_t cut[SS_CHUNK][MOST_BLOCKS + 1]; /* where each block starts among a row's nonzeros */
} sparse_product;

static void cut_into_blocks(sparse_product *p)
{
    const ss_chunk *c = p->rows;
    const long enough = c->count < 3 ? 1 : c->start[c->count] / c->count / BLOCK_NONZEROS;
    int shift = BLOCK_SHIFT;
    while ((p->blocks = ((c->dim - 1) >> shift) + 1) > MOST_BLOCKS ||
           (p->blocks > 1 && p->blocks > enough))
        shift++;
    for (int r = 0; r < c->count; r++) {
        int32_t *cut = p->cut[r];
        memset(cut, 0, sizeof *p->cut);
        for (long k = c->start[r], end = p->blocks > 1 ? c->start[r + 1] : 0; k < end; k++)
            cut[(c->column[k] >> shift) + 1] = (int32_t)k + 1;
        cut[0] = (int32_t)c->start[r];
        cut[p->blocks] = (int32_t)c->start[r + 1];
        for (int block = 1; block < p->blocks; block++)
            cut[block] = cut[block] > cut[block - 1] ? cut[block] : cut[block - 1];
    }
}

SS_INLINE void sparse_tile(const sparse_product *p, long i, int tall)
{
    const strided matrix = from_entry(p->matrix, i, 0);
    const int32_t *column = p->rows->column;
    const ss_lanes *nonzero = p->rows->nonzero;
    for (int block = 0; block < p->blocks; block++) {
        for (int r = 0; r < p->rows->count; r++) {
            ss_lanes *out = p->out + r * p->length + i, sum[LONGEST];
            SS_UNROLLED
            for (int t = 0; t < tall; t++)
                sum[t] = block > 0 ? out[t] : ss_all(0.0);
            for (long k = p->cut[r][block], end = p->cut[r][block + 1]; k < end; k++) {
                const ss_lanes *entry = from_entry(matrix, 0, column[k]).at, value = nonzero[k];
                SS_UNROLLED
                for (int t = 0; t < tall; t++, entry += matrix.down)
                    sum[t] = ss_fma(*entry, value, sum[t]);
            }
            SS_UNROLLED
            for (int t = 0; t < tall; t++)
                out[t] = sum[t];
        }
    }
}

/* Calls tile(p, i, tall) on all of `length` rows, with each `tall` a constant. */
#define IN_TILES(tile, p, length)                                                                  \
    for (long i = 0, left; (left = (length)-i) > 0;)                                               \
        if (left >= LONGEST && left % 8 != 0)                                                      \
            tile(p, i, LONGEST), i += LONGEST;                                                     \
        else if (left >= 8)                                                                        \
            tile(p, i, 8), i += 8;                                                                 \
        else if (left >= 4)                                                                        \
            tile(p, i, 4), i += 4;                                                                 \
        else if (left >= 2)                                                                        \
            tile(p, i, 2), i += 2;                                                                 \
        else                                                                                       \
            tile(p, i, 1), i++

static void times_sparse(const ss_chunk *rows, strided matrix, ss_lanes *out, long length)
{
    sparse_product p;
    p.rows = rows;
    p.matrix = matrix;
    p.out = out;
    p.length = length;
    cut_into_blocks(&p);
    IN_TILES(sparse_tile, &p, length);
}

/* Outer products with sparse rows. Going through the chunk by columns, each entry of the matrix is
 * loaded and stored once. */

typedef struct {
    strided matrix;
    const ss_lanes *factor, *nonzero;
    long columns;
    const int32_t *end; /* of each column among the entries */
    const struct column_entry {
        int32_t factor, nonzero; /* where they are */
    } * entries;
} by_columns;

SS_INLINE void column_tile(const by_columns *shared, long i, int tall)
{
    const by_columns p = *shared;
    for (long j = 0, k = 0; j < p.columns; j++) {
        if (k == p.end[j])
            continue;
        ss_lanes *entry = from_entry(p.matrix, i, j).at, sum[LONGEST];
        SS_UNROLLED
        for (int t = 0; t < tall; t++)
            sum[t] = entry[t * p.matrix.down];
        for (; k < p.end[j]; k++) {
            const ss_lanes *factor = p.factor + i + p.entries[k].factor,
                           value = p.nonzero[p.entries[k].nonzero];
            SS_UNROLLED
            for (int t = 0; t < tall; t++)
                sum[t] = ss_fma(factor[t], value, sum[t]);
        }
        SS_UNROLLED
        for (int t = 0; t < tall; t++)
            entry[t * p.matrix.down] = sum[t];
    }
}

static void add_by_columns(const ss_chunk *c, strided matrix, const ss_lanes *factor, long length)
{
    static ss_reused_memory for_ends, for_entries;
    const long nonzeros = c->start[c->count];
    const int32_t *column = c->column;
    int32_t *next = ss_reuse(&for_ends, c->dim + 1, sizeof *next);
    struct column_entry *entries = ss_reuse(&for_entries, nonzeros, sizeof *entries);
    memset(next, 0, (c->dim + 1) * sizeof *next);
    for (long k = 0; k < nonzeros; k++)
        next[column[k] + 1]++;
    for (long j = 1, dim = c->dim; j < dim; j++)
        next[j] += next[j - 1];
    for (int r = 0; r < c->count; r++)
        for (long k = c->start[r], end = c->start[r + 1]; k < end; k++)
            entries[next[column[k]]++] = (struct column_entry){(int32_t)(r * length), (int32_t)k};
    const by_columns p = {matrix, factor, c->nonzero, c->dim, next, entries};
    IN_TILES(column_tile, &p, length);
}

/* Adds v times a factor to some rows of a matrix. v has these columns, or all. */
SS_INLINE void add_to_rows(strided matrix, const ss_lanes *factor, const long *chosen, int tall,
                           const ss_lanes *v, const int32_t *column, long count)
{
    ss_lanes *row[TALL], own[TALL];
    SS_UNROLLED
    for (int t = 0; t < tall; t++) {
        row[t] = from_entry(matrix, chosen[t], 0).at;
        own[t] = factor[chosen[t]];
    }
    for (long k = 0; k < count; k++) {
        const long j = column ? column[k] * matrix.across : k;
        const ss_lanes value = v[k];
        SS_UNROLLED
        for (int t = 0; t < tall; t++)
            row[t][j] = ss_fma(own[t], value, row[t][j]);
    }
}

/* matrix += factor v'. Half of a relu's factors are 0. The last rows come first, as the product
 * before this has left them in the cache. */
SS_INLINE void add_one_product(strided matrix, const ss_lanes *factor, long length,
                               const ss_lanes *v, const int32_t *column, long count)
{
    long chosen[TALL];
    int waiting = 0;
    for (long i = length - 1; i >= 0; i--) {
        chosen[waiting] = i;
        waiting += ss_any(factor[i] != 0);
        if (waiting == TALL)
            add_to_rows(matrix, factor, chosen, TALL, v, column, count);
        waiting %= TALL;
    }
    if (waiting >= 2)
        add_to_rows(matrix, factor, chosen, 2, v, column, count);
    if (waiting % 2)
        add_to_rows(matrix, factor, chosen + waiting - 1, 1, v, column, count);
}

static void add_sparse(const ss_chunk *c, strided matrix, const ss_lanes *factor, long length)
{
    if (c->start[c->count] >= c->dim && length > 2) {
        add_by_columns(c, matrix, factor, length);
        return;
    }
    for (int r = 0; r < c->count; r++)
        add_one_product(matrix, factor + r * length, length, c->nonzero + c->start[r],
                        c->column + c->start[r], c->start[r + 1] - c->start[r]);
}

void ss_multiply_rows(const ss_chunk *rows, ss_lanes *out, long length, const ss_lanes *matrix,
                      bool transposed, const ss_lanes *v, long stride, long size)
{
    const long by_output = transposed ? 1 : size, by_input = transposed ? length : 1;
    if (!v && rows->column)
        times_sparse(rows, (strided){(ss_lanes *)matrix, by_output, by_input}, out, length);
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
        add_sparse(rows, u ? (strided){matrix, v_size, 1} : (strided){matrix, 1, v_size}, scaled,
                   u ? u_size : v_size);
        return;
    }
    const strided left = {u ? scaled : rows->features, 1, u_size},
                  right = u ? without_missing_rows(rows, v, v_stride, v_size)
                            : (strided){scaled, v_size, 1};
    if (rows->count == 1)
        add_one_product((strided){matrix, v_size, 1}, left.at, u_size, right.at, NULL, v_size);
    else
        dense((dense_product){left, right, matrix, v_size, rows->count, true}, u_size, v_size);
}
