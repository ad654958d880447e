/* Jacobi's method: plane rotations, each of which zeroes one entry off the diagonal. */
#include "solve/eigen.h"

#include "base/arena.h"

#include <float.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <string.h>

static const double NEGLIGIBLE = 1e-3 * DBL_EPSILON; /* as a share of the largest diagonal entry */

static void rotate_rows(double *p, double *q, size_t size, double cosine, double sine)
{
    for (size_t j = 0; j < size; j++) {
        double old = p[j];
        p[j] = cosine * old - sine * q[j];
        q[j] = sine * old + cosine * q[j];
    }
}

/* Returns false if entry (p, q) is negligible already. */
static bool annihilate(double *matrix, size_t size, size_t p, size_t q, double negligible,
                       double *vectors)
{
    double *row_p = matrix + p * size, *row_q = matrix + q * size;
    const double at_p = row_p[p], at_q = row_q[q], between = row_p[q];
    if (!(fabs(between) > negligible + DBL_EPSILON * sqrt(fabs(at_p * at_q))))
        return false;
    const double theta = (at_q - at_p) / (2 * between);
    const double tangent = copysign(1, theta) / (fabs(theta) + sqrt(theta * theta + 1));
    const double cosine = 1 / sqrt(tangent * tangent + 1);
    rotate_rows(row_p, row_q, size, cosine, tangent * cosine);
    rotate_rows(vectors + p * size, vectors + q * size, size, cosine, tangent * cosine);
    row_p[p] = at_p - tangent * between;
    row_q[q] = at_q + tangent * between;
    row_p[q] = row_q[p] = 0;
    for (size_t i = 0; i < size; i++) {
        matrix[i * size + p] = row_p[i];
        matrix[i * size + q] = row_q[i];
    }
    return true;
}

void ss_eigendecompose(double *matrix, size_t size, double *values, double *vectors)
{
    enum { MOST_SWEEPS = 60 }; /* About ten are needed. */
    SS_SCRATCH(scratch);
    double *unsorted = SS_NEW(&scratch, double, size *size), largest = 0;
    for (size_t i = 0; i < size; i++) {
        unsorted[i * size + i] = 1;
        largest = fmax(largest, fabs(matrix[i * size + i]));
    }
    bool changed = true;
    for (int sweep = 0; sweep < MOST_SWEEPS && changed; sweep++) {
        changed = false;
        for (size_t p = 0; p < size; p++)
            for (size_t q = p + 1; q < size; q++)
                changed |= annihilate(matrix, size, p, q, NEGLIGIBLE * largest, unsorted);
    }
    size_t *order = SS_NEW(&scratch, size_t, size);
    gsl_sort_index(order, matrix, size + 1, size);
    for (size_t k = 0; k < size; k++) {
        values[k] = matrix[order[k] * (size + 1)];
        memcpy(vectors + k * size, unsorted + order[k] * size, size * sizeof *vectors);
    }
}
