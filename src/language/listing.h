/* The body of one C function as it is written, with the buffers that it keeps arrays in. Whether a
 * buffer is needed, and which others it can share memory with, is known only at the end. */
#ifndef SS_LANGUAGE_LISTING_H
#define SS_LANGUAGE_LISTING_H

#include "base/arena.h"

#include <stdio.h>

typedef struct {
    int number;
    const char *count; /* of its lanes, in C */
    int row_loop;      /* the loop over rows that fills it; 0 if it is not of a row */
    bool is_used;
    bool keeps_all_rows; /* It is used outside that loop. */
    int born, died;      /* as lines */
} ss_buffer;

typedef struct {
    ss_arena *arena;
    struct ss_listed_line *lines;
    int count, depth;
    const char *declarations;
    ss_buffer **buffers;
    int buffer_count;
} ss_listing;

void ss_say(ss_listing *listing, const char *format, ...) SS_PRINTF(2);

/* The last line is left out unless this is true at the end. */
void ss_only_if(ss_listing *listing, const bool *condition);

/* A line at the top of the function, unless it is there already. */
void ss_declare(ss_listing *listing, const char *format, ...) SS_PRINTF(2);

/* A block with this head, which may be empty. Returns where it opens, for ss_close_loop. */
int ss_open_block(ss_listing *listing, const char *head);
void ss_close_block(ss_listing *listing);

/* What the loop reads from before it must last through all its rounds. */
void ss_close_loop(ss_listing *listing, int opened);

ss_buffer *ss_buffer_new(ss_listing *listing, const char *count, int row_loop);

/* Says `buffer[index] = value`, should the buffer come to be used. */
void ss_keep_if_used(ss_listing *listing, ss_buffer *buffer, const char *index, const char *value);

/* The address of its numbers in the next line: of row r in that loop, or of all rows if it is 0. */
const char *ss_use_buffer(ss_listing *listing, ss_buffer *buffer, int row_loop);

/* With `vectors` NULL, buffers are in a problem's workspace. Otherwise each takes another vector of
 * the run, and that count grows. */
void ss_listing_write(const ss_listing *listing, int *vectors, FILE *out);

#endif
