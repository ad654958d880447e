/* Each function that is named for a shortcut returns the obstacle to it, or NULL. */
#include "run/plan.h"

#include "cell/curvature.h"
#include "cell/isotropy.h"
#include "domain/domain.h"
#include "run/cost.h"
#include "solve/solvers.h"
#include "solve/work.h"

typedef struct {
    bool applies;
    const char *reason;
} obstacle;

static const char *first_of(const obstacle *obstacles, int count)
{
    for (int i = 0; i < count; i++)
        if (obstacles[i].applies)
            return obstacles[i].reason;
    return NULL;
}

#define FIRST_OF(...) first_of((obstacle[]){__VA_ARGS__}, SS_COUNT(((obstacle[]){__VA_ARGS__})))

/* Lazy runs and leaps list the draws of a batch, or of a block of them. */
enum { LARGEST_LISTED_BATCH = 1 << 12 };

static obstacle switched_off(const ss_cell *cell, ss_shortcut shortcut)
{
    return (obstacle){!ss_allows(&cell->instance, shortcut), "the sweep switches it off"};
}

static obstacle direct(const ss_cell *cell)
{
    return (obstacle){cell->method.algorithm->direct, "the algorithm makes no updates"};
}

static obstacle full_batch(const ss_cell *cell)
{
    return (obstacle){cell->method.batch == 0, "the batch is full"};
}

static obstacle noisy(const ss_cell *cell)
{
    return (obstacle){ss_is_noisy(cell), "updates take random numbers"};
}

static obstacle clipped(const ss_cell *cell)
{
    return (obstacle){cell->method.clips, "gradients are clipped"};
}

static obstacle several_agents(const ss_cell *cell)
{
    return (obstacle){cell->method.agents > 1, "there are several agents"};
}

static obstacle anisotropic(const ss_cell *cell)
{
    return (obstacle){!ss_ignores_directions(&cell->instance), "the problem is not isotropic"};
}

static obstacle own_start(const ss_cell *cell)
{
    return (obstacle){ss_has_start(cell->instance.problem), "the problem has its own start"};
}

static obstacle exact_mean(const ss_cell *cell)
{
    return (obstacle){!cell->instance.shape.rows, "the problem has no table of rows"};
}

static obstacle random_gradient(const ss_cell *cell)
{
    return (obstacle){ss_has_random_gradient(&cell->instance.shape),
                      "the problem's gradient is random"};
}

static obstacle no_reduced_form(const ss_cell *cell)
{
    enum { MOST_ROWS = 1 << 22 }; /* What is kept of each would fill the memory. */
    const ss_shape *shape = &cell->instance.shape;
    const int parts = ss_rotating_parts(shape);
    const char *reason = FIRST_OF(anisotropic(cell), random_gradient(cell),
                                  {parts < 1 || parts > SS_MOST_ROTATING,
                                   "x and y do not have one or two parts of the size of a row"},
                                  {shape->n > MOST_ROWS, "n is too large"});
    return (obstacle){reason, reason};
}

static bool has_sparse_rows(const ss_shape *shape, int dim)
{
    return shape->rows && shape->rows->start && dim == shape->dim;
}

/* Kernels */

static bool is_one_rotating_part(const ss_part *parts)
{
    return parts[0].size == SS_DIM && parts[1].size == 0;
}

static const char *leaps(const ss_cell *cell)
{
    const ss_shape *shape = &cell->instance.shape;
    const ss_method *method = &cell->method;
    const bool is_linear = !shape->rows && cell->instance.problem->is_quadratic &&
                           is_one_rotating_part(shape->x) &&
                           (shape->y[0].size == 0 || is_one_rotating_part(shape->y));
    return FIRST_OF(switched_off(cell, SS_LEAPS), direct(cell), full_batch(cell),
                    {!is_linear, "the gradient is not linear in the point and the row"},
                    {!method->algorithm->is_descent_ascent, "the update is not descent ascent"},
                    anisotropic(cell), clipped(cell), noisy(cell), several_agents(cell),
                    {method->batch > LARGEST_LISTED_BATCH, "the batch is too large"},
                    {method->iterations <= SS_FORMULA_BLOCK, "the run is too short"});
}

