/* A number for each of several trajectories, one in each SIMD lane. The operators + - * / work on
 * it as on a double, and may mix it with one. A comparison gives a mask, for ss_select.
 *
 * No lane's result depends on another's, so results do not depend on how runs are packed. */
#ifndef SADDLESWEEP_LANES_H
#define SADDLESWEEP_LANES_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef SS_IS_STRICT
#include "strict.h"
#endif

/* The program sets the width of each CPU path, for itself and for plug-ins alike. It cannot follow
 * from the instruction set, to which a cluster's compiler wrappers may add. */
#ifndef SS_WIDTH
#define SS_WIDTH 2
#endif

#if SS_WIDTH == 8
#define SS_INTRINSIC(name) _mm512_##name##_pd
#elif SS_WIDTH == 4
#define SS_INTRINSIC(name) _mm256_##name##_pd
#endif

#ifdef SS_INTRINSIC
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

typedef double ss_lanes __attribute__((vector_size(8 * SS_WIDTH)));
typedef int64_t ss_mask __attribute__((vector_size(8 * SS_WIDTH))); /* -1 for true, 0 for false */

#define SS_INLINE static inline __attribute__((always_inline, unused))
#define SS_UNROLLED _Pragma("GCC unroll 16")

/* A double in every lane; lanes stay as they are. Subtracting 0 changes no bit and costs nothing.
 * The macros below use it so as to take either type. */
#define ss_all(a) ((a) - (ss_lanes){0})

#define ss_select(mask, yes, no) ss_select_lanes((ss_mask)(mask), ss_all(yes), ss_all(no))
#define ss_fma(a, b, c) ss_fma_lanes(ss_all(a), ss_all(b), ss_all(c)) /* a b + c */
#define ss_min(a, b) ss_min_lanes(ss_all(a), ss_all(b))               /* NaN if a is */
#define ss_max(a, b) ss_max_lanes(ss_all(a), ss_all(b))               /* NaN if a is */

SS_INLINE ss_lanes ss_select_lanes(ss_mask mask, ss_lanes yes, ss_lanes no)
{
#if SS_WIDTH == 8
    return (ss_lanes)_mm512_ternarylogic_epi64((__m512i)no, (__m512i)mask, (__m512i)yes, 0xb8);
#elif SS_WIDTH == 4
    return _mm256_blendv_pd(no, yes, (__m256d)mask);
#else
    return (ss_lanes)(((ss_mask)yes & mask) | ((ss_mask)no & ~mask));
#endif
}

SS_INLINE ss_lanes ss_fma_lanes(ss_lanes a, ss_lanes b, ss_lanes c)
{
#if defined(SS_INTRINSIC) && !defined(SS_WITHOUT_FMA)
    return SS_INTRINSIC(fmadd)(a, b, c);
#elif defined(__aarch64__) && !defined(SS_WITHOUT_FMA)
    return (ss_lanes)vfmaq_f64((float64x2_t)c, (float64x2_t)a, (float64x2_t)b);
#else
    return a * b + c;
#endif
}

SS_INLINE ss_lanes ss_min_lanes(ss_lanes a, ss_lanes b)
{
#ifdef SS_INTRINSIC
    return SS_INTRINSIC(min)(b, a);
#else
    return ss_select(b < a, b, a);
#endif
}

SS_INLINE ss_lanes ss_max_lanes(ss_lanes a, ss_lanes b)
{
#ifdef SS_INTRINSIC
    return SS_INTRINSIC(max)(b, a);
#else
    return ss_select(b > a, b, a);
#endif
}

SS_INLINE ss_lanes ss_sqrt(ss_lanes a)
{
#ifdef SS_INTRINSIC
    return SS_INTRINSIC(sqrt)(a);
#elif defined(__aarch64__)
    return (ss_lanes)vsqrtq_f64((float64x2_t)a);
#else
    return (ss_lanes){sqrt(a[0]), sqrt(a[1])};
#endif
}

SS_INLINE bool ss_any(ss_mask mask)
{
#if SS_WIDTH == 8
    return _mm512_movepi64_mask((__m512i)mask);
#elif SS_WIDTH == 4
    return _mm256_movemask_pd((__m256d)mask);
#else
    return mask[0] | mask[1];
#endif
}

SS_INLINE ss_lanes ss_abs(ss_lanes a)
{
    return (ss_lanes)((ss_mask)a & INT64_MAX);
}

SS_INLINE ss_mask ss_is_finite(ss_lanes a)
{
    return ss_abs(a) < (double)INFINITY;
}

/* Four sums, because one would wait for the latency of every addition. */
SS_INLINE ss_lanes ss_dot(const ss_lanes *a, const ss_lanes *b, int size)
{
    ss_lanes sums[4] = {{0}};
    int j = 0;
    for (; j + 4 <= size; j += 4) {
        SS_UNROLLED
        for (int k = 0; k < 4; k++)
            sums[k] = ss_fma(a[j + k], b[j + k], sums[k]);
    }
    for (; j < size; j++)
        sums[0] = ss_fma(a[j], b[j], sums[0]);
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

/* With a sparse row, which has these values in these columns. */
SS_INLINE ss_lanes ss_sparse_dot(const ss_lanes *a, const int32_t *column, const double *value,
                                 int count)
{
    ss_lanes sums[4] = {{0}};
    long i = 0;
    for (; i + 4 <= count; i += 4) {
        SS_UNROLLED
        for (int k = 0; k < 4; k++)
            sums[k] = ss_fma(a[column[i + k]], value[i + k], sums[k]);
    }
    for (; i < count; i++)
        sums[0] = ss_fma(a[column[i]], value[i], sums[0]);
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

SS_INLINE void ss_sparse_add(ss_lanes *sum, ss_lanes factor, const int32_t *column,
                             const double *value, int count)
{
#pragma GCC unroll 4
    for (long i = 0; i < count; i++)
        sum[column[i]] = ss_fma(factor, value[i], sum[column[i]]);
}

#endif
