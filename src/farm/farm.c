#include "farm/farm.h"

#include "base/clock.h"
#include "farm/footprint.h"
#include "farm/stages.h"
#include "farm/stop.h"
#include "farm/writers.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    ss_job job;
    ss_farm_options *options;
    ss_locked_file destination;
    bool master_only; /* writes, as it must once an earlier pass has lost the others' writes */
    ss_arena arena;

    /* Only on the master. */
    ss_lock lock;
    ss_run_record record;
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
    return (ss_store_request){self->job.sweep, &self->job.grid, self->record.table.metadata,
                              self->options->overwrite, progress};
}

static bool prepare_file(farm *self, double bytes_available, ss_error *error)
{
    const ss_job *job = &self->job;
    ss_cell_table *table = &self->record.table;
    if (!ss_cell_table_make(table, job->sweep, job->grid.seed_count, &self->arena, error) ||
        !ss_check_memory(table, &job->grid, bytes_available, error) ||
        !ss_lock_take(&self->lock, job->options->path, &self->arena, error))
        return false;
    strncpy(self->destination.path, self->lock.path, sizeof self->destination.path - 1);
    self->destination.token = self->lock.token;
    const ss_store_request request = request_of(self, ss_start_up_progress(self->options));
    return ss_store_prepare(&self->lock, &request, &self->record.stored, &self->arena, error);
}

static const char *checkpoints_of(const char *path, ss_arena *arena)
{
    return ss_arena_printf(arena, "%s.checkpoints", path);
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
    bool ok = take_shard(self, error) && (job->team->rank != 0 || prepare_file(self, least, error));
    if (!ss_team_agree(job->team, ok, error))
        return false;
    self->options->overwrite = false;
    ss_broadcast(MPI_COMM_WORLD, &self->destination, sizeof self->destination);
    job->checkpoints = checkpoints_of(self->destination.path, &self->arena);
    return ss_choose_writers(job, &self->destination, &self->master_only, error);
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
    self->must_repeat = missing && !self->record.master_wrote && self->job.team->size > 1;
    if (self->must_repeat)
        ss_job_note(&self->job, "the file system lost or delayed some ranks' writes, so that work "
                                "is done again; SADDLESWEEP_WRITERS=master avoids this");
    return !missing ||
           ss_fail(error, "%s lacks results that were written to it; run again", self->lock.path);
}

static bool conclude(farm *self, ss_error *error)
{
    if (self->record.cut_short.exit != SS_OK) {
        *error = self->record.cut_short;
        return false;
    }
    if (self->job.only_continues)
        return true;
    if (self->record.failed)
        return ss_fail(error,
                       "%" PRId64 " failed; `saddlesweep status` says why, and the next run "
                       "tries again",
                       self->record.failed);
    return !self->record.has_worked || verify(self, error);
}

static bool fill_file(farm *self, ss_error *error)
{
    ss_job *job = &self->job;
    if (!ss_writer_open(&job->writer, self->destination.path, &job->grid, MPI_COMM_WORLD,
                        self->master_only, error))
        return false;
    bool worked = ss_work_in_stages(job, &self->record, &self->arena, error);
    ss_error later;
    bool closed = ss_writer_close(job->writer, worked ? error : &later);
    return ss_team_agree(job->team, closed, error) &&
           (job->team->rank != 0 || conclude(self, error));
}

/* True on all ranks if there is another pass to make. */
static bool make_pass(farm self, bool *ok, ss_error *error)
{
    self.job.grid = *ss_sweep_grid(self.job.sweep);
    *ok = prepare(&self, error) && fill_file(&self, error);
    ss_lock_release(&self.lock);
    ss_arena_free(&self.arena);
    if (!ss_team_agree(self.job.team, true, error))
        return false;
    bool goes_on = self.job.only_continues ? *ok : self.must_repeat;
    ss_broadcast(MPI_COMM_WORLD, &goes_on, sizeof goes_on);
    self.options->grace_ends = 0;
    return goes_on;
}

static bool has_checkpoints(const char *path)
{
    SS_SCRATCH(scratch);
    char file[PATH_MAX];
    return realpath(path, file) && access(checkpoints_of(file, &scratch), F_OK) == 0;
}

/* A checkpoint may hold days of work, and serves only for what was being recorded then. So before
 * the file gains measures or replays, such units are finished as they began. */
bool ss_farm_run(ss_team *team, const ss_sweep *sweep, ss_farm_options *options, ss_error *error)
{
    SS_SCRATCH(scratch);
    const ss_sweep *as_stored = ss_sweep_as_stored(sweep, &scratch);
    bool ok, continues_first = team->rank == 0 && as_stored && has_checkpoints(options->path);
    ss_broadcast(MPI_COMM_WORLD, &continues_first, sizeof continues_first);
    const farm first = {{team, options, as_stored, .only_continues = true}, .options = options};
    if (continues_first && !make_pass(first, &ok, error))
        return ok;
    farm whole = {{team, options, .sweep = sweep}, .options = options};
    while (make_pass(whole, &ok, error))
        whole.master_only = true;
    return ok;
}
