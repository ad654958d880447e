/* exp, log, tanh, sin and cos of lanes, good to a few units in the last place. Each reduces its
 * argument to a short interval and sums a series there. */
#ifndef SADDLESWEEP_ELEMENTARY_H
#define SADDLESWEEP_ELEMENTARY_H

#include "lanes.h"

#include <float.h>

typedef uint64_t ss_bits __attribute__((vector_size(8 * SS_WIDTH)));

/* Adding this rounds a double to a whole number, and leaves that number in the low bits. */
#define SS_ROUNDER 0x1.8p52

/* The high parts end in enough zero bits for a product with a small whole number to be exact. */
#define SS_LN2_HIGH 0x1.62e42feep-1
#define SS_LN2_LOW 0x1.a39ef35793c76p-33
#define SS_PI_HIGH 0x1.921fb544p1
#define SS_PI_LOW 0x1.0b4611a626331p-33

/* c[0] + c[1] x + ..., for an even count. The even and the odd terms are summed side by side. */
SS_INLINE ss_lanes ss_polynomial(ss_lanes x, const double *c, int count)
{
    ss_lanes square = x * x, even = ss_all(c[count - 2]), odd = ss_all(c[count - 1]);
    SS_UNROLLED
    for (int k = count - 4; k >= 0; k -= 2) {
        even = ss_fma(even, square, c[k]);
        odd = ss_fma(odd, square, c[k + 1]);
    }
    return ss_fma(odd, x, even);
}

/* 0 below -707, which is about 1e-307. */
SS_INLINE ss_lanes ss_exp(ss_lanes x)
{
    /* Of 2 exp(r), so that the power of two that goes with it never overflows by itself. */
    static const double series[] = {2,
                                    2,
                                    2. / 2,
                                    2. / 6,
                                    2. / 24,
                                    2. / 120,
                                    2. / 720,
                                    2. / 5040,
                                    2. / 40320,
                                    2. / 362880,
                                    2. / 3628800,
                                    2. / 39916800,
                                    2. / 479001600,
                                    2. / 6227020800};
    x = ss_min(x, 710.0);
    ss_lanes rounded = ss_fma(x, 0x1.71547652b82fep0, SS_ROUNDER + 1022),
             k = rounded - (SS_ROUNDER + 1022);
    ss_lanes r = ss_fma(k, -SS_LN2_LOW, ss_fma(k, -SS_LN2_HIGH, x));
    ss_lanes half_power = (ss_lanes)((ss_bits)rounded << 52);
    return ss_select(x < -707.0, 0.0, ss_polynomial(r, series, 14) * half_power);
}

/* A subnormal number counts as 0. */
SS_INLINE ss_lanes ss_log(ss_lanes x)
{
    static const double series[] = {2,       2. / 3,  2. / 5,  2. / 7,  2. / 9,
                                    2. / 11, 2. / 13, 2. / 15, 2. / 17, 2. / 19};
    /* x = 2^k m with m between sqrt(1/2) and sqrt(2), and log m = 2 atanh s. */
    const uint64_t root_half = 0x3fe6a09e667f3bcd, one = 0x3ff0000000000000;
    ss_bits exponent = ((ss_bits)x + (one - root_half)) >> 52;
    ss_lanes m = (ss_lanes)((ss_bits)x - (exponent << 52) + one);
    ss_lanes k = (ss_lanes)(exponent + (ss_bits)ss_all(SS_ROUNDER)) - (SS_ROUNDER + 1023);
    ss_lanes s = (m - 1) / (m + 1);
    ss_lanes result =
        ss_fma(k, SS_LN2_HIGH, ss_fma(s, ss_polynomial(s * s, series, 10), k * SS_LN2_LOW));
    result = ss_select(x < DBL_MIN, ss_select(x < 0.0, (double)NAN, -(double)INFINITY), result);
    return ss_select(x <= DBL_MAX, result, x);
}

