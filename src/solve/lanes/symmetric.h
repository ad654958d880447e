/* A symmetric matrix in each lane. A product is bound by reading it from the cache, so it holds
 * little more than the lower half, in the order in which that is read. */
#ifndef SS_SOLVE_LANES_SYMMETRIC_H
#define SS_SOLVE_LANES_SYMMETRIC_H

#include "base/arena.h"

#include <saddlesweep/lanes.h>

/* From all of its entries, row by row. */
const ss_lanes *ss_pack_symmetric(const ss_lanes *matrix, long size, ss_arena *arena);

/* out += matrix v */
void ss_add_packed_product(const ss_lanes *packed, const ss_lanes *v, long size,
                           ss_lanes *restrict out);

#endif
