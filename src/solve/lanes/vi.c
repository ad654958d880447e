#include "solve/lanes/vi.h"

#include "cell/curvature.h"
#include "domain/lanes/project.h"
#include "solve/work.h"

bool ss_vi_field(const ss_vi *vi, const ss_lanes *at, ss_lanes *out)
{
    const ss_context *context = vi->function->context;
    ss_field(vi->function, at, out);
    for (ss_side side = vi->first; side <= vi->last && vi->pull[side] > 0; side++) {
        const ss_region *region = &context->domain.side[side];
        for (int j = region->start; j < region->start + region->size; j++)
            out[j] = ss_fma(vi->pull[side], vi->centre ? at[j] - vi->centre[j] : at[j], out[j]);
    }
    return ss_may_continue(context->interrupt, 20.0 * context->domain.size);
}

ss_mask ss_vi_project(const ss_vi *vi, ss_lanes *point)
{
    ss_mask moved = {0};
    for (ss_side side = vi->first; side <= vi->last; side++)
        moved |= ss_project(&ss_vi_domain(vi)->side[side], point);
    return moved;
}

void ss_vi_go_to_origin(const ss_vi *vi, ss_mask lanes, ss_lanes *point)
{
    const ss_coordinates varying = ss_vi_coordinates(vi);
    for (int j = varying.start; j < varying.start + varying.size; j++)
        point[j] = ss_select(lanes, 0.0, point[j]);
    ss_vi_project(vi, point);
}

ss_solver_order ss_vi_solvers(const ss_vi *vi)
{
    const ss_context *context = vi->function->context;
    return ss_solvers_for(&(ss_inner_task){context->instance, context->domain.dim, vi->first,
                                           vi->last, ss_vi_least_modulus(vi)});
}

double ss_vi_modulus(const ss_vi *vi, ss_side side)
{
    return ss_modulus(&vi->function->context->instance->shape, side) + vi->function->ridge +
           vi->pull[side];
}

double ss_vi_least_modulus(const ss_vi *vi)
{
    return fmin(ss_vi_modulus(vi, vi->first), ss_vi_modulus(vi, vi->last));
}

double ss_vi_smoothness(const ss_vi *vi)
{
    return vi->function->context->instance->smoothness + vi->function->ridge +
           fmax(vi->pull[SS_X], vi->pull[SS_Y]);
}

bool ss_vi_is_affine(const ss_vi *vi)
{
    return ss_has_affine_field(vi->function->context->instance);
}

void ss_vi_blocks(const ss_vi *vi, ss_blocks *blocks)
{
    blocks->count = 0;
    for (ss_side side = vi->first; side <= vi->last; side++) {
        const ss_region *region = &ss_vi_domain(vi)->side[side];
        for (int i = 0, start = region->start; i < region->part_count; i++) {
            const ss_part *part = &region->parts[i];
            blocks->block[blocks->count++] = (ss_block){part, side, start, start + part->size};
            start += part->size;
        }
    }
}
