#include "solve/path/lanes/linear_term.h"

#include "base/lanes/vectors.h"
#include "margin/lanes/hessian.h"

struct ss_linear_term {
    const ss_context *context;
    const struct ss_linear_kernels *kernels;
    ss_design design;
    double *label, *group, *weight; /* of each row */

    /* At the point last taken. */
    int terms;
    double *w, *score, *by_score, *features;
    ss_lanes *at, *term, *by_term;

    ss_lanes *through_scores, *field, *of_rows; /* scratch */
};

ss_linear_term *ss_linear_term_new(const ss_context *context, const ss_rows *rows,
                                   const ss_term *term, ss_arena *arena)
{
    ss_linear_term *t = SS_NEW(arena, ss_linear_term, 1);
    t->context = context;
    t->kernels = context->instance->problem->kernels->linear;
    t->design = ss_whole_design(rows, term->id, term->count, arena);
    double **by_row[] = {&t->label, &t->group, &t->weight, &t->score, &t->by_score};
    for (int k = 0; k < SS_COUNT(by_row); k++)
        *by_row[k] = ss_array_new(term->count, arena);
    t->w = ss_array_new(rows->dim, arena);
    t->features = ss_array_new(rows->dim, arena);
    ss_lanes **vectors[] = {&t->at,    &t->term,   &t->by_term, &t->through_scores,
                            &t->field, &t->of_rows};
    for (int k = 0; k < SS_COUNT(vectors); k++)
        *vectors[k] = SS_NEW(arena, ss_lanes, context->domain.size + t->kernels->most_terms);
    for (int i = 0; i < term->count; i++) {
        t->label[i] = ss_row_label(rows, term->id[i]);
        t->group[i] = rows->width > rows->dim + 1 ? ss_row_group(rows, term->id[i]) : 0;
        t->weight[i] = term->weight[i];
    }
    return t;
}

/* Of the rows from i on, and weighted. Those by the terms go to `by_term`. */
static ss_lanes take_slopes(const ss_linear_term *t, int i, ss_lanes score, ss_lanes *by_term)
{
    const ss_lanes by_score = t->kernels->slopes(t->context->instance->params, score, t->term,
                                                 SS_AT(t->label, i), SS_AT(t->group, i), by_term);
    for (int k = 0; k < t->terms; k++)
        by_term[k] = ss_weighted(SS_AT(t->weight, i), by_term[k]);
    return ss_weighted(SS_AT(t->weight, i), by_score);
}

static void take_point(ss_linear_term *t, const double *point)
{
    const ss_domain *domain = &t->context->domain;
    if (memcmp(t->w, point, t->design.size * sizeof *point) != 0) {
        memcpy(t->w, point, t->design.size * sizeof *point);
        ss_design_times(&t->design, t->w, t->score);
    }
    ss_set_all_lanes(t->at, point, domain->size);
    t->terms = t->kernels->terms(t->context->instance->params, t->at, domain->side[SS_X].size,
                                 domain->dim, t->term);
    ss_clear(t->by_term, t->terms);
    for (int i = 0; i < t->design.count; i += SS_WIDTH) {
        SS_AT(t->by_score, i) = take_slopes(t, i, SS_AT(t->score, i), t->of_rows);
        ss_add_scaled(t->by_term, t->by_term, ss_all(1.0), t->of_rows, t->terms);
    }
    for (int k = 0; k < t->terms; k++)
        t->by_term[k] = ss_all(ss_total(t->by_term[k]));
    ss_may_continue(t->context->interrupt, 2 * ss_design_nonzeros(&t->design));
}

static void chain(const ss_linear_term *t, const ss_lanes *at, const ss_lanes *by_term,
                  ss_lanes *out)
{
    const ss_domain *domain = &t->context->domain;
    ss_clear(out, domain->size);
    t->kernels->chain(t->context->instance->params, at, domain->side[SS_X].size, domain->dim,
                      t->through_scores, by_term, out);
}

/* The sum of the rows' features, each times its factor. */
static const double *sum_rows(const ss_linear_term *t, const double *factor)
{
    ss_array_clear(t->features, t->design.size);
    ss_design_add_transposed(&t->design, factor, t->features);
    return t->features;
}

void ss_add_linear_field(ss_linear_term *t, const double *point, ss_side first, double weight,
                         double *out)
{
    take_point(t, point);
    if (first == SS_X)
        ss_set_all_lanes(t->through_scores, sum_rows(t, t->by_score), t->design.size);
    chain(t, t->at, t->by_term, t->field);
    for (int j = 0; j < t->context->domain.size; j++)
        out[j] += weight * t->field[j][0];
}

/* The second derivatives of the loss, by the score and the terms that vary. */
typedef struct {
    int count, *index;   /* of those terms */
    double **gradient;   /* of each, in the varying coordinates */
    double *by_scores;   /* of each row */
    double **with_score; /* for each term, of each row */
    ss_lanes *by_terms;  /* count by count, summed over the rows but not yet across the lanes */
    ss_lanes *block;     /* of SS_WIDTH rows: a column of slopes for the score and for each term */
} curvatures;

/* A huge slope by one term leaves the penalty no digit of the gradient. */
static void find_varying_terms(const ss_linear_term *t, ss_coordinates varying, curvatures *c,
                               ss_arena *arena)
{
    const double huge = 0x1p200;
    for (int k = 0; k < t->terms; k++) {
        ss_clear(t->of_rows, t->terms);
        t->of_rows[k] = ss_all(huge);
        chain(t, t->at, t->of_rows, t->field);
        double *gradient = ss_array_new(varying.size, arena);
        for (int j = 0, at = varying.start; j < varying.size; j++, at++) {
            const double slope =
                t->field[at][0] / (at < t->context->domain.side[SS_Y].start ? huge : -huge);
            gradient[j] = fabs(slope) > 0x1p-100 ? slope : 0;
        }
        c->index[c->count] = k;
        c->gradient[c->count] = gradient;
        c->count += ss_array_norm(gradient, varying.size) > 0;
    }
}

