/* On an existing result file, a key that the sweep leaves out takes its stored value. So a file
 * goes on growing after a default has changed. Each function does nothing without such a file. */
#ifndef SS_SWEEP_INHERIT_H
#define SS_SWEEP_INHERIT_H

#include "sweep/bound.h"

/* `root` is the top of the sweep file. The sweep also records whatever the file does. */
void ss_inherit_recording(ss_sweep *sweep, const ss_node *root);

/* Before the entries are read, since their defaults depend on the problem's keys. */
void ss_inherit_problem(ss_sweep *sweep);

void ss_inherit_entries(ss_sweep *sweep);

/* Whether the result file has this value of a key already. A newer rule must not refuse it. */
bool ss_is_stored(const ss_binding *binding, const char *key, const ss_choice *value);

#endif
