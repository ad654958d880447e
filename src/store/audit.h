/* Files before format version 3 do not say which rows they were run on, and a later release may
 * read the same data file in another way. So a few of their units are measured again. */
#ifndef SS_STORE_AUDIT_H
#define SS_STORE_AUDIT_H

#include "store/file.h"
#include "sweep/sweep.h"

/* Refuses a file whose units do not fit the sweep's rows. `both` is the union of their grids. */
bool ss_audit(const ss_file *file, const ss_metadata *metadata, const ss_sweep *sweep,
              const ss_grid *both, ss_progress progress, ss_error *error);

#endif
