/* Strongly convex-concave, with kinks in both players:
 *
 *     f = max(0, 1 - label x's) + mu/2 |x|^2 + coupling x'y - lasso |y|_1 - mu/2 |y|^2 */
#include <saddlesweep/kinks.h>
#include <saddlesweep/problem.h>

struct ss_params {
    double mu, coupling, lasso, radius, y_radius;
    int y_set, shows_kinks;
    ss_smoothing s;
};

static const char *const sets[] = {"all", "ball", "box", "simplex", NULL}; /* as in ss_set */

static const ss_key keys[] = {
    {SS_REAL(mu, "0.1", SS_NOT_NEGATIVE, "the modulus of both players")},
    {SS_REAL(coupling, "0.1", SS_ANY_SIGN, "the weight of x'y")},
    {SS_REAL(lasso, "0.02", SS_NOT_NEGATIVE, "the weight of -|y|_1")},
    {SS_REAL(radius, "10", SS_POSITIVE, "of the ball for x")},
    {SS_REAL(y_radius, "radius", SS_POSITIVE, "of a ball or box for y")},
    {SS_CHOICE(y_set, "ball", sets, "where y stays")},
    {SS_WHOLE(shows_kinks, "0", SS_NOT_NEGATIVE, "1 lets the solvers round them off")},
    {0},
};

static ss_lanes value(const ss_params *p, const ss_lanes *x, const ss_lanes *y, ss_row z)
{
    ss_lanes f = ss_kink_relu(p->s, 1 - ss_label(z) * ss_dot_z(x, z, z.dim));
    for (int j = 0; j < z.dim; j++)
        f += p->mu / 2 * (x[j] * x[j] - y[j] * y[j]) + p->coupling * x[j] * y[j] -
             p->lasso * ss_kink_abs(p->s, y[j]);
    return f;
}

static void gradient(const ss_params *p, const ss_lanes *x, const ss_lanes *y, ss_row z,
                     ss_sink *out)
{
    ss_lanes slope =
        -ss_label(z) * ss_kink_relu_slope(p->s, 1 - ss_label(z) * ss_dot_z(x, z, z.dim));
    for (int j = 0; j < z.dim; j++) {
        ss_lanes sign = ss_kink_abs_slope(p->s, y[j]);
        ss_put_x(out, j, slope * ss_z(z, j) + p->mu * x[j] + p->coupling * y[j]);
        ss_put_y(out, j, p->coupling * x[j] - p->lasso * sign - p->mu * y[j]);
    }
}

#include <saddlesweep/kernels.h>

static const char *setup(ss_params *p, ss_shape *shape)
{
    shape->x[0] = (ss_part){SS_DIM, SS_BALL, .radius = p->radius};
    shape->y[0] = (ss_part){SS_DIM, (ss_set)p->y_set, p->y_radius, -p->y_radius, p->y_radius};
    shape->constants.mu_x = shape->constants.mu_y = p->mu;
    shape->smoothing = p->shows_kinks ? &p->s : NULL;
    return NULL;
}

const ss_problem SS_EXPORT = {SS_KERNELS, .name = "hinge-game", .keys = keys, .setup = setup};
