/* The terms that measures are made of, for one unit in each lane. Each is worked out when a measure
 * first asks for it, so only the work that the recorded measures need is done. */
#ifndef SS_MEASURE_LANES_TERMS_H
#define SS_MEASURE_LANES_TERMS_H

#include "measure/lanes/bounded.h"
#include "measure/lanes/sampling.h"
#include "measure/outputs.h"
#include "measure/variables.h"
#include "solve/lanes/risk.h"

/* What f is averaged over, to give F or F_S. */
typedef enum { SS_POPULATION, SS_SAMPLE, SS_AVERAGES } ss_average_over;

/* An average of f at some point. */
typedef struct ss_evaluation {
    bool is_known;
    ss_bounded mean;
    ss_lanes variance;       /* over the population's z */
    ss_lanes row_error;      /* bounds the error of f at any one z */
    const ss_shifts *shifts; /* NULL but on a block of fresh draws */
} ss_evaluation;

typedef struct ss_terms {
    const ss_cell *cell;
    ss_context context;
    const ss_sample *samples;
    ss_risk *risk[SS_AVERAGES];
    ss_risk *support;     /* has the rows over which a sup over z is taken */
    ss_folds *folds;      /* NULL unless the population is a block of fresh draws */
    ss_risk *seen, *test; /* over those rows, once a measure has needed them */
    ss_lanes *point, *other, *scratch;
    ss_evaluation least_primal[SS_AVERAGES];

    /* Of the outputs last loaded. For measures of replays, a lane holds a unit with one replay. */
    const ss_outputs *outputs;
    ss_lanes point_error, other_error;
    ss_lanes *swapped[2]; /* for fresh draws, each replay's old and new row; otherwise NULL */
    ss_evaluation at_output[SS_AVERAGES], at_response[SS_AVERAGES][SS_SIDES];
    ss_lanes tolerance, flags; /* of the measures so far */
    ss_mask is_estimate;
    ss_row_cache values; /* of f at `point`; without room where that would not pay */
} ss_terms;

/* Of up to SS_WIDTH units. It lives in the arena, and keeps the samples and the interrupt. */
ss_terms *ss_terms_new(const ss_cell *cell, const ss_sample *samples, int count,
                       ss_interrupt *interrupt, ss_arena *arena);

/* Sets `point` to each unit's output. */
void ss_terms_load(ss_terms *terms, const ss_outputs *outputs);

/* Sets `point` and `other` to an output and its replay's, for `count` such pairs from number
 * `first`. They are numbered by unit and then by replay.  */
void ss_terms_load_replays(ss_terms *terms, int first, int count);

/* Sets `other` to the output of each unit's worst neighbour. */
void ss_terms_load_worst(ss_terms *terms);

const ss_evaluation *ss_at_output(ss_terms *terms, ss_average_over over);

/* The mean of f over a risk's rows of the population, at the output. */
ss_lanes ss_value_at_output(ss_terms *terms, const ss_risk *risk, ss_lanes *variance);

/* The sup over y, or the inf over x, with the other side at the output. The sup is the least over
 * any auxiliary number. */
const ss_evaluation *ss_at_response(ss_terms *terms, ss_average_over over, ss_side side);

/* The mean is the inf over x of the sup over y, and the variance is that at the saddle point. */
const ss_evaluation *ss_at_saddle(ss_terms *terms, ss_average_over over);

/* The same terms on each unit's perturbed population, as far as they are known. */
ss_terms ss_perturbed_terms(ss_terms *terms);

/* F_S of one sample in each lane that the context uses. */
ss_risk *ss_risk_of_samples(ss_context *context, const ss_sample *samples, int count);

#endif
