/* Group-robust least squares. A row is features s, a target and a group g, counted from 0:
 *     f = y_g (x's - target)^2 / (2 share_g) + mu/2 (|x|^2 - |y|^2)
 * Dividing by the group's share of the population makes F weigh each group's mean loss by y_g,
 * and y, on a simplex, leans towards the group that is fitted worst. */
#include <saddlesweep/problem.h>

enum { MOST_GROUPS = 16 };

struct ss_params {
    double mu, radius;
    int groups;
    double share[MOST_GROUPS];
};

static const ss_key keys[] = {
    {SS_REAL(mu, "0.5", SS_POSITIVE, "the weight of (|x|^2 - |y|^2)/2")},
    {SS_REAL(radius, "2", SS_POSITIVE, "of the ball that x stays in")},
    {0},
};

static ss_lanes membership(const ss_params *p, ss_row z, int g)
{
    return ss_select(ss_z(z, z.dim - 1) == (double)g, 1 / p->share[g], 0.0);
}

static ss_lanes value(const ss_params *p, const ss_lanes *x, const ss_lanes *y, ss_row z)
{
    ss_lanes miss = ss_dot_z(x, z, z.dim - 2) - ss_z(z, z.dim - 2), weight = {0};
    for (int g = 0; g < p->groups; g++)
        weight += y[g] * membership(p, z, g);
    return (weight * miss * miss + p->mu * (ss_dot(x, x, z.dim - 2) - ss_dot(y, y, p->groups))) / 2;
}

static void gradient(const ss_params *p, const ss_lanes *x, const ss_lanes *y, ss_row z,
                     ss_sink *out)
{
    ss_lanes miss = ss_dot_z(x, z, z.dim - 2) - ss_z(z, z.dim - 2), weight = {0};
    for (int g = 0; g < p->groups; g++) {
        weight += y[g] * membership(p, z, g);
        ss_put_y(out, g, membership(p, z, g) * miss * miss / 2 - p->mu * y[g]);
    }
    for (int j = 0; j < z.dim - 2; j++)
        ss_put_x(out, j, weight * miss * ss_z(z, j) + p->mu * x[j]);
}

#include <saddlesweep/kernels.h>

static const char *setup(ss_params *p, ss_shape *shape)
{
    const ss_rows *rows = shape->rows;
    if (rows->dim < 3)
        return "the columns must be the features, the target and the group";
    for (long i = 0; i < rows->count; i++) {
        double group = rows->values[i * rows->width + rows->dim - 1];
        if (group < 0 || group >= MOST_GROUPS || group != floor(group))
            return "the last column must be a group number from 0 to 15";
        p->share[(int)group] += 1.0 / rows->count;
        p->groups = (int)fmax(p->groups, group + 1);
    }
    shape->x[0] = (ss_part){rows->dim - 2, SS_BALL, .radius = p->radius};
    shape->y[0] = (ss_part){.size = p->groups, .set = SS_SIMPLEX};
    shape->constants.mu_x = shape->constants.mu_y = p->mu;
    return NULL;
}

const ss_problem SS_EXPORT = {
    SS_KERNELS,
    .name = "group-robust",
    .help = "least squares with the groups weighted by an adversary",
    .keys = keys,
    .setup = setup,
    .data = SS_RAW_ROWS,
};
