#include "run/shortcuts/choice.h"

#include "cell/isotropy.h"
#include "solve/work.h"

#include <saddlesweep/algorithm.h>
#include <saddlesweep/pass.h>

/* One function for all CPU paths and plug-ins, so that its address can be recognized. */
void ss_average_and_move(ss_run *run)
{
    run->core->average_and_move(run);
}

bool ss_only_moves(const ss_cell *cell)
{
    return cell->instance.shortcuts && cell->method.algorithm->update == ss_average_and_move;
}

/* Clipping moves the point at which a run comes to rest, and noise keeps it from resting. */
bool ss_may_settle(const ss_cell *cell)
{
    const ss_method *method = &cell->method;
    return cell->instance.shortcuts && method->algorithm->autonomous && method->step &&
           method->batch == 0 && !ss_is_noisy(cell) && !method->clips &&
           ss_has_constant_keys(method);
}

int ss_rotating_parts(const ss_shape *shape)
{
    return ss_rotating_parts_of(shape->x) + ss_rotating_parts_of(shape->y);
}

bool ss_has_reduced_form(const ss_instance *instance)
{
    enum { MOST_ROWS = 1 << 22 }; /* What is kept of each would fill the memory. */
    const int parts = ss_rotating_parts(&instance->shape);
    return ss_ignores_directions(instance) && parts >= 1 && parts <= SS_MOST_ROTATING &&
           !ss_has_random_gradient(&instance->shape) && instance->shape.n <= MOST_ROWS;
}

/* Lazy runs and leaps list the draws of a batch, or of a block of them. */
enum { LARGEST_BATCH = 1 << 12 };

static bool is_one_rotating_part(const ss_part *parts)
{
    return parts[0].size == SS_DIM && parts[1].size == 0;
}

bool ss_may_leap(const ss_cell *cell)
{
    const ss_instance *instance = &cell->instance;
    const ss_shape *shape = &instance->shape;
    const ss_method *method = &cell->method;
    return ss_only_moves(cell) && method->batch > 0 && method->batch <= LARGEST_BATCH &&
           !method->clips && !ss_is_noisy(cell) && method->iterations > SS_FORMULA_BLOCK &&
           ss_ignores_directions(instance) && !shape->rows && instance->problem->is_quadratic &&
           is_one_rotating_part(shape->x) &&
           (shape->y[0].size == 0 || is_one_rotating_part(shape->y));
}

static bool has_sparse_rows(const ss_shape *shape, int dim)
{
    return shape->rows && shape->rows->start && dim == shape->dim;
}

static bool moves_in_place(const ss_cell *cell)
{
    const ss_algorithm *algorithm = cell->method.algorithm;
    return ss_only_moves(cell) || (algorithm->moves_in_place && !algorithm->takes_rows &&
                                   (!algorithm->responds || cell->instance.y_size == 0));
}

/* With fewer features, one pass over them all is as fast as the bookkeeping. A batch of many rows
 * hides the cost of such a pass. */
static bool scales_lazily_in(const ss_cell *cell, int dim)
{
    enum { FEWEST = 16, FEWEST_FOR_ONE_PASS = 60 };
    const ss_instance *instance = &cell->instance;
    const ss_method *method = &cell->method;
    if (!ss_has_reduced_form(instance) || !moves_in_place(cell) || ss_is_noisy(cell) ||
        method->batch == 0)
        return false;
    if (method->batch > 1)
        return has_sparse_rows(&instance->shape, dim) && method->batch <= LARGEST_BATCH &&
               method->batch * (ss_row_work(instance, dim) + 100) < 8.0 * dim;
    const bool one_pass = ss_only_moves(cell) && !method->clips && method->regularization == 0;
    if (!one_pass || has_sparse_rows(&instance->shape, dim))
        return dim >= FEWEST;
    return dim * ss_rotating_parts(&instance->shape) >= FEWEST_FOR_ONE_PASS;
}

