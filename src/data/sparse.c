#include "data/sparse.h"

#include <float.h>
#include <math.h>

ss_sparse ss_sparse_new(size_t rows, size_t entries, int dim, bool labelled, ss_arena *arena)
{
    return (ss_sparse){
        .dim = dim,
        .start = SS_NEW(arena, int64_t, rows + 1),
        .column = SS_NEW(arena, int32_t, entries + 1),
        .value = SS_NEW(arena, double, entries + 1),
        .label = labelled ? SS_NEW(arena, double, rows) : NULL,
    };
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

int ss_sparse_drop_missing(ss_sparse *rows, bool any)
{
    const int count = rows->count;
    rows->count = 0;
    rows->entries = 0;
    int64_t k = 0;
    for (int i = 0; i < count; i++) {
        double label = rows->label ? rows->label[i] : 0;
        bool drop = isnan(label);
        for (int64_t end = rows->start[i + 1]; k < end; k++) {
            drop |= any && isnan(rows->value[k]);
            ss_sparse_put(rows, rows->column[k], rows->value[k]);
        }
        if (drop)
            rows->entries = rows->start[rows->count];
        else
            ss_sparse_end_row(rows, label);
    }
    return count - rows->count;
}

typedef struct {
    long double mean; /* long, so that a sum of large doubles does not overflow */
    long double squares;
    int missing;
} column_summary;

static column_summary *column_means(const ss_sparse *rows, ss_arena *arena)
{
    column_summary *columns = SS_NEW(arena, column_summary, rows->dim);
    for (int64_t k = 0; k < rows->entries; k++) {
        if (isnan(rows->value[k]))
            columns[rows->column[k]].missing++;
        else
            columns[rows->column[k]].mean += rows->value[k];
    }
    for (int j = 0; j < rows->dim; j++)
        columns[j].mean /= fmax(1, rows->count - columns[j].missing);
    return columns;
}

int64_t ss_sparse_fill_missing(ss_sparse *rows)
{
    SS_SCRATCH(scratch);
    const column_summary *columns = column_means(rows, &scratch);
    int64_t filled = 0;
    for (int64_t k = 0; k < rows->entries; k++) {
        if (isnan(rows->value[k])) {
            rows->value[k] = (double)columns[rows->column[k]].mean;
            filled++;
        }
    }
    return filled;
}

/* The next value of a walk along the row, zeros included, in which `k` is the next entry. */
static double next_value(const ss_sparse *rows, int row, int column, int64_t *k)
{
    return *k < rows->start[row + 1] && rows->column[*k] == column ? rows->value[(*k)++] : 0;
}

static void standardize(ss_sparse *rows, ss_arena *arena)
{
    const ss_sparse old = *rows;
    column_summary *columns = column_means(&old, arena);
    int64_t k = 0;
    for (int i = 0; i < old.count; i++) {
        for (int j = 0; j < old.dim; j++) {
            long double deviation = next_value(&old, i, j, &k) - columns[j].mean;
            columns[j].squares += deviation * deviation;
        }
    }
    long double *factor = SS_NEW(arena, long double, old.dim);
    for (int j = 0; j < old.dim; j++) {
        long double spread = sqrtl(columns[j].squares / old.count);
        /* What a constant column has for a spread is the rounding error of its mean. */
        bool constant = spread <= old.count * LDBL_EPSILON * fabsl(columns[j].mean);
        factor[j] = constant ? 0 : 1 / spread;
    }
    *rows = ss_sparse_new(old.count, (size_t)old.count * old.dim, old.dim, old.label, arena);
    k = 0;
    for (int i = 0; i < old.count; i++) {
        for (int j = 0; j < old.dim; j++)
            ss_sparse_put(rows, j, (next_value(&old, i, j, &k) - columns[j].mean) * factor[j]);
        ss_sparse_end_row(rows, old.label ? old.label[i] : 0);
    }
}

/* Long, so that no square overflows or vanishes. */
static long double long_norm(const ss_sparse *rows, int row)
{
    long double squares = 0;
    for (int64_t k = rows->start[row]; k < rows->start[row + 1]; k++)
        squares += (long double)rows->value[k] * rows->value[k];
    return sqrtl(squares);
}

double ss_sparse_norm(const ss_sparse *rows, int row)
{
    return (double)long_norm(rows, row);
}

static void normalize(ss_sparse *rows)
{
    for (int i = 0; i < rows->count; i++) {
        long double norm = long_norm(rows, i), factor = norm > 0 ? 1 / norm : 0;
        for (int64_t k = rows->start[i]; k < rows->start[i + 1]; k++)
            rows->value[k] = (double)(rows->value[k] * factor);
    }
}

void ss_sparse_scale(ss_sparse *rows, ss_scale scale, ss_arena *arena)
{
    if (scale == SS_SCALE_UNIT)
        normalize(rows);
    if (scale == SS_SCALE_STANDARD)
        standardize(rows, arena);
}

int ss_sparse_positives(const ss_sparse *rows)
{
    int positives = 0;
    for (int i = 0; rows->label && i < rows->count; i++)
        positives += rows->label[i] > 0;
    return positives;
}
