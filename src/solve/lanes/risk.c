#include "solve/lanes/risk.h"

#include "base/lanes/vectors.h"
#include "cell/instance.h"
#include "solve/lanes/symmetric.h"
#include "solve/work.h"

enum { CHUNK = 512 }; /* rows whose values are taken at once */

static void field_of_rows(const ss_risk *risk, const ss_lanes *at, ss_lanes *out)
{
    const ss_context *context = risk->function.context;
    if (risk->mean.lanes) {
        ss_clear(out, context->domain.size);
        ss_add_row_field(context, &risk->mean, 1, at, out);
        return;
    }
    ss_field_of_batch(context, &risk->batch, at, risk->scratch, out);
    ss_may_continue(context->interrupt, (double)risk->batch.count * context->domain.dim);
}

static void negate_y(const ss_domain *domain, ss_lanes *v)
{
    for (int j = domain->side[SS_Y].start; j < domain->size; j++)
        v[j] = -v[j];
}

/* The gradient of a quadratic is affine, so each axis gives a row of the Hessian. Going far along
 * it, by a power of two, keeps the gradient at 0 from costing small entries their digits. Lane k
 * takes axis `first` + k `stride`, with a stride of 0 or 1. `at` is 0, and is left so. */
static void take_hessian_row(const ss_risk *risk, size_t first, size_t stride,
                             const ss_lanes *at_zero, ss_lanes *at, ss_lanes *row)
{
    const double far = 0x1p40;
    const ss_domain *domain = &risk->function.context->domain;
    for (size_t lane = 0; lane < SS_WIDTH && first + lane * stride < (size_t)domain->size; lane++)
        at[first + lane * stride][lane] = far;
    field_of_rows(risk, at, row);
    ss_clear(at, domain->size);
    negate_y(domain, row);
    for (int j = 0; j < domain->size; j++)
        row[j] = (row[j] - at_zero[j]) / far;
}

static void take_hessian(const ss_risk *risk, ss_lanes *hessian)
{
    const ss_context *context = risk->function.context;
    size_t size = context->domain.size;
    ss_lanes *at = ss_new_vector(context), *at_zero = hessian + size * size;
    field_of_rows(risk, at, at_zero);
    negate_y(&context->domain, at_zero);
    for (size_t i = 0; i < size && !context->interrupt->stopped; i++)
        take_hessian_row(risk, i, 0, at_zero, at, hessian + i * size);
}

/* The population's is the same in all lanes. So it is held once, in plain numbers, and a pass over
 * the rows takes one row of it in each lane. */
static const double *shared_hessian(const ss_risk *risk)
{
    const ss_context *context = risk->function.context;
    ss_summary *summary = risk->function.summary;
    if (summary->lane_moments[0])
        return summary->lane_moments[0];
    SS_SCRATCH(scratch);
    size_t size = context->domain.size;
    double *hessian = SS_NEW(summary->memory.arena, double, ss_moment_count(context));
    ss_lanes *at = SS_NEW(&scratch, ss_lanes, 3 * size), *at_zero = at + size,
             *rows = at + 2 * size;
    field_of_rows(risk, at, at_zero);
    negate_y(&context->domain, at_zero);
    ss_get_lane(hessian + size * size, at_zero, 0, size);
    for (size_t i = 0; i < size && !context->interrupt->stopped; i += SS_WIDTH) {
        take_hessian_row(risk, i, 1, at_zero, at, rows);
        for (int lane = 0; lane < SS_WIDTH && i + lane < size; lane++)
            ss_get_lane(hessian + (i + lane) * size, rows, lane, size);
    }
    summary->lane_moments[0] = context->interrupt->stopped ? NULL : hessian;
    return hessian;
}

/* Several rows at a time keep the FMA units busy. Past the end they repeat the last. */
static void gradient_by_shared_hessian(const double *hessian, size_t size, const ss_lanes *at,
                                       ss_lanes *out)
{
    enum { TILE = 8 };
    for (size_t first = 0; first < size; first += TILE) {
        const double *row[TILE];
        ss_lanes sum[TILE] = {{0}};
        SS_UNROLLED
        for (size_t r = 0; r < TILE; r++)
            row[r] = hessian + (first + r < size ? first + r : size - 1) * size;
        for (size_t j = 0; j < size; j++) {
            SS_UNROLLED
            for (size_t r = 0; r < TILE; r++)
                sum[r] = ss_fma(row[r][j], at[j], sum[r]);
        }
        for (size_t r = 0; r < TILE && first + r < size; r++)
            out[first + r] = sum[r] + hessian[size * size + first + r];
    }
}

