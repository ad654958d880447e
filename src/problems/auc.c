/* AUC maximization with the square loss, in the saddle form of Ying, Wen and Lyu. x is (w, a, b),
 * where a and b track the mean scores of the two classes, and y is one number, alpha:
 *
 *     f = weight ((w's - centre)^2 - 2 label (1 + alpha) w's) - p (1 - p) alpha^2 + mu_x/2 |x|^2
 *
 * A positive row has weight 1 - p and centre a; a negative one has p and b. */
#include <saddlesweep/problem.h>

struct ss_params {
    double mu_x, radius;
    double share;       /* p, of positives in the population */
    double mu_y;        /* 2 p (1 - p) */
    double alpha_limit; /* of |alpha| */
};

static const ss_key keys[] = {
    {SS_REAL(mu_x, "0", SS_NOT_NEGATIVE, "the weight of |x|^2/2")},
    {SS_REAL(radius, "10", SS_POSITIVE, "of the ball that w stays in")},
    {0},
};

/* A sample's share of positives is seldom exactly p. In a larger ball, the saddle point can profit
 * from that by giving all rows the same score. */
static const ss_default defaults[] = {
    {NULL, "radius", "3", .when = SS_UNDER_AUTO_SCALE},
    /* f is quadratic, so beta tells the step without a pilot. */
    {"sgda", "step", "2/(beta + 2*mu*t)", .when = SS_UNDER_AUTO_SCALE},
    {"sgda", "step_y", "2/(beta + 2*mu*t)", .when = SS_UNDER_AUTO_SCALE},
    {0},
};

enum { A, B, ALPHA, TERMS };

static void terms(const ss_params *p, const ss_lanes *x, const ss_lanes *y, int dim, ss_lanes *term)
{
    (void)p;
    term[A] = x[dim];
    term[B] = x[dim + 1];
    term[ALPHA] = y[0];
}

static ss_lanes loss(const ss_params *p, ss_lanes score, const ss_lanes *term, ss_lanes label)
{
    ss_lanes miss = score - ss_select(label > 0, term[A], term[B]);
    return ss_select(label > 0, 1 - p->share, p->share) *
           (miss * miss - 2 * label * (1 + term[ALPHA]) * score);
}

static ss_lanes slopes(const ss_params *p, ss_lanes score, const ss_lanes *term, ss_lanes label,
                       ss_lanes *by_term)
{
    ss_mask positive = label > 0;
    ss_lanes twice_weight = ss_select(positive, 2 * (1 - p->share), 2 * p->share);
    ss_lanes miss = score - ss_select(positive, term[A], term[B]);
    by_term[A] = ss_select(positive, -twice_weight * miss, 0.0);
    by_term[B] = ss_select(positive, 0.0, -twice_weight * miss);
    by_term[ALPHA] = -twice_weight * label * score;
    return twice_weight * (miss - label * (1 + term[ALPHA]));
}

static ss_lanes penalty(const ss_params *p, const ss_lanes *x, const ss_lanes *y, int dim)
{
    return p->mu_x / 2 * ss_dot(x, x, dim + 2) - p->mu_y / 2 * y[0] * y[0];
}

static void chain(const ss_params *p, const ss_lanes *x, const ss_lanes *y, ss_row s,
                  ss_lanes by_score, const ss_lanes *by_term, ss_sink *out)
{
    for (int j = 0; j < s.dim; j++)
        ss_put_x(out, j, ss_fma(by_score, ss_z(s, j), p->mu_x * x[j]));
    ss_put_x(out, s.dim, ss_fma(p->mu_x, x[s.dim], by_term[A]));
    ss_put_x(out, s.dim + 1, ss_fma(p->mu_x, x[s.dim + 1], by_term[B]));
    ss_put_y(out, 0, ss_fma(-p->mu_y, y[0], by_term[ALPHA]));
}

#include <saddlesweep/linear_model.h>

static double auc(const ss_params *p, const double *x, const double *y, const ss_rows *rows,
                  const double *weight)
{
    (void)p, (void)y;
    return ss_area_under_roc(rows, weight, x);
}

static const ss_measure measures[] = {{"auc", "area under the ROC curve", auc, .is_score = true},
                                      {"accuracy", "accuracy of the score's sign", ss_accuracy_of_x,
                                       .is_score = true, .only_by_group = true},
                                      {0}};

static const char *setup(ss_params *p, ss_shape *shape)
{
    double u = shape->rows->largest_norm, score = p->radius * u; /* the largest there can be */
    p->share = shape->rows->positive_share;
    if (p->share <= 0 || p->share >= 1)
        return "auc needs rows of both classes";
    p->mu_y = 2 * p->share * (1 - p->share);
    p->alpha_limit = 2 * score;
    shape->x[0] = (ss_part){SS_DIM, SS_BALL, .radius = p->radius};
    shape->x[1] = (ss_part){2, SS_BOX, .low = -score, .high = score};
    shape->y[0] = (ss_part){1, SS_BOX, .low = -p->alpha_limit, .high = p->alpha_limit};

    double weight = fmax(p->share, 1 - p->share), rx = hypot(p->radius, sqrt(2) * score);
    ss_constants *c = &shape->constants;
    c->mu_x = p->mu_x;
    c->mu_y = p->mu_y;
    c->beta = 2 * weight * (u * u + u + 1) + p->mu_x;
    c->L = fmax(2 * weight * hypot(u * (1 + 4 * score), 2 * score) + p->mu_x * rx,
                2 * (weight + p->mu_y) * score);
    c->M = (weight * (8 * score + 2) + 2 * p->mu_y * score) * score + p->mu_x / 2 * rx * rx;
    c->f_min = -c->M;
    return NULL;
}

const ss_problem SS_EXPORT = {
    SS_KERNELS,
    .name = "auc",
    .help = "AUC maximization with the square loss: convex in x = (w, a, b), strongly concave in y",
    .keys = keys,
    .setup = setup,
    .measures = measures,
    .defaults = defaults,
    .default_steps = SS_PILOT_STEPS_UNDER_AUTO_SCALE,
    .auto_scale = true,
    .takes_sparse_rows = true,
    .reads_before_puts = true,
    .is_quadratic = true,
    .isotropic = true,
};
