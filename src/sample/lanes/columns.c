#include "sample/lanes/columns.h"

#include "data/columns.h"

static ss_row_copies make_room(const ss_lane_samples *samples, ss_arena *arena, ss_arena *scratch)
{
    const ss_rows *from = samples->table;
    size_t rows = (size_t)samples->source_count * samples->n + SS_WIDTH, nonzeros = 0;
    for (int s = 0; s < samples->source_count; s++)
        for (int i = 0; i < samples->n; i++)
            nonzeros += ss_row_nonzeros(from, samples->sources[s].ids[i]);
    for (int lane = 0; lane < samples->count; lane++)
        nonzeros += ss_row_nonzeros(from, samples->replacement[lane].new_id);
    return ss_row_copies_new(from, rows, nonzeros, arena, scratch);
}

/* A row that was drawn twice is added once. */
static const int32_t *add_sample(ss_row_copies *t, const ss_sample *sample, int n, ss_arena *arena)
{
    SS_SCRATCH(scratch);
    int32_t *ids = SS_NEW(arena, int32_t, n), *added = SS_NEW(&scratch, int32_t, t->from->count);
    for (int i = 0; i < n; i++) {
        int32_t *id_plus_1 = &added[sample->ids[i]];
        if (*id_plus_1 == 0)
            *id_plus_1 = ss_copy_row(t, sample->ids[i]) + 1;
        ids[i] = *id_plus_1 - 1;
    }
    return ids;
}

ss_columns ss_drop_unused_columns(ss_lane_samples *samples, int fewest, ss_arena *arena)
{
    SS_SCRATCH(scratch);
    ss_row_copies t = make_room(samples, arena, &scratch);
    ss_columns columns = {0};
    int most = fewest;
    for (int lane = 0, shared = 0; lane < samples->count; lane++) {
        ss_sample *source = &samples->sources[samples->source_of[lane]];
        ss_replacement *r = &samples->replacement[lane];
        if (lane == 0 || samples->source_of[lane] != samples->source_of[lane - 1]) {
            ss_forget_columns(&t.map, 0);
            source->ids = add_sample(&t, source, samples->n, arena);
            shared = t.map.count;
        }
        if (r->position >= 0)
            *r =
                (ss_replacement){r->position, source->ids[r->position], ss_copy_row(&t, r->new_id)};
        columns.old[lane] = ss_arena_copy(arena, t.map.old, t.map.count, sizeof *t.map.old);
        columns.count[lane] = t.map.count;
        most = t.map.count > most ? t.map.count : most;
        ss_forget_columns(&t.map, shared);
    }
    samples->table =
        ss_table_of_copies(&t, (most / SS_COLUMN_PADDING + 1) * SS_COLUMN_PADDING, arena);
    samples->dim = samples->table->dim;
    samples->width = samples->table->width;
    for (int s = 0; s < samples->source_count; s++)
        samples->sources[s].table = samples->table;
    return columns;
}
