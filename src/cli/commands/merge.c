#include "cli/command.h"
#include "store/prepare.h"
#include "store/result.h"

#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

static const ss_option options[] = {
    {.name = "output", .value = "OUT.h5", .help = "the file to make", .letter = 'o'},
    {.name = "overwrite", .help = "replace that file if it exists; it may be one of the inputs"},
    {0},
};

/* All the inputs are open at once, and a job array can have more than the usual soft limit. */
static void allow_many_open_files(void)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
}

static bool say_what_is_left(const char *path, ss_error *error)
{
    ss_result *result = ss_result_open(path, error);
    if (!result)
        return false;
    if (result->holding || memchr(result->weak_is_stale, true, ss_grid_cells(result->grid)))
        fprintf(stderr, "%s lacks %s; `saddlesweep run SWEEP -o %s` adds them\n", path,
                result->holding ? "some measures of some units" : "the weak measures", path);
    ss_result_close(result);
    return true;
}

static bool merge(const ss_arguments *arguments, ss_arena *arena, ss_error *error)
{
    const char *path = ss_option_text(arguments, "output");
    if (!path)
        return ss_refuse(error, "merge needs a file to make, as in -o merged.h5");
    ss_lock lock;
    if (!ss_lock_take_new(&lock, path, ss_option_text(arguments, "overwrite"), arena, error))
        return false;
    allow_many_open_files();
    bool merged =
        ss_store_merge(&lock, arguments->operands, ss_name_count(arguments->operands), error);
    ss_lock_release(&lock);
    return merged && say_what_is_left(path, error);
}

const ss_command ss_merge_command = {
    .name = "merge",
    .operands = "A.h5 B.h5... -o OUT.h5",
    .may_have_several = true,
    .summary = "Make one result file from several runs of one experiment",
    .details =
        "The files may differ in seeds, n, axis values and algorithms. The weak measures need "
        "all\nthe seeds together, so follow with `saddlesweep run SWEEP -o OUT.h5`, which "
        "fills them in.",
    .options = {options},
    .run = merge,
};
