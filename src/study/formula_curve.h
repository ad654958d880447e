/* A formula of the user's own, such as a bound, that --curve lays over a figure. */
#ifndef SS_STUDY_FORMULA_CURVE_H
#define SS_STUDY_FORMULA_CURVE_H

#include "study/series.h"

/* It may use the symbols of a step and every key of the cell that is a number. t is the subset's
 * point of the trace, or else T, and so are the epochs or gradients that the list follows. False if
 * the text is no formula in those. */
bool ss_formula_curve_at(const ss_series_list *list, const ss_subset *subset, const char *text,
                         double *value, ss_error *error);

#endif
