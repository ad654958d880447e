/* The different cells of one column, numbered from 0: the levels of a category, or groups. */
#ifndef SS_DATA_LEVELS_H
#define SS_DATA_LEVELS_H

#include "data/dictionary.h"

enum { SS_MAX_LEVELS = 1000 };

/* Without levels it is {0}. */
typedef struct {
    int count;
    double *cells; /* by number */
    int *index;    /* the numbers, in the order of their cells' bits */
} ss_levels;

/* Gives a new cell the next number. False if it is one past the limit. */
bool ss_levels_add(ss_levels *levels, double cell, ss_arena *arena);

/* The cell's number, or -1. */
int ss_levels_find(const ss_levels *levels, double cell);

/* Numbers the levels again, in the order of ss_cells_compare, so that that of the rows plays no
 * part. */
void ss_levels_sort(ss_levels *levels, const ss_dictionary *words, ss_arena *arena);

#endif
