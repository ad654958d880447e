#include "study/grouping.h"

#include <stdlib.h>
#include <string.h>

static bool same_value(const ss_choice *a, const ss_choice *b)
{
    return a && b ? a->identity == b->identity : a == b;
}

/* A stored entry no longer says that its step_y was left to follow its step. */
static bool may_follow_step(const char *key, const char *const *keys)
{
    return strcmp(key, "step_y") == 0 && ss_name_is_among("step", keys);
}

static bool follows_step(const ss_entry *entry, const char *key)
{
    return same_value(ss_entry_value(entry, "step"), ss_entry_value(entry, key));
}

static bool differ_only_in(const char *const *keys, const ss_entry *a, const ss_entry *b)
{
    for (int i = 0; i < a->settings.count; i++) {
        const char *key = a->settings.items[i].key;
        bool both_follow =
            may_follow_step(key, keys) && follows_step(a, key) && follows_step(b, key);
        if (!ss_name_is_among(key, keys) && !both_follow &&
            !same_value(ss_entry_value(a, key), ss_entry_value(b, key)))
            return false;
    }
    return true;
}

/* Equal for entries that differ only in the keys, so that few pairs need a closer look. */
static uint64_t hash_without(const char *const *keys, const ss_entry *entry)
{
    uint64_t hash = entry->settings.count;
    for (int i = 0; i < entry->settings.count; i++) {
        const ss_setting *setting = &entry->settings.items[i];
        if (!ss_name_is_among(setting->key, keys) && !may_follow_step(setting->key, keys))
            hash += ss_settings_hash((ss_settings){setting, 1}, 0);
    }
    return hash;
}

static bool has_any(const ss_entry *entry, const char *const *keys)
{
    while (*keys && !ss_entry_value(entry, *keys))
        keys++;
    return *keys != NULL;
}

static bool is_chosen(const ss_study *study, int entry)
{
    int cells = study->grid->variant_count * study->grid->n_count;
    return memchr(study->chosen + entry * cells, true, cells);
}

static const int *families_of(const ss_study *study, const char *const *keys)
{
    SS_SCRATCH(scratch);
    const ss_entry *entries = study->grid->entries;
    int count = study->grid->entry_count, found = 0;
    int *family = SS_NEW(study->arena, int, count), *firsts = SS_NEW(&scratch, int, count);
    uint64_t *hashes = SS_NEW(&scratch, uint64_t, count);
    bool joins_all = ss_name_is_among("algorithm", keys);
    for (int e = 0; e < count; e++) {
        family[e] = e;
        if (!is_chosen(study, e) || !(joins_all || has_any(&entries[e], keys)))
            continue;
        firsts[found] = e;
        hashes[found] = hash_without(keys, &entries[e]);
        int f = 0;
        while (!joins_all && !(hashes[f] == hashes[found] &&
                               differ_only_in(keys, &entries[firsts[f]], &entries[e])))
            f++;
        family[e] = firsts[f];
        found += f == found;
    }
    return family;
}

/* Labels of the user's own are joined: slow..fast. */
static ss_label family_label(const ss_study *study, const char *const *keys, int first, int last)
{
    const ss_entry *entries = study->grid->entries;
    keys = first == last ? (const char *[]){NULL} : keys;
    ss_label a = ss_entry_label(study->labels, &entries[first], keys, study->arena);
    ss_label b =
        first == last ? a : ss_entry_label(study->labels, &entries[last], keys, study->arena);
    if (strcmp(a.full, b.full) == 0)
        return a;
    return (ss_label){ss_arena_printf(study->arena, "%s..%s", a.full, b.full),
                      ss_arena_printf(study->arena, "%s..%s", a.brief, b.brief)};
}

typedef struct {
    const char *label;
    const ss_entry *first;
} labelled_family;

static int by_label(const void *left, const void *right)
{
    return strcmp(((const labelled_family *)left)->label, ((const labelled_family *)right)->label);
}

