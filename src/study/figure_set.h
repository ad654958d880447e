/* Decides which figures `plot` makes, which series share one, and what the files are called. */
#ifndef SS_STUDY_FIGURE_SET_H
#define SS_STUDY_FIGURE_SET_H

#include "study/figure.h"

typedef struct {
    ss_queries queries;
    ss_series_list list;
    const char *const *kinds;  /* their names; with none, all that suit. It ends with NULL. */
    const char *const *curves; /* at most SS_MOST_CURVES formulas, and then NULL */
    const char *folder;

    ss_figure *figures; /* each has something to draw */
    int count;
    ss_notes notes; /* of them all, and of those that had nothing */
} ss_figure_set;

/* Fills in the set from `figures` on. */
bool ss_figure_set_fill(ss_figure_set *set, ss_error *error);

#endif
