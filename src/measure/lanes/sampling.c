#include "measure/lanes/sampling.h"

#include "base/lanes/vectors.h"
#include "cell/curvature.h"
#include "cell/instance.h"
#include "solve/lanes/auxiliary.h"

/* The rows must outlast the use of the risk. */
static ss_risk *risk_on(const ss_folds *folds, const ss_rows *fold)
{
    folds->fold->batch = (ss_batch){fold, .count = fold->count};
    return folds->fold;
}

static void perturbed_field(ss_function *self, const ss_lanes *at, ss_lanes *out)
{
    SS_SCRATCH(scratch);
    const ss_folds *folds = (const ss_folds *)self;
    const int size = self->context->domain.size;
    ss_lanes *on_fold = SS_NEW(&scratch, ss_lanes, size);
    ss_field(&folds->block->function, at, out);
    for (int lane = 0; lane < self->context->lanes; lane++) {
        const ss_rows fold = ss_fold_of_block(folds->block->batch.rows, folds->of_lane[lane]);
        ss_field(&risk_on(folds, &fold)->function, at, on_fold);
        for (int j = 0; j < size; j++)
            out[j][lane] += ss_sampling_error(out[j], on_fold[j])[lane];
    }
}

ss_folds *ss_folds_new(ss_risk *block, const ss_sample *samples)
{
    ss_context *context = block->function.context;
    ss_folds *folds = SS_NEW(context->arena, ss_folds, 1);
    folds->perturbed.function = (ss_function){context, .field = perturbed_field};
    folds->block = block;
    folds->fold = ss_plain_risk(context, block->batch);
    for (int lane = 0; lane < context->lanes; lane++)
        folds->of_lane[lane] = ss_fold_to_measure(samples[lane].seed);
    return folds;
}

static ss_lanes mean_over_folds(const ss_lanes values[SS_FOLDS])
{
    ss_careful_sum total = {0};
    for (int k = 0; k < SS_FOLDS; k++)
        ss_add_carefully(&total, values[k]);
    return (total.sum + total.lost) / (double)SS_FOLDS;
}

ss_lanes ss_value_by_folds(ss_folds *folds, const ss_lanes *point, ss_lanes *variance,
                           ss_shifts *shifts)
{
    ss_lanes means[SS_FOLDS], squares[SS_FOLDS];
    for (int k = 0; k < SS_FOLDS; k++) {
        const ss_rows fold = ss_fold_of_block(folds->block->batch.rows, k);
        means[k] = ss_risk_value(risk_on(folds, &fold), point, &squares[k]);
    }
    const ss_lanes mean = mean_over_folds(means);
    for (int k = 0; k < SS_FOLDS; k++)
        squares[k] += (means[k] - mean) * (means[k] - mean);
    *variance = mean_over_folds(squares);
    for (int k = 0; k < SS_FOLDS; k++) {
        shifts->mean[k] = ss_sampling_error(mean, means[k]);
        shifts->variance[k] = ss_sampling_error(*variance, squares[k]);
    }
    return mean;
}

ss_lanes ss_own_shift(const ss_folds *folds, const ss_lanes shifts[SS_FOLDS])
{
    ss_lanes own;
    for (int lane = 0; lane < SS_WIDTH; lane++)
        own[lane] = shifts[folds->of_lane[lane]][lane];
    return own;
}

static double primal_risk_at(ss_risk *risk, ss_lanes *point)
{
    ss_primal_response(&risk->function, point);
    return ss_risk_value(risk, point, NULL)[0];
}

/* The excess primal risk, on a fold, of the block's saddle point. */
static double excess_on_fold(const ss_risk *block, int fold, const ss_lanes *saddle)
{
    SS_SCRATCH(scratch);
    const ss_context *whole = block->function.context;
    const ss_rows rows = ss_fold_of_block(block->batch.rows, fold);
    ss_instance instance = ss_instance_on_table(whole->instance, &rows);
    instance.population = &(ss_population){.summary.memory = {&scratch}};
    ss_context context;
    ss_context_init(&context, &instance, whole->domain.dim, 1, whole->interrupt, &scratch);
    ss_risk *risk = ss_population_risk(&context);
    ss_lanes *point = ss_arena_copy(&scratch, saddle, context.domain.size, sizeof *saddle);
    const double at_saddle = primal_risk_at(risk, point);
    ss_saddle_point(&risk->function, SS_FOR_VALUE, point);
    return fmax(at_saddle - primal_risk_at(risk, point), 0);
}

/* By how much the block's inf R lies below its R at the distribution's optimum. */
static double overfitting_of(const ss_risk *block, const ss_lanes *saddle)
{
    if (!ss_is_convex_concave(&block->function.context->instance->shape))
        return 0;
    double sum = 0;
    for (int k = 0; k < SS_FOLDS; k++)
        sum += excess_on_fold(block, k, saddle);
    return sum / SS_FOLDS / (SS_FOLDS - 1);
}

const ss_shifts *ss_shifts_at_saddle(const ss_folds *folds, const ss_shifts *shifts,
                                     const ss_lanes *saddle, ss_arena *arena)
{
    ss_shifts *copy = SS_NEW(arena, ss_shifts, 1);
    copy->of_infs = overfitting_of(folds->block, saddle) / sqrt(SS_FOLDS - 1);
    for (int k = 0; k < SS_FOLDS; k++) {
        copy->mean[k] = ss_all(shifts->mean[k][0]);
        copy->variance[k] = ss_all(shifts->variance[k][0]);
    }
    return copy;
}
