/* Sparse rows with their columns numbered anew, so that those which they do not use are gone. */
#ifndef SS_DATA_COLUMNS_H
#define SS_DATA_COLUMNS_H

#include "base/arena.h"

#include <saddlesweep/rows.h>

/* New numbers, from 0, for some of `dim` columns. */
typedef struct {
    int dim, count;
    int32_t *number; /* of each column, plus 1; or 0 for none */
    int32_t *old;    /* the column of each number */
} ss_column_map;

ss_column_map ss_column_map_new(int dim, ss_arena *arena);

/* To keep the columns in their order: mark those in use, number them all, and then renumber. */
void ss_mark_columns(ss_column_map *map, const int32_t *columns, int64_t count);
void ss_number_marked_columns(ss_column_map *map);
void ss_renumber_columns(const ss_column_map *map, const int32_t *columns, int64_t count,
                         int32_t *out);

/* Takes back the numbers from `first` on. */
void ss_forget_columns(ss_column_map *map, int first);

/* Copies of some rows, whose columns get their numbers as they first occur. An intercept gets none,
 * and stays last. */
typedef struct {
    const ss_rows *from;
    ss_column_map map;
    int count;
    int64_t *start;
    int32_t *column, *group;
    double *nonzero, *label;
} ss_row_copies;

/* With room for that many rows and nonzeros. The map is in `scratch`. */
ss_row_copies ss_row_copies_new(const ss_rows *from, size_t rows, size_t nonzeros, ss_arena *arena,
                                ss_arena *scratch);

/* Returns the id of the copy. */
int32_t ss_copy_row(ss_row_copies *copies, int32_t id);

/* Their table, with that many features before any intercept. What it says of the rows as a whole is
 * that of the originals. */
const ss_rows *ss_table_of_copies(const ss_row_copies *copies, int features, ss_arena *arena);

static inline int64_t ss_row_nonzeros(const ss_rows *rows, int64_t id)
{
    return rows->start[id + 1] - rows->start[id];
}

typedef struct {
    const ss_rows *rows;
    const int32_t *old_column; /* of each of theirs, ascending */
} ss_compact_rows;

/* The same rows, by the same ids, without the columns that none uses, as most are with hashed
 * features. `rows` is NULL unless they are wide, held only as sparse, and so become at most half as
 * wide. */
ss_compact_rows ss_without_empty_columns(const ss_rows *rows, ss_arena *arena);

/* Some of the rows, with the nonzeros of each moved to the first columns, which keeps its norm.
 * NULL unless the rows are wide and held only as sparse. */
const ss_rows *ss_narrowed_rows(const ss_rows *rows, ss_arena *arena);

#endif
