/* Numbers for the rows of one table at one point, each worked out when it is first asked for. The
 * population, the samples and the unseen rows then share one pass. */
#ifndef SS_SOLVE_LANES_ROW_CACHE_H
#define SS_SOLVE_LANES_ROW_CACHE_H

#include "solve/lanes/function.h"

typedef struct {
    const ss_instance *instance;
    struct ss_row_measure kernel;
    const ss_lanes *point;
    ss_interrupt *interrupt;
    ss_lanes *value;
    bool *is_known;
} ss_row_cache;

/* For a table of that many rows. */
ss_row_cache ss_row_cache_new(const ss_instance *instance, struct ss_row_measure kernel,
                              const ss_lanes *point, int rows, ss_interrupt *interrupt,
                              ss_arena *arena);

/* Makes `value` known at the ids of the batch. */
void ss_row_cache_fill(ss_row_cache *cache, const ss_batch *batch);

#endif
