/* The convex trust-region problem, by eigendecomposition. The free coordinates are eliminated
 * first: at a minimum they are `follow` times the ones in the ball. */
#include "base/arena.h"
#include "base/numbers.h"
#include "solve/eigen.h"

#include <float.h>
#include <math.h>
#include <saddlesweep/solve.h>
#include <string.h>

/* What rounding leaves of a 0: in an eigenvalue, as a share of the trace, and in a slope. */
static const double ZERO_CURVATURE = 64 * DBL_EPSILON, ZERO_SLOPE = 1e-13;

struct ss_bowl {
    int in_ball, free;
    int flat;          /* the first eigenvalues, which are 0 but for rounding */
    double *curvature; /* the eigenvalues, ascending */
    double *axes;      /* the eigenvectors, as rows */
    double *follow;    /* free by in_ball */
};

static void add_scaled(double *out, double factor, const double *v, size_t size)
{
    for (size_t j = 0; j < size; j++)
        out[j] += factor * v[j];
}

/* out[i][k] is the inner product of row i of a with row k of b. */
static double *inner_products(const double *a, size_t a_rows, const double *b, size_t b_rows,
                              size_t size, ss_arena *arena)
{
    double *out = SS_NEW(arena, double, a_rows *b_rows);
    for (size_t i = 0; i < a_rows; i++)
        for (size_t k = 0; k < b_rows; k++)
            out[i * b_rows + k] = ss_inner_product(a + i * size, b + k * size, size);
    return out;
}

static void eliminate_free(ss_bowl *bowl, const double *hessian, double ridge, double *reduced)
{
    size_t in_ball = bowl->in_ball, size = in_ball + bowl->free;
    for (size_t k = 0; k < (size_t)bowl->free; k++) {
        const double *row = hessian + (in_ball + k) * size;
        double pivot = row[in_ball + k] + ridge;
        if (pivot <= 0)
            continue; /* Nothing depends on this coordinate, so it stays 0. */
        for (size_t j = 0; j < in_ball; j++) {
            bowl->follow[k * in_ball + j] = -row[j] / pivot;
            add_scaled(reduced + j * in_ball, -row[j] / pivot, row, in_ball);
        }
    }
}

ss_bowl *ss_bowl_new(const double *hessian, int size, int in_ball, double ridge, ss_memory *memory)
{
    SS_SCRATCH(scratch);
    ss_arena *arena = memory->arena;
    ss_bowl *bowl = SS_NEW(arena, ss_bowl, 1);
    *bowl = (ss_bowl){.in_ball = in_ball,
                      .free = size - in_ball,
                      .curvature = SS_NEW(arena, double, in_ball),
                      .axes = SS_NEW(arena, double, (size_t)in_ball *in_ball),
                      .follow = SS_NEW(arena, double, (size_t)(size - in_ball) * in_ball)};
    double *reduced = SS_NEW(&scratch, double, (size_t)in_ball *in_ball), trace = 0;
    for (size_t i = 0; i < (size_t)in_ball; i++) {
        memcpy(reduced + i * in_ball, hessian + i * size, in_ball * sizeof *reduced);
        trace += fabs(reduced[i * in_ball + i] += ridge);
    }
    eliminate_free(bowl, hessian, ridge, reduced);
    ss_eigendecompose(reduced, in_ball, bowl->curvature, bowl->axes);
    while (bowl->flat < in_ball && bowl->curvature[bowl->flat] <= ZERO_CURVATURE * trace)
        bowl->curvature[bowl->flat++] = 0;
    return bowl;
}

/* The least m >= 0 for which the point with coordinates pull / (curvature + m) is in the ball.
 * 1/|point| is concave in m, so Newton's method on it rises to the root (More and Sorensen). */
static double multiplier(const double *curvature, const double *pull, int size, double radius)
{
    double m = 0;
    for (int k = 0; k < size; k++)
        m = fmax(m, fabs(pull[k]) / radius - curvature[k]);
    for (;;) {
        double squared_norm = 0, rate = 0;
        for (int k = 0; k < size; k++) {
            if (pull[k] == 0)
                continue;
            double bend = curvature[k] + m, coordinate = pull[k] / bend;
            squared_norm += coordinate * coordinate;
            rate += coordinate * coordinate / bend;
        }
        double next = m + squared_norm / rate * (sqrt(squared_norm) / radius - 1);
        if (!(next > m))
            return m;
        m = next;
    }
}

static void complete(const ss_bowl *bowl, const double *coordinates, double *x)
{
    size_t in_ball = bowl->in_ball;
    memset(x, 0, in_ball * sizeof *x);
    for (size_t k = 0; k < in_ball; k++)
        add_scaled(x, coordinates[k], bowl->axes + k * in_ball, in_ball);
    for (size_t k = 0; k < (size_t)bowl->free; k++)
        x[in_ball + k] = ss_inner_product(bowl->follow + k * in_ball, x, in_ball);
}

/* Moving by c along the flat axes keeps the value, but moves the free coordinates t by E c. The
 * least |c|^2 + |t + E c|^2 within the room left in the ball is at c = -E'((1 + m) I + E E')^-1 t,
 * which the few eigenvectors of E E' turn into the same search for a multiplier m. */
static void shorten(const ss_bowl *bowl, double room, const double *t, double *c, ss_arena *scratch)
{
    size_t count = bowl->free, flat = bowl->flat;
    const double *effect =
        inner_products(bowl->follow, count, bowl->axes, flat, bowl->in_ball, scratch);
    double *curvature = SS_NEW(scratch, double, count), *pull = SS_NEW(scratch, double, count);
    double *vectors = SS_NEW(scratch, double, count *count);
    ss_eigendecompose(inner_products(effect, count, effect, count, flat, scratch), count, curvature,
                      vectors);
    const double *along = inner_products(vectors, count, t, 1, count, scratch);
    for (size_t k = 0; k < count; k++) {
        pull[k] = along[k] * sqrt(fmax(curvature[k], 0));
        curvature[k] += 1;
    }
    double m = multiplier(curvature, pull, (int)count, room);
    for (size_t k = 0; k < count; k++)
        for (size_t i = 0; i < count; i++)
            add_scaled(c, -along[k] / (curvature[k] + m) * vectors[k * count + i],
                       effect + i * flat, flat);
}

void ss_bowl_minimize(const ss_bowl *bowl, const double *slope, bool in_range, double radius,
                      double *x)
{
    SS_SCRATCH(scratch);
    double *c = inner_products(bowl->axes, bowl->in_ball, slope, 1, bowl->in_ball, &scratch);
    double noise = in_range ? INFINITY : ZERO_SLOPE * ss_length(slope, bowl->in_ball);
    for (int k = 0; k < bowl->flat; k++)
        c[k] = fabs(c[k]) <= noise ? 0 : c[k];

    double m = multiplier(bowl->curvature, c, bowl->in_ball, radius);
    for (int k = 0; k < bowl->in_ball; k++)
        c[k] = c[k] == 0 ? 0 : -c[k] / (bowl->curvature[k] + m);
    complete(bowl, c, x);

    double length = ss_length(c, bowl->in_ball);
    if (m == 0 && bowl->flat > 0 && bowl->free > 0 && length < radius) {
        shorten(bowl, sqrt((radius - length) * (radius + length)), x + bowl->in_ball, c, &scratch);
        complete(bowl, c, x);
    }
}
