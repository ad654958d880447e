/* The threshold behind a projection on a simplex, by Michelot's method. */
#ifndef SADDLESWEEP_SIMPLEX_H
#define SADDLESWEEP_SIMPLEX_H

#include "lanes.h"

/* A projection may leave this much of a 0. */
#define SS_NEARLY_ZERO 1e-15

/* The level at which the entries of v - level that count sum to `total`. Those count that are not
 * negative, and so does any whose entry of `point`, unless that is NULL, is above 0. It rises to
 * that level from `below`. */
static inline ss_lanes ss_simplex_level(const ss_lanes *v, int size, double total,
                                        const ss_lanes *point, double below)
{
    ss_lanes level = ss_all(below);
    for (bool rises = true; rises;) {
        ss_lanes sum = {0}, count = {0};
        for (int j = 0; j < size; j++) {
            const ss_mask counts =
                (v[j] >= level) | (point ? point[j] > SS_NEARLY_ZERO : (ss_mask){0});
            sum += ss_select(counts, v[j], 0.0);
            count += ss_select(counts, 1.0, 0.0);
        }
        const ss_lanes next = (sum - total) / count;
        rises = ss_any(next > level);
        level = ss_select(next > level, next, level);
    }
    return level;
}

#endif
