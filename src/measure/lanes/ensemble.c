#include "measure/lanes/ensemble.h"

#include "base/lanes/vectors.h"
#include "measure/lanes/terms.h"
#include "solve/lanes/auxiliary.h"
#include "solve/work.h"

/* Samples are kept between passes until the arena holds this much, or as much as a block of fresh
 * draws; the rest are drawn again. */
enum { MOST_BYTES_KEPT = 64 << 20 };

/* Units are taken a group at a time, one in each lane. */
struct ss_ensemble {
    ss_function function;
    const ss_solutions *solutions;
    ss_risk *population; /* NULL if each unit has its own sample */
    ss_risk **kept;      /* by group */
    double bytes_to_keep;
    double *auxiliary; /* each unit's best value of that number, which stands in for its own */
    ss_side free;
    ss_range range;
    ss_lanes *point, *result;

    /* During a solve on a quadratic's samples: the field is that of these, plus the offset. */
    ss_risk *pooled;
    ss_lanes *offset;

    /* On the population and without a y, every range has the same. */
    const ss_lanes *minimizer;
    ss_solution minimum;
};

typedef struct {
    int first_unit, first_lane, end_lane; /* the lanes that are in the range */
    ss_risk *risk;
} group;

static ss_risk *risk_of_group(ss_ensemble *e, int first, int count, ss_arena *scratch)
{
    const ss_context *shared = e->function.context;
    ss_risk **kept = &e->kept[first / SS_WIDTH];
    if (e->population || *kept)
        return e->population ? e->population : *kept;
    const bool keep = (double)shared->arena->bytes < e->bytes_to_keep;
    ss_arena *arena = keep ? shared->arena : scratch;
    ss_sample samples[SS_WIDTH];
    ss_samples_draw(samples, &shared->instance->source, e->solutions->seeds + first, count, 0,
                    shared->interrupt, arena, NULL);
    ss_context *context = SS_NEW(arena, ss_context, 1);
    ss_context_init(context, shared->instance, shared->domain.dim, count, shared->interrupt, arena);
    ss_risk *risk = ss_risk_of_samples(context, samples, count);
    *kept = keep ? risk : NULL;
    return risk;
}

/* Also sets e->point: the free side from `at`, if given, and the other from the units' outputs. */
static group load_group(ss_ensemble *e, int first, const ss_lanes *at, ss_arena *scratch)
{
    const ss_domain *domain = &e->function.context->domain;
    int count = e->solutions->count - first < SS_WIDTH ? e->solutions->count - first : SS_WIDTH;
    const ss_side fixed = e->free == SS_X ? SS_Y : SS_X;
    const double *outputs = e->free == SS_X ? e->solutions->y : e->solutions->x;
    for (int j = 0; at && j < domain->size; j++)
        e->point[j] = ss_all(at[j][0]);
    for (int lane = 0; lane < count; lane++)
        ss_set_side(e->function.context, fixed, outputs, first + lane, lane, e->point);
    for (int lane = 0; e->auxiliary && fixed == SS_X && lane < count; lane++)
        e->point[ss_auxiliary_coordinate(domain)][lane] = e->auxiliary[first + lane];
    return (group){first, e->range.first > first ? e->range.first - first : 0,
                   e->range.end - first < count ? e->range.end - first : count,
                   risk_of_group(e, first, count, scratch)};
}

static int first_group(const ss_ensemble *e)
{
    return e->range.first - e->range.first % SS_WIDTH;
}

static bool in_range(const ss_ensemble *e, int first)
{
    return first < e->range.end && !e->function.context->interrupt->stopped;
}

/* The unit's own rows or the population's, with its output. */
static ss_term term(ss_function *self, int lane, int k, ss_arena *arena)
{
    (void)lane;
    ss_ensemble *e = (ss_ensemble *)self;
    int unit = e->range.first + k, size = self->context->domain.size;
    group g = load_group(e, unit - unit % SS_WIDTH, NULL, arena);
    double *point = SS_NEW(arena, double, size);
    ss_get_lane(point, e->point, unit % SS_WIDTH, size);
    ss_term own = ss_term_of_batch(&g.risk->batch, unit % SS_WIDTH, arena);
    own.point = point;
    return own;
}

/* Adds the group's share to a mean that is the same in all lanes. */
static void add_to_mean(const ss_ensemble *e, const group *g, const ss_lanes *terms, size_t count,
                        ss_lanes *mean)
{
    for (size_t j = 0; j < count; j++) {
        double sum = 0;
        for (int lane = g->first_lane; lane < g->end_lane; lane++)
            sum += terms[j][lane];
        mean[j] += sum / (e->range.end - e->range.first);
    }
}

static void field(ss_function *self, const ss_lanes *at, ss_lanes *out)
{
    ss_ensemble *e = (ss_ensemble *)self;
    if (e->pooled) {
        ss_field(&e->pooled->function, at, out);
        ss_add_scaled(out, out, ss_all(1.0), e->offset, self->context->domain.size);
        return;
    }
    ss_clear(out, self->context->domain.size);
    for (int first = first_group(e); in_range(e, first); first += SS_WIDTH) {
        SS_SCRATCH(scratch);
        group g = load_group(e, first, at, &scratch);
        ss_field(&g.risk->function, e->point, e->result);
        add_to_mean(e, &g, e->result, self->context->domain.size, out);
    }
}

