#include "catalog/plugin.h"

#include "base/cpu.h"
#include "base/paths.h"
#include "base/process.h"
#include "catalog/plugin_cache.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <unistd.h>
#include <xxhash.h>

/* The mistakes that are errors here would otherwise compile, and give wrong numbers. So would a
 * plug-in's own `step` or `gamma` without -Bsymbolic, as the C library's would be called. */
static const char fixed_flags[] =
    "-std=gnu11 -O2 -fPIC -shared -Wl,-Bsymbolic -Werror=return-type "
    "-Werror=implicit-function-declaration -Werror=incompatible-pointer-types "
    "-Werror=int-conversion -DSS_IS_STRICT=ss_plugin_is_strict";

typedef struct {
    const char *path, *source;
    bool is_generated;    /* `path` then only names it in messages */
    const char *compiler; /* and its own flags, separated by spaces */
    const char *headers;  /* include/saddlesweep */
    uint64_t hash;        /* of all that goes into the objects */
    ss_progress progress;
    ss_arena *arena;
} build;

/* The making of the object for one CPU path. */
typedef struct {
    const char *object;
    char *temporary; /* its name until it is whole; NULL if no compiler was started */
    int log;
    ss_process compiler;
} compilation;

static uint64_t hash_more(uint64_t hash, const char *text)
{
    return XXH3_64bits_withSeed(text, strlen(text), hash);
}

static bool hash_inputs(build *b, ss_error *error)
{
    struct utsname system = {0};
    uname(&system);
    const uint64_t seed =
        hash_more(hash_more(hash_more(0, system.machine), b->compiler), b->source);
    DIR *folder = opendir(b->headers);
    if (!folder)
        return ss_fail(error, "cannot read %s: %s", b->headers, strerror(errno));
    b->hash = seed; /* does not depend on the order of the listing */
    const char *text = "";
    for (const struct dirent *file; text && (file = readdir(folder));) {
        const char *suffix = strrchr(file->d_name, '.');
        if (*file->d_name == '.' || !suffix || strcmp(suffix, ".h") != 0)
            continue;
        size_t size;
        const char *path = ss_arena_printf(b->arena, "%s/%s", b->headers, file->d_name);
        text = ss_file_read(path, 1 << 20, &size, b->arena, error);
        b->hash += text ? hash_more(seed, text) : 0;
    }
    closedir(folder);
    return text;
}

static char *command_for(const build *b, ss_cpu_path cpu)
{
    return ss_arena_printf(b->arena, "%s %s %s", b->compiler, fixed_flags, ss_cpu_flags(cpu));
}

static const char *object_in(const build *b, const char *folder, ss_cpu_path cpu)
{
    return ss_arena_printf(b->arena, "%s/%016" PRIx64 "-%s.so", folder,
                           hash_more(b->hash, command_for(b, cpu)), ss_cpu_name(cpu));
}

static const char *const *compiler_arguments(const build *b, ss_cpu_path cpu, const char *path,
                                             const char *output)
{
    /* After "./", no file name looks like an option. Without one, the source is on stdin. */
    const char *input = !path                 ? "-"
                        : strchr("-@", *path) ? ss_arena_printf(b->arena, "./%s", path)
                                              : path;
    const char *include = ss_path_folder(b->headers, b->arena);
    const char *rest[] = {"-I", include, "-x", "c", input, "-o", output, "-lm", NULL};
    char *command = command_for(b, cpu), *state;
    const char **words = SS_NEW(b->arena, const char *, strlen(command) + SS_COUNT(rest)),
               **end = words;
    while ((*end = strtok_r(end == words ? command : NULL, " \t", &state)))
        end++;
    memcpy(end, rest, sizeof rest);
    return words;
}

static bool compiles_an_empty_file(const build *b, const compilation *c)
{
    ss_error ignored;
    const int log = memfd_create("compiler", MFD_CLOEXEC);
    const int status = ss_run_program(compiler_arguments(b, ss_cpu(), "/dev/null", c->temporary),
                                      (int[]){-1, log, log}, &ignored);
    close(log);
    return status == 0;
}

static bool refuse_with_log(const build *b, const compilation *c, ss_error *error)
{
    char text[sizeof error->message - 500] = {0};
    const bool is_cut = pread(c->log, text, sizeof text - 1, 0) == sizeof text - 1;
    char *last_break = strrchr(text, '\n');
    if (last_break && (is_cut || !last_break[1]))
        *last_break = '\0';
    if (!compiles_an_empty_file(b, c))
        return ss_fail(
            error,
            "the compiler `%s` does not work with GCC's options; set CC to gcc or clang. "
            "It says:\n%s",
            b->compiler, text);
    if (b->is_generated)
        return ss_fail(error,
                       "`%s` failed on %s. Unless it ran out of memory or disk, that is a "
                       "fault in saddlesweep",
                       b->compiler, b->path);
    return ss_refuse(error, "%s does not compile:\n%s%s", b->path, text, is_cut ? "\n..." : "");
}

