/* Path following, for convex-concave problems of up to a few thousand coordinates that are
 * ill-conditioned, have many solutions, or have the kinks of kinks.h. Newton's method solves a
 * softened problem, the softening shrinks, and the solutions are extrapolated to where it vanishes.
 * That is the solution of least norm. Its bounds are estimates, from how the extrapolations agree.
 *
 * One number t softens everything. With R the length of the point and G a slope of f, kinks and
 * walls are about t R wide, and the ridge is about t G/R. Once the kinks and walls that hold the
 * solution are the only ones in reach, the path is smooth in t, and nearly straight. */
#include "solve/lanes/methods.h"

#include "base/lanes/vectors.h"
#include "base/numbers.h"
#include "cell/curvature.h"
#include "solve/path/lanes/stage.h"

enum { MOST_STEPS = 600, MOST_FAILURES = 2 }; /* and three steps for each coordinate */

/* The first width is sought among this many powers of ten, until it changes this share of the
 * slope. */
enum { MOST_POWERS = 12 };
static const double FELT = 0.1;

/* It ends between the last two. A corner of the path may lie anywhere before them. */
static const double FIRST_T = 1, FIRST_T_IF_AFFINE = 1e-4, LATE_T = 1e-7, LAST_T = 1e-14;

/* Of t from stage to stage; the second follows a stage that one step has solved. */
static const double SHRINK = 0.1, FAST_SHRINK = 0.01;

/* Kinks that widened in step with the point could drive it outwards for ever. */
static const double SHRINK_ON_GROWTH = 0.3;

/* As shares of t R and t G/R. A larger ridge would drag the point across kinks that are too narrow
 * for Newton's method. */
static const double WALL_WIDTH = 0.1, RIDGE = 0.1, REACH = 4;

/* The ridge on y is what rounds the kinks of the sup over y, so it is wider, as the kinks are. */
static const double SUP_RIDGE = 10;

static const double STIFFEST_SUM = 1e11; /* over the ridge */

static const double LEEWAY = 4; /* of R */
static const double NOISE_MARGIN = 10, SAFETY = 4;
static const double DECREMENT = 1e-6;       /* that ends a stage, as a share of t G R */
static const double FIELD_ROUNDING = 1e-15; /* as a share of G */
static const double GOAL = 1e-12, GOAL_IF_DAMPED = 1e-9,
                    SETTLED = 1e-6; /* errors, as shares of R */

static const double BESIDE = 0.1; /* the start, as a share of R */

/* On a flat tail the point creeps on without end, so a larger error says nothing of the rest. */
static const double CONVERGED = 1e-5;

typedef struct {
    const ss_vi *vi;
    ss_stage *stage;
    ss_coordinates varying;
    double t, length, slope, row_norm; /* t, R, G, and how much longer than w a score may be */

    bool keeps_width; /* when R grows, since the width is known to be enough */
    int failures;
    double *point, *spare; /* whole, as are all points here */

    int known;     /* stages solved at this length */
    double last_t; /* of the latest of those */
    double *last, *limit;
    double error; /* of the limit */
    double drift; /* of the point since the ridge was hidden, which may have left the least norm */
    double noise, last_leftover;

    double *best, best_error, best_ridge;
    bool is_held;
} follower;

static const ss_shape *shape_of(const follower *p)
{
    return &p->vi->function->context->instance->shape;
}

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

static double ridge_of(const follower *p)
{
    return RIDGE * p->t * p->slope / p->length;
}

/* A side whose set is small beside R is measured in its own radius. */
static ss_softening softening_of(const follower *p)
{
    ss_softening s = {p->t * p->length * p->row_norm, .length = p->length};
    for (ss_side side = p->vi->first; side <= p->vi->last; side++) {
        const double length = fmin(p->length, 2 * ss_vi_domain(p->vi)->side[side].radius);
        const double ratio = p->length / length, wall = WALL_WIDTH * p->t * length;
        s.side[side].ridge =
            ridge_of(p) * ratio * ratio * (side > p->vi->first ? p->row_norm * SUP_RIDGE : 1);
        const double stiffness = ratio * p->slope / wall;
        s.side[side].walls =
            (ss_walls){wall, stiffness, fmin(stiffness, STIFFEST_SUM * s.side[side].ridge)};
        s.side[side].reach = REACH * p->t * length;
    }
    return s;
}

/* How far rounding moves the point: at most its share of the field over the ridge, and no further
 * than the steps that stages leave over would show. */
static void note_noise(follower *p, ss_stage_end end)
{
    p->noise = fmin(FIELD_ROUNDING * p->slope / ridge_of(p),
                    NOISE_MARGIN * (end.error + p->last_leftover));
    p->last_leftover = end.error;
}

static double slope_at(const follower *p, const double *point)
{
    return ss_length(ss_stage_field(p->stage, point, 0) + p->varying.start, p->varying.size);
}

/* The least width at which the kinks are felt at the start, or 0 if they never are. */
static double width_in_reach(const follower *p)
{
    copy(p, p->spare, ss_stage_field(p->stage, p->point, 0));
    for (int power = 0; shape_of(p)->smoothing && power < MOST_POWERS; power++) {
        const double width = pow(10, power) * p->length * p->row_norm;
        if (distance(p, ss_stage_field(p->stage, p->point, width), p->spare) > FELT * p->slope)
            return width;
    }
    return 0;
}

