#include "sample/sample.h"

#include "sample/fresh.h"

#include <string.h>

void ss_source_draw(const ss_source *source, ss_random *random, double *z)
{
    if (source->rows)
        ss_row_copy(source->rows, ss_random_below(random, source->rows->count), z);
    else
        source->problem->sample(source->params, source->dim, random, z);
}

ss_rows *ss_source_table(const ss_source *source, int count, double **values, ss_arena *arena)
{
    ss_rows *table = SS_NEW(arena, ss_rows, 1);
    *values = SS_NEW(arena, double, (size_t)count * source->width);
    *table = (ss_rows){count, source->dim, source->width, .values = *values};
    return table;
}

typedef struct {
    const ss_source *source;
    ss_random of_sample;
    ss_random of_replays; /* They draw in turn, so replay k is the same however many follow. */
    ss_replacement *replacements;
    int replays;
    ss_interrupt *interrupt;
    ss_arena *arena;
} drawing;

/* A row of the population, but none that is marked in `taken`, unless that is NULL. */
static int32_t draw_id(ss_random *random, const ss_rows *rows, const uint64_t *taken)
{
    int32_t id;
    do
        id = ss_random_below(random, rows->count);
    while (taken && taken[id / 64] >> id % 64 & 1);
    return id;
}

static void draw_from_population(drawing *d, ss_sample *sample)
{
    SS_SCRATCH(scratch);
    const ss_source *source = d->source;
    int32_t *ids = SS_NEW(d->arena, int32_t, source->n);
    /* Checks and pilot runs may ask for more rows than there are. */
    const bool distinct = source->distinct && source->n + (d->replays > 0) <= source->rows->count;
    uint64_t *taken = distinct ? SS_NEW(&scratch, uint64_t, source->rows->count / 64 + 1) : NULL;
    for (int i = 0; i < source->n && (i % 4096 != 0 || ss_may_continue(d->interrupt, 4e4)); i++) {
        ids[i] = draw_id(&d->of_sample, source->rows, taken);
        if (taken)
            taken[ids[i] / 64] |= UINT64_C(1) << ids[i] % 64;
    }
    for (ss_replacement *r = d->replacements; r < d->replacements + d->replays; r++) {
        r->position = ss_random_below(&d->of_replays, source->n);
        r->old_id = ids[r->position];
        r->new_id = draw_id(&d->of_replays, source->rows, taken);
    }
    sample->table = source->rows;
    sample->ids = ids;
}

/* Draws rows `first` to `first` + `count` - 1, and copies to the table those that are replaced. */
static void draw_chunk(drawing *d, int first, int count, double *rows, double *sum, double *table)
{
    size_t width = d->source->width;
    for (double *row = rows; row < rows + count * width; row += width) {
        ss_source_draw(d->source, &d->of_sample, row);
        for (size_t j = 0; j < width; j++)
            sum[j] += row[j];
    }
    for (ss_replacement *r = d->replacements; r < d->replacements + d->replays; r++)
        if (r->position >= first && r->position - first < count)
            memcpy(table + r->old_id * width, rows + (r->position - first) * width,
                   width * sizeof *rows);
}

/* The table has the sample, if that is kept, and then each replay's old and new row. */
static void draw_with_mean(drawing *d, ss_sample *sample, ss_arena *row_arena)
{
    enum { CHUNK = 64 }; /* rows */
    SS_SCRATCH(scratch);
    const int n = d->source->n, kept = row_arena ? n : 0;
    const size_t width = d->source->width;
    double *table, *mean = SS_NEW(d->arena, double, width);
    double *chunk = kept ? NULL : SS_NEW(&scratch, double, (n > CHUNK ? CHUNK : n) * width);
    sample->table =
        ss_source_table(d->source, kept + 2 * d->replays, &table, kept ? row_arena : d->arena);
    for (int k = 0; k < d->replays; k++) {
        int32_t id = kept + 2 * k;
        d->replacements[k] = (ss_replacement){ss_random_below(&d->of_replays, n), id, id + 1};
        ss_source_draw(d->source, &d->of_replays, table + (id + 1) * width);
    }
    for (int first = 0, count; first < n; first += count) {
        count = n - first < CHUNK ? n - first : CHUNK;
        draw_chunk(d, first, count, kept ? table + first * width : chunk, mean, table);
        if (!ss_may_continue(d->interrupt, 20.0 * count * (double)width))
            break;
    }
    for (size_t j = 0; j < width; j++)
        mean[j] /= n;
    sample->mean = mean;
}

