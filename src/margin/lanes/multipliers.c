#include "margin/lanes/multipliers.h"

#include "base/arena.h"
#include "margin/lanes/dual_ascent.h"
#include "margin/lanes/newton.h"

#include <float.h>

/* A round is one minimization, followed by a move of the centres. These count Newton steps. */
enum { EASY_ROUND = 3, HARD_ROUND = 25, LONGEST_ROUND = 60, MOST_STEPS = 1500 };

/* Without progress, after which it gives up. */
enum { MOST_IDLE_STEPS = 15, MOST_IDLE_ROUNDS = 5 };

/* A larger sigma makes for fewer rounds and harder ones. */
static const double COLD_SIGMA = 3, WARM_SIGMA = 300, LARGEST_SIGMA = 1e13;
static const double LARGEST_CONDITION = 1e12;

/* An adversary's modulus that needs no softness, and the largest sigma that any but CVaR's takes.
 */
static const double FAIR_MODULUS = 0.01, LARGEST_SOFT_SIGMA = 1e4;

static const double GAP_TO_SHARPEN = 1e-11, IDLE_DECREMENT = 1e-22;
static const double DOUBT = 0.05;            /* of the multipliers, as a share of their movement */
static const double SETTLED_MOVEMENT = 1e-6; /* as a share of the last round's */
static const double NEAR_VIOLATION = 0.01;   /* after dual ascent, that counts as a warm start */

static const double SHARP_TRAVEL =
    1e-3 * SS_NEAR; /* of a score, within which its row stays sharp */

typedef struct {
    ss_multiplier_method *method;
    ss_lagrangian *f;
    ss_margin_newton newton;
    double *gradient;
    double ball_scale; /* the likely order of the ball's multiplier */
    bool is_sharp;     /* in the rows near a kink */
    double travel;     /* of w, since the start or since they were sharpened */
    bool was_interrupted;
} state;

/* An adversary with a fair modulus needs no softness, and only CVaR's losses have the digits for
 * very little of it. */
static double softness(const ss_lagrangian *f)
{
    const ss_adversary *a = f->adversary;
    bool is_cvar = !f->group && a->lambda == 0;
    return a->lambda >= FAIR_MODULUS
               ? 0
               : fmax(1 / (is_cvar ? f->sigma : fmin(f->sigma, LARGEST_SOFT_SIGMA)) - a->lambda, 0);
}

static void certify(state *s)
{
    ss_lagrangian *f = s->f;
    ss_lagrangian_gradient(f, s->gradient);
    double far = 4 * DBL_EPSILON * (1 + ss_array_norm(f->w, f->design.size) + s->travel);
    double near = s->is_sharp ? 4 * DBL_EPSILON * s->travel + DBL_EPSILON * far : far;
    s->method->certificate = ss_margin_certify(f, s->gradient, (ss_rounding){near, far});
}

static void begin_round(state *s, double sigma)
{
    ss_lagrangian *f = s->f;
    s->ball_scale = fmax(f->mu + f->nu_centre, s->ball_scale / 10);
    f->sigma = sigma;
    f->attack_sigma = sigma * sqrt(f->mean_square);
    f->ball_sigma = sigma * s->ball_scale / (f->radius * f->radius);
    if (f->adversary)
        f->adversary->softness = softness(f);
    ss_lagrangian_evaluate(f);
    certify(s);
}

static void end_round(state *s)
{
    ss_lagrangian_recentre(s->f);
    if (s->method->task->for_point && s->method->certificate.gap < GAP_TO_SHARPEN) {
        ss_lagrangian_sharpen(s->f);
        s->is_sharp = true;
        s->travel = 0;
    }
}

static double error(const state *s)
{
    const ss_margin_certificate *c = &s->method->certificate;
    return s->method->task->for_point ? ss_certified_distance(c)
                                      : ss_certified_value(c, s->f->radius);
}

static bool is_done(const state *s)
{
    return error(s) <= s->method->task->goal;
}

static ss_margin_step take_step(state *s)
{
    const ss_inner *task = s->method->task;
    ss_margin_step step = ss_margin_newton_step(&s->newton, s->gradient, &s->method->certificate);
    s->travel += step.length;
    s->is_sharp &= s->travel * sqrt(s->f->mean_square) < SHARP_TRAVEL;
    certify(s);
    const ss_design *design = &s->f->design;
    double work = 2 * ss_design_nonzeros(design) + 50.0 * (design->size + design->count);
    s->was_interrupted |= !task->may_continue(task, work);
    return step;
}

