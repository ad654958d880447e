/* Keeps a pulse beating in step with the work done. Once it has said to stop, loops end early, and
 * whoever began the piece of work throws its results away. */
#ifndef SS_UNIT_WATCH_H
#define SS_UNIT_WATCH_H

#include "unit/bundle.h"

typedef struct {
    ss_pulse pulse;
    bool must_finish; /* the work in hand changes state that cannot be put back */
    bool stopped;
    double work; /* since the last beat */
} ss_watch;

/* `work` is about the number of multiplications done. False if the work is to be abandoned. */
static inline bool ss_watch_beat(ss_watch *watch, double work)
{
    watch->work += work + 100;
    if (watch->work > 1e5 && watch->pulse.beat) {
        watch->work = 0;
        watch->stopped |= !watch->pulse.beat(watch->pulse.context) && !watch->must_finish;
    }
    return !watch->stopped;
}

#endif
