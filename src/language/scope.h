/* From syntax to the graph: names get their meaning, and functions are written out where they are
 * called. */
#ifndef SS_LANGUAGE_SCOPE_H
#define SS_LANGUAGE_SCOPE_H

#include "language/graph.h"
#include "language/statement.h"

typedef struct ss_definition {
    const char *name;
    ss_expression *value;         /* NULL for a function */
    const ss_statement *function; /* whose body sees the definitions before this one */
    ss_span span;
    struct ss_definition *before;
} ss_definition;

typedef struct ss_scope {
    ss_graph *graph;
    const ss_statement *statements;
    const char *const *given; /* the keys of the sweep; it ends with NULL */

    /* The names and functions of this kind of text. It gives NULL for any other. */
    ss_expression *(*special)(struct ss_scope *self, const ss_syntax *syntax);

    ss_definition *last;
    int binders; /* the `grad` and `repeat` around what is being read */
    int depth, steps;
} ss_scope;

ss_expression *ss_meaning(ss_scope *scope, const ss_syntax *syntax);

/* Such an expression, which must be one number that the keys decide. `what` is "a size" or so. */
ss_expression *ss_constant_meaning(ss_scope *scope, const ss_syntax *syntax, const char *what);

/* The shape that the operands of a call give, from this one on. */
ss_sizes ss_sizes_meaning(ss_scope *scope, const ss_syntax *call, int first);

/* False, with a mistake that shows the call's `form`, unless it has so many operands. */
bool ss_has_operands(ss_scope *scope, const ss_syntax *call, int count, const char *form);

/* The value of a name, or with `is_function` the function; NULL if it has none. */
ss_definition *ss_look_up(const ss_scope *scope, const char *name, bool is_function);

/* The statement's target, which must be new, as a value; or as a function if that is NULL. */
ss_definition *ss_define(ss_scope *scope, const ss_statement *statement, ss_expression *value);

/* The key of that name, which need not be given. */
ss_expression *ss_key_node(ss_graph *graph, const char *name);

bool ss_is_given(const ss_scope *scope, const char *key);

/* Refuses a key that none of the reached nodes is. */
void ss_require_keys_used(ss_scope *scope, const bool reached[SS_MOST_NODES]);

#endif
