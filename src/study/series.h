/* Groups the subsets into series, along which only n varies, or only one other key. */
#ifndef SS_STUDY_SERIES_H
#define SS_STUDY_SERIES_H

#include "study/tuning.h"

typedef struct {
    int group; /* its cell in the list's grouping */
    const ss_subset *subsets;
    const double *x; /* ascending */
    int count;
} ss_series;

typedef struct {
    ss_study *study;
    const char *key; /* n, a key of the sweep, t, epochs, gradients, or for columns algorithm too */
    bool for_columns;  /* so the key need be no number, and x only tells its values apart */
    ss_interval range; /* of the key */
    bool has_min;      /* so no test chooses where a fit starts */
    double log_power;
    ss_tuning tuning;

    bool is_traced;         /* the key is how far a run has come */
    ss_grouping grouping;   /* it joins n if the key is n, or a formula in n */
    ss_grouping tuned;      /* by the tuned keys alone */
    const char *left_out;   /* the label of an algorithm that has no such key, or NULL */
    const ss_series *items; /* by group */
    int count;
} ss_series_list;

/* Fills in the list from `is_traced` on. */
bool ss_series_find(ss_series_list *list, ss_error *error);

bool ss_series_are_against(const ss_series_list *list, const char *key);

/* The subset of another algorithm, given by its family, at the same place as a series' i-th; NULL
 * if there is none. */
const ss_subset *ss_series_counterpart(const ss_series_list *list, const ss_series *series, int i,
                                       int family);

/* What sets a series apart besides its algorithm, such as "mu=0.1, n=100"; "" if nothing does. */
const char *ss_series_setting(const ss_series_list *list, const ss_series *series, ss_arena *arena);

#endif
