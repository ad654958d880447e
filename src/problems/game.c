/* A quadratic game with random matrices, z = (A, B, C, a, c):
 *
 *     f = x'Ax/2 + x'By - y'Cy/2 + a'x - c'y
 *
 * With fixed rotations U and V, the mean game has B = U S V', A = U D U' and C = V D V'. S falls
 * geometrically from `coupling` to coupling/condition, and D rises evenly from mu to
 * mu + curvature. Rows come in pairs with opposite noise, so their mean is exactly that game. */
#include <saddlesweep/problem.h>

#include <string.h>

enum { MOST_DIM = 1000 };

struct ss_params {
    int dim;
    double mu, curvature, coupling, condition, shift, noise, matrix_noise, radius;
};

static const ss_key keys[] = {
    {SS_WHOLE(dim, "10", SS_POSITIVE, "coordinates of x, and of y"), .largest = MOST_DIM},
    {SS_REAL(mu, "0.1", SS_NOT_NEGATIVE, "the least eigenvalue of every A and C")},
    {SS_REAL(curvature, "mu", SS_NOT_NEGATIVE, "their largest exceeds that by this, on the mean")},
    {SS_REAL(coupling, "1", SS_NOT_NEGATIVE, "the largest singular value of the mean B")},
    {SS_REAL(condition, "10", SS_POSITIVE, "that value over the least; 1 or more")},
    {SS_REAL(shift, "1", SS_NOT_NEGATIVE, "|x| and |y| where the mean gradient is 0")},
    {SS_REAL(noise, "0.5", SS_NOT_NEGATIVE,
             "the norm of each row's gradient there, in x and in y")},
    {SS_REAL(matrix_noise, "noise", SS_NOT_NEGATIVE,
             "the noise in A, B and C, relative to their means")},
    {SS_REAL(radius, "10", SS_POSITIVE, "of the balls that x and y stay in")},
    {0},
};

static const ss_default defaults[] = {{NULL, "rows", .value = "512"}, {0}};

/* Where each part of z starts. */
typedef struct {
    long A, B, C, a, c, end;
} layout;

static layout layout_of(long d)
{
    return (layout){0, d * d, 2 * d * d, 3 * d * d, 3 * d * d + d, 3 * d * d + 2 * d};
}

/* Coordinate i of the four products of a matrix with x or y. */
typedef struct {
    ss_lanes Ax, By, Btx, Cy;
} products;

/* Two coordinates at a time give enough independent sums to keep the FMA units busy. */
enum { TILE = 2 };

SS_INLINE void multiply(long d, const ss_lanes *x, const ss_lanes *y, ss_row z, long first,
                        int count, products *out)
{
    const layout at = layout_of(d);
    SS_UNROLLED
    for (int r = 0; r < count; r++)
        out[r] = (products){0};
    for (long j = 0; j < d; j++) {
        SS_UNROLLED
        for (int r = 0; r < count; r++) {
            long i = first + r;
            out[r].Ax = ss_fma(ss_z(z, at.A + i * d + j), x[j], out[r].Ax);
            out[r].By = ss_fma(ss_z(z, at.B + i * d + j), y[j], out[r].By);
            out[r].Btx = ss_fma(ss_z(z, at.B + j * d + i), x[j], out[r].Btx);
            out[r].Cy = ss_fma(ss_z(z, at.C + i * d + j), y[j], out[r].Cy);
        }
    }
}

static ss_lanes value(const ss_params *p, const ss_lanes *x, const ss_lanes *y, ss_row z)
{
    const layout at = layout_of(p->dim);
    ss_lanes sum = {0};
    for (int i = 0; i < p->dim; i++) {
        products m;
        multiply(p->dim, x, y, z, i, 1, &m);
        sum += x[i] * (m.Ax / 2 + m.By + ss_z(z, at.a + i)) - y[i] * (m.Cy / 2 + ss_z(z, at.c + i));
    }
    return sum;
}

SS_INLINE void put_tile(long d, const ss_lanes *x, const ss_lanes *y, ss_row z, long first,
                        int count, ss_sink *out)
{
    const layout at = layout_of(d);
    products m[TILE];
    multiply(d, x, y, z, first, count, m);
    SS_UNROLLED
    for (int r = 0; r < count; r++) {
        long i = first + r;
        ss_put_x(out, i, m[r].Ax + m[r].By + ss_z(z, at.a + i));
        ss_put_y(out, i, m[r].Btx - m[r].Cy - ss_z(z, at.c + i));
    }
}

