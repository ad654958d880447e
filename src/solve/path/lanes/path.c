/* One number t softens everything. With R the length of the point and G a slope of f, kinks and
 * walls are about t R wide, and the ridge is about t G/R. Once the kinks and walls that hold the
 * solution are the only ones in reach, the path is smooth in t, and nearly straight. */
#include "solve/path/lanes/path.h"

#include "base/lanes/vectors.h"
#include "base/numbers.h"
#include "solve/path/lanes/stage.h"

enum { MOST_STEPS = 600 };

/* It ends between the last two. A corner of the path may lie anywhere before them. */
static const double FIRST_T = 1, FIRST_T_IF_AFFINE = 1e-4, LATE_T = 1e-7, LAST_T = 1e-14;

/* Of t from stage to stage; the second follows a stage that one step has solved. */
static const double SHRINK = 0.1, FAST_SHRINK = 0.01;

/* As shares of t R and t G/R. A larger ridge would drag the point across kinks that are too narrow
 * for Newton's method. */
static const double WALL_WIDTH = 0.1, RIDGE = 0.1;

static const double DECREMENT = 1e-6;             /* that ends a stage, as a share of t G R */
static const double FIELD_ROUNDING = 1e-15;       /* as a share of G */
static const double GOAL = 1e-12, SETTLED = 1e-6; /* errors, as shares of R */

typedef struct {
    const ss_vi *vi;
    ss_stage *stage;
    ss_coordinates varying;
    double t, length, slope, row_norm; /* t, R, G, and how much longer than w a score may be */

    int known;                                 /* stages solved at this length */
    double last_t;                             /* of the latest of those */
    double *point, *last, *limit, *next_limit; /* all whole */
    double error;                              /* of the limit */

    double *best, best_error, best_ridge;
    bool is_held;
} follower;

static double distance(const follower *p, const double *a, const double *b)
{
    return ss_distance_between(a + p->varying.start, b + p->varying.start, p->varying.size);
}

static double norm_of_point(const follower *p)
{
    return ss_length(p->point + p->varying.start, p->varying.size);
}

static void copy(const follower *p, double *out, const double *from)
{
    ss_array_copy(out, from, ss_vi_domain(p->vi)->size);
}

static ss_softening softening_of(const follower *p)
{
    const double wall = WALL_WIDTH * p->t * p->length;
    return (ss_softening){p->t * p->length * p->row_norm,
                          RIDGE * p->t * p->slope / p->length,
                          {wall, p->slope / wall},
                          p->length};
}

/* How far rounding can push the point where only the ridge holds it. */
static double noise(const follower *p)
{
    return FIELD_ROUNDING * p->slope / softening_of(p).ridge;
}

/* The start may be stationary by chance, so a point beside it counts too. */
static void find_scales(follower *p)
{
    const ss_rows *rows = p->vi->function->context->instance->shape.rows;
    p->row_norm = rows && p->vi->function->context->instance->problem->kernels->linear
                      ? fmax(rows->largest_norm, 1)
                      : 1;
    p->length = fmax(2 * norm_of_point(p), 1 / p->row_norm);
    copy(p, p->last, p->point);
    for (int j = p->varying.start; j < p->varying.start + p->varying.size; j++)
        p->last[j] += 0.1 * p->length / p->varying.size * ss_scattered_sign(j);
    p->slope = fmax(ss_stage_slope(p->stage, p->point), ss_stage_slope(p->stage, p->last));
    p->slope = p->slope > 0 ? p->slope : 1;
}

/* Along the line through the last two stages, to t = 0. */
static void extrapolate(follower *p, ss_stage_end end)
{
    const double ahead = p->known > 0 ? p->t / (p->last_t - p->t) : 0;
    for (int j = 0; j < ss_vi_domain(p->vi)->size; j++)
        p->next_limit[j] = p->point[j] + ahead * (p->point[j] - p->last[j]);
    p->error = p->known > 1 ? distance(p, p->next_limit, p->limit) + 2 * end.error : INFINITY;
    copy(p, p->limit, p->next_limit);
    copy(p, p->last, p->point);
    p->last_t = p->t;
    p->known++;
}

