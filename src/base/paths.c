#include "base/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

const char *ss_path_folder(const char *path, ss_arena *arena)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return ".";
    return slash == path ? "/" : ss_arena_printf(arena, "%.*s", (int)(slash - path), path);
}

const char *ss_path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *ss_path_beside(const char *file, const char *path, ss_arena *arena)
{
    const int folder_length = *path == '/' ? 0 : (int)(ss_path_name(file) - file);
    return ss_arena_printf(arena, "%.*s%s", folder_length, file, path);
}

const char *ss_path_installed(const char *name, ss_arena *arena, ss_error *error)
{
    char program[PATH_MAX];
    if (!realpath("/proc/self/exe", program)) {
        ss_error_set(error, SS_FAILURE, "cannot tell where this program is: %s", strerror(errno));
        return NULL;
    }
    const char *prefix = ss_path_folder(ss_path_folder(program, arena), arena);
    const char *places[] = {ss_arena_printf(arena, "%s/share/saddlesweep/%s", prefix, name),
                            ss_arena_printf(arena, "%s/%s", prefix, name)};
    for (int i = 0; i < SS_COUNT(places); i++)
        if (access(places[i], R_OK) == 0)
            return places[i];
    ss_error_set(error, SS_FAILURE,
                 "found neither %s nor %s; run the program where it was built or installed",
                 places[0], places[1]);
    return NULL;
}

const char *ss_environment(const char *name, const char *fallback)
{
    const char *value = getenv(name);
    return value && value[strspn(value, " \t")] ? value : fallback;
}

static bool are_one(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool ss_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && are_one(&first, &second);
}

bool ss_path_leads_to(const char *path, int descriptor)
{
    struct stat named, opened;
    return stat(path, &named) == 0 && fstat(descriptor, &opened) == 0 && are_one(&named, &opened);
}

uint64_t ss_unique_number(void)
{
    uint64_t number;
    return getentropy(&number, sizeof number) == 0 ? number : (uint64_t)getpid();
}

bool ss_make_folders(const char *path)
{
    if (mkdir(path, 0777) == 0)
        return true;
    struct stat found;
    if (errno == EEXIST)
        return stat(path, &found) == 0 && S_ISDIR(found.st_mode);
    SS_SCRATCH(arena);
    const char *parent = ss_path_folder(path, &arena);
    return errno == ENOENT && strcmp(parent, path) != 0 && ss_make_folders(parent) &&
           (mkdir(path, 0777) == 0 || errno == EEXIST);
}

/* Stops once it is past the limit. A pipe has no size, so for one the room doubles. */
static char *read_all(FILE *file, size_t limit, size_t *size, ss_arena *arena)
{
    struct stat found;
    *size = fstat(fileno(file), &found) == 0 && S_ISREG(found.st_mode) ? found.st_size : 0;
    char *bytes = NULL;
    for (size_t room = *size + 1, used = 0; *size <= limit; room *= 2) {
        char *larger = ss_arena_alloc(arena, room, 1);
        bytes = used ? memcpy(larger, bytes, used) : larger;
        *size = used += fread(bytes + used, 1, room - used, file);
        if (used < room)
            break;
    }
    return bytes;
}

char *ss_file_read(const char *path, size_t limit, size_t *size, ss_arena *arena, ss_error *error)
{
    FILE *file = fopen(path, "rbe");
    char *bytes = file ? read_all(file, limit, size, arena) : NULL;
    const bool read =
        !file || ferror(file)
            ? ss_refuse(error, "cannot read %s: %s", path, strerror(errno))
            : *size <= limit || ss_refuse(error, "%s is past the limit of %zu bytes", path, limit);
    if (file)
        fclose(file);
    return read ? bytes : NULL;
}

char *ss_file_text_if_any(const char *path, ss_arena *arena)
{
    return ss_file_read(path, 1 << 20, &(size_t){0}, arena, &(ss_error){0});
}

bool ss_file_sync(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool synced = fsync(descriptor) == 0;
    return close(descriptor) == 0 && synced;
}
