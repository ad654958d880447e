/* Numbers that carry a bound on their error, and the sources of that error. */
#ifndef SS_MEASURE_LANES_BOUNDED_H
#define SS_MEASURE_LANES_BOUNDED_H

#include "solve/lanes/risk.h"

/* The error is at most the sum of three parts, which are kept apart to say why it is large. */
typedef struct ss_bounded {
    ss_lanes value;
    ss_lanes from_output, from_optimum, from_rounding;
    unsigned local;      /* the needs that were met only locally */
    ss_mask is_estimate; /* The bound is no proof. */
} ss_bounded;

SS_INLINE ss_bounded ss_exactly(ss_lanes value)
{
    return (ss_bounded){.value = value};
}

SS_INLINE ss_lanes ss_error_of(ss_bounded a)
{
    return a.from_output + a.from_optimum + a.from_rounding;
}

/* A value whose error is at most the sum of those of a and b. */
SS_INLINE ss_bounded ss_resting_on(ss_lanes value, ss_bounded a, ss_bounded b)
{
    return (ss_bounded){value,
                        a.from_output + b.from_output,
                        a.from_optimum + b.from_optimum,
                        a.from_rounding + b.from_rounding,
                        a.local | b.local,
                        a.is_estimate | b.is_estimate};
}

SS_INLINE ss_bounded ss_minus(ss_bounded a, ss_bounded b)
{
    return ss_resting_on(a.value - b.value, a, b);
}

/* Of a sum over the coordinates of a point whose terms are of this size. */
ss_lanes ss_rounding_of(const ss_context *context, ss_lanes size_of_terms);

/* About the largest of the rows' gradients at a point of this norm. */
ss_lanes ss_size_of_slopes(const ss_context *context, const ss_lanes *point, ss_lanes norm);

/* Of a value of f, or of its mean, at a point. */
ss_lanes ss_rounding_of_value(const ss_context *context, ss_lanes value, const ss_lanes *point);

/* How much the function can change when the point moves by `distance`. `scratch` is a vector. */
ss_lanes ss_effect_of_move(ss_function *function, const ss_lanes *point, ss_lanes distance,
                           ss_lanes *scratch);

/* The same for its sup or inf over the `free` side, which is at its best response in `point`. */
ss_lanes ss_effect_on_optimum(ss_function *function, ss_side free, const ss_lanes *point,
                              ss_lanes distance, ss_lanes *scratch);

/* The same for f at any one z of the population. */
ss_lanes ss_effect_on_rows(ss_risk *population, const ss_lanes *point, ss_lanes distance,
                           ss_lanes *scratch);

#endif
