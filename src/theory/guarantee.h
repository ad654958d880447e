/* What is proved of each algorithm: bounds E on its optimization error, the strong empirical risk,
 * and B on its argument stability. docs/theory.md states them. */
#ifndef SS_THEORY_GUARANTEE_H
#define SS_THEORY_GUARANTEE_H

#include "theory/setup.h"

typedef struct {
    double value;        /* NaN if there is no bound */
    double mean;         /* bounds the expectation; the same as `value` unless the rule samples */
    const char *why_not; /* NULL if there is a bound */
} ss_guarantee;

/* They hold for every sample, or with probability 1 - delta over the batches of SGDA. */
ss_guarantee ss_optimization_bound(const ss_setup *setup, double delta);
ss_guarantee ss_stability_bound(const ss_setup *setup, double delta);

/* Which any argument stability is below. */
double ss_setup_diameter(const ss_setup *setup);

#endif
