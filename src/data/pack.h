/* Makes a data set of the rows that were read. */
#ifndef SS_DATA_PACK_H
#define SS_DATA_PACK_H

#include "data/scale.h"

/* The rows of one file, and what a data set keeps besides. */
typedef struct {
    const ss_sparse *rows;
    const char *description, *feature_names;
    uint64_t hash;
} ss_data_part;

/* Whether the data set will hold every value, zeros too. */
bool ss_packs_dense(const ss_sparse *rows, ss_row_form form);

/* `test` may be NULL. Its rows are scaled and held as the others are. */
const ss_dataset *ss_dataset_pack(const ss_data_part *data, const ss_data_part *test,
                                  const ss_scaler *scaler, ss_row_form form, ss_arena *arena);

#endif
