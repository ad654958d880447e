/* The value of one key. */
#ifndef SS_BASE_VALUE_H
#define SS_BASE_VALUE_H

#include "base/formula.h"
#include "base/names.h"

#include <saddlesweep/key.h>

typedef struct {
    /* NULL for a key with neither value nor default. A list of names has one on each line, and a
     * path is one that can be opened from the current folder. */
    const char *text;
    double number;             /* a word's position, or a constant formula; else NaN */
    const ss_formula *formula; /* of a numeric key, unless its value is a word */
    bool is_stored; /* in the result file that is continued, so that no newer rule may refuse it */
} ss_value;

/* Checks the text against the key's type and, if it is a constant, against its range. The names in
 * a formula are left to its scope. */
bool ss_value_parse(const ss_key *key, const char *text, ss_value *value, ss_arena *arena,
                    ss_error *error);

/* Refuses a number that is not finite, or is outside the key's range. */
bool ss_key_accepts(const ss_key *key, double number, ss_error *error);

int ss_key_count(const ss_key *keys);

/* The position of the key with that name in any letter case, or -1. */
int ss_key_find(const ss_key *keys, const char *name);

#endif
