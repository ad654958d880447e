#include "catalog/plugin.h"

#include "base/cpu.h"
#include "base/paths.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>
#include <xxhash.h>

/* The mistakes that are errors here would otherwise compile, and give wrong numbers. So would a
 * plug-in's own `step` or `gamma` without -Bsymbolic, as the C library's would be called. */
static const char fixed_flags[] =
    "-std=gnu11 -O2 -fPIC -shared -Wl,-Bsymbolic -Werror=return-type "
    "-Werror=implicit-function-declaration -Werror=incompatible-pointer-types "
    "-Werror=int-conversion";

typedef struct {
    const char *path, *source;
    const char *command; /* the compiler and its flags, separated by spaces */
    const char *headers; /* include/saddlesweep */
    const char *name;    /* of the shared object in a cache */
    ss_arena *arena;
} build;

static const char *variable(const char *name, const char *fallback)
{
    const char *value = getenv(name);
    return value && value[strspn(value, " \t")] ? value : fallback;
}

static uint64_t hash_more(uint64_t hash, const char *text)
{
    return XXH3_64bits_withSeed(text, strlen(text), hash);
}

/* The name is a hash of all that goes into the object. */
static bool name_object(build *b, ss_error *error)
{
    struct utsname system = {0};
    uname(&system);
    const uint64_t seed = hash_more(hash_more(hash_more(0, system.machine), b->command), b->source);
    DIR *folder = opendir(b->headers);
    if (!folder)
        return ss_fail(error, "cannot read %s: %s", b->headers, strerror(errno));
    uint64_t sum = seed; /* does not depend on the order of the listing */
    const char *text = "";
    for (const struct dirent *file; text && (file = readdir(folder));) {
        const char *suffix = strrchr(file->d_name, '.');
        if (*file->d_name == '.' || !suffix || strcmp(suffix, ".h") != 0)
            continue;
        size_t size;
        const char *path = ss_arena_printf(b->arena, "%s/%s", b->headers, file->d_name);
        text = ss_file_read(path, 1 << 20, &size, b->arena, error);
        sum += text ? hash_more(seed, text) : 0;
    }
    closedir(folder);
    b->name = ss_arena_printf(b->arena, "%016" PRIx64 "-%s.so", sum, ss_cpu_name(ss_cpu()));
    return text;
}

/* Each is NULL where it cannot be had. Code is loaded from them, so one in a shared place such as
 * /tmp must be this user's alone. */
static const char *home_cache(ss_arena *arena)
{
    const char *home = variable("HOME", NULL);
    const char *base =
        variable("XDG_CACHE_HOME", home ? ss_arena_printf(arena, "%s/.cache", home) : NULL);
    if (!base || !ss_make_folders(base))
        return NULL;
    const char *folder = ss_arena_printf(arena, "%s/saddlesweep", base);
    return mkdir(folder, 0700) == 0 || errno == EEXIST ? folder : NULL;
}

static const char *temporary_cache(ss_arena *arena)
{
    const char *folder =
        ss_arena_printf(arena, "%s/saddlesweep-%u", variable("TMPDIR", "/tmp"), geteuid());
    struct stat found;
    mkdir(folder, 0700);
    const bool is_ours = lstat(folder, &found) == 0 && S_ISDIR(found.st_mode) &&
                         found.st_uid == geteuid() && !(found.st_mode & 022);
    return is_ours ? folder : NULL;
}

static const char *const *compiler_arguments(const build *b, const char *object)
{
    /* After "./", no file name looks like an option. */
    const char *input =
        strchr("-@", *b->path) ? ss_arena_printf(b->arena, "./%s", b->path) : b->path;
    const char *rest[] = {
        "-I", ss_path_folder(b->headers, b->arena), "-x", "c", input, "-o", object, "-lm", NULL};
    const char **words = SS_NEW(b->arena, const char *, strlen(b->command) + SS_COUNT(rest)),
               **end = words;
    char *command = ss_arena_printf(b->arena, "%s", b->command), *state;
    while ((*end = strtok_r(end == words ? command : NULL, " \t", &state)))
        end++;
    memcpy(end, rest, sizeof rest);
    return words;
}

