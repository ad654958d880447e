/* A grid as the text that a result file keeps. Reading it back opens no file and runs no code. */
#ifndef SS_SWEEP_STORED_H
#define SS_SWEEP_STORED_H

#include "sweep/grid.h"

/* Each is one root attribute, of any length. All but the first may be empty. */
typedef enum {
    SS_STORED_SWEEP, /* a valid sweep file, with every default filled in */
    SS_STORED_DATA_HASHES,
    SS_STORED_PLUGIN_SOURCES,
    SS_STORED_IDENTITIES,    /* of what is typed; since format version 3 */
    SS_STORED_NAMED,         /* the measures that a sweep has named; likewise */
    SS_STORED_FORMULAS,      /* which values name keys or are rounded; likewise */
    SS_STORED_DATA_READINGS, /* since format version 2 */
    SS_STORED_MEASURES,      /* This one follows from the file's variables. */
    SS_STORED_DEFINED,       /* So does this: the measures that have a definition. */
    SS_STORED_TEXTS
} ss_stored_text;

typedef struct {
    const char *texts[SS_STORED_TEXTS];
} ss_stored_grid;

ss_stored_grid ss_grid_write(const ss_grid *grid, ss_arena *arena);
const ss_grid *ss_grid_read(const ss_stored_grid *stored, ss_arena *arena, ss_error *error);

/* True if both are stored as the same text, so that a file of one needs no change for the other. */
bool ss_grid_equal(const ss_grid *a, const ss_grid *b);

#endif
