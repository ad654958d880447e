#include "margin/lanes/certificate.h"

#include <float.h>

static const double ZERO_NORM = 1e-11; /* of w */

/* By how much the loss can exceed its tangent of slope u, if z is off by `below` or `above`. */
SS_INLINE ss_lanes above_tangent(ss_link link, ss_lanes u, ss_lanes z, ss_lanes below,
                                 ss_lanes above)
{
    if (link == SS_RAMP)
        return ss_max(ss_max((1 - u) * (z + above), u * (below - z)), 0.0);
    return link == SS_SOFTPLUS ? above * above / 8 : ss_all(0.0);
}

/* For each row: `slack`, of its smoothed loss under the true one, and `blur`, by which rounding may
 * have moved both. */
static void examine_rows(const ss_lagrangian *f, ss_rounding rounding, double off_ball,
                         double *slack, double *blur)
{
    const double norm_slack = f->eps * f->norm_slack, shift = f->eps * f->norm_change;
    const double attack = f->eps * (f->attack == SS_ATTACK_L2 ? 1 : sqrt(f->design.size));
    for (int i = 0; i < f->design.count; i += SS_WIDTH) {
        ss_lanes z = SS_AT(f->at.z, i), u = SS_AT(f->u, i), reach = SS_AT(f->row_norm, i) + attack;
        ss_lanes error = ss_select(ss_abs(z) < SS_NEAR / 2, rounding.near, rounding.far);
        error = error * (1 + reach) + off_ball * reach + 4 * DBL_EPSILON * ss_abs(z);
        ss_lanes sum =
            u * norm_slack + above_tangent(f->link, u, z + shift, error, error + norm_slack);
        if (f->link == SS_RAMP)
            sum += (u - SS_AT(f->u_centre, i)) * (u - SS_AT(f->u_centre, i)) * (0.5 / f->sigma);
        SS_AT(slack, i) = sum;
        SS_AT(blur, i) = u * error;
    }
}

/* Sum of mass (p - centre)^2 softness. */
static double adversary_movement(const ss_adversary *a)
{
    ss_lanes sum = {0};
    for (int k = 0; k < a->count; k += SS_WIDTH) {
        ss_lanes move = SS_AT(a->weight, k) - SS_AT(a->centre, k);
        sum = ss_fma(SS_AT(a->mass, k), move * move, sum);
    }
    return a->softness * ss_total(sum);
}

/* Overwrites the rows' slack and blur. */
static double adversary_gap(const ss_lagrangian *f, double *slack, double *blur)
{
    const ss_adversary *a = f->adversary;
    SS_SCRATCH(scratch);
    if (f->group) {
        double *of_row[] = {slack, blur};
        ss_lagrangian_sum_groups(f, of_row[0], slack = ss_array_new(a->count, &scratch));
        ss_lagrangian_sum_groups(f, of_row[1], blur = ss_array_new(a->count, &scratch));
        for (int g = 0; g < a->count; g++)
            blur[g] += sqrt(f->design.count) * DBL_EPSILON * fabs(a->loss[g]);
    }
    ss_lanes passed_on = {0};
    for (int k = 0; k < a->count; k += SS_WIDTH) {
        passed_on += SS_AT(a->mass, k) * SS_AT(a->weight, k) * SS_AT(slack, k);
        SS_AT(slack, k) += SS_AT(blur, k);
    }
    return ss_total(passed_on) + ss_adversary_gap(a, blur, slack) + adversary_movement(a) / 2;
}

