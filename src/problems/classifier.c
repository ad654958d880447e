/* A linear classifier, trained against each row's own worst perturbation of norm eps. That takes
 * eps times the dual norm of w off the margin, so there is no y. */
#include <saddlesweep/losses.h>
#include <saddlesweep/problem.h>

struct ss_params {
    int loss, attack;
    double eps, score_eps, mu_x, radius;
    bool has_intercept;
};

static const char *const attacks[] = {[SS_ATTACK_L2] = "l2", [SS_ATTACK_LINF] = "linf", NULL};

static const ss_key keys[] = {
    {SS_LOSS_KEY},
    {SS_REAL(eps, "0", SS_NOT_NEGATIVE, "the norm of the perturbation of each row")},
    {SS_REAL(score_eps, "eps", SS_NOT_NEGATIVE, "that under which robust_accuracy is scored")},
    {SS_CHOICE(attack, "l2", attacks, "which norm that is")},
    {SS_REAL(mu_x, "0.001", SS_NOT_NEGATIVE, "the weight of |w|^2/2")},
    {SS_REAL(radius, "15", SS_POSITIVE, "of the ball that w stays in")},
    {0},
};

enum { DUAL_NORM, TERMS };

/* Of the weights that the attack reaches: all but the intercept. */
static int attacked(const ss_params *p, int dim)
{
    return p->eps > 0 ? dim - p->has_intercept : 0;
}

