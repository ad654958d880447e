/* Distributionally robust classification, in its dual form, which has no y. x is (w, eta), and with
 * e = max(0, loss(label w's) - eta),
 *
 *     f = eta + e/alpha                      for CVaR (Rockafellar and Uryasev, 2000)
 *     f = eta + e^2/(2 lambda) + lambda/2    for a chi-square penalty (Levy et al., 2020)
 *
 * plus mu_x/2 |w|^2. */
#include <saddlesweep/losses.h>
#include <saddlesweep/problem.h>

enum { CVAR, CHI2 };

struct ss_params {
    int ambiguity, loss;
    double alpha, lambda, mu_x, radius;
    double least_eta, largest_eta;
};

static const char *const ambiguities[] = {[CVAR] = "cvar", [CHI2] = "chi2", NULL};

static const ss_key keys[] = {
    {SS_CHOICE(ambiguity, "cvar", ambiguities, "how the adversary may weigh the rows")},
    {SS_REAL(alpha, "0.9", SS_POSITIVE, "cvar is the mean loss of this worst share of the rows")},
    {SS_REAL(lambda, "1", SS_POSITIVE, "the weight of chi2's penalty")},
    {SS_LOSS_KEY},
    {SS_REAL(mu_x, "0.001", SS_NOT_NEGATIVE, "the weight of |w|^2/2")},
    {SS_REAL(radius, "15", SS_POSITIVE, "of the ball that w stays in")},
    {0},
};

static const ss_default defaults[] = {
    {NULL, "ambiguity", "cvar", .with = "alpha"},
    {NULL, "ambiguity", "chi2", .with = "lambda"},
    {0},
};

enum { ETA, TERMS };

static void terms(const ss_params *p, const ss_lanes *x, const ss_lanes *y, int dim, ss_lanes *term)
{
    (void)p, (void)y;
    term[ETA] = x[dim];
}

static ss_lanes excess(const ss_params *p, ss_lanes margin, const ss_lanes *term)
{
    return ss_max(ss_margin_loss(p->loss, margin) - term[ETA], 0.0);
}

static ss_lanes loss(const ss_params *p, ss_lanes score, const ss_lanes *term, ss_lanes label)
{
    ss_lanes e = excess(p, label * score, term);
    return term[ETA] +
           (p->ambiguity == CVAR ? e / p->alpha : e * e / (2 * p->lambda) + p->lambda / 2);
}

static ss_lanes slopes(const ss_params *p, ss_lanes score, const ss_lanes *term, ss_lanes label,
                       ss_lanes *by_term)
{
    ss_lanes e = excess(p, label * score, term);
    ss_lanes weight =
        p->ambiguity == CVAR ? ss_select(e > 0, 1 / p->alpha, e) : e * (1 / p->lambda);
    by_term[ETA] = 1 - weight;
    return weight * label * ss_margin_slope(p->loss, label * score);
}

static ss_lanes penalty(const ss_params *p, const ss_lanes *x, const ss_lanes *y, int dim)
{
    (void)y;
    return p->mu_x / 2 * ss_dot(x, x, dim);
}

static void chain(const ss_params *p, const ss_lanes *x, const ss_lanes *y, ss_row s,
                  ss_lanes by_score, const ss_lanes *by_term, ss_sink *out)
{
    (void)y;
    for (int j = 0; j < s.dim; j++)
        ss_put_x(out, j, ss_fma(by_score, ss_z(s, j), p->mu_x * x[j]));
    ss_put_x(out, s.dim, by_term[ETA]);
}

#include <saddlesweep/linear_model.h>

static ss_inner_result solve(const ss_params *p, const ss_inner *task, double *point)
{
    const ss_margin_model model = {p->loss,
                                   p->mu_x,
                                   p->radius,
                                   .aggregate = p->ambiguity == CVAR ? SS_CVAR : SS_CHI_SQUARE,
                                   .alpha = p->alpha,
                                   .lambda = p->lambda,
                                   .least_eta = p->least_eta,
                                   .largest_eta = p->largest_eta};
    return ss_solve_margin_model(&model, task, point);
}

static const ss_measure measures[] = {{"accuracy", "accuracy", ss_accuracy_of_x, .is_score = true},
                                      {0}};

static const char *setup(ss_params *p, ss_shape *shape)
{
    if (p->alpha > 1)
        return "alpha is a share of the rows, so it must be at most 1";
    double u = shape->rows->largest_norm, top = ss_largest_loss(p->loss, p->radius * u);
    bool cvar = p->ambiguity == CVAR;
    ss_idle_if(&shape->idle, cvar, "lambda", "ambiguity is cvar");
    ss_idle_if(&shape->idle, !cvar, "alpha", "ambiguity is chi2");
    p->least_eta = cvar ? 0 : -p->lambda;
    p->largest_eta = top;
    shape->x[0] = (ss_part){SS_DIM, SS_BALL, .radius = p->radius};
    shape->x[1] =
        (ss_part){1, SS_BOX, .low = p->least_eta, .high = p->largest_eta, .auxiliary = true};

    double weight = cvar ? 1 / p->alpha : top / p->lambda + 1; /* the most that a row can get */
    shape->smoothness =
        (u * u + 1) / (cvar ? p->alpha : p->lambda) + weight * SS_LOSS_CURVATURE * u * u + p->mu_x;
    ss_constants *c = &shape->constants;
    c->mu_x = 0; /* as eta has no ridge */
    c->beta = cvar || p->loss == SS_LOSS_HINGE ? NAN : shape->smoothness;
    c->L = hypot(weight * u + p->mu_x * p->radius, fmax(weight - 1, 1));
    c->M = (cvar ? top / p->alpha : top + fmax(top * top / p->lambda, p->lambda) / 2) +
           p->mu_x / 2 * p->radius * p->radius;
    c->f_min = 0;
    return NULL;
}

const ss_problem SS_EXPORT = {
    SS_KERNELS,
    .name = "dro",
    .help =
        "a linear classifier's CVaR or chi-square robust risk: convex in x = (w, eta), with no y",
    .keys = keys,
    .setup = setup,
    .measures = measures,
    .solve = solve,
    .defaults = defaults,
    .default_steps = SS_PILOT_STEPS,
    .auto_scale = true,
    .takes_intercept = true,
    .takes_sparse_rows = true,
    .reads_before_puts = true,
    .isotropic = true,
};
