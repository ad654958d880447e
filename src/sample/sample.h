/* One seed's sample, and the change that each replay makes to it. They depend only on the data
 * distribution, n and the seed. */
#ifndef SS_SAMPLE_SAMPLE_H
#define SS_SAMPLE_SAMPLE_H

#include "base/interrupt.h"
#include "sample/source.h"

typedef struct {
    int32_t position; /* in the sample */
    int32_t old_id, new_id;
} ss_replacement;

typedef struct {
    int32_t seed;
    const ss_rows *table; /* that all ids refer to: the population, or what a sampler gave */
    const int32_t *ids;   /* NULL if the sample is the table's first n rows */
    const double *mean;   /* of its rows, for SS_EXACT_MEAN */
    const ss_replacement *replacements;
} ss_sample;

/* For SS_EXACT_MEAN, rows are reduced to their mean as they come. They are kept, in `row_arena`,
 * unless that is NULL, which leaves in the table only the rows of the replacements. False if it was
 * interrupted. */
bool ss_sample_draw(ss_sample *sample, const ss_source *source, int32_t seed, int replays,
                    ss_interrupt *interrupt, ss_arena *arena, ss_arena *row_arena);

/* The same for seeds that are to share the lanes, whose fresh draws must be in one table. */
bool ss_samples_draw(ss_sample *samples, const ss_source *source, const int32_t *seeds, int count,
                     int replays, ss_interrupt *interrupt, ss_arena *arena, ss_arena *row_arena);

static inline int32_t ss_sample_id(const ss_sample *sample, int32_t position)
{
    return sample->ids ? sample->ids[position] : position;
}

/* The sets of rows on which a problem's own measure is taken. */
typedef enum { SS_ALL_ROWS, SS_SAMPLED_ROWS, SS_UNSEEN_ROWS, SS_TEST_ROWS, SS_ROW_SETS } ss_row_set;

typedef struct {
    const ss_rows *rows;  /* NULL if the set is empty */
    const double *weight; /* of each of those; they sum to 1 */
} ss_weighted_rows;

ss_weighted_rows ss_evenly_weighted(ss_rows rows, ss_arena *arena);

/* For SS_EXACT_MEAN, the mean of z stands in for the rows, and none is unseen. For fresh draws,
 * the source's rows must be the seed's block, unless the set is the sample. */
ss_weighted_rows ss_sample_rows(const ss_sample *sample, const ss_source *source, ss_row_set set,
                                ss_arena *arena);

/* A run on a sample: replay -1 is the sample itself. */
typedef struct {
    const ss_sample *sample;
    int replay;
} ss_trajectory;

#endif
