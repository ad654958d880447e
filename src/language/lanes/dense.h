/* The product of two dense matrices, each entry summed from the first term to the last. */
#ifndef SS_LANGUAGE_LANES_DENSE_H
#define SS_LANGUAGE_LANES_DENSE_H

#include <saddlesweep/lanes.h>

/* Entry (i, j) is number i * down + j * across. They are doubles or lanes, as in ss_row_vectors. */
typedef struct {
    const void *numbers;
    bool is_shared;
    long down, across;
} ss_factor;

/* c = a b, or c += a b. At most one factor is shared. */
typedef struct {
    ss_factor a, b;
    ss_lanes *c;
    long rows, columns, depth;
    bool adds;
} ss_dense_product;

void ss_multiply_dense(const ss_dense_product *product);

#endif
