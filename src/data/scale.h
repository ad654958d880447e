/* Scales rows one at a time, so that no second copy of them is needed. */
#ifndef SS_DATA_SCALE_H
#define SS_DATA_SCALE_H

#include "data/sparse.h"

typedef struct {
    ss_scale scale;
    struct ss_column_scale *columns; /* NULL if only whole rows are scaled */
    int32_t *centred;                /* the columns that are; they ascend, and end with `dim` */
    int wild_cells;                  /* that the fit left out */
} ss_scaler;

ss_scaler ss_scaler_fit(const ss_sparse *rows, ss_scale scale, ss_arena *arena);

/* These take the rows that it was fitted on, or others of the same columns. The first bounds their
 * entries once they are scaled. The second adds one of them, scaled, to the open row of `out`. */
int64_t ss_scaler_most_entries(const ss_scaler *scaler, const ss_sparse *rows);
void ss_scaler_put_row(const ss_scaler *scaler, const ss_sparse *rows, int row, ss_sparse *out);

#endif