/* Until the multipliers are known well, compared with how far they have moved. Their error is
 * bounded through the modulus, and estimated by the decrement of a step that has gone as foreseen.
 * Returns the number of steps. */
static int minimize(state *s)
{
    const ss_margin_certificate *c = &s->method->certificate;
    const double first = c->residual;
    double least = first;
    int steps = 0, idle = 0;
    while (steps < LONGEST_ROUND && c->residual > 1.1 * c->least_residual && !is_done(s)) {
        ss_margin_step step = take_step(s);
        steps++;
        idle = step.decrement < IDLE_DECREMENT && c->residual > least / 2 ? idle + 1 : 0;
        least = fmin(least, c->residual);
        double doubt = fmin(c->residual * c->residual / (s->f->mu + s->f->nu),
                            step.is_whole && c->residual < 0.3 * first ? step.decrement : INFINITY);
        bool is_at_rounding =
            c->residual < 2 * c->least_residual || step.decrement == 0 || idle > MOST_IDLE_STEPS;
        if (doubt <= DOUBT * c->movement || is_at_rounding || s->was_interrupted)
            break;
    }
    return steps;
}

/* One that takes up half of the error that the task allows. */
static double gap_goal(const state *s)
{
    double goal = s->method->task->goal / 2;
    return s->method->task->for_point ? (s->f->mu + s->f->nu_centre / 2) * goal * goal : goal;
}

/* A larger sigma closes the gap, but only adds to the rounding in the gradient. */
static double next_sigma(const state *s, int steps, const ss_margin_certificate *last)
{
    const double sigma = s->f->sigma;
    if (steps > HARD_ROUND)
        return sigma / 10;
    const ss_margin_certificate *c = &s->method->certificate;
    if (c->gap <= gap_goal(s) ||
        (c->movement < SETTLED_MOVEMENT * last->movement && c->gap < 0.1 * last->gap))
        return sigma;
    double growth = fmin(steps <= EASY_ROUND ? 10 : 3,
                         LARGEST_CONDITION / ss_margin_newton_condition(&s->newton));
    return growth > 1.5 && sigma < LARGEST_SIGMA ? growth * sigma : sigma;
}

static ss_inner_stop iterate(state *s)
{
    double least_error = INFINITY;
    ss_margin_certificate last = {.gap = INFINITY, .movement = INFINITY};
    for (int all_steps = 0, idle = 0;;) {
        int steps = minimize(s);
        if (is_done(s) || s->was_interrupted)
            return is_done(s) ? SS_INNER_SOLVED : SS_INNER_INTERRUPTED;
        double sigma = next_sigma(s, steps, &last);
        idle = error(s) < 0.7 * least_error || sigma != s->f->sigma ? 0 : idle + 1;
        all_steps += steps + 1;
        if (idle == MOST_IDLE_ROUNDS || all_steps >= MOST_STEPS)
            return SS_INNER_STALLED;
        least_error = fmin(least_error, error(s));
        last = s->method->certificate;
        end_round(s);
        begin_round(s, sigma);
    }
}

/* Replays have nearly this Hessian, unless kinks decide which rows are curved. */
static const ss_preconditioner *preconditioner_for_replays(state *s)
{
    const ss_inner *task = s->method->task;
    ss_lagrangian *f = s->f;
    if (!task->memo || !s->newton.cg.preconditioner || f->design.feature ||
        ss_has_kinks_in_rows(f) || f->mu == 0)
        return NULL;
    ss_arena_free(&s->newton.cg.own);
    ss_lagrangian_hessian(f, 0, &s->newton.hessian);
    return ss_preconditioner_new(&s->newton.hessian, task->memory->arena);
}

ss_inner_stop ss_run_multiplier_method(ss_multiplier_method *method, ss_lagrangian *f)
{
    SS_SCRATCH(arena);
    state s = {method, f, ss_margin_newton_new(f, method->task, &arena),
               ss_array_new(f->design.size, &arena),
               .ball_scale = f->mu + f->nu_centre > 0 ? 0 : 0.1 / (f->radius * f->radius)};
    s.newton.cg.preconditioner = method->preconditioner;
    bool is_near = method->is_warm;
    if (ss_suits_dual_ascent(f)) {
        is_near |= ss_ascend_dual(f, method->task, gap_goal(&s)) < NEAR_VIOLATION;
        s.is_sharp = true;
    }
    begin_round(&s, (is_near ? WARM_SIGMA : COLD_SIGMA) * fmax(1, 10 * f->mu / f->mean_square));
    ss_inner_stop stop = iterate(&s);
    method->preconditioner = preconditioner_for_replays(&s);
    ss_arena_free(&s.newton.cg.own);
    return stop;
}
