/* The two halves of ss_dataset_read: from a file to its text, and from that to a data set. */
#ifndef SS_DATA_READ_H
#define SS_DATA_READ_H

#include "data/dataset.h"

typedef struct {
    char *bytes; /* followed by their only NUL; NULL for no text */
    size_t size;
} ss_file_text;

/* All that comes out of a file or pipe, which may be compressed. More than `limit` bytes are
 * refused. They are not in an arena, being the largest thing in a reading and the soonest freed. */
ss_file_text ss_data_file_text(const char *path, size_t limit, ss_error *error);

/* It frees both texts. */
const ss_dataset *ss_dataset_parse(const ss_data_request *request, ss_file_text data,
                                   ss_file_text test, ss_arena *arena, ss_error *error);

#endif
