/* A sweep, loaded by all the ranks together. The master alone reads the sweep file and the data
 * files, a plug-in is compiled once, and the ranks of a node share one copy of each data set. */
#ifndef SS_FARM_SHARED_SWEEP_H
#define SS_FARM_SHARED_SWEEP_H

#include "farm/node_memory.h"
#include "sweep/sweep.h"

typedef struct {
    ss_sweep *sweep;
    ss_team *team;
    ss_node_memory *memories; /* one for each data set that is shared */
    int memory_count;
    bool has_copies; /* of a data set on each rank, since they could not share it */
    ss_arena arena;
} ss_shared_sweep;

/* Both are collective. Free it whether or not it was loaded. `continued` is the result file, which
 * need not exist, or NULL. */
bool ss_shared_sweep_load(ss_shared_sweep *shared, ss_team *team, ss_sweep_source source,
                          const char *continued, ss_error *error);
void ss_shared_sweep_free(ss_shared_sweep *shared);

#endif
