/* The columns that say which part of a sweep a row is about. */
#ifndef SS_CLI_REPORT_GRID_H
#define SS_CLI_REPORT_GRID_H

#include "cli/report/footnotes.h"
#include "study/series.h"

/* A column for one axis of the problem. */
void ss_report_axis(ss_report *report, const ss_grid *grid, int variant, int axis);

/* The columns that name a cell: algorithm, each axis and n. */
void ss_report_cell(ss_report *report, const ss_grid *grid, int cell);

/* The name of an ss_status. */
const char *ss_status_word(int status);

/* Names a cell's group by all that does not vary in it: algorithm, the axes and n. */
void ss_report_group(ss_report *report, const ss_grouping *grouping, int cell);

/* The column `chosen`, if anything is tuned: each value that one of the subsets has. */
void ss_report_chosen(ss_report *report, const ss_series_list *list, const ss_subset *subsets,
                      int count);

#endif
