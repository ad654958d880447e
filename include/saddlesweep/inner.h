/* For a problem that solves its own inner problems: saddle points, best responses and implicit
 * steps. The core hands it one at a time, on plain numbers. */
#ifndef SADDLESWEEP_INNER_H
#define SADDLESWEEP_INNER_H

#include "descriptor.h"

/* A weighted mean of f over some rows of the population. */
typedef struct {
    int count;
    const int32_t *id;    /* ascending */
    const double *weight; /* positive; they sum to 1 */
    const double *point;  /* x and then y; it gives the side that is not solved for */
    const ss_rows *rows;  /* for the core's own use */
} ss_term;

/* Optimize over sides `first` to `last` the mean of the terms, plus ridge/2 (|x|^2 - |y|^2), plus
 * pull/2 times each side's squared distance from where it starts, negated in y. */
struct ss_inner {
    const ss_rows *rows;
    ss_side first, last;
    double ridge, pull[SS_SIDES];

    bool for_point; /* The error is to be bounded in the point, not only in the value. */
    double goal;    /* A smaller bound is not worth more work. */

    /* One, but for a weak measure, which has one for each seed. A term lasts until the next. */
    int terms;
    ss_term (*term)(const ss_inner *task, int k);

    /* Unless `memo` is NULL, replays follow. Their `near` is what this solve leaves in it. */
    const void **memo;
    ss_memory *memory; /* for the memo */
    const void *near;

    /* To be called now and then, with the multiplications done since. False if it is to stop. */
    bool (*may_continue)(const ss_inner *task, double work);

    void *core; /* for those two functions */
};

typedef enum {
    SS_INNER_DECLINED, /* The point is unchanged, and the core's own solvers take over. */
    SS_INNER_SOLVED,
    SS_INNER_STALLED,
    SS_INNER_INTERRUPTED
} ss_inner_stop;

/* The bounds must be true, and may be infinite. */
struct ss_inner_result {
    ss_inner_stop stop;
    double value_error; /* of a saddle point: in the sup over y */
    double point_error; /* in x, plus that in y */
    bool is_held;       /* by a constraint, with a force that is not 0 */
    bool is_estimate;   /* The bounds are no proof. */
};

#endif
