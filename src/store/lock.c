#include "store/lock.h"

#include "base/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Unlike realpath, this follows a link to a file that is yet to be made. */
static const char *followed(const char *path, ss_arena *arena)
{
    char target[PATH_MAX] = {0};
    return readlink(path, target, sizeof target - 1) < 0
               ? ss_arena_printf(arena, "%s", path)
               : followed(ss_path_beside(path, target, arena), arena);
}

static const char *lock_path_of(const char *path, ss_arena *arena)
{
    return ss_arena_printf(arena, "%s.lock", path);
}

/* Opens the lock file and locks it, as far as the file system can. */
static bool hold(const char *path, const char *lock_path, int *descriptor, bool *is_new,
                 ss_error *error)
{
    *descriptor = open(lock_path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    *is_new = *descriptor >= 0;
    if (!*is_new && errno == EEXIST)
        *descriptor = open(lock_path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (*descriptor < 0)
        return ss_refuse(error, "cannot write %s: %s", path, strerror(errno));
    SS_SCRATCH(scratch);
    const bool is_locked = flock(*descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    const char *host = is_locked || *is_new ? NULL : ss_lease_holder(lock_path, &scratch);
    if (!is_locked && !host)
        return true;
    close(*descriptor);
    return ss_refuse(error, "%s is being written by another saddlesweep%s%s", path,
                     host ? " on " : "", host ? host : "");
}

static bool take_over(ss_lock *lock, const char *path, int descriptor, ss_arena *arena,
                      ss_error *error)
{
    *lock =
        (ss_lock){path, lock_path_of(path, arena), ss_arena_printf(arena, "%s.unfinished", path),
                  descriptor, .token = ss_unique_number()};
    lock->lease = ss_lease_start(descriptor, lock->token, arena);
    if (lock->lease) {
        unlink(lock->temporary_path); /* A killed run may have left one. */
        return true;
    }
    ss_error_set(error, SS_FAILURE, "cannot write %s: %s", path, strerror(errno));
    unlink(lock->lock_path);
    close(descriptor);
    *lock = (ss_lock){0};
    return false;
}

/* Only whoever made the lock file holds the lock. An abandoned one is removed, so that its holder
 * can tell, should it have been merely paused. */
bool ss_lock_take(ss_lock *lock, const char *path, ss_arena *arena, ss_error *error)
{
    *lock = (ss_lock){0};
    struct stat existing;
    if (stat(path, &existing) == 0 ? !S_ISREG(existing.st_mode) : errno == ELOOP)
        return ss_refuse(error, "cannot write %s: it is not an ordinary file", path);
    path = followed(path, arena);
    const char *lock_path = lock_path_of(path, arena);
    bool is_new;
    for (int descriptor; hold(path, lock_path, &descriptor, &is_new, error);) {
        const bool is_named = ss_path_leads_to(lock_path, descriptor);
        if (is_named && is_new)
            return take_over(lock, path, descriptor, arena, error);
        const int cause = is_named && unlink(lock_path) != 0 ? errno : ENOENT;
        close(descriptor);
        if (cause != ENOENT)
            return ss_refuse(error, "cannot remove %s: %s", lock_path, strerror(cause));
    }
    return false;
}

bool ss_lock_take_new(ss_lock *lock, const char *path, bool overwrite, ss_arena *arena,
                      ss_error *error)
{
    if (!ss_lock_take(lock, path, arena, error))
        return false;
    if (overwrite || access(path, F_OK) != 0)
        return true;
    ss_lock_release(lock);
    return ss_refuse(error, "%s exists; choose another name with -o, or add --overwrite", path);
}

bool ss_lock_is_visible(const char *path, uint64_t token)
{
    SS_SCRATCH(scratch);
    return ss_lease_token_in(lock_path_of(path, &scratch)) == token;
}

/* On an SMB mount the lock itself keeps the file from being read. */
static bool is_held(const ss_lock *lock)
{
    errno = 0;
    return ss_lock_is_visible(lock->path, lock->token) ||
           (errno == EACCES && ss_path_leads_to(lock->lock_path, lock->descriptor));
}

bool ss_lock_publish(const ss_lock *lock, ss_error *error)
{
    if (!is_held(lock))
        return ss_fail(error, "cannot write %s: its lock was removed or taken over", lock->path);
    struct stat old;
    if (stat(lock->path, &old) == 0)
        chmod(lock->temporary_path, (old.st_mode & 0777) | S_IRUSR | S_IWUSR);
    if (!ss_file_sync(lock->temporary_path) || rename(lock->temporary_path, lock->path) != 0)
        return ss_fail(error, "cannot write %s: %s", lock->path, strerror(errno));
    SS_SCRATCH(scratch);
    ss_file_sync(ss_path_folder(lock->path, &scratch)); /* Not every file system can. */
    return true;
}

void ss_lock_release(ss_lock *lock)
{
    if (!lock->path)
        return;
    ss_lease_end(lock->lease);
    if (is_held(lock)) {
        unlink(lock->temporary_path);
        unlink(lock->lock_path);
    }
    close(lock->descriptor);
    *lock = (ss_lock){0};
}
