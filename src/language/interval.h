/* Interval arithmetic on the language's functions by element. */
#ifndef SS_LANGUAGE_INTERVAL_H
#define SS_LANGUAGE_INTERVAL_H

#include "language/graph.h"

#define SS_ANY_NUMBER ((ss_bounds){-INFINITY, INFINITY})

static inline double ss_magnitude(ss_bounds a)
{
    return fmax(-a.low, a.high);
}

/* All that the function gives on these intervals, but for NaN. `is_regular`, unless NULL, is
 * cleared if they leave its domain or straddle a pole. */
ss_bounds ss_image_of(ss_op op, const ss_bounds operand[SS_MOST_OPERANDS], bool *is_regular);

/* Of a formula in a row of the table, where g is 1. NULL gives 0. */
ss_bounds ss_interval_of(ss_graph *graph, const char *formula,
                         const ss_bounds operand[SS_MOST_OPERANDS], ss_bounds result);

#endif
