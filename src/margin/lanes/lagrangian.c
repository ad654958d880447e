#include "margin/lanes/lagrangian.h"

#include <saddlesweep/elementary.h>

static const double LEAST_CURVATURE = 1e-100;

static bool weighs_rows(const ss_lagrangian *f)
{
    return f->adversary && !f->group;
}

/* The change of |w|* from the origin has no cancellation in it, and neither has the slack. */
static void smooth_one_norm(ss_lagrangian *f)
{
    ss_lanes change = {0}, slack = {0};
    for (int j = 0; j < f->design.size; j += SS_WIDTH) {
        ss_lanes origin = SS_AT(f->origin, j), offset = SS_AT(f->at.offset, j), w = SS_AT(f->w, j);
        ss_lanes attacked = SS_AT(f->attacked, j), centre = SS_AT(f->v_centre, j);
        ss_lanes v = attacked * ss_clip(ss_fma(f->attack_sigma, w, centre), -1, 1);
        SS_AT(f->v, j) = v;
        change += attacked * ss_select(origin * w > 0, ss_select(w > 0, offset, -offset),
                                       ss_abs(w) - ss_abs(origin));
        slack +=
            attacked * (ss_abs(w) - v * w) + (v - centre) * (v - centre) / (2 * f->attack_sigma);
    }
    f->norm_slack = ss_total(slack);
    f->norm_change = ss_total(change) - f->norm_slack;
}

static void smooth_two_norm(ss_lagrangian *f)
{
    const int size = f->design.size;
    ss_lanes square = {0}, growth = {0}, turn = {0}, move = {0};
    for (int j = 0; j < size; j += SS_WIDTH) {
        ss_lanes w = SS_AT(f->attacked, j) * SS_AT(f->w, j);
        SS_AT(f->v, j) = ss_fma(f->attack_sigma, w, SS_AT(f->v_centre, j));
        square += w * w;
        growth += SS_AT(f->attacked, j) * SS_AT(f->at.offset, j) * (SS_AT(f->origin, j) + w);
    }
    double norm = sqrt(ss_total(square)), both = norm + f->origin_norm.high;
    f->v_length = ss_array_norm(f->v, size);
    for (int j = 0; j < size; j += SS_WIDTH) {
        ss_lanes v = SS_AT(f->v, j) *= 1 / fmax(f->v_length, 1);
        ss_lanes apart = norm * v - SS_AT(f->attacked, j) * SS_AT(f->w, j);
        turn += apart * apart;
        move += (v - SS_AT(f->v_centre, j)) * (v - SS_AT(f->v_centre, j));
    }
    double shortfall = f->v_length > 1 && norm > 0 ? ss_total(turn) / (2 * norm)
                                                   : norm - ss_array_dot(f->v, f->w, size);
    f->norm_slack = fmax(shortfall, 0) + ss_total(move) / (2 * f->attack_sigma);
    f->norm_change = (both > 0 ? ss_total(growth) / both : 0) - f->norm_slack;
}

/* Near the level, a series gives the loss's distance from it without cancellation. */
static void evaluate_softplus(ss_lagrangian *f, double shift)
{
    const double near = weighs_rows(f) ? SS_NEAR : 0;
    const double first = 1 / (1 + exp(-f->threshold)), second = first * (1 - first) / 2;
    for (int i = 0; i < f->design.count; i += SS_WIDTH) {
        ss_lanes z = SS_AT(f->at.z, i) + shift, a = z + f->threshold;
        ss_lanes small = ss_exp(-ss_abs(a)), large = 1 / (1 + small);
        SS_AT(f->u, i) = ss_select(a > 0, large, small * large);
        SS_AT(f->u_slope, i) = small * large * large;
        if (f->adversary)
            SS_AT(f->loss, i) = ss_select(ss_abs(z) < near, z * ss_fma(second, z, first),
                                          ss_softplus(a) - f->level);
    }
}

static void evaluate_ramp(ss_lagrangian *f, double shift)
{
    for (int i = 0; i < f->design.count; i += SS_WIDTH) {
        ss_lanes z = SS_AT(f->at.z, i) + shift, centre = SS_AT(f->u_centre, i);
        ss_lanes u = SS_AT(f->u, i) = ss_clip(ss_fma(f->sigma, z, centre), 0, 1);
        SS_AT(f->u_slope, i) = ss_select((u > 0) & (u < 1), f->sigma, 0.0);
        SS_AT(f->loss, i) = u * z - (u - centre) * (u - centre) * (0.5 / f->sigma);
    }
}

