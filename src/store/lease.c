#include "store/lease.h"

#include "base/clock.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* In seconds. A file without a name in it is at most a moment old, if it has a holder at all. */
enum { RENEW_EVERY = 1, LAPSES_AFTER = 10, NAMELESS_LAPSES_AFTER = 1 };

typedef struct {
    char host[65];
    int process;
    uint64_t token, renewals;
} record;

struct ss_lease {
    record record;
    int descriptor;
    pthread_t thread;
    sem_t ended;
};

/* All zeros if there is none. Opening the file afresh is what makes a network file system show
 * another node's writes. */
static record record_in(const char *path)
{
    record found = {0};
    FILE *file = fopen(path, "re");
    if (!file)
        return found;
    int fields = fscanf(file, "%" SCNx64 " %" SCNu64 " %d %64[^\n]", &found.token, &found.renewals,
                        &found.process, found.host);
    fclose(file);
    return fields == 4 ? found : (record){0};
}

static bool renew(ss_lease *lease)
{
    record *own = &lease->record;
    char line[160];
    int size = snprintf(line, sizeof line, "%016" PRIx64 " %012" PRIu64 " %d %s\n", own->token,
                        ++own->renewals, own->process, own->host);
    return pwrite(lease->descriptor, line, size, 0) == size && fdatasync(lease->descriptor) == 0;
}

static void *keep_renewing(void *context)
{
    ss_lease *lease = context;
    for (;;) {
        struct timespec next;
        clock_gettime(CLOCK_REALTIME, &next);
        next.tv_sec += RENEW_EVERY;
        if (sem_timedwait(&lease->ended, &next) == 0)
            return NULL;
        renew(lease);
    }
}

ss_lease *ss_lease_start(int descriptor, uint64_t token, ss_arena *arena)
{
    ss_lease *lease = SS_NEW(arena, ss_lease, 1);
    *lease = (ss_lease){{.process = getpid(), .token = token}, .descriptor = descriptor};
    gethostname(lease->record.host, sizeof lease->record.host - 1);
    if (!renew(lease))
        return NULL;
    sem_init(&lease->ended, 0, 0);
    int cause = pthread_create(&lease->thread, NULL, keep_renewing, lease);
    errno = cause;
    return cause ? NULL : lease;
}

void ss_lease_end(ss_lease *lease)
{
    sem_post(&lease->ended);
    pthread_join(lease->thread, NULL);
    sem_destroy(&lease->ended);
}

uint64_t ss_lease_token_in(const char *path)
{
    return record_in(path).token;
}

static bool has_died_on_this_node(const record *holder)
{
    char host[sizeof holder->host] = "";
    gethostname(host, sizeof host - 1);
    return strcmp(holder->host, host) == 0 && kill(holder->process, 0) != 0 && errno == ESRCH;
}

const char *ss_lease_holder(const char *path, ss_arena *arena)
{
    const record first = record_in(path);
    const double lapse = ss_wall_seconds() + (*first.host ? LAPSES_AFTER : NAMELESS_LAPSES_AFTER);
    while (!has_died_on_this_node(&first) && access(path, F_OK) == 0 && ss_wall_seconds() < lapse) {
        nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
        const record now = record_in(path);
        if (*now.host && (now.token != first.token || now.renewals != first.renewals))
            return ss_arena_printf(arena, "%s", now.host);
    }
    return NULL;
}
