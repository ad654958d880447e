/* Matrices of one or two rows, in lanes. `parts`, their size, is a constant in the hot loops. */
#ifndef SS_RUN_SHORTCUTS_LANES_SQUARE_H
#define SS_RUN_SHORTCUTS_LANES_SQUARE_H

#include "cell/isotropy.h"

#include <saddlesweep/lanes.h>

/* k is a name that this declares. NOLINTBEGIN(bugprone-macro-parentheses) */
#define SS_EACH(k, count)                                                                          \
    SS_UNROLLED                                                                                    \
    for (int k = 0; k < (count); k++)
/* NOLINTEND(bugprone-macro-parentheses) */

typedef struct {
    ss_lanes at[SS_MOST_ROTATING][SS_MOST_ROTATING];
} ss_square;

SS_INLINE ss_square ss_identity(void)
{
    return (ss_square){{{ss_all(1.0)}, {[1] = ss_all(1.0)}}};
}

SS_INLINE void ss_square_times(int parts, const ss_square *a, const ss_lanes *v, ss_lanes *out)
{
    SS_EACH (k, parts)
        out[k] = parts == 1 ? a->at[0][0] * v[0] : ss_fma(a->at[k][1], v[1], a->at[k][0] * v[0]);
}

/* v becomes (I + change) v. Adding I first would round away the digits of a small step. */
SS_INLINE void ss_mix(int parts, const ss_square *change, ss_lanes *v0, ss_lanes *v1)
{
    const ss_lanes old = *v0;
    *v0 = ss_fma(change->at[0][0], old, old);
    if (parts == 1)
        return;
    *v0 = ss_fma(change->at[0][1], *v1, *v0);
    *v1 = ss_fma(change->at[1][0], old, ss_fma(change->at[1][1], *v1, *v1));
}

SS_INLINE ss_lanes ss_determinant(int parts, const ss_square *a)
{
    return parts == 1 ? a->at[0][0] : ss_fma(a->at[0][0], a->at[1][1], -a->at[0][1] * a->at[1][0]);
}

SS_INLINE void ss_square_solve(int parts, const ss_square *a, const ss_lanes *v, ss_lanes *out)
{
    if (parts == 1) {
        out[0] = v[0] / a->at[0][0];
        return;
    }
    const ss_square adjugate = {{{a->at[1][1], -a->at[0][1]}, {-a->at[1][0], a->at[0][0]}}};
    ss_square_times(parts, &adjugate, v, out);
    SS_EACH (k, parts)
        out[k] /= ss_determinant(parts, a);
}

#endif
