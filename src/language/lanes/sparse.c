/* Functions that take `is_shared` are inlined with a constant for it. */
#include "language/lanes/sparse.h"

#include "base/lanes/vectors.h"
#include "language/lanes/chunk.h"

enum { LONGEST = 10 };

/* Calls tile(p, is_shared, i, tall) on all of `length` rows, with each `tall` a constant. */
#define IN_TILES(tile, p, is_shared, length)                                                       \
    for (long i = 0, left; (left = (length)-i) > 0;)                                               \
        if (left >= LONGEST && left % 8 != 0)                                                      \
            tile(p, is_shared, i, LONGEST), i += LONGEST;                                          \
        else if (left >= 8)                                                                        \
            tile(p, is_shared, i, 8), i += 8;                                                      \
        else if (left >= 4)                                                                        \
            tile(p, is_shared, i, 4), i += 4;                                                      \
        else if (left >= 2)                                                                        \
            tile(p, is_shared, i, 2), i += 2;                                                      \
        else                                                                                       \
            tile(p, is_shared, i, 1), i++

/* The matrix times sparse vectors. A few of its rows meet all of them, in blocks of columns that
 * stay in the first cache meanwhile. */

enum { MOST_BLOCKS = 32, BLOCK_SHIFT = SS_WIDTH == 8 ? 6 : 7, BLOCK_NONZEROS = 10 };

typedef struct {
    ss_row_vectors v;
    ss_strided matrix;
    ss_lanes *out;
    int blocks;
    int32_t cut[SS_CHUNK][MOST_BLOCKS + 1]; /* where each block starts among a vector's nonzeros */
} sparse_product;

static void cut_into_blocks(sparse_product *p)
{
    const ss_row_vectors v = p->v;
    const long enough = v.count < 3 ? 1 : v.start[v.count] / v.count / BLOCK_NONZEROS;
    int shift = BLOCK_SHIFT;
    while ((p->blocks = (int)((v.size - 1) >> shift) + 1) > MOST_BLOCKS ||
           (p->blocks > 1 && p->blocks > enough))
        shift++;
    for (int r = 0; r < v.count; r++) {
        int32_t *cut = p->cut[r];
        memset(cut, 0, sizeof *p->cut);
        for (long k = v.start[r], end = p->blocks > 1 ? v.start[r + 1] : 0; k < end; k++)
            cut[(v.column[k] >> shift) + 1] = (int32_t)k + 1;
        cut[0] = (int32_t)v.start[r];
        cut[p->blocks] = (int32_t)v.start[r + 1];
        for (int block = 1; block < p->blocks; block++)
            cut[block] = cut[block] > cut[block - 1] ? cut[block] : cut[block - 1];
    }
}

