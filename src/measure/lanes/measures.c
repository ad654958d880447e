/* The table of measures. A new one is a function and a row here, and nothing else. Its error bound
 * follows from the terms that it is made of. docs/theory.md has the definitions. */
#include "base/cpu.h"
#include "base/lanes/vectors.h"
#include "cell/curvature.h"
#include "domain/lanes/project.h"
#include "measure/lanes/held_out.h"

/* Values and gaps */

static ss_bounded risk(ss_terms *t)
{
    return ss_at_output(t, SS_POPULATION)->mean;
}

static ss_bounded empirical_risk(ss_terms *t)
{
    return ss_at_output(t, SS_SAMPLE)->mean;
}

static ss_bounded plain_error(ss_terms *t)
{
    return ss_minus(risk(t), empirical_risk(t));
}

static ss_bounded unseen_error(ss_terms *t)
{
    return ss_minus(ss_unseen_risk(t), empirical_risk(t));
}

static ss_bounded test_error(ss_terms *t)
{
    return ss_minus(ss_test_risk(t), empirical_risk(t));
}

static ss_bounded primal_risk(ss_terms *t)
{
    return ss_at_response(t, SS_POPULATION, SS_Y)->mean;
}

static ss_bounded primal_empirical_risk(ss_terms *t)
{
    return ss_at_response(t, SS_SAMPLE, SS_Y)->mean;
}

static ss_bounded primal_error(ss_terms *t)
{
    return ss_minus(primal_risk(t), primal_empirical_risk(t));
}

/* inf R. Where that is a local value, the output is a candidate too, and with no y so is what a
 * search from the output finds. */
static ss_bounded least_primal(ss_terms *t, ss_average_over over)
{
    const ss_instance *instance = &t->cell->instance;
    const bool from_output = instance->y_size == 0 && !ss_is_convex(&instance->shape);
    ss_bounded least = (from_output ? ss_at_response(t, over, SS_X) : ss_at_saddle(t, over))->mean;
    if (from_output && least.local) {
        const ss_bounded from_start = ss_at_saddle(t, over)->mean;
        least = ss_resting_on(ss_min(least.value, from_start.value), least, from_start);
    }
    least.value = ss_min(least.value, ss_at_response(t, over, SS_Y)->mean.value);
    return least;
}

static ss_bounded excess_primal_risk(ss_terms *t)
{
    return ss_minus(primal_risk(t), least_primal(t, SS_POPULATION));
}

/* For a gap that is 0 at the sample's saddle point. If the output is meant to be that point, what
 * its error adds to the gap is the gap itself. */
static ss_bounded zero_at_saddle(const ss_terms *t, ss_bounded gap)
{
    const ss_method *method = &t->cell->method;
    if (method->algorithm->direct && method->regularization == 0 &&
        ss_is_convex_concave(&t->cell->instance.shape))
        gap.from_output = ss_min(gap.from_output, ss_abs(gap.value));
    return gap;
}

static ss_bounded excess_primal_empirical_risk(ss_terms *t)
{
    return zero_at_saddle(t, ss_minus(primal_empirical_risk(t), least_primal(t, SS_SAMPLE)));
}

static ss_bounded excess_primal_error(ss_terms *t)
{
    return ss_minus(excess_primal_risk(t), excess_primal_empirical_risk(t));
}

static ss_bounded duality_gap(ss_terms *t, ss_average_over over)
{
    const bool has_y = t->cell->instance.y_size > 0;
    return ss_minus(ss_at_response(t, over, SS_Y)->mean,
                    has_y ? ss_at_response(t, over, SS_X)->mean : least_primal(t, over));
}

static ss_bounded strong_risk(ss_terms *t)
{
    return duality_gap(t, SS_POPULATION);
}

static ss_bounded strong_empirical_risk(ss_terms *t)
{
    return zero_at_saddle(t, duality_gap(t, SS_SAMPLE));
}

static ss_bounded strong_error(ss_terms *t)
{
    return ss_minus(strong_risk(t), strong_empirical_risk(t));
}

