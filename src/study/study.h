/* A result file as fit, table, bounds and plot see it: the done units, one cell at a time. */
#ifndef SS_STUDY_STUDY_H
#define SS_STUDY_STUDY_H

#include "stats/statistic.h"
#include "study/selection.h"

typedef struct {
    int done, diverged, unfinished; /* the last are pending or failed */
} ss_unit_counts;

void ss_unit_counts_add(ss_unit_counts *sum, ss_unit_counts part);

typedef struct {
    const ss_result *result;
    const ss_grid *grid;
    const ss_labels *labels;
    const bool *chosen; /* for each cell: --where allows it, and it has units that were asked for */
    ss_unit_counts counts; /* of the chosen cells */
    const uint8_t *halves; /* for each seed: 0 in an even place among the chosen, 1 in an odd one */
    int seed_count; /* chosen; with fewer than all, the weak measures are those of other units */
    bool has_read_weak;
    const ss_variable *flags, *tolerance; /* the first is NULL in format 1 */
    const ss_variable *const *traces;     /* of each variable, or NULL */
    const ss_resamples *resamples;
    struct ss_window **windows; /* for each variable, the cells last read */
    ss_arena *arena;

    /* After a read fails, all values are missing, and `error` says why. */
    bool failed;
    ss_error *error;
} ss_study;

ss_study ss_study_of(const ss_selection *selection, ss_arena *arena, ss_error *error);

enum { SS_NO_CELL = -1 }; /* whose units are all skipped */

ss_status ss_study_status(const ss_study *study, int cell, int seed);

/* Of one half of the seeds in the first cell, and the other half in the second. */
ss_unit_counts ss_study_counts(const ss_study *study, const int cells[2]);

/* NULL if the file lacks it, or has a problem's own measure under its name. */
const ss_variable *ss_study_built_in(const ss_study *study, const char *name);

/* NULL if the measure has no trace. */
const ss_variable *ss_study_trace_of(const ss_study *study, const ss_variable *measure);

/* The values as they are stored; a statistic takes them from subset.h. NaN for units that are not
 * done, and none at all for a NULL variable. They last until the variable is read again. A per-cell
 * variable has one value. */
ss_draws ss_study_draws(ss_study *study, const ss_variable *variable, int cell);
ss_draws ss_study_named_draws(ss_study *study, const char *name, int cell);

#endif
