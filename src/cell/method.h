#ifndef SS_CELL_METHOD_H
#define SS_CELL_METHOD_H

#include "cell/cell.h"

/* The default step wherever the usual one needs a positive mu and there is none. */
#define SS_STEP_WITHOUT_MU "1/(beta*sqrt(T))"

/* The algorithm's half of ss_cell_init. */
bool ss_method_init(ss_cell *cell, const ss_cell_request *request, ss_cache *cache, ss_arena *arena,
                    const char **blamed, ss_error *error);

/* ss_key_accepts, for the value at update t. */
bool ss_schedule_accepts(const ss_key *key, double value, int64_t t, ss_error *error);

#endif
