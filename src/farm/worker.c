#include "farm/worker.h"

#include "base/clock.h"
#include "farm/crash.h"
#include "farm/stop.h"
#include "run/trial.h"

#include <math.h>

/* All in seconds. A worker asks for its next task when the present one is about to end, so that it
 * never waits. If that turns out wrong it gives the prefetched one back, so that no other rank
 * does. */
static const double LOOK_AHEAD = 0.02, PATIENCE = 0.05;
static const double SLICE = 0.002, SERVING_SLICE = 0.00025;
static const double REPORT_EVERY = 1, SYNC_EVERY = 10;

typedef struct {
    const ss_job *job;
    ss_master *master;
    double slice;
    double polled, synced, active; /* when it last did, or last saw anything happen */
    bool has_asked, has_prefetched, is_stopping, is_shut_down;

    ss_profile *profile; /* of the tasks that it has not yet sent one for */

    ss_message prefetched;
    ss_arena prefetched_arena;
    double prefetched_at;

    /* The cell of the last task, which the next one often shares. */
    int cell_number;
    ss_cell cell;
    uint64_t cell_key;
    const char *cell_name;
    ss_arena cell_arena;
} worker;

/* A task under way. */
typedef struct {
    ss_task task;
    ss_task_header header;
    ss_payload packed_solutions;
    ss_solutions solutions;
    double reported_progress, reported_at;
    ss_arena arena;
} active_task;

static void halt(worker *self, const ss_error *why)
{
    ss_message_send(0, &(ss_message){SS_HALT, .payload = {why, sizeof *why}});
    self->is_stopping = true;
}

static void ask(worker *self)
{
    if (self->has_asked || self->has_prefetched || self->is_stopping)
        return;
    ss_message_send(0, &(ss_message){.kind = SS_ASK});
    self->has_asked = true;
}

static void read_messages(worker *self, double now)
{
    ss_message message;
    while (ss_message_receive(false, &message, &self->prefetched_arena)) {
        self->active = now;
        if (message.kind == SS_SHUT_DOWN) {
            self->is_stopping = self->is_shut_down = true;
            continue;
        }
        self->prefetched = message;
        self->prefetched_at = now;
        self->has_prefetched = true;
        self->has_asked = false;
    }
}

/* One rank syncs for its whole node. */
static bool sync_if_due(worker *self, double now, ss_error *error)
{
    const ss_job *job = self->job;
    if (now < self->synced + SYNC_EVERY || !job->writer || job->team->leaders == MPI_COMM_NULL)
        return true;
    self->synced = now;
    return ss_writer_sync(job->writer, error);
}

static void poll_messages(worker *self)
{
    double now = self->polled = ss_wall_seconds();
    ss_error error;
    if (!self->is_stopping && !(ss_may_go_on(&error) && sync_if_due(self, now, &error)))
        halt(self, &error);
    if (self->master && ss_master_serve(self->master))
        self->active = now;
    read_messages(self, now);
}

/* The poller of a task. */
static bool keep_working(void *context)
{
    worker *self = context;
    if (ss_wall_seconds() < self->polled + self->slice / 2)
        return !self->is_stopping;
    poll_messages(self);
    if (self->has_prefetched && !self->is_stopping &&
        self->polled > self->prefetched_at + PATIENCE) {
        ss_message_send(0, &(ss_message){SS_RETURNED, .task = self->prefetched.task});
        ss_arena_free(&self->prefetched_arena);
        self->has_prefetched = false;
    }
    return !self->is_stopping;
}

/* Sends the message, with the task and the work done in it since the last report. */
static void report(active_task *work, ss_message message, double progress)
{
    const double now = ss_wall_seconds();
    message.task = work->task;
    message.units = (progress - work->reported_progress) * work->task.count;
    message.seconds = now - work->reported_at;
    message.setup_seconds = fmin(message.setup_seconds, message.seconds);
    ss_message_send(0, &message);
    work->reported_progress = progress;
    work->reported_at = now;
}

/* The payload is the results, which go to the master only if this rank cannot write them. */
static bool submit(const ss_job *job, active_task *work, ss_message finished, ss_error *error)
{
    if (job->writer) {
        if (!ss_job_record(job, &work->task, finished.payload, error))
            return false;
        finished.payload = (ss_payload){0};
    }
    report(work, finished, 1);
    return true;
}

static bool submit_bundle(const worker *self, active_task *work, const ss_results *results,
                          double setup_seconds, ss_error *error)
{
    const int8_t *status = ss_results_statuses(results);
    ss_message finished = {SS_FINISHED, .setup_seconds = setup_seconds,
                           .payload = {results, results->bytes}};
    for (int unit = 0; unit < results->count; unit++) {
        finished.failed += status[unit] == SS_FAILED;
        finished.diverged += status[unit] == SS_DIVERGED && !self->job->holding;
    }
    if (!submit(self->job, work, finished, error))
        return false;
    if (finished.failed && self->job->options->fail_fast)
        return ss_fail(error, "%s failed: %s", self->cell_name, results->reason);
    return true;
}

static void save(const worker *self, active_task *work, const ss_bundle *bundle)
{
    ss_error why;
    if (ss_checkpoint_save(self->job->checkpoints, &work->header, bundle, &why))
        work->task.has_checkpoint = true;
    else
        ss_message_send(0, &(ss_message){SS_UNSAVED, .payload = {&why, sizeof why}});
}

