/* The values that the keys had in a cell of a result file, from its sweep and its metadata. */
#ifndef SS_STORE_CELL_KEYS_H
#define SS_STORE_CELL_KEYS_H

#include "base/scope.h"
#include "store/metadata.h"
#include "sweep/grid.h"

/* That of the entry, through which the problem's is reached. */
ss_scope *ss_stored_scope(const ss_grid *grid, int cell, const ss_metadata *metadata,
                          ss_arena *arena);

/* The number that a key of the problem or of the entries came to in each cell. NaN if there is
 * none, or it changes with t. `metadata` is that of every cell. */
double *ss_numbers_by_cell(const ss_grid *grid, const ss_metadata *metadata, const char *key,
                           bool of_problem, ss_arena *arena);

/* The same for each entry; NULL if a formula in keys, or a count, gives one entry several. */
const double *ss_numbers_by_entry(const ss_grid *grid, const ss_metadata *metadata, const char *key,
                                  ss_arena *arena);

#endif
