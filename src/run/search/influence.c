#include "run/search/influence.h"

#include "sample/indices.h"

#include <math.h>

/* Of one draw. A run that forgets nothing keeps each step, for as much of the average as follows
 * it. In one that forgets fast, every draw counts alike in the average, and only the latest in the
 * last point. */
static void weigh_draw(const ss_cell *cell, double draw, double draws,
                       double out[SS_INFLUENCE_MODELS])
{
    const ss_method *method = &cell->method;
    const double t = 1 + floor(draw / draws * (double)method->iterations), age = draws - draw;
    const double step = ss_formula_at(method->step, method->symbols, t), n = cell->instance.shape.n;
    const bool is_last = method->output == SS_OUTPUT_LAST;
    out[0] = is_last ? step * exp(-age / (2 * n)) : step * age / draws;
    out[1] = is_last ? step * exp(-age / (n / 4)) : 1;
    out[2] = step;
}

/* In the middle of a long run all positions are drawn about equally often, so that is skipped. */
static void add_draws(const ss_cell *cell, int32_t seed, ss_share share, double draws,
                      float *influence)
{
    SS_SCRATCH(scratch);
    const size_t n = cell->instance.shape.n;
    ss_indices indices;
    ss_indices_init(&indices, seed, (int32_t)n, share, cell->method.shuffle, &scratch);
    const int64_t blocks = (int64_t)ceil(draws / SS_INDEX_BLOCK);
    const int64_t at_each_end = 1 + 32 * (int64_t)indices.n / SS_INDEX_BLOCK;
    for (int64_t block = 0; block < blocks; block++) {
        if (block == at_each_end && blocks > 2 * at_each_end)
            block = blocks - at_each_end;
        int32_t positions[SS_INDEX_BLOCK];
        ss_index_block(&indices, block, positions);
        const double first = (double)block * SS_INDEX_BLOCK;
        for (int i = 0; i < SS_INDEX_BLOCK && first + i < draws; i++) {
            double weight[SS_INFLUENCE_MODELS];
            weigh_draw(cell, first + i, draws, weight);
            for (int model = 0; model < SS_INFLUENCE_MODELS; model++)
                influence[model * n + ss_position_in_sample(positions[i], share)] +=
                    (float)weight[model];
        }
    }
}

const float *ss_influences(const ss_cell *cell, int32_t seed, double draws, ss_arena *arena)
{
    const size_t count = (size_t)SS_INFLUENCE_MODELS * cell->instance.shape.n;
    float *influence = SS_NEW(arena, float, count);
    const bool is_stochastic = cell->method.batch > 0 && draws > 0;
    for (size_t i = 0; !is_stochastic && i < count; i++)
        influence[i] = 1;
    for (int a = 0; is_stochastic && a < cell->method.agents; a++)
        add_draws(cell, seed, (ss_share){a, cell->method.agents}, draws, influence);
    return influence;
}
