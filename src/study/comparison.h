/* The bounds of one cell beside what was measured in it. */
#ifndef SS_STUDY_COMPARISON_H
#define SS_STUDY_COMPARISON_H

#include "study/subset.h"
#include "theory/theorem.h"

typedef struct {
    ss_study *study;
    ss_subset subset; /* all of the cell */
    int seeds;
    ss_bound_levels levels;
    ss_setup setup;
    ss_observed observed;
} ss_comparison;

ss_comparison ss_comparison_of(ss_study *study, int cell, ss_bound_levels levels);

typedef struct {
    ss_bound bound;
    const char *measure;
    double measured; /* the 1 - delta quantile */
    double largest, least_constant;
    const char *judged;  /* which of the three bounds is least, or NULL */
    const char *verdict; /* of that one */
    const char *reason; /* why the paper's own bound is of no use, where the verdict does not say */
    ss_notes notes;     /* on what was measured, as `table` gives them */
} ss_ruling;

ss_ruling ss_ruling_of(const ss_comparison *comparison, ss_bound_kind kind);

#endif
