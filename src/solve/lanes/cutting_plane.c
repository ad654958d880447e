/* The solver for convex-concave problems with kinks: the analytic-centre cutting-plane method. It
 * needs only some subgradient at each point, and its pace depends on nothing but the size.
 *
 * A subgradient g at p leaves the solution in the half-space <g, s - p> <= 0. The next is taken at
 * the analytic centre of the polytope of such cuts (Goffin and Vial, 2002).
 *
 * At that centre, the cuts weighted by their inverse slacks sum to 0. So those weights are an
 * accuracy certificate (Nemirovski, Onn and Rothblum, 2010): the weighted mean of the points has
 * the weighted mean of the subgradients as its residual. That holds for any weights, so the bounds
 * do not rest on the polytope, nor on the rounding in it.
 *
 * Across a kink the polytope ends up 1e8 times thinner than along it. So it is kept in a frame in
 * which it is round: s = centre + frame u, and each cut reads <row, u> <= 1. */
#include "solve/lanes/methods.h"

#include "base/lanes/vectors.h"
#include "solve/lanes/face.h"

#include <float.h>

/* Near 0 doubles have digits without end, and the polytope would shrink for ever. */
static const double LEAST_SCALE = 1e-6;

static const double UNBOUNDED_WIDTH = 1e4; /* of the first box, over the size of the point */

/* Times the rounding: a bound that cannot be bettered, and a slack that rounding may explain. */
static const double AT_ROUNDING = 4, NEAR_ROUNDING = 1e3;

typedef struct {
    const ss_vi *vi;
    ss_face face;
    int start, size; /* of the coordinates, within a point */
    int rank;        /* of the frame, which stays within the simplices' planes */
    int cuts;
    ss_lanes *centre, *frame;        /* size by rank */
    ss_lanes *rows;                  /* cuts by rank */
    ss_lanes *weight;                /* row = weight frame' g; 0 for a side of the first box */
    ss_lanes *points, *subgradients; /* cuts by size */
    ss_lanes *query, *field, *matrix, *step, *row, *mean_subgradient;
} polytope;

static ss_lanes *row_of(const polytope *p, int cut)
{
    return p->rows + (size_t)cut * p->rank;
}

/* A box of this half-width around the centre. The other cuts start as 0 <= 1. */
static void start_with_box(polytope *p, ss_lanes distance)
{
    ss_lanes unbounded = UNBOUNDED_WIDTH * (1 + ss_norm(p->centre, p->size));
    for (int b = 0, k = 0; b < p->face.blocks.count; b++) {
        const ss_block *block = &p->face.blocks.block[b];
        double diameter = 2 * ss_vi_domain(p->vi)->side[block->side].radius;
        ss_lanes width = ss_min(distance, diameter);
        width = 2 * ss_select(ss_is_finite(width), width, unbounded);
        bool simplex = block->part->set == SS_SIMPLEX;
        for (int j = block->start - p->start, end = block->end - p->start - simplex; j < end;
             j++, k++) {
            p->frame[j * p->rank + k] = width * M_SQRT1_2;
            if (simplex)
                p->frame[end * p->rank + k] = -width * M_SQRT1_2;
            row_of(p, 2 * k)[k] = ss_all(M_SQRT1_2);
            row_of(p, 2 * k + 1)[k] = ss_all(-M_SQRT1_2);
        }
    }
}

/* Takes the residual at the feasible point nearest the centre. It is a subgradient of f restricted
 * to the set, and its cut leaves out the centre even if that is not feasible. The way to the centre
 * is a normal too, and adding it keeps the polytope from staying wide outside the set. */
static bool take_subgradient(polytope *p)
{
    ss_assign(p->query + p->start, p->centre, p->size);
    ss_vi_project(p->vi, p->query);
    if (!ss_vi_field(p->vi, p->query, p->field))
        return false;
    ss_find_face(&p->face, p->field);
    const double pull = ss_vi_smoothness(p->vi);
    for (int j = 0, at = p->start; j < p->size; j++, at++)
        p->face.residual[at] += pull * (p->centre[j] - p->query[at]);
    return ss_may_continue(p->vi->function->context->interrupt, 4.0 * p->cuts * p->rank * p->rank);
}

/* Moves the centre by p->step, and scales each cut to a slack of 1 again. */
static void move_centre(const polytope *p)
{
    for (int j = 0; j < p->size; j++)
        p->centre[j] += ss_dot(p->frame + j * p->rank, p->step, p->rank);
    for (int i = 0; i < p->cuts; i++) {
        ss_lanes *row = row_of(p, i), per_slack = 1 / (1 - ss_dot(row, p->step, p->rank));
        for (int k = 0; k < p->rank; k++)
            row[k] *= per_slack;
        p->weight[i] *= per_slack;
    }
}

/* The shortest row is the cut that matters least. */
static ss_lanes least_useful_cut(const polytope *p)
{
    ss_lanes least = ss_all((double)INFINITY), cut = {0};
    for (int i = 0; i < p->cuts; i++) {
        ss_lanes leverage = ss_dot(row_of(p, i), row_of(p, i), p->rank);
        cut = ss_select(leverage < least, (double)i, cut);
        least = ss_min(least, leverage);
    }
    return cut;
}