static bool moves_in_place(const ss_cell *cell)
{
    const ss_algorithm *a = cell->method.algorithm;
    return a->is_descent_ascent ||
           (a->moves_in_place && !a->takes_rows && (!a->responds || cell->instance.y_size == 0));
}

/* With fewer features, one pass over them all is as fast as the bookkeeping. A batch of many rows
 * hides the cost of such a pass. */
static bool lazy_scaling_pays(const ss_cell *cell, int dim)
{
    enum { FEWEST = 16, FEWEST_FOR_ONE_PASS = 60 };
    const ss_shape *shape = &cell->instance.shape;
    const ss_method *method = &cell->method;
    if (method->batch > 1)
        return has_sparse_rows(shape, dim) && method->batch <= LARGEST_LISTED_BATCH &&
               method->batch * (ss_row_work(&cell->instance, dim) + 100) < 8.0 * dim;
    const bool is_one_pass =
        method->algorithm->is_descent_ascent && !method->clips && method->regularization == 0;
    if (!is_one_pass || has_sparse_rows(shape, dim))
        return dim >= FEWEST;
    return dim * ss_rotating_parts(shape) >= FEWEST_FOR_ONE_PASS;
}

static const char *lazy_scaling(const ss_cell *cell, int dim)
{
    return FIRST_OF(
        switched_off(cell, SS_LAZY_SCALING), direct(cell), full_batch(cell), no_reduced_form(cell),
        {!moves_in_place(cell), "the update does not move in place"}, noisy(cell),
        several_agents(cell), {!lazy_scaling_pays(cell, dim), "it would not pay at this size"});
}

static bool steps_by_entropy(const ss_cell *cell)
{
    const ss_domain domain = ss_domain_of(&cell->instance.shape, cell->instance.shape.dim);
    return cell->method.algorithm->entropic &&
           (domain.side[SS_X].has_simplex || domain.side[SS_Y].has_simplex);
}

static obstacle lazy(const ss_plan *plan)
{
    return (obstacle){ss_takes(plan, SS_LAZY_SCALING), "lazy scaling takes its place"};
}

/* A problem with a kernel for steps takes a whole minibatch in one pass. */
static const char *one_pass(const ss_cell *cell, const ss_plan *plan)
{
    const ss_shape *shape = &cell->instance.shape;
    const ss_method *method = &cell->method;
    const int most_rows = ss_takes(plan, SS_BATCH_PRODUCTS) ? shape->rows_at_once : 1;
    return FIRST_OF(switched_off(cell, SS_ONE_PASS), direct(cell), lazy(plan),
                    {method->batch == 0 && shape->rows, "the batch is full"},
                    {method->batch > most_rows, "the batch has several rows"}, clipped(cell),
                    {method->adds_noise, "updates take random numbers"},
                    {method->regularization != 0, "the entry has a regularization"},
                    {steps_by_entropy(cell), "steps on a simplex are multiplicative"});
}

enum { FEWEST_DENSE_ROWS = 4 }; /* for sums over a batch to beat one row after the other */

static const char *batch_products(const ss_cell *cell, const ss_plan *plan)
{
    const ss_shape *shape = &cell->instance.shape;
    const int fewest = shape->rows_at_once > 0             ? 1
                       : has_sparse_rows(shape, plan->dim) ? 2
                                                           : FEWEST_DENSE_ROWS;
    return FIRST_OF(switched_off(cell, SS_BATCH_PRODUCTS), direct(cell), full_batch(cell),
                    lazy(plan), exact_mean(cell), random_gradient(cell), clipped(cell),
                    {shape->rows_at_once == 0 && !ss_is_linear_model(&cell->instance),
                     "the problem has no kernel for batches"},
                    {cell->method.batch < fewest, "it would not pay at this size"});
}

static const char *batch_coefficients(const ss_cell *cell, const ss_plan *plan)
{
    enum { FEWEST_DENSE_FEATURES = 16 };
    const ss_shape *shape = &cell->instance.shape;
    const ss_method *method = &cell->method;
    const int rows = method->batch ? method->batch : shape->n;
    const bool pays = has_sparse_rows(shape, plan->dim)
                          ? rows > 1 || method->clips || !ss_is_linear_model(&cell->instance)
                          : rows >= FEWEST_DENSE_ROWS && plan->dim >= FEWEST_DENSE_FEATURES;
    return FIRST_OF(switched_off(cell, SS_BATCH_COEFFICIENTS), direct(cell),
                    {method->batch == 0 && !method->clips, "the batch is full"}, lazy(plan),
                    {ss_takes(plan, SS_BATCH_PRODUCTS), "batch products take its place"},
                    exact_mean(cell), no_reduced_form(cell),
                    {!pays, "it would not pay at this size"});
}

