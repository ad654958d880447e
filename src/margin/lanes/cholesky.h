/* Symmetric matrices that are positive definite, or quasi-definite as a saddle's Hessian is. They
 * are built and factored here, not by a BLAS, whose bits would depend on the library and its
 * threads. */
#ifndef SS_MARGIN_LANES_CHOLESKY_H
#define SS_MARGIN_LANES_CHOLESKY_H

#include "margin/lanes/array.h"

/* Only the upper triangle counts. */
typedef struct {
    int size, stride;
    int positive; /* The block before this row is positive definite, and that from it on negative.
                   */
    double *entry;
    double *inverse_pivot; /* once it is factored */
} ss_symmetric;

/* All zeros, and meant to be positive definite. */
ss_symmetric ss_symmetric_new(int size, ss_arena *arena);

static inline double *ss_symmetric_row(const ss_symmetric *matrix, int i)
{
    return matrix->entry + (size_t)i * matrix->stride;
}

/* Adds factor times B'B, where B has `depth` rows of the matrix's stride. */
void ss_symmetric_add_gram(ss_symmetric *matrix, double factor, const double *b, int depth);

/* In place. If it is not definite to working precision, the factor is that of a matrix with a
 * larger diagonal. */
void ss_symmetric_factor(ss_symmetric *matrix);

/* Turns b into the solution. */
void ss_symmetric_solve(const ss_symmetric *factored, double *b);

#endif
