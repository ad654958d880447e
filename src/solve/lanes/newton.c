/* The solver for smooth problems of any size: Newton's method along the face of the set that holds
 * the point. MINRES solves its equations from differences of the field, so no matrix is formed.
 *
 * With e the residual, J the field's Jacobian and m the multipliers of the balls, a step d solves
 *
 *     (J + m + shift) d = -e
 *
 * on the face. Negating the rows of y makes that symmetric. The shift keeps d within a trust
 * radius, and vanishes with e. Every test is relative, because a loss can be nearly flat far from
 * its minimum: the gradient of a logistic loss is 1e-40 at a margin of 90. */
#include "solve/lanes/methods.h"

#include "base/lanes/vectors.h"
#include "solve/lanes/face.h"
#include "solve/lanes/minres.h"

#include <float.h>

enum {
    MOST_STEPS = 1000,
    MOST_PRODUCTS = 20000,
    MOST_IDLE_STEPS = 24, /* in which the residual does not halve */
    MOST_WORSE_STEPS = 3, /* before going back to the best point */
    STEPS_BEFORE_SCALING = 8
};

/* The estimate misses rounding that is the same at every point, as in a stored Hessian. */
static const double NOISE_MARGIN = 200;

/* Of differences, as shares of the point's size: in a product, and to compare the sides. */
static const double SPACING = 2e-8, SPACING_OF_SIDES = 1e-7;

/* The share of its residual that a step may leave: at least, which is the accuracy of products; as
 * a rule at most; at the very most; and at first. */
static const double LEAST_FORCING = 1e-7, LEAST_FORCING_IF_AFFINE = 1e-14;
static const double FORCING = 0.03, MOST_FORCING = 0.3, FIRST_FORCING = 0.01;

static const double FIRST_RADIUS = 10, LARGEST_RADIUS = 1e3; /* over the point's size */
static const double TOLERATED_STIFFNESS = 1e4;               /* of one side over the other */
static const double SAME_RESIDUAL = 1 + 1e-9;

/* Times the worst case of the rounding: a change that shows a kink, and a residual that one step
 * may bring down to it. */
static const double KINK = 64, WITHIN_A_STEP = 1e9;

typedef struct {
    const ss_vi *vi;
    ss_coordinates varying;
    ss_lanes *point, *field, *probe, *probed_field, *step;
    ss_face face;
    ss_minres minres;

    ss_lanes rounding[SS_SIDES]; /* in the field */
    ss_lanes scale[SS_SIDES];    /* the equations are in units of this, which is at most 1 */
    ss_lanes shift;
    ss_lanes spacing; /* of the differences that stand for products with J */
    ss_lanes largest_multiplier[SS_MOST_BLOCKS]; /* for the next step */

    ss_lanes *best;
    ss_certificate certificate;
    ss_lanes best_residual[SS_SIDES], halved_residual[SS_SIDES]; /* when it last halved */

    ss_mask open; /* the lanes that are not finished */
    ss_lanes point_goal;
    ss_lanes radius;
    ss_lanes forcing; /* the share of the residual that a step may leave */
    ss_lanes products, idle_steps, worse_steps;
    ss_lanes last_residual, predicted_reduction, last_length, first_worse_length;
} newton_state;

static ss_lanes norm_on_side(const newton_state *s, const ss_lanes *by_block, ss_side side)
{
    ss_lanes squares = {0};
    for (int b = 0; b < s->face.blocks.count; b++)
        if (s->face.blocks.block[b].side == side)
            squares = ss_fma(by_block[b], by_block[b], squares);
    return ss_sqrt(squares);
}

static ss_lanes scaled_norm(const newton_state *s, const ss_lanes by_side[SS_SIDES])
{
    ss_lanes x = s->scale[SS_X] * by_side[SS_X], y = s->scale[SS_Y] * by_side[SS_Y];
    return ss_sqrt(x * x + y * y);
}

static ss_lanes point_norm(const newton_state *s)
{
    return ss_norm(s->face.point_norm, s->face.blocks.count);
}

