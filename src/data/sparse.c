#include "data/sparse.h"

#include "base/numbers.h"

#include <math.h>
#include <stdlib.h>

ss_sparse ss_sparse_new(size_t rows, size_t entries, int dim, ss_arena *arena)
{
    return (ss_sparse){
        .dim = dim,
        .room = (int64_t)entries,
        .start = SS_NEW(arena, int64_t, rows + 1),
        .column = SS_NEW(arena, int32_t, entries + 1),
        .value = SS_NEW(arena, double, entries + 1),
    };
}

double ss_sparse_at(const ss_sparse *rows, int row, int32_t column)
{
    const int64_t first = rows->start[row], count = rows->start[row + 1] - first;
    const int32_t *found =
        bsearch(&column, rows->column + first, count, sizeof column, ss_ascending);
    return found ? rows->value[found - rows->column] : 0;
}

void ss_sparse_select(ss_sparse *rows, const int *chosen, int dim)
{
    SS_SCRATCH(scratch);
    int *place = SS_NEW(&scratch, int, rows->dim); /* from 1; 0 for none */
    for (int j = 0; j < dim; j++)
        place[chosen[j]] = j + 1;
    rows->dim = dim;
    int64_t kept = 0, k = 0;
    for (int i = 0; i < rows->count; i++) {
        for (; k < rows->start[i + 1]; k++) {
            int column = place[rows->column[k]] - 1;
            double value = rows->value[k];
            if (column < 0)
                continue;
            int64_t to = kept++; /* The choice may reorder a row. */
            for (; to > rows->start[i] && rows->column[to - 1] > column; to--) {
                rows->column[to] = rows->column[to - 1];
                rows->value[to] = rows->value[to - 1];
            }
            rows->column[to] = column;
            rows->value[to] = value;
        }
        rows->entries = rows->start[i + 1] = kept;
    }
}

void ss_sparse_drop(ss_sparse *rows, const bool *dropped)
{
    const int count = rows->count;
    rows->count = 0;
    rows->entries = 0;
    int64_t k = 0;
    for (int i = 0; i < count; i++) {
        for (const int64_t end = rows->start[i + 1]; k < end; k++)
            if (!dropped[i])
                ss_sparse_put(rows, rows->column[k], rows->value[k]);
        if (!dropped[i])
            ss_sparse_end_row(rows);
    }
}

long double ss_sparse_norm(const ss_sparse *rows, int64_t first, int64_t end)
{
    long double squares = 0;
    for (int64_t k = first; k < end; k++)
        squares += (long double)rows->value[k] * rows->value[k];
    return sqrtl(squares);
}
