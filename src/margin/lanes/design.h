/* The design matrix: some rows of a population, read where they lie. Of wide sparse rows it keeps
 * only the columns in use, so that time and memory go with the nonzeros. */
#ifndef SS_MARGIN_LANES_DESIGN_H
#define SS_MARGIN_LANES_DESIGN_H

#include "margin/lanes/array.h"
#include "margin/lanes/twofold.h"

#include <saddlesweep/rows.h>

typedef struct {
    const double *value;
    const int32_t *column; /* ascending; NULL in a dense row */
    int length;
} ss_design_row;

typedef struct {
    int count, size; /* of rows, and of columns */
    ss_design_row *row;
    const int32_t *feature; /* of each column, ascending; NULL if all are kept */
} ss_design;

/* Rows `id` of the population, with every column. */
ss_design ss_whole_design(const ss_rows *rows, const int32_t *id, int count, ss_arena *arena);

/* The same with those in use, where that pays. Columns where `also`, unless NULL, is not 0 count as
 * in use. */
ss_design ss_design_of(const ss_rows *rows, const int32_t *id, int count, const double *also,
                       ss_arena *arena);

/* Between a vector over all features and one over the columns. */
void ss_design_gather(const ss_design *design, const double *features, double *columns);
void ss_design_scatter(const ss_design *design, const double *columns, int dim, double *features);

double ss_design_nonzeros(const ss_design *design);
void ss_design_squared_norms(const ss_design *design, double *out);

/* With A the matrix: out = A w; out += A' c; and out += A' diag(c) A w. */
void ss_design_times(const ss_design *design, const double *w, double *out);
void ss_design_add_transposed(const ss_design *design, const double *c, double *out);
void ss_design_add_normal(const ss_design *design, const double *c, const double *w, double *out);

/* The row's inner product with high + low. */
ss_twofold ss_design_exact_score(const ss_design_row *row, const double *high, const double *low);

static inline int ss_design_column(const ss_design_row *row, int k)
{
    return row->column ? row->column[k] : k;
}

static inline bool ss_design_is_sparse(const ss_design *design)
{
    return design->count > 0 && design->row[0].column;
}

/* A sample's rows lie scattered, so the processor cannot foresee them. */
SS_INLINE void ss_sparse_prefetch(const ss_design_row *row)
{
    for (int k = 0; k < row->length && k < 128; k += 16) {
        __builtin_prefetch(row->column + k);
        __builtin_prefetch(row->value + k);
        __builtin_prefetch(row->value + k + 8);
    }
}

SS_INLINE double ss_sparse_score(const ss_design_row *row, const double *w)
{
    double sum[4] = {0};
    int k = 0;
    for (; k + 4 <= row->length; k += 4) {
        SS_UNROLLED
        for (int m = 0; m < 4; m++)
            sum[m] += row->value[k + m] * w[row->column[k + m]];
    }
    for (; k < row->length; k++)
        sum[0] += row->value[k] * w[row->column[k]];
    return (sum[0] + sum[1]) + (sum[2] + sum[3]);
}

SS_INLINE void ss_add_sparse_row(const ss_design_row *row, double factor, double *restrict out)
{
#pragma GCC unroll 4
    for (int k = 0; k < row->length; k++)
        out[row->column[k]] += factor * row->value[k];
}

#endif
