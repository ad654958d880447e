#include "sample/sampler.h"

#include <string.h>

static void put_features(ss_sparse *rows, const double *z)
{
    for (int j = 0; j < rows->dim; j++)
        ss_sparse_put(rows, j, z[j]);
    ss_sparse_end_row(rows, 0);
}

void ss_sampler_fit(ss_sampler *sampler, const double *values, int count, ss_arena *arena)
{
    SS_SCRATCH(scratch);
    const size_t dim = sampler->dim;
    if (sampler->form.scale == SS_SCALE_UNIT || sampler->form.scale == SS_SCALE_NONE)
        count = 0; /* There is nothing to fit. */
    ss_sparse rows = ss_sparse_new(count, count * dim, sampler->dim, false, &scratch);
    for (int i = 0; i < count; i++)
        put_features(&rows, values + i * (dim + sampler->form.labelled));
    sampler->scaler = ss_scaler_fit(&rows, sampler->form.scale, arena);
    sampler->scaler.rows = NULL;
}

static bool is_plain(ss_row_form form)
{
    return form.scale == SS_SCALE_NONE && !form.intercept && !form.grouped;
}

/* From the features and label in `z`, which it leaves as zeros. */
static void write_in_form(const ss_sampler *sampler, double *z, ss_sparse *drawn, ss_sparse *scaled,
                          double *row)
{
    const ss_row_form form = sampler->form;
    const int dim = sampler->dim;
    drawn->count = 0;
    drawn->entries = scaled->entries = 0;
    put_features(drawn, z);
    ss_scaler scaler = sampler->scaler;
    scaler.rows = drawn;
    ss_scaler_put_row(&scaler, 0, scaled);
    for (int64_t k = 0; k < scaled->entries; k++)
        row[scaled->column[k]] = scaled->value[k];

    double *tag = row + dim;
    if (form.intercept)
        *tag++ = 1;
    if (form.labelled)
        *tag++ = z[dim];
    if (form.grouped)
        *tag = z[dim] > 0;
    memset(z, 0, (dim + form.labelled) * sizeof *z);
}

void ss_sampler_draw(const ss_sampler *sampler, ss_random *random, int count, double *rows)
{
    const ss_row_form form = sampler->form;
    const int dim = sampler->dim;
    const size_t width = dim + form.intercept + form.labelled + form.grouped;
    if (is_plain(form)) {
        for (int i = 0; i < count; i++)
            sampler->sample(sampler->params, dim, random, rows + i * width);
        return;
    }
    SS_SCRATCH(scratch);
    double *z = SS_NEW(&scratch, double, width);
    ss_sparse drawn = ss_sparse_new(1, dim, dim, false, &scratch),
              scaled = ss_sparse_new(0, dim, dim, false, &scratch);
    for (int i = 0; i < count; i++) {
        sampler->sample(sampler->params, dim, random, z);
        write_in_form(sampler, z, &drawn, &scaled, rows + i * width);
    }
}