static void evaluate_identity(ss_lagrangian *f, double shift)
{
    for (int i = 0; i < f->design.count; i += SS_WIDTH) {
        SS_AT(f->u, i) = ss_all(1.0);
        SS_AT(f->loss, i) = SS_AT(f->at.z, i) + shift;
    }
}

void ss_lagrangian_sum_groups(const ss_lagrangian *f, const double *of_row, double *of_group)
{
    ss_array_clear(of_group, f->adversary->count);
    for (int i = 0; i < f->design.count; i++)
        of_group[f->group[i]] += f->mass[i] * of_row[i];
}

static void weigh_rows(ss_lagrangian *f)
{
    const int count = f->design.count;
    if (f->group)
        ss_lagrangian_sum_groups(f, f->loss, f->adversary->loss);
    if (f->adversary)
        ss_adversary_respond(f->adversary);
    for (int i = 0; f->group && i < count; i++)
        f->coefficient[i] = ss_lagrangian_emphasis(f, i);
    const double *emphasis = f->group ? f->coefficient : f->adversary ? f->adversary->weight : NULL;
    ss_lanes sum = {0};
    for (int i = 0; i < count; i += SS_WIDTH) {
        ss_lanes c = SS_AT(f->mass, i) * SS_AT(f->u, i);
        sum += SS_AT(f->coefficient, i) = emphasis ? c * SS_AT(emphasis, i) : c;
    }
    f->coefficient_sum = ss_total(sum);
}

void ss_lagrangian_evaluate(ss_lagrangian *f)
{
    const int size = f->design.size;
    ss_lanes growth = {0};
    for (int j = 0; j < size; j += SS_WIDTH) {
        SS_AT(f->w, j) = SS_AT(f->origin, j) + SS_AT(f->at.offset, j);
        growth = ss_fma(SS_AT(f->at.offset, j), SS_AT(f->origin, j) + SS_AT(f->w, j), growth);
    }
    f->excess = f->origin_excess + ss_total(growth) / 2;
    f->nu = fmax(f->nu_centre + f->ball_sigma * f->excess, 0);
    if (f->eps > 0)
        (f->attack == SS_ATTACK_L2 ? smooth_two_norm : smooth_one_norm)(f);
    (f->link == SS_SOFTPLUS ? evaluate_softplus
     : f->link == SS_RAMP   ? evaluate_ramp
                            : evaluate_identity)(f, f->eps * f->norm_change);
    weigh_rows(f);
    for (int j = 0; j < size; j += SS_WIDTH)
        SS_AT(f->rest, j) = (f->mu + f->nu) * SS_AT(f->w, j) - SS_AT(f->tilt, j);
    if (f->eps > 0)
        ss_array_add(f->rest, f->rest, f->eps * f->coefficient_sum, f->v, size);
}

/* Adds the gradients of the rows' z at a fixed norm, each times its c, which is overwritten.
 * Returns the sum of c. */
static double add_rows(const ss_lagrangian *f, double *c, double *out)
{
    ss_lanes sum = {0};
    for (int i = 0; i < f->design.count; i += SS_WIDTH) {
        sum += SS_AT(c, i);
        SS_AT(c, i) *= -SS_AT(f->label, i);
    }
    ss_design_add_transposed(&f->design, c, out);
    return ss_total(sum);
}

void ss_lagrangian_gradient(const ss_lagrangian *f, double *out)
{
    ss_array_copy(out, f->rest, f->design.size);
    ss_array_copy(f->row_scratch[0], f->coefficient, f->design.count);
    add_rows(f, f->row_scratch[0], out);
}

void ss_lagrangian_lift(const ss_lagrangian *f, ss_position *direction)
{
    ss_design_times(&f->design, direction->offset, direction->z);
    for (int i = 0; i < f->design.count; i += SS_WIDTH)
        SS_AT(direction->z, i) *= -SS_AT(f->label, i);
}

double ss_lagrangian_slope(const ss_lagrangian *f, const ss_position *direction)
{
    return ss_array_dot(f->coefficient, direction->z, f->design.count) +
           ss_array_dot(f->rest, direction->offset, f->design.size);
}

