/* A linear model's mean over some rows, at one point. The lanes hold neighbouring rows. Only the
 * loss is differenced row by row, and the Hessian is then a Gram matrix and a few outer products.
 */
#ifndef SS_SOLVE_PATH_LANES_LINEAR_TERM_H
#define SS_SOLVE_PATH_LANES_LINEAR_TERM_H

#include "solve/lanes/function.h"
#include "solve/path/lanes/differences.h"

typedef struct ss_linear_term ss_linear_term;

/* It keeps pointers into the rows alone. */
ss_linear_term *ss_linear_term_new(const ss_context *context, const ss_rows *rows,
                                   const ss_term *term, ss_arena *arena);

/* Adds `weight` times the field, which is right from side `first` on. The point is padded. */
void ss_add_linear_field(ss_linear_term *term, const double *point, ss_side first, double weight,
                         double *out);

void ss_add_linear_hessian(ss_linear_term *term, const double *point, ss_coordinates varying,
                           ss_spacing spacing, double weight, ss_symmetric *matrix);

#endif
