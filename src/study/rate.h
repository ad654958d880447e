/* One rate: the fit of a statistic along a series, what theory predicts, and what to beware of. */
#ifndef SS_STUDY_RATE_H
#define SS_STUDY_RATE_H

#include "stats/power_law.h"
#include "study/series.h"
#include "study/summary.h"
#include "theory/prediction.h"

/* What all the rates of a series share. */
typedef struct {
    ss_study *study;
    const ss_series_list *list;
    const ss_series *series;
    ss_regime regime;
    bool is_dependent; /* its draws are, which alone may leave it without a regime */
    ss_unit_counts counts;
} ss_series_view;

ss_series_view ss_series_view_of(const ss_series_list *list, const ss_series *series);

typedef struct {
    ss_curve curve;              /* with a point for each subset of the series */
    const ss_notes *point_notes; /* of each */
    ss_power_law fit;
    ss_interval range; /* of the x that were fitted, or that have values if there is no fit */
    int points;        /* in that range */
    int64_t units;     /* that they rest on */
    ss_prediction prediction;
    const char *verdict;
    ss_notes notes;
} ss_rate;

ss_rate ss_rate_of(const ss_series_view *view, ss_query query, ss_arena *arena);
ss_prediction ss_prediction_of(const ss_series_view *view, ss_query query);

#endif