/* The new cut goes through the centre, which first steps away from it within the unit ball. */
static void add_cut(const polytope *p)
{
    const ss_lanes *g = p->face.residual + p->start;
    ss_clear(p->row, p->rank);
    for (int j = 0; j < p->size; j++)
        ss_add_scaled(p->row, p->row, g[j], p->frame + j * p->rank, p->rank);
    ss_lanes norm = ss_norm(p->row, p->rank), cut = least_useful_cut(p), longest = {0};
    for (int i = 0; i < p->cuts; i++)
        longest = ss_max(longest, -ss_dot(row_of(p, i), p->row, p->rank) / norm);
    ss_lanes length = M_SQRT1_2 / ss_max(longest, 1.0), weight = 1 / (length * norm);
    for (int k = 0; k < p->rank; k++)
        p->step[k] = -length / norm * p->row[k];
    move_centre(p);
    for (int lane = 0; lane < SS_WIDTH; lane++) {
        int i = (int)cut[lane];
        p->weight[i][lane] = weight[lane];
        for (int k = 0; k < p->rank; k++)
            row_of(p, i)[k][lane] = weight[lane] * p->row[k][lane];
        for (int j = 0; j < p->size; j++) {
            p->points[i * p->size + j][lane] = p->query[p->start + j][lane];
            p->subgradients[i * p->size + j][lane] = g[j][lane];
        }
    }
}

/* The Cholesky factor L of the barrier's Hessian, with its diagonal inverted. */
static void factor_hessian(const polytope *p)
{
    int rank = p->rank;
    ss_clear(p->matrix, (size_t)rank * rank);
    for (int i = 0; i < p->cuts; i++)
        for (int k = 0; k < rank; k++)
            ss_add_scaled(p->matrix + k * rank, p->matrix + k * rank, row_of(p, i)[k], row_of(p, i),
                          k + 1);
    for (int k = 0; k < rank; k++) {
        ss_lanes *row = p->matrix + k * rank;
        for (int m = 0; m < k; m++)
            row[m] = (row[m] - ss_dot(row, p->matrix + m * rank, m)) * p->matrix[m * rank + m];
        row[k] = 1 / ss_sqrt(row[k] - ss_dot(row, row, k));
    }
}

/* Multiplies each of `count` rows by the inverse of L'. */
static void change_frame(const polytope *p, ss_lanes *rows, int count)
{
    for (int k = 0; k < p->rank; k++) {
        const ss_lanes *factor = p->matrix + k * p->rank;
        for (ss_lanes *row = rows; row < rows + count * p->rank; row += p->rank)
            row[k] = (row[k] - ss_dot(row, factor, k)) * factor[k];
    }
}

/* Makes the barrier's Hessian the identity, and leaves its Newton step in p->step. */
static void find_newton_step(const polytope *p)
{
    factor_hessian(p);
    change_frame(p, p->rows, p->cuts);
    change_frame(p, p->frame, p->size);
    ss_clear(p->step, p->rank);
    for (int i = 0; i < p->cuts; i++)
        ss_add_scaled(p->step, p->step, ss_all(-1.0), row_of(p, i), p->rank);
}

static void recentre(const polytope *p)
{
    find_newton_step(p);
    ss_lanes reach = {0};
    for (int i = 0; i < p->cuts; i++)
        reach = ss_max(reach, ss_dot(row_of(p, i), p->step, p->rank));
    ss_lanes share = 0.5 / ss_max(reach, 0.5);
    for (int k = 0; k < p->rank; k++)
        p->step[k] *= share;
    move_centre(p);
}

/* The dual estimate of a Newton step, which sums the cuts to 0 even off the exact centre. */
static void take_weights(const polytope *p, ss_lanes *weights)
{
    find_newton_step(p);
    ss_lanes total = {0};
    for (int i = 0; i < p->cuts; i++)
        total += weights[i] =
            p->weight[i] * ss_max(1 + ss_dot(row_of(p, i), p->step, p->rank), 0.0);
    for (int i = 0; i < p->cuts; i++)
        weights[i] /= total;
}

/* Leaves the weighted mean of the points in p->query. The slack allows for the rounding of those
 * points, which may put one on the wrong side of a kink. */
