/* A tile of c stays in the registers, and a strip of b in the first cache, while a goes past. */
#include "language/lanes/dense.h"

#include "language/lanes/chunk.h"

enum { TALL = 4, WIDE = SS_WIDTH == 8 ? 6 : 3, WIDEST = 8 };
enum { DEPTH = 64, STRIP_BYTES = 24 << 10 };

SS_INLINE ss_lanes entry(ss_factor f, long i, long j)
{
    return ss_number_at(f.numbers, f.is_shared, i * f.down + j * f.across);
}

SS_INLINE ss_factor from_entry(ss_factor f, long i, long j)
{
    const long bytes = f.is_shared ? sizeof(double) : sizeof(ss_lanes);
    f.numbers = (const char *)f.numbers + (i * f.down + j * f.across) * bytes;
    return f;
}

SS_INLINE void tile(const ss_dense_product *p, long i, long j, int tall, int wide)
{
    const ss_factor a = from_entry(p->a, i, 0), b = from_entry(p->b, 0, j);
    ss_lanes *c = p->c + i * p->columns + j, sum[TALL][WIDEST];
    SS_UNROLLED
    for (int t = 0; t < tall; t++) {
        SS_UNROLLED
        for (int w = 0; w < wide; w++)
            sum[t][w] = p->adds ? c[t * p->columns + w] : ss_all(0.0);
    }
    for (long k = 0, depth = p->depth; k < depth; k++) {
        SS_UNROLLED
        for (int t = 0; t < tall; t++) {
            SS_UNROLLED
            for (int w = 0; w < wide; w++)
                sum[t][w] = ss_fma(entry(a, t, k), entry(b, k, w), sum[t][w]);
        }
    }
    SS_UNROLLED
    for (int t = 0; t < tall; t++) {
        SS_UNROLLED
        for (int w = 0; w < wide; w++)
            c[t * p->columns + w] = sum[t][w];
    }
}

SS_INLINE void row_of_tiles(const ss_dense_product *p, long i, long j, long end, int tall)
{
    const int wide = tall == 1 ? WIDEST : WIDE;
    for (; j + wide <= end; j += wide)
        tile(p, i, j, tall, wide);
    for (; wide > 4 && j + 4 <= end; j += 4)
        tile(p, i, j, tall, 4);
    for (; j + 2 <= end; j += 2)
        tile(p, i, j, tall, 2);
    if (j < end)
        tile(p, i, j, tall, 1);
}

SS_INLINE void in_strips(const ss_dense_product *p)
{
    const long wide = p->rows == 1 ? WIDEST : WIDE,
               bytes = p->b.is_shared ? sizeof(double) : sizeof(ss_lanes),
               tiles = STRIP_BYTES / (bytes * p->depth * wide), strip = wide * (tiles ? tiles : 1);
    for (long j = 0; j < p->columns; j += strip) {
        const long end = j + strip < p->columns ? j + strip : p->columns;
        long i = 0;
        for (; i + TALL <= p->rows; i += TALL)
            row_of_tiles(p, i, j, end, TALL);
        for (; i + 2 <= p->rows; i += 2)
            row_of_tiles(p, i, j, end, 2);
        if (i < p->rows)
            row_of_tiles(p, i, j, end, 1);
    }
}

/* Inlined with constants for what is shared. */
SS_INLINE void in_blocks(ss_dense_product p, bool is_a_shared, bool is_b_shared)
{
    p.a.is_shared = is_a_shared;
    p.b.is_shared = is_b_shared;
    const long block = p.rows == 1 && p.b.down == 1 ? p.depth : DEPTH;
    for (long left = p.depth; left > 0; left -= block) {
        p.depth = left < block ? left : block;
        in_strips(&p);
        p.a = from_entry(p.a, 0, p.depth);
        p.b = from_entry(p.b, p.depth, 0);
        p.adds = true;
    }
}

void ss_multiply_dense(const ss_dense_product *product)
{
    if (product->a.is_shared)
        in_blocks(*product, true, false);
    else if (product->b.is_shared)
        in_blocks(*product, false, true);
    else
        in_blocks(*product, false, false);
}
