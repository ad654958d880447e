/* Derivatives, taken in reverse. They are expressions of the same graph. */
#ifndef SS_LANGUAGE_DERIVATIVE_H
#define SS_LANGUAGE_DERIVATIVE_H

#include "language/graph.h"

/* The gradient of a number by each of some leaves; NULL where it is 0. */
void ss_gradients(ss_graph *graph, ss_expression *of, ss_expression *const *by, int count,
                  ss_expression **gradient);

#endif