/* How the slopes by the score, and then by each term, change with one of those. */
static void take_column(const ss_linear_term *t, int i, ss_lanes *moved, ss_lanes *score,
                        ss_spacing spacing, ss_lanes *column)
{
    const ss_lanes middle = *moved, reach = ss_spacing_at(spacing, middle);
    *moved = middle + reach;
    column[0] = take_slopes(t, i, *score, column + 1);
    *moved = middle - reach;
    t->of_rows[0] = take_slopes(t, i, *score, t->of_rows + 1);
    *moved = middle;
    const ss_lanes per_length = 1 / ((middle + reach) - (middle - reach));
    for (int k = 0; k <= t->terms; k++)
        column[k] = (column[k] - t->of_rows[k]) * per_length;
}

/* At a kink a row's matrix is huge and of rank one, and each column has its own relative error.
 * Taking the kink's direction from the score's column alone keeps that rank. */
static void add_block(const ss_linear_term *t, int i, ss_spacing spacing, curvatures *c)
{
    const int height = 1 + t->terms;
    ss_lanes score = SS_AT(t->score, i), *first = c->block, *column = c->block + height;
    take_column(t, i, &score, &score, spacing, first);
    SS_AT(c->by_scores, i) = ss_max(first[0], 0.0);
    for (int l = 0; l < c->count; l++) {
        const int own = 1 + c->index[l];
        take_column(t, i, &t->term[c->index[l]], &score, spacing, column);
        SS_AT(c->with_score[l], i) = first[own];
        const ss_mask is_pivot = first[own] * first[own] < 2 * first[0] * column[own];
        const ss_lanes mismatch = ss_select(is_pivot, (first[own] - column[0]) / first[0], 0.0);
        for (int k = 0; k < c->count; k++)
            c->by_terms[l * c->count + k] +=
                column[1 + c->index[k]] + mismatch * first[1 + c->index[k]];
    }
}

static curvatures take_curvatures(const ss_linear_term *t, ss_coordinates varying,
                                  ss_spacing spacing, ss_arena *arena)
{
    const size_t terms = t->terms;
    curvatures c = {.index = SS_NEW(arena, int, terms),
                    .gradient = SS_NEW(arena, double *, terms),
                    .by_scores = ss_array_new(t->design.count, arena),
                    .with_score = SS_NEW(arena, double *, terms),
                    .by_terms = SS_NEW(arena, ss_lanes, terms * terms),
                    .block = SS_NEW(arena, ss_lanes, 2 * (1 + terms))};
    find_varying_terms(t, varying, &c, arena);
    for (int k = 0; k < c.count; k++)
        c.with_score[k] = ss_array_new(t->design.count, arena);
    for (int i = 0; i < t->design.count; i += SS_WIDTH)
        add_block(t, i, spacing, &c);
    return c;
}

/* Adds a b' + b a'. */
static void add_outer_products(ss_symmetric *matrix, const double *a, const double *b)
{
    for (int i = 0; i < matrix->size; i++) {
        const int from = i - i % SS_WIDTH;
        double *row = ss_symmetric_row(matrix, i) + from;
        ss_array_add(row, row, a[i], b + from, matrix->size - from);
        ss_array_add(row, row, b[i], a + from, matrix->size - from);
    }
}

static void add_terms(const ss_linear_term *t, const curvatures *c, bool w_varies, double weight,
                      ss_symmetric *matrix)
{
    SS_SCRATCH(scratch);
    double *partner = ss_array_new(matrix->size, &scratch);
    for (int k = 0; k < c->count; k++) {
        ss_array_clear(partner, matrix->size);
        if (w_varies)
            ss_array_add(partner, partner, weight, sum_rows(t, c->with_score[k]), t->design.size);
        for (int l = 0; l < c->count; l++)
            ss_array_add(partner, partner, weight / 2 * ss_total(c->by_terms[k * c->count + l]),
                         c->gradient[l], matrix->size);
        add_outer_products(matrix, partner, c->gradient[k]);
    }
}

/* Of the penalty, and of the terms at their present slopes. */
static void field_without_rows(void *context, const ss_lanes *at, ss_lanes *out)
{
    const ss_linear_term *t = context;
    chain(t, at, t->by_term, out);
}

void ss_add_linear_hessian(ss_linear_term *t, const double *point, ss_coordinates varying,
                           ss_spacing spacing, double weight, ss_symmetric *matrix)
{
    SS_SCRATCH(scratch);
    take_point(t, point);
    ss_clear(t->through_scores, t->design.size);
    const curvatures c = take_curvatures(t, varying, spacing, &scratch);
    if (varying.start == 0) {
        ss_hessian rows = ss_hessian_new(&t->design, 0, &scratch);
        for (int i = 0; i < t->design.count; i += SS_WIDTH)
            SS_AT(c.by_scores, i) *= weight;
        ss_hessian_reset(&rows, &t->design, c.by_scores, 0);
        ss_hessian_add_rows(&rows, matrix);
    }
    add_terms(t, &c, varying.start == 0, weight, matrix);
    ss_add_differences(&(ss_probe){field_without_rows, t, 0, SS_WIDTH}, &t->context->domain, point,
                       varying, spacing, weight, matrix);
}
