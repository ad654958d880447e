/* What the choices of a plan cost, by counting operations. */
#ifndef SS_RUN_COST_H
#define SS_RUN_COST_H

#include "run/plan.h"

/* The vector operations of all the updates of a pack that holds so many seeds. */
double ss_run_work(const ss_cell *cell, const ss_plan *plan, double seeds);

ss_cell_cost ss_count_cost(const ss_cell *cell, const ss_plan *plan);

#endif
