/* From a result file, which is a command's first operand, and its options to a study. */
#ifndef SS_CLI_OPTIONS_STUDY_H
#define SS_CLI_OPTIONS_STUDY_H

#include "cli/report/report.h"
#include "study/query.h"
#include "study/series.h"

extern const ss_option ss_result_options[]; /* --where */

bool ss_result_select(const ss_arguments *arguments, ss_selection *selection, ss_arena *arena,
                      ss_error *error);

/* Opens the first operand, has the command study it, and closes it. */
bool ss_study_run(const ss_command *command, const ss_arguments *arguments, ss_arena *arena,
                  ss_error *error);

extern const ss_option ss_query_options[]; /* --measure, --statistic, --against, --tune and --by */
extern const ss_option ss_fit_options[];   /* --min-n, --max-n and --log-power */

/* The list comes with its study, and with the key of its columns if it has any. */
bool ss_option_series(const ss_arguments *arguments, ss_series_list *list, ss_error *error);

bool ss_option_queries(const ss_arguments *arguments, const ss_series_list *list, ss_query_use use,
                       ss_queries *queries, ss_error *error);

#endif