static double movement(const ss_lagrangian *f)
{
    ss_lanes rows = {0}, attack = {0};
    for (int i = 0; f->link == SS_RAMP && i < f->design.count; i += SS_WIDTH) {
        ss_lanes move = SS_AT(f->u, i) - SS_AT(f->u_centre, i);
        rows = ss_fma(SS_AT(f->mass, i), move * move, rows);
    }
    for (int j = 0; f->eps > 0 && j < f->design.size; j += SS_WIDTH) {
        ss_lanes move = SS_AT(f->v, j) - SS_AT(f->v_centre, j);
        attack = ss_fma(move, move, attack);
    }
    return ss_total(rows) / f->sigma +
           f->eps * f->coefficient_sum * ss_total(attack) / f->attack_sigma +
           (f->nu - f->nu_centre) * (f->nu - f->nu_centre) / f->ball_sigma +
           (f->adversary ? adversary_movement(f->adversary) : 0);
}

/* Weights that sum to 1 only nearly change the gradient by as much, relative to its terms. */
static double gradient_rounding(const ss_lagrangian *f)
{
    double terms = ss_array_dot(f->coefficient, f->row_norm, f->design.count) +
                   ss_array_norm(f->rest, f->design.size) + ss_array_norm(f->tilt, f->design.size);
    double of_sums = (4 + sqrt(f->design.count) / 2) * DBL_EPSILON;
    return terms * (of_sums + (f->adversary ? 2 * fabs(f->adversary->imbalance) : 0));
}

/* CVaR often ends at w = 0, with every row on the kink. All losses are equal there, so any weights
 * leave no gap, and the bounds can be about that point. */
static bool is_cvar_at_zero(const ss_lagrangian *f)
{
    const ss_adversary *a = f->adversary;
    return a && !f->group && a->lambda == 0 && a->stiffness == 0 && a->eta_is_free && f->nu == 0 &&
           ss_array_norm(f->w, f->design.size) < ZERO_NORM;
}

/* On the way there, the logistic slope changes by less than itself times the score. */
static void move_to_zero(const ss_lagrangian *f, ss_margin_certificate *c)
{
    c->is_about_zero = true;
    c->residual += f->mu * ss_array_norm(f->w, f->design.size);
    for (int i = 0; f->link == SS_SOFTPLUS && i < f->design.count; i++)
        c->residual += f->coefficient[i] * f->row_norm[i] * fabs(f->at.z[i] + f->threshold);
}

ss_margin_certificate ss_margin_certify(const ss_lagrangian *f, const double *gradient,
                                        ss_rounding rounding)
{
    /* A point with a multiplier counts as on the sphere. To first order, going there changes the
     * model by what the multiplier's term adds to the Lagrangian. */
    bool on_sphere = f->nu > 0 || f->excess > 0;
    ss_margin_certificate c = {.least_residual = gradient_rounding(f),
                               .modulus = f->mu + f->nu / 2,
                               .off_ball =
                                   on_sphere ? fabs(f->excess) / f->radius + rounding.near : 0,
                               .movement = movement(f)};
    c.residual = ss_array_norm(gradient, f->design.size) + c.least_residual;
    if (is_cvar_at_zero(f)) {
        move_to_zero(f, &c);
        return c;
    }
    if (f->excess < 0) /* The root of 1 - x is at least 1 - x, not 1 - x/2. */
        c.off_ball *= 2;
    double *slack = f->row_scratch[0], *blur = f->row_scratch[1];
    examine_rows(f, rounding, c.off_ball, slack, blur);
    c.gap = f->adversary ? adversary_gap(f, slack, blur)
                         : ss_array_dot(f->mass, slack, f->design.count);
    c.gap += (c.residual + (f->mu + f->nu) * c.off_ball) * c.off_ball +
             (f->nu - f->nu_centre) * (f->nu - f->nu_centre) / (2 * f->ball_sigma);
    return c;
}

double ss_certified_value(const ss_margin_certificate *c, double radius)
{
    return c->gap + c->residual * fmin(c->residual / (2 * c->modulus), 2 * radius + c->off_ball);
}

double ss_certified_distance(const ss_margin_certificate *c)
{
    return c->modulus > 0 ? 2 * c->off_ball + c->residual / c->modulus + sqrt(c->gap / c->modulus)
                          : INFINITY;
}
