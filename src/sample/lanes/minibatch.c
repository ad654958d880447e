#include "sample/lanes/minibatch.h"

#include "base/lanes/vectors.h"

/* The problem's loop is compiled for these counts; the sources added to reach one take no lane. */
static int round_up_sources(int count)
{
    return count <= 2 ? count : count <= 4 ? 4 : SS_WIDTH;
}

static void init_blender(ss_blender *blender, const ss_lane_samples *samples, ss_arena *arena)
{
    *blender = (ss_blender){.z = {samples->dim, .source = blender->rows, .takes = blender->takes}};
    for (int i = 0; samples->table && !samples->table->values && i < SS_WIDTH; i++)
        blender->spread[i] = SS_NEW(arena, double, samples->width);
}

static const double *spread_row(ss_blender *blender, int slot, const ss_rows *rows, int32_t id)
{
    double *row = blender->spread[slot];
    ss_row_spread(rows, id, blender->spread_id[slot], row);
    blender->spread_id[slot] = id;
    return row;
}

/* A row need not start on a cache line. */
static int prefetch_bytes_of(const ss_lane_samples *samples)
{
    enum { CACHE_BYTES = 1 << 19, MOST = 1 << 14 };
    double row = samples->width * (double)sizeof(double);
    return row * samples->n * samples->source_count < CACHE_BYTES ? 0 : (int)fmin(row + 56, MOST);
}

ss_minibatch *ss_minibatch_new(const ss_lane_samples *samples, ss_sampling sampling,
                               ss_arena *arena)
{
    ss_minibatch *minibatch = SS_NEW(arena, ss_minibatch, 1);
    minibatch->samples = samples;
    minibatch->block = minibatch->dense_block = -1;
    minibatch->indices = SS_NEW(arena, ss_indices, samples->source_count);
    minibatch->prefetch_bytes = prefetch_bytes_of(samples);
    minibatch->is_dense = samples->sources->table->values;
    for (int s = 0; s < samples->source_count; s++) {
        ss_indices_init(&minibatch->indices[s], samples->sources[s].seed, samples->whole_n,
                        samples->share, sampling, arena);
        minibatch->takes[s] = ss_mask_of(samples->lanes_of[s]);
    }
    minibatch->usual =
        (ss_row){samples->dim, round_up_sources(samples->source_count), .takes = minibatch->takes};
    init_blender(&minibatch->blender, samples, arena);
    return minibatch;
}

void ss_minibatch_load(ss_minibatch *minibatch, int64_t block)
{
    const ss_lane_samples *samples = minibatch->samples;
    uint32_t replaced[SS_INDEX_BLOCK] = {0};
    for (int s = 0; s < samples->source_count; s++)
        ss_index_block(&minibatch->indices[s], block, minibatch->position[s]);
    for (int lane = 0; lane < samples->count; lane++) {
        const int32_t *own = minibatch->position[samples->source_of[lane]],
                      position = samples->replacement[lane].position;
        for (int i = 0; i < SS_INDEX_BLOCK; i++)
            replaced[i] |= (uint32_t)(own[i] == position) << lane;
    }
    memcpy(minibatch->replaced, replaced, sizeof replaced);
    minibatch->block = block;
    minibatch->dense_block = -1;
}

void ss_minibatch_load_dense(ss_minibatch *minibatch, int64_t block)
{
    const ss_lane_samples *samples = minibatch->samples;
    ss_minibatch_load(minibatch, block);
    for (int s = 0; s < samples->source_count; s++) {
        const ss_sample source = samples->sources[s];
        const ss_rows table = *source.table;
        for (int i = 0; i < SS_INDEX_BLOCK; i++)
            minibatch->rows[i][s] =
                ss_dense_row(&table, ss_sample_id(&source, minibatch->position[s][i]));
    }
    for (int s = samples->source_count; s < minibatch->usual.sources; s++)
        for (int i = 0; i < SS_INDEX_BLOCK; i++)
            minibatch->rows[i][s] = minibatch->rows[i][0];
    minibatch->dense_block = block;
}

const ss_row *ss_minibatch_blend(ss_minibatch *minibatch, uint64_t draw)
{
    ss_blender *blender = &minibatch->blender;
    ss_pick picks[SS_WIDTH];
    int count = ss_minibatch_picks(minibatch, draw, picks);
    for (int i = 0; i < count; i++) {
        const ss_rows *table = minibatch->samples->sources[picks[i].source].table;
        const int32_t id = ss_pick_id(minibatch->samples, picks[i]);
        blender->rows[i] =
            table->values ? ss_dense_row(table, id) : spread_row(blender, i, table, id);
        blender->takes[i] = ss_mask_of(picks[i].lanes);
    }
    for (blender->z.sources = round_up_sources(count); count < blender->z.sources; count++) {
        blender->rows[count] = blender->rows[0];
        blender->takes[count] = (ss_mask){0};
    }
    return &blender->z;
}
