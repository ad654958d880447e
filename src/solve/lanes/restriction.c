#include "solve/lanes/restriction.h"

#include "base/lanes/vectors.h"
#include "cell/isotropy.h"
#include "solve/work.h"

static void field(ss_function *self, const ss_lanes *at, ss_lanes *out)
{
    const ss_restriction *r = (const ss_restriction *)self;
    const ss_instance *instance = r->context.instance;
    ss_clear(out, r->context.domain.size);
    instance->problem->kernels->batch_gradient(
        instance->params, at, r->context.domain.side[SS_X].size, &r->batch, r->scratch, out);
    ss_may_continue(r->context.interrupt, 20.0 * r->batch.count);
}

static void take_scores(ss_restriction *r, const ss_lanes *w)
{
    ss_lanes *scores = SS_NEW(r->context.arena, ss_lanes, r->batch.count);
    const ss_instance *instance = r->context.instance;
    instance->problem->kernels->batch_scores(w, &r->batch, scores);
    ss_may_continue(r->context.interrupt,
                    r->batch.count * ss_row_work(instance, instance->shape.dim));
    r->batch.score = scores;
    r->batch.restricted_dim = r->context.domain.dim;
}

static void take_point(ss_restriction *r, const ss_domain *full, const ss_lanes *point)
{
    const ss_shape *shape = &r->context.instance->shape;
    const int fixed = ss_fixed_features(shape), features = full->dim - fixed;
    const ss_lanes *w = point, norm = ss_norm(w, features);
    ss_lanes *out = r->point = ss_new_vector(&r->context);
    r->inverse_norm = ss_select(norm > 0, 1 / norm, 0.0);
    for (ss_side side = SS_X; side <= SS_Y; side++)
        for (int i = 0; i < full->side[side].part_count; i++) {
            int kept = (side == SS_X ? shape->x : shape->y)[i].size;
            if (kept == SS_DIM) {
                *out++ = point == w ? norm : ss_dot(point, w, features) * r->inverse_norm;
                point += features;
                kept = fixed;
            }
            ss_assign(out, point, kept);
            point += kept;
            out += kept;
        }
}

ss_restriction *ss_restrict_to_y(const ss_function *function, const ss_lanes *point,
                                 ss_arena *arena)
{
    const ss_context *full = function->context;
    if (!function->batch || !ss_prefers_restriction(full->instance, full->domain.dim))
        return NULL;
    ss_restriction *r = SS_NEW(arena, ss_restriction, 1);
    ss_context_init(&r->context, full->instance, 1 + ss_fixed_features(&full->instance->shape),
                    full->lanes, full->interrupt, arena);
    r->summary.memory.arena = arena;
    r->function = (ss_function){&r->context, function->ridge, field, .summary = &r->summary};
    r->batch = *function->batch;
    r->scratch = ss_new_vector(&r->context);
    take_scores(r, point);
    take_point(r, &full->domain, point);
    return r;
}

void ss_lift_y(const ss_restriction *r, const ss_domain *full, ss_mask lanes, ss_lanes *point)
{
    const ss_shape *shape = &r->context.instance->shape;
    const int fixed = ss_fixed_features(shape), features = full->dim - fixed;
    const ss_lanes *w = point, *from = r->point + r->context.domain.side[SS_Y].start;
    ss_lanes *out = point + full->side[SS_Y].start;
    for (int i = 0; i < full->side[SS_Y].part_count; i++) {
        int kept = shape->y[i].size;
        if (kept == SS_DIM) {
            const ss_lanes multiple = *from++ * r->inverse_norm;
            for (int j = 0; j < features; j++)
                out[j] = ss_select(lanes, multiple * w[j], out[j]);
            out += features;
            kept = fixed;
        }
        ss_assign_where(lanes, out, from, kept);
        from += kept;
        out += kept;
    }
}
