/* Rows on their way from a reader to a data set, with the zeros left out. */
#ifndef SS_DATA_SPARSE_H
#define SS_DATA_SPARSE_H

#include "data/dataset.h"

/* Row i is the entries start[i] to start[i + 1] - 1. NaN stands for a missing value. */
typedef struct {
    int count, dim;
    int64_t entries, room, *start;
    int32_t *column;
    double *value;

    /* Of each row, or NULL. They are added last. */
    const double *label;
    const int32_t *group;
    int classes, groups;
} ss_sparse;

enum { SS_ENTRY_BYTES = sizeof(int32_t) + sizeof(double) };

/* No rows yet, and room for that many rows and entries. */
ss_sparse ss_sparse_new(size_t rows, size_t entries, int dim, ss_arena *arena);

/* Adds to the open row. It has no branch, since zeros come in no order that could be predicted. */
static inline void ss_sparse_put(ss_sparse *rows, int column, double value)
{
    rows->column[rows->entries] = column;
    rows->value[rows->entries] = value;
    rows->entries += value != 0;
}

static inline void ss_sparse_end_row(ss_sparse *rows)
{
    rows->start[++rows->count] = rows->entries;
}

/* Whether at most a quarter of the values are nonzero. */
static inline bool ss_sparse_is_sparse(const ss_sparse *rows)
{
    return 4 * rows->entries <= (int64_t)rows->count * rows->dim;
}

double ss_sparse_at(const ss_sparse *rows, int row, int32_t column);

/* Keeps `dim` distinct columns, in the order given. */
void ss_sparse_select(ss_sparse *rows, const int *chosen, int dim);

/* Keeps the rows that are not marked. */
void ss_sparse_drop(ss_sparse *rows, const bool *dropped);

/* Of the entries from `first` up to `end`. It is long, so that no square overflows or vanishes. */
long double ss_sparse_norm(const ss_sparse *rows, int64_t first, int64_t end);

#endif