static ss_lanes mean_value(ss_function *self, const ss_lanes *at)
{
    ss_ensemble *e = (ss_ensemble *)self;
    ss_lanes mean = {0};
    for (int first = first_group(e); in_range(e, first); first += SS_WIDTH) {
        SS_SCRATCH(scratch);
        group g = load_group(e, first, at, &scratch);
        ss_lanes values = ss_risk_value(g.risk, e->point, NULL);
        add_to_mean(e, &g, &values, 1, &mean);
    }
    return mean;
}

static void summarize(ss_function *self, ss_lanes *moments)
{
    ss_ensemble *e = (ss_ensemble *)self;
    ss_risk *one = e->population ? e->population : e->pooled;
    if (one) {
        one->function.summarize(&one->function, moments);
        return;
    }
    size_t count = ss_moment_count(self->context);
    for (int first = first_group(e); in_range(e, first); first += SS_WIDTH) {
        SS_SCRATCH(scratch);
        group g = load_group(e, first, NULL, &scratch);
        ss_function *part = &g.risk->function;
        ss_lanes *own = part->summary->moments;
        if (!own)
            part->summarize(part, own = SS_NEW(&scratch, ss_lanes, count));
        add_to_mean(e, &g, own, count, moments);
    }
}

/* One set of draws for all seeds has an error that no comparison of seeds would show. So it is
 * shared out: each seed's F is taken on a held-out sample, and its error is then part of the seeds'
 * own noise, whose bias and spread the weak measures allow for. */
static void hold_out_samples(ss_context *context, int seeds)
{
    ss_instance *instance = ss_arena_copy(context->arena, context->instance, 1, sizeof *instance);
    instance->source = ss_held_out_source(&instance->source, seeds);
    context->instance = instance;
}

static void refit_auxiliary(ss_ensemble *e, int place)
{
    ss_context *context = e->function.context;
    double *best = SS_NEW(context->arena, double, e->solutions->count);
    e->free = SS_Y;
    e->range = (ss_range){0, e->solutions->count};
    for (int first = 0; in_range(e, first); first += SS_WIDTH) {
        SS_SCRATCH(scratch);
        ss_start_point(context, e->point);
        const group g = load_group(e, first, NULL, &scratch);
        ss_context *own = g.risk->function.context;
        const int lanes = own->lanes;
        own->lanes = g.end_lane;
        ss_primal_response(&g.risk->function, e->point);
        own->lanes = lanes;
        for (int lane = 0; lane < g.end_lane; lane++)
            best[first + lane] = e->point[place][lane];
    }
    e->auxiliary = best;
}

ss_ensemble *ss_ensemble_new(ss_context *context, const ss_solutions *solutions, bool empirical)
{
    const ss_source *source = &context->instance->source;
    if (source->sampler && !empirical)
        hold_out_samples(context, solutions->count);
    ss_ensemble *e = SS_NEW(context->arena, ss_ensemble, 1);
    *e = (ss_ensemble){
        .function = {context, .field = field, .value = mean_value, .summarize = summarize,
                     .same_data_in_all_lanes = true},
        .solutions = solutions,
        .population = empirical || source->sampler ? NULL : ss_population_risk(context),
        .kept = SS_NEW(context->arena, ss_risk *, solutions->count / SS_WIDTH + 1),
        .bytes_to_keep = fmax(MOST_BYTES_KEPT, source->sampler ? ss_block_bytes(source) : 0),
        .point = ss_new_vector(context),
        .result = ss_new_vector(context)};
    const int place = ss_auxiliary_coordinate(&context->domain);
    if (place >= 0)
        refit_auxiliary(e, place);
    return e;
}

/* Samples with fewer rows than a quadratic has coordinates leave it flat in many directions. The
 * other seeds then tell its optima apart, so the one of least norm is asked for. */
static ss_aim aim_of(const ss_ensemble *e)
{
    const ss_context *context = e->function.context;
    const double rows = (double)context->instance->source.n * (e->range.end - e->range.first);
    return !e->population && context->instance->problem->is_quadratic &&
                   rows <= context->domain.side[e->free].size
               ? SS_FOR_POINT
               : SS_FOR_VALUE;
}

/* The samples in the range, as one batch. */
static ss_risk *pooled_samples(ss_ensemble *e, ss_context *context)
{
    const ss_rows *rows = context->instance->shape.rows;
    double *sum = SS_NEW(context->arena, double, rows->count);
    int count = 0;
    for (int k = 0; k < e->range.end - e->range.first && !context->interrupt->stopped; k++) {
        SS_SCRATCH(scratch);
        const ss_term own = term(&e->function, 0, k, &scratch);
        for (int i = 0; i < own.count; i++) {
            count += sum[own.id[i]] == 0;
            sum[own.id[i]] += own.weight[i];
        }
    }
    int32_t *id = SS_NEW(context->arena, int32_t, count);
    ss_lanes *weight = SS_NEW(context->arena, ss_lanes, count);
    for (int row = 0, i = 0; i<count; i += sum[row++]> 0) {
        id[i] = row;
        weight[i] = ss_all(sum[row] / (e->range.end - e->range.first));
    }
    return ss_risk_of_batch(context, (ss_batch){rows, count, id, .weight = weight});
}

