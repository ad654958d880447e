#include "margin/lanes/hessian.h"

/* Rows that are packed for one update of a Gram matrix. */
enum { DEPTH = 64 };

/* Time for a multiplication, relative to one in a product with dense rows. */
static const double IN_REGISTERS = 0.4, SCATTERED = 5;

ss_hessian ss_hessian_new(const ss_design *design, int most_terms, ss_arena *arena)
{
    ss_hessian h = {.diagonal = ss_array_new(design->size, arena),
                    .curved = {0, design->size, SS_NEW(arena, ss_design_row, design->count), NULL},
                    .curvature = ss_array_new(design->count, arena),
                    .factor = SS_NEW(arena, double, most_terms),
                    .vector = SS_NEW(arena, double *, most_terms)};
    for (int r = 0; r < most_terms; r++)
        h.vector[r] = ss_array_new(design->size, arena);
    return h;
}

void ss_hessian_reset(ss_hessian *h, const ss_design *design, const double *curvature, double ridge)
{
    int count = 0;
    for (int i = 0; i < design->count; i++) {
        h->curved.row[count] = design->row[i];
        h->curvature[count] = curvature[i];
        count += curvature[i] > 0;
    }
    h->curved.count = count;
    h->terms = 0;
    for (int j = 0; j < design->size; j += SS_WIDTH)
        SS_AT(h->diagonal, j) = ss_all(ridge);
}

double *ss_hessian_add_term(ss_hessian *h, double factor)
{
    h->factor[h->terms] = factor;
    ss_array_clear(h->vector[h->terms], h->curved.size);
    return h->vector[h->terms++];
}

void ss_hessian_times(const ss_hessian *h, const double *v, double *out)
{
    const int size = h->curved.size;
    for (int j = 0; j < size; j += SS_WIDTH)
        SS_AT(out, j) = SS_AT(h->diagonal, j) * SS_AT(v, j);
    ss_design_add_normal(&h->curved, h->curvature, v, out);
    for (int r = 0; r < h->terms; r++)
        ss_array_add(out, out, h->factor[r] * ss_array_dot(h->vector[r], v, size), h->vector[r],
                     size);
}

static void add_sparse_rows(const ss_hessian *h, ss_symmetric *matrix)
{
    for (int i = 0; i < h->curved.count; i++) {
        const ss_design_row *row = &h->curved.row[i];
        for (int k = 0; k < row->length; k++) {
            double *out = ss_symmetric_row(matrix, row->column[k]);
            double factor = h->curvature[i] * row->value[k];
            for (int m = k; m < row->length; m++)
                out[row->column[m]] += factor * row->value[m];
        }
    }
}

static void add_packed_rows(const ss_hessian *h, ss_symmetric *matrix)
{
    SS_SCRATCH(scratch);
    double *block = ss_array_new(DEPTH * matrix->stride, &scratch);
    for (int first = 0; first < h->curved.count; first += DEPTH) {
        int depth = h->curved.count - first < DEPTH ? h->curved.count - first : DEPTH;
        ss_array_clear(block, depth * matrix->stride);
        for (int k = 0; k < depth; k++) {
            const ss_design_row *row = &h->curved.row[first + k];
            double root = sqrt(h->curvature[first + k]), *out = block + (size_t)k * matrix->stride;
            for (int m = 0; row->column && m < row->length; m++)
                out[row->column[m]] = root * row->value[m];
            for (int m = 0; !row->column && m < row->length; m++)
                out[m] = root * row->value[m];
        }
        ss_symmetric_add_gram(matrix, 1, block, depth);
    }
}

static double gram_cost(double size, double depth)
{
    return IN_REGISTERS * depth * (size + 32) * size / 2;
}

static double sparse_gram_cost(const ss_design *design)
{
    double sum = 0;
    for (int i = 0; i < design->count; i++)
        sum += SCATTERED * design->row[i].length * (design->row[i].length + 10.0);
    return ss_design_is_sparse(design) ? sum : INFINITY;
}

void ss_hessian_add_rows(const ss_hessian *h, ss_symmetric *matrix)
{
    if (sparse_gram_cost(&h->curved) < gram_cost(matrix->size, h->curved.count))
        add_sparse_rows(h, matrix);
    else
        add_packed_rows(h, matrix);
}

