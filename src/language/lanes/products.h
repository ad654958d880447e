/* Products of a matrix that all rows share with a vector of each row of a chunk: see typed.h. Each
 * number is summed in one fixed order, so tiling, zeros and other lanes' rows change no bit. */
#ifndef SS_LANGUAGE_LANES_PRODUCTS_H
#define SS_LANGUAGE_LANES_PRODUCTS_H

#include <saddlesweep/typed.h>

void ss_multiply_rows(const ss_chunk *rows, ss_lanes *out, long length, const ss_lanes *matrix,
                      bool transposed, const ss_lanes *v, long stride, long size);

void ss_outer_products(const ss_chunk *rows, double factor, ss_lanes *matrix, ss_term_place place,
                       const ss_lanes *u, long u_stride, long u_size, const ss_lanes *v,
                       long v_stride, long v_size);

#endif
