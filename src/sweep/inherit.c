/* On an existing result file, a key that the sweep leaves out takes its stored value. So a file
 * goes on growing after a default has changed. Each function does nothing without such a file. */
#include "sweep/bound.h"

#include "sweep/union.h"

#include <string.h>

enum { MOST_REPORTED_BYTES = 500 };

bool ss_is_stored(const ss_binding *binding, const char *key, const ss_choice *value)
{
    const ss_setting *stored = ss_settings_source(binding->stored, key);
    for (int i = 0; stored && i < stored->count; i++)
        if (stored->values[i].identity == value->identity ||
            strcmp(stored->values[i].text, value->text) == 0)
            return true;
    return false;
}

void ss_inherit_recording(ss_sweep *sweep, const ss_node *root)
{
    if (!sweep->stored)
        return;
    ss_recording *own = &sweep->grid.recording;
    const ss_recording *stored = &sweep->stored->recording;
    if (!ss_node_find(root, "replays"))
        own->replays = stored->replays;
    if (!ss_node_find(root, "keep_solutions"))
        own->keep_solutions = stored->keep_solutions;
    if (!ss_node_find(root, "shortcuts"))
        own->shortcuts = stored->shortcuts;
    ss_error refused_with_the_file;
    ss_unite_recordings(*stored, own, &sweep->arena, &refused_with_the_file);
}

static bool is_same_thing(ss_settings a, ss_settings b)
{
    return a.items->values->identity == b.items->values->identity;
}

static bool have_one_value(const ss_setting *a, const ss_setting *b)
{
    return a && b && a->values && b->values && !a->is_axis && !b->is_axis &&
           a->values->identity == b->values->identity;
}

/* Someone who has deleted a key from the sweep may expect its default. */
static void report(ss_sweep *sweep, const char *owner, const ss_setting *setting)
{
    const char *so_far = sweep->inherited;
    if (!so_far || strlen(so_far) < MOST_REPORTED_BYTES)
        sweep->inherited = ss_arena_printf(
            &sweep->arena, "%s %s.%s=%s",
            so_far ? so_far : "keys that the sweep leaves out keep their stored values:", owner,
            setting->key, ss_setting_text(setting, &sweep->arena));
}

/* What a key that is left out stands for, given its default and the settings before it. It has no
 * key if it is to have no value. */
static ss_setting inherited(const ss_key *key, const ss_setting *fallback, ss_settings stored,
                            ss_settings earlier)
{
    const ss_setting *old = ss_settings_find(stored, key->name);
    if (!old)
        return fallback && ss_is_implied(fallback) ? *fallback : (ss_setting){0};
    /* An entry stores step_y as a value of its own, even where it followed step. */
    const ss_setting *leader = key->fallback ? ss_settings_find(earlier, key->fallback) : NULL;
    if (leader && fallback && !fallback->follows && !old->follows && !leader->follows &&
        have_one_value(old, ss_settings_source(stored, leader->key)))
        return (ss_setting){key->name, leader->values, .count = 1};
    return have_one_value(old, fallback) ? *fallback : *old;
}

static void inherit(ss_sweep *sweep, const char *owner, ss_binding *binding, ss_settings stored,
                    ss_settings *settings)
{
    ss_setting *items = SS_NEW(&sweep->arena, ss_setting, ss_key_count(binding->keys) + 1);
    ss_settings result = {items, 1};
    items[0] = settings->items[0];
    for (const ss_key *key = binding->keys; key->name; key++) {
        const ss_setting *own = ss_settings_find(*settings, key->name);
        const ss_setting setting = !ss_node_find(&binding->map, key->name)
                                       ? inherited(key, own, stored, result)
                                   : own ? *own
                                         : (ss_setting){0};
        if (!setting.key)
            continue;
        items[result.count] = setting;
        items[result.count++].values = /* Checking changes those of a data file. */
            setting.values
                ? ss_arena_copy(&sweep->arena, setting.values, setting.count, sizeof(ss_choice))
                : NULL;
        if (!own || (setting.values != own->values && !have_one_value(&setting, own)))
            report(sweep, owner, &setting);
    }
    binding->stored = stored;
    *settings = result;
}

