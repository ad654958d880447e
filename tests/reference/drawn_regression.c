/* Least squares on a distribution. The target is the features' sum over the root of their number,
 * plus noise. Feature j is normal with variance j^-decay, and so is the noise; or, given nu, the
 * features are 1 and the noise is Student's t. */
#include <saddlesweep/problem.h>

struct ss_params {
    double decay, noise, nu;
};

static const ss_key keys[] = {{SS_REAL(decay, "0", SS_NOT_NEGATIVE, "of the features' variances")},
                              {SS_REAL(noise, "1", SS_NOT_NEGATIVE, "its scale")},
                              {SS_REAL(nu, "0", SS_NOT_NEGATIVE, "its degrees of freedom")},
                              {0}};

/* Bailey's polar method. */
static double student(double nu, ss_random *random)
{
    const double radius = sqrt(nu * (pow(ss_uniform(random), -2 / nu) - 1));
    return radius * cos(6.283185307179586 * ss_uniform(random));
}

static void sample(const ss_params *p, int dim, ss_random *random, double *z)
{
    const int features = dim - 1;
    z[features] = p->noise * (p->nu > 0 ? student(p->nu, random) : ss_normal(random));
    for (int j = 0; j < features; j++) {
        z[j] = p->nu > 0 ? 1 : ss_normal(random) * (p->decay > 0 ? pow(j + 1, -p->decay / 2) : 1);
        z[features] += z[j] / sqrt(features);
    }
}

static ss_lanes miss(const ss_lanes *x, ss_row z)
{
    return ss_dot_z(x, z, z.dim - 1) - ss_z(z, z.dim - 1);
}

static ss_lanes value(const ss_params *p, const ss_lanes *x, const ss_lanes *y, ss_row z)
{
    return miss(x, z) * miss(x, z);
}

static void gradient(const ss_params *p, const ss_lanes *x, const ss_lanes *y, ss_row z,
                     ss_sink *out)
{
    const ss_lanes slope = 2 * miss(x, z);
    for (int j = 0; j < z.dim - 1; j++)
        ss_put_x(out, j, slope * ss_z(z, j));
}

#include <saddlesweep/kernels.h>

static const char *setup(ss_params *p, ss_shape *shape)
{
    shape->x[0] = (ss_part){shape->dim - 1, SS_ALL_SPACE};
    shape->constants.mu_x = 0;
    return NULL;
}

const ss_problem SS_EXPORT = {SS_KERNELS,          .name = "regression", .keys = keys,
                              .setup = setup,      .data = SS_RAW_ROWS,  .sample = sample,
                              .is_quadratic = true};
