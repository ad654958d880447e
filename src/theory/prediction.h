/* Table 1 of Li and Liu (ICLR 2022): the rate in n that is proved for a measure, if any is. */
#ifndef SS_THEORY_PREDICTION_H
#define SS_THEORY_PREDICTION_H

#include "theory/setup.h"

#include <math.h>

/* The measure is O((log n)^log_power / n^exponent). */
typedef struct {
    const char *source; /* NULL if no row applies; then the numbers are NaN */
    double exponent, log_power;
} ss_prediction;

#define SS_NO_PREDICTION ((ss_prediction){NULL, NAN, NAN})

/* The assumptions that one algorithm on one problem meets as n grows. No row applies to {0}. */
typedef struct {
    unsigned assumptions;
    double tau; /* T is of order n^tau */
    ss_setup last;
} ss_regime;

/* From its setups at two or more n, ascending. */
ss_regime ss_regime_of(const ss_setup *setups, int count);

/* The sharpest row that applies. Those that hold in expectation count only if the statistic
 * is one. */
ss_prediction ss_predict(const ss_regime *regime, const char *measure, bool is_expectation);

typedef enum { SS_SLOWER, SS_CONSISTENT, SS_FASTER } ss_verdict;

/* Judges the interval of an exponent that was fitted with no log factor. One factor log n would
 * lower that exponent by `log_slope`. */
ss_verdict ss_judge(ss_prediction prediction, double low, double high, double log_slope);

#endif
