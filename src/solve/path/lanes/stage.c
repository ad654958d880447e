/* A saddle point is the minimum of the sup over y. Newton's step on that sup is the step on both
 * sides, and the line search solves for y again at each trial. So every search is on a convex
 * function, which no merit function of the field would give. */
#include "solve/path/lanes/stage.h"

#include "base/lanes/vectors.h"
#include "base/numbers.h"
#include "cell/curvature.h"
#include "margin/line_search.h"

enum { MOST_SMALL_STEPS = 12 }; /* after which it is rounding that keeps them from ending */
enum { MOST_STEPS = 60 };       /* and one more for every two coordinates */

/* Each diagonal entry grows by this share, so that rounding leaves the matrix definite. */
static const double DAMPING = 1e-14;

/* The damping's share of a pivot that is worth a look, and of a direction that counts as damped. */
static const double DAMPED_PIVOT = 1e-4, DAMPED_DIRECTION = 0.7;
enum { FILTERINGS = 4 };

/* Of differences: as a share of a number, and of the kinks' width. */
static const double SPACING = 1e-5, SPACING_AT_KINKS = 1.0 / 256;

/* As shares of a step's decrement: the slope that ends its search, and what a sup may fall short.
 */
static const double FLAT_SLOPE = 0.2, INNER_SHORTFALL = 1e-2;

/* A stage that is slow is searching for its kinks, and only an exact search ends on one. */
enum { SLOW_STEPS = 15 };
static const double FLAT_SLOPE_IF_SLOW = 1e-3;

static const double NEGLIGIBLE = 1e-6; /* slope, as a share of the decrement that is enough */

/* Where only the ridge acts, a step is long, and ends at the first kink that it meets. Many lie
 * just out of reach, and each would cost a step. So a step that is cut to this share goes on into
 * them. */
static const double CUT_SHORT = 1e-2, SHORTER = 0.9; /* each time, lest it cycle */

/* Newton's method on the sides from `side` on. */
typedef struct {
    ss_stage *stage;
    ss_side side;
    ss_coordinates varying;
    ss_symmetric matrix;
    double *start, *step; /* of the line search, in the varying coordinates */
    double *damping;      /* of each diagonal entry, where that exceeds the ridge */
    double inner_enough;
} descent;

struct ss_stage {
    const ss_vi *vi;
    ss_one_lane *f;
    ss_blocks blocks;
    ss_softening softening;
    double multiplier[SS_MOST_BLOCKS]; /* of the sum on a simplex */
    double *point, *field, *centre;
    bool is_held, has_failed; /* the latter in a sup */
    descent levels[SS_SIDES];
};

static void set_width(const ss_stage *s, double width)
{
    ss_smoothing *smoothing = s->vi->function->context->instance->shape.smoothing;
    if (smoothing)
        smoothing->width = width;
}

static double ridge_on(const ss_stage *s, ss_side side)
{
    return s->softening.side[side].ridge + s->vi->function->ridge + s->vi->pull[side];
}

static void take_field(ss_stage *s, const double *point, ss_side first)
{
    ss_one_lane_field(s->f, point, first, s->field);
    s->is_held = false;
    for (const ss_block *b = s->blocks.block; b < s->blocks.block + s->blocks.count; b++) {
        for (int j = b->start; j < b->end; j++)
            s->field[j] += ridge_on(s, b->side) * point[j] - s->vi->pull[b->side] * s->centre[j];
        if (s->softening.side[b->side].walls.stiffness > 0)
            s->is_held |= ss_add_wall_forces(s->softening.side[b->side].walls, b,
                                             s->multiplier[b - s->blocks.block], point, s->field);
    }
}

