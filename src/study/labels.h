/* The values that each key takes in a grid, and names for them that are short enough for a legend:
 * step=0.00095 and a data file's name, unless more is needed to tell two apart. */
#ifndef SS_STUDY_LABELS_H
#define SS_STUDY_LABELS_H

#include "sweep/grid.h"

typedef struct ss_labels ss_labels;

const ss_labels *ss_labels_of(const ss_grid *grid, ss_arena *arena);

/* How many values a key takes among the axes and the entries. */
int ss_value_count(const ss_labels *labels, const char *key);

const char *ss_short_value(const ss_labels *labels, const char *key, const ss_choice *choice);

/* Rises along a key's values: numbers ascend, and the others follow in the sweep's order. */
int ss_value_rank(const ss_labels *labels, const char *key, const ss_choice *choice);

/* The full text is for programs, which match it with the file. The brief one is for people. */
typedef struct {
    const char *full, *brief;
} ss_label;

/* "eg(step=0.1,batch=4)" becomes "eg(batch=4)" without the key step. The keys end with NULL. */
ss_label ss_entry_label(const ss_labels *labels, const ss_entry *entry, const char *const *without,
                        ss_arena *arena);

/* "eg(batch=4)" becomes "eg(batch=4,sigma=1)". */
ss_label ss_label_with(const ss_labels *labels, ss_label label, const ss_setting *setting,
                       ss_arena *arena);

bool ss_label_is(ss_label label, const char *text);

#endif