bool ss_sample_draw(ss_sample *sample, const ss_source *source, int32_t seed, int replays,
                    ss_interrupt *interrupt, ss_arena *arena, ss_arena *row_arena)
{
    if (source->sampler)
        return ss_fresh_samples(sample, source, &seed, 1, replays, interrupt, arena);
    drawing d = {source, .replacements = SS_NEW(arena, ss_replacement, replays), .replays = replays,
                 .interrupt = interrupt, .arena = arena};
    ss_random_start(&d.of_sample, (ss_stream){seed, source->n, SS_FOR_SAMPLE});
    ss_random_start(&d.of_replays, (ss_stream){seed, source->n, SS_FOR_REPLAYS});
    *sample = (ss_sample){seed, .replacements = d.replacements};
    if (source->rows)
        draw_from_population(&d, sample);
    else
        draw_with_mean(&d, sample, row_arena);
    return !interrupt->stopped;
}

bool ss_samples_draw(ss_sample *samples, const ss_source *source, const int32_t *seeds, int count,
                     int replays, ss_interrupt *interrupt, ss_arena *arena, ss_arena *row_arena)
{
    if (source->sampler)
        return ss_fresh_samples(samples, source, seeds, count, replays, interrupt, arena);
    for (int i = 0; i < count; i++)
        ss_sample_draw(&samples[i], source, seeds[i], replays, interrupt, arena, row_arena);
    return !interrupt->stopped;
}

static ss_weighted_rows as_one_row(const ss_source *source, const double *mean, ss_arena *arena)
{
    static const double whole = 1;
    const ss_rows row = {1, source->dim, source->width, .values = mean};
    return (ss_weighted_rows){ss_arena_copy(arena, &row, 1, sizeof row), &whole};
}

ss_weighted_rows ss_evenly_weighted(ss_rows rows, ss_arena *arena)
{
    double *weight = SS_NEW(arena, double, rows.count);
    for (int i = 0; i < rows.count; i++)
        weight[i] = 1.0 / rows.count;
    return (ss_weighted_rows){ss_arena_copy(arena, &rows, 1, sizeof rows), weight};
}

/* The row of the population at a position of the sample. */
static int32_t population_id(const ss_sample *sample, const ss_source *source, int32_t position)
{
    return source->sampler ? ss_place_in_block(source, sample->seed) + position
                           : sample->ids[position];
}

ss_weighted_rows ss_sample_rows(const ss_sample *sample, const ss_source *source, ss_row_set set,
                                ss_arena *arena)
{
    if (set == SS_TEST_ROWS)
        return ss_evenly_weighted(*source->test, arena);
    if (!source->rows && set == SS_UNSEEN_ROWS)
        return (ss_weighted_rows){0};
    if (!source->rows)
        return as_one_row(source, set == SS_ALL_ROWS ? source->mean : sample->mean, arena);
    if (source->sampler && set == SS_SAMPLED_ROWS)
        return ss_evenly_weighted(ss_rows_from(sample->table, *sample->ids, source->n), arena);
    const int count = source->rows->count;
    double *weight = SS_NEW(arena, double, count), total = 0;
    for (int i = 0; i < count; i++)
        weight[i] = set != SS_SAMPLED_ROWS;
    for (int i = 0; set != SS_ALL_ROWS && i < source->n; i++) {
        double *own = &weight[population_id(sample, source, i)];
        *own = set == SS_SAMPLED_ROWS ? *own + 1 : 0;
    }
    for (int i = 0; i < count; i++)
        total += weight[i];
    for (int i = 0; i < count; i++)
        weight[i] /= total;
    return (ss_weighted_rows){total > 0 ? source->rows : NULL, weight};
}
