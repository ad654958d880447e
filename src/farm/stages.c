#include "farm/stages.h"

#include "base/clock.h"
#include "farm/crash.h"
#include "farm/resume.h"
#include "farm/stop.h"
#include "farm/worker.h"
#include "measure/partial.h"
#include "store/ranks.h"

#include <inttypes.h>
#include <string.h>

static void say_what_was_found(const ss_job *job, const ss_run_record *record)
{
    if (record->master_wrote)
        ss_job_note(job, "the master writes for all ranks");
    if (record->stored.torn)
        ss_job_note(job, "units that were only partly written, and are run again: %" PRId64,
                    record->stored.torn);
    if (record->stored.pending_other)
        ss_job_note(job, "unfinished units in the file that this sweep does not ask for: %" PRId64,
                    record->stored.pending_other);
}

static bool start_master(ss_master *master, const ss_job *job, ss_run_record *record,
                         ss_arena *arena, ss_error *error)
{
    ss_cell_table *table = job->holding ? SS_NEW(arena, ss_cell_table, 1) : &record->table;
    *master = (ss_master){job, table, .writes_alone = record->master_wrote,
                          .profile = ss_profile_new(ss_sweep_variables(job->sweep), arena),
                          .idle_ranks = SS_NEW(arena, int, job->team->size)};
    if (record->stored.is_new)
        ss_remove_checkpoints(job, true);
    if ((job->holding &&
         !ss_cell_table_make(table, job->sweep, job->grid.seed_count, arena, error)) ||
        !ss_resume(master, &record->stored, arena, error))
        return false;
    const ss_run_estimate estimate = ss_schedule_estimate(master->schedule);
    job->options->observer.starting(
        job->options->observer.context, &estimate,
        job->holding ? ss_describe_completion(job->grid.recording, arena) : NULL);
    master->deadline = ss_deadline(job->options->started, job->options->time_limit);
    master->observed = ss_wall_seconds();
    return true;
}

static void end_stage(ss_master *master, ss_run_record *record)
{
    const ss_job *job = master->job;
    const ss_run_estimate estimate = ss_schedule_estimate(master->schedule);
    job->options->observer.ending(job->options->observer.context, &estimate);
    ss_master_advise(master);
    if (master->diverged)
        ss_job_note(job, "units that diverged, and have no measures: %" PRId64, master->diverged);
    const bool is_done = ss_schedule_is_done(master->schedule);
    if (is_done && !job->holding && !job->only_continues && record->cut_short.exit == SS_OK)
        ss_remove_checkpoints(job, false);
    if (master->unsaved.exit != SS_OK && estimate.units_finished)
        ss_job_note(job, "%s; the unfinished units will start again", master->unsaved.message);
    if (!is_done || (master->halt.exit != SS_OK && master->halt.exit != SS_STOPPED)) {
        /* A job that kept nothing would be requeued for ever. */
        const bool kept_nothing = master->unsaved.exit != SS_OK && !estimate.units_finished;
        record->cut_short =
            kept_nothing && master->halt.exit == SS_STOPPED ? master->unsaved : master->halt;
    }
    record->failed += master->failed;
    record->has_worked |= estimate.core_seconds_spent > 0;
}

enum { NO_STAGE = -1 };

/* The holding of the stage that follows one, in descending order. Units that cannot be completed
 * hold up no others. */
static int next_stage(const ss_run_record *record, int last)
{
    if (record->cut_short.exit != SS_OK && record->cut_short.exit != SS_BAD_INPUT)
        return NO_STAGE;
    int holding = last - 1;
    while (holding > 0 && !record->stored.holdings[holding])
        holding--;
    return holding;
}

/* Collective. Makes the job record only what units with that holding lack. */
static void narrow(ss_job *job, int holding, const ss_stored_units *stored, ss_arena *arena)
{
    const size_t bytes = ss_unit_variables(ss_sweep_variables(job->sweep)) * sizeof(int);
    int *amounts = ss_arena_alloc(arena, bytes, 1);
    if (job->team->rank == 0)
        memcpy(amounts, stored->holdings[holding], bytes);
    ss_broadcast(MPI_COMM_WORLD, amounts, bytes);
    job->holding = holding;
    job->sweep = ss_sweep_completing(job->sweep, amounts, arena);
    job->grid.recording = ss_sweep_grid(job->sweep)->recording;
    job->grid.measures = ss_sweep_grid(job->sweep)->measures;
}

bool ss_work_in_stages(const ss_job *whole, ss_run_record *record, ss_arena *arena, ss_error *error)
{
    ss_master *master = whole->team->rank == 0 ? SS_NEW(arena, ss_master, 1) : NULL;
    record->master_wrote = !ss_true_everywhere(MPI_COMM_WORLD, whole->writer != NULL);
    if (master)
        say_what_was_found(whole, record);
    for (int stage = record->stored.holding_count;;) {
        stage = master ? next_stage(record, stage) : 0;
        ss_broadcast(MPI_COMM_WORLD, &stage, sizeof stage);
        if (stage == NO_STAGE)
            return true;
        ss_job job = *whole;
        if (stage > 0)
            narrow(&job, stage, &record->stored, arena);
        if (!ss_team_agree(job.team, !master || start_master(master, &job, record, arena, error),
                           error))
            return false;
        ss_crash_watch(job.checkpoints, arena);
        ss_work(&job, master);
        if (master) {
            ss_master_wait_for_workers(master);
            end_stage(master, record);
        }
        ss_messages_flush();
        ss_team_agree(job.team, true, error); /* to wait asleep, as a broadcast would not */
    }
}
