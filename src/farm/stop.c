#include "farm/stop.h"

#include "base/arena.h"

#include <signal.h>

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
