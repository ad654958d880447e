/* Other programs. */
#ifndef SS_BASE_PROCESS_H
#define SS_BASE_PROCESS_H

#include "base/error.h"

#include <sys/types.h>

/* Runs a program from PATH, with no shell, and waits for it. `arguments` ends with NULL. `streams`
 * are the descriptors that become its input, output and error; -1 leaves it ours. Returns its exit
 * status, or -1 with an error if it could not be started or was killed. */
int ss_run_program(const char *const *arguments, const int streams[3], ss_error *error);

/* Its two halves, for running several at once. A failure to start is reported by the second. */
typedef struct {
    const char *name;
    pid_t id;
    int cause; /* an errno */
} ss_process;

ss_process ss_process_start(const char *const *arguments, const int streams[3]);
int ss_process_wait(ss_process child, ss_error *error);

#endif
