/* A sweep file, bound to the problem and the algorithms that it names.
 *
 * Loading takes three steps, so that an MPI job can do the first on one rank, the second on one
 * rank before the others (which then find the plug-ins compiled), and the third on all at once. */
#ifndef SS_SWEEP_SWEEP_H
#define SS_SWEEP_SWEEP_H

#include "base/progress.h"
#include "measure/variables.h"
#include "sweep/stored.h"

enum { SS_MAX_SWEEP_BYTES = 1 << 20 };

typedef struct {
    const char *path; /* for messages, and the paths in the sweep are relative to it */
    const char *bytes;
    size_t size;
    const char *const *overrides; /* each KEY=VALUE, from --set */
    int override_count;
    const ss_stored_grid *stored; /* of the result file that the sweep continues, or NULL */
    bool refuse_plugins;          /* so that nothing is compiled or run */
    ss_progress progress;         /* of compiling, and of each pass over the cells */
} ss_sweep_source;

typedef struct ss_sweep ss_sweep;

/* Step 1: fills in `bytes` and `size` from `path`. */
bool ss_sweep_fetch(ss_sweep_source *source, ss_arena *arena, ss_error *error);

/* Step 2: checks every key and loads the plug-ins. It opens no data file, and keeps no pointer into
 * the source. */
ss_sweep *ss_sweep_parse(const ss_sweep_source *source, ss_error *error);

/* Step 3: checks every cell that is asked for, and hashes the data. Data files go through `load`
 * (NULL for ss_dataset_read), each once, and in the same order on every rank. */
bool ss_sweep_check(ss_sweep *sweep, ss_data_loader *load, void *context, ss_error *error);

/* Takes NULL too. */
void ss_sweep_free(ss_sweep *sweep);

/* Between steps 2 and 3: keeps one unit, which becomes cell 0. Its n and seed may be any. Each axis
 * must have one value left. `label` may be NULL if there is one entry. */
bool ss_sweep_narrow(ss_sweep *sweep, const char *label, int n, int32_t seed, ss_error *error);

/* All that follows is for a checked sweep, and lasts as long as it does. */

const ss_grid *ss_sweep_grid(const ss_sweep *sweep);

ss_variables ss_sweep_variables(const ss_sweep *sweep);

/* Views of the sweep, which need no freeing: one that records only the measures that this recording
 * lists; one that records what completes a unit with these amounts, as in partial.h; and one that
 * has only this n. */
const ss_sweep *ss_sweep_recording(const ss_sweep *sweep, ss_recording recording, ss_arena *arena);
const ss_sweep *ss_sweep_completing(const ss_sweep *sweep, const int *amounts, ss_arena *arena);
const ss_sweep *ss_sweep_at(const ss_sweep *sweep, int32_t n, ss_arena *arena);

/* A view that records only what the result file does. NULL if the sweep records no more. */
const ss_sweep *ss_sweep_as_stored(const ss_sweep *sweep, ss_arena *arena);

/* Makes a cell, numbered as in the sweep's own grid. It cannot fail if ss_grid_asks for it. */
bool ss_sweep_cell(const ss_sweep *sweep, int cell, ss_cell *out, ss_arena *arena, ss_error *error);

/* Makes each cell that is asked for in turn, for `visit` to look at. `doing` is for the progress.
 */
typedef void ss_cell_visitor(void *context, int number, const ss_cell *cell);
bool ss_sweep_visit(const ss_sweep *sweep, const char *doing, ss_cell_visitor *visit, void *context,
                    ss_error *error);

/* Of all its data sets, synthetic ones included. */
double ss_sweep_data_bytes(const ss_sweep *sweep);

/* Refuses to have the sweep file, a data file or a plug-in written over. */
bool ss_sweep_check_output(const ss_sweep *sweep, const char *output, ss_error *error);

/* One line for each way in which a data file was read: "PATH: 1243 rows, ...". Another names
 * the keys whose stored values are not their defaults. Ends with NULL. */
const char *const *ss_sweep_data_notes(const ss_sweep *sweep);

#endif
