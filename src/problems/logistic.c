/* Logistic regression against an adversary who adds one perturbation y to every row. */
#include <saddlesweep/problem.h>

struct ss_params {
    double mu_x, penalty, radius_x, radius_y;
};

static const ss_key keys[] = {
    {SS_REAL(mu_x, "0.1", SS_NOT_NEGATIVE, "the weight of |x|^2/2")},
    {SS_REAL(penalty, "1.1", SS_POSITIVE, "the weight of -|y|^2/2; above radius_x^2/4")},
    {SS_REAL(radius_x, "2", SS_POSITIVE, "of the ball that x stays in")},
    {SS_REAL(radius_y, "0.5", SS_POSITIVE, "of the ball that y stays in")},
    {0},
};

static const ss_default defaults[] = {
    {NULL, "mu_x", "0.001", .when = SS_UNDER_AUTO_SCALE},
    {NULL, "radius_x", NULL, .when = SS_UNDER_AUTO_SCALE, .with = "penalty"},
    {NULL, "radius_x", "16", .when = SS_UNDER_AUTO_SCALE},
    {NULL, "penalty", NULL, .when = SS_UNDER_AUTO_SCALE, .with = "radius_x"},
    {NULL, "penalty", "70.4", .when = SS_UNDER_AUTO_SCALE},
    /* These follow both moduli, and so need no pilot, which is slow where y is as wide as x. */
    {"sgda", "step", "1/(1 + mu*t)", .when = SS_UNDER_AUTO_SCALE},
    {"sgda", "step_y", "1/(64*beta + mu*t)", .when = SS_UNDER_AUTO_SCALE},
    {0},
};

enum { PERTURBATION, TERMS };

static void terms(const ss_params *p, const ss_lanes *x, const ss_lanes *y, int dim, ss_lanes *term)
{
    (void)p;
    term[PERTURBATION] = ss_dot(x, y, dim);
}

static ss_lanes loss(const ss_params *p, ss_lanes score, const ss_lanes *term, ss_lanes label)
{
    (void)p;
    return ss_softplus(-label * (score + term[PERTURBATION]));
}

static ss_lanes slopes(const ss_params *p, ss_lanes score, const ss_lanes *term, ss_lanes label,
                       ss_lanes *by_term)
{
    (void)p;
    by_term[PERTURBATION] = label / (-1 - ss_exp(label * (score + term[PERTURBATION])));
    return by_term[PERTURBATION];
}

static ss_lanes penalty(const ss_params *p, const ss_lanes *x, const ss_lanes *y, int dim)
{
    return p->mu_x / 2 * ss_dot(x, x, dim) - p->penalty / 2 * ss_dot(y, y, dim);
}

static void chain(const ss_params *p, const ss_lanes *x, const ss_lanes *y, ss_row s,
                  ss_lanes by_score, const ss_lanes *by_term, ss_sink *out)
{
    ss_lanes slope = by_term[PERTURBATION];
    for (int j = 0; j < s.dim; j++) {
        ss_lanes xj = x[j], yj = y[j];
        ss_put_x(out, j, ss_fma(by_score, ss_z(s, j), ss_fma(slope, yj, p->mu_x * xj)));
        ss_put_y(out, j, ss_fma(slope, xj, -p->penalty * yj));
    }
}

#include <saddlesweep/linear_model.h>

static const ss_measure measures[] = {
    {"accuracy", "accuracy on unperturbed rows", ss_accuracy_of_x, .is_score = true}, {0}};

static const char *setup(ss_params *p, ss_shape *shape)
{
    /* Where just one of these is given, the other keeps the ratio of the defaults. */
    if (isnan(p->radius_x))
        p->radius_x = sqrt(4 * p->penalty / 1.1);
    if (isnan(p->penalty))
        p->penalty = 1.1 * p->radius_x * p->radius_x / 4;
    double rx = p->radius_x, ry = p->radius_y, reach = shape->rows->largest_norm + ry;
    if (p->penalty <= rx * rx / 4)
        return "penalty must be above radius_x^2/4, or f is not concave in y";
    shape->x[0] = (ss_part){SS_DIM, SS_BALL, .radius = rx};
    shape->y[0] = (ss_part){SS_DIM, SS_BALL, .radius = ry};

    ss_constants *c = &shape->constants;
    c->mu_x = p->mu_x;
    c->mu_y = p->penalty - rx * rx / 4;
    c->beta = (reach * reach + rx * rx) / 4 + 1 + fmax(p->mu_x, p->penalty);
    c->L = fmax(reach + p->mu_x * rx, rx + p->penalty * ry);
    c->f_min = -p->penalty / 2 * ry * ry;
    c->M = fmax(rx * reach + log1p(exp(-rx * reach)) + p->mu_x / 2 * rx * rx, -c->f_min);
    return NULL;
}

const ss_problem SS_EXPORT = {
    SS_KERNELS,
    .name = "logistic",
    .help = "log(1 + exp(-label x'(s + y))) + mu_x/2 |x|^2 - penalty/2 |y|^2 on balls",
    .keys = keys,
    .setup = setup,
    .measures = measures,
    .defaults = defaults,
    .default_steps = SS_PILOT_STEPS_UNDER_AUTO_SCALE,
    .auto_scale = true,
    .takes_sparse_rows = true,
    .takes_intercept = true,
    .reads_before_puts = true,
    .isotropic = true,
};