/* |v - Proj(v - P(v))|. It jumps at a kink, so it is that of the stored point. */
static ss_bounded gradient_mapping(ss_terms *t, ss_average_over over)
{
    const ss_domain *domain = &t->context.domain;
    ss_field(&t->risk[over]->function, t->point, t->scratch);
    const ss_lanes slope = ss_norm(t->scratch, domain->size),
                   norm = ss_norm(t->point, domain->size);
    ss_add_scaled(t->other, t->point, ss_all(-1.0), t->scratch, domain->size);
    const ss_mask projected = ss_project_point(domain, t->other);
    const ss_lanes terms = slope + ss_size_of_slopes(&t->context, t->point, norm);
    return (ss_bounded){ss_select(projected, ss_distance(t->point, t->other, domain->size), slope),
                        .from_rounding =
                            ss_rounding_of(&t->context, terms + ss_select(projected, norm, 0.0))};
}

static ss_bounded gradient_norm(ss_terms *t)
{
    return gradient_mapping(t, SS_POPULATION);
}

static ss_bounded empirical_gradient_norm(ss_terms *t)
{
    return gradient_mapping(t, SS_SAMPLE);
}

/* Moments */

/* A mean of squares, each of a number that is within the evaluation's error for one row. */
static ss_bounded mean_square(ss_lanes value, const ss_evaluation *e)
{
    const ss_lanes factor = 2 * ss_sqrt(value) + e->row_error;
    const ss_bounded *mean = &e->mean;
    const ss_lanes solving = ss_max(e->row_error - mean->from_rounding, 0.0);
    const ss_mask by_output = mean->from_output > mean->from_optimum;
    return (ss_bounded){value,
                        ss_select(by_output, factor * solving, 0.0),
                        ss_select(by_output, 0.0, factor * solving),
                        factor * mean->from_rounding,
                        mean->local,
                        mean->is_estimate};
}

static ss_bounded second_moment_at(const ss_evaluation *e)
{
    return mean_square(e->variance + e->mean.value * e->mean.value, e);
}

static ss_bounded second_moment(ss_terms *t)
{
    return second_moment_at(ss_at_output(t, SS_POPULATION));
}

static ss_bounded primal_second_moment(ss_terms *t)
{
    return second_moment_at(ss_at_response(t, SS_POPULATION, SS_Y));
}

static ss_bounded saddle_variance(ss_terms *t)
{
    if (!ss_has_saddle(&t->cell->instance.shape))
        return ss_exactly(ss_all((double)NAN));
    const ss_evaluation *saddle = ss_at_saddle(t, SS_POPULATION);
    return mean_square(saddle->variance, saddle);
}

/* Stabilities */

static ss_lanes distance_in(const ss_terms *t, ss_side side)
{
    const ss_region *region = &t->context.domain.side[side];
    return ss_distance(t->point + region->start, t->other + region->start, region->size);
}

/* A norm of the difference of the two outputs, at most `stretch` times the Euclidean one. */
static ss_bounded separation(const ss_terms *t, ss_lanes value, double stretch)
{
    return (ss_bounded){value, stretch * (t->point_error + t->other_error),
                        .from_rounding =
                            ss_rounding_of(&t->context, ss_norm(t->point, t->context.domain.size))};
}

static ss_bounded argument_stability(ss_terms *t)
{
    return separation(t, distance_in(t, SS_X) + distance_in(t, SS_Y), M_SQRT2);
}

static ss_bounded worst_stability(ss_terms *t)
{
    ss_terms_load_worst(t);
    return argument_stability(t);
}

static ss_bounded euclidean_stability(ss_terms *t)
{
    ss_lanes in_x = distance_in(t, SS_X), in_y = distance_in(t, SS_Y), both;
    for (int lane = 0; lane < SS_WIDTH; lane++)
        both[lane] = hypot(in_x[lane], in_y[lane]);
    return separation(t, both, 1);
}

static ss_lanes difference_at(const ss_terms *t, const ss_lanes *z)
{
    const ss_instance *instance = t->context.instance;
    const ss_row row = {instance->shape.dim, .lanes = z};
    ss_lanes values[2];
    for (int i = 0; i < 2; i++) {
        const ss_lanes *x = i ? t->other : t->point;
        values[i] =
            instance->problem->kernels->value(instance->params, x, x + instance->x_size, &row);
    }
    return ss_abs(values[0] - values[1]);
}

