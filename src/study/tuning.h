/* Chooses the best value of a key by two-fold cross-fitting: each half of the seeds is reported at
 * the value that is best on the other, so that no seed helps to choose its own setting. */
#ifndef SS_STUDY_TUNING_H
#define SS_STUDY_TUNING_H

#include "study/grouping.h"
#include "study/subset.h"

typedef struct {
    const char *const *keys; /* end with NULL; with none, each cell stands alone */
    const ss_variable *by;
} ss_tuning;

/* One subset for each group of chosen cells. The grouping is by the tuned keys. */
const ss_subset *ss_tune(ss_study *study, ss_tuning tuning, const ss_grouping *grouping, int *count,
                         ss_arena *arena);

#endif
