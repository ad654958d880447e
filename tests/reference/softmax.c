/* Multinomial logistic regression. x has the weights of each class in turn. */
#include <saddlesweep/problem.h>

struct ss_params {
    int classes;
};

static ss_lanes score(const ss_lanes *x, ss_row z, int k)
{
    return ss_dot_z(x + (long)k * z.dim, z, z.dim);
}

static ss_lanes normalizer(const ss_params *p, const ss_lanes *x, ss_row z)
{
    ss_lanes sum = {0};
    for (int k = 0; k < p->classes; k++)
        sum += ss_exp(score(x, z, k));
    return sum;
}

static ss_lanes value(const ss_params *p, const ss_lanes *x, const ss_lanes *y, ss_row z)
{
    (void)y;
    ss_lanes loss = ss_log(normalizer(p, x, z));
    for (int k = 0; k < p->classes; k++)
        loss -= ss_select(ss_label(z) == k + 1.0, score(x, z, k), 0.0);
    return loss;
}

static void gradient(const ss_params *p, const ss_lanes *x, const ss_lanes *y, ss_row z,
                     ss_sink *out)
{
    (void)y;
    const ss_lanes sum = normalizer(p, x, z);
    for (int k = 0; k < p->classes; k++) {
        const ss_lanes miss =
            ss_exp(score(x, z, k)) / sum - ss_select(ss_label(z) == k + 1.0, 1.0, 0.0);
        for (int j = 0; j < z.dim; j++)
            ss_put_x(out, k * z.dim + j, miss * ss_z(z, j));
    }
}

#include <saddlesweep/kernels.h>

static double accuracy(const ss_params *p, const double *x, const double *y, const ss_rows *rows,
                       const double *weight)
{
    (void)y;
    double right = 0;
    for (int i = 0; i < rows->count; i++) {
        long best = 0;
        for (long k = 1; k < p->classes; k++)
            if (ss_score(rows, i, x + k * rows->dim) > ss_score(rows, i, x + best * rows->dim))
                best = k;
        right += weight[i] * (ss_row_label(rows, i) == (double)best + 1);
    }
    return right;
}

static const ss_measure measures[] = {{"accuracy", "accuracy", accuracy, .is_score = true}, {0}};

static const char *setup(ss_params *p, ss_shape *shape)
{
    p->classes = shape->rows->classes;
    shape->x[0] = (ss_part){p->classes * shape->dim, SS_BALL, .radius = 5};
    return NULL;
}

const ss_problem SS_EXPORT = {SS_KERNELS, .name = "softmax", .setup = setup, .measures = measures,
                              .labels = SS_CLASSES};
