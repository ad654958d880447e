/* What a sweep will cost, from a few seconds of trials. */
#ifndef SS_FARM_FORECAST_H
#define SS_FARM_FORECAST_H

#include "farm/cell_table.h"
#include "farm/profile.h"
#include "farm/schedule.h"
#include "run/trial.h"
#include "store/prepare.h"

/* Of one stage of a run, as in stages.h. The first is that of the units that have yet to be run. */
typedef struct ss_forecast {
    const ss_sweep *sweep;
    ss_cell_table table; /* with timings in place of the guesses */
    ss_pending_work due;
    int *units;               /* how many of those each cell has */
    ss_qualifier *qualifiers; /* for each cell */
    double setup_seconds;     /* that each rank spends once, on the populations */
    double peak_bytes;        /* of this process, once it has read the data and made the trials */
    ss_profile *profile;
    struct ss_forecast *next;
} ss_forecast;

/* Takes over the table's costs. `stored` is NULL if there is no result file yet. */
bool ss_forecast_make(ss_forecast *forecast, const ss_sweep *sweep, ss_cell_table table,
                      const ss_stored_units *stored, ss_arena *arena, ss_error *error);

typedef struct {
    int64_t units;
    double core_seconds;
    double longest_unit;   /* in seconds, with the units that share its lanes */
    double bytes_per_rank; /* on a node with one rank */
    double wall_seconds;   /* NaN for an entry */
    ss_qualifier qualifier;
} ss_sweep_cost;

/* Of all stages, for one algorithm entry or for all if that is -1, on so many ranks. */
ss_sweep_cost ss_sweep_cost_of(const ss_forecast *forecast, int entry, int ranks);

#endif
