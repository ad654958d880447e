#include "store/metadata.h"

#include "domain/domain.h"
#include "sample/fresh.h"

#include <math.h>
#include <xxhash.h>

#define PROBLEM(name, field, text)                                                                 \
    "problem_" name, text, offsetof(ss_metadata, field), .of_problem = true
#define ALGORITHM(field, text)                                                                     \
    "algorithm_" #field, text, offsetof(ss_metadata, field), .of_problem = false

const ss_metadata_field ss_metadata_fields[] = {
    {PROBLEM("mu_x", constants.mu_x, "modulus of convexity in x")},
    {PROBLEM("mu_y", constants.mu_y, "modulus of concavity in y")},
    {PROBLEM("mu", constants.mu, "mu, as formulas use it")},
    {PROBLEM("beta", constants.beta, "Lipschitz constant of the gradient")},
    {PROBLEM("L", constants.L, "bound on the norms of the gradients in x and in y")},
    {PROBLEM("M", constants.M, "bound on |f|")},
    {PROBLEM("f_min", constants.f_min, "lower bound on f")},
    {PROBLEM("pl", constants.pl, "constant of the two-sided Polyak-Lojasiewicz condition")},
    {PROBLEM("z_norm", constants.z_norm, "distance from the mean of z up to which L and M hold")},
    {PROBLEM("smoothness", smoothness, "beta, or the estimate of it that formulas used")},
    {PROBLEM("radius_x", x_radius, "largest feasible norm of x")},
    {PROBLEM("radius_y", y_radius, "largest feasible norm of y")},
    {PROBLEM("dim", dim, "number of features")},
    {PROBLEM("x_size", x_size, "number of coordinates of x")},
    {PROBLEM("y_size", y_size, "number of coordinates of y")},
    {PROBLEM("rows", rows, "rows in the population; infinite unless it is a finite set")},
    {PROBLEM("block", block, "seeds that share a population of fresh draws"), .is_new = true},
    {PROBLEM("rows_hash", rows_hash, "hash of the rows of a data file, as the problem sees them"),
     .is_new = true},
    {PROBLEM("has_start", has_start, "1 if the problem chooses its own start point")},
    {PROBLEM("has_simplex", has_simplex, "1 if a part of x or y lies on a simplex"),
     .is_new = true},
    {PROBLEM("is_random", is_random, "1 if its gradient on a minibatch takes random numbers"),
     .is_new = true},
    {ALGORITHM(iterations, "number of updates T")},
    {ALGORITHM(step_first, "step in x at t = 1")},
    {ALGORITHM(step_last, "step in x at t = T")},
    {ALGORITHM(step_y_first, "step in y at t = 1")},
    {ALGORITHM(step_y_last, "step in y at t = T")},
    {ALGORITHM(step_is_constant, "1 if neither step depends on t")},
    {ALGORITHM(batch, "samples in a batch; 0 for the whole sample")},
    {ALGORITHM(regularization, "weight r of the regularizer r/2 (|x|^2 - |y|^2)")},
};

double *ss_metadata_value(ss_metadata *metadata, const ss_metadata_field *field)
{
    return (double *)((char *)metadata + field->offset);
}

ss_metadata *ss_metadata_unknown(int count, ss_arena *arena)
{
    ss_metadata *metadata = SS_NEW(arena, ss_metadata, count);
    for (int cell = 0; cell < count; cell++)
        for (int i = 0; i < SS_METADATA_FIELDS; i++)
            *ss_metadata_value(&metadata[cell], &ss_metadata_fields[i]) = NAN;
    return metadata;
}

static double step_at(const ss_method *method, const ss_formula *step, int64_t update)
{
    return step ? ss_formula_at(step, method->symbols, (double)update) : NAN;
}

ss_metadata ss_metadata_of(const ss_cell *cell)
{
    const ss_instance *instance = &cell->instance;
    const ss_method *method = &cell->method;
    const ss_source *source = &instance->source;
    const ss_domain domain = ss_domain_of(&instance->shape, instance->dim);
    return (ss_metadata){
        .constants = instance->shape.constants,
        .smoothness = instance->smoothness,
        .x_radius = instance->x_radius,
        .y_radius = instance->y_radius,
        .dim = instance->dim,
        .x_size = instance->x_size,
        .y_size = instance->y_size,
        .rows = source->rows && !source->sampler ? (double)source->rows->count : INFINITY,
        .block = source->sampler ? (double)ss_block_seeds(source) : NAN,
        .rows_hash = NAN,
        .has_start = ss_has_start(instance->problem),
        .has_simplex = domain.side[SS_X].has_simplex || domain.side[SS_Y].has_simplex,
        .is_random = ss_has_random_gradient(&instance->shape),
        .iterations = (double)method->iterations,
        .step_first = step_at(method, method->step, 1),
        .step_last = step_at(method, method->step, method->iterations),
        .step_y_first = step_at(method, method->step_y, 1),
        .step_y_last = step_at(method, method->step_y, method->iterations),
        .step_is_constant = method->step ? (double)ss_has_constant_steps(method) : NAN,
        .batch = method->batch,
        .regularization = method->regularization,
    };
}

/* In single precision, so that another order of summing a column's scale makes no other rows. */
typedef struct {
    int32_t column;
    float value;
} nonzero;

static nonzero *add_nonzero(nonzero *end, int32_t column, double value)
{
    *end = (nonzero){column, (float)value};
    return end + (end->value != 0);
}

double ss_rows_hash(const ss_instance *instance)
{
    if (!instance->data_path)
        return NAN;
    SS_SCRATCH(scratch);
    const ss_rows *rows = instance->shape.rows;
    nonzero *row = SS_NEW(&scratch, nonzero, rows->dim + 2);
    uint64_t hash = 0;
    for (int i = 0; i < rows->count; i++) {
        nonzero *end = row;
        for (int64_t k = rows->start ? rows->start[i] : 0; rows->start && k < rows->start[i + 1];
             k++)
            end = add_nonzero(end, rows->column[k], rows->nonzero[k]);
        for (int j = 0; !rows->start && j < rows->dim; j++)
            end = add_nonzero(end, j, ss_dense_row(rows, i)[j]);
        if (instance->problem->data == SS_LABELLED_ROWS)
            end = add_nonzero(end, rows->dim, ss_row_label(rows, i));
        if (rows->groups)
            end = add_nonzero(end, rows->dim + 1, ss_row_group(rows, i));
        hash = XXH3_64bits_withSeed(row, (end - row) * sizeof *row, hash);
    }
    return (double)(hash >> 12) + 1;
}
