/* Finds the few cells of a column that lie so far from the rest, as a typo or a code such as 99999
 * does, that its mean and spread would be theirs. */
#ifndef SS_DATA_WILD_H
#define SS_DATA_WILD_H

#include <stdbool.h>

/* Of the cells that are not wild. */
typedef struct {
    int wild; /* how many were left out */
    long double centre, mean_square;
} ss_tame_cells;

/* A quick test, which spares nearly all columns the closer look. It takes the largest distance of
 * `count` cells from their centre, and the sum of the squares of all those distances. */
bool ss_may_have_wild_cells(int count, double largest, long double squares);

/* The column has `rows` cells. If most are zeros, those need not be among `cells`, which this
 * reorders. Their centre is their mean if `centred`, and otherwise 0. */
ss_tame_cells ss_without_wild_cells(double *cells, int count, int rows, bool centred);

#endif