static void gradient(const ss_params *p, const ss_lanes *x, const ss_lanes *y, ss_row z,
                     ss_sink *out)
{
    long i = 0;
    for (; i + TILE <= p->dim; i += TILE)
        put_tile(p->dim, x, y, z, i, TILE, out);
    for (; i < p->dim; i++)
        put_tile(p->dim, x, y, z, i, 1, out);
}

#include <saddlesweep/kernels.h>

/* The mean A, or the mean C, decomposed once for all best responses. */
static const ss_bowl *bowl_of(const ss_objective *f, size_t d, ss_side side)
{
    if (!*f->memo)
        *f->memo = ss_allocate(f->memory, SS_SIDES, sizeof(ss_bowl *));
    ss_bowl **bowls = *f->memo;
    if (bowls[side])
        return bowls[side];
    const double *block = f->moments + side * d * (2 * d + 1);
    double *matrix = ss_allocate(f->memory, d * d, sizeof *matrix);
    for (size_t i = 0; i < d; i++)
        for (size_t j = 0; j < d; j++)
            matrix[i * d + j] = (side == SS_X ? 1 : -1) * block[i * 2 * d + j];
    return bowls[side] = ss_bowl_new(matrix, (int)d, (int)d, f->ridge, f->memory);
}

static bool best_x(const ss_params *p, const ss_objective *f, const double *slope, double *x)
{
    ss_bowl_minimize(bowl_of(f, p->dim, SS_X), slope, false, p->radius, x);
    return true;
}

static bool best_y(const ss_params *p, const ss_objective *f, const double *slope, double *y)
{
    ss_bowl_minimize(bowl_of(f, p->dim, SS_Y), slope, false, p->radius, y);
    for (int j = 0; j < p->dim; j++)
        y[j] = -y[j];
    return true;
}

static double dot(const double *a, const double *b, long size)
{
    double sum = 0;
    for (long j = 0; j < size; j++)
        sum += a[j] * b[j];
    return sum;
}

static void add_scaled(double *sum, double factor, const double *v, long size)
{
    for (long j = 0; j < size; j++)
        sum[j] += factor * v[j];
}

/* Keeps the sum symmetric to the bit if u is v. */
static void add_outer_product(double *sum, double factor, const double *u, const double *v, long d)
{
    for (long i = 0; i < d; i++)
        for (long j = 0; j < d; j++)
            sum[i * d + j] += factor * (u[i] * v[j]);
}

static void normalize(double *v, long d)
{
    double length = sqrt(dot(v, v, d));
    for (long j = 0; j < d; j++)
        v[j] /= length;
}

/* Orthonormal rows, by Gram and Schmidt's method. A second round removes the first's rounding. */
static double *draw_basis(long d, ss_random *random, ss_memory *memory)
{
    double *basis = ss_allocate(memory, d * d, sizeof *basis);
    ss_normals(random, basis, (int)(d * d));
    for (double *v = basis; v < basis + d * d; v += d) {
        for (int round = 0; round < 2; round++)
            for (const double *earlier = basis; earlier < v; earlier += d)
                add_scaled(v, -dot(v, earlier, d), earlier, d);
        normalize(v, d);
    }
    return basis;
}

/* From 0 for the first singular vector to 1 for the last. */
static double place_of(const ss_params *p, long k)
{
    return k > 0 ? (double)k / (p->dim - 1) : 0;
}

static void write_mean_matrices(const ss_params *p, const double *U, const double *V, double *z)
{
    const long d = p->dim;
    const layout at = layout_of(d);
    for (long k = 0; k < d; k++) {
        const double *u = U + k * d, *v = V + k * d;
        double s = p->coupling * pow(p->condition, -place_of(p, k)),
               excess = p->curvature * place_of(p, k);
        z[at.A + k * (d + 1)] += p->mu;
        z[at.C + k * (d + 1)] += p->mu;
        add_outer_product(z + at.A, excess, u, u, d);
        add_outer_product(z + at.B, s, u, v, d);
        add_outer_product(z + at.C, excess, v, v, d);
    }
}

/* Any more would take eigenvalues below mu. */
static double curvature_noise(const ss_params *p)
{
    return fmin(p->matrix_noise, 1);
}

/* The noise in A and a, or in C and c. The first is w w', where w is the square root of A - mu I
 * times a random unit vector, so that A - mu I stays semidefinite without it. */
