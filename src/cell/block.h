/* An instance on fresh draws has no population of its own. Work is done on a copy of it that takes
 * some table of draws for its population, so that runs, solvers and measures need know no more. */
#ifndef SS_CELL_BLOCK_H
#define SS_CELL_BLOCK_H

#include "base/interrupt.h"
#include "cell/cache.h"

/* The instance on the table of some of its samples. For a finite population that is itself. */
ss_instance ss_instance_on_table(const ss_instance *instance, const ss_rows *table);

/* The instance on the population of a seed's block. A process holds one block at a time, so this
 * lasts until another is asked for. It is of no use if it was interrupted. */
ss_instance ss_instance_on_block(const ss_instance *instance, int32_t seed,
                                 ss_interrupt *interrupt);

#endif
