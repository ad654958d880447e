/* What the commands that take a result file share. The file is their first operand. */
#ifndef SS_CLI_RESULT_INPUT_H
#define SS_CLI_RESULT_INPUT_H

#include "cli/report.h"
#include "study/selection.h"

extern const ss_option ss_result_options[]; /* --where */

bool ss_result_select(const ss_arguments *arguments, ss_selection *selection, ss_arena *arena,
                      ss_error *error);

/* A column for one axis of the problem. */
void ss_report_axis(ss_report *report, const ss_grid *grid, int variant, int axis);

/* The columns that name a cell: algorithm, each axis and n. */
void ss_report_cell(ss_report *report, const ss_grid *grid, int cell);

/* The name of an ss_status. */
const char *ss_status_word(int status);

#endif
