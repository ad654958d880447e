/* Rows go in panels of four, after a few single ones. A panel is held column by column, up to the
 * end of its block on the diagonal. */
#include "solve/lanes/symmetric.h"

enum { PANEL = 4 };

const ss_lanes *ss_pack_symmetric(const ss_lanes *matrix, long size, ss_arena *arena)
{
    ss_lanes *packed = SS_NEW(arena, ss_lanes, size * (size + PANEL) / 2), *next = packed;
    for (long first = 0, count; first < size; first += count) {
        count = first < size % PANEL ? 1 : PANEL;
        for (long j = 0; j < first + count; j++)
            for (long i = first; i < first + count; i++)
                *next++ = matrix[i * size + j];
    }
    return packed;
}

/* Takes the panel's mirror image too. Returns where the next one starts. */
SS_INLINE const ss_lanes *add_panel(const ss_lanes *entry, long first, int count, const ss_lanes *v,
                                    ss_lanes *restrict out)
{
    ss_lanes sums[PANEL] = {{0}};
    for (long j = 0; j < first; j++) {
        SS_UNROLLED
        for (int r = 0; r < count; r++, entry++) {
            sums[r] = ss_fma(*entry, v[j], sums[r]);
            out[j] = ss_fma(*entry, v[first + r], out[j]);
        }
    }
    SS_UNROLLED
    for (int k = 0; k < count * count; k++)
        sums[k % count] = ss_fma(*entry++, v[first + k / count], sums[k % count]);
    SS_UNROLLED
    for (int r = 0; r < count; r++)
        out[first + r] += sums[r];
    return entry;
}

void ss_add_packed_product(const ss_lanes *packed, const ss_lanes *v, long size,
                           ss_lanes *restrict out)
{
    long first = 0;
    for (; first < size % PANEL; first++)
        packed = add_panel(packed, first, 1, v, out);
    for (; first < size; first += PANEL)
        packed = add_panel(packed, first, PANEL, v, out);
}
