#include "solve/solvers.h"

#include "cell/curvature.h"
#include "cell/isotropy.h"
#include "domain/domain.h"
#include "margin/solver.h"
#include "solve/work.h"

/* The most coordinates. Without a linear model, each one costs a Hessian two gradients; and the
 * work of cutting planes grows as their fourth power. */
enum {
    OF_CLOSED_CONVEX_QUADRATIC = 32, /* Beyond this its Hessian costs more than Newton's method. */
    OF_CLOSED_QUADRATIC = 2048,
    OF_PATH = SS_LARGEST_FACTOR,
    OF_PATH_BY_DIFFERENCES = 512,
    OF_PATH_PAST_HIDDEN_KINKS = 320, /* which it tries last, in case f has none */
    OF_CUTTING_PLANES = 48
};

typedef struct {
    const ss_inner_task *task;
    double size, whole; /* the coordinates that are solved for, and all of them */
    double rows, width;
} extent;

static extent extent_of(const ss_inner_task *task)
{
    const ss_domain domain = ss_domain_of(&task->instance->shape, task->dim);
    return (extent){task, ss_coordinates_of(&domain, task->first, task->last).size,
                    .whole = domain.size};
}

static bool needs_hessian(const ss_instance *instance)
{
    return instance->problem->is_quadratic && instance->shape.rows;
}

static bool closed_form_applies(const extent *e)
{
    const ss_inner_task *t = e->task;
    return ss_has_closed_form(t->instance->problem, t->first, t->last) &&
           ss_allows(t->instance, SS_CLOSED_FORMS) &&
           (!needs_hessian(t->instance) ||
            e->whole <= (t->modulus >= 0 ? OF_CLOSED_CONVEX_QUADRATIC : OF_CLOSED_QUADRATIC));
}

static bool path_applies(const extent *e)
{
    const ss_instance *instance = e->task->instance;
    const bool is_cheap = instance->problem->kernels->linear || ss_has_affine_field(instance);
    return e->size <= (is_cheap ? OF_PATH : OF_PATH_BY_DIFFERENCES);
}

/* Newton's method alone would stall at a kink, and would take many solves to show that it has the
 * least-squares solution of least norm. The kinks of a sup over y are mostly in x. */
static bool path_goes_first(const ss_inner_task *t)
{
    const ss_instance *instance = t->instance;
    return t->first == SS_X &&
           ((instance->shape.smoothing && !ss_is_smooth(&instance->shape)) ||
            (ss_has_affine_field(instance) && instance->problem->kernels->linear &&
             instance->y_size == 0 && t->modulus == 0));
}

bool ss_is_among(ss_solver solver, ss_solver_order order)
{
    for (int k = 0; k < order.count; k++)
        if (order.solver[k] == solver)
            return true;
    return false;
}

static void add_if(ss_solver_order *order, ss_solver solver, bool applies)
{
    if (applies && !ss_is_among(solver, *order))
        order->solver[order->count++] = solver;
}

ss_solver_order ss_solvers_for(const ss_inner_task *task)
{
    const ss_instance *instance = task->instance;
    const extent e = extent_of(task);
    const bool is_convex = task->modulus >= 0, has_path = is_convex && path_applies(&e);
    ss_solver_order order = {0};
    add_if(&order, SS_OWN_SOLVER, instance->problem->solve && instance->shape.rows);
    add_if(&order, SS_PATH_FOLLOWING, has_path && path_goes_first(task));
    add_if(&order, SS_CLOSED_FORM, closed_form_applies(&e));
    add_if(&order, is_convex ? SS_NEWTON : SS_LOCAL_SEARCH, true);
    /* The path sees only the kinks of kinks.h. */
    add_if(&order, SS_PATH_FOLLOWING,
           has_path && (ss_is_smooth(&instance->shape) || instance->shape.smoothing));
    add_if(&order, SS_CUTTING_PLANES,
           is_convex && e.size <= OF_CUTTING_PLANES && !ss_has_affine_field(instance));
    add_if(&order, SS_PATH_FOLLOWING, has_path && e.size <= OF_PATH_PAST_HIDDEN_KINKS);
    return order;
}

/* Costs. The work is in full gradients for a pack, and the memory in numbers. */

typedef struct {
    double gradients, numbers;
} cost;

/* Only a linear model can use the solver that margin.h offers, and the core knows of no other. Of
 * wide sparse rows it keeps the columns in use, and a replay may make a factor beside the one lent.
 */
