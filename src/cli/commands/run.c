#include "base/clock.h"
#include "cli/commands/run_progress.h"
#include "cli/options/sweep.h"
#include "cli/report/escape.h"
#include "farm/shared_sweep.h"
#include "farm/stop.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const ss_option run_options[] = {
    {"output", "OUT.h5", "the result file; by default the sweep's base name, here", 'o'},
    {"time-limit", "TIME", "save and stop after 90s, 1h30m, 1-12:00:00, ...", 0},
    {"checkpoint-every", "TIME", "how often a long unit saves its state (10m)", 0},
    {"shard", "I/N", "run every Nth seed; I goes from 0 to N-1, or from 1 to N", 0},
    {"fail-fast", NULL, "stop at the first unit that fails", 0},
    {"overwrite", NULL, "replace the result file instead of continuing it", 0},
    {"quiet", NULL, "print nothing but errors", 'q'},
    {0},
};

static bool read_shard(const char *text, ss_farm_options *options, ss_error *error)
{
    char *slash, *end = NULL;
    long shard = strtol(text, &slash, 10);
    long shards = *slash == '/' ? strtol(slash + 1, &end, 10) : 0;
    if (!isdigit((unsigned char)*text) || shards < 1 || shards > SS_MAX_SEEDS || shard > shards ||
        *end)
        return ss_refuse(error, "--shard takes I/N with I from 0 to N, such as 3/10, not '%s'",
                         text);
    options->shards = (int)shards;
    options->shard = (int)(shard % shards);
    return true;
}

static bool read_options(const ss_arguments *arguments, ss_farm_options *options, ss_error *error)
{
    const char *shard = ss_option_text(arguments, "shard");
    options->overwrite = ss_option_text(arguments, "overwrite");
    options->fail_fast = ss_option_text(arguments, "fail-fast");
    return ss_option_duration(arguments, "time-limit", &options->time_limit, error) &&
           ss_option_duration(arguments, "checkpoint-every", &options->checkpoint_every, error) &&
           (!shard || read_shard(shard, options, error));
}

static bool is_overwrite_option(const char *word)
{
    return strlen(word) > strlen("--o") && strncmp(word, "--overwrite", strlen(word)) == 0;
}

static const char *launcher(void)
{
    if (getenv("OMPI_COMM_WORLD_SIZE") || !getenv("SLURM_STEP_ID"))
        return "mpirun";
    return getenv("PMIX_RANK") ? "srun --mpi=pmix" : "srun --mpi=pmi2";
}

static void say_how_to_continue(const ss_arguments *arguments, int ranks, bool overwrite,
                                ss_error *error)
{
    SS_SCRATCH(scratch);
    const char *command =
        ranks > 1 ? ss_arena_printf(&scratch, " %s -n %d", launcher(), ranks) : "";
    for (char *const *word = arguments->line; *word; word++)
        if (overwrite || !is_overwrite_option(*word))
            command = ss_arena_printf(&scratch, "%s %s", command, ss_shell_word(*word, &scratch));
    const ss_error cause = *error;
    ss_error_set(error, SS_STOPPED, "%s; to continue:\n %s", cause.message, command);
}

static bool run_as_team(ss_team *team, const ss_arguments *arguments, double started,
                        ss_arena *arena, ss_error *error)
{
    ss_farm_options options = {.path = ss_output_path(arguments, arena),
                               .shards = 1,
                               .started = started,
                               .time_limit = INFINITY,
                               .checkpoint_every = 600};
    if (!read_options(arguments, &options, error))
        return false;
    bool quiet = ss_option_text(arguments, "quiet") || !team->speaks;
    options.observer = ss_progress_display(options.path, team->size, quiet, arena);

    const char *restarts = getenv("SLURM_RESTART_COUNT");
    options.is_requeued = restarts && strcmp(restarts, "0") != 0;
    if (options.overwrite && options.is_requeued) {
        options.observer.note(options.observer.context,
                              "this job was requeued, so it continues in spite of --overwrite");
        options.overwrite = false;
    }

    ss_sweep_source source = ss_sweep_source_of(arguments, arena);
    source.progress = ss_start_up_progress(&options);
    ss_shared_sweep shared;
    bool ok =
        ss_shared_sweep_load(&shared, team, source, options.overwrite ? NULL : options.path, error);
    if (ok) {
        for (const char *const *note = ss_sweep_data_notes(shared.sweep); *note; note++)
            options.observer.note(options.observer.context, *note);
        options.ranks_share_data = !shared.has_copies;
        ok = ss_farm_run(team, shared.sweep, &options, error);
    }
    ss_progress_erase(&options.observer);
    ss_shared_sweep_free(&shared);
    if (!ok && error->exit == SS_STOPPED)
        say_how_to_continue(arguments, team->size, options.overwrite, error);
    return ok;
}

/* One rank gives the job's message and exit status. If another failed too, the launcher might end
 * the first before it had spoken. */
static bool run(const ss_arguments *arguments, ss_arena *arena, ss_error *error)
{
    double started = ss_wall_seconds();
    ss_stop_listen();
    ss_team team;
    bool ok = ss_team_join(&team, error) && run_as_team(&team, arguments, started, arena, error);
    ss_team_leave(&team);
    return ok || !team.speaks;
}

static bool speaks(void)
{
    ss_team team;
    ss_error ignored;
    ss_team_join(&team, &ignored);
    ss_team_leave(&team);
    return team.speaks;
}

const ss_command ss_run_command = {
    .name = "run",
    .operands = "SWEEP",
    .summary = "Run a sweep, alone or under mpirun or srun",
    .details = "An existing result file is continued, and grown if the sweep asks for more.\n"
               "A time limit, SLURM's or the one given, and the signals USR1, USR2, TERM and INT\n"
               "all save the work and exit with 75; the same command then continues.",
    .options = {run_options, ss_sweep_options},
    .run = run,
    .speaks = speaks,
};
