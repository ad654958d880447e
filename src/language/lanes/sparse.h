/* Products that leave out the zeros of one factor, and sum the rest in the order of dense.h. */
#ifndef SS_LANGUAGE_LANES_SPARSE_H
#define SS_LANGUAGE_LANES_SPARSE_H

#include <saddlesweep/typed.h>

/* It has `length` rows. Entry (i, j) is at[i * down + j * across]. */
typedef struct {
    ss_lanes *at;
    long down, across, length;
} ss_strided;

/* The matrix times each of the sparse vectors. */
void ss_times_sparse(const ss_strided *matrix, const ss_row_vectors *v, ss_lanes *out);

/* Writes or adds the sum of u v', where u has a vector as long as the matrix for each v. If the v
 * are dense, there is only one. */
void ss_outer_sparse(const ss_strided *matrix, bool adds, const ss_lanes *u,
                     const ss_row_vectors *v);

#endif
