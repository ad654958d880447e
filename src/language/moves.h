/* Finds the steps of an update that are ss_move, which the core makes in one pass, lazily, or only
 * where a gradient is not 0. */
#ifndef SS_LANGUAGE_MOVES_H
#define SS_LANGUAGE_MOVES_H

#include "language/update.h"

void ss_find_moves(ss_update *update);

#endif
