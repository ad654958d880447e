/* `logistic` as a user would write it, with nothing optional: no constants, no promises. */
#include <saddlesweep/problem.h>

struct ss_params {
    double mu_x, penalty, radius_x, radius_y;
};

static const ss_key keys[] = {
    {SS_REAL(mu_x, "0.1", SS_NOT_NEGATIVE, "the weight of |x|^2/2")},
    {SS_REAL(penalty, "1.1", SS_POSITIVE, "the weight of -|y|^2/2")},
    {SS_REAL(radius_x, "2", SS_POSITIVE, "of the ball that x stays in")},
    {SS_REAL(radius_y, "0.5", SS_POSITIVE, "of the ball that y stays in")},
    {0},
};

static ss_lanes margin(const ss_lanes *x, const ss_lanes *y, ss_row z)
{
    return ss_label(z) * (ss_dot_z(x, z, z.dim) + ss_dot(x, y, z.dim));
}

static ss_lanes value(const ss_params *p, const ss_lanes *x, const ss_lanes *y, ss_row z)
{
    return ss_softplus(-margin(x, y, z)) + p->mu_x / 2 * ss_dot(x, x, z.dim) -
           p->penalty / 2 * ss_dot(y, y, z.dim);
}

static void gradient(const ss_params *p, const ss_lanes *x, const ss_lanes *y, ss_row z,
                     ss_sink *out)
{
    ss_lanes slope = -ss_label(z) / (1 + ss_exp(margin(x, y, z)));
    for (int j = 0; j < z.dim; j++) {
        ss_put_x(out, j, slope * (ss_z(z, j) + y[j]) + p->mu_x * x[j]);
        ss_put_y(out, j, slope * x[j] - p->penalty * y[j]);
    }
}

#include <saddlesweep/kernels.h>

static const char *setup(ss_params *p, ss_shape *shape)
{
    shape->x[0] = (ss_part){SS_DIM, SS_BALL, .radius = p->radius_x};
    shape->y[0] = (ss_part){SS_DIM, SS_BALL, .radius = p->radius_y};
    return NULL;
}

const ss_problem SS_EXPORT = {SS_KERNELS, .name = "plain-logistic", .keys = keys, .setup = setup};
