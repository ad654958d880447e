#include "run/lanes/batch_mean.h"

#include "base/lanes/vectors.h"

struct ss_row_streams {
    ss_lane_stream *stream[SS_DISTRIBUTIONS];
    int count[SS_DISTRIBUTIONS]; /* for each row */
    ss_lanes *numbers[SS_DISTRIBUTIONS];
    struct ss_row_noise noise;
    ss_row row;
};

/* The numbers go with the draw, so a batch that is used twice has the same ones. */
const ss_row *ss_row_with_noise(ss_batch_mean *mean, uint64_t draw)
{
    struct ss_row_streams *s = mean->streams;
    for (ss_distribution kind = 0; kind < SS_DISTRIBUTIONS; kind++)
        for (int j = 0; j < s->count[kind]; j++)
            s->numbers[kind][j] = ss_lane_number(s->stream[kind], draw * s->count[kind] + j);
    s->row = *ss_minibatch_row(mean->rows, draw);
    s->row.noise = &s->noise;
    return &s->row;
}

/* out = sum + weight times the row's field. Returns a bit for each side in which that is longer
 * than `clip` in some lane. */
static unsigned add_row(const ss_batch_mean *mean, const ss_row *z, const ss_lanes *at,
                        double weight, const ss_lanes *sum, ss_lanes *out)
{
    const ss_context *context = mean->function.context;
    const double limit = *mean->clip * *mean->clip * (1 - 1e-9); /* with a margin for rounding */
    const ss_pass pass = {
        context->domain.side[SS_X].size, at, sum, out, .factor = {weight, -weight},
        .squared_limit = {limit, limit}};
    return context->instance->problem->kernels->pass(context->instance->params, z, &pass);
}

static void add_clipped_row(const ss_batch_mean *mean, const ss_row *z, const ss_lanes *at,
                            const ss_lanes *sum, ss_lanes *out)
{
    const ss_region *regions = mean->function.context->domain.side;
    const unsigned too_long = add_row(mean, z, at, 1, mean->zero, mean->row_gradient);
    for (ss_side side = SS_X; side <= SS_Y; side++) {
        const int j = regions[side].start, size = regions[side].size;
        ss_lanes weight = ss_all(1.0 / mean->count);
        if (too_long >> side & 1)
            weight *= *mean->clip / ss_max(ss_norm(mean->row_gradient + j, size), *mean->clip);
        ss_add_scaled(out + j, sum + j, weight, mean->row_gradient + j, size);
    }
}

/* Room for each lane to have a row of its own in each draw. */
struct ss_listed_rows {
    int32_t *ids;
    ss_lanes *weights, *values, *scratch;
};

ss_batch ss_listed_batch(ss_batch_mean *mean)
{
    const struct ss_listed_rows *listed = mean->listed;
    const ss_lane_samples *samples = mean->rows->samples;
    const double weight = 1.0 / mean->count;
    ss_batch batch = {samples->table, .id = listed->ids, .weight = listed->weights};
    for (uint64_t draw = mean->first; draw < mean->first + mean->count; draw++) {
        ss_pick picks[SS_WIDTH];
        for (int i = 0, picked = ss_minibatch_picks(mean->rows, draw, picks); i < picked; i++) {
            listed->ids[batch.count] = ss_pick_id(samples, picks[i]);
            listed->weights[batch.count++] = ss_select(ss_mask_of(picks[i].lanes), weight, 0.0);
        }
    }
    return batch;
}

static void field_by_products(ss_function *self, const ss_lanes *at, ss_lanes *out)
{
    ss_batch_mean *mean = (ss_batch_mean *)self;
    const ss_instance *instance = self->context->instance;
    const struct ss_kernels *kernels = instance->problem->kernels;
    const ss_batch batch = ss_listed_batch(mean);
    if (kernels->batch_step)
        kernels->batch_step(instance->params, at, self->context->domain.side[SS_X].size, &batch,
                            (double[]){1, -1}, out, mean->factors);
    else
        ss_field_of_batch(self->context, &batch, at, mean->listed->scratch, out);
}

static ss_lanes value_by_products(ss_function *self, const ss_lanes *at)
{
    ss_batch_mean *mean = (ss_batch_mean *)self;
    const ss_instance *instance = self->context->instance;
    const ss_batch batch = ss_listed_batch(mean);
    ss_lanes sum = {0}, *values = mean->listed->values;
    instance->problem->kernels->batch_values(instance->params, at,
                                             at + self->context->domain.side[SS_X].size, &batch, 0,
                                             batch.count, values);
    for (int i = 0; i < batch.count; i++)
        sum += ss_weighted(batch.weight[i], values[i]);
    return sum;
}

