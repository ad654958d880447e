/* Part of a wide data set, or one with hashed features, leaves most columns empty. */
#ifndef SS_DATA_COMPACT_H
#define SS_DATA_COMPACT_H

#include "base/arena.h"

#include <saddlesweep/rows.h>

typedef struct {
    const ss_rows *rows;
    const int32_t *old_column; /* of each of theirs, ascending */
} ss_compact_rows;

/* The same rows, by the same ids, without the columns that none uses. `rows` is NULL unless they
 * are wide, held only as sparse, and so become at most half as wide. */
ss_compact_rows ss_without_empty_columns(const ss_rows *rows, ss_arena *arena);

#endif
