#include "measure/lanes/terms.h"

#include "base/lanes/vectors.h"
#include "cell/curvature.h"
#include "cell/instance.h"
#include "cell/isotropy.h"
#include "solve/lanes/auxiliary.h"

ss_risk *ss_risk_of_samples(ss_context *context, const ss_sample *samples, int count)
{
    if (context->instance->source.sampler)
        context = ss_context_on(context, ss_instance_on_table(context->instance, samples->table));
    ss_trajectory lanes[SS_WIDTH];
    for (int lane = 0; lane < count; lane++)
        lanes[lane] = (ss_trajectory){&samples[lane], -1};
    ss_lane_samples *packed = SS_NEW(context->arena, ss_lane_samples, 1);
    ss_lane_samples_init(packed, &context->instance->source, lanes, count, context->arena);
    return ss_empirical_risk(context, packed, 0);
}

/* A sup over z stays with the draws that `setup` saw, so that stabilities need no block. */
static void enter_block(ss_terms *t)
{
    ss_context *context = &t->context;
    const ss_instance *instance = context->instance;
    t->support = ss_population_risk(ss_context_on(context, *instance));
    const ss_instance on_block =
        ss_instance_on_block(instance, t->samples->seed, context->interrupt);
    context->instance = ss_arena_copy(context->arena, &on_block, 1, sizeof on_block);
    t->risk[SS_POPULATION] = ss_population_risk(context);
    t->folds = ss_folds_new(t->risk[SS_POPULATION], t->samples);
}

/* A linear model's values cost little more than looking them up. */
static void make_room_for_values(ss_terms *t)
{
    const ss_instance *instance = t->context.instance;
    if (instance->shape.rows && !instance->source.sampler && !ss_is_linear_model(instance) &&
        ss_needs_of(*t->cell->variables) & SS_NEEDS_POPULATION)
        t->values = ss_row_cache_new(
            instance, (struct ss_row_measure){instance->problem->kernels->batch_values}, t->point,
            instance->shape.rows->count, t->context.interrupt, t->context.arena);
}

ss_terms *ss_terms_new(const ss_cell *cell, const ss_sample *samples, int count,
                       ss_interrupt *interrupt, ss_arena *arena)
{
    ss_terms *t = SS_NEW(arena, ss_terms, 1);
    ss_context *context = &t->context;
    const ss_instance *instance = ss_measured_instance(cell);
    ss_context_init(context, instance, instance->shape.dim, count, interrupt, arena);
    t->cell = cell;
    t->samples = samples;
    t->risk[SS_SAMPLE] = ss_risk_of_samples(context, samples, count);
    if (ss_needs_block(cell))
        enter_block(t);
    else
        t->support = t->risk[SS_POPULATION] = ss_population_risk(context);
    for (int i = 0; instance->source.sampler && i < SS_COUNT(t->swapped); i++)
        t->swapped[i] = SS_NEW(arena, ss_lanes, instance->source.width);
    t->point = ss_new_vector(context);
    t->other = ss_new_vector(context);
    t->scratch = ss_new_vector(context);
    make_room_for_values(t);
    return t;
}

static void load_output(const ss_terms *t, const double *output, int lane, ss_lanes *point)
{
    ss_set_side(&t->context, SS_X, output, 0, lane, point);
    ss_set_side(&t->context, SS_Y, output + t->cell->instance.x_size, 0, lane, point);
}

void ss_terms_load(ss_terms *t, const ss_outputs *outputs)
{
    t->outputs = outputs;
    t->point_error = t->tolerance = t->flags = ss_all(0.0);
    t->is_estimate = (ss_mask){0};
    if (t->values.is_known)
        memset(t->values.is_known, 0, t->context.instance->shape.rows->count * sizeof(bool));
    for (int lane = 0; lane < t->context.lanes; lane++) {
        load_output(t, outputs[lane].points, lane, t->point);
        t->point_error[lane] = outputs[lane].totals->tolerance;
    }
    for (ss_average_over over = 0; over < SS_AVERAGES; over++)
        t->at_output[over].is_known = t->at_response[over][SS_X].is_known =
            t->at_response[over][SS_Y].is_known = false;
}

