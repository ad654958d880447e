/* What a gradient on many rows costs, by which the way to take it is chosen. */
#ifndef SS_SOLVE_WORK_H
#define SS_SOLVE_WORK_H

#include "cell/cell.h"

/* Whether the problem promises that its gradient is affine in (x, y). */
static inline bool ss_has_affine_field(const ss_instance *instance)
{
    return ss_allows(instance, SS_HESSIAN) && instance->problem->is_quadratic;
}

/* Whether the gradient over `rows` rows is best taken as a product with the Hessian. */
bool ss_prefers_hessian(const ss_instance *instance, int dim, int rows);

/* The same for the population, whose Hessian all lanes and all cells share. */
bool ss_prefers_shared_hessian(const ss_instance *instance);

/* Whether a best response in y, on rows of `dim` features, is best found as in restriction.h. */
bool ss_prefers_restriction(const ss_instance *instance, int dim);

/* The multiplications that a row costs in a full batch, on average. */
double ss_row_work(const ss_instance *instance, int dim);

#endif