static void field_by_coefficients(ss_function *self, const ss_lanes *at, ss_lanes *out)
{
    ss_batch_mean *mean = (ss_batch_mean *)self;
    ss_clear(out, self->context->domain.size);
    ss_add_by_coefficients(mean->coefficients, mean->first, mean->count, at, out);
}

static void field(ss_function *self, const ss_lanes *at, ss_lanes *out)
{
    ss_batch_mean *mean = (ss_batch_mean *)self;
    const ss_lanes *sum = mean->zero;
    for (int i = 0; i < mean->count; i++, sum = out) {
        const ss_row *z = ss_drawn_row(mean, mean->first + i);
        if (*mean->clip > 0)
            add_clipped_row(mean, z, at, sum, out);
        else
            add_row(mean, z, at, 1.0 / mean->count, sum, out);
    }
}

static ss_lanes value(ss_function *self, const ss_lanes *at)
{
    ss_batch_mean *mean = (ss_batch_mean *)self;
    const ss_instance *instance = self->context->instance;
    const ss_lanes *y = at + self->context->domain.side[SS_X].size;
    ss_lanes sum = {0};
    for (int i = 0; i < mean->count; i++)
        sum += instance->problem->kernels->value(instance->params, at, y,
                                                 ss_minibatch_row(mean->rows, mean->first + i));
    return sum / (double)mean->count;
}

static ss_term term(ss_function *self, int lane, int k, ss_arena *arena)
{
    (void)k;
    ss_batch_mean *mean = (ss_batch_mean *)self;
    return ss_term_of_minibatch(mean->rows, mean->first, mean->count, lane, arena);
}

static struct ss_row_streams *new_streams(const ss_shape *shape, const ss_lane_samples *samples,
                                          ss_arena *arena)
{
    struct ss_row_streams *s = SS_NEW(arena, struct ss_row_streams, 1);
    s->count[SS_UNIFORM] = shape->uniforms;
    s->count[SS_NORMAL] = shape->normals;
    for (ss_distribution kind = 0; kind < SS_DISTRIBUTIONS; kind++) {
        s->stream[kind] = ss_stream_of_lanes(samples, SS_FOR_GRADIENTS, kind, arena);
        s->numbers[kind] = SS_NEW(arena, ss_lanes, s->count[kind]);
    }
    s->noise = (struct ss_row_noise){s->numbers[SS_UNIFORM], s->numbers[SS_NORMAL]};
    return s;
}

static struct ss_listed_rows *new_list(const ss_context *context, size_t draws)
{
    ss_arena *arena = context->arena;
    struct ss_listed_rows *listed = SS_NEW(arena, struct ss_listed_rows, 1);
    *listed = (struct ss_listed_rows){
        SS_NEW(arena, int32_t, draws * SS_WIDTH), SS_NEW(arena, ss_lanes, draws * SS_WIDTH),
        SS_NEW(arena, ss_lanes, draws * SS_WIDTH), SS_NEW(arena, ss_lanes, context->domain.dim)};
    return listed;
}

ss_batch_mean *ss_batch_mean_new(ss_context *context, const ss_lane_samples *samples,
                                 const ss_method *method, const ss_plan *plan, const double *clip,
                                 ss_sampling sampling)
{
    const ss_shape *shape = &context->instance->shape;
    ss_batch_mean *mean = SS_NEW(context->arena, ss_batch_mean, 1);
    mean->function = (ss_function){context, method->regularization, .field = field, .value = value};
    mean->function.term = ss_are_rows_of(samples, shape->rows) ? term : NULL;
    mean->function.terms = 1;
    mean->rows = ss_minibatch_new(samples, sampling, context->arena);
    mean->clip = clip;
    if (ss_takes(plan, SS_BATCH_PRODUCTS)) {
        mean->listed = new_list(context, method->batch);
        mean->function.field = field_by_products;
        mean->function.value = value_by_products;
    } else if (ss_takes(plan, SS_BATCH_COEFFICIENTS)) {
        mean->coefficients = ss_coefficients_new(context, mean->rows, clip);
        mean->function.field = field_by_coefficients;
    } else {
        mean->zero = ss_new_vector(context);
        mean->row_gradient = *mean->clip > 0 ? ss_new_vector(context) : NULL;
    }
    if (sampling != SS_IN_ORDER && ss_has_random_gradient(shape))
        mean->streams = new_streams(shape, samples, context->arena);
    return mean;
}
