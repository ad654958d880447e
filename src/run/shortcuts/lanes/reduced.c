#include "run/shortcuts/lanes/reduced.h"

static void find_places(ss_reduced *r, const ss_domain *full, ss_arena *arena)
{
    const ss_stretches all =
        ss_stretches_of(&r->context.instance->shape, full->dim, r->context.domain.dim);
    r->kept = SS_NEW(arena, ss_offsets, r->context.domain.size);
    ss_offsets *part = r->part;
    for (const ss_stretch *s = all.items; s < all.items + all.count; s++) {
        if (s->rotates)
            *part++ = (ss_offsets){s->wide, s->narrow, s->side};
        for (int j = 0; !s->rotates && j < s->size; j++)
            r->kept[r->kept_count++] = (ss_offsets){s->wide + j, s->narrow + j, s->side};
    }
}

void ss_reduced_init(ss_reduced *r, const ss_context *full, const double *clip, ss_arena *arena)
{
    const ss_instance *instance = full->instance;
    const int parts = ss_rotating_parts(&instance->shape),
              fixed = ss_fixed_features(&instance->shape);
    *r = (ss_reduced){parts, full->domain.dim - fixed, .clip = clip,
                      .needs_norm = *clip > 0 || !ss_is_linear_model(instance)};
    const int dim = 2 * parts + 1 + r->needs_norm + fixed;
    ss_context_init(&r->context, instance, dim, full->lanes, full->interrupt, arena);
    find_places(r, &full->domain, arena);

    r->point = ss_new_vector(&r->context);
    r->field = ss_new_vector(&r->context);
    r->row = SS_NEW(arena, ss_lanes, dim + SS_MOST_TAGS);
    for (int k = 0; k < parts; k++)
        *ss_coefficient(r, parts, r->point, k, k) = ss_all(SS_TINY);
    r->row[2 * parts] = ss_all(SS_TINY);
    if (fixed) {
        r->row[dim - 1] = ss_all(1.0);
        r->intercept = &r->point[r->part[0].reduced + dim - 1];
    }
    r->z = (ss_row){dim, .lanes = r->row, .score = &r->score};
    r->pass = (ss_pass){r->context.domain.side[SS_X].size, r->point, ss_new_vector(&r->context),
                        .factor = {1, -1}};
}

void ss_reduced_keep(ss_reduced *r, const ss_lanes *point)
{
    for (const ss_offsets *kept = r->kept; kept < r->kept + r->kept_count; kept++)
        r->point[kept->reduced] = point[kept->full];
}

ss_square ss_gram_of(const ss_reduced *r, const ss_lanes *point)
{
    ss_square gram = {0};
    for (int k = 0; k < r->parts; k++)
        for (int l = 0; l <= k; l++)
            gram.at[k][l] = gram.at[l][k] =
                ss_dot(point + r->part[k].full, point + r->part[l].full, r->features);
    return gram;
}