static void add_side_noise(const ss_params *p, const double *basis, ss_random *random,
                           double *matrix, double *vector)
{
    const long d = p->dim;
    double direction[MOST_DIM], w[MOST_DIM];
    ss_normals(random, direction, p->dim);
    normalize(direction, d);
    memset(w, 0, d * sizeof *w);
    for (long k = 0; k < d; k++)
        add_scaled(w, sqrt(p->curvature * place_of(p, k)) * direction[k], basis + k * d, d);
    add_outer_product(matrix, curvature_noise(p), w, w, d);
    ss_normals(random, direction, p->dim);
    normalize(direction, d);
    add_scaled(vector, p->noise, direction, d);
}

/* The noise in B is a multiple of an orthogonal matrix, so its norm is known: the rows of V, in a
 * random cyclic order and with random signs. */
static void write_noise(const ss_params *p, const double *U, const double *V, ss_random *random,
                        double *z)
{
    const long d = p->dim, turn = (long)(ss_uniform(random) * p->dim);
    const layout at = layout_of(d);
    for (long i = 0; i < d; i++)
        add_scaled(z + at.B + i * d, ss_coin(random) * p->matrix_noise * p->coupling,
                   V + (i + turn) % d * d, d);
    add_side_noise(p, U, random, z + at.A, z + at.a);
    add_side_noise(p, V, random, z + at.C, z + at.c);
}

/* The point of norm `shift` with equal parts along all vectors of the basis. */
static double *shifted_point(const ss_params *p, const double *basis, ss_memory *memory)
{
    double *point = ss_allocate(memory, p->dim, sizeof *point);
    for (long k = 0; k < p->dim; k++)
        add_scaled(point, p->shift / sqrt(p->dim), basis + k * p->dim, p->dim);
    return point;
}

/* Changes a and c so that the gradient at (x, y) is what it was at 0. */
static void move_origin(long d, const double *x, const double *y, double *z)
{
    const layout at = layout_of(d);
    for (long i = 0; i < d; i++) {
        z[at.a + i] -= dot(z + at.A + i * d, x, d) + dot(z + at.B + i * d, y, d);
        z[at.c + i] -= dot(z + at.C + i * d, y, d);
        add_scaled(z + at.c, x[i], z + at.B + i * d, d);
    }
}

static int features(const ss_params *p)
{
    return (int)layout_of(p->dim).end;
}

/* With an odd count, the last row is the mean. */
static void populate(const ss_params *p, int count, ss_random *random, ss_memory *memory,
                     double *rows)
{
    const long width = features(p);
    const double *U = draw_basis(p->dim, random, memory), *V = draw_basis(p->dim, random, memory);
    double *mean = ss_allocate(memory, width, sizeof *mean);
    write_mean_matrices(p, U, V, mean);
    for (long i = 0; i + 1 < count; i += 2) {
        write_noise(p, U, V, random, rows + i * width);
        add_scaled(rows + (i + 1) * width, -1, rows + i * width, width);
    }
    const double *x = shifted_point(p, U, memory), *y = shifted_point(p, V, memory);
    for (long i = 0; i < count; i++) {
        add_scaled(rows + i * width, 1, mean, width);
        move_origin(p->dim, x, y, rows + i * width);
    }
}

static const char *setup(ss_params *p, ss_shape *shape)
{
    if (p->condition < 1)
        return "condition must be 1 or more";
    ss_idle_if(&shape->idle, p->coupling == 0, "condition", "coupling is 0");
    ss_idle_if(&shape->idle, p->dim == 1, "condition", "dim is 1");
    shape->x[0] = shape->y[0] = (ss_part){p->dim, SS_BALL, .radius = p->radius};

    /* Bounds on the norms of A and C, of B, and of a and c. */
    double diagonal = p->mu + p->curvature * (1 + curvature_noise(p)),
           across = p->coupling * (1 + p->matrix_noise),
           linear = (diagonal + across) * p->shift + p->noise, r = p->radius;
    ss_constants *c = &shape->constants;
    c->mu_x = c->mu_y = p->mu;
    c->beta = diagonal + across;
    c->L = c->beta * r + linear;
    c->M = ((diagonal / 2 + across) * r + 2 * linear) * r;
    c->f_min = -c->M;
    return NULL;
}

const ss_problem SS_EXPORT = {
    SS_KERNELS,
    .name = "game",
    .help = "x'Ax/2 + x'By - y'Cy/2 + a'x - c'y on balls, with z = (A, B, C, a, c)",
    .keys = keys,
    .defaults = defaults,
    .setup = setup,
    .data = SS_RAW_ROWS,
    .features = features,
    .populate = populate,
    .closed = {.best_x = best_x, .best_y = best_y},
    .is_quadratic = true,
};
