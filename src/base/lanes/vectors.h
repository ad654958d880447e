/* Whole-vector operations on lanes. */
#ifndef SS_BASE_LANES_VECTORS_H
#define SS_BASE_LANES_VECTORS_H

#include <saddlesweep/lanes.h>
#include <string.h>

SS_INLINE void ss_assign(ss_lanes *out, const ss_lanes *from, int size)
{
    memcpy(out, from, (size_t)size * sizeof *out);
}

SS_INLINE void ss_assign_where(ss_mask mask, ss_lanes *out, const ss_lanes *from, int size)
{
    for (int j = 0; j < size; j++)
        out[j] = ss_select(mask, from[j], out[j]);
}

SS_INLINE ss_mask ss_select_mask(ss_mask choice, ss_mask yes, ss_mask no)
{
    return (choice & yes) | (~choice & no);
}

SS_INLINE void ss_clear(ss_lanes *out, size_t size)
{
    memset(out, 0, size * sizeof *out);
}

/* out = base + factor * direction */
SS_INLINE void ss_add_scaled(ss_lanes *out, const ss_lanes *base, ss_lanes factor,
                             const ss_lanes *direction, int size)
{
    for (int j = 0; j < size; j++)
        out[j] = ss_fma(factor, direction[j], base[j]);
}

SS_INLINE ss_lanes ss_norm(const ss_lanes *v, int size)
{
    return ss_sqrt(ss_dot(v, v, size));
}

SS_INLINE ss_lanes ss_distance(const ss_lanes *a, const ss_lanes *b, int size)
{
    ss_lanes sum = {0};
    for (int j = 0; j < size; j++)
        sum = ss_fma(a[j] - b[j], a[j] - b[j], sum);
    return ss_sqrt(sum);
}

/* A sum, and what rounding has dropped from it (Knuth's two-sum). Adding 0 changes neither. */
typedef struct {
    ss_lanes sum, lost;
} ss_careful_sum;

SS_INLINE void ss_add_carefully(ss_careful_sum *total, ss_lanes term)
{
    ss_lanes sum = total->sum + term, taken = sum - total->sum;
    total->lost += (total->sum - (sum - taken)) + (term - taken);
    total->sum = sum;
}

SS_INLINE void ss_set_lane(ss_lanes *out, int lane, const double *from, size_t size)
{
    for (size_t j = 0; j < size; j++)
        out[j][lane] = from[j];
}

SS_INLINE void ss_get_lane(double *out, const ss_lanes *from, int lane, size_t size)
{
    for (size_t j = 0; j < size; j++)
        out[j] = from[j][lane];
}

SS_INLINE void ss_set_all_lanes(ss_lanes *out, const double *from, int size)
{
    for (int j = 0; j < size; j++)
        out[j] = ss_all(from[j]);
}

SS_INLINE ss_lanes ss_load(const double *numbers)
{
    ss_lanes lanes;
    memcpy(&lanes, numbers, sizeof lanes);
    return lanes;
}

SS_INLINE double ss_sum_across(ss_lanes a)
{
    double sum = 0;
    for (int lane = 0; lane < SS_WIDTH; lane++)
        sum += a[lane];
    return sum;
}

/* Of plain numbers. */
SS_INLINE double ss_squared_length(const double *numbers, int count)
{
    ss_lanes sums = {0};
    int j = 0;
    for (; j + SS_WIDTH <= count; j += SS_WIDTH)
        sums = ss_fma(ss_load(numbers + j), ss_load(numbers + j), sums);
    double sum = ss_sum_across(sums);
    for (; j < count; j++)
        sum += numbers[j] * numbers[j];
    return sum;
}

/* Lane i is in it if bit i is set. */
SS_INLINE ss_mask ss_mask_of(unsigned bits)
{
    static const int64_t bit_of_lane[] = {1, 2, 4, 8, 16, 32, 64, 128};
    ss_mask own;
    memcpy(&own, bit_of_lane, sizeof own);
    return (own & (int64_t)bits) != 0;
}

/* Lanes `first` to `end` - 1. */
SS_INLINE ss_mask ss_lanes_between(int first, int end)
{
    ss_mask mask = {0};
    for (int lane = first; lane < end; lane++)
        mask[lane] = -1;
    return mask;
}

#endif
