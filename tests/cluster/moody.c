/* Gradient descent ascent that dawdles, counts, fails or crashes as the environment says. None of
 * that changes its results, so a disturbed run can be compared with a calm one. */
#include <saddlesweep/algorithm.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <threads.h>
#include <unistd.h>

static pid_t rank;

__attribute__((constructor)) static void remember_rank(void)
{
    rank = getpid();
}

/* `run` first tests a plug-in in a child process, whose updates are none of the sweep's. */
static const char *mood(const char *name)
{
    const char *text = getenv(name);
    return text && getpid() == rank ? text : NULL;
}

static double setting(const char *name, double fallback)
{
    const char *text = mood(name);
    return text ? strtod(text, NULL) : fallback;
}

static void nap(double seconds)
{
    if (seconds > 0)
        thrd_sleep(&(struct timespec){.tv_nsec = (long)(1e9 * seconds)}, NULL);
}

static void count_update(const char *path)
{
    FILE *log = path ? fopen(path, "a") : NULL;
    if (log) {
        fputc('.', log);
        fclose(log);
    }
}

static void crash(const char *how)
{
    if (strcmp(how, "exit") == 0)
        exit(0);
    if (strcmp(how, "abort") == 0)
        abort();
    *(volatile char *)"a constant" = 0;
}

static void update(ss_run *run)
{
    ss_vector *v = run->iterate;
    ss_average_and_move(run);
    if (run->n == setting("MOODY_FAIL_AT_N", 0))
        ss_row_gradient(run, v, v, -1);
    nap(setting("MOODY_NAP", 0));
    count_update(mood("MOODY_LOG"));
    if ((double)run->t == setting("MOODY_STOP_AT", 0))
        raise(SIGUSR1);
    const char *how = mood("MOODY_CRASH");
    for (int lane = 0; how && lane < SS_WIDTH; lane++)
        if (v->at[0][lane] > setting("MOODY_CRASH_ABOVE", -INFINITY))
            crash(how);
}

const ss_algorithm SS_EXPORT = {.name = "moody", .help = "for tests", .update = update};
