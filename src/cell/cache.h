/* What cells share. Entries stay until the cache is freed, since cells point into them. */
#ifndef SS_CELL_CACHE_H
#define SS_CELL_CACHE_H

#include "base/arena.h"
#include "base/cpu.h"
#include "cell/cell.h"
#include "data/columns.h"

/* What closed forms know of some data, made when first needed. */
typedef struct {
    void *moments; /* lanes */
    double *lane_moments[SS_WIDEST];
    void *memo[SS_WIDEST];
    ss_memory memory;
} ss_summary;

/* One problem with one choice of its keys, whatever the algorithm. */
typedef struct ss_population {
    bool examined; /* found sound, with `smoothness` set */
    double smoothness;
    bool works_in_subspaces;
    double *mean; /* of z, for SS_EXACT_MEAN */
    ss_summary summary;

    const struct ss_evaluation *saddle; /* NULL until it has been solved */
} ss_population;

/* The population of some seeds, where samples are fresh draws. */
typedef struct ss_seed_block {
    const ss_population *drawn_for; /* NULL unless it is complete */
    int n, number;
    const ss_rows *rows;
    ss_population population;
    ss_arena arena;
} ss_seed_block;

const ss_dataset *ss_cache_file(ss_cache *cache, const ss_data_request *request, ss_error *error);

typedef struct {
    const ss_dataset *dataset; /* NULL if a row's class is none of the form's */
    const ss_sampler *sampler; /* of more rows like those; NULL if they are not independent */
} ss_drawn_rows;

/* `count` draws from the problem's sampler, or from the synthetic set if it has none. */
ss_drawn_rows ss_cache_drawn_rows(ss_cache *cache, const ss_problem *problem,
                                  const ss_params *params, int count, int dim, ss_row_form form);

ss_seed_block *ss_cache_last_block(ss_cache *cache);

/* Of a data set that this cache has given. */
ss_compact_rows ss_cache_compact_rows(ss_cache *cache, const ss_dataset *dataset);

/* Zeroed the first time that an instance with this data, these parameters and this shape asks. */
ss_population *ss_cache_population(ss_cache *cache, const ss_instance *instance);

/* h_x and h_y for the cell's population, algorithm and kind of pilot. They are 0 at first. */
double *ss_cache_pilot_steps(ss_cache *cache, const ss_cell *cell);

#endif