/* Takes the field at the point plus `length` times the direction. */
static bool probe(const newton_state *s, const ss_lanes length[SS_SIDES], const ss_lanes *direction)
{
    for (ss_side side = s->vi->first; side <= s->vi->last; side++) {
        const ss_region *region = &ss_vi_domain(s->vi)->side[side];
        int j = region->start;
        ss_add_scaled(s->probe + j, s->point + j, length[side], direction + j - s->varying.start,
                      region->size);
    }
    return ss_vi_field(s->vi, s->probe, s->probed_field);
}

static ss_lanes probed_change(const newton_state *s, ss_side side)
{
    const ss_region *region = &ss_vi_domain(s->vi)->side[side];
    return ss_distance(s->probed_field + region->start, s->field + region->start, region->size);
}

/* The field is a sum of terms about as large as itself, or as its change from 0 to the point. That
 * is a worst case. The real rounding shows when the point's last bits are changed. */
static void estimate_rounding(newton_state *s, ss_mask to_measure)
{
    if (ss_any(to_measure)) {
        for (int k = 0; k < s->varying.size; k++)
            s->step[k] = ss_scattered_sign(k) * s->point[s->varying.start + k];
        probe(s, (ss_lanes[]){ss_all(DBL_EPSILON), ss_all(DBL_EPSILON)}, s->step);
    }
    ss_lanes change = DBL_EPSILON * ss_vi_smoothness(s->vi) * point_norm(s);
    for (ss_side side = s->vi->first; side <= s->vi->last; side++) {
        ss_lanes own = DBL_EPSILON * norm_on_side(s, s->face.field_norm, side);
        s->rounding[side] = own + change;
        if (ss_any(to_measure))
            s->rounding[side] =
                ss_select(to_measure,
                          own + ss_min(KINK * (own + change + DBL_EPSILON), probed_change(s, side)),
                          s->rounding[side]);
    }
}

/* Scales x against y where one is far stiffer, so that neither's residual hides the other's. A side
 * that is flat by itself gets its curvature through the other. */
static void balance_sides(newton_state *s)
{
    ss_lanes own[SS_SIDES], coupling = {0}, curvature[SS_SIDES];
    for (int k = 0; k < s->varying.size; k++)
        s->step[k] = ss_all(ss_scattered_sign(k));
    for (ss_side side = SS_X; side <= SS_Y; side++) {
        ss_lanes length[SS_SIDES] = {{0}};
        length[side] =
            SPACING_OF_SIDES * (1 + point_norm(s)) / sqrt(ss_vi_domain(s->vi)->side[side].size);
        probe(s, length, s->step);
        own[side] = probed_change(s, side);
        coupling = ss_max(coupling, probed_change(s, SS_Y - side));
    }
    for (ss_side side = SS_X; side <= SS_Y; side++)
        curvature[side] =
            ss_max(own[side], coupling * coupling / ss_max(own[SS_Y - side], coupling));
    for (ss_side side = SS_X; side <= SS_Y; side++) {
        ss_lanes share = TOLERATED_STIFFNESS * curvature[SS_Y - side] / curvature[side];
        s->scale[side] = ss_select((share > 0) & (share < 1), ss_sqrt(share), 1.0);
    }
}

static ss_certificate certify(const newton_state *s)
{
    const ss_face *face = &s->face;
    ss_residual residuals[SS_MOST_BLOCKS];
    for (int b = 0; b < face->blocks.count; b++)
        residuals[b] = (ss_residual){
            face->residual_norm[b] + s->rounding[face->blocks.block[b].side], face->multiplier[b]};
    ss_certificate c = ss_certify(s->vi, &face->blocks, residuals, ss_all(0.0));
    c.held = face->held;
    /* Rows that cancel each other leave rounding in the field even at the point 0. */
    c.settled = c.residual <= NOISE_MARGIN * (s->rounding[SS_X] + s->rounding[SS_Y] + DBL_EPSILON);
    return c;
}

