/* Joins what a later run has recorded to the units that lacked it. */
#ifndef SS_STORE_ADDITION_H
#define SS_STORE_ADDITION_H

#include "store/block.h"
#include "store/units.h"

/* A copy of one of its units, with the variables of the file. Outputs that were given and not
 * computed count for nothing. */
ss_partial_unit ss_addition_unit(const ss_schema *schema, ss_addition addition, int unit,
                                 ss_arena *arena);

/* Completes a unit of the block. False, with nothing changed, if the two are not of the same run.
 */
bool ss_block_complete(ss_unit_block *block, int at, ss_addition addition, int unit);

#endif
