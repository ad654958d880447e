/* One pass over a result file that finds which of its units and weak measures can be trusted. */
#ifndef SS_STORE_INTEGRITY_H
#define SS_STORE_INTEGRITY_H

#include "store/file.h"
#include "store/prepare.h"

typedef struct {
    int8_t *status;  /* for each unit; pending if it is torn */
    int8_t *holding; /* for each unit; NULL if none lacks anything */
    int64_t torn;
    bool *weak_is_stale; /* for each cell */
} ss_integrity;

bool ss_check_integrity(const ss_file *file, bool with_solutions, ss_progress progress,
                        ss_integrity *integrity, ss_arena *arena, ss_error *error);

/* Its steps, for units that come from elsewhere. */
ss_integrity ss_integrity_new(const ss_grid *grid, ss_arena *arena);
void ss_integrity_add_units(ss_integrity *integrity, const ss_unit_block *block, ss_arena *arena);
void ss_integrity_add_weak(ss_integrity *integrity, const ss_schema *schema, const ss_weak *weak);

#endif
