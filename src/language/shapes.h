/* Which function a call means, and the shape of its result. */
#ifndef SS_LANGUAGE_SHAPES_H
#define SS_LANGUAGE_SHAPES_H

#include "language/graph.h"

/* The one size that stands for all that must equal this one. */
ss_expression *ss_size_class(ss_expression *size);

bool ss_same_sizes(ss_sizes a, ss_sizes b);

/* Requires two shapes of one rank to agree. */
void ss_match_sizes(ss_graph *graph, ss_sizes a, ss_sizes b);

/* "a vector of dim numbers" and so on. */
const char *ss_shape_in_words(const ss_graph *graph, ss_sizes sizes);

/* An expression as it was typed. */
const char *ss_spelling(const ss_graph *graph, const ss_expression *e);

/* The row of that name that takes these operands. If there is none it is SS_OPS, with a mistake. */
ss_op ss_find_function(ss_graph *graph, const char *name, ss_expression *const *operand, int count,
                       bool as_typed);

/* Of a function on operands of the ranks that it takes, which are required to fit. */
ss_sizes ss_result_sizes(ss_graph *graph, ss_op op, ss_expression *const *operand);

#endif
