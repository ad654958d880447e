#include "cli/options/sweep.h"

#include <stdio.h>

const ss_option ss_sweep_options[] = {
    {"set", "KEY=VALUE", "change a key: seeds=400, problem.dim=20, algorithms.gda.step=0.1", 0},
    {0},
};

ss_sweep_source ss_sweep_source_of(const ss_arguments *arguments, ss_arena *arena)
{
    const char **overrides = ss_option_texts(arguments, "set", arena);
    return (ss_sweep_source){.path = arguments->operands[0],
                             .overrides = overrides,
                             .override_count = ss_name_count(overrides)};
}

static ss_sweep *parse(const ss_arguments *arguments, const ss_stored_grid *stored, ss_error *error)
{
    SS_SCRATCH(arena);
    ss_sweep_source source = ss_sweep_source_of(arguments, &arena);
    source.stored = stored;
    return ss_sweep_fetch(&source, &arena, error) ? ss_sweep_parse(&source, error) : NULL;
}

static ss_sweep *check_or_free(ss_sweep *sweep, bool is_fine, ss_error *error)
{
    if (is_fine && ss_sweep_check(sweep, NULL, NULL, error))
        return sweep;
    ss_sweep_free(sweep);
    return NULL;
}

ss_sweep *ss_sweep_load(const ss_arguments *arguments, const ss_stored_grid *stored,
                        ss_error *error)
{
    ss_sweep *sweep = parse(arguments, stored, error);
    return check_or_free(sweep, sweep, error);
}

ss_sweep *ss_sweep_load_unit(const ss_arguments *arguments, const char *label, int n, int32_t seed,
                             ss_error *error)
{
    ss_sweep *sweep = parse(arguments, NULL, error);
    return check_or_free(sweep, sweep && ss_sweep_narrow(sweep, label, n, seed, error), error);
}

void ss_say_how_data_was_read(const ss_sweep *sweep)
{
    for (const char *const *note = ss_sweep_data_notes(sweep); *note; note++)
        fprintf(stderr, "%s\n", *note);
}
