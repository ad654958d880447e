/* The paper's experiment, with its moduli, coupling and noise made free. */
#include <saddlesweep/problem.h>

enum { GAUSSIAN, SIGN };

struct ss_params {
    int dim, noise;
    double mu, mu_x, mu_y, coupling, radius, radius_x, radius_y, shift;
    double z_norm; /* |z - E z| is at most this, for Gaussian noise with probability 0.99 */
};

static const char *const noises[] = {"gaussian", "sign", NULL};

static const ss_key keys[] = {
    {SS_WHOLE(dim, "50", SS_POSITIVE, "coordinates of x, of y and of z")},
    {SS_REAL(mu, "1", SS_ANY_SIGN, "the default of both moduli")},
    {SS_REAL(mu_x, "mu", SS_ANY_SIGN, "the modulus of convexity in x")},
    {SS_REAL(mu_y, "mu", SS_ANY_SIGN, "the modulus of concavity in y")},
    {SS_REAL(coupling, "1", SS_ANY_SIGN, "the weight of x'y")},
    {SS_REAL(radius, "100", SS_POSITIVE, "the default of both radii")},
    {SS_REAL(radius_x, "radius", SS_POSITIVE, "of the ball that x stays in")},
    {SS_REAL(radius_y, "radius", SS_POSITIVE, "of the ball that y stays in")},
    {SS_REAL(shift, "0", SS_ANY_SIGN, "z has mean shift/sqrt(dim) in each coordinate")},
    {SS_CHOICE(noise, "gaussian", noises, "in each coordinate: unit variance, or +-1/sqrt(dim)")},
    {0},
};

static ss_lanes value(const ss_params *p, const ss_lanes *x, const ss_lanes *y, ss_row z)
{
    return ss_dot_z(x, z, z.dim) - p->coupling * ss_dot(x, y, z.dim) +
           p->mu_x / 2 * ss_dot(x, x, z.dim) - p->mu_y / 2 * ss_dot(y, y, z.dim);
}

static void gradient(const ss_params *p, const ss_lanes *x, const ss_lanes *y, ss_row z,
                     ss_sink *out)
{
    for (int j = 0; j < z.dim; j++) {
        ss_lanes xj = x[j], yj = y[j];
        ss_put_x(out, j, ss_fma(p->mu_x, xj, ss_fma(-p->coupling, yj, ss_z(z, j))));
        ss_put_y(out, j, ss_fma(-p->mu_y, yj, -p->coupling * xj));
    }
}

#include <saddlesweep/kernels.h>

/* The r from 0 to `radius` that maximizes pull r - modulus/2 r^2; the least, if all do. */
static double best_length(double pull, double modulus, double radius)
{
    if (pull > modulus * radius)
        return radius;
    return modulus > 0 ? pull / modulus : 0;
}

static double best_gain(double pull, double modulus, double radius)
{
    double length = best_length(pull, modulus, radius);
    return (pull - modulus / 2 * length) * length;
}

static double norm(const double *v, int dim)
{
    double sum = 0;
    for (int j = 0; j < dim; j++)
        sum += v[j] * v[j];
    return sqrt(sum);
}

/* With no direction, the first axis is as good as any. */
static void along(const double *direction, double its_norm, int dim, double length, double *out)
{
    double scale = its_norm > 0 ? length / its_norm : 0;
    for (int j = 0; j < dim; j++)
        out[j] = scale * direction[j];
    if (its_norm == 0)
        out[0] = length;
}

static bool best_x(const ss_params *p, const ss_objective *f, const double *slope, double *x)
{
    double pull = norm(slope, f->dim);
    along(slope, pull, f->dim, -best_length(pull, p->mu_x + f->ridge, p->radius_x), x);
    return true;
}

static bool best_y(const ss_params *p, const ss_objective *f, const double *slope, double *y)
{
    double pull = norm(slope, f->dim);
    along(slope, pull, f->dim, best_length(pull, p->mu_y + f->ridge, p->radius_y), y);
    return true;
}

/* The sup over y at x = -a z/|z|. */
static double primal(const ss_params *p, double pull, double a)
{
    return (p->mu_x / 2 * a - pull) * a + best_gain(fabs(p->coupling) * a, p->mu_y, p->radius_y);
}

/* The slope of `primal` is the lesser of two lines in a, one for y inside its ball and one for y on
 * the boundary. So its first minimum is where both have reached 0, and any other is at
 * the radius. */
static double least_primal_length(const ss_params *p, double pull)
{
    double g = fabs(p->coupling), excess = pull - g * p->radius_y;
    double a = excess > 0 ? best_length(excess, p->mu_x, p->radius_x) : 0;
    if (p->mu_y > 0)
        a = fmax(a, best_length(pull, p->mu_x + g * g / p->mu_y, p->radius_x));
    bool edge_is_lower = p->mu_x < 0 && primal(p, pull, p->radius_x) < primal(p, pull, a);
    return edge_is_lower ? p->radius_x : a;
}