static bool start(const build *b, const char *folder, ss_cpu_path cpu, compilation *c,
                  ss_error *error)
{
    c->object = object_in(b, folder, cpu);
    char *temporary = ss_arena_printf(b->arena, "%s.XXXXXX", c->object);
    const int file = mkstemp(temporary);
    if (file < 0)
        return ss_fail(error, "cannot write in %s: %s", folder, strerror(errno));
    close(file);
    const int input = memfd_create("source", MFD_CLOEXEC);
    const ssize_t size = (ssize_t)strlen(b->source);
    /* A part of the source might compile too, and would be cached for the whole. */
    if (b->is_generated && pwrite(input, b->source, size, 0) != size) {
        close(input);
        unlink(temporary);
        return ss_fail(error, "cannot hand %s to the compiler", b->path);
    }
    c->temporary = temporary;
    c->log = memfd_create("compiler", MFD_CLOEXEC);
    c->compiler =
        ss_process_start(compiler_arguments(b, cpu, b->is_generated ? NULL : b->path, temporary),
                         (int[]){input, c->log, c->log});
    close(input);
    return true;
}

static bool finish(const build *b, const compilation *c, ss_error *error)
{
    const int status = ss_process_wait(c->compiler, error);
    if (status > 0)
        refuse_with_log(b, c, error);
    if (status < 0)
        ss_error_prefix(
            error,
            "a plug-in or a typed text needs a C compiler, which CC may name, unless `check` "
            "has compiled it on another node: ");
    close(c->log);
    if (b->is_generated)
        return status == 0;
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
    ss_cpu_reset_arithmetic();
    return handle;
}

/* Compute nodes often have no compiler, and another CPU than the login node. So a cache that they
 * share gets the other CPU paths too, compiled side by side with this one. */
static void *build_in(const build *b, const char *folder, bool for_all_paths, ss_error *error)
{
    compilation all[SS_CPU_PATHS] = {0}, *own = &all[ss_cpu()];
    if (!start(b, folder, ss_cpu(), own, error))
        return NULL;
    ss_error ignored; /* A request to stop is met at the first cell. */
    ss_progress_tell(b->progress, ss_arena_printf(b->arena, "compiling %s", b->path), NAN,
                     &ignored);
    for (ss_cpu_path cpu = 0; for_all_paths && cpu < SS_CPU_PATHS; cpu++)
        if (cpu != ss_cpu() && ss_cpu_flags(cpu) && !ss_plugin_is_cached(object_in(b, folder, cpu)))
            start(b, folder, cpu, &all[cpu], &ignored);
    void *handle = finish(b, own, error) ? load(b, own->temporary, error) : NULL;
    for (const compilation *c = all; c < all + SS_CPU_PATHS; c++) {
        if (!c->temporary)
            continue;
        if ((c == own || finish(b, c, &ignored)) && handle)
            ss_plugin_cache(c->temporary, c->object);
        unlink(c->temporary);
    }
    return handle;
}

/* An object that is whole but does not load here may serve other nodes, so this node makes its own
 * in the next cache. Should that fail, the error is why the first did not load. */
static void *find_or_build(const build *b, bool for_all_paths, ss_error *error)
{
    const char *home = ss_plugin_home_cache(b->arena);
    const char *shared = home ? object_in(b, home, ss_cpu()) : NULL;
    const bool is_shared = shared && ss_plugin_is_cached(shared);
    ss_error_set(error, SS_FAILURE, "no folder to compile %s in; set XDG_CACHE_HOME to one",
                 b->path);
    void *handle = is_shared ? load(b, shared, error) : NULL;
    const char *temporary = handle ? NULL : ss_plugin_temporary_cache(b->arena);
    if (temporary && ss_plugin_is_cached(object_in(b, temporary, ss_cpu())))
        handle = load(b, object_in(b, temporary, ss_cpu()), error);
    if (!handle && home && !is_shared)
        handle = build_in(b, home, for_all_paths, error);
    /* A home folder may be read-only, over its quota, or closed to programs. */
    if (!handle && temporary)
        handle = build_in(b, temporary, false, is_shared ? &(ss_error){0} : error);
    return handle;
}

/* A file that includes none of our headers has no test, and is refused later for all it lacks. */
static bool check_arithmetic(const build *b, void *handle, ss_error *error)
{
    bool (*is_strict)(void) = (bool (*)(void))dlsym(handle, "ss_plugin_is_strict");
    return !is_strict || is_strict() ||
           ss_refuse(error,
                     "%s would give wrong numbers, as `%s` did not keep to IEEE arithmetic; remove "
                     "any pragma for fast math, or set CC to gcc or clang",
                     b->path, b->compiler);
}

void *ss_plugin_build(const char *path, const char *source, ss_progress progress, ss_error *error)
{
    SS_SCRATCH(arena);
    const char *paths = ss_environment("SADDLESWEEP_PLUGIN_PATHS", "all");
    if (strcmp(paths, "all") != 0 && strcmp(paths, "own") != 0) {
        ss_error_set(error, SS_BAD_INPUT, "SADDLESWEEP_PLUGIN_PATHS must be all or own, not '%s'",
                     paths);
        return NULL;
    }
    build b = {path ? path : "the code of the typed text",
               source,
               !path,
               ss_environment("CC", "cc"),
               .progress = progress,
               .arena = &arena};
    b.headers = ss_path_installed("include/saddlesweep", &arena, error);
    if (!b.headers || !hash_inputs(&b, error))
        return NULL;
    void *handle = find_or_build(&b, strcmp(paths, "all") == 0, error);
    return handle && check_arithmetic(&b, handle, error) ? handle : NULL;
}
