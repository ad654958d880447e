#include "farm/farm.h"

#include "base/clock.h"
#include "base/paths.h"
#include "farm/crash.h"
#include "farm/footprint.h"
#include "farm/resume.h"
#include "farm/stop.h"
#include "farm/time_limit.h"
#include "farm/worker.h"
#include "farm/writers.h"
#include "measure/partial.h"
#include "store/ranks.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

/* What the master finds out, and then tells the others. */
typedef struct {
    char path[PATH_MAX];
    uint64_t token; /* of the lock */
} destination;

typedef struct {
    ss_job job;
    const ss_sweep *sweep; /* whole, whatever the job records at present */
    ss_farm_options *options;
    destination destination;
    bool master_only; /* writes, as it must once an earlier pass has lost the others' writes */
    ss_arena arena;

    /* Only on the master. */
    ss_cell_table table;
    ss_lock lock;
    ss_stored_units stored;
    ss_master master;
    int64_t failed; /* units, in all stages */
    bool has_worked;
    ss_error outcome; /* why some stage was cut short; SS_OK if none was */
    bool must_repeat; /* the run, with the master writing for all */
} farm;

static bool take_shard(farm *self, ss_error *error)
{
    ss_grid *grid = &self->job.grid;
    const ss_farm_options *options = self->job.options;
    if (options->shards == 1)
        return true;
    if (options->shards > grid->seed_count)
        return ss_refuse(error, "--shard: there are more shards (%d) than seeds (%d)",
                         options->shards, grid->seed_count);
    int32_t *seeds = SS_NEW(&self->arena, int32_t, grid->seed_count / options->shards + 1);
    int count = 0;
    for (int i = options->shard; i < grid->seed_count; i += options->shards)
        seeds[count++] = grid->seeds[i];
    grid->seeds = seeds;
    grid->seed_count = count;
    return true;
}

static bool tell_progress(void *context, const char *doing, double share)
{
    const ss_observer *observer = &((const ss_farm_options *)context)->observer;
    observer->preparing(observer->context, doing, share);
    ss_error ignored;
    return ss_may_go_on(&ignored);
}

/* However short the time limit, an ordinary start gets through, so that repeating the run ends. Its
 * grace begins after the first cell, which waits for the data. */
static bool tell_progress_in_time(void *context, const char *doing, double share)
{
    const double grace_seconds = 3, now = ss_wall_seconds();
    ss_farm_options *options = context;
    if (!options->grace_ends && share > 0)
        options->grace_ends = now + grace_seconds;
    const bool is_late =
        share > 0 && now > fmax(options->started + options->time_limit, options->grace_ends);
    return tell_progress(context, doing, share) && !is_late;
}

ss_progress ss_start_up_progress(ss_farm_options *options)
{
    return (ss_progress){tell_progress_in_time, options};
}

static ss_store_request request_of(const farm *self, ss_progress progress)
{
    return (ss_store_request){self->sweep, &self->job.grid, self->table.metadata,
                              self->options->overwrite, progress};
}

static bool prepare_file(farm *self, ss_error *error)
{
    ss_job *job = &self->job;
    if (!ss_lock_take(&self->lock, job->options->path, &self->arena, error))
        return false;
    strncpy(self->destination.path, self->lock.path, sizeof self->destination.path - 1);
    self->destination.token = ss_lock_token(&self->lock);
    const ss_store_request request = request_of(self, ss_start_up_progress(self->options));
    return ss_store_prepare(&self->lock, &request, &self->stored, &self->arena, error);
}

/* Collective. A head node may export its own disk, so each rank judges the file system as it sees
 * it. MPI-IO takes it on trust that a path leads all ranks to one file: where a rank finds none the
 * job hangs, and where it finds another its results go there. */
static bool choose_writers(farm *self, ss_error *error)
{
    const ss_job *job = &self->job;
    const destination *to = &self->destination;
    bool master_only;
    if (!ss_team_agree(job->team, ss_choose_writers(to->path, &master_only, error), error))
        return false;
    self->master_only |= !ss_true_everywhere(MPI_COMM_WORLD, !master_only);
    const bool is_seen =
        access(to->path, F_OK) == 0 &&
        (self->master_only || job->team->rank == 0 || ss_lock_is_visible(to->path, to->token));
    if (!ss_true_everywhere(MPI_COMM_WORLD, is_seen)) {
        self->master_only = true;
        if (job->team->rank == 0)
            ss_job_note(job, "some ranks do not see this file, so their checkpoints will be lost; "
                             "give -o a path that all nodes share");
    }
    return true;
}

static bool size_cells(farm *self, double bytes_available, ss_error *error)
{
    const ss_job *job = &self->job;
    return ss_cell_table_make(&self->table, job->sweep, job->grid.seed_count, &self->arena,
                              error) &&
           ss_check_memory(&self->table, &job->grid, bytes_available, error);
}

