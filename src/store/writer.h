/* Writes results into a prepared file, from many ranks at once. It changes no HDF5 metadata, so a
 * kill at any moment leaves a file that opens. Cells are numbered as in the wanted grid. */
#ifndef SS_STORE_WRITER_H
#define SS_STORE_WRITER_H

#include "store/units.h"

#include <mpi.h>

typedef struct ss_writer ss_writer;

/* Collective, after ss_store_prepare; it succeeds on all ranks or on none. With `master_only`, or
 * where the file system refuses independent writes, only rank 0 gets a writer: the others get NULL,
 * and send it their results. */
bool ss_writer_open(ss_writer **writer, const char *path, const ss_grid *wanted, MPI_Comm ranks,
                    bool master_only, ss_error *error);

/* Collective, and syncs first. Takes NULL too. */
bool ss_writer_close(ss_writer *writer, ss_error *error);

/* All that follows is independent of the other ranks. */

/* One write for each variable and each run of seeds that are neighbours in the file. */
bool ss_writer_put(ss_writer *writer, int cell, const ss_results *results, ss_error *error);

/* The same for results that complete stored units. Refuses them if they are of other runs. */
bool ss_writer_add(ss_writer *writer, int cell, ss_addition addition, ss_error *error);

/* The outputs of those units, or for none, of every done unit of the cell, wanted or not. */
bool ss_writer_solutions(ss_writer *writer, ss_unit_set units, int x_size, int y_size,
                         ss_solutions *solutions, ss_arena *arena, ss_error *error);

/* They count only while `covered` are exactly the done units of the cell. */
bool ss_writer_put_weak(ss_writer *writer, ss_unit_set covered, const double values[SS_WEAK_VALUES],
                        ss_error *error);

/* Makes what this node has written survive a crash of the node. A killed process loses nothing.
 * Fails if the file has lost its name. */
bool ss_writer_sync(ss_writer *writer, ss_error *error);

#endif
