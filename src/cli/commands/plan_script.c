/* The job script of `plan --sbatch`: jobs/sweep.sh, with its requests and arguments filled in. */
#include "cli/commands/plan.h"

#include "base/paths.h"
#include "cli/options/sweep.h"
#include "cli/report/escape.h"
#include "farm/duration.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const passed_to_slurm[] = {"account", "partition"};

/* In jobs/sweep.sh, the line that follows the requests. */
static const char BODY_START[] = "\nset -u\n";

static bool is_plain(const char *text)
{
    SS_SCRATCH(scratch);
    return ss_shell_word(text, &scratch) == text;
}

bool ss_check_script_options(const ss_arguments *arguments, ss_error *error)
{
    for (int i = 0; i < SS_COUNT(passed_to_slurm); i++) {
        const char *value = ss_option_text(arguments, passed_to_slurm[i]);
        if (value && !is_plain(value))
            return ss_refuse(error, "--%s takes a name without spaces or quotes, not '%s'",
                             passed_to_slurm[i], value);
    }
    return true;
}

static void print_requests(const ss_arguments *arguments, ss_job_size size, ss_arena *arena)
{
    const char *name = ss_path_name(ss_output_path(arguments, arena));
    puts("#!/bin/bash");
    printf("#SBATCH --job-name=%s\n", is_plain(name) ? name : "saddlesweep");
    for (int i = 0; i < SS_COUNT(passed_to_slurm); i++)
        if (ss_option_text(arguments, passed_to_slurm[i]))
            printf("#SBATCH --%s=%s\n", passed_to_slurm[i],
                   ss_option_text(arguments, passed_to_slurm[i]));
    printf("#SBATCH --ntasks=%d\n", size.ranks);
    printf("#SBATCH --mem-per-cpu=%.0fM\n", ceil(size.bytes_per_rank / 0x1p20));
    printf("#SBATCH --time=%s\n", ss_duration_for_slurm(size.seconds, arena));
    /* A short job would get the signal almost at once; the run watches the time limit anyway. */
    if (size.seconds >= 600)
        puts("#SBATCH --signal=B:USR1@120");
    puts("#SBATCH --requeue\n#SBATCH --open-mode=append\n");
}

static void print_arguments(const ss_arguments *arguments, ss_arena *arena)
{
    printf("set -- --output=%s", ss_shell_word(ss_output_path(arguments, arena), arena));
    for (const char **override = ss_option_texts(arguments, "set", arena); *override; override++)
        printf(" --set %s", ss_shell_word(*override, arena));
    const char *sweep = arguments->operands[0];
    printf(" %s%s\n", *sweep == '-' ? "./" : "", ss_shell_word(sweep, arena));
}

bool ss_print_script(const ss_arguments *arguments, ss_job_size size, ss_error *error)
{
    SS_SCRATCH(scratch);
    size_t length;
    const char *path = ss_path_installed("jobs/sweep.sh", &scratch, error);
    const char *script = path ? ss_file_read(path, 1 << 20, &length, &scratch, error) : NULL;
    if (!script)
        return false;
    const char *body = strstr(script, BODY_START);
    if (!body)
        return ss_fail(error, "%s has lost its line `set -u`, where the copy should start", path);
    char program[PATH_MAX], folder[PATH_MAX];
    if (!realpath("/proc/self/exe", program) || !realpath(".", folder))
        return ss_fail(error, "cannot find the program or the current folder: %s", strerror(errno));

    print_requests(arguments, size, &scratch);
    printf("SADDLESWEEP=%s\n", ss_shell_word(program, &scratch));
    printf("cd %s || exit\n", ss_shell_word(folder, &scratch));
    print_arguments(arguments, &scratch);
    fputs(body, stdout);
    return true;
}