void ss_terms_load_replays(ss_terms *t, int first, int count)
{
    const int replays = t->cell->recording.replays;
    const size_t size = t->cell->instance.x_size + t->cell->instance.y_size;
    for (int lane = 0; lane < count; lane++) {
        const ss_outputs *unit = &t->outputs[(first + lane) / replays];
        const int trajectory = 1 + (first + lane) % replays;
        load_output(t, unit->points, lane, t->point);
        load_output(t, unit->points + trajectory * size, lane, t->other);
        t->point_error[lane] = unit->totals[0].tolerance;
        t->other_error[lane] = unit->totals[trajectory].tolerance;
        const ss_sample *sample = &t->samples[(first + lane) / replays];
        const ss_replacement *r = &sample->replacements[trajectory - 1];
        for (int i = 0; i < SS_COUNT(t->swapped) && t->swapped[i]; i++)
            ss_set_lane(t->swapped[i], lane, ss_dense_row(sample->table, i ? r->new_id : r->old_id),
                        sample->table->width);
        /* A row that replaces itself changes nothing, however badly both were solved. */
        if (r->old_id == r->new_id)
            t->point_error[lane] = t->other_error[lane] = 0;
    }
}

void ss_terms_load_worst(ss_terms *t)
{
    for (int lane = 0; lane < t->context.lanes; lane++) {
        load_output(t, t->outputs[lane].worst_point, lane, t->other);
        t->other_error[lane] = t->outputs[lane].worst_totals->tolerance;
    }
}

ss_lanes ss_value_at_output(ss_terms *t, const ss_risk *risk, ss_lanes *variance)
{
    return t->values.is_known ? ss_cached_risk_value(risk, &t->values, variance)
                              : ss_risk_value(risk, t->point, variance);
}

static ss_evaluation evaluate(ss_terms *t, ss_average_over over, const ss_lanes *point)
{
    ss_evaluation e = {.is_known = true};
    if (over == SS_POPULATION && t->folds) {
        ss_shifts *shifts = SS_NEW(t->context.arena, ss_shifts, 1);
        e.mean.value = ss_value_by_folds(t->folds, point, &e.variance, shifts);
        e.shifts = shifts;
    } else {
        ss_lanes *variance = over == SS_POPULATION ? &e.variance : NULL;
        e.mean.value = point == t->point ? ss_value_at_output(t, t->risk[over], variance)
                                         : ss_risk_value(t->risk[over], point, variance);
    }
    e.row_error = e.mean.from_rounding = ss_rounding_of_value(&t->context, e.mean.value, point);
    return e;
}

static void allow_for_move(ss_terms *t, ss_average_over over, const ss_lanes *point,
                           ss_lanes distance, ss_evaluation *e)
{
    if (over == SS_POPULATION && ss_any(distance > 0))
        e->row_error += ss_effect_on_rows(t->risk[over], point, distance, t->scratch);
}

const ss_evaluation *ss_at_output(ss_terms *t, ss_average_over over)
{
    ss_evaluation *e = &t->at_output[over];
    if (e->is_known)
        return e;
    *e = evaluate(t, over, t->point);
    e->mean.from_output =
        ss_effect_of_move(&t->risk[over]->function, t->point, t->point_error, t->scratch);
    allow_for_move(t, over, t->point, t->point_error, e);
    return e;
}

/* A solution that need not be unique is judged by its value alone. */
static ss_lanes distance_from(ss_solution solution)
{
    return ss_select(ss_is_finite(solution.point_error), solution.point_error, 0.0);
}

/* At `other`, where a solve has just left one side. The other side is `error` from where it should
 * be. */
static ss_evaluation evaluate_optimum(ss_terms *t, ss_average_over over, ss_side side,
                                      ss_solution solution, ss_lanes error)
{
    ss_function *function = &t->risk[over]->function;
    ss_evaluation e = evaluate(t, over, t->other);
    e.mean.is_estimate = solution.is_estimate;
    e.mean.from_optimum = solution.value_error;
    e.mean.from_output = ss_effect_on_optimum(function, side, t->other, error, t->scratch);
    e.mean.local = !solution.is_local ? 0 : side == SS_X ? SS_NEEDS_INF : SS_NEEDS_SUP;
    e.row_error += solution.value_error;
    if (side == SS_Y) /* No measure takes a moment at an inf. */
        allow_for_move(t, over, t->other, error + distance_from(solution), &e);
    return e;
}

const ss_evaluation *ss_at_response(ss_terms *t, ss_average_over over, ss_side side)
{
    ss_evaluation *e = &t->at_response[over][side];
    if (e->is_known)
        return e;
    const ss_evaluation *own = ss_at_output(t, over);
    const bool has_auxiliary = side == SS_Y && ss_auxiliary_coordinate(&t->context.domain) >= 0;
    if (t->context.domain.side[side].size == 0 && !has_auxiliary)
        return own;
    ss_function *function = &t->risk[over]->function;
    ss_assign(t->other, t->point, t->context.domain.size);
    *e = evaluate_optimum(t, over, side,
                          side == SS_Y ? ss_primal_response(function, t->other)
                                       : ss_best_response(function, SS_X, SS_FOR_VALUE, t->other),
                          t->point_error);
    /* The output's own x or y is a candidate too, which a local search may have done worse than. */
    if (!has_auxiliary)
        e->mean.value = side == SS_Y ? ss_max(e->mean.value, own->mean.value)
                                     : ss_min(e->mean.value, own->mean.value);
    return e;
}

