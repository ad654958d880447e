/* A user's own problem or algorithm: one C file, compiled for the chosen CPU path when it is first
 * seen, and loaded for the rest of the program's life. */
#ifndef SS_CATALOG_PLUGIN_H
#define SS_CATALOG_PLUGIN_H

#include "base/arena.h"
#include "base/progress.h"

#include <saddlesweep/descriptor.h>

/* Both also give the source, as ss_plugin_source does. */
const ss_problem *ss_plugin_load_problem(const char *path, const char **source,
                                         ss_progress progress, ss_arena *arena, ss_error *error);
const ss_algorithm *ss_plugin_load_algorithm(const char *path, const char **source,
                                             ss_progress progress, ss_arena *arena,
                                             ss_error *error);

/* A hash of a source, in which comments and blanks play no part. */
uint64_t ss_plugin_identity(const char *source);

/* The two halves of loading. */

/* The file, then each file that it includes by "name" from its own folder or relative to it. Line
 * ends are LF, so the text is the same wherever and however the files were saved. */
const char *ss_plugin_source(const char *path, ss_arena *arena, ss_error *error);

/* A handle for dlsym. `path` is NULL for a source that the program has written. Any number of
 * processes may do this at once. */
void *ss_plugin_build(const char *path, const char *source, ss_progress progress, ss_error *error);

#endif