static bool differs_among(const char *key, const labelled_family *families, int count)
{
    for (int f = 1; f < count; f++)
        if (!same_value(ss_entry_value(families->first, key),
                        ss_entry_value(families[f].first, key)))
            return true;
    return false;
}

static void add_differences(const ss_study *study, const char *const *keys,
                            const labelled_family *alike, int count, ss_label *labels)
{
    for (const labelled_family *f = alike; f < alike + count; f++) {
        ss_label *label = &labels[f->first - study->grid->entries];
        ss_settings settings = f->first->settings;
        for (const ss_setting *s = settings.items; s < settings.items + settings.count; s++) {
            bool is_joined = ss_name_is_among(s->key, keys) ||
                             (may_follow_step(s->key, keys) && follows_step(f->first, s->key));
            if (!is_joined && differs_among(s->key, alike, count))
                *label = ss_label_with(study->labels, *label, s, study->arena);
        }
    }
}

/* Without the keys, two families may have one label. Each then names what sets it apart. */
static void tell_apart(const ss_study *study, const char *const *keys, const int *family,
                       ss_label *labels)
{
    SS_SCRATCH(scratch);
    labelled_family *all = SS_NEW(&scratch, labelled_family, study->grid->entry_count);
    int count = 0;
    for (int e = 0; e < study->grid->entry_count; e++)
        if (family[e] == e && is_chosen(study, e))
            all[count++] = (labelled_family){labels[e].full, &study->grid->entries[e]};
    qsort(all, count, sizeof *all, by_label);
    for (int first = 0, end = 1; end <= count; end++)
        if (end == count || by_label(&all[first], &all[end]) != 0) {
            add_differences(study, keys, all + first, end - first, labels);
            first = end;
        }
}

ss_grouping ss_grouping_of(const ss_study *study, const char *const *keys)
{
    const ss_grid *grid = study->grid;
    ss_label *labels = SS_NEW(study->arena, ss_label, grid->entry_count);
    ss_grouping grouping = {study, ss_name_is_among("n", keys), .family = families_of(study, keys),
                            .labels = labels};
    for (int axis = 0; axis < grid->axis_count; axis++)
        grouping.joins_axis[axis] = ss_name_is_among(grid->axes[axis]->key, keys);
    for (int last = grid->entry_count - 1; last >= 0; last--)
        if (!labels[grouping.family[last]].full)
            labels[grouping.family[last]] = family_label(study, keys, grouping.family[last], last);
    tell_apart(study, keys, grouping.family, labels);
    return grouping;
}

int ss_group_of(const ss_grouping *grouping, int cell)
{
    const ss_grid *grid = grouping->study->grid;
    ss_place place = ss_grid_place(grid, cell);
    int variant = 0;
    for (int axis = 0; axis < grid->axis_count; axis++)
        variant = variant * grid->axes[axis]->count +
                  (grouping->joins_axis[axis] ? 0 : ss_grid_position(grid, place.variant, axis));
    return ss_grid_cell(
        grid, (ss_place){grouping->family[place.entry], variant, grouping->joins_n ? 0 : place.n});
}

ss_label ss_group_label(const ss_grouping *grouping, int cell)
{
    return grouping->labels[grouping->family[ss_grid_place(grouping->study->grid, cell).entry]];
}

ss_group_keys ss_group_keys_of(const ss_grouping *grouping, int cell, ss_arena *arena)
{
    const ss_grid *grid = grouping->study->grid;
    ss_group_keys keys = {.count = 0};
    for (int axis = 0; axis < grid->axis_count; axis++) {
        const char *key = grid->axes[axis]->key;
        const ss_choice *value = ss_value_in_cell(grid, cell, key);
        ss_label label = {value->text, ss_short_value(grouping->study->labels, key, value)};
        if (!grouping->joins_axis[axis])
            keys.items[keys.count++] = (ss_group_key){key, label, value->number};
    }
    int n = grid->n[ss_grid_place(grid, cell).n];
    const char *text = ss_arena_printf(arena, "%d", n);
    if (!grouping->joins_n)
        keys.items[keys.count++] = (ss_group_key){"n", {text, text}, n};
    return keys;
}
