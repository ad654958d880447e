/* Help for a problem's closed forms and measures. */
#ifndef SADDLESWEEP_SOLVE_H
#define SADDLESWEEP_SOLVE_H

#include "descriptor.h"

/* Zeroed memory that the core frees. */
void *ss_allocate(ss_memory *memory, size_t count, size_t size);

/* A convex quadratic x'Hx/2, decomposed so that it can be minimized with any linear term, however
 * ill-conditioned it is. The first `in_ball` coordinates are to stay in a ball. The others are
 * free; they have no linear term, and H does not couple them with each other. */
typedef struct ss_bowl ss_bowl;

/* H is `hessian`, size by size, with `ridge` added to its diagonal. */
ss_bowl *ss_bowl_new(const double *hessian, int size, int in_ball, double ridge, ss_memory *memory);

/* The minimizer of x'Hx/2 + slope'x that has the least norm. Say `in_range` if the slope is known
 * to be in the range of H, so that what rounding puts outside it is ignored. */
void ss_bowl_minimize(const ss_bowl *bowl, const double *slope, bool in_range, double radius,
                      double *x);

/* The inner product of w with the features of row i. */
double ss_score(const ss_rows *rows, int i, const double *w);

/* Of those scores as predictions of the labels. A tie counts half; for the ROC curve that is a
 * difference within 1e-10 of the largest score, or 1e-6 if the middle half of the scores are that
 * close. The area under the ROC curve is NaN unless both labels have weight. */
double ss_accuracy(const ss_rows *rows, const double *weight, const double *w);
double ss_area_under_roc(const ss_rows *rows, const double *weight, const double *w);

/* That area, from scores and from weights that have the signs of the labels. It may reorder both.
 */
double ss_area_of_scores(double *score, double *signed_weight, int count);

/* The same accuracy, where the label times the score must exceed `margin`; row i's part in it; and
 * the accuracy of the start of x, as a problem's measure. */
double ss_accuracy_beyond(const ss_rows *rows, const double *weight, const double *w,
                          double margin);
double ss_credit(const ss_rows *rows, int i, const double *w, double margin);
double ss_accuracy_of_x(const ss_params *p, const double *x, const double *y, const ss_rows *rows,
                        const double *weight);

#endif