/* False if it was stopped. */
static bool drive(worker *self, active_task *work, ss_bundle *bundle)
{
    const double began = ss_wall_seconds(), start = ss_bundle_progress(bundle);
    double saved = began;
    work->reported_progress = start;
    while (!ss_bundle_advance(bundle, self->slice)) {
        if (!keep_working(self)) {
            report(work, (ss_message){.kind = SS_ADVANCED}, ss_bundle_progress(bundle));
            save(self, work, bundle);
            return false;
        }
        double now = ss_wall_seconds(), progress = ss_bundle_progress(bundle);
        if ((now - began) * (1 - progress) < LOOK_AHEAD * (progress - start))
            ask(self);
        if (now > work->reported_at + REPORT_EVERY)
            report(work, (ss_message){.kind = SS_ADVANCED}, progress);
        if (now > saved + self->job->options->checkpoint_every) {
            save(self, work, bundle);
            saved = ss_wall_seconds();
        }
    }
    return true;
}

static bool run_bundle(worker *self, active_task *work, ss_error *error)
{
    ss_bundle *bundle = ss_bundle_new(&self->cell, work->header.seeds, work->header.count,
                                      (ss_poller){keep_working, self});
    ss_bundle_give(bundle, work->packed_solutions.bytes ? &work->solutions : NULL);
    if (work->task.has_checkpoint)
        ss_checkpoint_restore(self->job->checkpoints, &work->header, bundle);
    const bool was_set_up = ss_is_set_up(&self->cell), finished = drive(self, work, bundle);
    const double setup_seconds = was_set_up ? 0 : ss_setup_seconds(&self->cell, bundle);
    ss_profile_add_measuring(self->profile, ss_bundle_measuring_seconds(bundle), 1);
    const bool ok =
        !finished || submit_bundle(self, work, ss_bundle_results(bundle), setup_seconds, error);
    ss_bundle_free(bundle);
    return ok;
}

static bool fetch_solutions(const worker *self, active_task *work, ss_error *error)
{
    const ss_instance *instance = &self->cell.instance;
    if (!ss_job_needs_solutions(self->job, &work->task))
        return true;
    if (!work->packed_solutions.bytes &&
        !ss_job_pack_solutions(self->job, &work->task, instance->x_size, instance->y_size,
                               &work->packed_solutions, &work->arena, error))
        return false;
    work->solutions = ss_unpack_solutions(work->packed_solutions);
    return true;
}

static bool run_weak_measures(worker *self, active_task *work, ss_error *error)
{
    double values[SS_WEAK_VALUES];
    if (!ss_weak_measures(&self->cell, &work->solutions, (ss_poller){keep_working, self}, values))
        return true;
    self->profile->measuring[ss_unit_variables(*self->cell.variables)] +=
        ss_wall_seconds() - work->reported_at;
    const ss_payload results = ss_pack_weak_results(&work->solutions, values, &work->arena);
    return submit(self->job, work, (ss_message){SS_FINISHED, .payload = results}, error);
}

static bool enter_cell(worker *self, int cell, ss_error *error)
{
    if (cell == self->cell_number)
        return true;
    ss_arena_free(&self->cell_arena);
    self->cell_number = cell;
    self->cell_key = ss_grid_cell_key(&self->job->grid, cell);
    self->cell_name = ss_grid_cell_name(&self->job->grid, cell, &self->cell_arena);
    return ss_sweep_cell(self->job->sweep, cell, &self->cell, &self->cell_arena, error);
}

static void send_profile(worker *self)
{
    ss_message_send(0, &(ss_message){SS_PROFILE, .payload = {self->profile, self->profile->bytes}});
    ss_profile_clear(self->profile);
}

static bool run_prefetched(worker *self, ss_error *error)
{
    if (!enter_cell(self, self->prefetched.task.cell, error))
        return false;
    active_task work = {
        .task = self->prefetched.task,
        .header = ss_job_header(self->job, &self->prefetched.task, self->cell_key),
        .packed_solutions = self->prefetched.payload,
        .reported_at = ss_wall_seconds(),
        .arena = self->prefetched_arena,
    };
    self->prefetched_arena = (ss_arena){0};
    self->has_prefetched = false;
    if (work.task.seconds < LOOK_AHEAD)
        ask(self);

    const double began = work.reported_at;
    ss_crash_blame(&work.header, self->cell_name);
    bool ok = fetch_solutions(self, &work, error) &&
              (work.task.count ? run_bundle : run_weak_measures)(self, &work, error);
    ss_crash_blame(NULL, NULL);
    ss_arena_free(&work.arena);
    self->active = ss_wall_seconds();
    self->profile->seconds += self->active - began;
    if (self->profile->seconds > REPORT_EVERY)
        send_profile(self);
    return ok;
}

void ss_work(const ss_job *job, ss_master *master)
{
    SS_SCRATCH(scratch);
    double now = ss_wall_seconds();
    worker self = {job,
                   master,
                   .slice = master && job->team->size > 1 ? SERVING_SLICE : SLICE,
                   .profile = ss_profile_new(ss_sweep_variables(job->sweep), &scratch),
                   .synced = now,
                   .active = now,
                   .cell_number = -1};
    while (!self.is_shut_down) {
        ask(&self);
        poll_messages(&self);
        ss_error error;
        if (!self.has_prefetched || self.is_stopping)
            ss_back_off(self.active);
        else if (!run_prefetched(&self, &error))
            halt(&self, &error);
    }
    send_profile(&self);
    ss_message_send(0, &(ss_message){.kind = SS_GONE});
    ss_arena_free(&self.prefetched_arena);
    ss_arena_free(&self.cell_arena);
}
