/* What every rank knows of a run, and the way from a task to the result file. A rank that cannot
 * write exchanges the same payloads with the master. */
#ifndef SS_FARM_JOB_H
#define SS_FARM_JOB_H

#include "farm/checkpoint.h"
#include "farm/farm.h"
#include "farm/message.h"
#include "store/writer.h"

typedef struct {
    ss_team *team;
    const ss_farm_options *options;
    const ss_sweep *sweep;
    ss_grid grid; /* the sweep's, with this shard's seeds */

    /* Unless this is 0, the job is completing the stored units with that holding, and `sweep`
     * records only what they lack. */
    int holding;
    bool only_continues; /* It does nothing but finish the units that have checkpoints. */

    const char *checkpoints; /* the folder */
    ss_writer *writer;       /* NULL where the master writes for this rank */
} ss_job;

/* A line for the observer. */
void ss_job_note(const ss_job *job, const char *format, ...) SS_PRINTF(2);

ss_task_header ss_job_header(const ss_job *job, const ss_task *task, uint64_t cell_key);

/* Whether a task starts from stored outputs: those of its units, or for the weak measures, of all
 * the done units of its cell. */
bool ss_job_needs_solutions(const ss_job *job, const ss_task *task);
bool ss_job_pack_solutions(const ss_job *job, const ss_task *task, int x_size, int y_size,
                           ss_payload *packed_solutions, ss_arena *arena, ss_error *error);
ss_solutions ss_unpack_solutions(ss_payload packed_solutions);

/* The results of the weak measures. Those of a bundle are its ss_results. */
ss_payload ss_pack_weak_results(const ss_solutions *solutions, const double values[SS_WEAK_VALUES],
                                ss_arena *arena);

bool ss_job_record(const ss_job *job, const ss_task *task, ss_payload results, ss_error *error);

#endif
