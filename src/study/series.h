/* Groups the cells into series, along which only n varies, or only the key of --against. */
#ifndef SS_STUDY_SERIES_H
#define SS_STUDY_SERIES_H

#include "study/study.h"

typedef struct {
    const char *label; /* of the algorithm, less the key that varies */
    const int *cells;
    const double *x; /* ascending */
    int count;
} ss_series;

typedef struct {
    const char *key;
    ss_interval range; /* of the key */
    bool has_min;      /* so no test chooses where a fit starts */
    double log_power;

    int axis;     /* the key's position among the problem's axes, or -1 */
    bool along_n; /* the key is n, or a formula in n; otherwise a series has one n */
    const ss_series *items;
    int count;
} ss_series_list;

/* Fills in the list from `axis` on. */
bool ss_series_find(const ss_study *study, ss_series_list *list, ss_error *error);

bool ss_series_are_against_n(const ss_series_list *list);

#endif
