/* Hessians by central differences of a field, a column in each lane. */
#ifndef SS_SOLVE_PATH_LANES_DIFFERENCES_H
#define SS_SOLVE_PATH_LANES_DIFFERENCES_H

#include "domain/domain.h"
#include "margin/lanes/cholesky.h"

/* A gradient, negated in y, at one point in each lane. */
typedef struct {
    void (*field)(void *context, const ss_lanes *at, ss_lanes *out);
    void *context;
    int first_lane, lanes; /* in which it is right */
} ss_probe;

/* How far to go from a number to take a difference there. */
typedef struct {
    double share; /* of the number's size plus `scale` */
    double scale;
    double most; /* so as to stay within a rounded kink */
} ss_spacing;

SS_INLINE ss_lanes ss_spacing_at(ss_spacing spacing, ss_lanes number)
{
    const ss_lanes size = ss_abs(number);
    return ss_max(ss_min(spacing.share * (size + spacing.scale), spacing.most), 0x1p-48 * size);
}

/* Adds `weight` times the Hessian in the `varying` coordinates. */
void ss_add_differences(const ss_probe *probe, const ss_domain *domain, const double *point,
                        ss_coordinates varying, ss_spacing spacing, double weight,
                        ss_symmetric *matrix);

#endif