/* All of H, in the columns' space. */
static ss_symmetric form_in_columns(const ss_hessian *h, ss_arena *arena)
{
    SS_SCRATCH(scratch);
    ss_symmetric matrix = ss_symmetric_new(h->curved.size, arena);
    double *block = ss_array_new(matrix.stride, &scratch);
    ss_hessian_add_rows(h, &matrix);
    for (int r = 0; r < h->terms; r++) {
        ss_array_copy(block, h->vector[r], matrix.size);
        ss_symmetric_add_gram(&matrix, h->factor[r], block, 1);
    }
    for (int j = 0; j < matrix.size; j++)
        ss_symmetric_row(&matrix, j)[j] += h->diagonal[j];
    return matrix;
}

typedef enum { IN_COLUMNS, IN_SPAN, DIAGONAL } space;

struct ss_preconditioner {
    space space;
    ss_symmetric factor;
    ss_design rows; /* whose span it is */
    double *inverse_diagonal;
};

static double product_cost(const ss_design *design)
{
    return (ss_design_is_sparse(design) ? SCATTERED : 1) * ss_design_nonzeros(design) +
           20.0 * design->count;
}

static double cost_in(space where, const ss_hessian *h)
{
    const ss_design *a = &h->curved;
    double size = where == IN_COLUMNS ? a->size : a->count;
    if (where == DIAGONAL)
        return 20 * product_cost(a); /* It is often no better than none, so that goes first. */
    if (size > SS_LARGEST_FACTOR)
        return INFINITY;
    double forming = where == IN_COLUMNS ? fmin(sparse_gram_cost(a), gram_cost(size, a->count))
                     : ss_design_is_sparse(a)
                         ? size * product_cost(a) / 2
                         : gram_cost(size, a->size) + SCATTERED * size * a->size;
    return forming + gram_cost(size, size / 3 + 32);
}

static space cheapest_space(const ss_hessian *h)
{
    double in_columns = cost_in(IN_COLUMNS, h), in_span = cost_in(IN_SPAN, h);
    /* A factor in the span leaves out the terms of rank one, and takes products to apply. */
    in_span += 2 * (1 + h->terms) * product_cost(&h->curved);
    return isinf(fmin(in_columns, in_span)) ? DIAGONAL
           : in_columns < in_span           ? IN_COLUMNS
                                            : IN_SPAN;
}

/* Adds A diag(scale) A'. */
static void add_sparse_products(const ss_design *a, const double *scale, ss_symmetric *matrix,
                                ss_arena *scratch)
{
    double *spread = ss_array_new(a->size, scratch);
    for (int i = 0; i < a->count; i++) {
        const ss_design_row *row = &a->row[i];
        for (int k = 0; k < row->length; k++)
            spread[row->column[k]] = scale[row->column[k]] * row->value[k];
        ss_design later = {a->count - i, a->size, a->row + i, NULL};
        ss_design_times(&later, spread, ss_symmetric_row(matrix, i) + i);
        for (int k = 0; k < row->length; k++)
            spread[row->column[k]] = 0;
    }
}

/* Writes entry `first` + k of SS_WIDTH rows, times factor[k], to row k of `out`. Rows past the last
 * give zeros. */
static void transpose_rows(const ss_design *a, int first_row, int first, const double *factor,
                           int depth, double *out, size_t stride)
{
    const double *row[SS_WIDTH];
    ss_lanes inside = {0};
    for (int r = 0; r < SS_WIDTH; r++) {
        inside[r] = first_row + r < a->count;
        row[r] = a->row[first_row + r < a->count ? first_row + r : first_row].value + first;
    }
    for (int k = 0; k < depth; k++) {
        ss_lanes column = {0};
        SS_UNROLLED
        for (int r = 0; r < SS_WIDTH; r++)
            column[r] = row[r][k];
        SS_AT(out, k * stride) = factor[k] * inside * column;
    }
}

