/* Lets long work at start-up say how far it is, and be stopped. */
#ifndef SS_BASE_PROGRESS_H
#define SS_BASE_PROGRESS_H

#include "base/error.h"

/* Called every few milliseconds, with a phrase such as "creating the result file" and a share from
 * 0 to 1; or once, with NaN, before a wait of unknown length. Returning false stops the work, with
 * SS_STOPPED and nothing lost. `tell` may be NULL. */
typedef struct {
    bool (*tell)(void *context, const char *doing, double share);
    void *context;
} ss_progress;

static inline bool ss_progress_tell(ss_progress progress, const char *doing, double share,
                                    ss_error *error)
{
    if (!progress.tell || progress.tell(progress.context, doing, share))
        return true;
    ss_error_set(error, SS_STOPPED, "stopped while %s; nothing is lost", doing);
    return false;
}

#endif
