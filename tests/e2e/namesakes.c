/* A strongly convex-concave game whose own measures have the names of the core's. */
#include <saddlesweep/problem.h>

struct ss_params {
    double normals;
};

static const ss_key keys[] = {
    {SS_REAL(normals, "0", SS_NOT_NEGATIVE, "the random numbers that a gradient asks for")},
    {0},
};

static ss_lanes value(const ss_params *p, const ss_lanes *x, const ss_lanes *y, ss_row z)
{
    (void)p;
    return x[0] * ss_z(z, 0) + (x[0] * x[0] - y[0] * y[0]) / 2;
}

static void gradient(const ss_params *p, const ss_lanes *x, const ss_lanes *y, ss_row z,
                     ss_sink *out)
{
    (void)p;
    ss_put_x(out, 0, ss_z(z, 0) + x[0]);
    ss_put_y(out, 0, -y[0]);
}

#include <saddlesweep/kernels.h>

static const char *setup(ss_params *p, ss_shape *shape)
{
    shape->x[0] = shape->y[0] = (ss_part){1, SS_BALL, .radius = 1};
    shape->constants.mu_x = shape->constants.mu_y = shape->constants.beta = 1;
    shape->constants.L = 2;
    shape->normals = (int)p->normals;
    return NULL;
}

/* As flags, this would mark the output as local. */
static double own(const ss_params *p, const double *x, const double *y, const ss_rows *rows,
                  const double *weight)
{
    (void)p, (void)x, (void)y, (void)rows, (void)weight;
    return 512;
}

static const ss_measure measures[] = {
    {.name = "flags", "a constant", own}, {.name = "gradient_norm", "a constant", own}, {0}};

const ss_problem SS_EXPORT = {SS_KERNELS, .name = "namesakes", .keys = keys, .setup = setup,
                              .measures = measures};
