/* Lazy scaling. The iterate's parts of size SS_DIM are held as A V, for a matrix A of one or two
 * rows. An update of an isotropic problem mixes and scales those parts, which changes only A, and
 * adds multiples of its rows, which changes V only at their nonzeros.
 *
 * The run's iterate has V in place of those parts, and its sum lacks what they have added. */
#ifndef SS_RUN_SHORTCUTS_LANES_LAZY_H
#define SS_RUN_SHORTCUTS_LANES_LAZY_H

#include "run/lanes/operations.h"

typedef struct ss_lazy ss_lazy;

ss_lazy *ss_lazy_new(ss_run_state *core, ss_arena *arena);

/* Takes the place of the run's operations. */
void ss_lazy_take_over(ss_lazy *lazy, ss_arena *arena);

/* Makes the run's iterate and sum the true ones. The caller may change them until the next
 * update. */
void ss_lazy_fold(ss_lazy *lazy);

/* The true iterate, or sum, without changing the run. */
void ss_lazy_iterate(ss_lazy *lazy, ss_lanes *out);
void ss_lazy_sum(ss_lazy *lazy, ss_lanes *out);

/* The state besides the run's vectors, which are to be transferred after it. */
size_t ss_lazy_state_bytes(const ss_cell *cell);
void ss_lazy_transfer(ss_lazy *lazy, ss_transfer *transfer);

#endif
