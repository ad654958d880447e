/* Vectors of plain numbers. The order of each sum is fixed, which a BLAS would not promise. */
#ifndef SS_BASE_NUMBERS_H
#define SS_BASE_NUMBERS_H

#include <math.h>
#include <stdint.h>

/* The order of int32_t, for qsort and bsearch. */
static inline int ss_ascending(const void *a, const void *b)
{
    const int32_t left = *(const int32_t *)a, right = *(const int32_t *)b;
    return (left > right) - (left < right);
}

static inline double ss_inner_product(const double *a, const double *b, int size)
{
    double sum = 0;
    for (int j = 0; j < size; j++)
        sum += a[j] * b[j];
    return sum;
}

static inline double ss_length(const double *v, int size)
{
    return sqrt(ss_inner_product(v, v, size));
}

static inline double ss_distance_between(const double *a, const double *b, int size)
{
    double squares = 0;
    for (int j = 0; j < size; j++)
        squares += (a[j] - b[j]) * (a[j] - b[j]);
    return sqrt(squares);
}

#endif
