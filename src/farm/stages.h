/* A run has a stage for each holding that stored units have, in which it completes them, and then
 * one for the pending units and the weak measures. Within a stage all tasks record the same. */
#ifndef SS_FARM_STAGES_H
#define SS_FARM_STAGES_H

#include "farm/cell_table.h"
#include "farm/job.h"
#include "store/prepare.h"

/* What the master knows of a run, from before its first stage until after its last. */
typedef struct {
    ss_cell_table table;
    ss_stored_units stored;
    ss_error cut_short; /* why some stage was; SS_OK if none was */
    int64_t failed;     /* units */
    bool has_worked;
    bool master_wrote; /* for all ranks */
} ss_run_record;

/* Collective, once the job has its writer. On the other ranks the record is empty. */
bool ss_work_in_stages(const ss_job *whole, ss_run_record *record, ss_arena *arena,
                       ss_error *error);

#endif