SS_INLINE void sparse_tile(const sparse_product *p, bool is_shared, long i, int tall)
{
    const ss_strided matrix = p->matrix;
    const ss_row_vectors v = p->v;
    for (int block = 0; block < p->blocks; block++) {
        for (int r = 0; r < v.count; r++) {
            ss_lanes *out = p->out + r * matrix.length + i, sum[LONGEST];
            SS_UNROLLED
            for (int t = 0; t < tall; t++)
                sum[t] = block > 0 ? out[t] : ss_all(0.0);
            for (long k = p->cut[r][block], end = p->cut[r][block + 1]; k < end; k++) {
                const ss_lanes *entry = matrix.at + i * matrix.down + v.column[k] * matrix.across,
                               value = ss_number_at(v.numbers, is_shared, k);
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

void ss_times_sparse(const ss_strided *matrix, const ss_row_vectors *v, ss_lanes *out)
{
    sparse_product p;
    p.v = *v;
    p.matrix = *matrix;
    p.out = out;
    cut_into_blocks(&p);
    if (v->is_shared) {
        IN_TILES(sparse_tile, &p, true, matrix->length);
    } else {
        IN_TILES(sparse_tile, &p, false, matrix->length);
    }
}

/* Outer products. Going through the vectors by columns, each entry of the matrix is loaded and
 * stored once. */

typedef struct {
    ss_strided matrix;
    bool adds;
    const ss_lanes *u;
    const void *nonzero;
    long columns;
    const int32_t *end; /* of each column among the entries */
    const struct column_entry {
        int32_t u, nonzero; /* where they are */
    } * entries;
} by_columns;

SS_INLINE void column_tile(const by_columns *shared, bool is_shared, long i, int tall)
{
    const by_columns p = *shared;
    for (long j = 0, k = 0; j < p.columns; j++) {
        if (p.adds && k == p.end[j])
            continue;
        ss_lanes *entry = p.matrix.at + i * p.matrix.down + j * p.matrix.across, sum[LONGEST];
        SS_UNROLLED
        for (int t = 0; t < tall; t++)
            sum[t] = p.adds ? entry[t * p.matrix.down] : ss_all(0.0);
        for (; k < p.end[j]; k++) {
            const ss_lanes *u = p.u + i + p.entries[k].u,
                           value = ss_number_at(p.nonzero, is_shared, p.entries[k].nonzero);
            SS_UNROLLED
            for (int t = 0; t < tall; t++)
                sum[t] = ss_fma(u[t], value, sum[t]);
        }
        SS_UNROLLED
        for (int t = 0; t < tall; t++)
            entry[t * p.matrix.down] = sum[t];
    }
}

static void outer_by_columns(const ss_strided *matrix, bool adds, const ss_lanes *u,
                             const ss_row_vectors *shared)
{
    static ss_reused_memory for_ends, for_entries;
    const ss_row_vectors v = *shared;
    const long nonzeros = v.start[v.count], length = matrix->length;
    int32_t *next = ss_reuse(&for_ends, v.size + 1, sizeof *next);
    struct column_entry *entries = ss_reuse(&for_entries, nonzeros, sizeof *entries);
    memset(next, 0, (v.size + 1) * sizeof *next);
    for (long k = 0; k < nonzeros; k++)
        next[v.column[k] + 1]++;
    for (long j = 1; j < v.size; j++)
        next[j] += next[j - 1];
    for (int r = 0; r < v.count; r++)
        for (long k = v.start[r], end = v.start[r + 1]; k < end; k++)
            entries[next[v.column[k]]++] = (struct column_entry){(int32_t)(r * length), (int32_t)k};
    const by_columns p = {*matrix, adds, u, v.numbers, v.size, next, entries};
    if (v.is_shared) {
        IN_TILES(column_tile, &p, true, length);
    } else {
        IN_TILES(column_tile, &p, false, length);
    }
}

/* One outer product at a time, in the rows of the matrix where u is not 0. */

enum { AT_ONCE = 4 };

typedef struct {
    ss_strided matrix;
    const ss_lanes *u;
    const void *numbers;
    const int32_t *column; /* NULL for all */
    long first, end;       /* among the numbers */
} one_product;

SS_INLINE void add_to_rows(const one_product *p, bool is_shared, const long *chosen, int tall)
{
    ss_lanes *row[AT_ONCE], u[AT_ONCE];
    SS_UNROLLED
    for (int t = 0; t < tall; t++) {
        row[t] = p->matrix.at + chosen[t] * p->matrix.down;
        u[t] = p->u[chosen[t]];
    }
    for (long k = p->first; k < p->end; k++) {
        const long j = p->column ? p->column[k] * p->matrix.across : k;
        const ss_lanes value = ss_number_at(p->numbers, is_shared, k);
        SS_UNROLLED
        for (int t = 0; t < tall; t++)
            row[t][j] = ss_fma(u[t], value, row[t][j]);
    }
}

/* The last rows come first, as the product before this has left them in the cache. */
SS_INLINE void add_one_product(one_product p, bool is_shared)
{
    long chosen[AT_ONCE];
    int waiting = 0;
    for (long i = p.matrix.length - 1; i >= 0; i--) {
        chosen[waiting] = i;
        waiting += ss_any(p.u[i] != 0);
        if (waiting == AT_ONCE)
            add_to_rows(&p, is_shared, chosen, AT_ONCE);
        waiting %= AT_ONCE;
    }
    if (waiting >= 2)
        add_to_rows(&p, is_shared, chosen, 2);
    if (waiting % 2)
        add_to_rows(&p, is_shared, chosen + waiting - 1, 1);
}

SS_INLINE void add_each_product(const ss_strided *matrix, const ss_lanes *u,
                                const ss_row_vectors *v, bool is_shared)
{
    if (!v->column)
        add_one_product((one_product){*matrix, u, v->numbers, NULL, 0, v->size}, is_shared);
    for (int r = 0; v->column && r < v->count; r++)
        add_one_product((one_product){*matrix, u + r * matrix->length, v->numbers, v->column,
                                      v->start[r], v->start[r + 1]},
                        is_shared);
}

void ss_outer_sparse(const ss_strided *matrix, bool adds, const ss_lanes *u,
                     const ss_row_vectors *v)
{
    if (v->column && v->start[v->count] >= v->size && matrix->length > 2) {
        outer_by_columns(matrix, adds, u, v);
        return;
    }
    if (!adds)
        ss_clear(matrix->at, matrix->length * v->size);
    if (v->is_shared)
        add_each_product(matrix, u, v, true);
    else
        add_each_product(matrix, u, v, false);
}
