/* Where the declared constants show little or no curvature, a small residual does not make a point
 * right: f may have many solutions, or be nearly flat far from its only one. This finds the
 * solution of least norm, and bounds its error from the curvature there.
 *
 * Both halves of the work add a ridge. With it there is one solution, which has a true bound, and
 * which tends to the solution of least norm as the ridge falls (Tikhonov). */
#include "solve/lanes/methods.h"

#include "base/lanes/vectors.h"

/* As shares of the smoothness. */
static const double RIDGES[] = {1e-4, 1e-6, 1e-8, 1e-10}, PROBING_RIDGES[] = {1e-12, 1e-15};
static const double CONFIRMING_RIDGE = 1e-8;

/* As shares of the point's norm: a move that may not be in proportion, and one that shows f too
 * flat. */
static const double SOFT = 1e-5, MUCH = 0.1;
static const double SAFETY = 4, STRONGER = 10;

/* An error that is small enough; and twice the growth of the noise from one ridge to the next. */
static const double ENOUGH = 1e-9, NOISE_GROWTH = 200;

/* Solved as exactly as rounding allows. */
static ss_vi with_ridge(const ss_vi *vi, double share)
{
    double ridge = share * (ss_vi_smoothness(vi) > 0 ? ss_vi_smoothness(vi) : 1);
    return (ss_vi){vi->function, vi->first, vi->last, {ridge, ridge}, .value_goal = INFINITY};
}

static ss_lanes distance(const ss_vi *vi, const ss_lanes *a, const ss_lanes *b)
{
    ss_coordinates varying = ss_vi_coordinates(vi);
    return ss_distance(a + varying.start, b + varying.start, varying.size);
}

/* The ridge removes what the point has in flat directions. Newton's method then takes the ridge out
 * again, and leaves those directions alone. Any bias that is left shows as the distance between two
 * such solutions in a row. Returns a bound on the error in the flat directions. */
static ss_lanes shorten(const ss_vi *vi, ss_mask lanes, ss_lanes *point, ss_certificate *c)
{
    SS_SCRATCH(arena);
    const int size = ss_vi_domain(vi)->size;
    const ss_vi exact = with_ridge(vi, 0);
    ss_lanes *older = ss_arena_copy(&arena, point, size, sizeof *point);
    ss_lanes *newer = ss_arena_copy(&arena, point, size, sizeof *point);
    ss_certificate of_older = *c;
    ss_lanes least_error = ss_all((double)INFINITY);
    for (int i = 0; i < SS_COUNT(RIDGES) && ss_any(lanes); i++) {
        const ss_vi ridged = with_ridge(vi, RIDGES[i]);
        ss_lanes noise = ss_solve_convex(&ridged, lanes, newer).point_error;
        ss_certificate of_newer = ss_newton(&exact, lanes, newer);
        ss_lanes error = noise + 2 * distance(vi, newer, older);
        ss_mask better = lanes & of_older.settled & of_newer.settled & (error < least_error);
        least_error = ss_select(better, error, least_error);
        ss_take_certificate(better, c, &of_older);
        ss_assign_where(better, point, older, size);

        lanes &= (least_error > ENOUGH) & (least_error > NOISE_GROWTH * noise);
        ss_assign(older, newer, size);
        of_older = of_newer;
    }
    return least_error;
}

/* How far a ridge moves the point; infinite if that is not found. */
static ss_lanes yield_to(const ss_vi *ridged, ss_mask lanes, const ss_lanes *point)
{
    SS_SCRATCH(arena);
    ss_lanes *moved = ss_arena_copy(&arena, point, ss_vi_domain(ridged)->size, sizeof *point);
    const ss_mask settled = ss_newton(ridged, lanes, moved).settled;
    return ss_select(settled, distance(ridged, moved, point), (double)INFINITY);
}

/* A tiny ridge adds a force of ridge |point| to the field. The point gives way to that, and so
 * would it to the residual: in proportion if f is curved there, and by a power below 1 if f is as
 * flat as x^4. A second ridge shows that power. */
static ss_lanes error_by_curvature(const ss_vi *vi, ss_mask lanes, const ss_lanes *point,
                                   ss_lanes residual, double share)
{
    const ss_vi ridged = with_ridge(vi, share), stronger = with_ridge(vi, STRONGER * share);
    const ss_coordinates varying = ss_vi_coordinates(vi);
    const ss_lanes norm = ss_norm(point + varying.start, varying.size),
                   by = yield_to(&ridged, lanes, point);
    const ss_lanes force = ridged.pull[SS_X] * norm;
    ss_lanes scaled = by * residual / force;
    const ss_mask is_soft = lanes & (by > SOFT * norm) & (by <= MUCH * norm);
    const ss_lanes further = ss_any(is_soft) ? yield_to(&stronger, is_soft, point) : by;
    for (int lane = 0; lane < SS_WIDTH; lane++)
        if (is_soft[lane])
            scaled[lane] = by[lane] * pow(residual[lane] / force[lane],
                                          fmin(log(further[lane] / by[lane]) / log(STRONGER), 1));
    /* Around 0 the ridge has no force, and shows no more than that it is itself a modulus. */
    const ss_lanes error =
        ss_select(force > SAFETY * residual, SAFETY * scaled, residual / ridged.pull[SS_X]);
    return ss_select(by <= MUCH * norm, error, (double)INFINITY);
}

