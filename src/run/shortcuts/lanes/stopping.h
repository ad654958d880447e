/* A full-batch run with a constant step can stop once it has converged. A lane has settled when all
 * its further updates are known to be like its last. Its companions may run on, so what it will
 * report is put aside. */
#ifndef SS_RUN_SHORTCUTS_LANES_STOPPING_H
#define SS_RUN_SHORTCUTS_LANES_STOPPING_H

#include "run/lanes/operations.h"

typedef struct ss_stopping ss_stopping;

ss_stopping *ss_stopping_new(ss_run_state *core, ss_arena *arena);

/* Before and after the first update of a block, whose term is then all of the run's `sum`. The
 * second returns the lanes among `running` that settle. `total` holds the earlier terms. */
void ss_stopping_watch(ss_stopping *stopping);
ss_mask ss_stopping_settle(ss_stopping *stopping, ss_mask running, const ss_lanes *total);

/* The updates that each lane has been spared after t in all. */
ss_lanes ss_spared_updates(const ss_stopping *stopping, int64_t t);

/* Overwrites the settled lanes with their iterate, and with their sum after t updates. `sum` may be
 * NULL. */
void ss_stopping_read(const ss_stopping *stopping, int64_t t, ss_lanes *iterate, ss_lanes *sum);

size_t ss_stopping_state_bytes(size_t size);
void ss_stopping_transfer(ss_stopping *stopping, ss_transfer *transfer);

#endif