/* Four sums, because one would wait for the latency of every addition. */
static ss_lanes one_norm(const ss_lanes *w, int size)
{
    ss_lanes sums[4] = {{0}};
    int j = 0;
    for (; j + 4 <= size; j += 4) {
        SS_UNROLLED
        for (int k = 0; k < 4; k++)
            sums[k] += ss_abs(w[j + k]);
    }
    for (; j < size; j++)
        sums[0] += ss_abs(w[j]);
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

/* The 2-norm is kept as its square, whose gradient needs no norm. */
static void terms(const ss_params *p, const ss_lanes *x, const ss_lanes *y, int dim, ss_lanes *term)
{
    (void)y;
    int size = attacked(p, dim);
    term[DUAL_NORM] = p->attack == SS_ATTACK_L2 ? ss_dot(x, x, size) : one_norm(x, size);
}

/* From the end, which is what the last update has left in the cache. */
#define SS_OWN_SCORE_AND_TERMS
SS_INLINE ss_lanes ss_score_and_terms(const ss_params *p, const ss_lanes *x, const ss_lanes *y,
                                      ss_row z, ss_lanes *term)
{
    if (p->eps == 0 || p->attack == SS_ATTACK_L2) {
        terms(p, x, y, z.dim, term);
        return ss_dot_z(x, z, z.dim);
    }
    const int rest = attacked(p, z.dim) / 4 * 4;
    ss_lanes scores[4] = {{0}}, norms[4] = {one_norm(x + rest, attacked(p, z.dim) - rest)};
    for (int j = rest; j < z.dim; j++)
        scores[0] = ss_fma(x[j], ss_z(z, j), scores[0]);
    for (int j = rest - 4; j >= 0; j -= 4) {
        SS_UNROLLED
        for (int k = 0; k < 4; k++) {
            scores[k] = ss_fma(x[j + k], ss_z(z, j + k), scores[k]);
            norms[k] += ss_abs(x[j + k]);
        }
    }
    term[DUAL_NORM] = (norms[0] + norms[1]) + (norms[2] + norms[3]);
    return (scores[0] + scores[1]) + (scores[2] + scores[3]);
}

static ss_lanes dual_norm(const ss_params *p, const ss_lanes *term)
{
    return p->eps > 0 && p->attack == SS_ATTACK_L2 ? ss_sqrt(term[DUAL_NORM]) : term[DUAL_NORM];
}

static ss_lanes margin(const ss_params *p, ss_lanes score, const ss_lanes *term, ss_lanes label)
{
    return p->eps > 0 ? label * score - p->eps * dual_norm(p, term) : label * score;
}

static ss_lanes loss(const ss_params *p, ss_lanes score, const ss_lanes *term, ss_lanes label)
{
    return ss_margin_loss(p->loss, margin(p, score, term, label));
}

static ss_lanes slopes(const ss_params *p, ss_lanes score, const ss_lanes *term, ss_lanes label,
                       ss_lanes *by_term)
{
    ss_lanes slope = ss_margin_slope(p->loss, margin(p, score, term, label));
    by_term[DUAL_NORM] = -p->eps * slope;
    if (p->eps > 0 && p->attack == SS_ATTACK_L2)
        by_term[DUAL_NORM] *= ss_select(term[DUAL_NORM] > 0, 0.5 / dual_norm(p, term), 0.0);
    return label * slope;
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
    const ss_lanes by_norm = by_term[DUAL_NORM], shrink = p->mu_x + 2 * by_norm;
    int j = 0;
    for (; p->attack == SS_ATTACK_L2 && j < attacked(p, s.dim); j++)
        ss_put_x(out, j, ss_fma(by_score, ss_z(s, j), shrink * x[j]));
    for (; j < attacked(p, s.dim); j++) {
        ss_lanes pull = (ss_lanes)(((ss_mask)by_norm ^ ((ss_mask)x[j] & INT64_MIN)) & (x[j] != 0));
        ss_put_x(out, j, ss_fma(by_score, ss_z(s, j), ss_fma(p->mu_x, x[j], pull)));
    }
    for (; j < s.dim; j++)
        ss_put_x(out, j, ss_fma(by_score, ss_z(s, j), p->mu_x * x[j]));
}

#include <saddlesweep/linear_model.h>

static ss_inner_result solve(const ss_params *p, const ss_inner *task, double *point)
{
    const ss_margin_model model = {p->loss, p->mu_x, p->radius, .eps = p->eps, .attack = p->attack};
    return ss_solve_margin_model(&model, task, point);
}

static double robust_accuracy(const ss_params *p, const double *x, const double *y,
                              const ss_rows *rows, const double *weight)
{
    (void)y;
    double sum = 0;
    for (int j = 0; j < rows->dim - p->has_intercept; j++)
        sum += p->attack == SS_ATTACK_L2 ? x[j] * x[j] : fabs(x[j]);
    return ss_accuracy_beyond(rows, weight, x,
                              p->score_eps * (p->attack == SS_ATTACK_L2 ? sqrt(sum) : sum));
}

static const ss_measure measures[] = {
    {"accuracy", "accuracy on unperturbed rows", ss_accuracy_of_x, .is_score = true},
    {"robust_accuracy", "accuracy with each row at its worst perturbation", robust_accuracy,
     .is_score = true},
    {0},
};

static const char *setup(ss_params *p, ss_shape *shape)
{
    p->has_intercept = shape->rows->has_intercept;
    shape->x[0] = (ss_part){SS_DIM, SS_BALL, .radius = p->radius};
    ss_idle_if(&shape->idle, p->eps == 0 && p->score_eps == 0, "attack", "eps is 0");
    shape->isotropic = p->eps == 0 || p->attack == SS_ATTACK_L2;

    double perturbation = p->eps * (p->attack == SS_ATTACK_L2 ? 1 : sqrt(attacked(p, shape->dim)));
    double reach = shape->rows->largest_norm + perturbation;
    shape->smoothness = SS_LOSS_CURVATURE * reach * reach + p->mu_x;
    ss_constants *c = &shape->constants;
    c->mu_x = p->mu_x;
    c->beta = p->eps > 0 || p->loss == SS_LOSS_HINGE ? NAN : shape->smoothness;
    c->L = reach + p->mu_x * p->radius;
    c->M = ss_largest_loss(p->loss, p->radius * reach) + p->mu_x / 2 * p->radius * p->radius;
    c->f_min = 0;
    return NULL;
}

const ss_problem SS_EXPORT = {
    SS_KERNELS,
    .name = "classifier",
    .help = "loss(label w's - eps |w|*) + mu_x/2 |w|^2: plain or adversarial training, with no y",
    .keys = keys,
    .setup = setup,
    .measures = measures,
    .solve = solve,
    .default_steps = SS_PILOT_STEPS,
    .auto_scale = true,
    .takes_intercept = true,
    .takes_sparse_rows = true,
    .reads_before_puts = true,
    .isotropic = true,
};