static bool saddle(const ss_params *given, const ss_objective *f, double *x, double *y)
{
    ss_params p = *given;
    p.mu_x += f->ridge;
    p.mu_y += f->ridge;
    double pull = norm(f->moments, f->dim), g = fabs(p.coupling);
    double a = least_primal_length(&p, pull), b = best_length(g * a, p.mu_y, p.radius_y);
    if (a == 0 && p.mu_y == 0 && g > 0)
        b = pull / g; /* Every y is a best response to 0, but only this one makes 0 the best x. */
    along(f->moments, pull, f->dim, -a, x);
    along(f->moments, pull, f->dim, copysign(b, p.coupling), y);
    return true;
}

static void sample(const ss_params *p, int dim, ss_random *random, double *z)
{
    double unit = 1 / sqrt(dim), centre = p->shift * unit;
    if (p->noise == GAUSSIAN)
        ss_normals(random, z, dim);
    for (int j = 0; j < dim && p->noise == SIGN; j++)
        z[j] = unit * ss_coin(random);
    for (int j = 0; j < dim; j++)
        z[j] += centre;
}

static void farthest(const ss_params *p, int dim, const double *z, double *out)
{
    const double centre = p->shift / sqrt(dim);
    for (int j = 0; j < dim; j++)
        out[j] = centre - z[j];
    along(out, norm(out, dim), dim, p->z_norm, out);
    for (int j = 0; j < dim; j++)
        out[j] += centre;
}

static void mean(const ss_params *p, double *z)
{
    for (int j = 0; j < p->dim; j++)
        z[j] = p->shift / sqrt(p->dim);
}

static double variance(const ss_params *p, const double *x)
{
    double length = norm(x, p->dim);
    return length * length / (p->noise == SIGN ? p->dim : 1);
}

static double largest_swing(const ss_params *p, const double *x, const double *other)
{
    double squares = 0, magnitudes = 0;
    for (int j = 0; j < p->dim; j++) {
        squares += (x[j] - other[j]) * (x[j] - other[j]);
        magnitudes += fabs(x[j] - other[j]);
    }
    return p->noise == SIGN ? magnitudes / sqrt(p->dim) : p->z_norm * sqrt(squares);
}

static const char *setup(ss_params *p, ss_shape *shape)
{
    shape->x[0] = (ss_part){SS_DIM, SS_BALL, .radius = p->radius_x};
    shape->y[0] = (ss_part){SS_DIM, SS_BALL, .radius = p->radius_y};
    ss_idle_if(&shape->idle, p->mu_x != p->mu && p->mu_y != p->mu, "mu", "mu_x and mu_y are given");
    ss_idle_if(&shape->idle, p->radius_x != p->radius && p->radius_y != p->radius, "radius",
               "radius_x and radius_y are given");
    p->z_norm = p->noise == SIGN ? 1 : sqrt(p->dim) + sqrt(2 * log(100.0 * shape->n));

    double z = fabs(p->shift) + p->z_norm, g = fabs(p->coupling), rx = p->radius_x,
           ry = p->radius_y;
    double f_max = z * rx + fmax(p->mu_x, 0) / 2 * rx * rx + best_gain(g * rx, p->mu_y, ry);
    ss_constants *c = &shape->constants;
    c->mu_x = p->mu_x;
    c->mu_y = p->mu_y;
    c->beta = fabs(p->mu_x - p->mu_y) / 2 + hypot((p->mu_x + p->mu_y) / 2, g);
    c->L = fmax(z + g * ry + fabs(p->mu_x) * rx, g * rx + fabs(p->mu_y) * ry);
    c->f_min = -fmax(p->mu_y, 0) / 2 * ry * ry - best_gain(z + g * ry, p->mu_x, rx);
    c->M = fmax(f_max, -c->f_min);
    c->z_norm = p->noise == GAUSSIAN ? p->z_norm : NAN;
    return NULL;
}

const ss_problem SS_EXPORT = {
    SS_KERNELS,
    .name = "quadratic",
    .help = "x'z - coupling x'y + mu_x/2 |x|^2 - mu_y/2 |y|^2 on balls",
    .keys = keys,
    .setup = setup,
    .data = SS_EXACT_MEAN,
    .sample = sample,
    .farthest = farthest,
    .mean = mean,
    .variance = variance,
    .largest_swing = largest_swing,
    .closed = {best_x, best_y, saddle},
    .reads_before_puts = true,
    .is_quadratic = true,
    .isotropic = true,
};
