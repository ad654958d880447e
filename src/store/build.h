/* Builds a whole result file in one pass, from the files that go into it and the units that a sweep
 * asks for. Creating, growing and merging are all this. */
#ifndef SS_STORE_BUILD_H
#define SS_STORE_BUILD_H

#include "store/integrity.h"
#include "sweep/sweep.h"

typedef struct {
    ss_file *const *sources;
    int source_count;

    /* The sweep's side, which has at most one source. In a merge both are NULL. */
    const ss_grid *wanted;
    const ss_metadata *metadata; /* for each wanted cell that is asked for */

    const ss_grid *grid;    /* the union of all those */
    ss_variables variables; /* those of every source, and any more that the sweep asks for */
    const char *doing;
    ss_progress progress;
} ss_file_spec;

/* What the file will be made of. */
ss_schema ss_schema_of_spec(const ss_file_spec *spec, ss_arena *arena);

/* Puts the new file in the place of the locked one. */
bool ss_build(const ss_file_spec *spec, const ss_lock *lock, ss_error *error);

/* gather.c: writes the units and the weak measures into `file`, or if that is NULL, only notes them
 * in `survey`. The schema is that of the spec, and gains the holdings that its units have. */
bool ss_gather(const ss_file_spec *spec, ss_schema *schema, const ss_file *file,
               ss_integrity *survey, ss_arena *arena, ss_error *error);

/* compatible.c: units may share a file only if their measures have the same definitions, and they
 * were run on the same rows. `sweep` is NULL in a merge. */
bool ss_check_compatible(const ss_file_spec *spec, const ss_sweep *sweep, ss_error *error);

/* audit.c: refuses a file whose units do not fit the sweep's rows. `both` is their grids' union. */
bool ss_audit(const ss_file *file, const ss_metadata *metadata, const ss_sweep *sweep,
              const ss_grid *both, ss_progress progress, ss_error *error);

#endif
