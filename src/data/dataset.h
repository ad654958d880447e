/* A data set, from a file or from memory. It is one block of bytes with no pointers inside, so that
 * the ranks of a node can share a copy. */
#ifndef SS_DATA_DATASET_H
#define SS_DATA_DATASET_H

#include "base/arena.h"

#include <saddlesweep/rows.h>

enum { SS_MAX_DIM = 100000, SS_MAX_ROWS = 100000000 };

typedef enum { SS_MISSING_REFUSE, SS_MISSING_DROP, SS_MISSING_MEAN } ss_missing;
typedef enum { SS_SCALE_UNIT, SS_SCALE_STANDARD, SS_SCALE_NONE } ss_scale;

/* The data keys of a sweep. Text that was not given is NULL; a list has one name on each line. */
typedef struct {
    const char *path;
    bool labelled; /* otherwise a row is `columns`, or all numeric columns, as they stand */
    const char *label, *positive, *ignore, *columns;
    ss_missing missing;
    ss_scale scale;
} ss_data_request;

typedef struct ss_dataset ss_dataset;

const ss_dataset *ss_dataset_read(const ss_data_request *request, ss_arena *arena, ss_error *error);

/* Copies and scales `count` rows of `dim` features, each followed by its label if `labelled`. */
const ss_dataset *ss_dataset_from_rows(const double *values, int count, int dim, bool labelled,
                                       ss_scale scale, ss_arena *arena);

/* A copy of this many bytes, at an address that is a multiple of 8, is the same data set. */
size_t ss_dataset_bytes(const ss_dataset *dataset);

ss_rows ss_dataset_rows(const ss_dataset *dataset);

/* Of the file's text, so it is the same however the keys say to read it. Line ends and a byte-order
 * mark play no part. It is 0 for rows from memory. */
uint64_t ss_dataset_hash(const ss_dataset *dataset);

/* How the file was read, in one line without the file's name. */
const char *ss_dataset_description(const ss_dataset *dataset);

#endif
