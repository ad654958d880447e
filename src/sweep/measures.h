/* The key `measures`: which ones a sweep records. */
#ifndef SS_SWEEP_MEASURES_H
#define SS_SWEEP_MEASURES_H

#include "sweep/bound.h"

/* Checks the names, once the problem is known, and gives them their usual spelling. `node` may be
 * NULL. */
bool ss_check_measures(ss_sweep *sweep, const ss_node *node, ss_error *error);

/* Fills in the sweep's variables. `certifiable` has the needs that any of its cells can meet. */
void ss_choose_variables(ss_sweep *sweep, unsigned certifiable);

#endif
