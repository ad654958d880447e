/* A finite population of samples z. */
#ifndef SADDLESWEEP_ROWS_H
#define SADDLESWEEP_ROWS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int count;
    int dim;   /* features in a row */
    int width; /* numbers in a row: the features, then the label and the group, if any */

    /* count by width. NULL if the rows are sparse and the problem `takes_sparse_rows`. */
    const double *values;

    /* Rows are sparse if at most a quarter of the features are nonzero before scaling, unless that
     * is `standard`. Row i then has its nonzeros in the ascending columns column[start[i]] to
     * column[start[i + 1] - 1], with values in `nonzero`. Otherwise these are NULL. */
    const int64_t *start;
    const int32_t *column;
    const double *nonzero;
    const double *label; /* once more, if there are labels, to spare those rows a cache miss */

    double largest_norm;   /* of a row's features */
    double positive_share; /* of the labels; NaN unless they are +1 and -1 */

    bool has_intercept; /* The last feature is 1 in every row. */

    /* For a problem that `takes_groups`, or with the key `group`; otherwise 0 and NULL. Rows that
     * have a group and no label have 0 in its place. */
    int groups;
    const int32_t *group;      /* of each row, from 0 */
    const double *group_share; /* of the rows, for each group */

    int classes; /* 2 for labels of +1 and -1; 0 for targets, and without labels */
} ss_rows;

static inline double ss_row_label(const ss_rows *rows, int64_t i)
{
    return rows->label ? rows->label[i] : rows->values[i * rows->width + rows->dim];
}

static inline double ss_row_group(const ss_rows *rows, int64_t i)
{
    return rows->group ? rows->group[i] : rows->values[i * rows->width + rows->dim + 1];
}

/* Row i of a table that has `values`. */
static inline const double *ss_dense_row(const ss_rows *rows, int64_t i)
{
    return rows->values + i * rows->width;
}

/* Writes sparse row i over a z that is zero but in the columns of row `old`. Clearing all the
 * features of a wide row would take far longer. */
static inline void ss_row_spread(const ss_rows *rows, int64_t i, int64_t old, double *z)
{
    for (int64_t k = rows->start[old]; k < rows->start[old + 1]; k++)
        z[rows->column[k]] = 0;
    for (int64_t k = rows->start[i]; k < rows->start[i + 1]; k++)
        z[rows->column[k]] = rows->nonzero[k];
    if (rows->label)
        z[rows->dim] = rows->label[i];
    if (rows->group)
        z[rows->dim + 1] = rows->group[i];
}

/* Writes the `width` numbers of row i, however it is held. */
static inline void ss_row_copy(const ss_rows *rows, int64_t i, double *z)
{
    for (int j = 0; j < rows->width; j++)
        z[j] = rows->values ? ss_dense_row(rows, i)[j] : 0;
    if (!rows->values)
        ss_row_spread(rows, i, i, z);
}

#endif
