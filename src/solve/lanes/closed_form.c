#include "solve/lanes/closed_form.h"

#include "base/lanes/vectors.h"

static ss_objective objective_of(ss_function *function, const ss_lanes *moments, int lane)
{
    ss_summary *summary = function->summary;
    size_t count = ss_moment_count(function->context);
    lane = function->same_data_in_all_lanes ? 0 : lane;
    if (count > 0 && !summary->lane_moments[lane]) {
        summary->lane_moments[lane] = SS_NEW(summary->memory.arena, double, count);
        ss_get_lane(summary->lane_moments[lane], moments, lane, count);
    }
    return (ss_objective){function->context->domain.dim, function->ridge,
                          summary->lane_moments[lane], &summary->memo[lane], &summary->memory};
}

/* The gradient on one side, with that side at 0. */
static ss_lanes *take_slope(ss_function *function, ss_side side, const ss_lanes *point,
                            ss_arena *arena)
{
    const ss_domain *domain = &function->context->domain;
    const ss_region *region = &domain->side[side];
    ss_lanes *probe = ss_arena_copy(arena, point, domain->size, sizeof *point);
    ss_lanes *slope = SS_NEW(arena, ss_lanes, domain->size);
    ss_clear(probe + region->start, region->size);
    function->field(function, probe, slope);
    for (int j = region->start; side == SS_Y && j < domain->size; j++)
        slope[j] = -slope[j];
    return slope + region->start;
}

ss_mask ss_apply_closed_form(ss_function *function, ss_side first, ss_side last, ss_mask lanes,
                             ss_lanes *point)
{
    SS_SCRATCH(scratch);
    const ss_context *context = function->context;
    const ss_instance *instance = context->instance;
    const ss_closed_forms *closed = &instance->problem->closed;
    ss_mask solved = {0};
    if (!ss_any(lanes))
        return solved;
    const ss_lanes *moments = ss_moments(function);
    const ss_lanes *slopes = first == last ? take_slope(function, first, point, &scratch) : NULL;
    ss_coordinates solving = ss_coordinates_of(&context->domain, first, last);
    double *slope = SS_NEW(&scratch, double, solving.size);
    double *out = SS_NEW(&scratch, double, solving.size);
    double work = 10 * (double)ss_moment_count(context);
    for (int lane = 0; lane < SS_WIDTH; lane++) {
        if (!lanes[lane] || !ss_may_continue(context->interrupt, work))
            continue;
        ss_objective f = objective_of(function, moments, lane);
        if (slopes) {
            ss_get_lane(slope, slopes, lane, solving.size);
            solved[lane] = -(first == SS_X ? closed->best_x : closed->best_y)(instance->params, &f,
                                                                              slope, out);
        } else {
            solved[lane] =
                -closed->saddle(instance->params, &f, out, out + context->domain.side[SS_X].size);
        }
        if (solved[lane])
            ss_set_lane(point + solving.start, lane, out, solving.size);
    }
    return solved;
}