/* In many dimensions the two rows that were swapped differ far more than any other draw does. */
static ss_bounded uniform_stability(ss_terms *t)
{
    ss_risk *population = t->support;
    ss_lanes value = ss_largest_difference(population, t->point, t->other);
    for (int i = 0; i < SS_COUNT(t->swapped) && t->swapped[i]; i++) {
        const ss_lanes there = difference_at(t, t->swapped[i]);
        value = ss_select(ss_is_finite(value + there), ss_max(value, there), value + there);
    }
    return (ss_bounded){value,
                        ss_effect_on_rows(population, t->point, t->point_error, t->scratch) +
                            ss_effect_on_rows(population, t->other, t->other_error, t->scratch),
                        .from_rounding = 2 * ss_rounding_of_value(&t->context, value, t->point)};
}

/* Bookkeeping */

/* The member at that offset of each unit's ss_run_totals. A direct algorithm has no counts. */
static ss_lanes counted(const ss_terms *t, size_t offset)
{
    ss_lanes count = ss_all((double)NAN);
    for (int lane = 0; !t->cell->method.algorithm->direct && lane < t->context.lanes; lane++)
        count[lane] = *(const double *)((const char *)t->outputs[lane].totals + offset);
    return count;
}

static ss_bounded iterations(ss_terms *t)
{
    return ss_exactly(
        ss_all(t->cell->method.algorithm->direct ? NAN : (double)t->outputs->updates));
}

static ss_bounded gradients(ss_terms *t)
{
    return ss_exactly(counted(t, offsetof(ss_run_totals, gradients)));
}

static ss_bounded projected_share(ss_terms *t)
{
    return ss_exactly(counted(t, offsetof(ss_run_totals, projected_updates)) / iterations(t).value);
}

static ss_bounded output_tolerance(ss_terms *t)
{
    ss_lanes error = {0};
    for (int lane = 0; lane < t->context.lanes; lane++)
        error[lane] = t->outputs[lane].totals->tolerance;
    return ss_exactly(error);
}

static ss_bounded tolerance(ss_terms *t)
{
    return ss_exactly(t->tolerance);
}

static ss_bounded is_estimate(ss_terms *t)
{
    return ss_exactly(ss_select(t->is_estimate, 1.0, 0.0));
}

static ss_bounded flags(ss_terms *t)
{
    return ss_exactly(t->flags);
}

/* The table */

enum {
    POPULATION = SS_NEEDS_POPULATION,
    OUTPUT = SS_NEEDS_OUTPUT,
    UNSEEN = OUTPUT | POPULATION | SS_NEEDS_ROWS,
    TEST = OUTPUT | SS_NEEDS_TEST,
    PRIMAL = OUTPUT | SS_NEEDS_SUP,
    EXCESS = PRIMAL | SS_NEEDS_SADDLE,
    STRONG = PRIMAL | SS_NEEDS_INF
};

#define ROW(function, long_name, kind, needs) #function, long_name, kind, needs, .compute = function

