#include "solve/path/lanes/one_lane.h"

#include "base/lanes/vectors.h"
#include "solve/path/lanes/linear_term.h"
#include "solve/work.h"

/* One of the terms that the function is the mean of. */
typedef struct {
    ss_one_lane *whole;
    const double *fixed; /* the point that gives the side not solved for; may be NULL */
    ss_linear_term *linear;
    ss_batch batch; /* otherwise, if it has rows */
} summand;

struct ss_one_lane {
    ss_function *function;
    int lane, summands;
    ss_coordinates varying;
    summand only; /* Several would fill the memory, so each of those is made when it is needed. */
    double *point;
    ss_lanes *at, *field, *scratch;

    /* Of a quadratic: the Hessian, and the field at `origin`. */
    ss_symmetric hessian;
    double *origin, *field_at_origin;
};

static summand summand_of(ss_one_lane *f, int k, ss_arena *arena)
{
    ss_function *function = f->function;
    const ss_instance *instance = function->context->instance;
    if (!function->term)
        return (summand){.whole = f};
    const ss_term term = function->term(function, f->lane, k, arena);
    const ss_rows *rows = term.rows ? term.rows : instance->shape.rows;
    if (instance->problem->kernels->linear)
        return (summand){f, term.point,
                         .linear = ss_linear_term_new(function->context, rows, &term, arena)};
    ss_lanes *weight = SS_NEW(arena, ss_lanes, term.count);
    ss_set_all_lanes(weight, term.weight, term.count);
    return (summand){f, term.point, .batch = {rows, term.count, term.id, .weight = weight}};
}

static const double *point_of(const summand *s, const double *point)
{
    const ss_one_lane *f = s->whole;
    if (!s->fixed)
        return point;
    memcpy(f->point, s->fixed, f->function->context->domain.size * sizeof *point);
    memcpy(f->point + f->varying.start, point + f->varying.start, f->varying.size * sizeof *point);
    return f->point;
}

static void field_in_lanes(void *of_summand, const ss_lanes *at, ss_lanes *out)
{
    const summand *s = of_summand;
    ss_function *function = s->whole->function;
    const ss_context *context = function->context;
    if (!s->batch.rows)
        function->field(function, at, out);
    else if (ss_may_continue(context->interrupt, (double)s->batch.count * context->domain.size))
        ss_field_of_batch(context, &s->batch, at, s->whole->scratch, out);
    else
        ss_clear(out, context->domain.size);
}

static void add_field(summand *s, const double *point, ss_side first, double *out)
{
    const ss_one_lane *f = s->whole;
    const int size = f->function->context->domain.size;
    if (s->linear) {
        ss_add_linear_field(s->linear, point, first, 1.0 / f->summands, out);
        return;
    }
    ss_set_all_lanes(f->at, point, size);
    field_in_lanes(s, f->at, f->field);
    for (int j = 0; j < size; j++)
        out[j] += f->field[j][f->lane] / f->summands;
}

static void add_hessian(summand *s, const double *point, ss_coordinates varying, ss_spacing spacing,
                        ss_symmetric *matrix)
{
    const ss_one_lane *f = s->whole;
    const ss_probe probe = {field_in_lanes, s, s->batch.rows ? 0 : f->lane,
                            s->batch.rows ? SS_WIDTH : 1};
    if (s->linear)
        ss_add_linear_hessian(s->linear, point, varying, spacing, 1.0 / f->summands, matrix);
    else
        ss_add_differences(&probe, &f->function->context->domain, point, varying, spacing,
                           1.0 / f->summands, matrix);
}

static bool goes_on(const ss_one_lane *f, int k)
{
    return k < f->summands && !f->function->context->interrupt->stopped;
}

static void field_by_hessian(const ss_one_lane *f, const double *point, double *out)
{
    const ss_domain *domain = &f->function->context->domain;
    const int start = f->varying.start, size = f->varying.size;
    double *move = f->point;
    ss_array_clear(move, size);
    for (int j = 0; j < size; j++)
        move[j] = point[start + j] - f->origin[start + j];
    for (int i = 0, at = start; i < size; i++, at++) {
        const double change = ss_array_dot(ss_symmetric_row(&f->hessian, i), move, size);
        out[at] = f->field_at_origin[at] + (at < domain->side[SS_Y].start ? change : -change);
    }
    ss_may_continue(f->function->context->interrupt, (double)size * size);
}

void ss_one_lane_field(ss_one_lane *f, const double *point, ss_side first, double *out)
{
    ss_array_clear(out, f->function->context->domain.size);
    if (f->origin) {
        field_by_hessian(f, point, out);
        return;
    }
    for (int k = 0; goes_on(f, k); k++) {
        SS_SCRATCH(scratch);
        summand s = f->summands == 1 ? f->only : summand_of(f, k, &scratch);
        add_field(&s, point_of(&s, point), first, out);
    }
}

void ss_one_lane_hessian(ss_one_lane *f, const double *point, ss_coordinates varying,
                         ss_spacing spacing, ss_symmetric *matrix)
{
    const int skipped = varying.start - f->varying.start;
    for (int i = 0; f->hessian.entry && i < varying.size; i++)
        memcpy(ss_symmetric_row(matrix, i), ss_symmetric_row(&f->hessian, skipped + i) + skipped,
               varying.size * sizeof(double));
    if (f->hessian.entry)
        return;
    ss_array_clear(matrix->entry, matrix->stride * matrix->stride);
    for (int k = 0; goes_on(f, k); k++) {
        SS_SCRATCH(scratch);
        summand s = f->summands == 1 ? f->only : summand_of(f, k, &scratch);
        add_hessian(&s, point_of(&s, point), varying, spacing, matrix);
    }
}

/* Differences of an affine field are exact, and lose the fewest digits far apart. A linear model
 * still takes its field from the rows, whose rounding does not stray from their span. */
static void keep_hessian(ss_one_lane *f, const double *point, ss_arena *arena)
{
    const int size = f->function->context->domain.size;
    ss_symmetric hessian = ss_symmetric_new(f->varying.size, arena);
    ss_one_lane_hessian(f, point, f->varying, (ss_spacing){0x1p30, 1, INFINITY}, &hessian);
    f->hessian = hessian;
    if (f->only.linear)
        return;
    for (int i = 0; i < hessian.size; i++)
        for (int j = 0; j < i; j++)
            ss_symmetric_row(&hessian, i)[j] = ss_symmetric_row(&hessian, j)[i];
    f->field_at_origin = ss_array_new(size, arena);
    ss_one_lane_field(f, point, SS_X, f->field_at_origin);
    f->origin = ss_arena_copy(arena, point, size, sizeof *point);
}

ss_one_lane *ss_one_lane_new(ss_function *function, int lane, ss_side first, ss_side last,
                             const double *point, ss_arena *arena)
{
    const ss_context *context = function->context;
    const int size = context->domain.size;
    ss_one_lane *f = SS_NEW(arena, ss_one_lane, 1);
    *f = (ss_one_lane){function,
                       lane,
                       function->term ? function->terms : 1,
                       ss_coordinates_of(&context->domain, first, last),
                       .point = ss_array_new(size, arena),
                       .at = SS_NEW(arena, ss_lanes, size),
                       .field = SS_NEW(arena, ss_lanes, size),
                       .scratch = SS_NEW(arena, ss_lanes, context->domain.dim)};
    if (f->summands == 1)
        f->only = summand_of(f, 0, arena);
    if (ss_has_affine_field(context->instance))
        keep_hessian(f, point, arena);
    return f;
}
