/* The rows that the lanes' batches take, by their number in the stream of indices. */
#ifndef SS_UNIT_LANES_PICKER_H
#define SS_UNIT_LANES_PICKER_H

#include "unit/indices.h"
#include "unit/lanes/lineup.h"

typedef struct {
    const ss_lineup *lineup;
    ss_indices *indices; /* of each source */
    int prefetch_bytes;  /* of a row; 0 where the rows stay in the cache anyway */

    /* One block of draws: each source's row, and the lanes that have replaced theirs, as bits. */
    int64_t block;
    const double *rows[SS_INDEX_BLOCK][SS_WIDTH];
    uint32_t replaced[SS_INDEX_BLOCK];

    ss_row usual, mended; /* without and with replacements */
    const double *mended_rows[SS_WIDTH];
    ss_mask takes[SS_WIDTH], mended_takes[SS_WIDTH];
} ss_picker;

ss_picker *ss_picker_new(const ss_lineup *lineup, bool shuffle, ss_arena *arena);

void ss_picker_load(ss_picker *picker, int64_t block);
const ss_row *ss_picker_mend(ss_picker *picker, int in_block);

/* Valid until the next call. */
static inline const ss_row *ss_pick(ss_picker *picker, uint64_t draw)
{
    enum { AHEAD = 3 };
    int64_t block = (int64_t)(draw / SS_INDEX_BLOCK);
    int in_block = (int)(draw % SS_INDEX_BLOCK);
    if (block != picker->block)
        ss_picker_load(picker, block);
    if (picker->prefetch_bytes > 0 && in_block + AHEAD < SS_INDEX_BLOCK)
        for (int s = 0; s < picker->lineup->source_count; s++)
            for (int at = 0; at < picker->prefetch_bytes; at += 64)
                __builtin_prefetch((const char *)picker->rows[in_block + AHEAD][s] + at, 0, 2);
    if (picker->replaced[in_block])
        return ss_picker_mend(picker, in_block);
    picker->usual.source = picker->rows[in_block];
    return &picker->usual;
}

#endif
