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

/* The last holder removes the lock file, perhaps between our opening and locking it. */
static bool still_names(const char *path, int descriptor)
{
    struct stat named, held;
    return stat(path, &named) == 0 && fstat(descriptor, &held) == 0 && named.st_ino == held.st_ino;
}

static bool hold(const char *path, const char *lock_path, int *descriptor, ss_error *error)
{
    *descriptor = open(lock_path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    bool made_it = *descriptor >= 0;
    if (!made_it && errno == EEXIST)
        *descriptor = open(lock_path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (*descriptor < 0)
        return ss_refuse(error, "cannot write %s: %s", path, strerror(errno));
    int cause = flock(*descriptor, LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
    /* Where locks do not work, as on some Lustre mounts, having made the file is the lock. */
    if (cause == 0 || (cause != EWOULDBLOCK && made_it))
        return true;
    close(*descriptor);
    if (cause == EWOULDBLOCK)
        return ss_refuse(error, "%s is being written by another saddlesweep", path);
    return ss_refuse(error, "%s may be being written by another saddlesweep; if not, remove %s",
                     path, lock_path);
}

bool ss_lock_take(ss_lock *lock, const char *path, ss_arena *arena, ss_error *error)
{
    *lock = (ss_lock){0};
    struct stat existing;
    if (stat(path, &existing) == 0 ? !S_ISREG(existing.st_mode) : errno == ELOOP)
        return ss_refuse(error, "cannot write %s: it is not an ordinary file", path);
    path = followed(path, arena);
    const char *lock_path = lock_path_of(path, arena);
    for (int descriptor; hold(path, lock_path, &descriptor, error); close(descriptor)) {
        if (still_names(lock_path, descriptor)) {
            const char *draft_path = ss_arena_printf(arena, "%s.unfinished", path);
            unlink(draft_path); /* A killed run may have left one. */
            *lock = (ss_lock){path, lock_path, draft_path, descriptor};
            return true;
        }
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

bool ss_lock_sign(const ss_lock *lock, uint64_t signature)
{
    return pwrite(lock->descriptor, &signature, sizeof signature, 0) == sizeof signature &&
           fdatasync(lock->descriptor) == 0;
}

bool ss_lock_is_signed(const char *path, uint64_t signature)
{
    SS_SCRATCH(scratch);
    size_t size;
    ss_error ignored;
    const char *found =
        ss_file_read(lock_path_of(path, &scratch), sizeof signature, &size, &scratch, &ignored);
    return found && size == sizeof signature && memcmp(found, &signature, size) == 0;
}

bool ss_lock_publish(const ss_lock *lock, ss_error *error)
{
    struct stat old;
    if (stat(lock->path, &old) == 0)
        chmod(lock->draft_path, (old.st_mode & 0777) | S_IRUSR | S_IWUSR);
    if (!ss_file_sync(lock->draft_path) || rename(lock->draft_path, lock->path) != 0)
        return ss_fail(error, "cannot write %s: %s", lock->path, strerror(errno));
    SS_SCRATCH(scratch);
    ss_file_sync(ss_path_folder(lock->path, &scratch)); /* Not every file system can. */
    return true;
}

void ss_lock_release(ss_lock *lock)
{
    if (!lock->path)
        return;
    unlink(lock->draft_path);
    unlink(lock->lock_path);
    close(lock->descriptor);
    *lock = (ss_lock){0};
}
