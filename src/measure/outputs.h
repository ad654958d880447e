/* What runs hand over to be measured. */
#ifndef SS_MEASURE_OUTPUTS_H
#define SS_MEASURE_OUTPUTS_H

#include <stdbool.h>
#include <stdint.h>

/* One trajectory's account of its run so far. */
typedef struct {
    double gradients, draws, projected_updates;
    double tolerance;                /* of its inner solves */
    bool is_local;                   /* Some of those were. */
    bool is_estimate;                /* The tolerance is no proof. */
    double noise, uniforms, normals; /* random numbers taken for `sigma`, and by its updates */
} ss_run_totals;

/* One unit after some updates. The sample's trajectory comes first, and then each replay's. */
typedef struct {
    int64_t updates;
    const double *points; /* each x followed by y; all NaN for one that has diverged */
    const ss_run_totals *totals;

    /* Of the worst neighbour that a search has found, at the end of the run. */
    const double *worst_point;
    const ss_run_totals *worst_totals;
} ss_outputs;

/* The outputs of a cell's done units, in ascending order of seed. */
typedef struct {
    int count;
    const int32_t *seeds;
    const double *x, *y;  /* count by x_size, count by y_size */
    const double *errors; /* bounds on their distances from the exact outputs */
    bool lack_a_diverged_one;
} ss_solutions;

#endif
