/* The numbers of figures as text. */
#ifndef SS_CLI_REPORT_FIGURES_H
#define SS_CLI_REPORT_FIGURES_H

#include "study/figure_set.h"

#include <stdio.h>

/* For the file beside a figure. */
void ss_put_figure_csv(const ss_figure_set *set, const ss_figure *figure, FILE *out);

/* For the drawing code: a list with an object for each figure, which has its `rows`. */
void ss_put_figures_json(const ss_figure_set *set, FILE *out);

#endif