static cost cost_of_own_solver(const extent *e)
{
    enum { GRADIENTS = 40, BY_COLUMN = 26, BY_ROW = 30, BY_FEATURE = 12, FEW = 1024 };
    const ss_rows *rows = e->task->instance->shape.rows;
    if (!ss_is_linear_model(e->task->instance))
        return (cost){GRADIENTS, e->whole};
    const double nonzeros =
        rows->start ? (double)rows->start[rows->count] * e->rows / rows->count : 0;
    const double columns = rows->start ? fmin(rows->dim, fmax(2 * nonzeros, FEW)) : rows->dim;
    const double order = fmin(fmin(columns, fmax(e->rows, FEW)), SS_LARGEST_FACTOR) + 64;
    return (cost){GRADIENTS, (BY_COLUMN + rows->groups) * columns + BY_ROW * e->rows +
                                 (double)BY_FEATURE * rows->dim + 2 * order * order + nonzeros / 2};
}

static cost cost_of_closed_form(const extent *e)
{
    enum { MATRICES = 7 };
    return needs_hessian(e->task->instance)
               ? (cost){e->whole, MATRICES * e->width * e->whole * e->whole}
               : (cost){2, 0};
}

static cost cost_of_newton(const extent *e)
{
    enum { VECTORS = 15 };
    const double basis = e->size <= SS_MINRES_LARGEST_BASIS ? e->size : 0;
    return (cost){e->task->modulus > 0 ? 30 : 100, e->width * (VECTORS + basis) * e->whole};
}

/* Each lane by itself takes some tens of steps, which have a Hessian and a factor each. */
static cost cost_of_path(const extent *e)
{
    enum { STEPS = 50, STEPS_IF_AFFINE = 8, MATRICES = 3, BY_ROW = 16, VECTORS = 12 };
    const ss_instance *instance = e->task->instance;
    const double row = ss_row_work(instance, e->task->dim), gradient = e->rows * (row + 20);
    const double hessian = instance->problem->kernels->linear ? 6 + row / 8 : 2 * e->size;
    const double factor = pow(e->size, 3) / 12 / gradient;
    return (cost){ss_has_affine_field(instance) ? hessian + STEPS_IF_AFFINE * (2 + factor)
                                                : STEPS * (hessian + factor),
                  MATRICES * pow(e->size + 32, 2) + BY_ROW * e->rows +
                      VECTORS * e->width * e->whole};
}

static cost cost_of_cutting_planes(const extent *e)
{
    enum { MATRICES = 24, CUTS_BY_COORDINATE = 90 };
    return (cost){CUTS_BY_COORDINATE * e->size, MATRICES * e->width * e->size * e->size};
}

static cost cost_of_local_search(const extent *e)
{
    return (cost){1000, cost_of_newton(e).numbers};
}

static const struct {
    const char *name;
    cost (*cost)(const extent *e);
} solvers[SS_SOLVERS] = {
    [SS_OWN_SOLVER] = {"the problem's own solver", cost_of_own_solver},
    [SS_CLOSED_FORM] = {"a closed form", cost_of_closed_form},
    [SS_NEWTON] = {"Newton's method", cost_of_newton},
    [SS_PATH_FOLLOWING] = {"path following", cost_of_path},
    [SS_CUTTING_PLANES] = {"cutting planes", cost_of_cutting_planes},
    [SS_LOCAL_SEARCH] = {"a local search", cost_of_local_search},
};

/* The first solver is expected to finish, and any may be needed. */
ss_solve_plan ss_plan_solve(const ss_instance *instance, int dim, ss_side first, ss_side last,
                            double rows, int width, ss_arena *arena)
{
    enum { KEPT_HESSIANS = 3 };
    const ss_shape *shape = &instance->shape;
    last = instance->y_size > 0 ? last : first;
    const ss_inner_task task = {instance, dim, first, last,
                                fmin(ss_modulus(shape, first), ss_modulus(shape, last))};
    extent e = extent_of(&task);
    e.rows = fmax(rows, 1);
    e.width = width;
    const ss_solver_order order = ss_solvers_for(&task);
    ss_solve_plan plan = {solvers[order.solver[0]].name,
                          .gradients = solvers[order.solver[0]].cost(&e).gradients};
    for (int k = 0; k < order.count; k++) {
        if (k > 0)
            plan.names =
                ss_arena_printf(arena, "%s, then %s", plan.names, solvers[order.solver[k]].name);
        plan.bytes = fmax(plan.bytes, sizeof(double) * solvers[order.solver[k]].cost(&e).numbers);
    }
    if (shape->rows && ss_prefers_hessian(instance, dim, (int)rows))
        plan.bytes += sizeof(double) * e.width * KEPT_HESSIANS * e.whole * e.whole;
    if (shape->rows && ss_prefers_shared_hessian(instance))
        plan.bytes += sizeof(double) * e.whole * e.whole;
    return plan;
}
