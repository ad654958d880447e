#include "sweep/union.h"

#include <gsl/gsl_minmax.h>
#include <string.h>

static const char *shown(const ss_setting *setting, ss_arena *arena)
{
    return setting ? ss_setting_text(setting, arena) : "not set";
}

static bool refuse_change(const ss_setting *old, const ss_setting *new, const char *remedy,
                          ss_error *error)
{
    SS_SCRATCH(arena);
    return ss_refuse(error, "%s was %s and is now %s%s", (old ? old : new)->key, shown(old, &arena),
                     shown(new, &arena), remedy);
}

static bool holds(const ss_setting *setting, const ss_choice *value)
{
    return ss_choice_find(setting->values, setting->count, value) >= 0;
}

/* Refuses a file whose path now leads to other content. */
static bool check_file(const char *key, const ss_choice *old, const ss_choice *new, int new_count,
                       ss_error *error)
{
    for (int i = 0; old->content && i < new_count; i++)
        if (old->identity != new[i].identity && strcmp(old->text, new[i].text) == 0)
            return ss_refuse(error,
                             "%s: %s has changed since the stored units were run; keep the "
                             "new version under another name",
                             key, old->text);
    return true;
}

/* Of the first settings, which say what the thing is. */
static bool check_identity(ss_settings stored, ss_settings wanted, ss_error *error)
{
    const char *key = wanted.items->key;
    if (holds(wanted.items, stored.items->values))
        return true;
    if (ss_is_typed(stored) && ss_is_typed(wanted))
        return ss_refuse(error,
                         "%s has changed, in more than comments and measures, since the stored "
                         "units were run",
                         key);
    return ss_refuse(error, "%s was %s and is now %s", key, ss_settings_name(stored),
                     ss_settings_name(wanted));
}

/* The problem */

static bool unite_values(const ss_setting *old, const ss_setting *new, ss_setting *both,
                         ss_arena *arena, ss_error *error)
{
    ss_choice *values = SS_NEW(arena, ss_choice, old->count + new->count);
    memcpy(values, new->values, new->count * sizeof *values);
    *both = (ss_setting){new->key, values, new->count, .is_axis = old->is_axis || new->is_axis};
    for (const ss_choice *value = old->values; value < old->values + old->count; value++) {
        if (holds(new, value))
            continue;
        if (!check_file(old->key, value, new->values, new->count, error))
            return false;
        const bool can_be_axis = !strchr(value->text, '\n');
        if (!old->is_axis)
            return refuse_change(old, new,
                                 can_be_axis ? "; to keep both, give a list with both" : "", error);
        values[both->count++] = *value;
    }
    return both->count <= SS_MAX_VALUES ||
           ss_refuse(error, "%s would have more than %d values", new->key, SS_MAX_VALUES);
}

/* True if the key has the value of `leader` throughout, whether it says so or gives the number. */
static bool keeps_up(ss_settings settings, const char *key, const char *leader)
{
    const ss_setting *own = ss_settings_source(settings, key),
                     *led = ss_settings_source(settings, leader);
    return own == led || (led && !own->is_axis && led->count == 1 && holds(led, own->values));
}

/* To a file that lacks the key. These change no stored number, or else change the rows, which are
 * compared later. */
static bool may_be_added(const ss_setting *setting)
{
    return setting->follows ||
           (!setting->is_axis && (setting->is_for_measures || strcmp(setting->key, "test") == 0 ||
                                  strcmp(setting->key, "spelling") == 0));
}

/* For a key that only one of the two grids has. */
static bool unite_with_none(const ss_setting *one, ss_setting *both, bool is_old, ss_arena *arena,
                            ss_error *error)
{
    const ss_setting implied = ss_implied_setting(one->key, arena);
    *both = *one;
    if (may_be_added(one))
        return true;
    if (!implied.key)
        return refuse_change(is_old ? one : NULL, is_old ? NULL : one, "", error);
    return unite_values(is_old ? one : &implied, is_old ? &implied : one, both, arena, error);
}

static bool unite_setting(ss_settings stored, ss_settings wanted, const ss_setting *new,
                          ss_setting *both, ss_arena *arena, ss_error *error)
{
    const ss_setting *old = ss_settings_find(stored, new->key);
    if (!old)
        return unite_with_none(new, both, false, arena, error);
    const char *leader = new->follows ? new->follows : old->follows;
    if (leader && keeps_up(stored, new->key, leader) && keeps_up(wanted, new->key, leader)) {
        *both = (ss_setting){new->key, .follows = leader};
        return true;
    }
    const ss_setting *old_source = ss_settings_source(stored, new->key);
    const ss_setting *new_source = ss_settings_source(wanted, new->key);
    if ((old->follows && old_source->count > 1) || (new->follows && new_source->count > 1))
        return refuse_change(old, new, "", error);
    return unite_values(&(ss_setting){new->key, old_source->values, old_source->count, old->is_axis,
                                      .follows = NULL},
                        &(ss_setting){new->key, new_source->values, new_source->count, new->is_axis,
                                      .follows = NULL},
                        both, arena, error);
}

static bool unite_problem(ss_settings stored, ss_settings wanted, ss_settings *both,
                          ss_arena *arena, ss_error *error)
{
    ss_setting *items = SS_NEW(arena, ss_setting, wanted.count + stored.count);
    *both = (ss_settings){items, wanted.count};
    bool same = check_identity(stored, wanted, error);
    for (int i = 0; same && i < wanted.count; i++)
        same = unite_setting(stored, wanted, &wanted.items[i], &items[i], arena, error);
    for (const ss_setting *old = stored.items; same && old < stored.items + stored.count; old++)
        if (!ss_settings_find(wanted, old->key))
            same = unite_with_none(old, &items[both->count++], true, arena, error);
    if (!same)
        ss_error_prefix(error, "problem.");
    return same;
}

