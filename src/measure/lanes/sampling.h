/* The sampling errors of measures on a block of fresh draws.
 *
 * A fold differs from its block sqrt(SS_FOLDS - 1) times as much as the block does from the
 * distribution. So each unit's measures are taken again on a perturbed population: the block, moved
 * that share of the way to one of its folds. The change in a measure is then a random draw of its
 * error. Having a sign, it also shows how the errors of two algorithms go together. Sups and infs
 * need no new solve, since to first order their optima stay where they are.
 *
 * To second order an inf has fitted the block's noise, and is too low. That is a floor under the
 * gaps, which matters to an output far better than its sample warrants. It is found once for each
 * block, and added to every perturbation, where it shows as a bias. */
#ifndef SS_MEASURE_LANES_SAMPLING_H
#define SS_MEASURE_LANES_SAMPLING_H

#include "sample/fresh.h"
#include "solve/lanes/risk.h"

/* How far the mean and the variance of f at a point move, with each of the perturbations. */
typedef struct {
    ss_lanes mean[SS_FOLDS], variance[SS_FOLDS];
    double of_infs; /* at the saddle point: how far an inf over x moves besides */
} ss_shifts;

typedef struct {
    ss_risk perturbed; /* It has only a field, in which each lane has its own perturbation. */
    ss_risk *block, *fold;
    int of_lane[SS_WIDTH];
} ss_folds;

/* For the units of these samples. It lives in the arena of the block's context. */
ss_folds *ss_folds_new(ss_risk *block, const ss_sample *samples);

/* As ss_risk_value of the block, in the same one pass. */
ss_lanes ss_value_by_folds(ss_folds *folds, const ss_lanes *point, ss_lanes *variance,
                           ss_shifts *shifts);

/* Each lane's own, of the shifts of a mean or of a variance. */
ss_lanes ss_own_shift(const ss_folds *folds, const ss_lanes shifts[SS_FOLDS]);

/* Those at the block's saddle point, which is in lane 0, for all lanes. */
const ss_shifts *ss_shifts_at_saddle(const ss_folds *folds, const ss_shifts *shifts,
                                     const ss_lanes *saddle, ss_arena *arena);

/* The sampling error of a value, given the same on the unit's fold alone. */
SS_INLINE ss_lanes ss_sampling_error(ss_lanes value, ss_lanes on_fold)
{
    return (on_fold - value) / sqrt(SS_FOLDS - 1);
}

#endif
