#include "farm/stages.h"

#include "base/clock.h"
#include "farm/crash.h"
#include "farm/resume.h"
#include "farm/stop.h"
#include "farm/worker.h"
#include "measure/partial.h"
#include "store/ranks.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <string.h>

typedef struct {
    ss_job *job;
    const ss_sweep *sweep; /* whole, whatever the job records at present */
    ss_cell_table *table;
    const ss_stored_units *stored;
    ss_run_outcome *outcome;
    ss_arena *arena;
    ss_master master;
} stages;

static void say_what_was_found(const stages *self)
{
    const ss_job *job = self->job;
    if (self->outcome->master_wrote)
        ss_job_note(job, "the master writes for all ranks");
    if (self->stored->torn)
        ss_job_note(job, "units that were only partly written, and are run again: %" PRId64,
                    self->stored->torn);
    if (self->stored->pending_other)
        ss_job_note(job, "unfinished units in the file that this sweep does not ask for: %" PRId64,
                    self->stored->pending_other);
}

static bool start_master(stages *self, ss_error *error)
{
    const ss_job *job = self->job;
    ss_cell_table *table = job->holding ? SS_NEW(self->arena, ss_cell_table, 1) : self->table;
    self->master =
        (ss_master){job, table, .writes_alone = self->outcome->master_wrote,
                    .profile = ss_profile_new(ss_sweep_variables(job->sweep), self->arena),
                    .idle_ranks = SS_NEW(self->arena, int, job->team->size)};
    if (self->stored->is_new)
        ss_remove_checkpoints(job, true);
    if ((job->holding &&
         !ss_cell_table_make(table, job->sweep, job->grid.seed_count, self->arena, error)) ||
        !ss_resume(&self->master, self->stored, self->arena, error))
        return false;
    const ss_run_estimate estimate = ss_schedule_estimate(self->master.schedule);
    job->options->observer.starting(
        job->options->observer.context, &estimate,
        job->holding ? ss_describe_completion(job->grid.recording, self->arena) : NULL);
    self->master.deadline = ss_deadline(job->options->started, job->options->time_limit);
    self->master.observed = ss_wall_seconds();
    return true;
}

static void end_stage(stages *self)
{
    const ss_master *master = &self->master;
    const ss_farm_options *options = self->job->options;
    const ss_run_estimate estimate = ss_schedule_estimate(master->schedule);
    options->observer.ending(options->observer.context, &estimate);
    ss_master_advise(&self->master);
    if (master->diverged)
        ss_job_note(self->job, "units that diverged, and have no measures: %" PRId64,
                    master->diverged);
    const bool is_done = ss_schedule_is_done(master->schedule);
    if (is_done && !self->job->holding && !self->job->only_continues &&
        self->outcome->cut_short.exit == SS_OK)
        ss_remove_checkpoints(self->job, false);
    if (master->unsaved.exit != SS_OK && estimate.units_finished)
        ss_job_note(self->job, "%s; the unfinished units will start again",
                    master->unsaved.message);
    if (!is_done || (master->halt.exit != SS_OK && master->halt.exit != SS_STOPPED)) {
        /* A job that kept nothing would be requeued for ever. */
        const bool kept_nothing = master->unsaved.exit != SS_OK && !estimate.units_finished;
        self->outcome->cut_short =
            kept_nothing && master->halt.exit == SS_STOPPED ? master->unsaved : master->halt;
    }
    self->outcome->failed += master->failed;
    self->outcome->has_worked |= estimate.core_seconds_spent > 0;
}

enum { NO_STAGE = -1 };

/* The holding of the stage that follows one, in descending order. Units that cannot be completed
 * hold up no others. */
static int next_stage(const stages *self, int last)
{
    const ss_stored_units *stored = self->stored;
    if (self->outcome->cut_short.exit != SS_OK && self->outcome->cut_short.exit != SS_BAD_INPUT)
        return NO_STAGE;
    if (!stored->holding)
        return last > 0 ? 0 : NO_STAGE;
    int holding = (int)fmin(last, stored->holding_count) - 1;
    while (holding > 0 && !memchr(stored->holding, holding, ss_grid_units(&self->job->grid)))
        holding--;
    return holding;
}

/* Collective. */
static void enter_stage(stages *self, int holding)
{
    ss_job *job = self->job;
    job->holding = holding;
    job->sweep = self->sweep;
    if (holding) {
        const size_t bytes = ss_unit_variables(ss_sweep_variables(self->sweep)) * sizeof(int);
        int *amounts = ss_arena_alloc(self->arena, bytes, 1);
        if (job->team->rank == 0)
            memcpy(amounts, self->stored->holdings[holding], bytes);
        ss_broadcast(MPI_COMM_WORLD, amounts, bytes);
        job->sweep = ss_sweep_completing(self->sweep, amounts, self->arena);
    }
    job->grid.recording = ss_sweep_grid(job->sweep)->recording;
    job->grid.measures = ss_sweep_grid(job->sweep)->measures;
}

static bool work(stages *self, ss_error *error)
{
    ss_job *job = self->job;
    ss_master *master = job->team->rank == 0 ? &self->master : NULL;
    self->outcome->master_wrote = !ss_true_everywhere(MPI_COMM_WORLD, job->writer != NULL);
    if (master)
        say_what_was_found(self);
    for (int stage = INT_MAX;;) {
        stage = master ? next_stage(self, stage) : 0;
        ss_broadcast(MPI_COMM_WORLD, &stage, sizeof stage);
        if (stage == NO_STAGE)
            return true;
        enter_stage(self, stage);
        if (!ss_team_agree(job->team, !master || start_master(self, error), error))
            return false;
        ss_crash_watch(job->checkpoints, self->arena);
        ss_work(job, master);
        if (master) {
            ss_master_wait_for_workers(master);
            end_stage(self);
        }
        ss_messages_flush();
        ss_team_agree(job->team, true, error); /* to wait asleep, as a broadcast would not */
    }
}

bool ss_work_in_stages(const ss_job *job, ss_cell_table *table, const ss_stored_units *stored,
                       ss_run_outcome *outcome, ss_arena *arena, ss_error *error)
{
    ss_job staged = *job;
    return work(&(stages){&staged, job->sweep, table, stored, outcome, .arena = arena}, error);
}
