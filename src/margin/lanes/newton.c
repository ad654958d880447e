#include "margin/lanes/newton.h"

#include "margin/line_search.h"

static const double ROUNDING_DECREMENT = 1e-16, CUT_SHORT = 0.1;

/* The share of its residual that a step may leave: at most, and at kinks. */
static const double MOST_FORCING = 0.1, FORCING_AT_KINKS = 1e-3;

static const double FLAT_SLOPE = 0.1;   /* that ends a line search, as a share of the first */
static const double LONGEST_STEP = 100; /* where f is flat, in radii */

/* In an estimate of the condition: the attack's share of eps sigma, and a ridge that counts as
 * none. */
static const double ATTACK_STIFFNESS = 1e-3, LEAST_MODULUS = 1e-7;

static ss_position new_position(const ss_design *design, ss_arena *arena)
{
    return (ss_position){ss_array_new(design->size, arena), ss_array_new(design->count, arena)};
}

ss_margin_newton ss_margin_newton_new(ss_lagrangian *f, const ss_inner *task, ss_arena *arena)
{
    return (ss_margin_newton){f,
                              ss_hessian_new(&f->design, ss_lagrangian_most_terms(f), arena),
                              ss_conjugate_gradients_new(&f->design, task, arena),
                              new_position(&f->design, arena),
                              new_position(&f->design, arena),
                              0};
}

static double slope_at(void *context, double t)
{
    const ss_margin_newton *newton = context;
    ss_lagrangian *f = newton->f;
    ss_array_add(f->at.offset, newton->start.offset, t, newton->direction.offset, f->design.size);
    ss_array_add(f->at.z, newton->start.z, t, newton->direction.z, f->design.count);
    ss_lagrangian_evaluate(f);
    return ss_lagrangian_slope(f, &newton->direction);
}

/* Near the end, rounding alone makes a long step in the directions that are flat, and that runs
 * into the next kink. As in Levenberg's method, a step that was cut short damps those that follow.
 */
static double next_damping(const ss_margin_newton *newton, double decrement, double t)
{
    const ss_lagrangian *f = newton->f;
    if (decrement > ROUNDING_DECREMENT)
        return 0;
    if (t < CUT_SHORT)
        return fmin(fmax(newton->damping, f->mu + f->nu) * CUT_SHORT / t, f->sigma);
    return t >= 1 ? newton->damping / 10 : newton->damping;
}

/* By how much a step is to reduce the residual of its system: enough to converge superlinearly, but
 * not far past the goal, nor to just short of it. */
static double forcing_term(const ss_inner *task, const ss_margin_certificate *c)
{
    double wanted = task->for_point ? task->goal * c->modulus : sqrt(task->goal * c->modulus);
    double enough = 0.5 * wanted / c->residual, usual = sqrt(c->residual);
    return fmin(MOST_FORCING, enough > 0.02 * usual ? enough : usual);
}

ss_margin_step ss_margin_newton_step(ss_margin_newton *newton, const double *gradient,
                                     const ss_margin_certificate *certificate)
{
    ss_lagrangian *f = newton->f;
    const int size = f->design.size;
    double *d = newton->direction.offset;

    ss_lagrangian_hessian(f,
                          fmax(newton->damping, certificate->residual / (LONGEST_STEP * f->radius)),
                          &newton->hessian);
    bool kinks = ss_has_kinks_in_rows(f);
    double reduction = kinks ? FORCING_AT_KINKS : forcing_term(newton->cg.task, certificate);
    ss_conjugate_gradients_solve(&newton->cg, &newton->hessian, kinks, gradient, reduction, d);
    for (int j = 0; j < size; j += SS_WIDTH)
        SS_AT(d, j) = -SS_AT(d, j);
    double slope = ss_array_dot(gradient, d, size), length = ss_array_norm(d, size);
    if (!(slope < 0 && isfinite(length)))
        return (ss_margin_step){0};

    ss_lagrangian_lift(f, &newton->direction);
    ss_array_copy(newton->start.offset, f->at.offset, size);
    ss_array_copy(newton->start.z, f->at.z, f->design.count);
    double t = ss_search_line(slope_at, newton, slope,
                              fmax(-FLAT_SLOPE * slope, certificate->least_residual * length));
    newton->damping = next_damping(newton, -slope, t);
    return (ss_margin_step){-slope, t * length, t == 1};
}

double ss_margin_newton_condition(const ss_margin_newton *newton)
{
    const ss_lagrangian *f = newton->f;
    double stiffest = 0;
    for (int i = 0; i < newton->hessian.curved.count; i++)
        stiffest += newton->hessian.curvature[i];
    return fmax(stiffest, ATTACK_STIFFNESS * f->eps * f->sigma) /
           fmax((f->mu + f->nu) / f->mean_square, LEAST_MODULUS);
}
