#include "sweep/grid.h"

#include "catalog/plugin.h"

#include <math.h>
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

int ss_ascending(const void *a, const void *b)
{
    const int32_t left = *(const int32_t *)a, right = *(const int32_t *)b;
    return (left > right) - (left < right);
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

int ss_settings_position(ss_settings settings, int combination, const ss_setting *setting)
{
    for (const ss_setting *later = settings.items + settings.count - 1; later > setting; later--)
        if (later->is_axis)
            combination /= later->count;
    return combination % setting->count;
}

int ss_grid_position(const ss_grid *grid, int variant, int axis)
{
    return ss_settings_position(grid->problem, variant, grid->axes[axis]);
}

const ss_setting *ss_settings_find(ss_settings settings, const char *key)
{
    for (int i = 0; i < settings.count; i++)
        if (strcmp(settings.items[i].key, key) == 0)
            return &settings.items[i];
    return NULL;
}

const ss_setting *ss_settings_source(ss_settings settings, const char *key)
{
    const ss_setting *setting = ss_settings_find(settings, key);
    return setting && setting->follows ? ss_settings_source(settings, setting->follows) : setting;
}

const ss_choice *ss_settings_value(ss_settings settings, int combination, const char *key)
{
    const ss_setting *source = ss_settings_source(settings, key);
    return source ? &source->values[ss_settings_position(settings, combination, source)] : NULL;
}

const ss_choice *ss_grid_value(const ss_grid *grid, int variant, const char *key)
{
    return ss_settings_value(grid->problem, variant, key);
}

const ss_choice *ss_entry_value(const ss_entry *entry, const char *key)
{
    return ss_settings_value(entry->settings, 0, key);
}

bool ss_setting_has_formula(const ss_setting *setting)
{
    for (int i = 0; i < setting->count; i++)
        if (setting->values[i].kind != SS_WORD && isnan(setting->values[i].number))
            return true;
    return false;
}

bool ss_setting_is_numeric(const ss_setting *setting)
{
    for (int i = 0; i < setting->count; i++)
        if (isnan(setting->values[i].number))
            return false;
    return true;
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

static ss_choice choice_of_word(const char *text)
{
    return (ss_choice){text, NAN, XXH3_64bits(text, strlen(text)), NULL, SS_WORD};
}

ss_choice ss_choice_of_formula(const char *text, bool is_count)
{
    SS_SCRATCH(arena);
    ss_error ignored;
    const ss_formula *formula = ss_formula_parse(text, &arena, &ignored);
    if (!formula)
        return choice_of_word(text);
    return (ss_choice){text, ss_formula_constant(formula), ss_formula_hash(formula),
                       .kind = is_count && !ss_formula_is_constant(formula) ? SS_COUNT_FORMULA
                               : ss_formula_names_keys(formula)             ? SS_FORMULA_IN_KEYS
                                                                            : SS_FORMULA};
}

/* A result file has no table of keys, so the text alone must decide what is the same. */
ss_choice ss_choice_of(const char *text)
{
    const ss_choice choice = ss_choice_of_formula(text, false);
    return choice.kind == SS_FORMULA_IN_KEYS ? choice_of_word(text) : choice;
}

/* A class such as 18-25 is no formula, and is not the same as the class 26-33. */
ss_choice ss_choice_of_key(const char *key, const char *text)
{
    static const char *const naming_keys[] = {"data",  "label",  "positive",
                                              "group", "ignore", "columns"};
    char *rest;
    strtod(text, &rest);
    for (int i = 0; *rest && i < SS_COUNT(naming_keys); i++)
        if (strcmp(key, naming_keys[i]) == 0)
            return choice_of_word(text);
    return ss_choice_of(text);
}

ss_choice ss_choice_of_data(const char *path, const char *hash)
{
    return (ss_choice){path, NAN, XXH3_64bits(hash, strlen(hash)), hash, SS_WORD};
}

ss_choice ss_choice_of_plugin(const char *path, const char *source)
{
    return (ss_choice){path, NAN, ss_plugin_identity(source), source, SS_WORD};
}

ss_choice ss_choice_of_typed(const char *text, uint64_t identity)
{
    return (ss_choice){text, NAN, identity, NULL, SS_WORD};
}

bool ss_is_typed(ss_settings settings)
{
    return strcmp(settings.items->key, "name") != 0 && strcmp(settings.items->key, "plugin") != 0;
}

const char *ss_settings_name(ss_settings settings)
{
    return ss_is_typed(settings) ? "typed" : settings.items->values->text;
}

const char *ss_setting_text(const ss_setting *setting, ss_arena *arena)
{
    if (setting->follows)
        return ss_arena_printf(arena, "the same as %s", setting->follows);
    char *text = ss_arena_printf(arena, setting->is_axis ? "[%s%s]" : "%s%s",
                                 setting->values[0].text, setting->count > 1 ? ", ..." : "");
    for (char *c = text; (c = strchr(c, '\n'));)
        *c = ',';
    return text;
}

/* The keys that came after release 0.2.0, with the value that does what it did. */
static const char *implied_text(const char *key)
{
    static const struct {
        const char *key, *text;
    } later[] = {{"replace", "true"}, {"agents", "1"}, {"local_steps", "1"}, {"topology", "full"}};
    for (int i = 0; i < SS_COUNT(later); i++)
        if (strcmp(key, later[i].key) == 0)
            return later[i].text;
    return NULL;
}

ss_setting ss_implied_setting(const char *key, ss_arena *arena)
{
    const char *text = implied_text(key);
    if (!text)
        return (ss_setting){0};
    ss_choice *value = SS_NEW(arena, ss_choice, 1);
    *value = ss_choice_of(text);
    return (ss_setting){key, value, .count = 1};
}

static bool is_implied_value(const char *key, const ss_choice *value)
{
    const char *text = implied_text(key);
    return text && ss_choice_of(text).identity == value->identity;
}

bool ss_is_implied(const ss_setting *setting)
{
    return setting->follows ||
           (!setting->is_axis && is_implied_value(setting->key, setting->values));
}

int ss_choice_find(const ss_choice *values, int count, const ss_choice *value)
{
    for (int i = 0; i < count; i++)
        if (values[i].identity == value->identity)
            return i;
    return -1;
}

uint64_t ss_settings_hash(ss_settings settings, int combination)
{
    uint64_t sum = 0;
    for (int i = 0; i < settings.count; i++) {
        const char *key = settings.items[i].key;
        const ss_choice *value = ss_settings_value(settings, combination, key);
        if (!is_implied_value(key, value))
            sum += XXH3_64bits_withSeed(key, strlen(key), value->identity);
    }
    return sum;
}

uint64_t ss_grid_cell_key(const ss_grid *grid, int cell)
{
    const ss_place place = ss_grid_place(grid, cell);
    const uint64_t parts[] = {
        ss_settings_hash(grid->problem, place.variant), grid->entries[place.entry].identity,
        grid->entries[place.entry].twins_before, grid->n[place.n], grid->recording.shortcuts};
    return XXH3_64bits(parts, sizeof parts);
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
                              choice_of_word(grid->measures ? grid->measures : "").identity,
                              choice_of_word(r->named ? r->named : "").identity};
    return XXH3_64bits(parts, sizeof parts);
}

const ss_choice *ss_grid_plugins(const ss_grid *grid, int *count, ss_arena *arena)
{
    ss_choice *plugins = SS_NEW(arena, ss_choice, grid->entry_count + 1);
    *count = 0;
    for (int i = -1; i < grid->entry_count; i++) {
        const ss_choice *file = (i < 0 ? grid->problem : grid->entries[i].settings).items[0].values;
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
