/* How long the units of each cell take, as far as is known. Counting operations gives only a guess,
 * which shortcuts and early convergence can beat a hundredfold. So a cell that has been timed goes
 * by its timing, and any other is interpolated between the timed cells of its algorithm entry. */
#ifndef SS_FARM_TIMINGS_H
#define SS_FARM_TIMINGS_H

#include "run/plan.h"

typedef struct ss_timings ss_timings;

/* The cells of an entry follow each other. The costs must outlive it. */
ss_timings *ss_timings_new(const ss_cell_cost *costs, int cells, int cells_per_entry,
                           ss_arena *arena);

/* Records that so many of a cell's units, or the weak measures of so many, took so many seconds. */
void ss_timings_add(ss_timings *timings, int cell, double units, double seconds);
void ss_timings_add_weak(ss_timings *timings, int cell, double units, double seconds);

/* Carries the timings over to the cells that have none. It takes time in proportion to the cells.
 */
void ss_timings_interpolate(ss_timings *timings);

bool ss_timings_has(const ss_timings *timings, int cell);

/* Seconds for each unit. */
double ss_unit_seconds(const ss_timings *timings, int cell);
double ss_weak_seconds(const ss_timings *timings, int cell);

#endif
