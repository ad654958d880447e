/* The rows of a batch, a chunk at a time, as the code of a typed problem reads them. */
#ifndef SS_LANGUAGE_LANES_CHUNK_H
#define SS_LANGUAGE_LANES_CHUNK_H

#include "base/arena.h"

#include <saddlesweep/typed.h>

/* Memory that kernels use again from call to call. No kernel calls another, or runs in a thread. */
typedef struct {
    ss_arena arena;
    void *start;
    size_t bytes;
} ss_reused_memory;

/* It is zero if it has had to grow, and otherwise as it was left. */
void *ss_reuse(ss_reused_memory *memory, size_t count, size_t size);

/* Rows `first` to `first` + `count` - 1, at most `most` at a time, and unmerged. */
void ss_chunk_of_batch(ss_chunk *c, const ss_params *p, const ss_batch *batch, int first, int count,
                       int most);
void ss_chunk_of_row(ss_chunk *c, const ss_params *p, const ss_row *z);

bool ss_next_chunk(ss_chunk *c, bool needs_dense_features);

/* Writes them densely and in lanes, one after the other. */
void ss_spread_vectors(const ss_row_vectors *v, ss_lanes *out);

/* Of the numbers of an ss_row_vectors. */
SS_INLINE ss_lanes ss_number_at(const void *numbers, bool is_shared, long k)
{
    return is_shared ? ss_all(((const double *)numbers)[k]) : ((const ss_lanes *)numbers)[k];
}

#endif
