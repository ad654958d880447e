/* One statistic of one subset, with its interval and notes: what a row of `table`, a point of `fit`
 * and a point of a figure all are. */
#ifndef SS_STUDY_SUMMARY_H
#define SS_STUDY_SUMMARY_H

#include "study/query.h"
#include "study/subset.h"

typedef struct {
    ss_estimate estimate; /* its interval lies within the measure's range */
    ss_notes notes;
    double floor; /* up to which its size cannot be told from 0 */
} ss_noted_estimate;

/* The reading that the query's statistic is taken of. */
ss_reading ss_query_read(ss_study *study, const ss_subset *subset, ss_query query, ss_arena *arena);

/* Those of the reading, and those on the runs behind it. They hold whatever the statistic. */
ss_notes ss_notes_on_values(ss_study *study, const ss_subset *subset, const ss_variable *measure,
                            const ss_reading *reading);

/* A weak measure, which is one signed number with a bracket, ignores the statistic. */
ss_noted_estimate ss_summary_of(ss_study *study, const ss_subset *subset, ss_query query,
                                ss_arena *arena);

/* The statistic of one subset less that of another, both on the seeds that both have. It is absent
 * if the other is NULL, or the same. */
ss_noted_estimate ss_summary_of_difference(ss_study *study, const ss_subset *subset,
                                           const ss_subset *other, ss_query query, ss_arena *arena);

/* Where a statistic can lie, or a difference of two. */
ss_interval ss_range_of(ss_query query, bool is_difference);

#endif
