#include "solve/lanes/restriction.h"

#include "base/lanes/vectors.h"
#include "cell/isotropy.h"
#include "solve/work.h"

static void field(ss_function *self, const ss_lanes *at, ss_lanes *out)
{
    const ss_restriction *r = (const ss_restriction *)self;
    ss_field_of_batch(&r->context, &r->batch, at, r->scratch, out);
    ss_may_continue(r->context.interrupt, 20.0 * r->batch.count);
}

static ss_stretches stretches_of(const ss_restriction *r, const ss_domain *full)
{
    return ss_stretches_of(&r->context.instance->shape, full->dim, r->context.domain.dim);
}

static void take_point(ss_restriction *r, const ss_domain *full, const ss_lanes *point)
{
    const ss_stretches all = stretches_of(r, full);
    const ss_lanes *w = point, norm = ss_norm(w, all.items->size);
    r->point = ss_new_vector(&r->context);
    r->inverse_norm = ss_select(norm > 0, 1 / norm, 0.0);
    for (const ss_stretch *s = all.items; s < all.items + all.count; s++) {
        if (s->rotates)
            r->point[s->narrow] =
                s->wide == 0 ? norm : ss_dot(point + s->wide, w, s->size) * r->inverse_norm;
        else
            ss_assign(r->point + s->narrow, point + s->wide, s->size);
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
    r->batch = ss_scored_batch(&r->context, point, *function->batch, arena);
    r->scratch = ss_new_vector(&r->context);
    take_point(r, &full->domain, point);
    return r;
}

void ss_lift_y(const ss_restriction *r, const ss_domain *full, ss_mask lanes, ss_lanes *point)
{
    const ss_stretches all = stretches_of(r, full);
    for (const ss_stretch *s = all.items; s < all.items + all.count; s++)
        for (int j = 0; s->side == SS_Y && j < s->size; j++)
            point[s->wide + j] =
                ss_select(lanes,
                          s->rotates ? r->point[s->narrow] * r->inverse_norm * point[j]
                                     : r->point[s->narrow + j],
                          point[s->wide + j]);
}
