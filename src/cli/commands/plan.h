/* What `plan` prints with --explain and with --sbatch. */
#ifndef SS_CLI_COMMANDS_PLAN_H
#define SS_CLI_COMMANDS_PLAN_H

#include "cli/command.h"
#include "sweep/sweep.h"

bool ss_explain_plans(const ss_sweep *sweep, ss_format format, ss_error *error);

typedef struct {
    int ranks;
    double seconds, bytes_per_rank;
} ss_job_size;

/* Refuses an --account or --partition that cannot stand in an #SBATCH line. */
bool ss_check_script_options(const ss_arguments *arguments, ss_error *error);

bool ss_print_script(const ss_arguments *arguments, ss_job_size size, ss_error *error);

#endif