static void field(ss_function *self, const ss_lanes *at, ss_lanes *out)
{
    ss_risk *risk = (ss_risk *)self;
    size_t size = self->context->domain.size;
    if (risk->by_shared_hessian) {
        gradient_by_shared_hessian(shared_hessian(risk), size, at, out);
        ss_may_continue(self->context->interrupt, (double)(size * size));
    } else if (risk->by_hessian) {
        const ss_lanes *hessian = ss_moments(self);
        if (!risk->packed_hessian)
            risk->packed_hessian = ss_pack_symmetric(hessian, (long)size, self->context->arena);
        ss_assign(out, hessian + size * size, (int)size);
        ss_add_packed_product(risk->packed_hessian, at, (long)size, out);
    } else {
        field_of_rows(risk, at, out);
        return;
    }
    negate_y(&self->context->domain, out);
}

static ss_term term(ss_function *self, int lane, int k, ss_arena *arena)
{
    (void)k;
    return ss_term_of_batch(&((const ss_risk *)self)->batch, lane, arena);
}

static void summarize(ss_function *self, ss_lanes *moments)
{
    const ss_risk *risk = (const ss_risk *)self;
    if (risk->mean.lanes)
        ss_assign(moments, risk->mean.lanes, risk->mean.dim);
    else
        take_hessian(risk, moments);
}

static ss_lanes value(ss_function *self, const ss_lanes *at)
{
    return ss_risk_value((const ss_risk *)self, at, NULL);
}

/* `rows` is about how many distinct ones a lane has. */
static ss_risk *new_risk(ss_context *context, int rows)
{
    ss_risk *risk = SS_NEW(context->arena, ss_risk, 1);
    risk->own_summary.memory.arena = context->arena;
    risk->function = (ss_function){context, .field = field, .value = value, .summarize = summarize,
                                   .summary = &risk->own_summary};
    risk->mean.dim = context->domain.dim;
    if (context->instance->shape.rows) {
        risk->by_hessian = ss_prefers_hessian(context->instance, context->domain.dim, rows);
        risk->scratch = SS_NEW(context->arena, ss_lanes, context->domain.dim);
        risk->function.terms = 1;
        risk->function.batch = risk->by_hessian ? NULL : &risk->batch;
    }
    return risk;
}

ss_risk *ss_population_risk(ss_context *context)
{
    const ss_instance *instance = context->instance;
    const ss_rows *rows = instance->shape.rows;
    ss_risk *risk = new_risk(context, rows ? rows->count : 0);
    risk->function.summary = &instance->population->summary;
    risk->function.same_data_in_all_lanes = true;
    if (rows) {
        risk->batch = (ss_batch){rows, .count = rows->count};
        risk->function.term = term;
        risk->by_shared_hessian = ss_prefers_shared_hessian(instance);
        if (risk->by_shared_hessian)
            risk->function.batch = NULL;
    } else {
        ss_lanes *mean = SS_NEW(context->arena, ss_lanes, instance->source.width);
        ss_set_all_lanes(mean, instance->source.mean, instance->source.width);
        risk->mean.lanes = mean;
    }
    return risk;
}

ss_risk *ss_plain_risk(const ss_context *context, ss_batch batch)
{
    ss_risk *risk =
        ss_population_risk(ss_context_on(context, ss_plain_instance(context->instance)));
    risk->batch = batch;
    return risk;
}

ss_risk *ss_risk_of_batch(ss_context *context, ss_batch batch)
{
    ss_risk *risk = new_risk(context, batch.count);
    risk->batch = batch;
    risk->function.term = term;
    risk->function.same_data_in_all_lanes = true;
    return risk;
}

ss_risk *ss_empirical_risk(ss_context *context, const ss_lane_samples *samples, double ridge)
{
    const ss_rows *population = context->instance->shape.rows;
    ss_risk *risk = new_risk(
        context, population && population->count < samples->n ? population->count : samples->n);
    risk->function.ridge = ridge;
    risk->function.samples = ss_arena_copy(context->arena, samples, 1, sizeof *samples);
    risk->mean.lanes = samples->mean;
    if (samples->table)
        risk->batch = ss_lane_samples_batch(samples, context->arena);
    risk->function.term = samples->table ? term : NULL;
    risk->function.is_off_population = !ss_are_rows_of(samples, population);
    return risk;
}

static ss_lanes value_at_mean(const ss_risk *risk, const ss_lanes *point)
{
    const ss_instance *instance = risk->function.context->instance;
    return instance->problem->kernels->value(instance->params, point, point + instance->x_size,
                                             &risk->mean);
}

