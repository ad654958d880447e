/* Counts the error of a population of fresh draws in a statistic's error and interval. */
#ifndef SS_STUDY_SAMPLING_ERROR_H
#define SS_STUDY_SAMPLING_ERROR_H

#include "study/query.h"
#include "study/subset.h"

/* `y` is of the subset, less `other` unless that is NULL. On a finite population it stays as it is.
 */
ss_estimate ss_with_sampling_error(ss_study *study, const ss_subset *subset, const ss_subset *other,
                                   ss_query query, ss_estimate y, ss_arena *arena);

#endif