/* The attack adds eps v to the gradient of each row's z, and has a curvature of its own. */
static void add_attack(const ss_lagrangian *f, double *curvature, ss_hessian *h)
{
    const int size = f->design.size;
    if (h->curved.count > 0) {
        double *plain = ss_hessian_add_term(h, 0), sum = add_rows(f, curvature, plain);
        h->factor[h->terms - 1] = -1 / sum;
        ss_array_add(ss_hessian_add_term(h, 1 / sum), plain, f->eps * sum, f->v, size);
    }
    bool on_sphere = f->attack == SS_ATTACK_L2 && f->v_length > 1;
    double own = f->eps * f->coefficient_sum * f->attack_sigma / (on_sphere ? f->v_length : 1);
    for (int j = 0; j < size; j += SS_WIDTH) {
        ss_mask cut = f->attack == SS_ATTACK_LINF ? ss_abs(SS_AT(f->v, j)) >= 1 : (ss_mask){0};
        SS_AT(h->diagonal, j) += ss_select(cut, 0.0, own * SS_AT(f->attacked, j));
    }
    if (on_sphere)
        ss_array_copy(ss_hessian_add_term(h, -own), f->v, size);
}

/* A free eta follows the mean of the rows whose weights are free, which takes curvature away. */
static void add_free_eta(const ss_lagrangian *f, ss_hessian *h)
{
    const ss_adversary *a = f->adversary;
    double *c = f->row_scratch[1], sum = 0;
    for (int i = 0; i < f->design.count; i++) {
        double gain = f->mass[i] * ss_adversary_gain(a, i);
        sum += gain;
        c[i] = gain * f->u[i];
    }
    if (sum > 0)
        add_rows(f, c, ss_hessian_add_term(h, -1 / (sum + a->stiffness)));
}

/* The scatter of the gradients of the groups whose weights are free. */
static void add_groups(const ss_lagrangian *f, ss_hessian *h)
{
    const ss_adversary *a = f->adversary;
    const int size = f->design.size, first = h->terms;
    double *c = f->row_scratch[1];
    for (int g = 0; g < a->count; g++) {
        if (ss_adversary_gain(a, g) == 0)
            continue;
        for (int i = 0; i < f->design.count; i++)
            c[i] = f->group[i] == g ? f->mass[i] * f->u[i] : 0;
        add_rows(f, c, ss_hessian_add_term(h, ss_adversary_gain(a, g)));
    }
    int free = h->terms - first;
    double *mean = ss_hessian_add_term(h, 0);
    for (int r = first; r < first + free; r++)
        ss_array_add(mean, mean, 1.0 / free, h->vector[r], size);
    for (int r = first; r < first + free; r++)
        ss_array_add(h->vector[r], h->vector[r], -1, mean, size);
    h->terms--;
}

int ss_lagrangian_most_terms(const ss_lagrangian *f)
{
    return 1 + (f->eps > 0 ? 3 : 0) + (!f->adversary ? 0 : f->group ? 1 + f->adversary->count : 1);
}

void ss_lagrangian_hessian(ss_lagrangian *f, double least_ridge, ss_hessian *h)
{
    double *curvature = f->row_scratch[0];
    for (int i = 0; i < f->design.count; i++) {
        double by_weight = weighs_rows(f) ? ss_adversary_gain(f->adversary, i) : 0;
        double c = ss_lagrangian_emphasis(f, i) * f->u_slope[i] + by_weight * f->u[i] * f->u[i];
        curvature[i] = c > LEAST_CURVATURE ? f->mass[i] * c : 0;
    }
    ss_hessian_reset(h, &f->design, curvature, fmax(f->mu + f->nu, least_ridge));
    if (f->nu > 0)
        ss_array_copy(ss_hessian_add_term(h, f->ball_sigma), f->w, f->design.size);
    if (f->eps > 0)
        add_attack(f, curvature, h);
    if (f->adversary && f->group)
        add_groups(f, h);
    else if (f->adversary && f->adversary->eta_is_free)
        add_free_eta(f, h);
}

static void shift_rows(ss_lagrangian *f, double shift)
{
    for (int i = 0; i < f->design.count; i++)
        f->at.z[i] += shift;
}