static bool multiply(void *context, const ss_lanes *v, ss_lanes *out)
{
    const newton_state *s = context;
    const ss_lanes length[] = {s->spacing * s->scale[SS_X], s->spacing * s->scale[SS_Y]};
    if (!probe(s, length, v))
        return false;
    for (int b = 0; b < s->face.blocks.count; b++) {
        const ss_block *block = &s->face.blocks.block[b];
        double sign = block->side == SS_X ? 1 : -1;
        ss_lanes scale = s->scale[block->side], factor = sign * scale / s->spacing;
        ss_lanes multiplier = ss_min(s->face.multiplier[b], s->largest_multiplier[b]);
        ss_lanes diagonal = sign * (multiplier * scale * scale + s->shift);
        for (int j = block->start, k = j - s->varying.start; j < block->end; j++, k++)
            out[k] = ss_fma(factor, s->probed_field[j] - s->field[j], diagonal * v[k]);
        ss_project_on_face(&s->face, b, out + block->start - s->varying.start);
    }
    return true;
}

/* The share of the residual at which the goal would be met. */
static ss_lanes needed_reduction(const newton_state *s, const ss_certificate *c)
{
    ss_lanes value = s->vi->value_goal / c->value_error, point = s->point_goal / c->point_error;
    if (ss_vi_least_modulus(s->vi) > 0)
        value = ss_sqrt(value);
    return ss_min(ss_min(1.0, value), point);
}

/* Leaves the Newton step in s->step. It is solved for no more exactly than is of use. */
static void find_step(newton_state *s, const ss_certificate *c, ss_lanes residual,
                      ss_lanes rounding)
{
    bool affine = ss_vi_is_affine(s->vi);
    ss_lanes least_scale = s->scale[SS_X] * s->scale[SS_Y];
    double modulus = fmax(ss_vi_least_modulus(s->vi), 0);
    ss_lanes least = ss_min(residual, scaled_norm(s, s->best_residual));
    s->shift = ss_max(least / s->radius - modulus * least_scale * least_scale, 0.0);
    s->spacing = (affine ? 1 : SPACING) * (1 + point_norm(s));
    for (int b = 0; b < s->face.blocks.count; b++) {
        const ss_block *block = &s->face.blocks.block[b];
        ss_lanes factor = (block->side == SS_X ? -1 : 1) * s->scale[block->side];
        for (int j = block->start; j < block->end; j++)
            s->step[j - s->varying.start] = factor * s->face.residual[j];
    }
    ss_lanes reduction = ss_max(ss_max(ss_min(s->forcing, FORCING * least / residual),
                                       affine ? LEAST_FORCING_IF_AFFINE : LEAST_FORCING),
                                ss_max(0.5 * needed_reduction(s, c), rounding / residual));
    ss_minres_goal goal = {ss_min(reduction, MOST_FORCING), NOISE_MARGIN * rounding / residual};
    s->predicted_reduction = ss_minres_solve(&s->minres, s->open, goal, s->step, &s->products);
    s->last_length = ss_norm(s->step, s->varying.size);
    s->last_residual = residual;
}

/* Projecting back on a ball disturbs the stiff directions, and what that adds to the field passes
 * for a multiplier. The field before the projection shows the real one. */
static void foresee_multipliers(newton_state *s, ss_mask lanes)
{
    bool known = false;
    for (int b = 0; b < s->face.blocks.count; b++) {
        const ss_block *block = &s->face.blocks.block[b];
        const ss_lanes *point = s->point + block->start;
        s->largest_multiplier[b] = ss_all((double)INFINITY);
        if (block->part->set != SS_BALL || !ss_any(lanes))
            continue;
        ss_lanes squared_norm = ss_dot(point, point, block->part->size);
        ss_mask outside = lanes & (squared_norm > block->part->radius * block->part->radius);
        if (!ss_any(outside))
            continue;
        known = known || ss_vi_field(s->vi, s->point, s->field);
        ss_lanes outwards = -ss_dot(s->field + block->start, point, block->part->size);
        s->largest_multiplier[b] =
            ss_select(outside, ss_max(outwards / squared_norm, 0.0), (double)INFINITY);
    }
}

