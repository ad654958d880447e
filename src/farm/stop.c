#include "farm/stop.h"

#include "base/clock.h"
#include "base/paths.h"
#include "base/process.h"
#include "farm/duration.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* SLURM and mpirun may both pass on one signal, so only a second Ctrl-C ends the process. */
static const struct {
    int number;
    const char *name;
    int flags;
} signals[] = {
    {SIGUSR1, "SIGUSR1", 0},
    {SIGUSR2, "SIGUSR2", 0},
    {SIGTERM, "SIGTERM", 0},
    {SIGINT, "SIGINT", SA_RESETHAND},
};

static volatile sig_atomic_t received;

static void remember(int number)
{
    received = number;
}

void ss_stop_listen(void)
{
    for (int i = 0; i < SS_COUNT(signals); i++) {
        struct sigaction action = {.sa_handler = remember,
                                   .sa_flags = SA_RESTART | signals[i].flags};
        sigaction(signals[i].number, &action, NULL);
    }
}

bool ss_may_go_on(ss_error *error)
{
    for (int i = 0; received && i < SS_COUNT(signals); i++)
        if (received == signals[i].number) {
            ss_error_set(error, SS_STOPPED, "stopped by %s", signals[i].name);
            return false;
        }
    return true;
}

/* Users set these to narrow their own listings, which could then lack this job. */
static void clear_squeue_filters(void)
{
    static const char *const filters[] = {"SQUEUE_ACCOUNT",   "SQUEUE_LICENSES", "SQUEUE_NAMES",
                                          "SQUEUE_PARTITION", "SQUEUE_QOS",      "SQUEUE_STATES",
                                          "SQUEUE_USERS"};
    for (int i = 0; i < SS_COUNT(filters); i++)
        unsetenv(filters[i]);
}

static double seconds_left_in(const char *job)
{
    FILE *answer = tmpfile();
    if (!answer)
        return NAN;
    const char *const command[] = {"squeue", "--noheader", "--format=%A %L", "--jobs", job, NULL};
    ss_error ignored;
    clear_squeue_filters();
    ss_run_program(command, (const int[]){-1, fileno(answer), -1}, &ignored);
    rewind(answer);
    /* The last task of an array has the number of the whole array, and squeue then lists
     * them all. */
    char id[32], left[32];
    double seconds = NAN;
    while (fscanf(answer, "%31s %31s", id, left) == 2)
        if (strcmp(id, job) == 0)
            seconds = ss_duration_parse(left);
    fclose(answer);
    return seconds;
}

/* squeue knows of a limit that was changed after the job began; the environment does not. */
static double seconds_allowed(void)
{
    const char *job = getenv("SLURM_JOB_ID");
    double left = job ? seconds_left_in(job) : INFINITY;
    if (isnan(left))
        left = strtod(ss_environment("SLURM_JOB_END_TIME", "inf"), NULL) - (double)time(NULL);
    return left - fmin(0.25 * left, 60);
}

/* However slow the start was, a run gets some work done, so that repeating it ends. */
double ss_deadline(double started, double time_limit)
{
    const double least = fmin(time_limit, 0.5), allowed = seconds_allowed(),
                 now = ss_wall_seconds();
    return fmax(now + least, fmin(started + time_limit, now + allowed));
}