static bool prepare(farm *self, ss_error *error)
{
    ss_job *job = &self->job;
    const int ranks_here = job->team->node_size;
    double mine = ss_bytes_left_for_rank(job->sweep, ranks_here,
                                         self->options->ranks_share_data ? 1 : ranks_here),
           least;
    if (job->team->rank == 0)
        mine -= ss_master_bytes(&job->grid) / ranks_here;
    MPI_Reduce(&mine, &least, 1, MPI_DOUBLE, MPI_MIN, 0, MPI_COMM_WORLD);
    bool ok =
        take_shard(self, error) &&
        (job->team->rank != 0 || (size_cells(self, least, error) && prepare_file(self, error)));
    if (!ss_team_agree(job->team, ok, error))
        return false;
    ss_broadcast(MPI_COMM_WORLD, &self->destination, sizeof self->destination);
    job->checkpoints = ss_arena_printf(&self->arena, "%s.checkpoints", self->destination.path);
    return choose_writers(self, error);
}

/* However slow the start was, a run gets some work done, so that repeating it ends. */
static double deadline_of(const ss_farm_options *options)
{
    double least = fmin(options->time_limit, 0.5), allowed = ss_seconds_allowed();
    double now = ss_wall_seconds();
    return fmax(now + least, fmin(options->started + options->time_limit, now + allowed));
}

static void say_what_was_found(const farm *self, bool writes_alone)
{
    const ss_job *job = &self->job;
    if (writes_alone)
        ss_job_note(job, "the master writes for all ranks");
    if (self->stored.torn)
        ss_job_note(job, "units that were only partly written, and are run again: %" PRId64,
                    self->stored.torn);
    if (self->stored.pending_other)
        ss_job_note(job, "unfinished units in the file that this sweep does not ask for: %" PRId64,
                    self->stored.pending_other);
}

/* A run has a stage for each holding that stored units have, and then one for the pending units
 * and the weak measures. Within a stage all tasks record the same. */

static bool start_master(farm *self, bool writes_alone, ss_error *error)
{
    const ss_job *job = &self->job;
    ss_cell_table *table = job->holding ? SS_NEW(&self->arena, ss_cell_table, 1) : &self->table;
    self->master =
        (ss_master){job, table, .writes_alone = writes_alone,
                    .profile = ss_profile_new(ss_sweep_variables(job->sweep), &self->arena),
                    .idle_ranks = SS_NEW(&self->arena, int, job->team->size)};
    if (self->stored.is_new)
        ss_remove_checkpoints(job, true);
    if ((job->holding &&
         !ss_cell_table_make(table, job->sweep, job->grid.seed_count, &self->arena, error)) ||
        !ss_resume(&self->master, &self->stored, &self->arena, error))
        return false;
    const ss_run_estimate estimate = ss_schedule_estimate(self->master.schedule);
    job->options->observer.starting(
        job->options->observer.context, &estimate,
        job->holding ? ss_describe_completion(job->grid.recording, &self->arena) : NULL);
    self->master.deadline = deadline_of(job->options);
    self->master.observed = ss_wall_seconds();
    return true;
}

static void end_stage(farm *self)
{
    const ss_master *master = &self->master;
    const ss_farm_options *options = self->job.options;
    const ss_run_estimate estimate = ss_schedule_estimate(master->schedule);
    options->observer.ending(options->observer.context, &estimate);
    ss_master_advise(&self->master);
    if (master->diverged)
        ss_job_note(&self->job, "units that diverged, and have no measures: %" PRId64,
                    master->diverged);
    const bool is_done = ss_schedule_is_done(master->schedule);
    if (is_done)
        ss_remove_checkpoints(&self->job, false);
    if (master->unsaved.exit != SS_OK && estimate.units_finished)
        ss_job_note(&self->job, "%s; the unfinished units will start again",
                    master->unsaved.message);
    if (!is_done || (master->halt.exit != SS_OK && master->halt.exit != SS_STOPPED)) {
        /* A job that kept nothing would be requeued for ever. */
        const bool kept_nothing = master->unsaved.exit != SS_OK && !estimate.units_finished;
        self->outcome =
            kept_nothing && master->halt.exit == SS_STOPPED ? master->unsaved : master->halt;
    }
    self->failed += master->failed;
    self->has_worked |= estimate.core_seconds_spent > 0;
}

enum { NO_STAGE = -1 };

