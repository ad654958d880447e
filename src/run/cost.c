#include "run/cost.h"

#include "run/engine.h"
#include "run/shortcuts/choice.h"
#include "run/trace.h"
#include "sample/fresh.h"
#include "solve/solvers.h"
#include "solve/work.h"

#include <math.h>

/* Rough costs on any recent core. */
static const double VECTOR_OPERATION = 0.25e-9, RANDOM_NUMBER = 3e-9;

static double distinct_rows(const ss_instance *instance, double draws)
{
    double rows = instance->shape.rows->count;
    return instance->source.sampler ? draws : -rows * expm1(-draws / rows);
}

static bool has_weak_measures(const ss_cell *cell)
{
    return ss_unit_variables(*cell->variables) < cell->variables->count;
}

/* In vector operations, as are the next two. */
static double full_gradient_work(const ss_instance *instance, int dim, double rows)
{
    if (!instance->shape.rows)
        return 20 + 6.0 * dim;
    if (ss_prefers_hessian(instance, dim, (int)rows))
        return 2.0 * dim * dim + 100;
    return rows * (1.5 * ss_row_work(instance, dim) + 20);
}

static double sample_gradient_work(const ss_cell *cell, int dim, double seeds)
{
    const ss_instance *instance = &cell->instance;
    return full_gradient_work(
        instance, dim,
        instance->shape.rows ? distinct_rows(instance, seeds * instance->shape.n) : 1);
}

static double batch_work(const ss_cell *cell, int dim)
{
    const double row = ss_row_work(&cell->instance, dim), batch = cell->method.batch;
    if (ss_may_leap(cell))
        return 10 * batch;
    if (ss_scales_lazily(cell))
        return batch * (80 + 3 * row);
    return batch * (40 + 3 * row) + 4.0 * dim;
}

static double update_work(const ss_cell *cell, double seeds_in_pack)
{
    const ss_method *method = &cell->method;
    const ss_algorithm *algorithm = method->algorithm;
    int dim = ss_working_dim(cell);
    double full = sample_gradient_work(cell, dim, seeds_in_pack);
    double noise = method->adds_noise ? seeds_in_pack * dim * RANDOM_NUMBER / VECTOR_OPERATION : 0;
    double gradient = (method->batch ? batch_work(cell, dim) : full) + noise;
    if (algorithm->direct)
        return 40 * (full + 30.0 * dim);
    if (algorithm->implicit)
        return 10 * (gradient + 20.0 * dim + 100);
    return (1 + algorithm->extrapolates) * gradient +
           (algorithm->responds ? 8 * (full + 20.0 * dim) : 0);
}

static bool measures_solve(const ss_cell *cell)
{
    unsigned needs = 0;
    for (int i = 0; i < cell->variables->count; i++)
        needs |= cell->variables->items[i].needs;
    return needs & SS_NEEDS_SOLVE;
}

static double measure_work(const ss_cell *cell, int width)
{
    const ss_instance *instance = &cell->instance;
    int dim = instance->shape.dim;
    if (!instance->shape.rows)
        return 4000 + (600.0 + 50.0 * width * cell->recording.replays) * dim;
    double rows =
        ss_needs_block(cell) ? ss_block_rows(&instance->source) : instance->shape.rows->count;
    double values = rows * (ss_row_work(instance, dim) + 40);
    double gradients =
        full_gradient_work(instance, dim, rows) + sample_gradient_work(cell, dim, width);
    return (measures_solve(cell) ? 30 : 1) * gradients +
           (6 + 2.0 * cell->recording.replays) * values + width * 3 * values;
}

static double result_bytes(const ss_cell *cell)
{
    double numbers = 0;
    for (int i = 0; i < ss_unit_variables(*cell->variables); i++)
        numbers += ss_extent_length(cell, cell->variables->items[i].extent);
    return 8 * numbers;
}

/* The weak measures keep as many draws as a block has, and a group more that may be as large. */
static double fresh_bytes(const ss_cell *cell, int width)
{
    enum { OF_OWN_MEASURES = 48 }; /* for each row: its weight, and what sorting by score takes */
    const ss_source *source = &cell->instance.source;
    const double own =
        cell->instance.problem->measures ? OF_OWN_MEASURES * ss_block_rows(source) : 0;
    return 8.0 * width * (source->n + cell->recording.replays) * source->width +
           (ss_needs_block(cell) ? ss_block_bytes(source) + own : 0) +
           (has_weak_measures(cell) ? 2 * ss_block_bytes(source) : 0);
}

static double working_bytes(const ss_cell *cell, int width, double seeds_in_pack)
{
    const ss_instance *instance = &cell->instance;
    double lanes = 8.0 * width, n = instance->shape.n, size = instance->x_size + instance->y_size;
    double outputs = ss_trace_points(cell) * (1.0 + cell->recording.replays) * (8 * size + 40);
    double bytes = width * outputs + (8 + cell->method.algorithm->vectors) * size * lanes;
    if (instance->shape.rows)
        bytes += width * 4 * n + 12.0 * instance->shape.rows->count +
                 (lanes + 4) * distinct_rows(instance, width * n);
    else if (cell->method.batch > 0)
        bytes += ceil(seeds_in_pack) * 8 * n * instance->source.width;
    if (instance->source.sampler)
        bytes += fresh_bytes(cell, width);
    if (cell->method.shuffle)
        bytes += ceil(seeds_in_pack) * 4 * n;
    SS_SCRATCH(scratch);
    const double rows = instance->shape.rows ? instance->shape.rows->count : 1;
    return bytes +
           ss_plan_solve(instance, instance->shape.dim, SS_X, SS_Y, rows, width, &scratch).bytes;
}

/* Measuring takes a unit in each lane, so where it is much of the work it decides what
 * fills them. */
static int seeds_to_fill(int trajectories, int width, bool measuring_matters)
{
    int seeds = measuring_matters ? width : 1;
    while (seeds * trajectories % width != 0)
        seeds *= 2;
    return seeds;
}

ss_cell_cost ss_count_cost(const ss_cell *cell)
{
    enum { MOST_SEEDS = 512, MOST_RESULT_BYTES = 4 << 20 };
    const ss_instance *instance = &cell->instance;
    int width = ss_the_engine()->width, trajectories = 1 + cell->recording.replays;
    double packs = (double)trajectories / width, seeds_in_pack = fmax(1, 1 / packs);
    const ss_source *source = &instance->source;
    double drawing =
        RANDOM_NUMBER * source->n * (source->rows && !source->sampler ? 1 : source->width);
    double running = VECTOR_OPERATION * packs * (double)cell->method.iterations *
                     update_work(cell, seeds_in_pack);
    double measuring_once = VECTOR_OPERATION * measure_work(cell, width) / width;
    double measuring = ss_trace_points(cell) * measuring_once;

    int fill = seeds_to_fill(trajectories, width, measuring * width > running / 2);
    double fitting = floor(MOST_RESULT_BYTES / result_bytes(cell) / fill) * fill;
    int most = (int)fmax(fill, fmin(MOST_SEEDS, fitting));
    return (ss_cell_cost){.seeds_to_fill = fill,
                          .most_seeds = most,
                          .unit_seconds = 2e-6 + drawing + running + measuring,
                          .weak_seconds = has_weak_measures(cell) ? drawing + measuring_once : 0,
                          .working_bytes = working_bytes(cell, width, seeds_in_pack),
                          .result_bytes = result_bytes(cell),
                          .output_bytes = 8.0 * (instance->x_size + instance->y_size),
                          .may_stop_early = ss_may_settle(cell)};
}
