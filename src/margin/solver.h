/* The solver of margin models, which is compiled for each CPU path. It bounds a point only by the
 * moduli of strong convexity and concavity. */
#ifndef SS_MARGIN_SOLVER_H
#define SS_MARGIN_SOLVER_H

#include <saddlesweep/margin.h>

typedef ss_inner_result ss_margin_solver(const ss_margin_model *model, const ss_inner *task,
                                         double *point);

ss_margin_solver ss_margin_solver_baseline, ss_margin_solver_avx2, ss_margin_solver_avx512;

/* The order of the largest matrix that it factors. */
enum { SS_LARGEST_FACTOR = 2048 };

static inline bool ss_has_eta(const ss_margin_model *model)
{
    return model->aggregate == SS_CVAR || model->aggregate == SS_CHI_SQUARE;
}

static inline bool ss_solves_for_y(const ss_margin_model *model, const ss_inner *task)
{
    return model->aggregate == SS_WORST_GROUP && task->last == SS_Y;
}

#endif