/* The holding of the stage before this number. Units that cannot be completed hold up no others. */
static int next_stage(const farm *self, int last)
{
    const ss_stored_units *stored = &self->stored;
    if (self->outcome.exit != SS_OK && self->outcome.exit != SS_BAD_INPUT)
        return NO_STAGE;
    int holding = (int)fmin(last, stored->holding ? stored->holding_count : 1) - 1;
    while (holding > 0 && !memchr(stored->holding, holding, ss_grid_units(&self->job.grid)))
        holding--;
    return holding;
}

/* Collective. */
static void enter_stage(farm *self, int holding)
{
    ss_job *job = &self->job;
    job->holding = holding;
    job->sweep = self->sweep;
    if (holding) {
        const size_t bytes = ss_unit_variables(ss_sweep_variables(self->sweep)) * sizeof(int);
        int *amounts = ss_arena_alloc(&self->arena, bytes, 1);
        if (job->team->rank == 0)
            memcpy(amounts, self->stored.holdings[holding], bytes);
        ss_broadcast(MPI_COMM_WORLD, amounts, bytes);
        job->sweep = ss_sweep_completing(self->sweep, amounts, &self->arena);
    }
    job->grid.recording = ss_sweep_grid(job->sweep)->recording;
    job->grid.measures = ss_sweep_grid(job->sweep)->measures;
}

static bool work(farm *self, ss_error *error)
{
    ss_job *job = &self->job;
    ss_master *master = job->team->rank == 0 ? &self->master : NULL;
    const bool all_write = ss_true_everywhere(MPI_COMM_WORLD, job->writer != NULL);
    if (master)
        say_what_was_found(self, !all_write);
    for (int stage = INT_MAX;;) {
        stage = master ? next_stage(self, stage) : 0;
        ss_broadcast(MPI_COMM_WORLD, &stage, sizeof stage);
        if (stage == NO_STAGE)
            return true;
        enter_stage(self, stage);
        if (!ss_team_agree(job->team, !master || start_master(self, !all_write, error), error))
            return false;
        ss_crash_watch(job->checkpoints, &self->arena);
        ss_work(job, master);
        if (master) {
            ss_master_wait_for_workers(master);
            end_stage(self);
        }
        ss_messages_flush();
        ss_team_agree(job->team, true, error); /* to wait asleep, as a broadcast would not */
    }
}

/* Success must mean that the results are in the file of that name, whatever the file system or
 * another process has done meanwhile. So the master reads them back. */
static bool verify(farm *self, ss_error *error)
{
    const ss_store_request request = request_of(self, (ss_progress){tell_progress, self->options});
    int64_t missing;
    if (!ss_store_count_missing(&self->lock, &request, &missing, error)) {
        error->exit = error->exit == SS_STOPPED ? SS_STOPPED : SS_FAILURE;
        return false;
    }
    self->must_repeat = missing && !self->master.writes_alone && self->job.team->size > 1;
    if (self->must_repeat)
        ss_job_note(&self->job, "the file system lost or delayed some ranks' writes, so that work "
                                "is done again; SADDLESWEEP_WRITERS=master avoids this");
    return !missing ||
           ss_fail(error, "%s lacks results that were written to it; run again", self->lock.path);
}

static bool conclude(farm *self, ss_error *error)
{
    if (self->outcome.exit != SS_OK) {
        *error = self->outcome;
        return false;
    }
    if (self->failed)
        return ss_fail(error,
                       "%" PRId64 " failed; `saddlesweep status` says why, and the next run "
                       "tries again",
                       self->failed);
    return !self->has_worked || verify(self, error);
}

static bool fill_file(farm *self, ss_error *error)
{
    ss_job *job = &self->job;
    if (!ss_writer_open(&job->writer, self->destination.path, &job->grid, MPI_COMM_WORLD,
                        self->master_only, error))
        return false;
    bool worked = work(self, error);
    ss_error later;
    bool closed = ss_writer_close(job->writer, worked ? error : &later);
    return ss_team_agree(job->team, closed, error) &&
           (job->team->rank != 0 || conclude(self, error));
}

static bool run_pass(farm *self, ss_error *error)
{
    if (!prepare(self, error))
        return false;
    self->options->overwrite = false;
    return fill_file(self, error);
}

bool ss_farm_run(ss_team *team, const ss_sweep *sweep, ss_farm_options *options, ss_error *error)
{
    for (bool is_repeat = false;; is_repeat = true) {
        farm self = {.job = {team, options, sweep, .grid = *ss_sweep_grid(sweep)},
                     .sweep = sweep,
                     .options = options,
                     .master_only = is_repeat};
        const bool ok = run_pass(&self, error);
        ss_lock_release(&self.lock);
        ss_arena_free(&self.arena);
        if (!ss_team_agree(team, true, error))
            return ok;
        ss_broadcast(MPI_COMM_WORLD, &self.must_repeat, sizeof self.must_repeat);
        if (!self.must_repeat)
            return ok;
        options->grace_ends = 0;
    }
}
