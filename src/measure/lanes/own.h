/* A problem's own measures. */
#ifndef SS_MEASURE_LANES_OWN_H
#define SS_MEASURE_LANES_OWN_H

#include "measure/lanes/terms.h"

/* What they share at one point of the runs of the units in the lanes. */
typedef struct ss_own_measures ss_own_measures;

/* Of the outputs that the terms have loaded. */
ss_own_measures *ss_own_measures_new(const ss_terms *terms, ss_mask diverged, ss_arena *arena);

/* On the rows that it is of, or on each unit's fold. */
ss_lanes ss_own_measure(ss_own_measures *own, const ss_variable *variable, bool on_fold);

#endif