/* Clipping moves the point at which a run comes to rest, and noise keeps it from resting. */
static const char *stopping(const ss_cell *cell)
{
    const ss_method *method = &cell->method;
    const ss_algorithm *algorithm = method->algorithm;
    return FIRST_OF(
        switched_off(cell, SS_STOPPING), direct(cell), {method->batch > 0, "batches are drawn"},
        {!algorithm->autonomous && !algorithm->is_descent_ascent, "the update depends on t"},
        {method->step && !ss_has_constant_keys(method), "a key uses t"}, noisy(cell), clipped(cell),
        several_agents(cell));
}

/* The kernels for a run in `dim` features. */
static ss_plan plan_in(const ss_cell *cell, int dim)
{
    const ss_instance *instance = &cell->instance;
    ss_plan plan = {.dim = dim, .fold_blocks = 1};
    plan.obstacle[SS_LEAPS] = leaps(cell);
    plan.obstacle[SS_LAZY_SCALING] = lazy_scaling(cell, dim);
    plan.obstacle[SS_BATCH_PRODUCTS] = batch_products(cell, &plan);
    plan.obstacle[SS_BATCH_COEFFICIENTS] = batch_coefficients(cell, &plan);
    plan.obstacle[SS_ONE_PASS] = one_pass(cell, &plan);
    plan.obstacle[SS_STOPPING] = stopping(cell);
    if (ss_takes(&plan, SS_LAZY_SCALING)) { /* so that folding takes a small share of the time */
        const double draws = instance->shape.n + 8.0 * dim / (ss_row_work(instance, dim) + 20);
        plan.fold_blocks = (int64_t)ceil(32 * draws / cell->method.batch / SS_FORMULA_BLOCK);
    }
    return plan;
}

/* Coordinates */

