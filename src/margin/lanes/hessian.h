/* The matrix of a Newton step, H = D + A' diag(c) A + sum of k_r b_r b_r', with D diagonal, A the
 * rows where the loss is curved, and a few terms of rank one. It is never formed where it is
 * large. */
#ifndef SS_MARGIN_LANES_HESSIAN_H
#define SS_MARGIN_LANES_HESSIAN_H

#include "margin/lanes/cholesky.h"
#include "margin/lanes/design.h"
#include "margin/solver.h"

typedef struct {
    double *diagonal;
    ss_design curved;
    double *curvature;
    int terms;
    double *factor, **vector;
} ss_hessian;

/* With room for all rows of the design. */
ss_hessian ss_hessian_new(const ss_design *design, int most_terms, ss_arena *arena);

/* Starts it anew from the curvature of each row of the design, and a multiple of the identity. */
void ss_hessian_reset(ss_hessian *h, const ss_design *design, const double *curvature,
                      double ridge);

/* Returns the b of a new term, all zeros. */
double *ss_hessian_add_term(ss_hessian *h, double factor);

void ss_hessian_times(const ss_hessian *h, const double *v, double *out);

/* Adds A' diag(c) A to the leading block of a matrix. */
void ss_hessian_add_rows(const ss_hessian *h, ss_symmetric *matrix);

/* An approximate inverse: a Cholesky factor in the smaller of the columns' space and the span of
 * the curved rows, or the diagonal if both are large. It serves while H changes little. */
typedef struct ss_preconditioner ss_preconditioner;

ss_preconditioner *ss_preconditioner_new(const ss_hessian *h, ss_arena *arena);

/* `scratch` has room for SS_LARGEST_FACTOR numbers. */
void ss_preconditioner_apply(const ss_preconditioner *p, const double *v, double *scratch,
                             double *out);

/* In multiplications at the speed of a product with A. */
double ss_hessian_times_cost(const ss_hessian *h);
double ss_preconditioner_new_cost(const ss_hessian *h);
double ss_preconditioner_apply_cost(const ss_preconditioner *p);

#endif
