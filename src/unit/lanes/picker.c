#include "unit/lanes/picker.h"

#include "solve/lanes/vectors.h"
#include "unit/cache.h"

/* The problem's loop is compiled for these counts; the sources added to reach one take no lane. */
static int round_up_sources(int count)
{
    return count <= 2 ? count : count <= 4 ? 4 : SS_WIDTH;
}

/* A row need not start on a cache line. */
static int prefetch_bytes_of(const ss_lineup *lineup)
{
    enum { CACHE_BYTES = 1 << 19, MOST = 1 << 14 };
    double row = lineup->width * (double)sizeof(double);
    return row * lineup->n * lineup->source_count < CACHE_BYTES ? 0 : (int)fmin(row + 56, MOST);
}

ss_picker *ss_picker_new(const ss_lineup *lineup, bool shuffle, ss_arena *arena)
{
    ss_picker *picker = SS_NEW(arena, ss_picker, 1);
    picker->lineup = lineup;
    picker->block = -1;
    picker->indices = SS_NEW(arena, ss_indices, lineup->source_count);
    picker->prefetch_bytes = prefetch_bytes_of(lineup);
    for (int s = 0; s < lineup->source_count; s++) {
        ss_indices_init(&picker->indices[s], lineup->sources[s].seed, lineup->n, shuffle, arena);
        picker->takes[s] = ss_lanes_of_source(lineup, s);
    }
    picker->usual =
        (ss_row){lineup->dim, round_up_sources(lineup->source_count), .takes = picker->takes};
    picker->mended =
        (ss_row){lineup->dim, .source = picker->mended_rows, .takes = picker->mended_takes};
    return picker;
}

void ss_picker_load(ss_picker *picker, int64_t block)
{
    const ss_lineup *lineup = picker->lineup;
    int32_t index[SS_WIDTH][SS_INDEX_BLOCK];
    for (int s = 0; s < lineup->source_count; s++) {
        const ss_sample source = lineup->sources[s];
        ss_index_block(&picker->indices[s], block, index[s]);
        for (int i = 0; i < SS_INDEX_BLOCK; i++)
            picker->rows[i][s] = ss_sample_row(&source, index[s][i]);
    }
    for (int s = lineup->source_count; s < picker->usual.sources; s++)
        for (int i = 0; i < SS_INDEX_BLOCK; i++)
            picker->rows[i][s] = picker->rows[i][0];

    memset(picker->replaced, 0, sizeof picker->replaced);
    for (int lane = 0; lane < lineup->count; lane++) {
        const int32_t *own = index[lineup->source_of[lane]],
                      position = lineup->replacement[lane].position;
        for (int i = 0; i < SS_INDEX_BLOCK; i++)
            picker->replaced[i] |= (uint32_t)(own[i] == position) << lane;
    }
    picker->block = block;
}

const ss_row *ss_picker_mend(ss_picker *picker, int in_block)
{
    const ss_lineup *lineup = picker->lineup;
    const double *const *rows = picker->rows[in_block];
    uint32_t replaced = picker->replaced[in_block], apart = replaced;
    int count = lineup->source_count;
    if (count + __builtin_popcount(replaced) > SS_WIDTH) {
        count = 0; /* There is no room to add to the sources, so every lane gets its own. */
        apart = (1U << SS_WIDTH) - 1;
    }
    for (int s = 0; s < count; s++) {
        picker->mended_rows[s] = rows[s];
        picker->mended_takes[s] = picker->takes[s];
    }
    static const int64_t bit_of_lane[SS_WIDEST] = {1, 2, 4, 8, 16, 32, 64, 128};
    ss_mask bits;
    memcpy(&bits, bit_of_lane, sizeof bits);
    for (; apart; apart &= apart - 1, count++) {
        int lane = __builtin_ctz(apart);
        picker->mended_rows[count] = replaced >> lane & 1 ? lineup->replacement[lane].new_row
                                                          : rows[lineup->source_of[lane]];
        picker->mended_takes[count] = bits == bit_of_lane[lane];
    }
    for (picker->mended.sources = round_up_sources(count); count < picker->mended.sources;
         count++) {
        picker->mended_rows[count] = rows[0];
        picker->mended_takes[count] = (ss_mask){0};
    }
    return &picker->mended;
}
