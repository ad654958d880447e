#include "cli/options/sweep.h"
#include "store/unit_file.h"

static const ss_option options[] = {
    {.name = "algorithm", .value = "LABEL", .help = "which algorithm, if there are several"},
    {.name = "n", .value = "N", .help = "the sample size; it need not be in the sweep"},
    {.name = "seed", .value = "S", .help = "the seed (default 0)"},
    {.name = "output",
     .value = "UNIT.h5",
     .help = "where to save (default unit.h5)",
     .letter = 'o'},
    {.name = "overwrite", .help = "replace that file if it exists"},
    {0},
};

static bool run_and_save(const ss_sweep *sweep, const ss_lock *lock, ss_arena *arena,
                         ss_error *error)
{
    const ss_grid *grid = ss_sweep_grid(sweep);
    ss_cell cell;
    if (!ss_sweep_cell(sweep, 0, &cell, arena, error))
        return false;
    ss_bundle *bundle = ss_bundle_new(&cell, grid->seeds, 1, (ss_poller){0});
    while (!ss_bundle_advance(bundle, 60))
        continue;
    const char *failure = ss_bundle_results(bundle)->reason;
    bool saved =
        ss_unit_file_write(lock, grid, &cell, bundle, error) &&
        (!*failure || ss_fail(error, "saved %s, but the unit failed: %s", lock->path, failure));
    ss_bundle_free(bundle);
    return saved;
}

static bool inspect(const ss_arguments *arguments, ss_arena *arena, ss_error *error)
{
    int n = 0, seed = 0;
    if (!ss_option_whole(arguments, "n", 1, SS_MAX_N, &n, error) ||
        !ss_option_whole(arguments, "seed", 0, INT32_MAX, &seed, error))
        return false;
    if (n == 0)
        return ss_refuse(error, "inspect needs the sample size, as in --n 100");
    const char *path = ss_option_text(arguments, "output");
    const char *label = ss_option_text(arguments, "algorithm");
    ss_sweep *sweep = ss_sweep_read(arguments, NULL, error);
    ss_lock lock = {0};
    bool saved = sweep && ss_sweep_narrow(sweep, label, n, seed, error) &&
                 ss_sweep_check(sweep, NULL, NULL, error) &&
                 ss_lock_take_new(&lock, path ? path : "unit.h5",
                                  ss_option_text(arguments, "overwrite"), arena, error) &&
                 run_and_save(sweep, &lock, arena, error);
    ss_lock_release(&lock);
    ss_sweep_free(sweep);
    return saved;
}

const ss_command ss_inspect_command = {
    .name = "inspect",
    .operands = "SWEEP --n N",
    .summary = "Rerun one unit, and save its sample, batch indices, outputs and measures",
    .details = "If the problem has axes, pick one value of each, as in --set problem.mu=0.1.",
    .options = {options, ss_sweep_options},
    .run = inspect,
};
