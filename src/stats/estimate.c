#include "stats/estimate.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

ss_estimate ss_estimate_absent(void)
{
    return (ss_estimate){.value = NAN, .error = NAN, .interval = {NAN, NAN}};
}

void ss_estimate_set_spread(ss_estimate *estimate, const double *spread, int count)
{
    double largest = 0, squares = 0; /* Scaled, since a value of 1e-200 has no square. */
    for (int i = 0; i < count; i++)
        largest = fmax(largest, fabs(spread[i]));
    for (int i = 0; i < count; i++)
        squares += largest > 0 ? pow(spread[i] / largest, 2) : spread[i];
    estimate->error = largest * sqrt(squares);
    estimate->spread = spread;
    estimate->spread_count = count;
}

void ss_estimate_withhold(ss_estimate *estimate, ss_support why, double seeds_needed)
{
    double more = fmax(0, seeds_needed - estimate->seeds);
    double unit = more < 100 ? 1 : pow(10, floor(log10(more)) - 1); /* It has two digits at best. */
    estimate->interval = (ss_interval){NAN, NAN};
    estimate->support = why;
    estimate->more_seeds = ceil(more / unit) * unit;
}

/* Inverting the distribution costs more than all else in a small cell, and cells are alike. */
double ss_student_t(double freedom)
{
    static double last_freedom, last_t;
    if (!(freedom >= 1))
        return NAN;
    if (freedom != last_freedom)
        last_t = gsl_cdf_tdist_Pinv(0.975, last_freedom = freedom);
    return last_t;
}

ss_estimate ss_estimate_bracketed(double value, ss_interval bracket, int seeds)
{
    double error = (bracket.high - bracket.low) / (2 * gsl_cdf_ugaussian_Pinv(0.975));
    return (ss_estimate){value, error, seeds - 1, seeds, .interval = bracket};
}

static double paired_variance(const ss_estimate *terms, const double *factors, int count)
{
    double variance = 0;
    int longest = 0; /* They differ where the terms' blocks of fresh draws do. */
    for (int i = 0; i < count; i++)
        longest = terms[i].spread_count > longest ? terms[i].spread_count : longest;
    for (int j = 0; j < longest; j++) {
        double spread = 0;
        for (int i = 0; i < count; i++)
            spread += j < terms[i].spread_count ? factors[i] * terms[i].spread[j] : 0;
        variance += spread * spread;
    }
    return variance;
}

ss_estimate ss_estimate_sum(const ss_estimate *terms, const double *factors, int count, bool paired)
{
    ss_estimate sum = {.freedom = terms->freedom, .seeds = terms->seeds};
    double variance = 0, doubt = 0;
    for (int i = 0; i < count; i++) {
        double share = pow(factors[i] * terms[i].error, 2);
        sum.value += factors[i] * terms[i].value;
        variance += share;
        doubt += share * share / terms[i].freedom;
        sum.freedom = fmin(sum.freedom, terms[i].freedom);
        sum.seeds = terms[i].seeds < sum.seeds ? terms[i].seeds : sum.seeds;
        paired = paired && terms[i].spread;
    }
    if (paired)
        variance = paired_variance(terms, factors, count);
    else if (doubt > 0)
        sum.freedom = variance * variance / doubt; /* Welch and Satterthwaite */
    sum.error = sqrt(variance);
    double margin = ss_student_t(sum.freedom) * sum.error;
    sum.interval = (ss_interval){sum.value - margin, sum.value + margin};
    return sum;
}

/* Student's interval, joined with the one that Zou and Donner (2008) recover from the terms'. */
ss_estimate ss_estimate_less(const ss_estimate both[2], bool paired)
{
    ss_estimate difference = ss_estimate_sum(both, (double[]){1, -1}, 2, paired);
    double product = 2 * both[0].error * both[1].error;
    double shared = pow(both[0].error, 2) + pow(both[1].error, 2) - pow(difference.error, 2);
    double correlation = product > 0 ? shared / product : 0, reach[2];
    for (int side = 0; side < 2; side++) {
        double down = both[side].value - both[side].interval.low;
        double up = both[!side].interval.high - both[!side].value;
        reach[side] = sqrt(fmax(0, down * down + up * up - 2 * correlation * down * up));
    }
    difference.interval.low = fmin(difference.interval.low, difference.value - reach[0]);
    difference.interval.high = fmax(difference.interval.high, difference.value + reach[1]);
    return difference;
}

double ss_estimate_margin(const ss_estimate *y)
{
    if (y->is_maximum)
        return NAN;
    return fmax(y->interval.high - y->value, y->value - y->interval.low);
}

ss_estimate ss_estimate_widened(ss_estimate estimate, double factor, ss_arena *arena)
{
    double *spread = SS_NEW(arena, double, estimate.spread_count);
    for (int i = 0; i < estimate.spread_count; i++)
        spread[i] = factor * estimate.spread[i];
    estimate.spread = estimate.spread ? spread : NULL;
    estimate.error *= factor;
    estimate.interval.low = estimate.value - factor * (estimate.value - estimate.interval.low);
    estimate.interval.high = estimate.value + factor * (estimate.interval.high - estimate.value);
    return estimate;
}
