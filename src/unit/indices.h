/* The positions in the sample that a seed's batches take, one after the other. A unit and its
 * replays share them. */
#ifndef SS_UNIT_INDICES_H
#define SS_UNIT_INDICES_H

#include "base/arena.h"
#include "data/random.h"

enum { SS_INDEX_BLOCK = 4 * SS_PHILOX_BLOCKS };

typedef struct {
    int32_t seed, n;
    int32_t *order; /* the shuffle of pass number `pass`; NULL to draw with replacement */
    int64_t pass;
} ss_indices;

ss_indices ss_indices_of(int32_t seed, int32_t n, bool shuffle, ss_arena *arena);

void ss_shuffled_block(ss_indices *indices, int64_t block, int32_t out[SS_INDEX_BLOCK]);

/* Those from number block * SS_INDEX_BLOCK on. Inline, so that each CPU path vectorizes it. */
static inline void ss_index_block(ss_indices *indices, int64_t block, int32_t out[SS_INDEX_BLOCK])
{
    if (indices->order) {
        ss_shuffled_block(indices, block, out);
        return;
    }
    const ss_stream stream = {indices->seed, indices->n, SS_FOR_BATCHES};
    for (int half = 0; half < 2; half++, out += 2 * SS_PHILOX_BLOCKS) {
        uint32_t words[4][SS_PHILOX_BLOCKS];
        ss_philox(stream, (2 * block + half) * SS_PHILOX_BLOCKS, words);
        for (int b = 0; b < SS_PHILOX_BLOCKS; b++) {
            out[b] = ss_scale_below(words[0][b], words[1][b], stream.n);
            out[SS_PHILOX_BLOCKS + b] = ss_scale_below(words[2][b], words[3][b], stream.n);
        }
    }
}

#endif
