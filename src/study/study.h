/* A result file as fit, table, bounds and plot see it: the done units, one cell at a time. */
#ifndef SS_STUDY_STUDY_H
#define SS_STUDY_STUDY_H

#include "stats/estimate.h"
#include "study/selection.h"
#include "theory/setup.h"

typedef struct {
    int done, diverged, unfinished; /* the last are pending or failed */
} ss_census;

void ss_census_add(ss_census *sum, ss_census part);

typedef struct {
    const ss_result *result;
    const ss_grid *grid;
    const bool *chosen; /* for each cell: --where allows it, and it has units that were asked for */
    ss_census census;   /* of the chosen cells */
    bool has_all_seeds; /* without which the weak measures are those of other units */
    bool has_read_weak;
    const ss_resamples *resamples;
    struct ss_window *windows; /* for each variable, the cells last read */
    ss_arena *arena;

    /* After a read fails, all values are missing, and `error` says why. */
    bool failed;
    ss_error *error;
} ss_study;

ss_study ss_study_of(const ss_selection *selection, ss_arena *arena, ss_error *error);

/* NaN for units that are not done, and none at all for a NULL variable. They last until the
 * variable is read again. A per-cell variable has one value. */
ss_draws ss_study_draws(ss_study *study, const ss_variable *variable, int cell);
ss_draws ss_study_named_draws(ss_study *study, const char *name, int cell);

/* Of a weak measure: its `_low` and `_high`. */
ss_interval ss_study_bracket(ss_study *study, const ss_variable *measure, int cell);

/* A weak measure, which is one signed number with a bracket, ignores the statistic. */
ss_estimate ss_study_estimate(ss_study *study, const ss_variable *measure, int cell,
                              ss_statistic statistic, ss_arena *arena);

/* The statistic in one cell less that in another, both on the seeds that both have. */
ss_estimate ss_study_difference(ss_study *study, const ss_variable *measure, const int cells[2],
                                ss_statistic statistic, ss_arena *arena);

/* The 95% interval of a cell's estimate. It stays above 0 for a statistic of absolute values. */
ss_interval ss_study_interval(ss_study *study, const ss_variable *measure, int cell,
                              ss_statistic statistic, ss_estimate estimate);

ss_census ss_study_census(const ss_study *study, int cell);
ss_setup ss_study_setup(ss_study *study, int cell);

/* What the symbols of a formula stand for in a cell, at t = 1. */
void ss_study_symbols(const ss_study *study, int cell, double symbols[SS_SYMBOLS]);

#endif
