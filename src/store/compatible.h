/* Units may share a file only if their numbers mean the same: if their measures have the same
 * definitions, and they were run on the same rows. */
#ifndef SS_STORE_COMPATIBLE_H
#define SS_STORE_COMPATIBLE_H

#include "store/build.h"

/* Refuses sources that cannot be joined with each other, or with the sweep if there is one. */
bool ss_check_compatible(const ss_file_spec *spec, const ss_sweep *sweep, ss_error *error);

#endif
