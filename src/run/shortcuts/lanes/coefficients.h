/* A batch's mean field from the reduced form, which spends on each row only as much as its
 * nonzeros. It serves any algorithm, and rows that are clipped. */
#ifndef SS_RUN_SHORTCUTS_LANES_COEFFICIENTS_H
#define SS_RUN_SHORTCUTS_LANES_COEFFICIENTS_H

#include "sample/lanes/minibatch.h"
#include "solve/lanes/function.h"

typedef struct ss_coefficients ss_coefficients;

ss_coefficients *ss_coefficients_new(const ss_context *context, ss_minibatch *rows,
                                     const double *clip);

/* Adds the mean field of `count` draws, from number `first` on, to `out`. */
void ss_add_by_coefficients(ss_coefficients *sums, uint64_t first, int count, const ss_lanes *at,
                            ss_lanes *out);

#endif