/* The defaults of the algorithms depend on these two, and look for them where they are written. */
static void write_into_map(ss_binding *binding, const ss_setting *setting, ss_arena *arena)
{
    if (!setting || setting->is_default || ss_node_find(&binding->map, setting->key))
        return;
    ss_node list = binding->map, *items = SS_NEW(arena, ss_node, setting->count);
    for (int i = 0; i < setting->count; i++)
        items[i] = (ss_node){SS_NODE_TEXT, .text = setting->values[i].text, .origin = list.origin};
    list.kind = SS_NODE_LIST;
    list.items = items;
    list.count = setting->count;
    binding->map = ss_node_with(&binding->map, setting->key, list, arena);
}

void ss_inherit_problem(ss_sweep *sweep)
{
    ss_settings *settings = &sweep->grid.problem;
    if (!sweep->stored || !is_same_thing(sweep->stored->problem, *settings))
        return;
    inherit(sweep, "problem", &sweep->problem, sweep->stored->problem, settings);
    write_into_map(&sweep->problem, ss_settings_find(*settings, "data"), &sweep->arena);
    write_into_map(&sweep->problem, ss_settings_find(*settings, "scale"), &sweep->arena);
}

/* Entries */

static const ss_entry *with_label(const ss_grid *grid, const char *label)
{
    for (const ss_entry *entry = grid->entries; entry < grid->entries + grid->entry_count; entry++)
        if (strcmp(entry->label, label) == 0)
            return entry;
    return NULL;
}

/* Whether a stored entry is this one from before its lists changed, as `sgda` may be what is now
 * `sgda(step=0.1)`. Every key that the sweep gives, or that the stored label names, must agree. */
static bool was_once(const ss_entry *old, const ss_entry *entry, const ss_binding *binding)
{
    const size_t length = strcspn(entry->label, "(");
    if (strcspn(old->label, "(") != length || strncmp(old->label, entry->label, length) != 0 ||
        !is_same_thing(old->settings, entry->settings))
        return false;
    SS_SCRATCH(arena);
    for (const ss_key *key = binding->keys; key->name; key++) {
        const ss_setting *own = ss_settings_find(entry->settings, key->name),
                         *stored = ss_settings_find(old->settings, key->name);
        const bool counts = ss_node_find(&binding->map, key->name) ||
                            strstr(old->label, ss_arena_printf(&arena, "(%s=", key->name)) ||
                            strstr(old->label, ss_arena_printf(&arena, ",%s=", key->name));
        if (counts && !(stored ? have_one_value(own, stored) : !own || ss_is_implied(own)))
            return false;
    }
    return true;
}

/* Entries `first` to `end` - 1 come from the lists of one map. They are meant to differ in nothing
 * else, so a new one takes after the others. */
static const ss_entry *model_for(const ss_sweep *sweep, int first, int end)
{
    const ss_grid *stored = sweep->stored, *grid = &sweep->grid;
    for (int i = first; i < end; i++) {
        const ss_entry *old = with_label(stored, grid->entries[i].label);
        if (old && is_same_thing(old->settings, grid->entries[i].settings))
            return old;
    }
    for (const ss_entry *old = stored->entries; old < stored->entries + stored->entry_count; old++)
        for (int i = first; i < end; i++)
            if (was_once(old, &grid->entries[i], &sweep->entries[i]) &&
                !with_label(grid, old->label))
                return old;
    return NULL;
}

void ss_inherit_entries(ss_sweep *sweep)
{
    const int count = sweep->stored ? sweep->grid.entry_count : 0;
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && sweep->entries[end].keys == sweep->entries[first].keys)
            end++;
        const ss_entry *model = model_for(sweep, first, end);
        for (int i = first; model && i < end; i++) {
            ss_entry *entry = (ss_entry *)&sweep->grid.entries[i];
            const ss_entry *old = with_label(sweep->stored, entry->label);
            old = old && is_same_thing(old->settings, entry->settings) ? old : model;
            inherit(sweep, entry->label, &sweep->entries[i], old->settings, &entry->settings);
            entry->identity = ss_settings_hash(entry->settings, 0);
        }
    }
}