/* Starts from `other`. */
static ss_evaluation solve_saddle(ss_terms *t, ss_average_over over)
{
    ss_function *function = &t->risk[over]->function;
    const ss_solution saddle = ss_saddle_point(function, SS_FOR_VALUE, t->other);
    ss_evaluation there = evaluate(t, over, t->other);
    allow_for_move(t, over, t->other, distance_from(saddle), &there);
    if (t->context.domain.side[SS_Y].size > 0)
        there.mean =
            evaluate_optimum(t, over, SS_Y,
                             ss_best_response(function, SS_Y, SS_FOR_VALUE, t->other), ss_all(0.0))
                .mean;
    there.mean.is_estimate |= saddle.is_estimate;
    there.mean.from_optimum += saddle.value_error;
    there.mean.local = saddle.is_local || there.mean.local ? SS_NEEDS_SADDLE : 0;
    there.row_error += saddle.value_error;
    return there;
}

/* It is solved once for all cells, in one lane. */
static ss_evaluation population_saddle(ss_terms *t)
{
    ss_population *p = t->context.instance->population;
    if (p->saddle)
        return *p->saddle;
    const int lanes = t->context.lanes;
    t->context.lanes = 1;
    ss_start_point(&t->context, t->other);
    ss_evaluation e = solve_saddle(t, SS_POPULATION);
    t->context.lanes = lanes;

    ss_lanes *numbers[] = {&e.mean.value,         &e.mean.from_output, &e.mean.from_optimum,
                           &e.mean.from_rounding, &e.variance,         &e.row_error};
    for (int i = 0; i < SS_COUNT(numbers); i++)
        *numbers[i] = ss_all((*numbers[i])[0]);
    e.mean.is_estimate = ss_mask_of(e.mean.is_estimate[0] ? ~0U : 0);
    if (e.shifts)
        e.shifts = ss_shifts_at_saddle(t->folds, e.shifts, t->other, p->summary.memory.arena);
    if (!t->context.interrupt->stopped)
        p->saddle = ss_arena_copy(p->summary.memory.arena, &e, 1, sizeof e);
    return e;
}

/* An iterative algorithm's output is no start, since the result would then depend on the trace. */
static ss_evaluation sample_saddle(ss_terms *t)
{
    if (t->cell->method.algorithm->direct)
        ss_assign(t->other, t->point, t->context.domain.size);
    else
        ss_start_point(&t->context, t->other);
    return solve_saddle(t, SS_SAMPLE);
}

const ss_evaluation *ss_at_saddle(ss_terms *t, ss_average_over over)
{
    if (!t->least_primal[over].is_known)
        t->least_primal[over] = over == SS_POPULATION ? population_saddle(t) : sample_saddle(t);
    return &t->least_primal[over];
}

/* Of those that are known. An inf at the output's y is taken to be like that at the saddle point.
 */
static double shift_of_infs(ss_terms *t)
{
    const bool has_any =
        t->least_primal[SS_POPULATION].is_known || t->at_response[SS_POPULATION][SS_X].is_known;
    return has_any && ss_is_convex_concave(&t->context.instance->shape)
               ? ss_at_saddle(t, SS_POPULATION)->shifts->of_infs
               : 0;
}

static void perturb(ss_evaluation *e, const ss_folds *folds)
{
    if (!e->is_known)
        return;
    e->mean.value += ss_own_shift(folds, e->shifts->mean);
    e->variance += ss_own_shift(folds, e->shifts->variance);
}

ss_terms ss_perturbed_terms(ss_terms *terms)
{
    const double of_infs = shift_of_infs(terms);
    ss_terms t = *terms;
    t.least_primal[SS_POPULATION].mean.value += of_infs;
    t.at_response[SS_POPULATION][SS_X].mean.value += of_infs;
    perturb(&t.at_output[SS_POPULATION], t.folds);
    perturb(&t.at_response[SS_POPULATION][SS_X], t.folds);
    perturb(&t.at_response[SS_POPULATION][SS_Y], t.folds);
    perturb(&t.least_primal[SS_POPULATION], t.folds);
    t.risk[SS_POPULATION] = &t.folds->perturbed;
    return t;
}
