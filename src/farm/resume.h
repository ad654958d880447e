/* Turns what earlier runs left, in the result file and beside it, into this run's schedule.
 *
 * A bundle with a checkpoint stays together. The units of one that crashed go out one by one. A
 * unit that crashed alone is marked as failed, and is left out until a run has finished
 * the rest. */
#ifndef SS_FARM_RESUME_H
#define SS_FARM_RESUME_H

#include "farm/master.h"
#include "store/prepare.h"

/* Fills in the master's schedule, and counts what is left out as failed. Unless the job completes
 * stored units, it uses up `stored`. */
bool ss_resume(ss_master *master, ss_stored_units *stored, ss_arena *arena, ss_error *error);

/* Removes the leftovers of this sweep's tasks, or with `all` those of any, and the folder if that
 * empties it. */
void ss_remove_checkpoints(const ss_job *job, bool all);

#endif
