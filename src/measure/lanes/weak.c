/* A sup over the mean of N seeds is too high, because its maximizer has fitted their noise. Taking
 * each half of the seeds at the other half's maximizer is too low. Where the function is curved the
 * first bias is b/N and the second -2b/N, so a weighted mean cancels them. At a kink the first can
 * be of order 1/sqrt(N), which would fake a rate, and the estimate is the second alone. */
#include "measure/lanes/weak.h"

#include "base/lanes/vectors.h"
#include "measure/flags.h"
#include "measure/lanes/ensemble.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>

/* Each seed's term of a weak measure, in three versions. */
typedef struct {
    double *estimate, *low, *high;
    double error; /* bounds that of each mean, from solves and rounding */
    bool is_local;
} terms;

static terms new_terms(int count, ss_arena *arena)
{
    return (terms){SS_NEW(arena, double, count), SS_NEW(arena, double, count),
                   .high = SS_NEW(arena, double, count)};
}

/* Whether the optimum is in a rounded hollow at the scale of the noise, rather than at a kink or
 * nearly so. At a kink, the halves' optima fly to unrelated ends of the set. */
static bool is_curved(const ss_context *context, ss_side side, ss_lanes *const of_half[2],
                      double spread)
{
    const ss_constants *c = &context->instance->shape.constants;
    const ss_region *set = &context->domain.side[side];
    double apart = ss_distance(of_half[0] + set->start, of_half[1] + set->start, set->size)[0];
    double modulus = fmax(side == SS_X ? c->mu_x : c->mu_y, c->pl);
    return apart < set->radius || modulus * set->radius * set->radius > spread;
}

/* Adds the sup over y, or subtracts the inf over x. */
static void add_side(ss_ensemble *ensemble, ss_context *context, ss_side side, int count,
                     terms *sum)
{
    terms own = new_terms(count, context->arena);
    const ss_range all = {0, count}, halves[] = {{0, count / 2}, {count / 2, count}};
    double sign = side == SS_Y ? 1 : -1;
    ss_lanes *best = ss_new_vector(context),
             *of_half[] = {ss_new_vector(context), ss_new_vector(context)};
    ss_start_point(context, best);
    ss_solution solution = ss_ensemble_respond(ensemble, side, all, best);
    double error =
        solution.value_error[0] + ss_ensemble_add_values(ensemble, side, all, best, sign, own.high);
    sum->is_local |= solution.is_local;
    for (int half = 0; half < 2; half++) {
        /* Not from `best`, which has seen the other half and might be kept among equals. */
        ss_start_point(context, of_half[half]);
        solution = ss_ensemble_respond(ensemble, side, halves[half], of_half[half]);
        double of_low =
            solution.value_error[0] +
            ss_ensemble_add_values(ensemble, side, halves[1 - half], of_half[half], sign, own.low);
        error = isnan(error) || of_low <= error ? error : of_low;
    }
    sum->error += error;
    bool curved = is_curved(context, side, of_half,
                            gsl_stats_mean(own.high, 1, count) - gsl_stats_mean(own.low, 1, count));
    for (int i = 0; i < count; i++) {
        sum->estimate[i] += curved ? (2 * own.high[i] + own.low[i]) / 3 : own.low[i];
        sum->low[i] += own.low[i];
        sum->high[i] += own.high[i];
    }
}

static terms weak_gap(const ss_instance *instance, const ss_solutions *solutions, bool empirical,
                      ss_interrupt *interrupt, ss_arena *arena)
{
    SS_SCRATCH(scratch);
    ss_context context;
    ss_context_init(&context, instance, instance->shape.dim, 1, interrupt, &scratch);
    ss_ensemble *ensemble = ss_ensemble_new(&context, solutions, empirical);
    terms gap = new_terms(solutions->count, arena);
    add_side(ensemble, &context, SS_Y, solutions->count, &gap);
    add_side(ensemble, &context, SS_X, solutions->count, &gap);
    return gap;
}

/* The estimate, then a bracket that adds a 95% margin to each of the biased versions. The two
 * halves of a version that splits the seeds can err as one, which doubles its variance. */
static void summarize(const terms *t, int count, bool high_is_split, bool allows_local,
                      double out[3])
{
    double margin = gsl_cdf_tdist_Pinv(0.975, count - 1) / sqrt(count);
    double estimate = gsl_stats_mean(t->estimate, 1, count);
    if (!ss_is_accurate(estimate, t->error) || (t->is_local && !allows_local))
        return;
    out[0] = estimate;
    out[1] = gsl_stats_mean(t->low, 1, count) - M_SQRT2 * margin * gsl_stats_sd(t->low, 1, count);
    out[2] = gsl_stats_mean(t->high, 1, count) +
             (high_is_split ? M_SQRT2 : 1) * margin * gsl_stats_sd(t->high, 1, count);
}

static terms difference(const terms *population, const terms *empirical, int count, ss_arena *arena)
{
    terms error = new_terms(count, arena);
    for (int i = 0; i < count; i++) {
        error.estimate[i] = population->estimate[i] - empirical->estimate[i];
        error.low[i] = population->low[i] - empirical->high[i];
        error.high[i] = population->high[i] - empirical->low[i];
    }
    error.error = population->error + empirical->error;
    error.is_local = population->is_local || empirical->is_local;
    return error;
}

void ss_take_weak_measures(const ss_cell *cell, const ss_solutions *solutions,
                           ss_interrupt *interrupt, double values[SS_WEAK_VALUES])
{
    enum { POPULATION, EMPIRICAL, ERROR, MEASURES, VERSIONS = SS_WEAK_VALUES / MEASURES };
    SS_SCRATCH(arena);
    bool wanted[MEASURES] = {0}, allows_local[MEASURES] = {0};
    for (int i = ss_unit_variables(*cell->variables); i < cell->variables->count; i++) {
        const ss_variable *weak = &cell->variables->items[i];
        allows_local[weak->index / VERSIONS] = weak->is_named;
        wanted[weak->index / VERSIONS] =
            weak->is_named || !(weak->needs & ~ss_certifiable_needs(&cell->instance));
    }
    terms gaps[MEASURES] = {{0}};
    for (int i = POPULATION; i <= EMPIRICAL; i++)
        if (wanted[i] || wanted[ERROR])
            gaps[i] =
                weak_gap(ss_measured_instance(cell), solutions, i == EMPIRICAL, interrupt, &arena);
    if (wanted[ERROR])
        gaps[ERROR] = difference(&gaps[POPULATION], &gaps[EMPIRICAL], solutions->count, &arena);
    for (size_t i = 0; i < MEASURES; i++)
        if (wanted[i])
            summarize(&gaps[i], solutions->count, i == ERROR, allows_local[i],
                      values + i * VERSIONS);
}
