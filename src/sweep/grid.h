/* The plain description of a grid of units. It needs no catalog, data file or plug-in, so it serves
 * both a sweep file and a result file. */
#ifndef SS_SWEEP_GRID_H
#define SS_SWEEP_GRID_H

#include "cell/cell.h"

enum {
    SS_MAX_AXES = 16,
    SS_MAX_VALUES = 10000, /* of one key, of n, and of algorithm entries */
    SS_MAX_N = 1000000000,
    SS_MAX_SEEDS = 10000000,
    SS_MAX_CELLS = 1000000,
    SS_MAX_UNITS = 1000000000
};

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

/* One algorithm with one value of each key. None of its settings is an axis or follows another. */
typedef struct {
    const char *label;
    const char *name; /* as ss_settings_name gives it */
    ss_settings settings;
    uint64_t identity; /* the hash of the settings */
    int twins_before;  /* in a sweep file: earlier entries with that identity */
    int min_n, max_n;  /* 1 and SS_MAX_N if not given */
} ss_entry;

typedef struct {
    const char *problem_name; /* as ss_settings_name gives it */
    ss_settings problem;
    const ss_setting *axes[SS_MAX_AXES]; /* those of the problem's settings that are axes */
    int axis_count;
    int variant_count; /* a variant is one value of each axis; the last axis varies fastest */

    const ss_entry *entries;
    int entry_count;
    const int32_t *n, *seeds; /* both ascend */
    int n_count, seed_count;
    ss_recording recording;
    const char *measures; /* all that are recorded, one on each line; NULL in an unchecked sweep */
    const char *defined;  /* in a result file, those of them that have a definition */

    /* For each way in which a data file was read: a line that describes it, one with each feature's
     * name, and an empty one. NULL or empty if that is not known. */
    const char *data_readings;
} ss_grid;

/* Cells are numbered as in an array [entry][variant][n], and unit = cell * seed_count + seed. */
typedef struct {
    int entry, variant, n; /* positions */
} ss_place;

int ss_grid_cells(const ss_grid *grid);
int64_t ss_grid_units(const ss_grid *grid);
ss_place ss_grid_place(const ss_grid *grid, int cell);
int ss_grid_cell(const ss_grid *grid, ss_place place);

/* False where n is outside the entry's min_n to max_n. */
bool ss_grid_asks(const ss_grid *grid, int cell);

/* The cell of least n that is asked for, or -1. */
int ss_grid_first_asked(const ss_grid *grid, int entry, int variant);

/* The position of a seed, or -1. */
int ss_grid_find_seed(const ss_grid *grid, int32_t seed);

/* The position along one axis of a variant. */
int ss_grid_position(const ss_grid *grid, int variant, int axis);

/* The value of a problem's key in a variant, or of an entry's key; NULL if it has none. */
const ss_choice *ss_grid_value(const ss_grid *grid, int variant, const char *key);
const ss_choice *ss_entry_value(const ss_entry *entry, const char *key);

/* True if some value is neither a word nor a constant. */
bool ss_setting_has_formula(const ss_setting *setting);

/* True if every value is a number, so that the axis can be stored and fitted as numbers. */
bool ss_setting_is_numeric(const ss_setting *setting);

/* For messages: "gda, mu=0.1, n=100". */
const char *ss_grid_cell_name(const ss_grid *grid, int cell, ss_arena *arena);

/* A hash of all that decides the runs of a cell, other than the seed. Its label and its position
 * play no part, so it outlasts growing; but twins differ, so that each has its own checkpoints. */
uint64_t ss_grid_cell_key(const ss_grid *grid, int cell);

/* A hash of what is recorded of each unit. */
uint64_t ss_grid_recording_key(const ss_grid *grid);

/* For the code that makes grids. */

/* The order of n and of seeds, for qsort. */
int ss_ascending(const void *a, const void *b);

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

/* The plug-ins of the problem and the entries, each path once. */
const ss_choice *ss_grid_plugins(const ss_grid *grid, int *count, ss_arena *arena);

/* Fills in problem_name, the axes and variant_count, and refuses a grid past the limits. */
bool ss_grid_finish(ss_grid *grid, ss_error *error);

#endif
