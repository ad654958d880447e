#include "data/columns.h"

enum { INTERCEPT = -1 }; /* until the new width is known */

/* With more nonzeros for each column, passes over the rows outweigh those over the columns. */
enum { WIDE = 1024, MOST_PER_COLUMN = 30 };

ss_column_map ss_column_map_new(int dim, ss_arena *arena)
{
    return (ss_column_map){dim, 0, SS_NEW(arena, int32_t, dim), SS_NEW(arena, int32_t, dim + 1)};
}

void ss_mark_columns(ss_column_map *map, const int32_t *columns, int64_t count)
{
    for (int64_t k = 0; k < count; k++)
        map->number[columns[k]] = 1;
}

/* It has no branch, since the columns in use come in no order that could be predicted. */
void ss_number_marked_columns(ss_column_map *map)
{
    int count = 0;
    for (int j = 0; j < map->dim; j++) {
        const int used = map->number[j];
        map->old[count] = j;
        count += used;
        map->number[j] = used * count;
    }
    map->count = count;
}

void ss_renumber_columns(const ss_column_map *map, const int32_t *columns, int64_t count,
                         int32_t *out)
{
    for (int64_t k = 0; k < count; k++)
        out[k] = map->number[columns[k]] - 1;
}

void ss_forget_columns(ss_column_map *map, int first)
{
    while (map->count > first)
        map->number[map->old[--map->count]] = 0;
}

static int32_t number_of(ss_column_map *map, int32_t column)
{
    if (map->number[column] == 0) {
        map->old[map->count++] = column;
        map->number[column] = map->count;
    }
    return map->number[column] - 1;
}

ss_row_copies ss_row_copies_new(const ss_rows *from, size_t rows, size_t nonzeros, ss_arena *arena,
                                ss_arena *scratch)
{
    return (ss_row_copies){from,
                           ss_column_map_new(from->dim, scratch),
                           .start = SS_NEW(arena, int64_t, rows + 1),
                           .column = SS_NEW(arena, int32_t, nonzeros),
                           .group = from->group ? SS_NEW(arena, int32_t, rows) : NULL,
                           .nonzero = SS_NEW(arena, double, nonzeros),
                           .label = from->label ? SS_NEW(arena, double, rows) : NULL};
}

int32_t ss_copy_row(ss_row_copies *copies, int32_t id)
{
    const ss_rows *from = copies->from;
    int64_t end = copies->start[copies->count];
    for (int64_t k = from->start[id]; k < from->start[id + 1]; k++, end++) {
        const bool is_intercept = from->has_intercept && from->column[k] == from->dim - 1;
        copies->column[end] = is_intercept ? INTERCEPT : number_of(&copies->map, from->column[k]);
        copies->nonzero[end] = from->nonzero[k];
    }
    if (from->label)
        copies->label[copies->count] = from->label[id];
    if (from->group)
        copies->group[copies->count] = from->group[id];
    copies->start[copies->count + 1] = end;
    return copies->count++;
}

static ss_rows *with_columns(const ss_rows *from, const int32_t *column, int dim, ss_arena *arena)
{
    ss_rows *rows = ss_arena_copy(arena, from, 1, sizeof *from);
    rows->width += dim - from->dim;
    rows->dim = dim;
    rows->values = NULL;
    rows->column = column;
    return rows;
}

const ss_rows *ss_table_of_copies(const ss_row_copies *copies, int features, ss_arena *arena)
{
    for (int64_t k = 0; k < copies->start[copies->count]; k++)
        copies->column[k] = copies->column[k] == INTERCEPT ? features : copies->column[k];
    ss_rows *rows =
        with_columns(copies->from, copies->column, features + copies->from->has_intercept, arena);
    rows->count = copies->count;
    rows->start = copies->start;
    rows->nonzero = copies->nonzero;
    rows->label = copies->label;
    rows->group = copies->group;
    return rows;
}

ss_compact_rows ss_without_empty_columns(const ss_rows *rows, ss_arena *arena)
{
    if (rows->values || rows->dim < WIDE ||
        rows->start[rows->count] > (int64_t)MOST_PER_COLUMN * rows->dim)
        return (ss_compact_rows){0};
    SS_SCRATCH(scratch);
    const int64_t nonzeros = rows->start[rows->count];
    ss_column_map map = ss_column_map_new(rows->dim, &scratch);
    ss_mark_columns(&map, rows->column, nonzeros);
    ss_number_marked_columns(&map);
    if (map.count <= rows->has_intercept || map.count > rows->dim / 2)
        return (ss_compact_rows){0};
    int32_t *column = SS_NEW(arena, int32_t, nonzeros);
    ss_renumber_columns(&map, rows->column, nonzeros, column);
    return (ss_compact_rows){with_columns(rows, column, map.count, arena),
                             ss_arena_copy(arena, map.old, map.count, sizeof *map.old)};
}

const ss_rows *ss_narrowed_rows(const ss_rows *rows, ss_arena *arena)
{
    enum { NARROW = 1000, MOST_ROWS = 256, LEAST_DIM = 64 };
    if (rows->values || rows->dim <= NARROW)
        return NULL;
    SS_SCRATCH(scratch);
    const int count = rows->count < MOST_ROWS ? rows->count : MOST_ROWS;
    size_t nonzeros = 0;
    for (int64_t i = 0; i < count; i++)
        nonzeros += ss_row_nonzeros(rows, i * rows->count / count);
    ss_row_copies copies = ss_row_copies_new(rows, count, nonzeros, arena, &scratch);
    int features = LEAST_DIM - rows->has_intercept;
    for (int64_t i = 0; i < count; i++) {
        ss_copy_row(&copies, (int32_t)(i * rows->count / count));
        features = copies.map.count > features ? copies.map.count : features;
        ss_forget_columns(&copies.map, 0);
    }
    return ss_table_of_copies(&copies, features, arena);
}
