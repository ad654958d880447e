#include "sweep/grid.h"

#include "base/numbers.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

int ss_grid_cells(const ss_grid *grid)
{
    return grid->entry_count * grid->variant_count * grid->n_count;
}

int64_t ss_grid_units(const ss_grid *grid)
{
    return (int64_t)ss_grid_cells(grid) * grid->seed_count;
}

ss_place ss_grid_place(const ss_grid *grid, int cell)
{
    const int row = cell / grid->n_count;
    return (ss_place){row / grid->variant_count, row % grid->variant_count, cell % grid->n_count};
}

int ss_grid_cell(const ss_grid *grid, ss_place place)
{
    return (place.entry * grid->variant_count + place.variant) * grid->n_count + place.n;
}

bool ss_grid_asks(const ss_grid *grid, int cell)
{
    const ss_place place = ss_grid_place(grid, cell);
    const ss_entry *entry = &grid->entries[place.entry];
    return entry->min_n <= grid->n[place.n] && grid->n[place.n] <= entry->max_n;
}

int ss_grid_first_asked(const ss_grid *grid, int entry, int variant)
{
    for (int n = 0; n < grid->n_count; n++) {
        const int cell = ss_grid_cell(grid, (ss_place){entry, variant, n});
        if (ss_grid_asks(grid, cell))
            return cell;
    }
    return -1;
}

int ss_grid_find_seed(const ss_grid *grid, int32_t seed)
{
    const int32_t *found = bsearch(&seed, grid->seeds, grid->seed_count, sizeof seed, ss_ascending);
    return found ? (int)(found - grid->seeds) : -1;
}

int ss_grid_position(const ss_grid *grid, int variant, int axis)
{
    return ss_settings_position(grid->problem, variant, grid->axes[axis]);
}

const ss_choice *ss_grid_value(const ss_grid *grid, int variant, const char *key)
{
    return ss_settings_value(grid->problem, variant, key);
}

const ss_choice *ss_entry_value(const ss_entry *entry, const char *key)
{
    return ss_settings_value(entry->settings, 0, key);
}

const char *ss_grid_cell_name(const ss_grid *grid, int cell, ss_arena *arena)
{
    const ss_place place = ss_grid_place(grid, cell);
    const char *name = grid->entries[place.entry].label;
    for (int i = 0; i < grid->axis_count; i++)
        name = ss_arena_printf(arena, "%s, %s=%s", name, grid->axes[i]->key,
                               ss_grid_value(grid, place.variant, grid->axes[i]->key)->text);
    return ss_arena_printf(arena, "%s, n=%d", name, grid->n[place.n]);
}

uint64_t ss_grid_cell_key(const ss_grid *grid, int cell)
{
    const ss_place place = ss_grid_place(grid, cell);
    const uint64_t parts[] = {
        ss_settings_hash(grid->problem, place.variant), grid->entries[place.entry].identity,
        grid->entries[place.entry].twins_before, grid->n[place.n], grid->recording.shortcuts};
    return XXH3_64bits(parts, sizeof parts);
}

static uint64_t hash_of_names(const char *lines)
{
    return XXH3_64bits(lines, lines ? strlen(lines) : 0);
}

uint64_t ss_grid_recording_key(const ss_grid *grid)
{
    const ss_recording *r = &grid->recording;
    const uint64_t parts[] = {r->replays,
                              r->first_replay,
                              r->trace_points,
                              r->trace_is_linear,
                              r->keep_solutions,
                              r->outputs_are_given,
                              hash_of_names(grid->measures),
                              hash_of_names(r->named)};
    return XXH3_64bits(parts, sizeof parts);
}

const ss_choice *ss_grid_plugins(const ss_grid *grid, int *count, ss_arena *arena)
{
    ss_choice *plugins = SS_NEW(arena, ss_choice, grid->entry_count + 1);
    *count = 0;
    for (int i = -1; i < grid->entry_count; i++) {
        const ss_choice *file = ss_grid_settings(grid, i).items[0].values;
        bool is_new = file->content;
        for (int j = 0; is_new && j < *count; j++)
            is_new = strcmp(plugins[j].text, file->text) != 0;
        if (is_new)
            plugins[(*count)++] = *file;
    }
    return plugins;
}

bool ss_grid_finish(ss_grid *grid, ss_error *error)
{
    if (grid->n_count > SS_MAX_VALUES || grid->entry_count > SS_MAX_VALUES)
        return ss_refuse(error, "n and algorithms may each have at most %d values", SS_MAX_VALUES);
    if (grid->seed_count > SS_MAX_SEEDS)
        return ss_refuse(error, "there may be at most %d seeds", SS_MAX_SEEDS);
    grid->problem_name = ss_settings_name(grid->problem);
    grid->axis_count = 0;
    double variants = 1;
    for (int i = 0; i < grid->problem.count; i++) {
        const ss_setting *setting = &grid->problem.items[i];
        if (!setting->is_axis)
            continue;
        if (grid->axis_count == SS_MAX_AXES)
            return ss_refuse(error, "a sweep may have at most %d axes", SS_MAX_AXES);
        grid->axes[grid->axis_count++] = setting;
        variants *= setting->count;
    }
    const double cells = variants * grid->entry_count * grid->n_count;
    if (cells > SS_MAX_CELLS)
        return ss_refuse(error,
                         "%.0f combinations of algorithm, axis values and n are past the "
                         "limit of %d",
                         cells, SS_MAX_CELLS);
    if (cells * grid->seed_count > SS_MAX_UNITS)
        return ss_refuse(error, "%.0f units are past the limit of %d", cells * grid->seed_count,
                         SS_MAX_UNITS);
    grid->variant_count = (int)variants;
    return true;
}
