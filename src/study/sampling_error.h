/* Counts the error of a population of fresh draws in a statistic. On a finite population these
 * change nothing. */
#ifndef SS_STUDY_SAMPLING_ERROR_H
#define SS_STUDY_SAMPLING_ERROR_H

#include "study/query.h"
#include "study/subset.h"

/* Gives a reading of signed values its `sampling`, as that of what the statistic is taken of. For a
 * quantile it leaves out the values of wild blocks. */
void ss_read_sampling_errors(ss_study *study, const ss_subset *subset, ss_query query,
                             ss_reading *reading, ss_arena *arena);

/* `y` is of the first reading, less the second unless that is NULL. */
ss_estimate ss_with_sampling_error(ss_estimate y, ss_statistic statistic, const ss_reading *first,
                                   const ss_reading *second, ss_arena *arena);

#endif