static void measure_origin(ss_lagrangian *f)
{
    const int size = f->design.size;
    ss_twofold square = {0}, norm = {0};
    double rough = ss_array_dot(f->origin, f->origin, size), limit = f->radius * f->radius;
    bool is_near_sphere = fabs(rough - limit) < SS_NEAR * limit;
    for (int j = 0; j < size && is_near_sphere; j++)
        square = ss_twofold_fma(square, f->origin[j], (ss_twofold){f->origin[j], 0});
    square = is_near_sphere ? square : (ss_twofold){rough, 0};
    f->origin_excess =
        ss_twofold_round(ss_twofold_fma(square, -f->radius, (ss_twofold){f->radius, 0})) / 2;
    if (f->eps == 0)
        return;
    for (int j = 0; j < size; j++) {
        double entry = fabs(f->attacked[j] * f->origin[j]);
        norm = ss_twofold_fma(norm, entry, (ss_twofold){f->attack == SS_ATTACK_L2 ? entry : 1, 0});
    }
    if (f->attack == SS_ATTACK_L2)
        norm = ss_twofold_sqrt(norm);
    shift_rows(f, f->eps * ss_twofold_round(ss_twofold_fma(norm, -1, f->origin_norm)));
    f->origin_norm = norm;
}

/* Puts z = 0 at the kink of CVaR. */
static void move_level(ss_lagrangian *f)
{
    double eta = f->level + f->adversary->eta;
    double threshold = f->link == SS_IDENTITY ? eta : eta + log(-expm1(-eta));
    if (!isfinite(threshold))
        return;
    double level = f->link == SS_IDENTITY ? eta : ss_softplus(ss_all(threshold))[0];
    shift_rows(f, f->threshold - threshold);
    ss_adversary_lower(f->adversary, level - f->level);
    if (f->link == SS_IDENTITY)
        f->adversary->low = -level; /* exactly, since the hinge's own kink is there */
    f->threshold = threshold;
    f->level = level;
}

void ss_lagrangian_move_origin(ss_lagrangian *f)
{
    const int size = f->design.size;
    for (int j = 0; j < size; j++) {
        ss_twofold sum = ss_twofold_add((ss_twofold){f->origin[j], 0}, f->at.offset[j]);
        f->origin[j] = sum.high;
        f->at.offset[j] = sum.low;
    }
    measure_origin(f);
}

void ss_lagrangian_recentre(ss_lagrangian *f)
{
    const int size = f->design.size;
    ss_array_copy(f->u_centre, f->u, f->design.count);
    if (f->eps > 0)
        ss_array_copy(f->v_centre, f->v, size);
    f->nu_centre = f->nu;
    if (f->adversary)
        ss_array_copy(f->adversary->centre, f->adversary->weight, f->adversary->count);
    if (weighs_rows(f) && f->adversary->lambda == 0)
        move_level(f);
    ss_lagrangian_move_origin(f);
}

void ss_lagrangian_sharpen(ss_lagrangian *f)
{
    ss_twofold base = ss_twofold_add((ss_twofold){f->link != SS_SOFTPLUS, 0}, -f->threshold);
    base = ss_twofold_fma(base, f->eps, f->origin_norm);
    for (int i = 0; i < f->design.count; i++) {
        if (fabs(f->at.z[i]) >= SS_NEAR)
            continue;
        ss_twofold score = ss_design_exact_score(&f->design.row[i], f->origin, f->at.offset);
        f->at.z[i] = ss_twofold_round(ss_twofold_fma(base, -f->label[i], score));
    }
}

void ss_lagrangian_start(ss_lagrangian *f, const double *w, ss_arena *arena)
{
    const int size = f->design.size, count = f->design.count;
    double **of_column[] = {&f->v_centre, &f->origin, &f->at.offset, &f->w, &f->v, &f->rest};
    double **of_row[] = {&f->row_norm, &f->u_centre,    &f->at.z,           &f->u,
                         &f->u_slope,  &f->coefficient, &f->row_scratch[0], &f->row_scratch[1]};
    for (int k = 0; k < SS_COUNT(of_column); k++)
        *of_column[k] = ss_array_new(size, arena);
    for (int k = 0; k < SS_COUNT(of_row); k++)
        *of_row[k] = ss_array_new(count, arena);
    f->loss = weighs_rows(f) ? f->adversary->loss : ss_array_new(count, arena);

    ss_design_squared_norms(&f->design, f->row_norm);
    for (int i = 0; i < count; i += SS_WIDTH)
        SS_AT(f->row_norm, i) = ss_sqrt(SS_AT(f->row_norm, i));
    double sum = ss_array_dot(f->row_norm, f->row_norm, count);
    f->mean_square = sum > 0 ? sum / count : 1;
    ss_design_gather(&f->design, w, f->origin);
    ss_lagrangian_lift(f, &(ss_position){f->origin, f->at.z});
    shift_rows(f, f->link != SS_SOFTPLUS);
    measure_origin(f);
    if (weighs_rows(f) && f->link == SS_SOFTPLUS)
        ss_adversary_lower(f->adversary, f->level = M_LN2);
}
