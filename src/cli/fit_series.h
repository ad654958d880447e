/* Groups the cells into series, along which only n varies, or only the key of --against. */
#ifndef SS_CLI_FIT_SERIES_H
#define SS_CLI_FIT_SERIES_H

#include "cli/study.h"

extern const ss_option ss_series_options[]; /* --against, --min-n, --max-n and --log-power */

typedef struct {
    const char *label; /* of the algorithm, less the key that varies */
    const int *cells;
    const double *x; /* ascending */
    int count;
} ss_series;

typedef struct {
    const char *key; /* "n" by default */
    int axis;        /* its position among the problem's axes, or -1 */
    bool along_n;    /* the key is n, or a formula in n; otherwise a series has one n */
    bool has_min;    /* --min-n was given */
    double log_power;
    const ss_series *items;
    int count;
} ss_series_list;

bool ss_series_list_of(const ss_study *study, ss_series_list *list, ss_error *error);

bool ss_series_are_against_n(const ss_series_list *list);

/* The columns that name a series: algorithm, each axis but the key, and n if it is fixed. */
void ss_report_series(ss_report *report, const ss_grid *grid, const ss_series_list *list,
                      const ss_series *series);

#endif
