/* Which task comes next, and how long the rest will take. A few seeds of each short cell go first,
 * so that the estimates soon rest on timings. Then cells go out longest first, in bundles that
 * shrink as the work runs out. A cell's weak measures follow its last unit. */
#ifndef SS_FARM_SCHEDULE_H
#define SS_FARM_SCHEDULE_H

#include "farm/task.h"
#include "run/plan.h"

typedef struct {
    int cell_count, cells_per_entry, seed_count;
    const ss_cell_cost *costs; /* for each cell */
    bool *is_due;              /* for each unit; the schedule clears it as they go out */
    bool *weak_is_due;         /* for each cell */
} ss_pending_work;

/* In seconds. A checkpoint cannot be split, and a run may be continued on more ranks. */
enum { SS_LONGEST_BUNDLE = 30 };

/* How many of `seeds` seeds make a bundle of about this length that leaves no lane empty. */
int ss_bundle_size(const ss_cell_cost *cost, double seconds, int seeds);

typedef struct ss_schedule ss_schedule;

ss_schedule *ss_schedule_new(ss_pending_work pending, int ranks, ss_arena *arena);

/* Keeps these units together, ahead of the rest. False if any of them is not due. */
bool ss_schedule_reserve(ss_schedule *schedule, ss_task task);

/* False if there is none for now. */
bool ss_schedule_next(ss_schedule *schedule, ss_task *task);

/* A task that went out comes back through one of these two. */
void ss_schedule_put_back(ss_schedule *schedule, const ss_task *task);
void ss_schedule_finish(ss_schedule *schedule, const ss_task *task);

/* Records that so many units' worth of a task took so many seconds, besides those for set-up. */
void ss_schedule_observe(ss_schedule *schedule, const ss_task *task, double units, double seconds,
                         double setup_seconds);

bool ss_schedule_is_done(const ss_schedule *schedule);

typedef struct {
    int64_t units, units_finished; /* of those that were due at the start */
    double core_seconds_spent, core_seconds_left;
    double seconds_left;
    bool rests_on_timings; /* of some units; until then it is a mere guess */
    bool may_end_sooner;   /* since much of that is in runs that may converge, and none yet has */
} ss_run_estimate;

/* Also brings the sizes of later bundles up to date with the timings. */
ss_run_estimate ss_schedule_estimate(ss_schedule *schedule);

#endif
