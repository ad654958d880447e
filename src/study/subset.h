/* The units that one statistic is taken over, and their values of a measure: right or absent. */
#ifndef SS_STUDY_SUBSET_H
#define SS_STUDY_SUBSET_H

#include "stats/sampling.h"
#include "study/notes.h"
#include "study/study.h"

enum { SS_AT_THE_END = -1 };

typedef struct {
    int cells[2];    /* of each half of the seeds; they differ only after tuning */
    int trace_point; /* or SS_AT_THE_END */
    bool is_tuned;
    ss_notes notes; /* on the tuning */
} ss_subset;

/* All of one cell, at the end of its runs. */
ss_subset ss_subset_of(int cell);

typedef struct {
    ss_draws draws;    /* all missing after a gap or a divergence, as the rest would be biased */
    ss_notes notes;    /* on gaps, undefined and local values, and units that are not done */
    double resolution; /* below which a value may be nothing but the error of its solves */
    ss_sampling_errors sampling; /* without errors, unless ss_query_read has found some */
} ss_reading;

/* There are no draws of a NULL measure, or of one that is not traced at a point of the trace. */
ss_reading ss_subset_read(ss_study *study, const ss_subset *subset, const ss_variable *measure,
                          ss_arena *arena);

/* The same, but the values beside a gap are kept. */
ss_reading ss_subset_read_with_gaps(ss_study *study, const ss_subset *subset,
                                    const ss_variable *measure, ss_arena *arena);

/* Like ss_subset_read, but a seed's worst_stability is raised to any of its replays that the
 * search missed. */
ss_reading ss_subset_read_for_a_bound(ss_study *study, const ss_subset *subset,
                                      const ss_variable *measure, ss_arena *arena);

/* The mean of a variable's values as they are. NaN if the file lacks it, or it has a gap. */
double ss_subset_mean(ss_study *study, const ss_subset *subset, const char *name);

/* How far its runs have come at its point of the trace, in t, epochs or gradients. NaN if no unit
 * says, or they differ by over 1%, as tuned halves may. */
double ss_subset_progress(ss_study *study, const ss_subset *subset, const char *unit);

#endif