bool ss_scales_lazily(const ss_cell *cell)
{
    return scales_lazily_in(cell, ss_working_dim(cell));
}

/* Where f is not concave, a best response may point anywhere. A problem's own solver is given the
 * population's rows. */
static bool stays_in_span(const ss_cell *cell)
{
    const ss_instance *instance = &cell->instance;
    const ss_algorithm *algorithm = cell->method.algorithm;
    if (instance->problem->solve && (algorithm->implicit || algorithm->direct))
        return false;
    return ss_ignores_directions(instance) && algorithm->isotropic &&
           !ss_has_start(instance->problem) && !ss_is_noisy(cell) &&
           instance->shape.constants.mu_y >= 0;
}

static bool leaves_columns_empty(const ss_instance *instance)
{
    enum { FEWEST = 1024 };
    const int dim = instance->shape.dim;
    return has_sparse_rows(&instance->shape, dim) && dim >= FEWEST &&
           instance->shape.n * ss_row_work(instance, dim) < 30.0 * dim &&
           ss_is_linear_model(instance);
}

/* Whether an inner solver works on whole points, which a restricted best response does not. */
static bool solves_on_points(const ss_cell *cell)
{
    const ss_instance *instance = &cell->instance;
    const ss_algorithm *algorithm = cell->method.algorithm;
    return algorithm->direct || algorithm->implicit ||
           (algorithm->responds && instance->y_size > 0 &&
            !ss_prefers_restriction(instance, instance->shape.dim));
}

/* Inner solvers choose their ways by the size of a point, so that must not depend on the other
 * lanes. In the rows' span it does not, and neither in as many columns as the population uses. */
int ss_fewest_columns(const ss_cell *cell)
{
    enum { FEWEST = 256 }; /* No other shortcut then depends on the columns of the other lanes. */
    const ss_instance *instance = &cell->instance;
    if (ss_working_dim(cell) < instance->shape.dim)
        return leaves_columns_empty(instance) ? FEWEST : 0;
    if (!ss_spares_empty_columns(cell))
        return 0;
    if (solves_on_points(cell))
        return instance->compact ? instance->compact->shape.dim : 0;
    return leaves_columns_empty(instance) || instance->compact ? FEWEST : 0;
}

/* The multiplications for each row of a batch, with its share of the passes over whole vectors. */
static double work_per_row(const ss_cell *cell, double batch)
{
    const int dim = cell->instance.shape.dim;
    const double row = ss_row_work(&cell->instance, dim), passes = solves_on_points(cell) ? 40 : 8;
    return scales_lazily_in(cell, dim) ? row : fmin(dim, row + passes * dim / batch);
}

static double gradients_per_update(const ss_cell *cell)
{
    const ss_algorithm *algorithm = cell->method.algorithm;
    return !solves_on_points(cell) ? 1 : algorithm->direct ? 60 : 20;
}

int ss_working_dim(const ss_cell *cell)
{
    const double most_basis_numbers = 0x1p25, leap_gain = 100, columns_gain = 30;
    const ss_shape *shape = &cell->instance.shape;
    const ss_method *method = &cell->method;
    if (!stays_in_span(cell))
        return shape->dim;
    if (!shape->rows && method->batch == 0)
        return ss_needs_rows(method) ? shape->dim : 1;
    const double n = shape->n, batch = method->batch ? method->batch : n;
    /* Without a solver, a run gains as much from the empty columns as its basis does. */
    const bool is_cheap = solves_on_points(cell) && leaves_columns_empty(&cell->instance);
    const double row = work_per_row(cell, batch),
                 basis = n * n * shape->dim / (is_cheap ? columns_gain : 1);
    const double run = (double)method->iterations * gradients_per_update(cell) * batch * row /
                       (ss_may_leap(cell) ? leap_gain : 1);
    const int dim = shape->n + 1 + ss_fixed_features(shape);
    return dim <= 0.75 * row && run >= basis && n * shape->dim <= most_basis_numbers ? dim
                                                                                     : shape->dim;
}
