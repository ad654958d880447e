/* A distribution of rows: what a problem's `sample` gives, in the form that the problem takes. */
#ifndef SS_SAMPLE_SAMPLER_H
#define SS_SAMPLE_SAMPLER_H

#include "data/scale.h"

#include <saddlesweep/descriptor.h>

typedef void ss_row_law(const ss_params *p, int dim, ss_random *random, double *z);

typedef struct {
    ss_row_law *sample;      /* NULL for the synthetic rows */
    const ss_params *params; /* as they were before `setup` */
    int dim;                 /* of what `sample` writes, which has no intercept */
    ss_row_form form;
    ss_scaler scaler; /* fitted once, so that all rows are draws of one distribution */
} ss_sampler;

/* One row as `sample` writes it: the features, and any label. */
void ss_sampler_draw_plain(const ss_sampler *sampler, ss_random *random, double *z);

/* Fits the scaler to `count` rows, as `sample` wrote them. */
void ss_sampler_fit(ss_sampler *sampler, const double *values, int count, ss_arena *arena);

/* Writes the next `count` rows over zeros. */
void ss_sampler_draw(const ss_sampler *sampler, ss_random *random, int count, double *rows);

#endif
