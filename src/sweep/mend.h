/* Two things that people's files hold and libyaml refuses. */
#ifndef SS_SWEEP_MEND_H
#define SS_SWEEP_MEND_H

#include "base/arena.h"

/* A copy with a space for each no-break space in the layout, as in a sweep pasted from a web page,
 * and with YAML's escape for each of JSON's surrogate pairs. Lines stay where they are. */
const char *ss_mend_yaml(const char *bytes, size_t *size, ss_arena *arena);

#endif
