#include "sample/fresh.h"

#include <math.h>

/* A sample is then at most 1/128 of its population, which is about the bias of a gap. */
enum { FEWEST_SEEDS = 128 };

double ss_fewest_draws(int n, int dim)
{
    return fmax(SS_FEWEST_DRAWS, FEWEST_SEEDS * fmax(n, dim));
}

int ss_block_seeds(const ss_source *source)
{
    const double draws = ss_fewest_draws(source->n, source->dim);
    return FEWEST_SEEDS * (int)ceil(draws / FEWEST_SEEDS / source->n);
}

double ss_block_rows(const ss_source *source)
{
    return (double)ss_block_seeds(source) * source->n;
}

double ss_block_bytes(const ss_source *source)
{
    return ss_block_rows(source) * source->width * sizeof(double);
}

/* A table that is being filled. */
typedef struct {
    const ss_source *source;
    const ss_rows *rows;
    double *values;
    int32_t *group;
    ss_interrupt *interrupt;
} open_table;

/* What it says of the rows as a whole, such as the shares of the groups, is what `setup` saw. */
static open_table table_for(const ss_source *source, int count, ss_interrupt *interrupt,
                            ss_arena *arena)
{
    ss_rows *rows = ss_arena_copy(arena, source->rows, 1, sizeof *rows);
    const open_table table = {source, rows, SS_NEW(arena, double, (size_t)count * source->width),
                              rows->group ? SS_NEW(arena, int32_t, count) : NULL, interrupt};
    rows->count = count;
    rows->values = table.values;
    rows->group = table.group;
    return table;
}

static void draw_rows(const open_table *table, ss_random *random, int32_t first, int count)
{
    enum { NUMBERS_BETWEEN_POLLS = 8192, WORK_OF_A_NUMBER = 20 };
    const size_t width = table->source->width;
    const int32_t end = first + count, most = 1 + NUMBERS_BETWEEN_POLLS / (int)width;
    for (int32_t id = first, some; id < end && !table->interrupt->stopped; id += some) {
        some = end - id < most ? end - id : most;
        ss_sampler_draw(table->source->sampler, random, some, table->values + id * width);
        ss_may_continue(table->interrupt, WORK_OF_A_NUMBER * (double)(some * width));
    }
    for (int32_t id = first; table->group && id < end; id++)
        table->group[id] = (int32_t)table->values[(id + 1) * width - 1];
}

static void draw_sample(const open_table *table, uint32_t seed, int32_t first)
{
    const ss_source *source = table->source;
    ss_random random;
    ss_random_start(&random, (ss_stream){seed, source->n, source->purpose});
    draw_rows(table, &random, first, source->n);
}

int32_t ss_place_in_block(const ss_source *source, int32_t seed)
{
    const int seeds = ss_block_seeds(source), member = seed % seeds;
    return (member % SS_FOLDS * (seeds / SS_FOLDS) + member / SS_FOLDS) * source->n;
}

const ss_rows *ss_block_draw(const ss_source *source, int32_t seed, ss_interrupt *interrupt,
                             ss_arena *arena)
{
    const int seeds = ss_block_seeds(source);
    const uint32_t first = seed - seed % seeds;
    const open_table table = table_for(source, seeds * source->n, interrupt, arena);
    for (int member = 0; member < seeds; member++)
        draw_sample(&table, first + member, ss_place_in_block(source, member));
    return table.rows;
}

ss_rows ss_rows_from(const ss_rows *table, int32_t first, int count)
{
    ss_rows rows = *table;
    rows.count = count;
    rows.values = ss_dense_row(table, first);
    rows.group = table->group ? table->group + first : NULL;
    return rows;
}

ss_rows ss_fold_of_block(const ss_rows *block, int fold)
{
    const int count = block->count / SS_FOLDS;
    return ss_rows_from(block, fold * count, count);
}

/* Of a sample that starts at row `first`. They draw in turn, so replay k is the same however many
 * follow. */
static const ss_replacement *draw_replays(const open_table *table, int32_t seed, int32_t first,
                                          int replays, ss_arena *arena)
{
    const int n = table->source->n;
    ss_replacement *replacements = SS_NEW(arena, ss_replacement, replays);
    ss_random random;
    ss_random_start(&random, (ss_stream){seed, n, SS_FOR_REPLAYS});
    for (int k = 0; k < replays; k++) {
        const int32_t position = ss_random_below(&random, n);
        replacements[k] = (ss_replacement){position, first + position, first + n + k};
        draw_rows(table, &random, first + n + k, 1);
    }
    return replacements;
}

bool ss_fresh_samples(ss_sample *samples, const ss_source *source, const int32_t *seeds, int count,
                      int replays, ss_interrupt *interrupt, ss_arena *arena)
{
    const int each = source->n + replays;
    const open_table table = table_for(source, count * each, interrupt, arena);
    int32_t *ids = SS_NEW(arena, int32_t, table.rows->count);
    for (int32_t id = 0; id < table.rows->count; id++)
        ids[id] = id;
    for (int i = 0, first = 0; i < count; i++, first += each) {
        draw_sample(&table, seeds[i], first);
        samples[i] =
            (ss_sample){seeds[i], table.rows, ids + first,
                        .replacements = draw_replays(&table, seeds[i], first, replays, arena)};
    }
    return !interrupt->stopped;
}

ss_source ss_held_out_source(const ss_source *source, int seeds)
{
    ss_source held_out = *source;
    held_out.n = (int)fmax(ceil(ss_fewest_draws(source->n, source->dim) / seeds), source->n);
    held_out.purpose = SS_FOR_POPULATION;
    return held_out;
}
