/* The table of the language's functions. Its rows are in function_rows.h. */
#ifndef SS_LANGUAGE_FUNCTIONS_H
#define SS_LANGUAGE_FUNCTIONS_H

#include <saddlesweep/language.h>

typedef enum {
#define BY_ELEMENT(op, ...) SS_OP_##op,
#define OF_ARRAYS(op, ...) SS_OP_##op,
#define NO_CODE(op, ...) SS_OP_##op,
#include "language/function_rows.h"
    SS_OPS
} ss_op;

enum { SS_MOST_OPERANDS = 3 };

typedef struct {
    double low, high;
} ss_bounds;

/* What the code of an OF_ARRAYS row sees. */
typedef struct {
    ss_lanes *out;
    const ss_lanes *a, *b;
    ss_lanes k;
    long length, size_a, size_b;
} ss_array_call;

/* Its formulas are in the language itself: a, b and c are the operands, and r is the result. */
typedef struct {
    const char *name;
    int count; /* of operands */

    /* "mn,n>m" takes a matrix of m by n and a vector of n, and gives a vector of m. "." is a number
     * and "*" any one shape of array. NULL for a function by element. */
    const char *shapes;
    bool drops_last; /* The last operand only lends its shape. */

    const char *code;
    ss_lanes (*by_element)(ss_lanes a, ss_lanes b, ss_lanes c); /* that code, compiled */
    void (*of_arrays)(const ss_array_call *call);

    const char *means;   /* what it is, from the start */
    const char *lowered; /* what it becomes once derivatives and curvature are known */

    /* The derivative by each operand, given g, the one by the result. NULL is 0. */
    const char *slope[SS_MOST_OPERANDS];
    bool masks;    /* Some of them are 0 whatever the operand holds, even NaN. */
    bool may_fail; /* It or its slope may be NaN or infinite at finite operands. */

    /* The second derivatives by each operand, and the size of that by the first two, as intervals.
     * NULL is 0. */
    const char *bend[SS_MOST_OPERANDS], *cross;
    ss_bounds image; /* where its ends cannot show that, or NaN gives a number; else {0, 0} */
    bool has_kink, jumps;

    bool is_cheap;    /* Computing it again costs less than keeping it. */
    const char *help; /* how it is typed */
} ss_function_row;

extern const ss_function_row ss_functions[SS_OPS];

/* Of a function by element, on plain numbers. */
double ss_function_value(ss_op op, const double operand[SS_MOST_OPERANDS]);

#endif
