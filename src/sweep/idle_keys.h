/* A key that changes nothing in a whole sweep is a mistake, and would give equal results two names.
 */
#ifndef SS_SWEEP_IDLE_KEYS_H
#define SS_SWEEP_IDLE_KEYS_H

#include "sweep/bound.h"

typedef struct ss_key_uses ss_key_uses;

ss_key_uses *ss_key_uses_new(const ss_sweep *sweep, ss_arena *arena);

void ss_note_key_uses(ss_key_uses *uses, int number, const ss_cell *cell);

/* Refuses a key that is idle in every cell where it is neither at its default nor stored. */
bool ss_refuse_idle_keys(const ss_key_uses *uses, ss_error *error);

#endif
