/* What the commands that take a sweep file share. The file is their first operand. */
#ifndef SS_CLI_OPTIONS_SWEEP_H
#define SS_CLI_OPTIONS_SWEEP_H

#include "cli/command.h"
#include "sweep/sweep.h"

extern const ss_option ss_sweep_options[]; /* --set */

/* The path and the overrides, for a command that takes the steps of sweep.h itself. */
ss_sweep_source ss_sweep_source_of(const ss_arguments *arguments, ss_arena *arena);

/* The first two of those steps. `stored` is of the result file that it continues, or NULL. */
ss_sweep *ss_sweep_read(const ss_arguments *arguments, const ss_stored_grid *stored,
                        ss_error *error);

/* The value of --output, or else the sweep file's base name with .h5. */
const char *ss_output_path(const ss_arguments *arguments, ss_arena *arena);

void ss_say_how_data_was_read(const ss_sweep *sweep);

#endif
