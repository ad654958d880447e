/* The text of a data file, which may be compressed. */
#ifndef SS_DATA_FILE_H
#define SS_DATA_FILE_H

#include "base/error.h"

#include <stddef.h>

typedef struct {
    char *bytes; /* followed by their only NUL; NULL for no text */
    size_t size;
} ss_file_text;

/* All that comes out of the file or pipe. More than `limit` bytes are refused. The caller frees
 * them: they are the largest thing in a reading, and are needed the least. */
ss_file_text ss_data_file_text(const char *path, size_t limit, ss_error *error);

#endif
