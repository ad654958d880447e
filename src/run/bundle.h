/* A bundle is some units of one cell, run together so that their trajectories fill the SIMD lanes.
 * A unit's results do not depend on its bundle, nor on where the work was paused. */
#ifndef SS_RUN_BUNDLE_H
#define SS_RUN_BUNDLE_H

#include "base/interrupt.h"
#include "measure/outputs.h"
#include "measure/results.h"

typedef struct ss_bundle ss_bundle;

/* The cell must outlive the bundle. */
ss_bundle *ss_bundle_new(const ss_cell *cell, const int32_t *seeds, int count, ss_poller poller);
void ss_bundle_free(ss_bundle *bundle);

/* Has it measure these outputs, one for each of its seeds, and run nothing. They must outlive it.
 * NULL changes nothing. */
void ss_bundle_give(ss_bundle *bundle, const ss_solutions *outputs);

/* Works for about `seconds`, or until the poller says to stop. True once the bundle is finished. */
bool ss_bundle_advance(ss_bundle *bundle, double seconds);

/* From 0 to 1: of its updates, and of all its work. */
double ss_bundle_share_run(const ss_bundle *bundle);
double ss_bundle_progress(const ss_bundle *bundle);

/* The whole state between two calls of ss_bundle_advance. It can be restored into a new bundle of
 * the same cell and seeds, made by the same build on the same CPU path. */
size_t ss_bundle_state_bytes(const ss_bundle *bundle);
void ss_bundle_save(const ss_bundle *bundle, void *state);
void ss_bundle_restore(ss_bundle *bundle, const void *state);

/* Of a finished bundle, whose units are numbered from 0 in the order of `seeds`. */
const ss_results *ss_bundle_results(const ss_bundle *bundle);

/* The wall-clock seconds that this process has spent on each of the cell's variables. A solve that
 * several measures share is charged to the first. */
const double *ss_bundle_measuring_seconds(const ss_bundle *bundle);

/* Of a finished bundle of one unit. */
ss_outputs ss_bundle_outputs(const ss_bundle *bundle);

/* Likewise, the position that its worst neighbour replaces, and the new z; -1 if there was no
 * search. */
int32_t ss_bundle_worst_replacement(const ss_bundle *bundle, double *z);

/* NaN with fewer than two seeds. False if the poller stopped it. */
bool ss_weak_measures(const ss_cell *cell, const ss_solutions *solutions, ss_poller poller,
                      double values[SS_WEAK_VALUES]);

#endif
