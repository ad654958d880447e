/* One writer for each file. MPI-IO takes no lock, and one on the file itself would keep readers
 * out, so the lock is on PATH.lock. It ends with its process, however that ends. Other nodes learn
 * of it through a lease. */
#ifndef SS_STORE_LOCK_H
#define SS_STORE_LOCK_H

#include "store/lease.h"

typedef struct {
    const char *path; /* of the file, with symbolic links followed */
    const char *lock_path;
    const char *temporary_path; /* where a new file is built before it takes the place of `path` */
    int descriptor;
    uint64_t token;
    ss_lease *lease;
} ss_lock;

/* Refuses a file that another process holds, and a folder that cannot be written. */
bool ss_lock_take(ss_lock *lock, const char *path, ss_arena *arena, ss_error *error);

/* The same for a command that cannot continue a file, and so refuses one that exists. */
bool ss_lock_take_new(ss_lock *lock, const char *path, bool overwrite, ss_arena *arena,
                      ss_error *error);

/* By the token, a process on another node can tell whether `path` leads to the locked file there
 * too, and not to a disk of that node's own. */
bool ss_lock_is_visible(const char *path, uint64_t token);

/* Makes the temporary file durable, and then makes it the file in one step. */
bool ss_lock_publish(const ss_lock *lock, ss_error *error);

/* Also removes a temporary file that was not published. Does nothing to a lock of {0} or one not
 * taken. */
void ss_lock_release(ss_lock *lock);

#endif
