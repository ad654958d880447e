#include "unit/lanes/lineup.h"

static ss_lanes *means_of(const ss_lineup *lineup, ss_arena *arena)
{
    ss_lanes *mean = SS_NEW(arena, ss_lanes, lineup->width);
    for (int lane = 0; lane < SS_WIDTH; lane++) {
        const double *own = lineup->sources[lineup->source_of[lane]].mean;
        const ss_replacement *r = &lineup->replacement[lane];
        for (int j = 0; j < lineup->width; j++)
            mean[j][lane] =
                own[j] + (r->position < 0 ? 0 : (r->new_row[j] - r->old_row[j]) / lineup->n);
    }
    return mean;
}

void ss_lineup_init(ss_lineup *lineup, const ss_instance *instance, const ss_trajectory *lanes,
                    int count, ss_arena *arena)
{
    const ss_shape *shape = &instance->shape;
    *lineup = (ss_lineup){count, shape->n, shape->dim, instance->width, .table = shape->rows};
    for (int lane = 0; lane < SS_WIDTH; lane++)
        lineup->replacement[lane].position = -1;
    for (int lane = 0; lane < count; lane++) {
        const ss_sample *sample = lanes[lane].sample;
        if (lane == 0 || sample != lanes[lane - 1].sample)
            lineup->sources[lineup->source_count++] = *sample;
        lineup->source_of[lane] = lineup->source_count - 1;
        if (lanes[lane].replay >= 0)
            lineup->replacement[lane] = sample->replacements[lanes[lane].replay];
    }
    if (!shape->rows)
        lineup->mean = means_of(lineup, arena);
}

ss_mask ss_lanes_of_source(const ss_lineup *lineup, int source)
{
    ss_mask lanes = {0};
    for (int lane = 0; lane < SS_WIDTH; lane++)
        lanes[lane] = -(lineup->source_of[lane] == source);
    return lanes;
}

static size_t id_of(const ss_lineup *lineup, const double *row)
{
    return (row - lineup->table->values) / lineup->width;
}

/* Numbers the rows that any lane uses, in the table's order. Returns how many there are. */
static int number_rows(const ss_lineup *lineup, int32_t *slot)
{
    for (int s = 0; s < lineup->source_count; s++)
        for (int i = 0; i < lineup->n; i++)
            slot[lineup->sources[s].ids[i]] = 1;
    for (int lane = 0; lane < lineup->count; lane++)
        if (lineup->replacement[lane].position >= 0)
            slot[id_of(lineup, lineup->replacement[lane].new_row)] = 1;
    int count = 0;
    for (int id = 0; id < lineup->table->count; id++)
        slot[id] = slot[id] ? count++ : -1;
    return count;
}

ss_batch ss_lineup_batch(const ss_lineup *lineup, ss_arena *arena)
{
    SS_SCRATCH(scratch);
    int32_t *slot = SS_NEW(&scratch, int32_t, lineup->table->count);
    int count = number_rows(lineup, slot);
    int32_t *ids = SS_NEW(arena, int32_t, count);
    for (int id = 0; id < lineup->table->count; id++)
        if (slot[id] >= 0)
            ids[slot[id]] = id;

    ss_lanes *weight = SS_NEW(arena, ss_lanes, count);
    for (int s = 0; s < lineup->source_count; s++) {
        ss_lanes one = ss_select(ss_lanes_of_source(lineup, s), 1.0, 0.0);
        for (int i = 0; i < lineup->n; i++)
            weight[slot[lineup->sources[s].ids[i]]] += one;
    }
    for (int lane = 0; lane < lineup->count; lane++) {
        const ss_replacement *r = &lineup->replacement[lane];
        if (r->position < 0)
            continue;
        weight[slot[id_of(lineup, r->old_row)]][lane] -= 1;
        weight[slot[id_of(lineup, r->new_row)]][lane] += 1;
    }
    for (int i = 0; i < count; i++)
        weight[i] /= (double)lineup->n;
    return (ss_batch){lineup->table, count, ids, weight};
}
