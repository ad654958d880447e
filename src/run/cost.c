#include "run/cost.h"

#include "cell/isotropy.h"
#include "run/engine.h"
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

/* The coordinates of a point with `dim` features. */
static double point_size(const ss_instance *instance, int dim)
{
    const ss_shape *shape = &instance->shape;
    return instance->x_size + instance->y_size - ss_rotating_parts(shape) * (shape->dim - dim);
}

/* The multiplications that one row takes. A linear model spares the point but for the row's
 * nonzeros, and a network's kernels spare a like share of it. */
static double row_work(const ss_instance *instance, int dim)
{
    const double row = ss_row_work(instance, dim), size = point_size(instance, dim);
    if (ss_is_linear_model(instance))
        return row;
    return fmax(row, instance->shape.rows_at_once > 0 && row < dim ? size * row / (3 * dim) : size);
}

/* In vector operations, as are the next three. */
static double full_gradient_work(const ss_instance *instance, int dim, double rows)
{
    if (!instance->shape.rows)
        return 20 + 6.0 * dim;
    if (ss_prefers_hessian(instance, dim, (int)rows))
        return 2.0 * dim * dim + 100;
    return rows * (1.5 * row_work(instance, dim) + 20) + 4 * point_size(instance, dim);
}

static double sample_gradient_work(const ss_cell *cell, int dim, double seeds)
{
    const ss_instance *instance = &cell->instance;
    const int agents = cell->method.agents;
    return full_gradient_work(
        instance, dim,
        instance->shape.rows ? distinct_rows(instance, seeds * instance->shape.n / agents) : 1);
}

/* Without its names. */
static ss_solve_plan saddle_solve(const ss_instance *instance, int dim, int width)
{
    SS_SCRATCH(scratch);
    const double rows = instance->shape.rows ? instance->shape.rows->count : 1;
    const ss_solve_plan solve = ss_plan_solve(instance, dim, SS_X, SS_Y, rows, width, &scratch);
    return (ss_solve_plan){.gradients = solve.gradients, .bytes = solve.bytes};
}

/* Where the bound of a leap fails, updates are made as usual. */
static double batch_work(const ss_cell *cell, const ss_plan *plan)
{
    const double share_not_leapt = 0.01;
    const ss_instance *instance = &cell->instance;
    const double batch = cell->method.batch ? cell->method.batch : instance->shape.n,
                 size = point_size(instance, plan->dim), row = ss_row_work(instance, plan->dim);
    double work = batch * (40 + 3 * fmax(size, plan->dim));
    if (ss_takes(plan, SS_LAZY_SCALING))
        work = batch * (80 + 3 * row);
    else if (ss_takes(plan, SS_BATCH_COEFFICIENTS))
        work = batch * (80 + 3 * row) + 4 * size;
    else if (ss_takes(plan, SS_BATCH_PRODUCTS))
        work = batch * (40 + 3 * row_work(instance, plan->dim)) +
               (ss_takes(plan, SS_ONE_PASS) ? 0 : 4 * size);
    return ss_takes(plan, SS_LEAPS) ? 10 * batch + share_not_leapt * work : work;
}

static double update_work(const ss_cell *cell, const ss_plan *plan, double seeds)
{
    const ss_method *method = &cell->method;
    const ss_algorithm *algorithm = method->algorithm;
    const double size = point_size(&cell->instance, plan->dim),
                 full = sample_gradient_work(cell, plan->dim, seeds);
    const double noise = method->adds_noise ? seeds * size * RANDOM_NUMBER / VECTOR_OPERATION : 0;
    const double gradient =
        (method->batch || method->clips ? batch_work(cell, plan) : full) + noise;
    if (algorithm->direct)
        return saddle_solve(&cell->instance, plan->dim, 1).gradients * (full + 30 * size);
    if (algorithm->implicit)
        return 10 * (gradient + 20 * size + 100);
    const double response = ss_prefers_restriction(&cell->instance, plan->dim)
                                ? full + 8 * 20.0 * cell->instance.shape.n
                                : 8 * (full + 20 * size);
    return (1 + algorithm->extrapolates) * gradient + algorithm->vectors * size +
           (algorithm->responds && cell->instance.y_size > 0 ? response : 0);
}

double ss_run_work(const ss_cell *cell, const ss_plan *plan, double seeds)
{
    return (double)cell->method.iterations * cell->method.agents * update_work(cell, plan, seeds);
}

/* Over the population, for a value at each row. Measures share them, and a problem's own that is no
 * mean over rows takes the lanes one by one. */
static double value_passes(const ss_cell *cell, int width)
{
    enum { MOST_SHARED = 6 };
    const ss_variables variables = *cell->variables;
    const ss_measure *own = cell->instance.problem->measures;
    int measures = 0;
    for (int i = 0; i < ss_unit_variables(variables); i++)
        measures +=
            variables.items[i].needs & SS_NEEDS_POPULATION && ss_measure_behind(variables, i) == i;
    return fmin(measures, MOST_SHARED) + (own && !own->by_row ? 3 * width : 0) +
           (ss_find_variable(variables, "uniform_stability") < 0 ? 0 : 2 * cell->recording.replays);
}

