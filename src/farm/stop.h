/* When a run must save its work and stop: at the signals USR1, USR2, TERM and INT, and at a time
 * limit. */
#ifndef SS_FARM_STOP_H
#define SS_FARM_STOP_H

#include "base/error.h"

/* Call it before starting MPI, since a signal may come at any time. */
void ss_stop_listen(void);

/* False, with SS_STOPPED, once this process has had one of them. */
bool ss_may_go_on(ss_error *error);

/* On the clock of ss_wall_seconds: `time_limit` after the start, or sooner if SLURM is to end the
 * job by then. */
double ss_deadline(double started, double time_limit);

#endif
