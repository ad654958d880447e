/* Where an instance's rows come from: a data file, a sampler or the synthetic set. */
#ifndef SS_CELL_ROWS_H
#define SS_CELL_ROWS_H

#include "cell/keys.h"

/* Gives the instance its data set, `dim`, and the rows of its shape. */
bool ss_find_rows(ss_instance *instance, const ss_key_table *table, int replays, ss_cache *cache,
                  const char **blamed, ss_error *error);

#endif
