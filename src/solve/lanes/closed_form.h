/* Applies a problem's closed forms, which work on plain numbers, to one lane after another. Sides
 * `first` to `last` are solved for: both for a saddle point, one for a best response. */
#ifndef SS_SOLVE_LANES_CLOSED_FORM_H
#define SS_SOLVE_LANES_CLOSED_FORM_H

#include "solve/lanes/function.h"
#include "solve/solvers.h"

/* Returns those of the lanes that it has solved. */
ss_mask ss_apply_closed_form(ss_function *function, ss_side first, ss_side last, ss_mask lanes,
                             ss_lanes *point);

#endif