/* f at the rows from `first` on. Returns how many it has taken. */
static int take_values(const ss_risk *risk, const ss_lanes *point, int first,
                       ss_lanes values[CHUNK])
{
    const ss_context *context = risk->function.context;
    const ss_instance *instance = context->instance;
    int count = risk->batch.count - first < CHUNK ? risk->batch.count - first : CHUNK;
    instance->problem->kernels->batch_values(instance->params, point, point + instance->x_size,
                                             &risk->batch, first, count, values);
    ss_may_continue(context->interrupt, (double)count * context->domain.dim);
    return count;
}

/* One lane of a point, for the problem's scalar functions. */
static const double *lane_of(const ss_risk *risk, const ss_lanes *point, int lane, ss_arena *arena)
{
    int size = risk->function.context->domain.size;
    double *copy = SS_NEW(arena, double, size);
    ss_get_lane(copy, point, lane, size);
    return copy;
}

static ss_lanes exact_variance(const ss_risk *risk, const ss_lanes *point)
{
    SS_SCRATCH(scratch);
    const ss_context *context = risk->function.context;
    ss_lanes variance = {0};
    for (int lane = 0; lane < context->lanes; lane++)
        variance[lane] = context->instance->problem->variance(context->instance->params,
                                                              lane_of(risk, point, lane, &scratch));
    return variance;
}

static ss_lanes mean_of_rows(const ss_risk *risk, const ss_lanes *point, const ss_row_cache *cache,
                             ss_lanes *variance)
{
    ss_careful_sum total = {0};
    ss_lanes values[CHUNK], origin = {0}, squares = {0};
    for (int first = 0, count; first < risk->batch.count; first += count) {
        count = cache ? 1 : take_values(risk, point, first, values);
        if (cache)
            values[0] = cache->value[ss_batch_id(&risk->batch, first)];
        origin = first == 0 ? values[0] : origin; /* from which a variance of 0 comes out as 0 */
        for (int i = 0; i < count; i++) {
            ss_lanes weight = ss_batch_weight(&risk->batch, first + i);
            ss_add_carefully(&total, ss_weighted(weight, values[i]));
            squares += ss_weighted(weight, (values[i] - origin) * (values[i] - origin));
        }
    }
    ss_lanes mean = total.sum + total.lost;
    if (variance)
        *variance = ss_max(squares - (mean - origin) * (mean - origin), 0.0);
    return mean;
}

ss_lanes ss_risk_value(const ss_risk *risk, const ss_lanes *point, ss_lanes *variance)
{
    if (!risk->mean.lanes)
        return mean_of_rows(risk, point, NULL, variance);
    if (variance)
        *variance = exact_variance(risk, point);
    return value_at_mean(risk, point);
}

ss_lanes ss_cached_risk_value(const ss_risk *risk, ss_row_cache *cache, ss_lanes *variance)
{
    ss_row_cache_fill(cache, &risk->batch);
    return mean_of_rows(risk, cache->point, cache, variance);
}

static ss_lanes exact_difference(const ss_risk *population, const ss_lanes *point,
                                 const ss_lanes *other)
{
    SS_SCRATCH(scratch);
    const ss_context *context = population->function.context;
    ss_lanes largest = ss_abs(value_at_mean(population, point) - value_at_mean(population, other));
    for (int lane = 0; lane < SS_WIDTH; lane++)
        largest[lane] += context->instance->problem->largest_swing(
            context->instance->params, lane_of(population, point, lane, &scratch),
            lane_of(population, other, lane, &scratch));
    return largest;
}

ss_lanes ss_largest_difference(const ss_risk *population, const ss_lanes *point,
                               const ss_lanes *other)
{
    if (population->mean.lanes)
        return exact_difference(population, point, other);
    ss_lanes values[CHUNK], others[CHUNK], largest = {0};
    for (int first = 0, count; first < population->batch.count; first += count) {
        count = take_values(population, point, first, values);
        take_values(population, other, first, others);
        for (int i = 0; i < count; i++) {
            ss_lanes difference = ss_abs(values[i] - others[i]);
            largest = ss_select(ss_is_finite(difference), ss_max(largest, difference), difference);
        }
    }
    return largest;
}

ss_lanes ss_largest_row_slope(const ss_risk *population, const ss_lanes *point, ss_lanes *scratch)
{
    SS_SCRATCH(arena);
    const ss_context *context = population->function.context;
    const ss_rows *rows = population->batch.rows;
    const int size = context->domain.size;
    double *z = SS_NEW(&arena, double, rows->width);
    const ss_row row = {rows->dim, 1, .source = (const double *[]){z}};
    ss_lanes largest = {0};
    for (int i = 0; i < rows->count && ss_may_continue(context->interrupt, 4.0 * size); i++) {
        ss_row_copy(rows, i, z);
        ss_clear(scratch, size);
        ss_add_row_field(context, &row, 1, point, scratch);
        largest = ss_max(largest, ss_dot(scratch, scratch, size));
    }
    return ss_sqrt(largest);
}
