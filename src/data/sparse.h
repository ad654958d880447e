/* Rows on their way from a reader to a data set, with the zeros left out. */
#ifndef SS_DATA_SPARSE_H
#define SS_DATA_SPARSE_H

#include "data/dataset.h"

/* Row i is the entries start[i] to start[i + 1] - 1. NaN stands for a missing value or label. */
typedef struct {
    int count, dim;
    int64_t entries, *start;
    int32_t *column;
    double *value;
    double *label; /* +1 or -1; NULL for rows without labels */
} ss_sparse;

/* No rows yet, and room for that many rows and entries. */
ss_sparse ss_sparse_new(size_t rows, size_t entries, int dim, bool labelled, ss_arena *arena);

/* Adds to the open row. It has no branch, since zeros come in no order that could be predicted. */
static inline void ss_sparse_put(ss_sparse *rows, int column, double value)
{
    rows->column[rows->entries] = column;
    rows->value[rows->entries] = value;
    rows->entries += value != 0;
}

static inline void ss_sparse_end_row(ss_sparse *rows, double label)
{
    if (rows->label)
        rows->label[rows->count] = label;
    rows->start[++rows->count] = rows->entries;
}

/* Keeps `dim` distinct columns, in the order given. */
void ss_sparse_select(ss_sparse *rows, const int *chosen, int dim);

/* Drops each row that lacks its label or, if `any`, a value. Returns how many. */
int ss_sparse_drop_missing(ss_sparse *rows, bool any);

/* Replaces each missing value by the mean of its column. Returns how many. */
int64_t ss_sparse_fill_missing(ss_sparse *rows);

void ss_sparse_scale(ss_sparse *rows, ss_scale scale, ss_arena *arena);
double ss_sparse_norm(const ss_sparse *rows, int row);
int ss_sparse_positives(const ss_sparse *rows);

/* Scales the rows, which it uses up, and packs them into a data set. */
const ss_dataset *ss_dataset_pack(ss_sparse *rows, ss_scale scale, const char *description,
                                  uint64_t hash, ss_arena *arena);

#endif
