/* Reads a result file, even one that is being written, without MPI and without running any code
 * from it. It shows the units that were finished when it was opened. */
#ifndef SS_STORE_RESULT_H
#define SS_STORE_RESULT_H

#include "measure/results.h"
#include "store/metadata.h"
#include "sweep/grid.h"

typedef struct {
    const ss_grid *grid;
    ss_variables variables; /* with their meaning, but nothing to compute them by */

    /* Numbers for each unit, by extent; 1 for SS_PER_CELL. While more replays are being added, only
     * those count that all units have, so that no statistic goes missing meanwhile. */
    int lengths[SS_PER_CELL + 1];

    /* An ss_status for each unit. One that fails its checksum is pending. The caller may set one to
     * SS_SKIPPED to leave it out. */
    int8_t *status;
    int64_t torn;
    const int8_t *holding; /* not 0 for a unit that lacks some variables; NULL if none does */

    const ss_metadata *metadata; /* for each cell */
    const bool *weak_is_stale;   /* for each cell: it has done seeds that its weak measures lack */

    struct ss_file *file; /* These two are the reader's own. */
    const char *reasons;
} ss_result;

ss_result *ss_result_open(const char *path, ss_error *error);

/* Takes NULL too. */
void ss_result_close(ss_result *result);

/* NULL if the file has none of that name. */
const ss_variable *ss_result_variable(const ss_result *result, const char *name);

/* Gives lengths[extent] numbers for each of `count` consecutive units, which may span cells: NaN
 * for a pending or skipped one and for what a unit lacks, and whatever was stored for a diverged or
 * failed one. For an SS_PER_CELL variable `first` and `count` are cells, and a value is NaN unless
 * it is of exactly the done units of its cell. */
bool ss_result_read(const ss_result *result, const ss_variable *variable, int64_t first,
                    int64_t count, double *values, ss_error *error);

/* Why each of `count` consecutive units failed, or NULL. Equal reasons are equal pointers. */
bool ss_result_reasons(const ss_result *result, int64_t first, int64_t count, const char **reasons,
                       ss_error *error);

#endif
