/* Builds expressions in their simplest spelling, and builds them anew from changed operands. */
#ifndef SS_LANGUAGE_REWRITE_H
#define SS_LANGUAGE_REWRITE_H

#include "language/graph.h"

/* A function on operands of the ranks that it takes. */
ss_expression *ss_apply(ss_graph *graph, ss_op op, ss_expression *const *operand);

/* The same, for a node whose shape is known. */
ss_expression *ss_simplified(ss_graph *graph, ss_expression node);

/* The values of the one-letter names in a formula of the compiler's own. */
typedef struct {
    ss_expression *of['z' - 'a' + 1];
} ss_letters;

#define SS_LETTER(letter) .of[(letter) - 'a']

const ss_syntax *ss_own_formula(ss_graph *graph, const char *formula);
ss_expression *ss_build_with(ss_graph *graph, const char *formula, const ss_letters *letters);

/* With a, b and c in turn: ss_build(graph, "a*b", u, v). */
#define ss_build(graph, formula, ...) ss_build_with(graph, formula, &(ss_letters){{__VA_ARGS__}})

/* An expression in this shape, which it has already unless it is a number. */
ss_expression *ss_filled(ss_graph *graph, ss_expression *e, ss_sizes sizes);

/* Turns expressions into others, each once. */
typedef struct ss_mapping {
    ss_graph *graph;
    /* What an expression becomes, or NULL for itself on its mapped operands. May be NULL. */
    ss_expression *(*replace)(struct ss_mapping *self, ss_expression *e);
    void *context;
    ss_expression *image[SS_MOST_NODES]; /* by id; one that is set beforehand is a substitution */
} ss_mapping;

ss_expression *ss_map(ss_mapping *mapping, ss_expression *e);

/* The body with a value in place of its placeholder of that depth. */
ss_expression *ss_fill_placeholder(ss_graph *graph, ss_expression *body, int depth,
                                   ss_expression *value);

/* In terms of the functions that have code. */
ss_expression *ss_lower(ss_graph *graph, ss_expression *e);

#endif