static void bound_by_curvature(const ss_vi *vi, ss_mask lanes, ss_lanes *point, ss_certificate *c)
{
    ss_lanes flat = shorten(vi, lanes, point, c), curved = ss_all((double)INFINITY);
    lanes &= flat < c->point_error;
    for (int i = 0; i < SS_COUNT(PROBING_RIDGES) && ss_any(lanes); i++) {
        ss_lanes error = error_by_curvature(vi, lanes, point, c->residual, PROBING_RIDGES[i]);
        curved = ss_select(lanes, error, curved);
        lanes &= ~ss_is_finite(curved);
    }
    ss_bound_point(vi, c, flat + curved);
}

/* At a kink Newton's method cannot take the ridge out, so the last one stays. If the solution moves
 * at least ten times less from each ridge to the next, a ninth of the last move is still to go. */
static void follow_ridges(const ss_vi *vi, ss_mask lanes, ss_lanes *point, ss_certificate *c)
{
    enum { RIDGES_AT_A_KINK = 3 };
    SS_SCRATCH(arena);
    const ss_domain *domain = ss_vi_domain(vi);
    const double radius = hypot(domain->side[vi->first].radius, domain->side[vi->last].radius);
    ss_lanes *older = SS_NEW(&arena, ss_lanes, domain->size), move = {0};
    for (int i = 0; i < RIDGES_AT_A_KINK; i++) {
        const ss_vi ridged = with_ridge(vi, RIDGES[i]);
        ss_assign(older, point, domain->size);
        ss_certificate found = ss_solve_convex(&ridged, lanes, point);
        const ss_lanes earlier = move;
        move = distance(vi, point, older);
        ss_mask converges = move <= earlier / 10 + 2 * found.point_error;
        found.point_error = ss_select(converges, found.point_error + move / 9, (double)INFINITY);
        found.value_error += ridged.pull[SS_X] * radius * radius;
        found.is_estimate = lanes;
        ss_take_certificate(lanes, c, &found);
    }
}

void ss_find_least_norm(const ss_vi *vi, bool for_point, ss_mask lanes, ss_lanes *point,
                        ss_certificate *c)
{
    SS_SCRATCH(arena);
    const int size = ss_vi_domain(vi)->size;
    ss_lanes *shortest = ss_arena_copy(&arena, point, size, sizeof *point);
    ss_certificate found = *c;
    const ss_mask at_kink = lanes & ~ss_certify_point(vi, lanes, shortest).settled;
    bound_by_curvature(vi, lanes & ~at_kink, shortest, &found);
    if (ss_any(at_kink) && ss_vi_least_modulus(vi) == 0 && for_point)
        follow_ridges(vi, at_kink, shortest, &found);
    lanes &= found.point_error < c->point_error;
    ss_take_certificate(lanes, c, &found);
    ss_assign_where(lanes, point, shortest, size);
}

void ss_confirm_least_norm(const ss_vi *vi, ss_mask lanes, ss_lanes *point, ss_certificate *c)
{
    SS_SCRATCH(arena);
    const int size = ss_vi_domain(vi)->size;
    const ss_vi ridged = with_ridge(vi, CONFIRMING_RIDGE), weak = with_ridge(vi, PROBING_RIDGES[0]);
    ss_lanes *shortest = ss_arena_copy(&arena, point, size, sizeof *point);
    ss_solve_convex(&ridged, lanes, shortest);
    const ss_lanes move = distance(vi, shortest, point);
    lanes &= ~(move <= SOFT * ss_norm(point, size) + c->point_error);
    /* Along a set of solutions any ridge moves the point as far. Where a weak one moves it much
     * less, f is only ill conditioned. */
    if (ss_any(lanes))
        lanes &= ~(yield_to(&weak, lanes, point) <= MUCH * move);
    if (!ss_any(lanes))
        return;
    ss_certificate found = *c;
    follow_ridges(vi, lanes, shortest, &found);
    lanes &= ~ss_is_finite(found.point_error) |
             (distance(vi, shortest, point) > SAFETY * found.point_error + c->point_error);
    ss_take_certificate(lanes, c, &found);
    ss_assign_where(lanes, point, shortest, size);
}
