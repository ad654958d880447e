/* Interval arithmetic on the language's functions by element. */
#ifndef SS_LANGUAGE_INTERVAL_H
#define SS_LANGUAGE_INTERVAL_H

#include "language/graph.h"

#define SS_ANY_NUMBER ((ss_interval){-INFINITY, INFINITY})

static inline double ss_magnitude(ss_interval a)
{
    return fmax(-a.low, a.high);
}

/* All that the function gives on these intervals, but for NaN. `is_regular`, unless NULL, is
 * cleared if they leave its domain or straddle a pole. */
ss_interval ss_image_of(ss_op op, const ss_interval operand[SS_MOST_OPERANDS], bool *is_regular);

/* Of a formula in a row of the table, where g is 1. NULL gives 0. */
ss_interval ss_interval_of(ss_graph *graph, const char *formula,
                           const ss_interval operand[SS_MOST_OPERANDS], ss_interval result);

#endif
