#include "sample/indices.h"

void ss_indices_init(ss_indices *indices, int32_t seed, int32_t n, ss_share share,
                     ss_sampling sampling, ss_arena *arena)
{
    const ss_stream stream = {seed, n, sampling == SS_SHUFFLED ? SS_FOR_SHUFFLES : SS_FOR_BATCHES};
    ss_random_start(&indices->random, ss_stream_of_agent(stream, share.agent));
    indices->n = n = ss_rows_in_share(n, share);
    indices->sampling = sampling;
    indices->order = sampling == SS_WITH_REPLACEMENT ? NULL : SS_NEW(arena, int32_t, n);
    for (int32_t i = 0; sampling == SS_IN_ORDER && i < n; i++)
        indices->order[i] = i;
    indices->pass = -1;
}

/* Fisher and Yates's shuffle, inside out. Each pass has its own stretch of the stream, so that a
 * run can resume in any pass. */
static void shuffle(ss_indices *indices, int64_t pass)
{
    uint64_t first = (uint64_t)pass * indices->n;
    if (indices->random.words_taken != first)
        ss_random_seek(&indices->random, first);
    for (int32_t i = 0; i < indices->n; i++) {
        int32_t other = ss_random_below(&indices->random, i + 1);
        indices->order[i] = indices->order[other];
        indices->order[other] = i;
    }
    indices->pass = pass;
}

void ss_shuffled_block(ss_indices *indices, int64_t block, int32_t out[SS_INDEX_BLOCK])
{
    int64_t pass = block * SS_INDEX_BLOCK / indices->n, at = block * SS_INDEX_BLOCK % indices->n;
    for (int i = 0; i < SS_INDEX_BLOCK; i++) {
        if (indices->pass != pass && indices->sampling == SS_SHUFFLED)
            shuffle(indices, pass);
        out[i] = indices->order[at];
        if (++at == indices->n) {
            at = 0;
            pass++;
        }
    }
}
