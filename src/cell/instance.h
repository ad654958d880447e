#ifndef SS_CELL_INSTANCE_H
#define SS_CELL_INSTANCE_H

#include "base/interrupt.h"
#include "cell/cell.h"

/* The problem's half of ss_cell_init, and the copies of an instance that some work is done on. */
bool ss_instance_init(ss_instance *instance, const ss_cell_request *request, ss_cache *cache,
                      ss_arena *arena, const char **blamed, ss_error *error);

/* The same problem with no shortcuts. */
ss_instance ss_plain_instance(const ss_instance *instance);

/* Tests of a problem take dense rows and points. For wide sparse rows this is the same problem on
 * some of them, with their nonzeros moved to the first columns; otherwise it is the instance. */
ss_instance ss_narrowed_instance(const ss_instance *instance, ss_arena *arena);

/* An instance on fresh draws has no population of its own. Work is done on a copy of it that takes
 * some table of draws for its population, so that runs, solvers and measures need know no more. */

/* The instance on the table of some of its samples. For a finite population that is itself. */
ss_instance ss_instance_on_table(const ss_instance *instance, const ss_rows *table);

/* The instance on the population of a seed's block. A process holds one block at a time, so this
 * lasts until another is asked for. It is of no use if it was interrupted. */
ss_instance ss_instance_on_block(const ss_instance *instance, int32_t seed,
                                 ss_interrupt *interrupt);

#endif
