/* Whether all ranks may write into the result file, or the master must do it for them. */
#ifndef SS_FARM_WRITERS_H
#define SS_FARM_WRITERS_H

#include "farm/job.h"

#include <limits.h>

/* What the master finds out, and then tells the others. */
typedef struct {
    char path[PATH_MAX];
    uint64_t token; /* of the lock */
} ss_locked_file;

/* Collective. Sets `master_only` if SADDLESWEEP_WRITERS says so, or else the file system. */
bool ss_choose_writers(const ss_job *job, const ss_locked_file *file, bool *master_only,
                       ss_error *error);

#endif
