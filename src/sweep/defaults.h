/* Fits the keys of a problem or an entry with the defaults that hold in this sweep. */
#ifndef SS_SWEEP_DEFAULTS_H
#define SS_SWEEP_DEFAULTS_H

#include "sweep/bound.h"

/* `problem` is bound already, and may be `binding` itself. */
void ss_bind_defaults(ss_binding *binding, const ss_binding *problem, ss_arena *arena);

/* Leaves out an `intercept` that says only what `scale` implies. The sweep then has one spelling,
 * which is also that of files from before there was the key. */
void ss_drop_implied_intercept(const ss_binding *problem, ss_settings *settings);

#endif