static void factor_hessian(descent *l)
{
    const ss_stage *s = l->stage;
    const ss_context *context = s->vi->function->context;
    const ss_shape *shape = &context->instance->shape;
    const ss_spacing spacing = {SPACING, s->softening.length / sqrt(l->varying.size),
                                shape->smoothing && !ss_is_smooth(shape)
                                    ? SPACING_AT_KINKS * s->softening.width
                                    : INFINITY};
    ss_one_lane_hessian(s->f, s->point, l->varying, spacing, &l->matrix);
    for (const ss_block *b = s->blocks.block; b < s->blocks.block + s->blocks.count; b++) {
        if (b->side < l->side)
            continue;
        ss_add_wall_stiffness(s->softening.side[b->side].walls, b, s->point, l->varying.start,
                              &l->matrix);
        for (int j = b->start - l->varying.start; j < b->end - l->varying.start; j++) {
            double *entry = ss_symmetric_row(&l->matrix, j) + j;
            l->damping[j] =
                DAMPING * fabs(*entry) > ridge_on(s, b->side) ? DAMPING * fabs(*entry) : 0;
            *entry += (b->side == SS_X ? 1 : -1) * fmax(ridge_on(s, b->side), l->damping[j]);
        }
    }
    if (ss_may_continue(context->interrupt, pow(l->varying.size, 3) / 6))
        ss_symmetric_factor(&l->matrix);
}

/* From the last field and the last factor. */
static void find_step(const descent *l)
{
    ss_array_clear(l->step, l->varying.size);
    for (int j = 0; j < l->varying.size; j++)
        l->step[j] = (j < l->matrix.positive ? -1 : 1) * l->stage->field[l->varying.start + j];
    ss_symmetric_solve(&l->matrix, l->step);
}

static double slope_along_step(const descent *l)
{
    const int size = ss_vi_domain(l->stage->vi)->side[l->side].size;
    return ss_inner_product(l->stage->field + l->varying.start, l->step, size);
}

static ss_stage_end descend(descent *l, double enough);

static void respond_and_take_field(const descent *l)
{
    ss_stage *s = l->stage;
    if (l->side < s->vi->last && !s->has_failed)
        s->has_failed = !descend(&s->levels[SS_Y], l->inner_enough).has_converged;
    take_field(s, s->point, l->side);
}

static double slope_at(void *context, double t)
{
    const descent *l = context;
    for (int j = 0; j < l->varying.size; j++)
        l->stage->point[l->varying.start + j] = l->start[j] + t * l->step[j];
    respond_and_take_field(l);
    return slope_along_step(l);
}

static ss_stage_end descend(descent *l, double enough)
{
    ss_stage *s = l->stage;
    ss_stage_end end = {0};
    int small_steps = 0;
    const bool is_piecewise =
        s->vi->function->context->instance->shape.smoothing || ss_vi_is_affine(s->vi);
    double least_move = is_piecewise ? s->softening.side[l->side].reach : 0;
    l->inner_enough = INNER_SHORTFALL * enough;
    respond_and_take_field(l);
    while (!end.has_converged && end.steps++ < MOST_STEPS + l->varying.size / 2 && !s->has_failed &&
           !s->vi->function->context->interrupt->stopped) {
        factor_hessian(l);
        find_step(l);
        const double decrement = -slope_along_step(l), length = ss_length(l->step, l->varying.size);
        if (!isfinite(length) || decrement < -enough)
            break;
        l->inner_enough = INNER_SHORTFALL * fmax(decrement, enough);
        memcpy(l->start, s->point + l->varying.start, l->varying.size * sizeof *l->start);
        const double flat = (end.steps < SLOW_STEPS ? FLAT_SLOPE : FLAT_SLOPE_IF_SLOW) *
                            fmax(decrement, NEGLIGIBLE * enough);
        double t = ss_search_line(slope_at, l, -fabs(decrement), flat);
        if (t < CUT_SHORT && t * length < least_move) {
            slope_at(l, t = fmin(least_move / length, 1 - CUT_SHORT));
            least_move *= SHORTER;
        }
        small_steps = decrement <= enough ? small_steps + 1 : 0;
        end.error = small_steps > MOST_SMALL_STEPS / 2 ? end.error + t * length : 0;
        const bool is_last =
            t == 1 &&
            decrement <= (length > s->softening.side[l->side].reach ? NEGLIGIBLE : 1) * enough;
        end.has_converged = (is_last || small_steps == MOST_SMALL_STEPS) && !s->has_failed;
    }
    return end;
}

/* Multiplies by the damping and divides by the matrix, which keeps only the directions where the
 * damping is all that there is. Returns the share of a unit vector that is left outside the basis.
 */