static void add_dense_products(const ss_design *a, const double *scale, ss_symmetric *matrix,
                               ss_arena *scratch)
{
    double *block = ss_array_new(DEPTH * matrix->stride, scratch), root[DEPTH];
    for (int first = 0; first < a->size; first += DEPTH) {
        int depth = a->size - first < DEPTH ? a->size - first : DEPTH;
        for (int k = 0; k < depth; k++)
            root[k] = sqrt(scale[first + k]);
        for (int i = 0; i < a->count; i += SS_WIDTH)
            transpose_rows(a, i, first, root, depth, block + i, matrix->stride);
        ss_symmetric_add_gram(matrix, 1, block, depth);
    }
}

/* By Woodbury's identity, D + A'CA is inverted through 1/C + A D^-1 A'. */
static ss_symmetric form_in_span(const ss_hessian *h, const double *inverse_diagonal,
                                 ss_arena *arena)
{
    SS_SCRATCH(scratch);
    ss_symmetric matrix = ss_symmetric_new(h->curved.count, arena);
    (ss_design_is_sparse(&h->curved) ? add_sparse_products : add_dense_products)(
        &h->curved, inverse_diagonal, &matrix, &scratch);
    for (int i = 0; i < matrix.size; i++)
        ss_symmetric_row(&matrix, i)[i] += 1 / h->curvature[i];
    return matrix;
}

static void add_diagonal_of_rows(const ss_hessian *h, double *diagonal)
{
    for (int i = 0; i < h->curved.count; i++) {
        const ss_design_row *row = &h->curved.row[i];
        for (int k = 0; k < row->length; k++)
            diagonal[ss_design_column(row, k)] += h->curvature[i] * row->value[k] * row->value[k];
    }
}

ss_preconditioner *ss_preconditioner_new(const ss_hessian *h, ss_arena *arena)
{
    const int size = h->curved.size;
    ss_preconditioner *p = SS_NEW(arena, ss_preconditioner, 1);
    *p = (ss_preconditioner){.space = cheapest_space(h),
                             .rows = {.size = size},
                             .inverse_diagonal = ss_array_new(size, arena)};
    ss_array_copy(p->inverse_diagonal, h->diagonal, size);
    if (p->space == DIAGONAL)
        add_diagonal_of_rows(h, p->inverse_diagonal);
    for (int j = 0; j < size; j += SS_WIDTH)
        SS_AT(p->inverse_diagonal, j) = 1 / SS_AT(p->inverse_diagonal, j);
    if (p->space == IN_COLUMNS)
        p->factor = form_in_columns(h, arena);
    if (p->space == IN_SPAN) {
        p->rows.count = h->curved.count;
        p->rows.row = ss_arena_copy(arena, h->curved.row, p->rows.count, sizeof *p->rows.row);
        p->factor = form_in_span(h, p->inverse_diagonal, arena);
    }
    ss_symmetric_factor(&p->factor);
    return p;
}

static void scale(const ss_preconditioner *p, const double *v, double *out)
{
    for (int j = 0; j < p->rows.size; j += SS_WIDTH)
        SS_AT(out, j) = SS_AT(p->inverse_diagonal, j) * SS_AT(v, j);
}

void ss_preconditioner_apply(const ss_preconditioner *p, const double *v, double *scratch,
                             double *out)
{
    if (p->space == IN_COLUMNS) {
        ss_array_copy(out, v, p->rows.size);
        ss_symmetric_solve(&p->factor, out);
        return;
    }
    scale(p, v, out);
    if (p->space == DIAGONAL)
        return;
    ss_array_clear(scratch, p->rows.count);
    ss_design_times(&p->rows, out, scratch);
    ss_symmetric_solve(&p->factor, scratch);
    for (int i = 0; i < p->rows.count; i++)
        scratch[i] = -scratch[i];
    ss_array_copy(out, v, p->rows.size);
    ss_design_add_transposed(&p->rows, scratch, out);
    scale(p, out, out);
}

double ss_hessian_times_cost(const ss_hessian *h)
{
    return 2 * product_cost(&h->curved) + (8.0 + 2 * h->terms) * h->curved.size;
}

double ss_preconditioner_new_cost(const ss_hessian *h)
{
    return cost_in(cheapest_space(h), h);
}

double ss_preconditioner_apply_cost(const ss_preconditioner *p)
{
    return (p->factor.size + 300.0) * p->factor.size + 2 * product_cost(&p->rows);
}
