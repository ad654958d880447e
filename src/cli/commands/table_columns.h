/* The layout of `table --columns`. */
#ifndef SS_CLI_COMMANDS_TABLE_COLUMNS_H
#define SS_CLI_COMMANDS_TABLE_COLUMNS_H

#include "cli/report/grid.h"
#include "study/summary.h"

typedef struct {
    ss_study *study;
    ss_format format;
    ss_series_list list;
    ss_queries queries;
    int versus; /* a family of entries, or -1 */
    ss_footnotes footnotes;
} ss_tabulation;

/* With a row for each series and query, and a column for each value of the list's key. */
bool ss_table_put_columns(ss_tabulation *table, ss_error *error);

#endif