/* log(1 + exp(x)), without overflow. */
SS_INLINE ss_lanes ss_softplus(ss_lanes x)
{
    ss_lanes small = ss_exp(-ss_abs(x)), sum = 1 + small;
    return ss_max(x, 0.0) + (ss_log(sum) + (small - (sum - 1)) / sum);
}

/* 1/(1 + exp(-x)). It is the slope of ss_softplus, with which it shares an exp. */
SS_INLINE ss_lanes ss_sigmoid(ss_lanes x)
{
    const ss_lanes small = ss_exp(-ss_abs(x));
    return ss_select(x > 0.0, 1.0, small) / (1 + small);
}

/* With x = k log(2)/2 + r, the first term's tanh is (2^k - 1)/(2^k + 1), and the second's is a few
 * terms of Lambert's continued fraction. The addition theorem joins them in one division. */
SS_INLINE ss_lanes ss_tanh(ss_lanes x)
{
    x = ss_max(ss_min(x, 20.0), -20.0);
    ss_lanes rounded = ss_fma(x, 0x1.71547652b82fep1, SS_ROUNDER + 1023),
             power = (ss_lanes)((ss_bits)rounded << 52);
    ss_lanes r = ss_fma(rounded - (SS_ROUNDER + 1023), -0x1.62e42fefa39efp-2, x), square = r * r;
    ss_lanes even = ss_fma(ss_fma(square + 210, square, 4725.0), square, 10395.0),
             odd = r * ss_fma(ss_fma(square, 21.0, 1260.0), square, 10395.0);
    return ss_fma(power - 1, even, (power + 1) * odd) / ss_fma(power + 1, even, (power - 1) * odd);
}

/* The nearest whole number, for |x| below 2^51. A half goes to the even one. */
SS_INLINE ss_lanes ss_round(ss_lanes x)
{
    return (x + SS_ROUNDER) - SS_ROUNDER;
}

/* x = k pi + r. Returns r, and (-1)^k as a sign bit. Exact enough for |x| up to a million. */
SS_INLINE ss_lanes ss_reduce_angle(ss_lanes x, ss_bits *sign)
{
    ss_lanes rounded = ss_fma(x, 0x1.45f306dc9c883p-2, SS_ROUNDER), k = rounded - SS_ROUNDER;
    *sign = (ss_bits)rounded << 63;
    return ss_fma(k, -SS_PI_LOW, ss_fma(k, -SS_PI_HIGH, x));
}

SS_INLINE ss_lanes ss_sin(ss_lanes x)
{
    static const double series[] = {-1. / 6,
                                    1. / 120,
                                    -1. / 5040,
                                    1. / 362880,
                                    -1. / 39916800,
                                    1. / 6227020800,
                                    -1. / 1307674368000,
                                    1. / 355687428096000.,
                                    -1. / 121645100408832000.,
                                    1. / 51090942171709440000.};
    ss_bits sign;
    ss_lanes r = ss_reduce_angle(x, &sign), square = r * r;
    return (ss_lanes)((ss_bits)ss_fma(r * square, ss_polynomial(square, series, 10), r) ^ sign);
}

/* Its error is absolute: about 1e-16 even where the result is near 0. */
SS_INLINE ss_lanes ss_cos(ss_lanes x)
{
    static const double series[] = {-1. / 2,
                                    1. / 24,
                                    -1. / 720,
                                    1. / 40320,
                                    -1. / 3628800,
                                    1. / 479001600,
                                    -1. / 87178291200,
                                    1. / 20922789888000,
                                    -1. / 6402373705728000.,
                                    1. / 2432902008176640000.};
    ss_bits sign;
    ss_lanes r = ss_reduce_angle(x, &sign), square = r * r;
    return (ss_lanes)((ss_bits)ss_fma(square, ss_polynomial(square, series, 10), 1.0) ^ sign);
}

#endif
