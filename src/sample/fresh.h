/* Samples of fresh draws, and the population that they are measured on.
 *
 * Seeds are taken in blocks, and a block's population is all its seeds' samples together, whether
 * or not the sweep runs them. A separate test set of that size would have an error that swamps a
 * generalization gap of order 1/n. This one's cancels in the gap. */
#ifndef SS_SAMPLE_FRESH_H
#define SS_SAMPLE_FRESH_H

#include "sample/sample.h"

/* Fold k of a block is the samples of its seeds that are k modulo this. */
enum { SS_FOLDS = 16 };

/* The fold on which a seed's sampling errors are taken. It does not hold the seed's own sample. */
static inline int ss_fold_to_measure(int32_t seed)
{
    return (seed % SS_FOLDS + 1) % SS_FOLDS;
}

/* The fewest draws that a population value may be taken on: at all, and at these sizes. */
enum { SS_FEWEST_DRAWS = 4096 };
double ss_fewest_draws(int n, int dim);

/* The size of a block. */
int ss_block_seeds(const ss_source *source);
double ss_block_rows(const ss_source *source);
double ss_block_bytes(const ss_source *source);

/* The population of a seed's block, fold after fold. It is incomplete if that was interrupted. */
const ss_rows *ss_block_draw(const ss_source *source, int32_t seed, ss_interrupt *interrupt,
                             ss_arena *arena);

/* The first of the n rows that a seed's sample has there. */
int32_t ss_place_in_block(const ss_source *source, int32_t seed);

ss_rows ss_fold_of_block(const ss_rows *block, int fold);

/* `count` rows of a table of fresh draws. */
ss_rows ss_rows_from(const ss_rows *table, int32_t first, int count);

/* The samples of some seeds in one table, which their lanes can then pass over together. Each is
 * followed there by its replays' new rows. False if it was interrupted. */
bool ss_fresh_samples(ss_sample *samples, const ss_source *source, const int32_t *seeds, int count,
                      int replays, ss_interrupt *interrupt, ss_arena *arena);

/* The same source with samples of other draws, which no run has seen. They are no smaller, and
 * those of so many seeds together are enough for a population value. */
ss_source ss_held_out_source(const ss_source *source, int seeds);

#endif
