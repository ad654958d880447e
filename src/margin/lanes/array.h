/* Arrays of plain doubles. Here the SIMD lanes hold neighbouring entries of one array, so each is
 * aligned, and padded with zeros to whole lanes. */
#ifndef SS_MARGIN_LANES_ARRAY_H
#define SS_MARGIN_LANES_ARRAY_H

#include "base/arena.h"

#include <saddlesweep/lanes.h>
#include <string.h>

/* Entries j to j + SS_WIDTH - 1, for j a multiple of SS_WIDTH. */
#define SS_AT(array, j) (*(ss_lanes *)((array) + (j)))

SS_INLINE int ss_padded(int size)
{
    return (size + SS_WIDTH - 1) / SS_WIDTH * SS_WIDTH;
}

SS_INLINE double *ss_array_new(int size, ss_arena *arena)
{
    return (double *)SS_NEW(arena, ss_lanes, ss_padded(size) / SS_WIDTH);
}

SS_INLINE double ss_total(ss_lanes a)
{
    SS_UNROLLED
    for (int half = SS_WIDTH / 2; half > 0; half /= 2) {
        double opposite[SS_WIDTH]; /* GCC 15 warns about a vector that is set lane by lane here. */
        SS_UNROLLED
        for (int lane = 0; lane < SS_WIDTH; lane++)
            opposite[lane] = a[lane ^ half];
        ss_lanes other;
        memcpy(&other, opposite, sizeof other);
        a += other;
    }
    return a[0];
}

SS_INLINE ss_lanes ss_clip(ss_lanes a, double low, double high)
{
    return ss_min(ss_max(a, low), high);
}

SS_INLINE double ss_array_dot(const double *a, const double *b, int size)
{
    return ss_total(ss_dot((const ss_lanes *)a, (const ss_lanes *)b, ss_padded(size) / SS_WIDTH));
}

SS_INLINE double ss_array_norm(const double *a, int size)
{
    return sqrt(ss_array_dot(a, a, size));
}

SS_INLINE void ss_array_copy(double *out, const double *from, int size)
{
    memcpy(out, from, (size_t)ss_padded(size) * sizeof *out);
}

SS_INLINE void ss_array_clear(double *out, int size)
{
    memset(out, 0, (size_t)ss_padded(size) * sizeof *out);
}

/* out = base + factor * direction */
SS_INLINE void ss_array_add(double *out, const double *base, double factor, const double *direction,
                            int size)
{
    for (int j = 0; j < size; j += SS_WIDTH)
        SS_AT(out, j) = ss_fma(factor, SS_AT(direction, j), SS_AT(base, j));
}

#endif
