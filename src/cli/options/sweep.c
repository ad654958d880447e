#include "cli/options/sweep.h"

#include "base/paths.h"

#include <stdio.h>
#include <string.h>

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

ss_sweep *ss_sweep_read(const ss_arguments *arguments, const ss_stored_grid *stored,
                        ss_error *error)
{
    SS_SCRATCH(arena);
    ss_sweep_source source = ss_sweep_source_of(arguments, &arena);
    source.stored = stored;
    return ss_sweep_fetch(&source, &arena, error) ? ss_sweep_parse(&source, error) : NULL;
}

const char *ss_output_path(const ss_arguments *arguments, ss_arena *arena)
{
    const char *given = ss_option_text(arguments, "output");
    if (given)
        return given;
    const char *name = ss_path_name(arguments->operands[0]), *dot = strrchr(name, '.');
    int length = dot && dot > name ? (int)(dot - name) : (int)strlen(name);
    return ss_arena_printf(arena, "%.*s.h5", length, name);
}

void ss_say_how_data_was_read(const ss_sweep *sweep)
{
    for (const char *const *note = ss_sweep_data_notes(sweep); *note; note++)
        fprintf(stderr, "%s\n", *note);
}
