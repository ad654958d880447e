/* The population risk F, and the empirical risk F_S of each lane's sample. */
#ifndef SS_SOLVE_LANES_RISK_H
#define SS_SOLVE_LANES_RISK_H

#include "sample/lanes/lane_samples.h"
#include "solve/lanes/row_cache.h"

typedef struct {
    ss_function function;
    ss_row mean; /* for SS_EXACT_MEAN, where f at the mean of z is the risk */
    ss_batch batch;
    bool by_hessian, by_shared_hessian;
    const ss_lanes *packed_hessian; /* made when first needed */
    ss_lanes *scratch;
    ss_summary own_summary;
} ss_risk;

ss_risk *ss_population_risk(ss_context *context);
ss_risk *ss_empirical_risk(ss_context *context, const ss_lane_samples *samples, double ridge);

/* Over a batch that is the same in all lanes. */
ss_risk *ss_risk_of_batch(ss_context *context, ss_batch batch);

/* One without shortcuts. It remembers nothing of its rows, so its batch may be changed. */
ss_risk *ss_plain_risk(const ss_context *context, ss_batch batch);

/* Without the ridge. `variance` may be NULL, and is only for the population: that of f over z. */
ss_lanes ss_risk_value(const ss_risk *risk, const ss_lanes *point, ss_lanes *variance);

/* The same at the point of a cache of f on the population's rows. */
ss_lanes ss_cached_risk_value(const ss_risk *risk, ss_row_cache *cache, ss_lanes *variance);

/* The sup over the population's z of |f(point; z) - f(other; z)|. */
ss_lanes ss_largest_difference(const ss_risk *population, const ss_lanes *point,
                               const ss_lanes *other);

/* The largest norm of f's gradient at a row of the population. `scratch` is a vector. */
ss_lanes ss_largest_row_slope(const ss_risk *population, const ss_lanes *point, ss_lanes *scratch);

#endif
