#include "sample/sampler.h"

#include <math.h>
#include <string.h>

/* Class k has a probability that is proportional to exp(sharpness s_k), by Gumbel's trick. */
static int draw_class(const double *s, double sharpness, int classes, ss_random *random)
{
    int best = 0;
    double most = -INFINITY;
    for (int k = 0; k < classes; k++) {
        const double utility = sharpness * s[k] - log(-log(ss_uniform(random)));
        best = utility > most ? k : best;
        most = fmax(most, utility);
    }
    return best + 1;
}

/* A unit vector s. With u = sqrt(dim) s, the label is +1 with probability sigmoid(2 u_1), a class
 * by the softmax of 2 u, or the target u_1 with normal noise. */
static void draw_synthetic(ss_row_form form, int dim, ss_random *random, double *z)
{
    static const double TARGET_NOISE = 0.5;
    double squares = 0;
    ss_normals(random, z, dim);
    for (int j = 0; j < dim; j++)
        squares += z[j] * z[j];
    const double scale = squares > 0 ? 1 / sqrt(squares) : 0;
    for (int j = 0; j < dim; j++)
        z[j] *= scale;
    if (form.labels == SS_SIGNS)
        z[dim] = ss_uniform(random) < 1 / (1 + exp(-2 * sqrt(dim) * z[0])) ? 1 : -1;
    else if (form.labels == SS_TARGETS)
        z[dim] = sqrt(dim) * z[0] + TARGET_NOISE * ss_normal(random);
    else
        z[dim] = draw_class(z, 2 * sqrt(dim), form.classes, random);
}

void ss_sampler_draw_plain(const ss_sampler *sampler, ss_random *random, double *z)
{
    if (sampler->sample)
        sampler->sample(sampler->params, sampler->dim, random, z);
    else
        draw_synthetic(sampler->form, sampler->dim, random, z);
}

static void put_features(ss_sparse *rows, const double *z)
{
    for (int j = 0; j < rows->dim; j++)
        ss_sparse_put(rows, j, z[j]);
    ss_sparse_end_row(rows);
}

void ss_sampler_fit(ss_sampler *sampler, const double *values, int count, ss_arena *arena)
{
    SS_SCRATCH(scratch);
    const size_t dim = sampler->dim;
    if (sampler->form.scale == SS_SCALE_UNIT || sampler->form.scale == SS_SCALE_NONE)
        count = 0; /* There is nothing to fit. */
    ss_sparse rows = ss_sparse_new(count, count * dim, sampler->dim, &scratch);
    for (int i = 0; i < count; i++)
        put_features(&rows, values + i * (dim + sampler->form.labelled));
    sampler->scaler = ss_scaler_fit(&rows, sampler->form.scale, arena);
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
    ss_scaler_put_row(&sampler->scaler, drawn, 0, scaled);
    for (int64_t k = 0; k < scaled->entries; k++)
        row[scaled->column[k]] = scaled->value[k];

    double *tag = row + dim;
    if (form.intercept)
        *tag++ = 1;
    if (form.labelled)
        tag[0] = z[dim];
    if (form.grouped)
        tag[1] = ss_group_of_label(tag[0], form.labels, form.classes);
    memset(z, 0, (dim + form.labelled) * sizeof *z);
}

void ss_sampler_draw(const ss_sampler *sampler, ss_random *random, int count, double *rows)
{
    const ss_row_form form = sampler->form;
    const int dim = sampler->dim;
    const size_t width = ss_row_width(form, dim);
    if (is_plain(form)) {
        for (int i = 0; i < count; i++)
            ss_sampler_draw_plain(sampler, random, rows + i * width);
        return;
    }
    SS_SCRATCH(scratch);
    double *z = SS_NEW(&scratch, double, width);
    ss_sparse drawn = ss_sparse_new(1, dim, dim, &scratch),
              scaled = ss_sparse_new(0, dim, dim, &scratch);
    for (int i = 0; i < count; i++) {
        ss_sampler_draw_plain(sampler, random, z);
        write_in_form(sampler, z, &drawn, &scaled, rows + i * width);
    }
}
