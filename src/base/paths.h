/* Paths and whole files. */
#ifndef SS_BASE_PATHS_H
#define SS_BASE_PATHS_H

#include "base/arena.h"

#include <stdint.h>

/* All before the last slash, or "." if there is none; and all after it. */
const char *ss_path_folder(const char *path, ss_arena *arena);
const char *ss_path_name(const char *path);

/* Where `path` leads if it is relative to the folder of `file`. */
const char *ss_path_beside(const char *file, const char *path, ss_arena *arena);

/* The absolute path of something that comes with the program, given as in the source tree, such as
 * "include/saddlesweep" or "analysis/plot.py". It is sought in the folder above the program's, and
 * in share/saddlesweep there. */
const char *ss_path_installed(const char *name, ss_arena *arena, ss_error *error);

/* The value of an environment variable, or the fallback if it is unset or blank. */
const char *ss_environment(const char *name, const char *fallback);

/* Whether both exist, and are one file. */
bool ss_same_file(const char *a, const char *b);

/* Whether the path still names the file that is open. */
bool ss_path_leads_to(const char *path, int descriptor);

/* A number that no other process, on any node, is likely to draw. */
uint64_t ss_unique_number(void);

/* Like mkdir -p. On false, errno says why. */
bool ss_make_folders(const char *path);

/* A whole file, or a pipe, with a zero byte after it. More than `limit` bytes are refused. */
char *ss_file_read(const char *path, size_t limit, size_t *size, ss_arena *arena, ss_error *error);

/* The same for a small one that need not be there, as in /proc. NULL if it cannot be read. */
char *ss_file_text_if_any(const char *path, ss_arena *arena);

/* Waits until a file or a folder is on disk. On false, errno says why. */
bool ss_file_sync(const char *path);

#endif
