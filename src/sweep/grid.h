/* The plain description of a grid of units. It needs no catalog, data file or plug-in, so it serves
 * both a sweep file and a result file. */
#ifndef SS_SWEEP_GRID_H
#define SS_SWEEP_GRID_H

#include "cell/cell.h"
#include "sweep/choices.h"

enum {
    SS_MAX_AXES = 16,
    SS_MAX_VALUES = 10000, /* of one key, of n, and of algorithm entries */
    SS_MAX_N = 1000000000,
    SS_MAX_SEEDS = 10000000,
    SS_MAX_CELLS = 1000000,
    SS_MAX_UNITS = 1000000000
};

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

/* Those of an entry, or for -1 of the problem. */
static inline ss_settings ss_grid_settings(const ss_grid *grid, int entry)
{
    return entry < 0 ? grid->problem : grid->entries[entry].settings;
}

/* The value of a problem's key in a variant, or of an entry's key; NULL if it has none. */
const ss_choice *ss_grid_value(const ss_grid *grid, int variant, const char *key);
const ss_choice *ss_entry_value(const ss_entry *entry, const char *key);

/* For messages: "gda, mu=0.1, n=100". */
const char *ss_grid_cell_name(const ss_grid *grid, int cell, ss_arena *arena);

/* A hash of all that decides the runs of a cell, other than the seed. Its label and its position
 * play no part, so it outlasts growing; but twins differ, so that each has its own checkpoints. */
uint64_t ss_grid_cell_key(const ss_grid *grid, int cell);

/* A hash of what is recorded of each unit. */
uint64_t ss_grid_recording_key(const ss_grid *grid);

/* For the code that makes grids. */

/* The plug-ins of the problem and the entries, each path once. */
const ss_choice *ss_grid_plugins(const ss_grid *grid, int *count, ss_arena *arena);

/* Fills in problem_name, the axes and variant_count, and refuses a grid past the limits. */
bool ss_grid_finish(ss_grid *grid, ss_error *error);

#endif
