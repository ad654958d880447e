/* For problems that are not known to be convex-concave. What it finds is a local solution at best,
 * and its certificate says no more than how small the residual is.
 *
 * Newton's method goes to any stationary point, even a maximum where a minimum is wanted. So
 * gradient steps choose the point, and Newton's method only supplies its last digits. */
#include "solve/lanes/methods.h"

#include "base/lanes/vectors.h"

enum { PLAIN_STEPS = 200, MOST_DESCENT_STEPS = 500, MOST_EXTRAGRADIENT_STEPS = 3000 };

/* Of the first residual. Below it a point counts as nearly stationary. */
static const double NEARLY = 1e-5;

static const double PROBE = 1e-3; /* of the curvature, as a share of the longest step */
static const double VALUE_ROUNDING = 1e-14;

typedef struct {
    const ss_vi *vi;
    int start, size, whole;
    ss_lanes *field, *trial, *trial_field;
} search;

static search new_search(const ss_vi *vi, const ss_lanes *point, ss_arena *arena)
{
    int whole = ss_vi_domain(vi)->size;
    return (search){vi,
                    ss_vi_coordinates(vi).start,
                    ss_vi_coordinates(vi).size,
                    whole,
                    SS_NEW(arena, ss_lanes, whole),
                    ss_arena_copy(arena, point, whole, sizeof *point),
                    SS_NEW(arena, ss_lanes, whole)};
}

static ss_lanes distance(const search *s, const ss_lanes *a, const ss_lanes *b)
{
    return ss_distance(a + s->start, b + s->start, s->size);
}

/* out = Proj(base - step field) */
static void descend(const search *s, ss_lanes *out, const ss_lanes *base, ss_lanes step,
                    const ss_lanes *field)
{
    ss_add_scaled(out + s->start, base + s->start, -step, field + s->start, s->size);
    ss_vi_project(s->vi, out);
}

/* What the side that is solved for minimizes. */
static ss_lanes objective(const search *s, const ss_lanes *point)
{
    ss_function *f = s->vi->function;
    ss_lanes squared_norm = ss_dot(point + s->start, point + s->start, s->size);
    return (s->vi->first == SS_X ? 1 : -1) * f->value(f, point) + f->ridge / 2 * squared_norm;
}

/* One over the curvature along the field, which is left in s->field. */
static ss_lanes natural_step(const search *s, const ss_lanes *point)
{
    ss_vi_field(s->vi, point, s->field);
    ss_lanes reach = 1 + ss_norm(point + s->start, s->size);
    ss_lanes longest = reach / ss_norm(s->field + s->start, s->size);
    longest = ss_select(ss_is_finite(longest), longest, 1.0);
    descend(s, s->trial, point, PROBE * longest, s->field);
    ss_vi_field(s->vi, s->trial, s->trial_field);
    return ss_min(longest, distance(s, s->trial, point) / distance(s, s->trial_field, s->field));
}

static void keep_if_lower(const search *s, ss_mask lanes, const ss_lanes *candidate,
                          ss_lanes *point, ss_lanes *value)
{
    ss_lanes its_value = objective(s, candidate);
    lanes &= its_value <= *value;
    ss_assign_where(lanes, point, candidate, s->whole);
    *value = ss_select(lanes, its_value, *value);
}

/* Steps of different sizes may end in different basins. */
static void try_plain_steps(const search *s, ss_mask lanes, ss_lanes *point, ss_lanes *value)
{
    static const double shares[] = {0.03, 0.2, 1};
    SS_SCRATCH(arena);
    const ss_lanes *start = ss_arena_copy(&arena, point, s->whole, sizeof *point);
    ss_lanes step = natural_step(s, start);
    for (int k = 0; k < SS_COUNT(shares); k++) {
        ss_assign(s->trial, start, s->whole);
        for (int i = 0; i < PLAIN_STEPS && ss_vi_field(s->vi, s->trial, s->field); i++)
            descend(s, s->trial, s->trial, shares[k] * step, s->field);
        keep_if_lower(s, lanes, s->trial, point, value);
    }
}

/* Steps of Barzilai and Borwein's size, cut back until they lower the value. Returns the lanes that
 * have become nearly stationary. */
static ss_mask descend_steadily(const search *s, ss_mask lanes, ss_lanes *point, ss_lanes *value)
{
    ss_lanes step = natural_step(s, point), enough = NEARLY * ss_norm(s->field + s->start, s->size);
    ss_mask open = lanes;
    for (int i = 0; i < MOST_DESCENT_STEPS && ss_any(open); i++) {
        descend(s, s->trial, point, step, s->field);
        ss_lanes length = distance(s, s->trial, point), before = *value;
        open &= length > enough * step;
        if (!ss_vi_field(s->vi, s->trial, s->trial_field))
            break;
        keep_if_lower(s, open, s->trial, point, value);
        ss_lanes fitted = ss_min(8 * step, length / distance(s, s->trial_field, s->field));
        step = ss_select(*value < before, fitted, step / 4);
        ss_assign_where(distance(s, s->trial, point) == 0, s->field, s->trial_field, s->whole);
    }
    return lanes & ~open;
}

ss_certificate ss_local_extreme(const ss_vi *vi, bool thorough, ss_mask lanes, ss_lanes *point)
{
    SS_SCRATCH(arena);
    search s = new_search(vi, point, &arena);
    ss_lanes value = objective(&s, point);
    if (thorough)
        try_plain_steps(&s, lanes, point, &value);
    ss_mask stationary = descend_steadily(&s, lanes, point, &value);
    ss_assign(s.trial, point, s.whole);
    ss_newton(vi, stationary, s.trial);
    value += VALUE_ROUNDING *
             (1 + ss_abs(value)); /* Those last digits are lost in the value's rounding. */
    keep_if_lower(&s, stationary, s.trial, point, &value);
    return ss_certify_point(vi, lanes, point);
}

ss_certificate ss_local_saddle(const ss_vi *vi, ss_mask lanes, ss_lanes *point)
{
    SS_SCRATCH(arena);
    search s = new_search(vi, point, &arena);
    ss_lanes step = natural_step(&s, point) / 2;
    ss_lanes enough = NEARLY * ss_norm(s.field + s.start, s.size);
    ss_mask open = lanes;
    for (int i = 0; i < MOST_EXTRAGRADIENT_STEPS && ss_any(open); i++) {
        descend(&s, s.trial, point, step, s.field);
        ss_vi_field(vi, s.trial, s.trial_field);
        ss_lanes length = distance(&s, s.trial, point);
        ss_lanes longest = 0.7 * length / distance(&s, s.trial_field, s.field);
        open &= length > enough * step;
        descend(&s, s.trial, point, step, s.trial_field);
        ss_assign_where(open & (step <= longest), point, s.trial, s.whole);
        step = ss_min(1.05 * step, 0.8 * longest);
        if (!ss_vi_field(vi, point, s.field))
            break;
    }
    return ss_newton(vi, lanes, point);
}
