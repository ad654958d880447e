/* Group DRO (Sagawa et al., 2020). For a row of group g, whose share of the population is p_g,
 *
 *     f = y_g loss(label w's)/p_g + mu_x/2 |w|^2 - mu_y/2 |y|^2
 *
 * So F weighs each group's mean loss by y_g, and y, on a simplex, leans towards the worst. */
#include <saddlesweep/losses.h>
#include <saddlesweep/problem.h>
#include <saddlesweep/simplex.h>

enum { TERMS = 64 }; /* one for each group: y_g/p_g */

struct ss_params {
    int loss;
    double mu_x, mu_y, radius;
    int groups;
    const double *share;
};

static const ss_key keys[] = {
    {SS_LOSS_KEY},
    {SS_REAL(mu_x, "0.001", SS_NOT_NEGATIVE, "the weight of |w|^2/2")},
    {SS_REAL(mu_y, "0.1", SS_NOT_NEGATIVE, "the weight of -|y|^2/2")},
    {SS_REAL(radius, "15", SS_POSITIVE, "of the ball that w stays in")},
    {0},
};

static int term_count(const ss_params *p)
{
    return p->groups;
}

static void terms(const ss_params *p, const ss_lanes *x, const ss_lanes *y, int dim, ss_lanes *term)
{
    (void)x, (void)dim;
    for (int g = 0; g < p->groups; g++)
        term[g] = y[g] * (1 / p->share[g]);
}

static ss_lanes weight_of(const ss_params *p, const ss_lanes *term, ss_lanes group)
{
    ss_lanes weight = {0};
    for (int g = 0; g < p->groups; g++)
        weight = ss_select(group == (double)g, term[g], weight);
    return weight;
}

static ss_lanes loss(const ss_params *p, ss_lanes score, const ss_lanes *term, ss_lanes label,
                     ss_lanes group)
{
    return weight_of(p, term, group) * ss_margin_loss(p->loss, label * score);
}

static ss_lanes slopes(const ss_params *p, ss_lanes score, const ss_lanes *term, ss_lanes label,
                       ss_lanes group, ss_lanes *by_term)
{
    ss_lanes own = ss_margin_loss(p->loss, label * score);
    for (int g = 0; g < p->groups; g++)
        by_term[g] = ss_select(group == (double)g, own, 0.0);
    return weight_of(p, term, group) * label * ss_margin_slope(p->loss, label * score);
}

static ss_lanes penalty(const ss_params *p, const ss_lanes *x, const ss_lanes *y, int dim)
{
    return p->mu_x / 2 * ss_dot(x, x, dim) - p->mu_y / 2 * ss_dot(y, y, p->groups);
}

static void chain(const ss_params *p, const ss_lanes *x, const ss_lanes *y, ss_row s,
                  ss_lanes by_score, const ss_lanes *by_term, ss_sink *out)
{
    for (int j = 0; j < s.dim; j++)
        ss_put_x(out, j, ss_fma(by_score, ss_z(s, j), p->mu_x * x[j]));
    for (int g = 0; g < p->groups; g++)
        ss_put_y(out, g, ss_fma(by_term[g], 1 / p->share[g], -p->mu_y * y[g]));
}

#define SS_LINEAR_MODEL_GROUPS
#include <saddlesweep/linear_model.h>

static ss_inner_result solve(const ss_params *p, const ss_inner *task, double *point)
{
    const ss_margin_model model = {p->loss, p->mu_x, p->radius, .aggregate = SS_WORST_GROUP,
                                   .mu_y = p->mu_y};
    return ss_solve_margin_model(&model, task, point);
}

/* The projection of slope/modulus on the simplex. Without a modulus, the
 * worst groups share equally. */
static bool best_y(const ss_params *p, const ss_objective *f, const double *slope, double *y)
{
    double modulus = p->mu_y + f->ridge, top = -INFINITY, worst = 0;
    ss_lanes below_top[TERMS];
    for (int g = 0; g < p->groups; g++)
        top = fmax(top, slope[g]);
    for (int g = 0; g < p->groups; g++) {
        below_top[g] = ss_all(slope[g] - top);
        worst += slope[g] == top;
    }
    const double level = ss_simplex_level(below_top, p->groups, modulus, NULL, -modulus)[0];
    for (int g = 0; g < p->groups; g++)
        y[g] = modulus > 0 ? fmax(slope[g] - top - level, 0) / modulus : (slope[g] == top) / worst;
    return true;
}

static const ss_measure measures[] = {{"accuracy", "accuracy", ss_accuracy_of_x, .is_score = true},
                                      {0}};

static const char *setup(ss_params *p, ss_shape *shape)
{
    const ss_rows *rows = shape->rows;
    if (rows->groups > TERMS)
        return "groups takes at most 64 groups";
    p->groups = rows->groups;
    p->share = rows->group_share;
    double rarest = 1;
    for (int g = 0; g < p->groups; g++)
        rarest = fmin(rarest, p->share[g]);
    if (rarest == 0)
        return "groups needs rows of every group";
    shape->x[0] = (ss_part){SS_DIM, SS_BALL, .radius = p->radius};
    shape->y[0] = (ss_part){.size = p->groups, .set = SS_SIMPLEX};

    double u = rows->largest_norm, top = ss_largest_loss(p->loss, p->radius * u);
    shape->smoothness = (SS_LOSS_CURVATURE * u + 1) * u / rarest + fmax(p->mu_x, p->mu_y);
    ss_constants *c = &shape->constants;
    c->mu_x = p->mu_x;
    c->mu_y = p->mu_y;
    c->beta = p->loss == SS_LOSS_HINGE ? NAN : shape->smoothness;
    c->L = fmax(u / rarest + p->mu_x * p->radius, top / rarest + p->mu_y);
    c->f_min = -p->mu_y / 2;
    c->M = fmax(top / rarest + p->mu_x / 2 * p->radius * p->radius, -c->f_min);
    return NULL;
}

const ss_problem SS_EXPORT = {
    SS_KERNELS,
    .name = "groups",
    .help = "a linear classifier whose groups' losses are weighted by an adversary y on a simplex",
    .keys = keys,
    .setup = setup,
    .measures = measures,
    .closed = {.best_y = best_y},
    .solve = solve,
    .default_steps = SS_PILOT_STEPS,
    .auto_scale = true,
    .takes_intercept = true,
    .takes_groups = true,
    .takes_sparse_rows = true,
    .reads_before_puts = true,
    .isotropic = true,
};
