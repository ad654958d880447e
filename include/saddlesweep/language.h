/* What the functions of the formula language need besides the operators on lanes. The C that a
 * typed problem or update becomes includes this; a plug-in has no use for it. */
#ifndef SADDLESWEEP_LANGUAGE_H
#define SADDLESWEEP_LANGUAGE_H

#include "elementary.h"
#include "factors.h"
#include "kinks.h"

SS_INLINE ss_lanes ss_truth(ss_mask mask)
{
    return (ss_lanes)(mask & (ss_mask)ss_all(1.0));
}

SS_INLINE ss_mask ss_is_nan(ss_lanes a)
{
    return ~(a <= (double)INFINITY);
}

SS_INLINE ss_lanes ss_floor(ss_lanes a)
{
    const ss_lanes size = ss_abs(a), sign = (ss_lanes)((ss_mask)a & INT64_MIN);
    const ss_lanes rounded = ss_select(size < 0x1p52, (size + 0x1p52) - 0x1p52, size);
    const ss_lanes nearest = (ss_lanes)((ss_mask)rounded | (ss_mask)sign);
    return nearest - ss_truth(nearest > a);
}

/* NaN where rounding has left nothing of it. */
SS_INLINE ss_lanes ss_angle(ss_lanes a)
{
    return ss_select(ss_abs(a) < 1e15, a, (double)NAN);
}

SS_INLINE ss_mask ss_is_odd(ss_lanes whole)
{
    return 2 * ss_floor(whole / 2) != whole;
}

/* Small whole powers are products, so that 2^k and 10^-3 are exact. */
static __attribute__((noinline, unused)) ss_lanes ss_power(ss_lanes a, ss_lanes b)
{
    const ss_mask is_whole = ss_floor(b) == b, is_small = is_whole & (ss_abs(b) <= 64);
    ss_lanes product = ss_all(1.0), square = a;
    for (ss_lanes left = ss_select(is_small, ss_abs(b), 0.0); ss_any(left > 0);
         left = ss_floor(left / 2)) {
        product = ss_select(ss_is_odd(left), product * square, product);
        square *= square;
    }
    if (ss_any(is_small & (b < 0)))
        product = ss_select(b < 0, 1 / product, product);
    if (!ss_any(~is_small))
        return product;
    const ss_lanes sign = ss_select(is_whole, 1 - 2 * ss_truth(ss_is_odd(b)), (double)NAN);
    return ss_select(is_small, product,
                     ss_select(a < 0, sign, 1.0) * ss_exp(b * ss_log(ss_abs(a))));
}

/* A sum in four parts that take turns, since one would wait for the latency of every addition.
 * Zeros at the end of a vector change no bit of the total. */
typedef struct {
    ss_lanes part[4];
} ss_running_sum;

SS_INLINE void ss_add_product(ss_running_sum *sum, ss_lanes a, ss_lanes b)
{
    const ss_lanes next = ss_fma(a, b, sum->part[0]);
    sum->part[0] = sum->part[1];
    sum->part[1] = sum->part[2];
    sum->part[2] = sum->part[3];
    sum->part[3] = next;
}

SS_INLINE ss_lanes ss_total(const ss_running_sum *sum)
{
    return (sum->part[0] + sum->part[2]) + (sum->part[1] + sum->part[3]);
}

/* Entry `position` of v, from 1; NaN if there is none. */
SS_INLINE ss_lanes ss_entry_at(const ss_lanes *v, long size, ss_lanes position)
{
    const double first = position[0];
    if (!ss_any(position != first) && first >= 1 && first <= size && first == (long)first)
        return v[(long)first - 1];
    ss_lanes entry = ss_all((double)NAN);
    for (long j = 0; j < size; j++)
        entry = ss_select(position == (double)(j + 1), v[j], entry);
    return entry;
}

/* The first position of the largest entry, from 1; NaN if an entry is. */
SS_INLINE ss_lanes ss_argmax(const ss_lanes *v, long size)
{
    ss_lanes largest = ss_all(-(double)INFINITY), position = ss_all(1.0);
    ss_mask is_nan = {0};
    for (long j = 0; j < size; j++) {
        position = ss_select(v[j] > largest, (double)(j + 1), position);
        largest = ss_max(largest, v[j]);
        is_nan |= ss_is_nan(v[j]);
    }
    return ss_select(is_nan, (double)NAN, position);
}

/* out[j] = v[j + by], or 0 where v has no such entry. */
SS_INLINE void ss_shift(ss_lanes *out, long length, const ss_lanes *v, long size, long by)
{
    for (long j = 0; j < length; j++)
        out[j] = j + by >= 0 && j + by < size ? v[j + by] : ss_all(0.0);
}

/* These three serve a matrix that no two rows of a batch share. */

SS_INLINE void ss_matrix_times(ss_lanes *out, long rows, const ss_lanes *matrix, long columns,
                               const ss_lanes *v)
{
    for (long i = 0; i < rows; i++)
        out[i] = ss_dot(matrix + i * columns, v, (int)columns);
}

SS_INLINE void ss_transpose_times(ss_lanes *out, long columns, const ss_lanes *matrix, long rows,
                                  const ss_lanes *v)
{
    for (long i = 0; i < rows; i++)
        for (long j = 0; j < columns; j++)
            out[j] = ss_fma(matrix[i * columns + j], v[i], i ? out[j] : ss_all(0.0));
}

SS_INLINE void ss_outer_product(ss_lanes *out, const ss_lanes *u, long rows, const ss_lanes *v,
                                long columns)
{
    for (long i = 0; i < rows; i++)
        for (long j = 0; j < columns; j++)
            out[i * columns + j] = u[i] * v[j];
}

#endif