/* Sets the side that is not free to the mean of the outputs in the range. */
static void take_mean_output(ss_ensemble *e, ss_lanes *point)
{
    const ss_region *fixed = &e->function.context->domain.side[e->free == SS_X ? SS_Y : SS_X];
    ss_clear(point + fixed->start, fixed->size);
    for (int first = first_group(e); in_range(e, first); first += SS_WIDTH) {
        SS_SCRATCH(scratch);
        const group g = load_group(e, first, NULL, &scratch);
        add_to_mean(e, &g, e->point + fixed->start, fixed->size, point + fixed->start);
    }
}

/* Those of the samples then serve every range, and a pool would need its own. */
static bool keeps_hessians(const ss_ensemble *e)
{
    const ss_context *context = e->function.context;
    return ss_prefers_hessian(context->instance, context->domain.dim, context->instance->source.n);
}

/* Without another player, the mean is one risk on the pooled rows. So it is, up to a constant, for
 * a quadratic on the population, at the mean of the outputs; and on its samples, up to a linear
 * term. */
static ss_function *simplest_form(ss_ensemble *e, ss_lanes *point, ss_arena *arena)
{
    const ss_context *context = e->function.context;
    const ss_instance *instance = context->instance;
    if (e->population && (instance->y_size == 0 || ss_has_affine_field(instance))) {
        take_mean_output(e, point);
        return &e->population->function;
    }
    if (e->population || !e->function.term || e->function.is_off_population ||
        (instance->y_size > 0 && !ss_has_affine_field(instance)) || keeps_hessians(e))
        return &e->function;
    ss_context *own = ss_arena_copy(arena, context, 1, sizeof *context);
    own->arena = arena;
    ss_risk *pooled = pooled_samples(e, own);
    if (instance->y_size == 0)
        return &pooled->function;
    e->offset = ss_new_vector(own);
    field(&e->function, point, e->offset);
    ss_field(&pooled->function, point, e->result);
    ss_add_scaled(e->offset, e->offset, ss_all(-1.0), e->result, context->domain.size);
    e->pooled = pooled;
    return &e->function;
}

static ss_solution respond(ss_ensemble *e, ss_lanes *point)
{
    SS_SCRATCH(scratch);
    ss_summary summary = {.memory = {&scratch}};
    const ss_source *source = &e->function.context->instance->source;
    e->function.term = source->rows ? term : NULL;
    e->function.terms = e->range.end - e->range.first;
    e->function.is_off_population = source->sampler;
    e->function.summary = e->population ? e->population->function.summary : &summary;
    const ss_solution solution =
        ss_best_response(simplest_form(e, point, &scratch), e->free, aim_of(e), point);
    e->function.summary = NULL;
    e->pooled = NULL;
    return solution;
}

ss_solution ss_ensemble_respond(ss_ensemble *e, ss_side free, ss_range range, ss_lanes *point)
{
    const ss_context *context = e->function.context;
    e->free = free;
    e->range = range;
    if (context->domain.side[free].size == 0)
        return (ss_solution){0};
    if (!e->population || context->instance->y_size > 0)
        return respond(e, point);
    if (!e->minimizer) {
        e->minimum = respond(e, point);
        e->minimizer = ss_arena_copy(context->arena, point, context->domain.size, sizeof *point);
    }
    ss_assign(point, e->minimizer, context->domain.size);
    return e->minimum;
}

static ss_lanes error_of_values(const ss_ensemble *e, const group *g, ss_lanes value)
{
    const ss_context *context = e->function.context;
    ss_lanes moved = {0};
    for (int lane = g->first_lane; lane < g->end_lane; lane++)
        moved[lane] = fmax(e->solutions->errors[g->first_unit + lane], 0);
    return ss_rounding_of_value(context, value, e->point) +
           ss_effect_on_optimum(&g->risk->function, e->free, e->point, moved, e->result);
}

double ss_ensemble_add_values(ss_ensemble *e, ss_side free, ss_range range, const ss_lanes *point,
                              double sign, double *values)
{
    double total_error = 0;
    e->free = free;
    e->range = range;
    for (int first = first_group(e); in_range(e, first); first += SS_WIDTH) {
        SS_SCRATCH(scratch);
        group g = load_group(e, first, point, &scratch);
        ss_lanes value = ss_risk_value(g.risk, e->point, NULL),
                 error = error_of_values(e, &g, value);
        for (int lane = g.first_lane; lane < g.end_lane; lane++) {
            values[g.first_unit + lane] += sign * value[lane];
            total_error += error[lane];
        }
    }
    return total_error / (range.end - range.first);
}