static double gradient_passes(const ss_cell *cell)
{
    enum { OF_SOLVES = 30 };
    if (ss_needs_of(*cell->variables) & SS_NEEDS_SOLVE)
        return OF_SOLVES;
    return ss_find_variable(*cell->variables, "gradient_norm") >= 0;
}

static double measure_work(const ss_cell *cell, int width)
{
    const ss_instance *instance = &cell->instance;
    int dim = instance->shape.dim;
    if (!instance->shape.rows)
        return 4000 + (600.0 + 50.0 * width * cell->recording.replays) * dim;
    double rows =
        ss_needs_block(cell) ? ss_block_rows(&instance->source) : instance->shape.rows->count;
    double values = rows * (row_work(instance, dim) + 40);
    double gradients =
        full_gradient_work(instance, dim, rows) + sample_gradient_work(cell, dim, width);
    return gradient_passes(cell) * gradients + value_passes(cell, width) * values;
}

static double result_bytes(const ss_cell *cell)
{
    int lengths[SS_PER_CELL];
    ss_extent_lengths(cell, lengths);
    double numbers = 0;
    for (int i = 0; i < ss_unit_variables(*cell->variables); i++)
        numbers += lengths[cell->variables->items[i].extent];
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
           (ss_has_weak_measures(*cell->variables) ? 2 * ss_block_bytes(source) : 0);
}

static double working_bytes(const ss_cell *cell, const ss_plan *plan, int width,
                            double seeds_in_pack)
{
    const ss_instance *instance = &cell->instance;
    double lanes = 8.0 * width, n = instance->shape.n, size = instance->x_size + instance->y_size;
    double outputs = ss_trace_points(cell) * (1.0 + cell->recording.replays) * (8 * size + 40);
    const double state = (double)ss_the_engine()->pack_state_bytes(cell, plan),
                 of_agent = 30e3 + 4 * point_size(instance, plan->dim) * lanes;
    double bytes = width * outputs + state + cell->method.agents * of_agent;
    if (instance->shape.rows)
        bytes += width * 4 * n + 12.0 * instance->shape.rows->count +
                 (lanes + 4) * distinct_rows(instance, width * n);
    else if (ss_needs_rows(&cell->method))
        bytes += ceil(seeds_in_pack) * 8 * n * instance->source.width;
    if (instance->source.sampler)
        bytes += fresh_bytes(cell, width);
    if (cell->method.shuffle)
        bytes += ceil(seeds_in_pack) * 4 * n;
    return bytes + saddle_solve(instance, instance->shape.dim, width).bytes;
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

ss_cell_cost ss_count_cost(const ss_cell *cell, const ss_plan *plan)
{
    enum { MOST_SEEDS = 512, MOST_RESULT_BYTES = 4 << 20 };
    const ss_instance *instance = &cell->instance;
    int width = ss_the_engine()->width, trajectories = 1 + cell->recording.replays;
    double packs = (double)trajectories / width, seeds_in_pack = fmax(1, 1 / packs);
    const ss_source *source = &instance->source;
    double drawing =
        RANDOM_NUMBER * source->n * (source->rows && !source->sampler ? 1 : source->width);
    double running = cell->recording.outputs_are_given
                         ? 0
                         : VECTOR_OPERATION * packs * ss_run_work(cell, plan, seeds_in_pack);
    double measuring_once = VECTOR_OPERATION * measure_work(cell, width) / width;
    double measuring = ss_trace_points(cell) * measuring_once;

    int fill = seeds_to_fill(trajectories, width, measuring * width > running / 2);
    /* Each rank draws a block for itself, so a bundle should be worth that. */
    const int block = ss_needs_block(cell) ? ss_block_seeds(source) : 0;
    while (2 * fill <= fmin(block, MOST_SEEDS) &&
           fill * (drawing + running + measuring) < 4 * block * drawing)
        fill *= 2;
    double fitting = floor(MOST_RESULT_BYTES / result_bytes(cell) / fill) * fill;
    int most = (int)fmax(fill, fmin(MOST_SEEDS, fitting));
    return (ss_cell_cost){.seeds_to_fill = fill,
                          .most_seeds = most,
                          .unit_seconds = 2e-6 + drawing + running + measuring,
                          .measuring_share = measuring / (drawing + running + measuring),
                          .weak_seconds =
                              ss_has_weak_measures(*cell->variables) ? drawing + measuring_once : 0,
                          .working_bytes = working_bytes(cell, plan, width, seeds_in_pack),
                          .result_bytes = result_bytes(cell),
                          .output_bytes = 8.0 * (instance->x_size + instance->y_size),
                          .may_stop_early = ss_takes(plan, SS_STOPPING)};
}
