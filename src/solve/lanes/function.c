#include "solve/lanes/function.h"

#include "base/lanes/vectors.h"
#include "cell/isotropy.h"
#include "domain/lanes/project.h"
#include "solve/work.h"

void ss_context_init(ss_context *context, const ss_instance *instance, int dim, int lanes,
                     ss_interrupt *interrupt, ss_arena *arena)
{
    *context = (ss_context){instance, ss_domain_of(&instance->shape, dim), lanes, interrupt, arena};
}

ss_context *ss_context_on(const ss_context *context, ss_instance instance)
{
    ss_context *copy = ss_arena_copy(context->arena, context, 1, sizeof *context);
    copy->instance = ss_arena_copy(context->arena, &instance, 1, sizeof instance);
    return copy;
}

ss_lanes *ss_new_vector(const ss_context *context)
{
    return SS_NEW(context->arena, ss_lanes, context->domain.size);
}

void ss_set_side(const ss_context *context, ss_side side, const double *outputs, size_t index,
                 int lane, ss_lanes *point)
{
    const ss_instance *instance = context->instance;
    const ss_region *region = &context->domain.side[side];
    const ss_part *parts = side == SS_X ? instance->shape.x : instance->shape.y;
    point += region->start;
    if (!instance->old_column) {
        ss_set_lane(point, lane, outputs + index * region->size, region->size);
        return;
    }
    const int dropped = instance->whole_dim - context->domain.dim;
    const double *from = outputs + index * (region->size + dropped * ss_rotating_parts_of(parts));
    for (int i = 0; i < region->part_count; i++) {
        const bool gathers = parts[i].size == SS_DIM;
        const int size = region->parts[i].size;
        for (int j = 0; j < size; j++)
            point[j][lane] = from[gathers ? instance->old_column[j] : j];
        from += gathers ? instance->whole_dim : size;
        point += size;
    }
}

void ss_seeded_start_point(const ss_context *context, int32_t seed, int n, ss_lanes *point)
{
    const ss_instance *instance = context->instance;
    const ss_domain *domain = &context->domain;
    ss_clear(point, domain->size);
    if (ss_has_start(instance->problem)) {
        SS_SCRATCH(scratch);
        ss_set_all_lanes(point, ss_own_start(instance, seed, n, &scratch), domain->size);
    }
    ss_project_point(domain, point);
}

void ss_start_point(const ss_context *context, ss_lanes *point)
{
    ss_seeded_start_point(context, 0, 0, point);
}

void ss_field(ss_function *function, const ss_lanes *at, ss_lanes *out)
{
    function->field(function, at, out);
    if (function->ridge != 0)
        ss_add_scaled(out, out, ss_all(function->ridge), at, function->context->domain.size);
}

ss_lanes ss_value_with_ridge(ss_function *function, const ss_lanes *at)
{
    const ss_lanes mean = function->value(function, at);
    if (function->ridge == 0)
        return mean;
    const ss_region *side = function->context->domain.side;
    const ss_lanes *y = at + side[SS_Y].start;
    return mean +
           function->ridge / 2 * (ss_dot(at, at, side[SS_X].size) - ss_dot(y, y, side[SS_Y].size));
}

size_t ss_moment_count(const ss_context *context)
{
    const ss_problem *problem = context->instance->problem;
    size_t size = context->domain.size;
    if (problem->data == SS_EXACT_MEAN)
        return context->domain.dim;
    return problem->is_quadratic ? size * size + size : 0;
}

const ss_lanes *ss_moments(ss_function *function)
{
    ss_summary *summary = function->summary;
    if (summary->moments)
        return summary->moments;
    ss_lanes *moments = SS_NEW(summary->memory.arena, ss_lanes, ss_moment_count(function->context));
    if (ss_moment_count(function->context) > 0)
        function->summarize(function, moments);
    /* The population's summary outlives work that is abandoned. */
    summary->moments = function->context->interrupt->stopped ? NULL : moments;
    return moments;
}

void ss_add_row_field(const ss_context *context, const ss_row *z, double weight, const ss_lanes *at,
                      ss_lanes *out)
{
    ss_pass pass = {context->domain.side[SS_X].size, at, out, out, .factor = {weight, -weight}};
    context->instance->problem->kernels->pass(context->instance->params, z, &pass);
}

ss_batch ss_scored_batch(const ss_context *context, const ss_lanes *point, ss_batch batch,
                         ss_arena *arena)
{
    const ss_instance *instance = context->instance;
    ss_lanes *scores = SS_NEW(arena, ss_lanes, batch.count);
    instance->problem->kernels->batch_scores(point, &batch, scores);
    ss_may_continue(context->interrupt, batch.count * ss_row_work(instance, instance->shape.dim));
    batch.score = scores;
    batch.restricted_dim = context->domain.dim;
    return batch;
}
