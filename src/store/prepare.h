/* Makes a result file ready for a run, or out of others. One process does this, without MPI. A file
 * is never restructured in place: a new one is built beside it, and replaces it once complete. */
#ifndef SS_STORE_PREPARE_H
#define SS_STORE_PREPARE_H

#include "store/lock.h"
#include "store/metadata.h"
#include "sweep/sweep.h"

#include <stdint.h>

typedef struct {
    const ss_sweep *sweep;
    const ss_grid *wanted;       /* the sweep's grid, or a copy of it with fewer seeds */
    const ss_metadata *metadata; /* for each cell that is asked for */
    bool overwrite;
    ss_progress progress;
} ss_store_request;

/* What the file holds of the wanted grid, numbered as in that grid. The caller may change it. */
typedef struct {
    int8_t *status;        /* an ss_status for each unit; SS_SKIPPED where it is not asked for */
    bool *weak_is_stale;   /* for each cell: its weak measures are due even if it gains no seed */
    int64_t torn;          /* units that failed their checksum, and are pending again */
    int64_t pending_other; /* unfinished units of the file that this grid does not ask for */

    /* For each unit, 0 or else the number of what it holds, as in partial.h. NULL for all 0. */
    int8_t *holding;
    const int *const *holdings; /* NULL for the first, and for those that no unit has */
    int holding_count;

    bool is_new;
} ss_stored_units;

int64_t ss_count_status(int8_t wanted, const int8_t *status, int64_t units);

/* Creates the file, or verifies it and, if need be, grows it. */
bool ss_store_prepare(const ss_lock *lock, const ss_store_request *request, ss_stored_units *stored,
                      ss_arena *arena, ss_error *error);

/* Says what that would give, and changes nothing. */
bool ss_store_survey(const char *path, const ss_store_request *request, ss_stored_units *stored,
                     ss_arena *arena, ss_error *error);

/* Opens the file of that name again, and counts the wanted units and the cells' weak measures that
 * it does not hold whole. */
bool ss_store_count_missing(const ss_lock *lock, const ss_store_request *request, int64_t *missing,
                            ss_error *error);

/* The size of a new file for the request. */
double ss_store_bytes(const ss_store_request *request);

/* Replaces the locked file by the union of others, of which it may be one. */
bool ss_store_merge(const ss_lock *lock, const char *const *paths, int count, ss_error *error);

/* What a sweep that continues the file must know of it. NULL if there is none that can be read. */
const ss_stored_grid *ss_store_grid(const char *path, ss_arena *arena);

#endif
