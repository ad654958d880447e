/* `plan --explain`: how the cells of each entry will be run. */
#ifndef SS_CLI_COMMANDS_PLAN_EXPLAIN_H
#define SS_CLI_COMMANDS_PLAN_EXPLAIN_H

#include "cli/report/report.h"
#include "sweep/sweep.h"

bool ss_explain_plans(const ss_sweep *sweep, ss_format format, ss_error *error);

#endif
