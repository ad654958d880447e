#include "data/compact.h"

/* With more nonzeros for each column, passes over the rows outweigh those over the columns. */
enum { WIDE = 1024, MOST_PER_COLUMN = 30 };

ss_compact_rows ss_without_empty_columns(const ss_rows *rows, ss_arena *arena)
{
    if (rows->values || rows->dim < WIDE ||
        rows->start[rows->count] > (int64_t)MOST_PER_COLUMN * rows->dim)
        return (ss_compact_rows){0};
    SS_SCRATCH(scratch);
    const int64_t nonzeros = rows->start[rows->count];
    int32_t *place = SS_NEW(&scratch, int32_t, rows->dim);
    int dim = 0;
    for (int64_t k = 0; k < nonzeros; k++) {
        dim += !place[rows->column[k]];
        place[rows->column[k]] = 1;
    }
    if (dim <= rows->has_intercept || dim > rows->dim / 2)
        return (ss_compact_rows){0};

    int32_t *old = SS_NEW(arena, int32_t, dim), *column = SS_NEW(arena, int32_t, nonzeros);
    for (int j = 0, next = 0; j < rows->dim; j++)
        if (place[j])
            old[place[j] = next++] = j;
    for (int64_t k = 0; k < nonzeros; k++)
        column[k] = place[rows->column[k]];
    ss_rows *compact = ss_arena_copy(arena, rows, 1, sizeof *rows);
    compact->width += dim - rows->dim;
    compact->dim = dim;
    compact->column = column;
    return (ss_compact_rows){compact, old};
}
