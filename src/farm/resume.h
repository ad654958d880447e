/* Turns what earlier runs left, in the result file and beside it, into this run's schedule.
 *
 * A bundle with a checkpoint stays together. The units of one that crashed go out one by one. A
 * unit that crashed alone is marked as failed, and is left out until a run has finished
 * the rest. */
#ifndef SS_FARM_RESUME_H
#define SS_FARM_RESUME_H

#include "farm/master.h"
#include "store/prepare.h"

/* In the stage of that holding. `stored` is NULL for a file that is yet to be made. */
ss_pending_work ss_work_due(const ss_grid *grid, const ss_cell_cost *costs,
                            const ss_stored_units *stored, int holding, bool retries,
                            ss_arena *arena);

/* Fills in the master's schedule, and counts what is left out as failed. */
bool ss_resume(ss_master *master, const ss_stored_units *stored, ss_arena *arena, ss_error *error);

/* Removes the leftovers of this sweep's tasks, or with `all` those of any, and the folder if that
 * empties it. */
void ss_remove_checkpoints(const ss_job *job, bool all);

#endif
