#include "base/process.h"

#include <errno.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

ss_process ss_process_start(const char *const *arguments, const int streams[3])
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3; i++)
        if (streams[i] >= 0)
            posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    ss_process child = {.name = *arguments};
    child.cause =
        posix_spawnp(&child.id, *arguments, &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return child;
}

int ss_process_wait(ss_process child, ss_error *error)
{
    int status = 0;
    if (!child.cause && TEMP_FAILURE_RETRY(waitpid(child.id, &status, 0)) < 0)
        child.cause = errno;
    if (child.cause)
        ss_error_set(error, SS_FAILURE, "cannot run %s: %s", child.name, strerror(child.cause));
    else if (WIFSIGNALED(status))
        ss_error_set(error, SS_FAILURE, "%s was ended: %s", child.name,
                     strsignal(WTERMSIG(status)));
    else
        return WEXITSTATUS(status);
    return -1;
}

int ss_run_program(const char *const *arguments, const int streams[3], ss_error *error)
{
    return ss_process_wait(ss_process_start(arguments, streams), error);
}