/* A later stage that rounding cannot explain shows that the path had a corner still to come. */
static void keep_if_best(follower *p, ss_stage_end end)
{
    if (end.has_converged)
        p->best_error =
            fmax(p->best_error, distance(p, p->limit, p->best) - noise(p) - 2 * end.error);
    if (!end.has_converged || !(p->error <= p->best_error))
        return;
    copy(p, p->best, p->limit);
    p->best_error = p->error;
    p->best_ridge = softening_of(p).ridge;
    p->is_held = end.is_held;
}

static bool is_finished(const follower *p, ss_stage_end end, double earlier_error)
{
    if (!end.has_converged)
        return true;
    const bool is_noise = p->error <= noise(p) && p->error > earlier_error / 3;
    return p->t <= 2 * LATE_T && (p->error <= GOAL * p->length || is_noise);
}

static void move_on(follower *p, double shrink)
{
    p->t *= shrink;
    for (int j = 0; j < ss_vi_domain(p->vi)->size; j++)
        p->point[j] = p->limit[j] + shrink * (p->last[j] - p->limit[j]);
}

static void follow(follower *p)
{
    const ss_interrupt *interrupt = p->vi->function->context->interrupt;
    for (int steps = 0; steps < MOST_STEPS && p->t >= LAST_T && !interrupt->stopped;) {
        const ss_stage_end end =
            ss_solve_stage(p->stage, softening_of(p), DECREMENT * p->t * p->slope * p->length);
        steps += end.steps;
        if (norm_of_point(p) > 2 * p->length) {
            p->length = 2 * norm_of_point(p);
            p->known = 0;
            p->best_error = INFINITY;
            continue;
        }
        const double earlier_error = p->error;
        extrapolate(p, end);
        keep_if_best(p, end);
        if (is_finished(p, end, earlier_error))
            return;
        move_on(p, end.steps == 1 && p->known > 1 ? FAST_SHRINK : SHRINK);
    }
}

/* f is no steeper between the best point and the solution than it is around them. */
static double value_error(const follower *p, double error)
{
    const double ridge_bias = p->best_ridge * p->length * error;
    return ridge_bias +
           error * (ss_stage_slope(p->stage, p->best) + ss_stage_slope(p->stage, p->last));
}

static void solve_lane(const ss_vi *vi, int lane, ss_lanes *point, ss_certificate *c)
{
    SS_SCRATCH(arena);
    const int size = ss_vi_domain(vi)->size;
    follower p = {vi, .varying = ss_vi_coordinates(vi),
                  .t = ss_vi_is_affine(vi) ? FIRST_T_IF_AFFINE : FIRST_T, .error = INFINITY,
                  .best_error = INFINITY};
    double **points[] = {&p.point, &p.last, &p.limit, &p.next_limit, &p.best};
    for (int k = 0; k < SS_COUNT(points); k++)
        ss_get_lane(*points[k] = ss_array_new(size, &arena), point, lane, size);
    p.stage = ss_stage_new(vi, lane, p.point, &arena);
    find_scales(&p);
    follow(&p);
    ss_set_lane(point, lane, p.best, size);
    if (!isfinite(p.best_error))
        return;
    const double error = p.best_error + FIELD_ROUNDING * p.length;
    c->point_error[lane] = error;
    c->value_error[lane] = value_error(&p, error);
    c->residual[lane] = error * p.slope / p.length;
    c->held[lane] = -p.is_held;
    c->settled[lane] = -(error <= SETTLED * p.length);
}

ss_certificate ss_follow_path(const ss_vi *vi, ss_mask lanes, ss_lanes *point)
{
    ss_certificate c = ss_no_certificate();
    if (!vi->centre)
        ss_vi_go_to_origin(vi, lanes, point);
    for (int lane = 0; lane < SS_WIDTH; lane++)
        if (lanes[lane])
            solve_lane(vi, lane, point, &c);
    ss_vi_project(vi, point);
    c.is_estimate = lanes;
    return c;
}
