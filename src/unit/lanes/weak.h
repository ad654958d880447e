/* The weak primal-dual measures of a cell. See ss_engine. */
#ifndef SS_UNIT_LANES_WEAK_H
#define SS_UNIT_LANES_WEAK_H

#include "unit/watch.h"

void ss_take_weak_measures(const ss_instance *instance, const ss_solutions *solutions,
                           ss_watch *watch, double values[SS_WEAK_VALUES]);

#endif
