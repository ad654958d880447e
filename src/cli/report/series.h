/* The columns that say which series, and which of its subsets, a row of an analysis is about. */
#ifndef SS_CLI_REPORT_SERIES_H
#define SS_CLI_REPORT_SERIES_H

#include "cli/report/footnotes.h"
#include "study/series.h"

/* Names a cell's group by all that does not vary in it: algorithm, the axes and n. */
void ss_report_group(ss_report *report, const ss_grouping *grouping, int cell);

/* The column `chosen`, if anything is tuned: each value that one of the subsets has. */
void ss_report_chosen(ss_report *report, const ss_study *study, ss_tuning tuning,
                      const ss_subset *subsets, int count);

#endif