/* The algorithms */

/* An entry that only the file has keeps its label, so the sweep may not give that to another. */
static bool check_label(const ss_entry *old, const ss_entry *new, ss_error *error)
{
    if (strcmp(old->label, new->label) != 0)
        return true;
    ss_error_set(error, SS_BAD_INPUT, "label now stands for other settings");
    for (int i = old->settings.count - 1; i >= 0; i--) {
        const ss_setting *was = &old->settings.items[i],
                         *is = ss_settings_find(new->settings, was->key);
        if (is ? !holds(is, was->values) : !ss_is_implied(was))
            refuse_change(was, is, "; to keep both, list both values or give a new label", error);
    }
    check_identity(old->settings, new->settings, error);
    ss_error_prefix(error, "algorithms.%s.", old->label);
    return false;
}

static bool check_plugins(const ss_grid *stored, const ss_grid *wanted, ss_error *error)
{
    SS_SCRATCH(arena);
    int old_count, new_count;
    const ss_choice *old = ss_grid_plugins(stored, &old_count, &arena);
    const ss_choice *new = ss_grid_plugins(wanted, &new_count, &arena);
    for (int i = 0; i < old_count; i++)
        if (!check_file("plugin", &old[i], new, new_count, error))
            return false;
    return true;
}

static bool unite_entries(const ss_grid *stored, const ss_grid *wanted, ss_grid *both,
                          ss_arena *arena, ss_error *error)
{
    ss_entry *entries = SS_NEW(arena, ss_entry, stored->entry_count + wanted->entry_count);
    both->entries = memcpy(entries, wanted->entries, wanted->entry_count * sizeof *entries);
    const int *match = ss_match_entries(stored, wanted, arena);
    for (int i = 0; i < stored->entry_count; i++) {
        const ss_entry *old = &stored->entries[i];
        if (match[i] >= 0) {
            entries[match[i]].min_n = GSL_MIN(entries[match[i]].min_n, old->min_n);
            entries[match[i]].max_n = GSL_MAX(entries[match[i]].max_n, old->max_n);
            continue;
        }
        for (int j = 0; j < wanted->entry_count; j++)
            if (!check_label(old, &entries[j], error))
                return false;
        entries[both->entry_count++] = *old;
    }
    return true;
}

/* The rest */

bool ss_unite_recordings(ss_recording old, ss_recording *both, ss_arena *arena, ss_error *error)
{
    both->replays = GSL_MAX(both->replays, old.replays);
    both->keep_solutions |= old.keep_solutions;
    both->named = ss_unite_lines(both->named, old.named, arena);
    if (both->trace_points == 0) {
        both->trace_points = old.trace_points;
        both->trace_is_linear = old.trace_is_linear;
    }
    if (old.trace_points && old.trace_points != both->trace_points)
        return ss_refuse(error, "trace was %d and is now %d, and a file has one trace",
                         old.trace_points, both->trace_points);
    if (old.trace_points && old.trace_is_linear != both->trace_is_linear)
        return ss_refuse(error, "trace had %s spacing", old.trace_is_linear ? "linear" : "log");
    if (old.shortcuts != both->shortcuts)
        return ss_refuse(error, "shortcuts was %s",
                         old.shortcuts == SS_ALL_SHORTCUTS ? "true"
                         : old.shortcuts                   ? "another choice of them"
                                                           : "false");
    return true;
}

/* Adds ascending numbers to ascending numbers. */
static void unite_numbers(const int32_t *more, int more_count, const int32_t **numbers, int *count,
                          ss_arena *arena)
{
    int32_t *both = SS_NEW(arena, int32_t, *count + more_count);
    const int32_t *a = *numbers, *a_end = a + *count, *b = more, *b_end = b + more_count;
    for (*count = 0; a < a_end || b < b_end; ++*count) {
        const int32_t next = b == b_end || (a < a_end && *a < *b) ? *a : *b;
        a += a < a_end && *a == next;
        b += b < b_end && *b == next;
        both[*count] = next;
    }
    *numbers = both;
}

static const char *unite_readings(const char *stored, const char *wanted, ss_arena *arena)
{
    const char *both = wanted ? wanted : "";
    for (const char *end; stored && (end = strstr(stored, "\n\n")); stored = end + 2)
        if (!memmem(both, strlen(both), stored, end + 2 - stored))
            both = ss_arena_printf(arena, "%s%.*s", both, (int)(end + 2 - stored), stored);
    return both;
}

ss_grid *ss_grid_union(const ss_grid *stored, const ss_grid *wanted, ss_arena *arena,
                       ss_error *error)
{
    ss_grid *both = ss_arena_copy(arena, wanted, 1, sizeof *wanted);
    unite_numbers(stored->n, stored->n_count, &both->n, &both->n_count, arena);
    unite_numbers(stored->seeds, stored->seed_count, &both->seeds, &both->seed_count, arena);
    both->data_readings = unite_readings(stored->data_readings, wanted->data_readings, arena);
    const bool united =
        check_plugins(stored, wanted, error) &&
        unite_problem(stored->problem, wanted->problem, &both->problem, arena, error) &&
        ss_unite_recordings(stored->recording, &both->recording, arena, error) &&
        unite_entries(stored, wanted, both, arena, error) && ss_grid_finish(both, error);
    both->measures = ss_unite_lines(wanted->measures, stored->measures, arena);
    both->recording.measures = both->recording.named ? both->measures : NULL;
    return united ? both : NULL;
}
