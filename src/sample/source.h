/* Where samples z come from: a finite population of rows, dense or sparse; fresh draws of rows; or
 * a sampler whose mean is known. In each case a sample is a list of ids in a table of rows. */
#ifndef SS_SAMPLE_SOURCE_H
#define SS_SAMPLE_SOURCE_H

#include "random/stream.h"
#include "sample/sampler.h"

typedef struct {
    const ss_problem *problem;
    const ss_params *params;
    int n, dim, width;   /* rows in a sample; features, and numbers, in a row */
    const ss_rows *rows; /* the population, or draws that stand in for it; NULL with `mean` */
    const double *mean;  /* of z, for SS_EXACT_MEAN */

    const ss_sampler *sampler; /* NULL unless samples are fresh draws of rows */
    ss_purpose purpose;        /* of their streams */

    bool distinct;       /* Samples are drawn from `rows` without replacement. */
    const ss_rows *test; /* those of the test file, or NULL */
} ss_source;

/* One z, as `width` numbers. */
void ss_source_draw(const ss_source *source, ss_random *random, double *z);

/* Room for `count` dense rows of the source's width, which the caller writes to `*values`. */
ss_rows *ss_source_table(const ss_source *source, int count, double **values, ss_arena *arena);

#endif
