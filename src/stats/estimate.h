/* A number with its error and its 95% interval, and arithmetic on those. */
#ifndef SS_STATS_ESTIMATE_H
#define SS_STATS_ESTIMATE_H

#include "base/arena.h"

typedef struct {
    double low, high;
} ss_interval;

/* Whether the seeds can support an interval. */
typedef enum {
    SS_SUPPORTED,
    SS_FEW_SEEDS, /* too few for this statistic, whatever their values */
    SS_BEYOND,    /* so few that none is expected beyond this quantile */
    SS_FEW_HITS,  /* a few large values make up the mean, which may then be far off */
    SS_NO_SPREAD  /* all gave one value, which says nothing of how rare another is */
} ss_support;

typedef struct {
    double value;
    double error;   /* the standard error; NaN with fewer than two seeds */
    double freedom; /* the degrees of freedom of that error */
    int seeds;      /* that had a value */

    ss_interval interval; /* NaN unless it is supported */
    bool is_maximum;
    ss_support support;
    double more_seeds; /* about how many would support it; 0 if that is not known */

    /* Two estimates of one statistic on the same seeds have the inner product of their spreads for
     * a covariance. NULL if nothing is known but the error. */
    const double *spread;
    int spread_count;
} ss_estimate;

/* No value, from no seeds. */
ss_estimate ss_estimate_absent(void);

/* For a number that comes with a 95% bracket in place of draws. */
ss_estimate ss_estimate_bracketed(double value, ss_interval bracket, int seeds);

/* The sum of factors[i] * terms[i], with Student's interval. Terms are independent unless they are
 * `paired` by seed. */
ss_estimate ss_estimate_sum(const ss_estimate *terms, const double *factors, int count,
                            bool paired);

/* The first less the second, with an interval that keeps the asymmetry of theirs. */
ss_estimate ss_estimate_less(const ss_estimate both[2], bool paired);

/* The distance to the farther end of the interval, so that value +- margin covers as often. NaN
 * for a maximum, whose interval lies all on one side. */
double ss_estimate_margin(const ss_estimate *y);

/* Multiplies the error, and the distance to each end of the interval. */
ss_estimate ss_estimate_widened(ss_estimate estimate, double factor, ss_arena *arena);

/* Sets the spread, and the error that follows from it. */
void ss_estimate_set_spread(ss_estimate *estimate, const double *spread, int count);

/* Takes the interval away. `seeds_needed` counts those that there are, and is 0 if unknown. */
void ss_estimate_withhold(ss_estimate *estimate, ss_support why, double seeds_needed);

/* The 97.5% point of Student's t; NaN under one degree of freedom. */
double ss_student_t(double freedom);

#endif
