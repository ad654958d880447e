/* Memory that is freed all at once. Running out of it ends the program with a message, so callers
 * check sizes that come from users, and never check for NULL. */
#ifndef SS_BASE_ARENA_H
#define SS_BASE_ARENA_H

#include "base/error.h"

#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

/* An empty arena is {0}. */
typedef struct {
    struct ss_arena_block *newest;
    size_t bytes; /* handed out so far */
} ss_arena;

/* Zeroed, and aligned for the widest SIMD load if it is large enough for one. */
void *ss_arena_alloc(ss_arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
#define SS_NEW(arena, type, count) ((type *)ss_arena_alloc(arena, count, sizeof(type)))

void *ss_arena_copy(ss_arena *arena, const void *from, size_t count, size_t size);
char *ss_arena_printf(ss_arena *arena, const char *format, ...) SS_PRINTF(2);
char *ss_arena_vprintf(ss_arena *arena, const char *format, va_list arguments);

/* A text that is printed in pieces to `file`. Closing it moves it to an arena. */
typedef struct {
    FILE *file;
    char *bytes;
    size_t size;
} ss_text_stream;

FILE *ss_text_stream_open(ss_text_stream *stream);
char *ss_text_stream_close(ss_text_stream *stream, ss_arena *arena);

/* Returns an array with room for item number `count`, given one that this function has grown to
 * `count` items (NULL for none): `items = ss_arena_grow(arena, items, count, sizeof *items)`. */
void *ss_arena_grow(ss_arena *arena, void *items, size_t count, size_t size);

/* Adds an item to such an array, and counts it. The size is taken of the type, since clang-tidy
 * takes that of a pointer to a struct for a slip. */
#define SS_APPEND(arena, items, count, ...)                                                        \
    ((items) = ss_arena_grow(arena, (void *)(items), count, sizeof(__typeof__(*(items)))),         \
     (items)[count] = (__VA_ARGS__), (count)++)

/* Leaves the arena empty and usable, unless it lay in its own memory, as it may. */
void ss_arena_free(ss_arena *arena);

/* What plug-ins know of an arena. */
struct ss_memory {
    ss_arena *arena;
};

/* For tdestroy, on a tree whose items are in an arena. */
void ss_leave_to_arena(void *item);

/* Solvers take and free the same large arrays over and over. By default the C library would return
 * them to the system each time, and faulting them in again takes longer than the solve. */
void ss_keep_freed_memory(void);

/* Declares an arena that is freed when it goes out of scope. */
#define SS_SCRATCH(name) __attribute__((cleanup(ss_arena_free))) ss_arena name = {0}

#define SS_COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

#endif
