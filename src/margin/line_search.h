/* The line search of Newton steps on a convex function. It goes by slopes, since values lose their
 * last differences to rounding. */
#ifndef SS_MARGIN_LINE_SEARCH_H
#define SS_MARGIN_LINE_SEARCH_H

/* Tries the whole step first. Returns a share t of it where the slope is within `flat` of 0, or
 * still falls gently, or has only just risen. The last call of `slope_at` is at that t. A slope of
 * NaN counts as rising. */
double ss_search_line(double (*slope_at)(void *context, double t), void *context,
                      double first_slope, double flat);

#endif