static bool refuse_with_log(const build *b, int log, ss_error *error)
{
    char text[sizeof error->message - 500] = {0};
    const bool is_cut = pread(log, text, sizeof text - 1, 0) == sizeof text - 1;
    char *last_break = strrchr(text, '\n');
    if (last_break && (is_cut || !last_break[1]))
        *last_break = '\0';
    return ss_refuse(error, "%s does not compile:\n%s%s", b->path, text, is_cut ? "\n..." : "");
}

static bool compile(const build *b, const char *object, ss_error *error)
{
    const int log = memfd_create("compiler", MFD_CLOEXEC);
    if (log < 0)
        return ss_fail(error, "cannot run the compiler: %s", strerror(errno));
    const int status = ss_run_program(compiler_arguments(b, object), (int[]){-1, log, log}, error);
    if (status > 0)
        refuse_with_log(b, log, error);
    if (status < 0)
        ss_error_prefix(error, "a plug-in needs a C compiler, which CC may name: ");
    close(log);
    const char *now = status == 0 ? ss_plugin_source(b->path, b->arena, error) : NULL;
    return now && (strcmp(now, b->source) == 0 ||
                   ss_refuse(error, "%s changed while it was compiled; run again", b->path));
}

static void *load(const build *b, const char *object, ss_error *error)
{
    void *handle = dlopen(object, RTLD_NOW | RTLD_LOCAL);
    const char *cause = handle ? NULL : dlerror();
    const char *symbol = cause ? strstr(cause, "undefined symbol") : NULL;
    if (cause)
        ss_error_set(error, symbol ? SS_BAD_INPUT : SS_FAILURE, "cannot load %s: %s", b->path,
                     symbol ? symbol : cause);
    return handle;
}

/* The object gets its name only once it is whole and loads. It never replaces one that another job
 * made meanwhile, which over NFS would take the code from under that job. */
static void *build_in(const build *b, const char *folder, ss_error *error)
{
    const char *object = ss_arena_printf(b->arena, "%s/%s", folder, b->name);
    char *draft = ss_arena_printf(b->arena, "%s.XXXXXX", object);
    int file = mkstemp(draft);
    if (file < 0) {
        ss_error_set(error, SS_FAILURE, "cannot write in %s: %s", folder, strerror(errno));
        return NULL;
    }
    close(file);
    void *handle = compile(b, draft, error) ? load(b, draft, error) : NULL;
    if (handle && ss_file_sync(draft) && link(draft, object) != 0 && errno != EEXIST)
        rename(draft, object);
    unlink(draft);
    return handle;
}

static void *find_in(const build *b, const char *folder)
{
    const char *object = ss_arena_printf(b->arena, "%s/%s", folder, b->name);
    if (access(object, F_OK) != 0)
        return NULL;
    void *handle = dlopen(object, RTLD_NOW | RTLD_LOCAL);
    if (!handle)
        unlink(object); /* damaged, or made for a newer C library */
    return handle;
}

void *ss_plugin_build(const char *path, const char *source, ss_error *error)
{
    SS_SCRATCH(arena);
    build b = {path, source, .arena = &arena};
    b.command = ss_arena_printf(&arena, "%s %s %s", variable("CC", "cc"), fixed_flags,
                                ss_cpu_flags(ss_cpu()));
    b.headers = ss_path_installed("include/saddlesweep", &arena, error);
    if (!b.headers || !name_object(&b, error))
        return NULL;
    const char *home = home_cache(&arena);
    void *handle = home ? find_in(&b, home) : NULL;
    const char *temporary = handle ? NULL : temporary_cache(&arena);
    if (temporary)
        handle = find_in(&b, temporary);
    ss_error_set(error, SS_FAILURE, "no folder to compile %s in; set XDG_CACHE_HOME to one", path);
    if (!handle && home)
        handle = build_in(&b, home, error);
    /* A home folder may be read-only, over its quota, or closed to programs. */
    if (!handle && temporary)
        handle = build_in(&b, temporary, error);
    return handle;
}