static bool leaves_columns_empty(const ss_instance *instance)
{
    enum { FEWEST = 1024 };
    const int dim = instance->shape.dim;
    return ss_allows(instance, SS_EMPTY_COLUMNS) && has_sparse_rows(&instance->shape, dim) &&
           dim >= FEWEST && instance->shape.n * ss_row_work(instance, dim) < 30.0 * dim &&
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

/* Where nothing tells directions apart, iterates stay in the span of the rows that their gradients
 * see: the mean alone, or n rows and a replacement. */
static int span_dim(const ss_cell *cell)
{
    const ss_shape *shape = &cell->instance.shape;
    return shape->rows || ss_needs_rows(&cell->method) ? shape->n + 1 + ss_fixed_features(shape)
                                                       : 1;
}

static bool span_pays(const ss_cell *cell, const ss_plan *whole)
{
    const double most_basis_numbers = 0x1p25, most_share = 0.85, columns_gain = 30;
    const ss_shape *shape = &cell->instance.shape;
    const int dim = span_dim(cell);
    if (dim == 1 || dim >= shape->dim)
        return dim < shape->dim;
    /* Without a solver, a run gains as much from the empty columns as its basis does. */
    const bool is_cheap = solves_on_points(cell) && leaves_columns_empty(&cell->instance);
    const double numbers = (double)shape->n * shape->dim,
                 basis = shape->n * numbers / (is_cheap ? columns_gain : 1);
    const ss_plan narrow = plan_in(cell, dim);
    return numbers <= most_basis_numbers &&
           basis + ss_run_work(cell, &narrow, 1) <= most_share * ss_run_work(cell, whole, 1);
}

/* Where f is not concave, a best response may point anywhere. */
static const char *span(const ss_cell *cell, const ss_plan *whole)
{
    const ss_instance *instance = &cell->instance;
    const ss_algorithm *algorithm = cell->method.algorithm;
    const char *reason =
        FIRST_OF(switched_off(cell, SS_SPAN), anisotropic(cell),
                 {!algorithm->isotropic && !algorithm->is_descent_ascent,
                  "the algorithm does not promise to stay in it"},
                 own_start(cell), noisy(cell),
                 {!ss_is_concave(&instance->shape), "f may not be concave in y"},
                 {instance->problem->solve && (algorithm->implicit || algorithm->direct),
                  "the problem's solver takes the rows as they are"});
    return reason || span_pays(cell, whole) ? reason : "it would not pay at this size";
}

/* Inner solvers choose their ways by the size of a point, so that must not depend on the other
 * lanes. In the rows' span it does not, and neither in as many columns as the population uses. */
static int fewest_columns(const ss_cell *cell, const ss_plan *plan)
{
    enum { FEWEST = 256 }; /* No other shortcut then depends on the columns of the other lanes. */
    const ss_instance *instance = &cell->instance;
    if (ss_takes(plan, SS_SPAN))
        return leaves_columns_empty(instance) ? FEWEST : 0;
    if (!ss_spares_empty_columns(cell))
        return 0;
    if (solves_on_points(cell))
        return instance->compact ? instance->compact->shape.dim : 0;
    return leaves_columns_empty(instance) || instance->compact ? FEWEST : 0;
}

static const char *empty_columns(const ss_cell *cell, const ss_plan *plan)
{
    const ss_instance *instance = &cell->instance;
    if (plan->fewest_columns > 0)
        return NULL;
    return FIRST_OF(switched_off(cell, SS_EMPTY_COLUMNS),
                    {!has_sparse_rows(&instance->shape, instance->shape.dim), "the rows are dense"},
                    anisotropic(cell), own_start(cell), noisy(cell),
                    {!ss_spares_empty_columns(cell), "the run may move their coordinates"},
                    {true, "too few columns are empty"});
}

static bool starts_from_closed_form(const ss_instance *instance)
{
    bool does = false;
    for (ss_side first = SS_X; first <= SS_Y; first++)
        for (ss_side last = first; last <= SS_Y; last++) {
            const ss_inner_task task = {
                instance, instance->shape.dim, first, last,
                fmin(ss_modulus(&instance->shape, first), ss_modulus(&instance->shape, last))};
            does |= ss_has_closed_form(instance->problem, first, last) &&
                    ss_is_among(SS_CLOSED_FORM, ss_solvers_for(&task));
        }
    return does;
}

/* The solvers serve the measures too, and ask the same of each function that they are given. */
static void note_solvers(const ss_cell *cell, ss_plan *plan)
{
    const ss_instance *instance = &cell->instance;
    const ss_shape *shape = &instance->shape;
    const ss_closed_forms *closed = &instance->problem->closed;
    plan->obstacle[SS_HESSIAN] = FIRST_OF(
        switched_off(cell, SS_HESSIAN), exact_mean(cell),
        {!instance->problem->is_quadratic, "f is not quadratic"},
        {!ss_prefers_hessian(instance, plan->dim, shape->n), "it would not pay at this size"});
    plan->obstacle[SS_RESTRICTION] =
        FIRST_OF(switched_off(cell, SS_RESTRICTION), {instance->y_size == 0, "there is no y"},
                 anisotropic(cell), {!ss_is_linear_model(instance), "f is not a linear model"},
                 {!ss_prefers_restriction(instance, shape->dim), "it would not pay at this size"});
    plan->obstacle[SS_CLOSED_FORMS] =
        FIRST_OF(switched_off(cell, SS_CLOSED_FORMS),
                 {!closed->best_x && !closed->best_y && !closed->saddle, "the problem has none"},
                 {!starts_from_closed_form(instance), "it would not pay at this size"});
}

ss_plan ss_plan_of(const ss_cell *cell)
{
    ss_plan plan = plan_in(cell, cell->instance.shape.dim);
    plan.obstacle[SS_SPAN] = span(cell, &plan);
    if (ss_takes(&plan, SS_SPAN))
        plan = plan_in(cell, span_dim(cell));
    plan.fewest_columns = fewest_columns(cell, &plan);
    plan.obstacle[SS_EMPTY_COLUMNS] = empty_columns(cell, &plan);
    note_solvers(cell, &plan);
    plan.cost = ss_count_cost(cell, &plan);
    return plan;
}
