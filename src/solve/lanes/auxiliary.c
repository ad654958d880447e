/* The sup over y is convex in the auxiliary number, and its slope is that of f at any best response
 * (Danskin). So the least is bracketed by the signs of slopes, whatever kinks lie between. */
#include "solve/lanes/auxiliary.h"

#include "base/lanes/vectors.h"
#include "cell/isotropy.h"

enum { MOST_TRIALS = 200 };

/* As shares of 1 plus the number's size: the first step from the start, and the last bracket. */
static const double FIRST_STEP = 0.1, NARROW = 1e-11;

/* A slope above minus this is 0 but for rounding. */
static const double LEVEL = 1e-13;

enum { BELOW, ABOVE };

static const double STEEPEST = 1e300;

typedef struct {
    ss_function *function;
    ss_lanes *point, *field;
    int place;
    ss_batch scored; /* a linear model's rows with their scores, which do not change */
    ss_lanes *scratch;
    ss_solution sup;

    ss_lanes end[2], slope[2]; /* The slope at an end that has not been tried is infinite. */
    ss_lanes step, older_width;
} bracket;

static const ss_part *auxiliary_part(const ss_domain *domain, int *place)
{
    const ss_region *x = &domain->side[SS_X];
    *place = 0;
    for (const ss_part *part = x->parts; part < x->parts + x->part_count; *place += part++->size)
        if (part->auxiliary)
            return part;
    *place = -1;
    return NULL;
}

int ss_auxiliary_coordinate(const ss_domain *domain)
{
    int place;
    auxiliary_part(domain, &place);
    return place;
}

static void take_scores(bracket *s, ss_arena *arena)
{
    const ss_context *context = s->function->context;
    if (!s->function->batch || !ss_is_linear_model(context->instance) ||
        s->place < context->domain.dim)
        return;
    s->scored = ss_scored_batch(context, s->point, *s->function->batch, arena);
    s->scratch = SS_NEW(arena, ss_lanes, context->domain.dim);
}

/* Each sup starts from the last, so a lane that has finished must keep its y. */
static ss_lanes slope_at(bracket *s, ss_mask lanes, ss_lanes number)
{
    SS_SCRATCH(scratch);
    const ss_context *context = s->function->context;
    const ss_region *y = &context->domain.side[SS_Y];
    const ss_lanes *kept = ss_arena_copy(&scratch, s->point + y->start, y->size, sizeof *kept);
    s->point[s->place] = ss_select(lanes, number, s->point[s->place]);
    s->sup = ss_best_response(s->function, SS_Y, SS_FOR_VALUE, s->point);
    ss_assign_where(~lanes, s->point + y->start, kept, y->size);
    if (s->scored.score) {
        ss_field_of_batch(context, &s->scored, s->point, s->scratch, s->field);
        ss_may_continue(context->interrupt, 20.0 * s->scored.count);
    } else {
        s->function->field(s->function, s->point, s->field);
    }
    return s->field[s->place];
}

/* Outwards in growing steps until both ends have been tried. Then by the secant, kept off the ends,
 * and by halving when that has gained too little. */
static ss_lanes next_trial(bracket *s, ss_lanes last)
{
    const ss_lanes width = s->end[ABOVE] - s->end[BELOW], margin = NARROW / 2 * (1 + ss_abs(last));
    const ss_lanes secant = width * s->slope[BELOW] / (s->slope[BELOW] - s->slope[ABOVE]);
    const ss_mask gains = (width < s->older_width / 2) & ss_is_finite(secant);
    ss_lanes trial =
        s->end[BELOW] + ss_select(gains, ss_min(ss_max(secant, margin), width - margin), width / 2);
    trial = ss_select(s->slope[ABOVE] == (double)INFINITY, ss_min(last + s->step, s->end[ABOVE]),
                      trial);
    trial = ss_select(s->slope[BELOW] == -(double)INFINITY, ss_max(last - s->step, s->end[BELOW]),
                      trial);
    s->older_width = width;
    s->step *= 4;
    return trial;
}

/* Returns the lanes that are still open. An overflow is a steep slope, and no untried end. */
static ss_mask try_number(bracket *s, ss_mask lanes, ss_lanes number)
{
    const ss_lanes slope = ss_min(ss_max(slope_at(s, lanes, number), -STEEPEST), STEEPEST);
    const ss_mask side[] = {
        [BELOW] = lanes & (slope < -LEVEL), [ABOVE] = lanes & (slope >= -LEVEL)};
    for (int k = BELOW; k <= ABOVE; k++) {
        s->end[k] = ss_select(side[k], number, s->end[k]);
        s->slope[k] = ss_select(side[k], slope, s->slope[k]);
    }
    return (side[BELOW] | side[ABOVE]) &
           (s->end[ABOVE] - s->end[BELOW] > NARROW * (1 + ss_abs(number)));
}

ss_solution ss_primal_response(ss_function *function, ss_lanes *point)
{
    SS_SCRATCH(arena);
    const ss_context *context = function->context;
    bracket s = {function, point, .slope = {ss_all(-(double)INFINITY), ss_all((double)INFINITY)},
                 .older_width = ss_all((double)INFINITY)};
    const ss_part *part = auxiliary_part(&context->domain, &s.place);
    if (!part)
        return ss_best_response(function, SS_Y, SS_FOR_VALUE, point);
    s.field = SS_NEW(&arena, ss_lanes, context->domain.size);
    s.end[BELOW] = ss_all(part->low);
    s.end[ABOVE] = ss_all(part->high);
    s.step = FIRST_STEP * (1 + ss_abs(point[s.place]));
    take_scores(&s, &arena);
    ss_lanes trial = point[s.place];
    ss_mask open = ss_lanes_between(0, context->lanes);
    for (int k = 0; k < MOST_TRIALS && ss_any(open) && !context->interrupt->stopped; k++) {
        open = try_number(&s, open, trial);
        trial = next_trial(&s, trial);
    }
    const ss_mask is_above = ss_is_finite(s.slope[ABOVE]);
    const ss_lanes width = s.end[ABOVE] - s.end[BELOW];
    const ss_lanes slope =
        slope_at(&s, ~(ss_mask){0}, ss_select(is_above, s.end[ABOVE], s.end[BELOW]));
    const ss_lanes error = ss_select(is_above & (slope < 0), LEVEL * (1 + ss_abs(s.end[ABOVE])),
                                     ss_abs(slope) * width);
    s.sup.value_error += ss_select(error >= 0, error, (double)INFINITY);
    s.sup.point_error += width;
    return s.sup;
}
