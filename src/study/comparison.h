/* The bounds of one cell beside what was measured in it. */
#ifndef SS_STUDY_COMPARISON_H
#define SS_STUDY_COMPARISON_H

#include "study/study.h"
#include "theory/theorem.h"

typedef struct {
    ss_study *study;
    int cell, seeds;
    ss_levels levels;
    ss_setup setup;
    ss_observed observed;
    double tolerance;
} ss_comparison;

ss_comparison ss_comparison_of(ss_study *study, int cell, ss_levels levels);

typedef struct {
    ss_bound bound;
    double measured; /* the 1 - delta quantile */
    double largest, least_constant;
    const char *judged;  /* which of the three bounds is least, or NULL */
    const char *verdict; /* of that one */
    const char *reason; /* why the paper's own bound is of no use, where the verdict does not say */
} ss_ruling;

ss_ruling ss_ruling_of(const ss_comparison *comparison, ss_bound_kind kind);

#endif
