#include "farm/master.h"

#include "base/clock.h"

static const double OBSERVE_EVERY = 0.5;

/* By then the tasks of all ranks are a fair sample of the rest, and most of it may yet be saved. */
static const double ADVISE_AFTER = 20;

static void shut_down(ss_master *master)
{
    for (int rank = 0; !master->is_shutting_down && rank < master->job->team->size; rank++)
        ss_message_send(rank, &(ss_message){.kind = SS_SHUT_DOWN});
    master->is_shutting_down = true;
}

/* The first reason stands, except that a failure matters more than a request to stop. */
static void halt(ss_master *master, const ss_error *why)
{
    if (master->halt.exit == SS_OK || (master->halt.exit == SS_STOPPED && why->exit != SS_STOPPED))
        master->halt = *why;
    shut_down(master);
}

/* The run may yet finish without its checkpoints. */
static void note_unsaved(ss_master *master, const ss_error *why)
{
    if (master->is_shutting_down)
        master->unsaved = *why;
    else if (!master->has_warned)
        ss_job_note(master->job, "%s; the run goes on, but a stop will lose its unfinished units",
                    why->message);
    master->has_warned = true;
}

static bool send_task(const ss_master *master, int rank, ss_message *message, ss_error *error)
{
    SS_SCRATCH(scratch);
    int cell = message->task.cell;
    if (master->writes_alone && ss_job_needs_solutions(master->job, &message->task) &&
        !ss_job_pack_solutions(
            master->job, &message->task, (int)master->table->metadata[cell].x_size,
            (int)master->table->metadata[cell].y_size, &message->payload, &scratch, error))
        return false;
    ss_message_send(rank, message);
    return true;
}

static void dispatch(ss_master *master)
{
    while (master->idle_count && !master->is_shutting_down) {
        ss_message message = {.kind = SS_TASK};
        if (!ss_schedule_next(master->schedule, &message.task))
            return;
        int rank = master->idle_ranks[master->first_idle];
        master->first_idle = (master->first_idle + 1) % master->job->team->size;
        master->idle_count--;
        ss_error error;
        if (!send_task(master, rank, &message, &error))
            halt(master, &error);
    }
}

static void observe(const ss_master *master, const ss_message *report)
{
    ss_schedule_observe(master->schedule, &report->task, report->units,
                        report->seconds - report->setup_seconds, report->setup_seconds);
}

void ss_master_advise(ss_master *master)
{
    SS_SCRATCH(scratch);
    const char *advice =
        ss_profile_advice(master->profile, ss_sweep_variables(master->job->sweep), &scratch);
    if (advice && !master->has_advised)
        ss_job_note(master->job, "%s", advice);
    master->has_advised |= advice != NULL;
}

static void add_profile(ss_master *master, const ss_profile *more)
{
    master->profile->seconds += more->seconds;
    ss_profile_add_measuring(master->profile, more->measuring, 1);
    if (master->profile->seconds > ADVISE_AFTER * master->job->team->size)
        ss_master_advise(master);
}

static void collect(ss_master *master, const ss_message *message)
{
    ss_error error;
    if (message->payload.bytes &&
        !ss_job_record(master->job, &message->task, message->payload, &error)) {
        halt(master, &error);
        return;
    }
    master->failed += message->failed;
    master->diverged += message->diverged;
    observe(master, message);
    ss_schedule_finish(master->schedule, &message->task);
}

static void answer(ss_master *master, const ss_message *message)
{
    int ranks = master->job->team->size;
    switch (message->kind) {
    case SS_ASK:
        master->idle_ranks[(master->first_idle + master->idle_count++) % ranks] = message->sender;
        break;
    case SS_ADVANCED:
        observe(master, message);
        break;
    case SS_FINISHED:
        collect(master, message);
        break;
    case SS_RETURNED:
        ss_schedule_put_back(master->schedule, &message->task);
        break;
    case SS_UNSAVED:
        note_unsaved(master, message->payload.bytes);
        break;
    case SS_PROFILE:
        add_profile(master, message->payload.bytes);
        break;
    case SS_HALT:
        halt(master, message->payload.bytes);
        break;
    default:
        master->ranks_gone++;
    }
    dispatch(master);
}

static void check_the_clock(ss_master *master)
{
    double now = ss_wall_seconds();
    if (now > master->deadline)
        halt(master, &(ss_error){SS_STOPPED, "stopped at the time limit"});
    if (now > master->observed + OBSERVE_EVERY) {
        const ss_observer *observer = &master->job->options->observer;
        const ss_run_estimate estimate = ss_schedule_estimate(master->schedule);
        observer->working(observer->context, &estimate);
        master->observed = now;
    }
}

bool ss_master_serve(ss_master *master)
{
    /* Under a flood of messages it must still get round to the clock and to signals. */
    const int most = 1000;
    int served = 0;
    for (ss_message message; served < most; served++) {
        SS_SCRATCH(scratch);
        if (!ss_message_receive(true, &message, &scratch))
            break;
        answer(master, &message);
    }
    if (ss_schedule_is_done(master->schedule))
        shut_down(master);
    if (!master->is_shutting_down)
        check_the_clock(master);
    return served > 0;
}

void ss_master_wait_for_workers(ss_master *master)
{
    double since = ss_wall_seconds();
    while (master->ranks_gone < master->job->team->size)
        if (ss_master_serve(master))
            since = ss_wall_seconds();
        else
            ss_back_off(since);
}
