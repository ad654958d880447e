/* Groups the cells that differ only in some keys, as --against, --columns and --tune do. */
#ifndef SS_STUDY_GROUPING_H
#define SS_STUDY_GROUPING_H

#include "study/study.h"

typedef struct {
    const ss_study *study;
    bool joins_n, joins_axis[SS_MAX_AXES];
    const int *family;      /* for each entry, the first chosen one that it is joined with */
    const ss_label *labels; /* of each family, at its first entry */
} ss_grouping;

/* The keys end with NULL. Besides those of the sweep they may be n and algorithm. */
ss_grouping ss_grouping_of(const ss_study *study, const char *const *keys);

/* A group is known by the cell at the first value of all that varies in it. */
int ss_group_of(const ss_grouping *grouping, int cell);

ss_label ss_group_label(const ss_grouping *grouping, int cell);

typedef struct {
    const char *name;
    ss_label value;
    double number; /* NaN if the value is none */
} ss_group_key;

typedef struct {
    ss_group_key items[SS_MAX_AXES + 1];
    int count;
} ss_group_keys;

/* What names a cell's group besides its label: the axes and n, unless they vary in it. */
ss_group_keys ss_group_keys_of(const ss_grouping *grouping, int cell, ss_arena *arena);

#endif
