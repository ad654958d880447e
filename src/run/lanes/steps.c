#include "run/lanes/steps.h"

#include "base/lanes/vectors.h"
#include "cell/method.h"

#include <saddlesweep/lanes.h>
#include <string.h>

static ss_mask are_steps(ss_lanes sizes)
{
    return (sizes > 0) & ss_is_finite(sizes);
}

/* False if some size is no step. */
static bool find_range(ss_steps *steps, ss_side side)
{
    ss_lanes least = ss_all((double)INFINITY), largest = {0}, zeros = {0};
    for (int i = 0; i < SS_BLOCK; i += SS_WIDTH) {
        const ss_lanes sizes = ss_load(steps->size[side] + i);
        least = ss_min(least, sizes);
        largest = ss_max(largest, sizes);
        zeros += 0 * sizes; /* NaN unless they are finite */
    }
    steps->least[side] = least[0];
    steps->largest[side] = largest[0];
    for (int lane = 1; lane < SS_WIDTH; lane++) {
        steps->least[side] = least[lane] < steps->least[side] ? least[lane] : steps->least[side];
        steps->largest[side] =
            largest[lane] > steps->largest[side] ? largest[lane] : steps->largest[side];
    }
    return !ss_any(~are_steps(least + zeros));
}

static bool load_side(ss_steps *steps, ss_side side, const ss_formula *formula, ss_error *error)
{
    const int64_t first = steps->block * SS_BLOCK + 1;
    double *size = steps->size[side];
    ss_formula_block(formula, steps->method->symbols, first, size);
    for (int64_t i = steps->method->iterations - first + 1; i < SS_BLOCK; i++)
        size[i] = size[0]; /* A formula need not hold past the end of the run. */
    if (find_range(steps, side))
        return true;
    int i = 0;
    while (ss_any(are_steps(ss_all(size[i]))))
        i++;
    steps->block = -1;
    const ss_key key = {side == SS_X ? "step" : "step_y", .sign = SS_POSITIVE};
    return ss_schedule_accepts(&key, size[i], first + i, error);
}

static bool load_schedules(ss_steps *steps, ss_error *error)
{
    const ss_method *method = steps->method;
    const int64_t first = steps->block * SS_BLOCK + 1;
    for (int k = 0; k < method->schedule_count; k++) {
        const ss_varying_key *schedule = &method->schedules[k];
        ss_formula_block(schedule->formula, method->symbols, first, steps->scheduled[k]);
        for (int i = 0; i < SS_BLOCK && first + i <= method->iterations; i++)
            if (!ss_schedule_accepts(&schedule->key, steps->scheduled[k][i], first + i, error))
                return false;
    }
    return true;
}

ss_steps ss_steps_new(const ss_method *method, ss_arena *arena)
{
    return (ss_steps){method, .block = -1,
                      .scheduled =
                          ss_arena_alloc(arena, method->schedule_count, sizeof(double[SS_BLOCK]))};
}

bool ss_steps_load(ss_steps *steps, int64_t block, ss_error *error)
{
    const ss_method *method = steps->method;
    if (!method->step || block == steps->block ||
        (steps->block >= 0 && ss_has_constant_keys(method)))
        return true;
    steps->block = block;
    if (!load_schedules(steps, error) || !load_side(steps, SS_X, method->step, error))
        return false;
    if (strcmp(method->step_text, method->step_y_text) != 0)
        return load_side(steps, SS_Y, method->step_y, error);
    memcpy(steps->size[SS_Y], steps->size[SS_X], sizeof steps->size[SS_X]);
    steps->least[SS_Y] = steps->least[SS_X];
    steps->largest[SS_Y] = steps->largest[SS_X];
    return true;
}
