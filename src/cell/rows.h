/* Where an instance's rows come from: a data file, a sampler or the synthetic set. */
#ifndef SS_CELL_ROWS_H
#define SS_CELL_ROWS_H

#include "cell/keys.h"

/* Gives the instance its keys. That needs its rows where a formula uses `dim`. */
bool ss_resolve_problem_keys(ss_instance *instance, ss_key_table *table, ss_cache *cache,
                             const char **blamed, ss_error *error);

/* Gives the instance its data set, `dim`, and the rows of its shape. */
bool ss_find_rows(ss_instance *instance, const ss_key_table *table, int replays, ss_cache *cache,
                  const char **blamed, ss_error *error);

#endif