static ss_certificate certify(const polytope *p, ss_lanes *weights, ss_mask *near_rounding)
{
    ss_lanes *mean = p->query + p->start, *g = p->mean_subgradient;
    ss_lanes slack = {0}, rounding = {0}, terms = {0};
    take_weights(p, weights);
    for (int j = 0; j < p->size; j++) {
        ss_lanes offset = {0}, magnitude = {0};
        g[j] = ss_all(0.0);
        for (int i = 0, at = j; i < p->cuts; i++, at += p->size) {
            offset = ss_fma(weights[i], p->points[at] - p->centre[j], offset);
            g[j] = ss_fma(weights[i], p->subgradients[at], g[j]);
            magnitude = ss_fma(weights[i], ss_abs(p->subgradients[at]), magnitude);
        }
        for (int i = 0, at = j; i < p->cuts; i++, at += p->size)
            slack += weights[i] * p->subgradients[at] * (p->points[at] - p->centre[j] - offset);
        mean[j] = p->centre[j] + offset;
        rounding += DBL_EPSILON * magnitude * (ss_abs(mean[j]) + LEAST_SCALE);
        terms += magnitude;
    }
    terms += ss_vi_smoothness(p->vi) * ss_norm(mean, p->size);
    ss_residual residuals[SS_MOST_BLOCKS];
    for (int b = 0; b < p->face.blocks.count; b++) {
        const ss_block *block = &p->face.blocks.block[b];
        ss_lanes norm = ss_norm(g + block->start - p->start, block->part->size);
        residuals[b] = (ss_residual){.norm = norm + DBL_EPSILON * terms};
    }
    ss_certificate c = ss_certify(p->vi, &p->face.blocks, residuals, ss_max(slack, 0.0) + rounding);
    c.settled = ss_meets_goal(p->vi, &c) | (c.value_error <= AT_ROUNDING * rounding);
    *near_rounding = ~(slack > NEAR_ROUNDING * rounding);
    return c;
}

static polytope new_polytope(const ss_vi *vi, const ss_lanes *point, ss_arena *arena)
{
    ss_coordinates varying = ss_vi_coordinates(vi);
    polytope p = {vi, .start = varying.start, .size = varying.size, .rank = varying.size};
    ss_vi_blocks(vi, &p.face.blocks);
    for (int b = 0; b < p.face.blocks.count; b++)
        p.rank -= p.face.blocks.block[b].part->set == SS_SIMPLEX;
    p.cuts = 3 * p.rank + 4;
    ss_lanes **tables[] = {&p.frame, &p.rows, &p.points, &p.subgradients, &p.matrix};
    for (int i = 0; i < SS_COUNT(tables); i++)
        *tables[i] = SS_NEW(arena, ss_lanes, (size_t)(p.cuts + p.size) * p.size);
    int whole = ss_vi_domain(vi)->size;
    ss_lanes **vectors[] = {&p.centre,           &p.query,        &p.field, &p.step, &p.row,
                            &p.mean_subgradient, &p.face.residual};
    for (int i = 0; i < SS_COUNT(vectors); i++)
        *vectors[i] = SS_NEW(arena, ss_lanes, whole);
    p.weight = SS_NEW(arena, ss_lanes, p.cuts);
    p.face.point = p.query;
    ss_assign(p.query, point, whole);
    ss_assign(p.centre, point + p.start, p.size);
    return p;
}

/* A subgradient of 0 cuts nothing, and shows a solution. Returns the lanes that have one. */
static ss_mask accept_if_exact(const polytope *p, ss_mask lanes, ss_certificate *best,
                               ss_lanes *point)
{
    lanes &= ss_norm(p->face.residual + p->start, p->size) == 0;
    if (!ss_any(lanes))
        return lanes;
    const ss_residual none[SS_MOST_BLOCKS] = {0};
    ss_certificate exact = ss_certify(p->vi, &p->face.blocks, none, ss_all(0.0));
    exact.held = p->face.held;
    exact.settled = lanes;
    ss_take_certificate(lanes, best, &exact);
    ss_assign_where(lanes, point + p->start, p->query + p->start, p->size);
    return lanes;
}

/* A round of cuts about halves the polytope's width. The bounds need not fall with it at first, so
 * a round counts as idle only once rounding may be the cause. */
ss_certificate ss_cutting_plane(const ss_vi *vi, ss_mask lanes, ss_lanes distance, ss_lanes *point)
{
    enum { MOST_ROUNDS = 120, MOST_IDLE_ROUNDS = 8 };
    SS_SCRATCH(arena);
    polytope p = new_polytope(vi, point, &arena);
    start_with_box(&p, distance);
    ss_lanes *weights = SS_NEW(&arena, ss_lanes, p.cuts), idle_rounds = {0};
    ss_certificate best = ss_no_certificate();
    for (int round = 0; round < MOST_ROUNDS && ss_any(lanes); round++) {
        ss_mask held = {0}, near_rounding;
        for (int cut = 0; cut < 2 * p.rank + 2; cut++) {
            if (!take_subgradient(&p))
                return best;
            held |= p.face.held;
            lanes &= ~accept_if_exact(&p, lanes, &best, point);
            add_cut(&p);
            recentre(&p);
        }
        ss_certificate c = certify(&p, weights, &near_rounding);
        c.held = held;
        ss_mask better = lanes & ss_is_better(vi, &c, &best);
        ss_take_certificate(better, &best, &c);
        ss_assign_where(better, point + p.start, p.query + p.start, p.size);
        idle_rounds = ss_select(better | ~near_rounding, 0.0, idle_rounds + 1);
        lanes &= ~best.settled & (idle_rounds < MOST_IDLE_ROUNDS);
    }
    best.settled |= (idle_rounds >= MOST_IDLE_ROUNDS) & ss_is_finite(best.residual);
    return best;
}
