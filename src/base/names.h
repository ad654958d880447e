/* Lists of names: arrays that end with NULL, and texts with one on each line. */
#ifndef SS_BASE_NAMES_H
#define SS_BASE_NAMES_H

#include "base/arena.h"

int ss_name_count(const char *const *names);
bool ss_name_is_among(const char *name, const char *const *names);

/* "a, b or c". */
const char *ss_alternatives(const char *const *words, ss_arena *arena);

/* One more item at the end of a list, which may be empty or NULL. */
const char *ss_joined(const char *list, const char *separator, const char *item, ss_arena *arena);

/* `lines` may be NULL. */
bool ss_is_line_of(const char *lines, const char *name);

/* The lines of the first text, and then those that only the second has. NULL if both are. */
const char *ss_unite_lines(const char *lines, const char *more, ss_arena *arena);

#endif