/* A step along a curved face, or across to another, can raise the residual although it nears the
 * solution. So a few such are allowed, and only then does a lane go back with a smaller radius. */
static void move(newton_state *s, int steps)
{
    ss_mask returns = s->worse_steps >= MOST_WORSE_STEPS;
    for (int b = 0; b < s->face.blocks.count; b++) {
        const ss_block *block = &s->face.blocks.block[b];
        for (int j = block->start; j < block->end; j++)
            s->point[j] = ss_fma(s->scale[block->side], s->step[j - s->varying.start], s->point[j]);
    }
    foresee_multipliers(s, steps > 0 ? s->open & ~returns : (ss_mask){0});
    ss_vi_project(s->vi, s->point);
    if (ss_any(returns))
        ss_assign_where(returns, s->point + s->varying.start, s->best + s->varying.start,
                        s->varying.size);
}

/* Sets the trust radius, and the forcing term from how well the linear model held (Eisenstat and
 * Walker). */
static void adapt(newton_state *s, ss_mask better, ss_lanes residual)
{
    ss_mask returned = s->worse_steps >= MOST_WORSE_STEPS;
    ss_mask recovers = ~better & (2 * residual < s->last_residual);
    s->first_worse_length = ss_select(s->worse_steps == 0, s->last_length, s->first_worse_length);
    ss_lanes grown =
        ss_select(better & (s->worse_steps == 0),
                  ss_min(4 * s->radius, LARGEST_RADIUS * (1 + point_norm(s))), s->radius);
    s->radius = ss_select(returned, s->first_worse_length / 4, grown);
    ss_lanes fault = ss_select(ss_is_finite(residual), 1.0, (double)MOST_WORSE_STEPS);
    s->worse_steps =
        ss_select(better | returned, 0.0, s->worse_steps + ss_select(recovers, 0.0, fault));
    s->idle_steps += ss_select(recovers, 0.0, 1.0);
    ss_lanes reduction = residual / s->last_residual, predicted = s->predicted_reduction;
    s->forcing =
        ss_min(FORCING, reduction * ss_sqrt(ss_abs(reduction * reduction - predicted * predicted)));
}

/* The first step is solved for the more exactly, the shorter it is known to be. */
static void begin(newton_state *s, const ss_certificate *c)
{
    if (s->vi->reduction > 0)
        s->point_goal = ss_min(s->point_goal, ss_max(s->vi->reduction * c->point_error,
                                                     16 * DBL_EPSILON * point_norm(s)));
    const ss_region *regions = ss_vi_domain(s->vi)->side;
    s->radius = ss_min(FIRST_RADIUS * (1 + point_norm(s)),
                       fmax(regions[s->vi->first].radius, regions[s->vi->last].radius));
    ss_lanes reach = c->point_error / s->radius;
    s->forcing =
        ss_select(reach < 1, (ss_vi_is_affine(s->vi) ? 0 : FIRST_FORCING) * reach, FIRST_FORCING);
}

static void keep(newton_state *s, ss_mask lanes, const ss_certificate *c,
                 const ss_lanes residual[SS_SIDES])
{
    int j = s->varying.start;
    ss_assign_where(lanes, s->best + j, s->point + j, s->varying.size);
    ss_take_certificate(lanes, &s->certificate, c);
    ss_mask halved = lanes & ~(2 * scaled_norm(s, residual) > scaled_norm(s, s->halved_residual));
    s->idle_steps = ss_select(halved, 0.0, s->idle_steps);
    for (ss_side side = SS_X; side <= SS_Y; side++) {
        s->best_residual[side] = ss_select(lanes, residual[side], s->best_residual[side]);
        s->halved_residual[side] = ss_select(halved, residual[side], s->halved_residual[side]);
    }
}

/* That is where the worst case of the rounding keeps the goal out of reach, and the next step may
 * come down to it. */
