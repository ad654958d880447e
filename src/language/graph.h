/* What a typed text computes: a graph of operations on whole numbers, vectors and matrices. Equal
 * expressions are one node, and a node's id is above those of its operands. */
#ifndef SS_LANGUAGE_GRAPH_H
#define SS_LANGUAGE_GRAPH_H

#include "base/syntax.h"
#include "language/functions.h"

enum { SS_MOST_NODES = 8192, SS_TABLE_SLOTS = 2 * SS_MOST_NODES, SS_MOST_BINDERS = 8 };
enum { SS_MOST_TYPED_KEYS = 48 };

/* What a value depends on, besides the keys and the sizes of the data. */
enum {
    SS_USES_POPULATION = 1 << 0,
    SS_USES_X = 1 << 1,
    SS_USES_Y = 1 << 2,
    SS_USES_ROW = 1 << 3,
    SS_USES_RANDOM = 1 << 4,      /* numbers that are drawn anew, unlike those of `fixed` */
    SS_USES_CALLER = 1 << 5,      /* anything else that differs from call to call */
    SS_USES_PLACEHOLDER = 1 << 6, /* shifted left by the depth of its `grad` or `repeat` */
    SS_USES_VARIABLES = SS_USES_X | SS_USES_Y,
    SS_USES_ANY_PLACEHOLDER = ((1 << SS_MOST_BINDERS) - 1) * SS_USES_PLACEHOLDER
};

typedef struct ss_expression ss_expression;

/* Sizes are expressions too, so one graph serves all values of the keys. */
typedef struct {
    int rank; /* 0 for a number, 1 for a vector, 2 for a matrix */
    ss_expression *size[2];
} ss_sizes;

struct ss_expression {
    /* These decide which node it is. */
    ss_op op;
    ss_expression *operand[SS_MOST_OPERANDS];
    double number; /* of a NUMBER */
    int index;     /* of a leaf among its kind; the depth of a PLACEHOLDER and of its REPEAT */
    ss_sizes sizes;
    unsigned uses;
    bool may_fail; /* It, or a part of it, as in ss_function_row. */

    int id, count, height;
    ss_span span;     /* where it was first typed */
    const char *name; /* of a leaf, for messages; or NULL */
    ss_expression *same_size, *lowered;
};

/* It grows by SS_APPEND. */
typedef struct {
    ss_expression **items;
    int count;
} ss_expression_list;

/* What can be checked only once the keys have values. */
typedef enum {
    SS_IS_A_SIZE,
    SS_IS_A_MATRIX,
    SS_SIZES_AGREE,
    SS_IS_WITHIN,
    SS_IS_A_COUNT
} ss_condition_kind;

typedef struct {
    ss_condition_kind kind;
    ss_expression *a, *b; /* Within 1 to b; a count is from 0 to b. */
    ss_span span;
} ss_condition;

typedef struct {
    ss_text *text;
    ss_span span; /* of what is being built, for new nodes and for mistakes */
    ss_expression *nodes[SS_MOST_NODES];
    int count;
    ss_expression *table[SS_TABLE_SLOTS];    /* by hash */
    ss_expression *keys[SS_MOST_TYPED_KEYS]; /* the KEY leaves, by index */
    int key_count;
    ss_condition *conditions;
    int condition_count;
    struct ss_parsed_formula *formulas; /* see rewrite.c */
} ss_graph;

/* The text has no mistake yet. */
ss_graph *ss_graph_new(ss_text *text);

/* After a mistake, whatever makes a node gives the number 0. */
#define ss_graph_mistake(graph, ...)                                                               \
    (ss_mistake((graph)->text, (graph)->span, __VA_ARGS__), (graph)->nodes[0])

/* The node with these first fields. It uses what its operands do, too. */
ss_expression *ss_node_of(ss_graph *graph, ss_expression node);

ss_expression *ss_number(ss_graph *graph, double number);
ss_expression *ss_leaf(ss_graph *graph, ss_op op, int index, ss_sizes sizes, unsigned uses);

/* A leaf that has the shape of this value, depends on the same, and may fail if that may. */
ss_expression *ss_stand_in(ss_graph *graph, ss_op op, int index, const ss_expression *value);

static inline bool ss_is_constant(const ss_expression *e)
{
    return !(e->uses & ~SS_USES_POPULATION);
}

static inline bool ss_is_of_row(const ss_expression *e)
{
    return e->uses & SS_USES_ROW;
}

static inline bool ss_is_number(const ss_expression *e, double number)
{
    return e->op == SS_OP_NUMBER && e->number == number;
}

static inline ss_sizes ss_vector_of(ss_expression *size)
{
    return (ss_sizes){1, {size, NULL}};
}

void ss_require(ss_graph *graph, ss_condition_kind kind, ss_expression *a, ss_expression *b);

/* Sets `reached`, by id, for the expression and all that it is computed from. */
void ss_reach(const ss_expression *e, bool reached[SS_MOST_NODES]);

#endif