/* The start may be stationary by chance, so a point beside it counts too. */
static void find_scales(follower *p)
{
    const bool has_scores = p->vi->function->context->instance->problem->kernels->linear;
    p->row_norm = has_scores ? fmax(shape_of(p)->rows->largest_norm, 1) : 1;
    p->length = fmax(2 * norm_of_point(p), 1 / p->row_norm);
    copy(p, p->spare, p->point);
    for (int j = p->varying.start; j < p->varying.start + p->varying.size; j++)
        p->spare[j] += BESIDE * p->length / p->varying.size * ss_scattered_sign(j);
    p->slope = fmax(slope_at(p, p->point), slope_at(p, p->spare));
    p->slope = p->slope > 0 ? p->slope : 1;
    const double width = width_in_reach(p);
    p->keeps_width = width > 0;
    p->length = fmax(p->length, width / p->row_norm);
}

/* Along the line through the last two stages, to t = 0. */
static void extrapolate(follower *p, ss_stage_end end)
{
    if (end.unheld > 0 && p->known > 0)
        p->drift += distance(p, p->point, p->last) + end.error;
    const double ahead = p->known > 0 ? p->t / (p->last_t - p->t) : 0;
    for (int j = 0; j < ss_vi_domain(p->vi)->size; j++)
        p->spare[j] = p->point[j] + ahead * (p->point[j] - p->last[j]);
    p->error = p->known > 1 ? distance(p, p->spare, p->limit) + 2 * end.error : INFINITY;
    copy(p, p->limit, p->spare);
    copy(p, p->last, p->point);
    p->last_t = p->t;
    p->known++;
}

static double flat_error(const follower *p, ss_stage_end end)
{
    return SAFETY * fmin(p->drift, end.unheld);
}

/* A later stage that rounding cannot explain shows that the path had a corner still to come. */
static void keep_if_best(follower *p, ss_stage_end end)
{
    if (end.has_converged)
        p->best_error =
            fmax(p->best_error, distance(p, p->limit, p->best) - p->noise - 2 * end.error);
    if (!end.has_converged || !(p->error + flat_error(p, end) <= p->best_error))
        return;
    copy(p, p->best, p->limit);
    p->best_error = p->error + flat_error(p, end);
    p->best_ridge = ridge_of(p);
    p->is_held = end.is_held;
}

static bool is_finished(const follower *p, ss_stage_end end, double earlier_error)
{
    if (!end.has_converged)
        return p->failures == MOST_FAILURES || p->best_error <= SETTLED * p->length ||
               !(shape_of(p)->smoothing || ss_is_smooth(shape_of(p)));
    if (end.unheld > 0 && p->best_error <= GOAL_IF_DAMPED * p->length)
        return true;
    const bool is_noise = p->error <= p->noise && p->error > earlier_error / 3;
    return p->t <= 2 * LATE_T && (p->error <= GOAL * p->length + flat_error(p, end) || is_noise);
}

static void move_on(follower *p, double shrink)
{
    p->t *= shrink;
    for (int j = 0; j < ss_vi_domain(p->vi)->size; j++)
        p->point[j] = p->limit[j] + shrink * (p->last[j] - p->limit[j]);
}

/* Starts the path anew if the point has come to be much longer or shorter than R. */
static bool rescales(follower *p)
{
    const double norm = norm_of_point(p), length = fmax(2 * norm, 1 / p->row_norm);
    if (length < LEEWAY * p->length && LEEWAY * length > p->length)
        return false;
    p->t *= p->keeps_width ? p->length / length : length > p->length ? SHRINK_ON_GROWTH : 1;
    p->length = length;
    p->known = 0;
    p->best_error = INFINITY;
    return true;
}

static void follow(follower *p)
{
    const ss_interrupt *interrupt = p->vi->function->context->interrupt;
    for (int steps = 0;
         steps < MOST_STEPS + 3 * p->varying.size && p->t >= LAST_T && !interrupt->stopped;) {
        const ss_stage_end end =
            ss_solve_stage(p->stage, softening_of(p), DECREMENT * p->t * p->slope * p->length,
                           p->drift + distance(p, p->point, p->last));
        steps += end.steps;
        p->failures += !end.has_converged;
        if (end.has_converged && rescales(p))
            continue;
        const double earlier_error = p->error;
        extrapolate(p, end);
        note_noise(p, end);
        keep_if_best(p, end);
        if (is_finished(p, end, earlier_error))
            return;
        move_on(p, end.steps == 1 && p->known > 1 ? FAST_SHRINK : SHRINK);
    }
}

/* By convexity. The sup over y may be as steep as f is anywhere. */
static double value_error(const follower *p, double error)
{
    const double of_sup = p->vi->first == p->vi->last ? 0 : p->slope;
    return error * (slope_at(p, p->best) + p->best_ridge * p->length + of_sup);
}

static void solve_lane(const ss_vi *vi, int lane, ss_lanes *point, ss_certificate *c)
{
    SS_SCRATCH(arena);
    const int size = ss_vi_domain(vi)->size;
    follower p = {vi, .varying = ss_vi_coordinates(vi),
                  .t = ss_vi_is_affine(vi) ? FIRST_T_IF_AFFINE : FIRST_T, .error = INFINITY,
                  .best_error = INFINITY};
    double **points[] = {&p.point, &p.spare, &p.last, &p.limit, &p.best};
    for (int k = 0; k < SS_COUNT(points); k++)
        ss_get_lane(*points[k] = ss_array_new(size, &arena), point, lane, size);
    p.stage = ss_stage_new(vi, lane, p.point, &arena);
    find_scales(&p);
    follow(&p);
    ss_set_lane(point, lane, p.best, size);
    if (!isfinite(p.best_error))
        return;
    const double error = p.best_error + FIELD_ROUNDING * p.length;
    /* What the sups over y leave is noise, in which two stages can agree by chance. */
    const double margin = vi->first == vi->last ? 1 : SAFETY;
    c->point_error[lane] = error <= CONVERGED * p.length ? margin * error : INFINITY;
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
