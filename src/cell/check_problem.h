/* Tests what a problem says of itself, at random points and samples. */
#ifndef SS_CELL_CHECK_PROBLEM_H
#define SS_CELL_CHECK_PROBLEM_H

#include "cell/cell.h"

/* One claim of the problem, against the worst case seen. */
typedef struct {
    const char *name;
    double claimed, seen; /* `claimed` is NaN for a constant that is not declared */
    bool holds;
    const char *remark;     /* where it fails */
    const char *why_absent; /* if the problem says why it makes no such claim */
} ss_finding;

typedef struct {
    const ss_finding *items;
    int count;
} ss_findings;

/* A claim that nothing is seen above `claimed` + `slack`. `seen` is NaN if it was not tried. */
ss_finding ss_claim_at_most(const char *name, double claimed, double seen, double slack,
                            const char *remark);

/* The quick tests are of the promises alone. */
typedef enum { SS_QUICK, SS_THOROUGH } ss_effort;

ss_findings ss_check_problem(const ss_instance *instance, ss_effort effort, ss_arena *arena);

#endif
