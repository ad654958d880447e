/* What the commands that take a result file share. The file is their first operand. */
#ifndef SS_CLI_RESULT_INPUT_H
#define SS_CLI_RESULT_INPUT_H

#include "cli/report.h"
#include "store/result.h"

extern const ss_option ss_result_options[]; /* --where */

/* Units that --where leaves out read as SS_SKIPPED, so most commands need only `result`. */
typedef struct {
    ss_result *result;         /* for ss_result_close */
    const bool *cells, *seeds; /* chosen or not, by position in the grid */
} ss_selection;

/* Refuses a --where that matches nothing. On false, nothing is left open. */
bool ss_result_select(const ss_arguments *arguments, ss_selection *selection, ss_arena *arena,
                      ss_error *error);

/* A column for one axis of the problem, or for each. */
void ss_report_axis(ss_report *report, const ss_grid *grid, int variant, int axis);
void ss_report_axes(ss_report *report, const ss_grid *grid, int variant);

/* The name of an ss_status. */
const char *ss_status_word(int status);

#endif