static void measure_rounding_if_needed(newton_state *s, ss_certificate *c)
{
    ss_lanes worst = s->rounding[SS_X] + s->rounding[SS_Y], needed = needed_reduction(s, c);
    ss_mask lanes = s->open & (needed < 1) & (needed * c->residual < 4 * worst) &
                    (c->residual < WITHIN_A_STEP * worst);
    if (ss_any(lanes)) {
        estimate_rounding(s, lanes);
        *c = certify(s);
    }
}

/* Judges the point, and finds the next step unless all lanes are finished. */
static void iterate(newton_state *s, int steps, int most_steps)
{
    bool affine = ss_vi_is_affine(s->vi);
    if (s->vi->first != s->vi->last && steps >= STEPS_BEFORE_SCALING &&
        (!affine || steps == STEPS_BEFORE_SCALING))
        balance_sides(s);
    estimate_rounding(s, (ss_mask){0});
    ss_certificate c = certify(s);
    if (steps == 0)
        begin(s, &c);
    measure_rounding_if_needed(s, &c);
    const ss_lanes by_side[SS_SIDES] = {norm_on_side(s, s->face.residual_norm, SS_X),
                                        norm_on_side(s, s->face.residual_norm, SS_Y)};
    ss_lanes residual = scaled_norm(s, by_side), noise = scaled_norm(s, s->rounding);

    ss_mask met = ss_meets_goal(s->vi, &c) & (c.point_error <= s->point_goal);
    /* Where f is linear, a step makes progress at the same residual. */
    ss_mask better = met | (residual <= SAME_RESIDUAL * scaled_norm(s, s->best_residual));
    c.settled |= met;
    if (steps > 0)
        adapt(s, better, residual);
    keep(s, s->open & (steps == 0 ? ~(ss_mask){0} : better), &c, by_side);

    ss_mask is_noise = residual <= 4 * noise;
    ss_mask near_noise = scaled_norm(s, s->best_residual) <= NOISE_MARGIN * noise;
    ss_mask stalled = s->idle_steps >= ss_select(near_noise, 2.0, (double)MOST_IDLE_STEPS);
    s->open &= ~(met | (better & is_noise) | stalled | (residual == 0)) &
               (s->products < MOST_PRODUCTS) & ss_is_finite(s->certificate.residual);
    if (ss_any(s->open) && steps < most_steps)
        find_step(s, &c, residual, noise);
}

static ss_certificate solve(const ss_vi *vi, ss_mask lanes, int most_steps, ss_lanes *point)
{
    SS_SCRATCH(arena);
    const int size = ss_vi_domain(vi)->size;
    const ss_lanes unknown = ss_all((double)NAN);
    newton_state s = {vi,
                      ss_vi_coordinates(vi),
                      .scale = {ss_all(1.0), ss_all(1.0)},
                      .best = point,
                      .certificate = ss_no_certificate(),
                      .halved_residual = {unknown, unknown},
                      .open = lanes,
                      .point_goal = ss_all(vi->point_goal)};
    ss_lanes **vectors[] = {&s.point, &s.field,        &s.face.residual,
                            &s.probe, &s.probed_field, &s.step};
    for (int i = 0; i < SS_COUNT(vectors); i++)
        *vectors[i] = SS_NEW(&arena, ss_lanes, size);
    ss_assign(s.point, point, size);
    ss_assign(s.probe, point, size);
    s.face.point = s.point;
    ss_vi_blocks(vi, &s.face.blocks);
    foresee_multipliers(&s, (ss_mask){0});
    s.minres = (ss_minres){multiply, &s, s.varying.size, .arena = &arena};
    for (int steps = 0; ss_any(s.open) && ss_vi_field(vi, s.point, s.field); steps++) {
        ss_find_face(&s.face, s.field);
        iterate(&s, steps, most_steps);
        if (steps == most_steps || !ss_any(s.open))
            break;
        move(&s, steps);
    }
    return s.certificate;
}

ss_certificate ss_newton(const ss_vi *vi, ss_mask lanes, ss_lanes *point)
{
    return solve(vi, lanes, MOST_STEPS, point);
}

ss_certificate ss_certify_point(const ss_vi *vi, ss_mask lanes, ss_lanes *point)
{
    return solve(vi, lanes, 0, point);
}
