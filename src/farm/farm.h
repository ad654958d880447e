/* Runs a sweep on all the ranks of a job, into one result file. */
#ifndef SS_FARM_FARM_H
#define SS_FARM_FARM_H

#include "farm/schedule.h"
#include "farm/team.h"
#include "sweep/sweep.h"

/* Hears how the run is going. Only the master calls it. */
typedef struct {
    void (*note)(void *context, const char *text);
    void (*preparing)(void *context, const char *doing, double share);
    /* `addition` says what stored units are getting, or is NULL for new units. */
    void (*starting)(void *context, const ss_run_estimate *estimate, const char *addition);
    void (*working)(void *context, const ss_run_estimate *estimate); /* about twice a second */
    void (*ending)(void *context, const ss_run_estimate *estimate);
    void *context;
} ss_observer;

typedef struct {
    const char *path;
    int shard, shards; /* run the seeds whose position is `shard` modulo `shards` */
    bool overwrite, fail_fast;
    bool is_requeued;        /* It leaves failed units, whose retries could requeue it for ever. */
    bool ranks_share_data;   /* on each node */
    double started;          /* on the clock of ss_wall_seconds */
    double grace_ends;       /* likewise: until then the start ignores the time limit; 0 at first */
    double time_limit;       /* seconds from the start; may be infinite */
    double checkpoint_every; /* seconds */
    ss_observer observer;
} ss_farm_options;

/* Tells the observer, and stops for a signal or the time limit. */
ss_progress ss_start_up_progress(ss_farm_options *options);

/* Collective. The master's answer is the job's: false with SS_STOPPED if work is left.
 * It clears `overwrite` once the file has been replaced. */
bool ss_farm_run(ss_team *team, const ss_sweep *sweep, ss_farm_options *options, ss_error *error);

#endif
