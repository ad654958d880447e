/* The signals that ask a run to save its work and stop: USR1, USR2, TERM and INT. */
#ifndef SS_FARM_STOP_H
#define SS_FARM_STOP_H

#include "base/error.h"

/* Call it before starting MPI, since a signal may come at any time. */
void ss_stop_listen(void);

/* False, with SS_STOPPED, once this process has had one of them. */
bool ss_may_go_on(ss_error *error);

#endif