static double keep_damped(const descent *l, double *const *basis, int count, double *v)
{
    const int size = l->varying.size;
    for (int j = 0; j < size; j++)
        v[j] *= j < l->matrix.positive ? l->damping[j] : -l->damping[j];
    ss_symmetric_solve(&l->matrix, v);
    for (int k = 0; k < count; k++)
        ss_array_add(v, v, -ss_array_dot(v, basis[k], size), basis[k], size);
    const double norm = ss_array_norm(v, size);
    for (int j = 0; j < size; j++)
        v[j] /= norm;
    return norm;
}

/* Leaves in l->start the point's projection on those directions. Each shows in a pivot. */
static double project_on_damped(const descent *l)
{
    SS_SCRATCH(scratch);
    const int size = l->varying.size;
    double **basis = SS_NEW(&scratch, double *, size);
    ss_array_clear(l->start, size);
    for (int j = 0, count = 0; j < size; j++) {
        if (l->damping[j] * pow(l->matrix.inverse_pivot[j], 2) < DAMPED_PIVOT)
            continue;
        double *v = basis[count] = ss_array_new(size, &scratch), kept = 0;
        v[j] = 1;
        for (int round = 0; round < FILTERINGS; round++)
            kept = keep_damped(l, basis, count, v);
        if (!(kept > DAMPED_DIRECTION))
            continue;
        const double along = ss_inner_product(v, l->stage->point + l->varying.start, size);
        ss_array_add(l->start, l->start, along, basis[count++], size);
    }
    return ss_array_norm(l->start, size);
}

static ss_stage_end solve(descent *l, double enough)
{
    ss_stage_end end = descend(l, enough);
    end.is_held = l->stage->is_held;
    end.unheld = project_on_damped(l);
    find_step(l);
    end.error += ss_length(l->step, l->varying.size);
    return end;
}

ss_stage_end ss_solve_stage(ss_stage *s, ss_softening softening, double enough, double drift)
{
    descent *l = &s->levels[s->vi->first];
    s->softening = softening;
    s->has_failed = false;
    set_width(s, softening.width);
    ss_stage_end end = solve(l, enough);
    if (end.has_converged && end.unheld > 0 && end.unheld < drift) {
        const int steps = end.steps;
        for (int j = 0; j < l->varying.size; j++)
            s->point[l->varying.start + j] -= l->start[j];
        end = solve(l, enough);
        end.steps += steps;
    }
    set_width(s, 0);
    for (int b = 0; b < s->blocks.count && end.has_converged; b++)
        s->multiplier[b] += ss_force_on_sum(softening.side[s->blocks.block[b].side].walls,
                                            &s->blocks.block[b], s->point);
    return end;
}

const double *ss_stage_field(ss_stage *s, const double *point, double width)
{
    s->softening = (ss_softening){0};
    set_width(s, width);
    take_field(s, point, s->vi->first);
    set_width(s, 0);
    return s->field;
}

ss_stage *ss_stage_new(const ss_vi *vi, int lane, double *point, ss_arena *arena)
{
    const ss_domain *domain = ss_vi_domain(vi);
    ss_stage *s = SS_NEW(arena, ss_stage, 1);
    *s = (ss_stage){vi, ss_one_lane_new(vi->function, lane, vi->first, vi->last, point, arena),
                    .point = point, .field = ss_array_new(domain->size, arena),
                    .centre = ss_array_new(domain->size, arena)};
    ss_vi_blocks(vi, &s->blocks);
    if (vi->centre)
        ss_get_lane(s->centre, vi->centre, lane, domain->size);
    for (ss_side side = vi->first; side <= vi->last; side++) {
        const ss_coordinates varying = ss_coordinates_of(domain, side, vi->last);
        s->levels[side] = (descent){s,
                                    side,
                                    varying,
                                    ss_symmetric_new(varying.size, arena),
                                    ss_array_new(varying.size, arena),
                                    ss_array_new(varying.size, arena),
                                    .damping = ss_array_new(varying.size, arena)};
        s->levels[side].matrix.positive = side == SS_X ? domain->side[SS_X].size : 0;
    }
    return s;
}
