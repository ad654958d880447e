/* The core's side of an ss_run: the operations that an algorithm calls. */
#ifndef SS_RUN_LANES_OPERATIONS_H
#define SS_RUN_LANES_OPERATIONS_H

#include "run/engine.h"
#include "run/lanes/batch_mean.h"
#include "solve/lanes/risk.h"

#include <saddlesweep/algorithm.h>
#include <string.h>

/* What the operations count. All lanes do the same work. */
typedef struct {
    uint64_t draws;
    uint64_t noise, numbers[SS_DISTRIBUTIONS]; /* taken for `sigma`, and by the update itself */
    double gradients;
    int64_t averaged;
    bool sum_is_ahead; /* it holds the iterate, which only the next update is to add */
} ss_counts;

typedef struct {
    ss_run run; /* first, so that operations can get from it to the rest */
    ss_counts counts;
    ss_lanes *sum;       /* of the points averaged; NULL if the output is the last */
    ss_mask projected;   /* since the driver last cleared it */
    ss_lanes tolerance;  /* the widest error in the point of any inner solve, likewise */
    bool is_local;       /* Some inner solve was. */
    ss_mask is_estimate; /* The error of some was no proof. */
    const char *fault;   /* what the algorithm has done that must end the run, or NULL */

    const ss_method *method;
    const ss_plan *plan;
    ss_context context;
    ss_lane_samples samples;
    ss_batch_mean *minibatch; /* NULL for a full batch */
    ss_risk *sample;          /* made when first needed, as is the next */
    ss_batch_mean *sample_by_rows;
    ss_lane_stream *noise, *numbers[SS_DISTRIBUTIONS];
    ss_scheduled scheduled;    /* at this update, as are the algorithm's keys */
    double **schedule_targets; /* where the value of each of the method's schedules goes */
    struct ss_operations operations;
    ss_vector spare;
} ss_run_state;

/* Puts the iterate at each lane's start. The samples are in the plan's coordinates. */
void ss_run_state_init(ss_run_state *r, const ss_cell *cell, const ss_plan *plan,
                       const ss_lane_samples *samples, ss_interrupt *interrupt, ss_arena *arena);

/* F_S with the regularization. */
ss_function *ss_run_objective(ss_run_state *r);

#endif
