/* Functions with a kink that the core can round off. A problem that takes every kink from here, and
 * points shape->smoothing at the ss_smoothing among its parameters, is solved exactly at hundreds
 * of coordinates. Outside those solves the width is 0, and these are the plain functions.
 *
 * Rounding keeps each one's convexity and monotonicity, and moves it by about the width. A
 * `_slope` is the derivative. At a kink that is 0, or that of the first argument to attain a max.
 */
#ifndef SADDLESWEEP_KINKS_H
#define SADDLESWEEP_KINKS_H

#include "descriptor.h"
#include "lanes.h"

#define SS_IS_ROUNDED(s) __builtin_expect((s).width > 0, 0)

/* Within SS_KINK_REACH widths of 0, |a| becomes a hyperbola that touches it at both ends. The long
 * tails let Newton's method see a kink from afar, and beyond them nothing changes. */
#define SS_KINK_REACH 24.0

/* The rounded norm's slope over the norm. */
SS_INLINE ss_lanes ss_rounded_rate(ss_smoothing s, ss_lanes square)
{
    const double rise = 1 + 1 / (SS_KINK_REACH * SS_KINK_REACH);
    return 1 / ss_sqrt(ss_max((square + s.width * s.width) / rise, square));
}

/* |a| */
SS_INLINE ss_lanes ss_kink_abs_slope(ss_smoothing s, ss_lanes a)
{
    const ss_lanes sign = (ss_lanes)(((ss_mask)ss_all(1.0) | ((ss_mask)a & INT64_MIN)) & (a != 0));
    if (!SS_IS_ROUNDED(s))
        return sign;
    return ss_select(ss_abs(a) < SS_KINK_REACH * s.width, a * ss_rounded_rate(s, a * a), sign);
}

SS_INLINE ss_lanes ss_kink_abs(ss_smoothing s, ss_lanes a)
{
    if (!SS_IS_ROUNDED(s))
        return ss_abs(a);
    const ss_lanes hyperbola = (a * a + s.width * s.width) * ss_rounded_rate(s, a * a);
    return ss_select(ss_abs(a) < SS_KINK_REACH * s.width, hyperbola - s.width / SS_KINK_REACH,
                     ss_abs(a));
}

/* max(a, 0) */
SS_INLINE ss_lanes ss_kink_relu_slope(ss_smoothing s, ss_lanes a)
{
    return SS_IS_ROUNDED(s) ? (1 + ss_kink_abs_slope(s, a)) / 2 : ss_select(a > 0, 1.0, 0.0);
}

SS_INLINE ss_lanes ss_kink_relu(ss_smoothing s, ss_lanes a)
{
    return SS_IS_ROUNDED(s) ? (a + ss_kink_abs(s, a)) / 2 : ss_max(a, 0.0);
}

/* a^2/2 up to |a| = k, and linear beyond. Where a is huge beside k, that is all but a kink. */
SS_INLINE ss_lanes ss_kink_huber_slope(ss_smoothing s, ss_lanes a, ss_lanes k)
{
    return ss_min(ss_max(SS_IS_ROUNDED(s) ? a * ss_min(k / s.width, 1.0) : a, -k), k);
}

SS_INLINE ss_lanes ss_kink_huber(ss_smoothing s, ss_lanes a, ss_lanes k)
{
    const ss_lanes slope = ss_kink_huber_slope(s, a, k);
    return slope * (a - (SS_IS_ROUNDED(s) ? slope * ss_max(s.width / k, 1.0) : slope) / 2);
}

/* The 2-norm of a vector, from its square. The slope is by that square. */
SS_INLINE ss_lanes ss_kink_norm_slope(ss_smoothing s, ss_lanes square)
{
    if (SS_IS_ROUNDED(s))
        return ss_rounded_rate(s, square) / 2;
    return ss_select(square == 0, 0.0, 0.5 / ss_sqrt(square));
}

SS_INLINE ss_lanes ss_kink_norm(ss_smoothing s, ss_lanes square)
{
    return ss_kink_abs(s, ss_sqrt(square));
}

/* max(a, b), or NaN if either is. Its slope by b is ss_kink_relu_slope(s, b - a), and that by a is
 * 1 less that. */
SS_INLINE ss_lanes ss_kink_max(ss_smoothing s, ss_lanes a, ss_lanes b)
{
    return SS_IS_ROUNDED(s) ? a + ss_kink_relu(s, b - a) : ss_select(b == b, ss_max(a, b), b);
}

/* The largest entry of v. Unless `slopes` is NULL, it gets the slope by each entry. */
SS_INLINE ss_lanes ss_kink_largest(ss_smoothing s, const ss_lanes *v, int size, ss_lanes *slopes)
{
    ss_lanes largest = v[0], rest = ss_all(1.0);
    for (int j = 1; j < size; j++) {
        if (slopes)
            slopes[j] = ss_kink_relu_slope(s, v[j] - largest);
        largest = ss_kink_max(s, largest, v[j]);
    }
    for (int j = size - 1; slopes && j >= 0; j--) {
        slopes[j] = j > 0 ? rest * slopes[j] : rest;
        rest -= slopes[j];
    }
    return largest;
}

#endif
