#include "sample/lanes/lane_samples.h"

#include "base/lanes/vectors.h"

static ss_lanes *means_of(const ss_lane_samples *samples, ss_arena *arena)
{
    ss_lanes *mean = SS_NEW(arena, ss_lanes, samples->width);
    for (int lane = 0; lane < SS_WIDTH; lane++) {
        const ss_sample *own = &samples->sources[samples->source_of[lane]];
        const ss_replacement *r = &samples->replacement[lane];
        const double *old_row = r->position < 0 ? own->mean : ss_dense_row(own->table, r->old_id);
        const double *new_row = r->position < 0 ? own->mean : ss_dense_row(own->table, r->new_id);
        for (int j = 0; j < samples->width; j++)
            mean[j][lane] = own->mean[j] + (new_row[j] - old_row[j]) / samples->n;
    }
    return mean;
}

void ss_lane_samples_init(ss_lane_samples *samples, const ss_source *source,
                          const ss_trajectory *lanes, int count, ss_arena *arena)
{
    *samples = (ss_lane_samples){count,
                                 source->n,
                                 source->dim,
                                 source->width,
                                 .share = {0, 1},
                                 .whole_n = source->n,
                                 .table = source->rows};
    for (int lane = 0; lane < SS_WIDTH; lane++)
        samples->replacement[lane].position = -1;
    for (int lane = 0; lane < count; lane++) {
        const ss_sample *sample = lanes[lane].sample;
        if (lane == 0 || sample != lanes[lane - 1].sample)
            samples->sources[samples->source_count++] = *sample;
        samples->source_of[lane] = samples->source_count - 1;
        if (lanes[lane].replay >= 0)
            samples->replacement[lane] = sample->replacements[lanes[lane].replay];
    }
    for (int lane = 0; lane < SS_WIDTH; lane++)
        samples->lanes_of[samples->source_of[lane]] |= 1U << lane;
    if (!source->rows)
        samples->mean = means_of(samples, arena);
}

void ss_lane_samples_average(ss_lane_samples *samples, ss_arena *arena)
{
    samples->mean = SS_NEW(arena, ss_lanes, samples->width);
    for (int lane = 0; lane < samples->count; lane++) {
        const ss_sample *own = &samples->sources[samples->source_of[lane]];
        const ss_replacement *r = &samples->replacement[lane];
        for (int i = 0; i < samples->n; i++) {
            const double *row =
                ss_dense_row(own->table, i == r->position ? r->new_id : ss_sample_id(own, i));
            for (int j = 0; j < samples->width; j++)
                samples->mean[j][lane] += row[j] / samples->n;
        }
    }
}

ss_lane_samples ss_share_of_samples(const ss_lane_samples *whole, ss_share share, ss_arena *arena)
{
    ss_lane_samples own = *whole;
    if (share.agents == 1)
        return own;
    own.share = share;
    own.n = ss_rows_in_share(whole->n, share);
    for (int s = 0; s < own.source_count; s++) {
        int32_t *ids = SS_NEW(arena, int32_t, own.n);
        for (int32_t i = 0; i < own.n; i++)
            ids[i] = ss_sample_id(&whole->sources[s], ss_position_in_sample(i, share));
        own.sources[s].ids = ids;
    }
    for (ss_replacement *r = own.replacement; r < own.replacement + SS_WIDTH; r++)
        r->position = r->position % share.agents == share.agent ? r->position / share.agents : -1;
    if (whole->mean)
        ss_lane_samples_average(&own, arena);
    return own;
}

int ss_picks_at(const ss_lane_samples *samples, int32_t position, ss_pick picks[SS_WIDTH])
{
    unsigned replaced = 0;
    for (int lane = 0; lane < SS_WIDTH; lane++)
        replaced |= (unsigned)(samples->replacement[lane].position == position) << lane;
    return ss_pick_rows(samples, &position, 0, replaced, picks);
}

/* Numbers the rows that any lane uses, in the table's order. Returns how many there are. */
static int number_rows(const ss_lane_samples *samples, int32_t *slot)
{
    for (int s = 0; s < samples->source_count; s++)
        for (int i = 0; i < samples->n; i++)
            slot[samples->sources[s].ids[i]] = 1;
    for (int lane = 0; lane < samples->count; lane++)
        if (samples->replacement[lane].position >= 0)
            slot[samples->replacement[lane].new_id] = 1;
    int count = 0;
    for (int id = 0; id < samples->table->count; id++)
        slot[id] = slot[id] ? count++ : -1;
    return count;
}

ss_batch ss_lane_samples_batch(const ss_lane_samples *samples, ss_arena *arena)
{
    SS_SCRATCH(scratch);
    int32_t *slot = SS_NEW(&scratch, int32_t, samples->table->count);
    int count = number_rows(samples, slot);
    int32_t *ids = SS_NEW(arena, int32_t, count);
    for (int id = 0; id < samples->table->count; id++)
        if (slot[id] >= 0)
            ids[slot[id]] = id;

    ss_lanes *weight = SS_NEW(arena, ss_lanes, count);
    for (int s = 0; s < samples->source_count; s++) {
        ss_lanes one = ss_select(ss_mask_of(samples->lanes_of[s]), 1.0, 0.0);
        for (int i = 0; i < samples->n; i++)
            weight[slot[samples->sources[s].ids[i]]] += one;
    }
    for (int lane = 0; lane < samples->count; lane++) {
        const ss_replacement *r = &samples->replacement[lane];
        if (r->position < 0)
            continue;
        weight[slot[r->old_id]][lane] -= 1;
        weight[slot[r->new_id]][lane] += 1;
    }
    for (int i = 0; i < count; i++)
        weight[i] /= (double)samples->n;
    return (ss_batch){samples->table, count, ids, .weight = weight};
}

ss_lane_stream *ss_stream_of_lanes(const ss_lane_samples *samples, ss_purpose purpose,
                                   ss_distribution distribution, ss_arena *arena)
{
    ss_lane_stream *stream = SS_NEW(arena, ss_lane_stream, 1);
    stream->distribution = distribution;
    stream->count = samples->source_count;
    stream->block = -1;
    for (int s = 0; s < stream->count; s++) {
        stream->streams[s] = ss_stream_of_agent(
            (ss_stream){samples->sources[s].seed, samples->whole_n, purpose}, samples->share.agent);
        stream->takes[s] = ss_mask_of(samples->lanes_of[s]);
    }
    return stream;
}
