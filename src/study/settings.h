/* What a cell of a result file was run with, as numbers. */
#ifndef SS_STUDY_SETTINGS_H
#define SS_STUDY_SETTINGS_H

#include "store/cell_keys.h"
#include "study/study.h"
#include "theory/setup.h"

ss_scope *ss_study_scope(const ss_study *study, int cell, ss_arena *arena);

/* Of the problem's key, or else the entry's, at t = 1. NaN if it is no number. */
double ss_first_value(ss_scope *entry, const char *key);

/* n, or a key's value. NaN if the cell has no such key, or it is no number. A step that depends on
 * t is taken at t = 1. */
double ss_study_number(const ss_study *study, int cell, const char *key);

/* The keys that its formulas name in the chosen cells, through others too. They end with NULL. */
const char *const *ss_keys_behind(const ss_study *study, const char *key);

ss_setup ss_study_setup(ss_study *study, int cell);

#endif
