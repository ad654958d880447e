/* The values that a sweep gives its keys, and what makes two of them the same. */
#ifndef SS_SWEEP_CHOICES_H
#define SS_SWEEP_CHOICES_H

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

/* A text tells the first two apart. The others take the type of its key, since `a-b` may be a word,
 * so a result file lists them. */
typedef enum { SS_WORD, SS_FORMULA, SS_FORMULA_IN_KEYS, SS_COUNT_FORMULA } ss_choice_kind;

/* One value of a key. */
typedef struct {
    const char *text;    /* as in the sweep file; a list of names has one on each line */
    double number;       /* NaN unless the text is a number or a constant formula */
    uint64_t identity;   /* equal for 0.1 and 1e-1, and for formulas that differ only in spelling */
    const char *content; /* of a file, which is known by this: its hash or its source; or NULL */
    ss_choice_kind kind;
} ss_choice;

typedef struct {
    const char *key;
    const ss_choice *values;
    int count; /* 1 unless it is an axis */
    bool is_axis;
    const char *follows;  /* the key whose value it takes, as mu_x takes mu's; then count is 0 */
    bool is_default;      /* in a sweep file, which does not give it */
    bool is_for_measures; /* A result file that lacks it has no number that depends on it. */
} ss_setting;

/* Every key that has a value, defaults included. The first is `name`, `plugin` or the text of
 * something typed. */
typedef struct {
    const ss_setting *items;
    int count;
} ss_settings;

ss_choice ss_choice_of(const char *text);
ss_choice ss_choice_of_key(const char *key, const char *text);
ss_choice ss_choice_of_formula(const char *text, bool is_count);
ss_choice ss_choice_of_data(const char *path, const char *hash);
ss_choice ss_choice_of_plugin(const char *path, const char *source);

/* The text of a typed problem or algorithm. A result file keeps the identity beside it, so the text
 * may change while that stays. */
ss_choice ss_choice_of_typed(const char *text, uint64_t identity);

/* The position of the value with that identity, or -1. */
int ss_choice_find(const ss_choice *values, int count, const ss_choice *value);

/* A setting that is no axis. */
ss_setting ss_setting_of(const char *key, ss_choice value, ss_arena *arena);

/* For messages. */
const char *ss_setting_text(const ss_setting *setting, ss_arena *arena);

/* What a key stands for in the files from before it was added; it has no key if that is unknown. */
ss_setting ss_implied_setting(const char *key, ss_arena *arena);

/* Whether a setting says nothing that a file without it does not. */
bool ss_is_implied(const ss_setting *setting);

bool ss_is_typed(ss_settings settings);

/* That of a built-in, the path of a plug-in, or "typed". */
const char *ss_settings_name(ss_settings settings);

const ss_setting *ss_settings_find(ss_settings settings, const char *key);

/* The same, but the setting that it follows if it follows one. */
const ss_setting *ss_settings_source(ss_settings settings, const char *key);

/* A combination numbers one value of each axis among the settings, as a variant does. */
int ss_settings_position(ss_settings settings, int combination, const ss_setting *setting);
const ss_choice *ss_settings_value(ss_settings settings, int combination, const char *key);
uint64_t ss_settings_hash(ss_settings settings, int combination);

/* True if some value is neither a word nor a constant. */
bool ss_setting_has_formula(const ss_setting *setting);

/* True if every value is a number, so that the axis can be stored and fitted as numbers. */
bool ss_setting_is_numeric(const ss_setting *setting);

#endif