static const ss_variable rows[] = {
    {ROW(iterations, "updates T", SS_BOOKKEEPING, 0)},
    {ROW(gradients, "single-sample gradients that the algorithm as written takes", SS_BOOKKEEPING,
         0)},
    {"seconds", "CPU time, as an equal share of the units run together", .is_not_traced = true},
    {ROW(projected_share, "share of updates in which a projection acted", SS_BOOKKEEPING, 0)},
    {ROW(output_tolerance, "bound on the error of the inner solves that gave x and y",
         SS_BOOKKEEPING, 0),
     .is_not_traced = true, .is_new = true},
    {ROW(tolerance, "widest bound on the error of any measure", SS_BOOKKEEPING, 0)},
    {ROW(is_estimate, "1 if the tolerances rest on an estimate, and 0 if they are proved",
         SS_BOOKKEEPING, 0),
     .is_not_traced = true, .is_new = true},
    {ROW(flags, "why measures are absent, and which are local; 0 if none is", SS_BOOKKEEPING, 0),
     .is_new = true},

    {ROW(risk, "population risk F", SS_VALUE, OUTPUT | POPULATION), .is_signed = true},
    {ROW(empirical_risk, "empirical risk F_S", SS_VALUE, OUTPUT), .is_signed = true},
    {ROW(plain_error, "plain generalization error F - F_S", SS_ERROR, OUTPUT | POPULATION),
     .is_signed = true},
    {"unseen_risk", "mean of f on the rows not in the sample", SS_VALUE, UNSEEN,
     .compute = ss_unseen_risk, .is_signed = true, .is_new = true},
    {ROW(unseen_error, "generalization error on the rows not in the sample", SS_ERROR, UNSEEN),
     .is_signed = true, .is_new = true},
    {"test_risk", "mean of f on the test rows", SS_VALUE, TEST, .compute = ss_test_risk,
     .is_signed = true, .is_new = true},
    {ROW(test_error, "generalization error on the test rows", SS_ERROR, TEST), .is_signed = true,
     .is_new = true},
    {ROW(primal_risk, "primal population risk R", SS_VALUE, PRIMAL | POPULATION),
     .is_signed = true},
    {ROW(primal_empirical_risk, "primal empirical risk R_S", SS_VALUE, PRIMAL), .is_signed = true},
    {ROW(primal_error, "primal generalization error R - R_S", SS_ERROR, PRIMAL | POPULATION),
     .is_signed = true},
    {ROW(excess_primal_risk, "excess primal risk R - inf R", SS_GAP, EXCESS | POPULATION)},
    {ROW(excess_primal_empirical_risk, "excess primal empirical risk R_S - inf R_S", SS_GAP,
         EXCESS),
     .is_new = true},
    {ROW(excess_primal_error, "generalization error of the excess primal risk", SS_ERROR,
         EXCESS | POPULATION),
     .is_signed = true, .is_new = true},
    {ROW(strong_risk, "strong primal-dual population risk", SS_GAP, STRONG | POPULATION)},
    {ROW(strong_empirical_risk, "strong primal-dual empirical risk", SS_GAP, STRONG)},
    {ROW(strong_error, "strong primal-dual generalization error", SS_ERROR, STRONG | POPULATION),
     .is_signed = true},
    {ROW(gradient_norm, "norm of the projected gradient of F", SS_GAP, POPULATION), .is_new = true},
    {ROW(empirical_gradient_norm, "norm of the projected gradient of F_S", SS_GAP, 0),
     .is_new = true},

    {ROW(second_moment, "population mean of f^2 at the output", SS_MOMENT, OUTPUT | POPULATION)},
    {ROW(primal_second_moment, "population mean of f^2 at x and its best response", SS_MOMENT,
         PRIMAL | POPULATION)},
    {ROW(saddle_variance, "variance of f at the population's saddle point", SS_MOMENT,
         SS_NEEDS_SADDLE | POPULATION),
     .is_not_traced = true},

    {ROW(argument_stability, "argument stability |x - x'| + |y - y'|", SS_STABILITY, OUTPUT),
     .extent = SS_PER_REPLAY},
    {ROW(uniform_stability, "uniform stability, sup over z of |f - f'|", SS_STABILITY, OUTPUT),
     .extent = SS_PER_REPLAY},
    {ROW(euclidean_stability, "Euclidean stability |(x, y) - (x', y')|", SS_STABILITY, OUTPUT),
     .extent = SS_PER_REPLAY},

    {ROW(worst_stability, "largest argument stability that a search of the neighbours finds",
         SS_STABILITY, OUTPUT | SS_NEEDS_SEARCH),
     .is_not_traced = true, .is_new = true},

    {"weak_risk", "weak primal-dual population risk", SS_GAP, STRONG, .extent = SS_PER_CELL,
     .index = 0},
    {"weak_empirical_risk", "weak primal-dual empirical risk", SS_GAP, STRONG,
     .extent = SS_PER_CELL, .is_signed = true, .index = 3},
    {"weak_error", "weak primal-dual generalization error", SS_ERROR, STRONG, .extent = SS_PER_CELL,
     .is_signed = true, .index = 6},
};

const ss_variables SS_OF_THIS_PATH(ss_measure_table) = {rows, SS_COUNT(rows)};
