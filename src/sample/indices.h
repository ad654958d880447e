/* The positions in the sample that a seed's batches take, one after the other. A unit and its
 * replays share them. */
#ifndef SS_SAMPLE_INDICES_H
#define SS_SAMPLE_INDICES_H

#include "base/arena.h"
#include "random/stream.h"

enum { SS_INDEX_BLOCK = SS_RANDOM_BLOCK };

typedef enum { SS_WITH_REPLACEMENT, SS_SHUFFLED, SS_IN_ORDER } ss_sampling;

/* Row i of a sample belongs to agent i mod `agents`. */
typedef struct {
    int agent, agents;
} ss_share;

static inline int32_t ss_rows_in_share(int32_t n, ss_share share)
{
    return (n - 1 - share.agent) / share.agents + 1;
}

static inline int32_t ss_position_in_sample(int32_t position, ss_share share)
{
    return position * share.agents + share.agent;
}

typedef struct {
    ss_sampling sampling;
    ss_random random;
    int32_t n;
    int32_t *order; /* of pass number `pass`; NULL to draw with replacement */
    int64_t pass;
} ss_indices;

/* They count within the share of a sample of n rows. */
void ss_indices_init(ss_indices *indices, int32_t seed, int32_t n, ss_share share,
                     ss_sampling sampling, ss_arena *arena);

void ss_shuffled_block(ss_indices *indices, int64_t block, int32_t out[SS_INDEX_BLOCK]);

/* Those from number block * SS_INDEX_BLOCK on. Inline, so that each CPU path vectorizes it. */
static inline void ss_index_block(ss_indices *indices, int64_t block,
                                  int32_t out[restrict SS_INDEX_BLOCK])
{
    if (indices->order) {
        ss_shuffled_block(indices, block, out);
        return;
    }
    ss_random_seek(&indices->random, block * SS_INDEX_BLOCK);
    for (int i = 0; i < SS_INDEX_BLOCK; i++)
        out[i] = ss_scale_below(indices->random.words[i], indices->n);
}

#endif
