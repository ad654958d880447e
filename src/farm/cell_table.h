/* What the master needs to know of every cell, found without running any. */
#ifndef SS_FARM_CELL_TABLE_H
#define SS_FARM_CELL_TABLE_H

#include "run/plan.h"
#include "store/metadata.h"
#include "sweep/sweep.h"

/* The arrays have one item for each cell, which is zero if the cell is not asked for. */
typedef struct {
    ss_cell_cost *costs;
    ss_metadata *metadata;
    int largest; /* the cell that needs the most memory */
} ss_cell_table;

/* For a run of so many seeds. */
bool ss_cell_table_make(ss_cell_table *table, const ss_sweep *sweep, int seeds, ss_arena *arena,
                        ss_error *error);

#endif
