/* Finds what a sweep file names, and reads its keys against their tables. */
#include "sweep/bound.h"

#include "base/paths.h"
#include "catalog/catalog.h"
#include "catalog/plugin.h"
#include "catalog/typed.h"
#include "sweep/outline.h"
#include "sweep/overrides.h"

#include <string.h>
#include <unistd.h>

enum { MAX_LABEL_BYTES = 200 };

typedef struct {
    ss_sweep *sweep;
    bool refuse_plugins;
    ss_entry_overrides overrides;
    const char **labels; /* that --set can name */
    int label_count;
    ss_arena *arena;
    ss_error *error;
} reader;

/* Catches a path that was meant from the current folder, as is easily done with --set. */
static bool check_path(reader *r, const ss_node *node, const char *text)
{
    const char *path = ss_path_beside(r->sweep->path, text, r->arena);
    return access(path, F_OK) == 0 || access(text, F_OK) != 0 ||
           ss_node_refuse(node, r->error, "there is no %s; paths are relative to the sweep file",
                          path);
}

/* What a map names */

static bool bind_builtin(reader *r, const ss_node *node, bool is_problem, ss_binding *binding,
                         ss_setting *identity)
{
    const ss_catalog *catalog = ss_builtins();
    const char **names = NULL;
    int count = 0;
    for (int i = 0; is_problem && catalog->problems[i]; i++)
        SS_APPEND(r->arena, names, count, catalog->problems[i]->name);
    for (int i = 0; !is_problem && catalog->algorithms[i]; i++)
        SS_APPEND(r->arena, names, count, catalog->algorithms[i]->name);
    SS_APPEND(r->arena, names, count, NULL);
    const int found =
        ss_read_name(node, node->text, names, is_problem ? "problem" : "algorithm", r->error);
    if (found < 0)
        return false;
    binding->problem = is_problem ? catalog->problems[found] : NULL;
    binding->algorithm = is_problem ? NULL : catalog->algorithms[found];
    *identity = ss_setting_of("name", ss_choice_of(names[found]), r->arena);
    return true;
}

static bool bind_plugin(reader *r, const ss_node *node, bool is_problem, ss_binding *binding,
                        ss_setting *identity)
{
    if (!check_path(r, node, node->text))
        return false;
    const char *path = ss_path_beside(r->sweep->path, node->text, r->arena), *source;
    const ss_progress progress = r->sweep->progress;
    if (is_problem)
        binding->problem = ss_plugin_load_problem(path, &source, progress, r->arena, r->error);
    else
        binding->algorithm = ss_plugin_load_algorithm(path, &source, progress, r->arena, r->error);
    if (!binding->problem && !binding->algorithm)
        return ss_node_blame(node, r->error);
    *identity = ss_setting_of("plugin", ss_choice_of_plugin(node->text, source), r->arena);
    return true;
}

static bool bind_typed(reader *r, const ss_node *node, bool is_problem, ss_binding *binding,
                       ss_setting *identity)
{
    if (node->kind != SS_NODE_TEXT || node->is_folded)
        return ss_node_refuse(node, r->error, "write `%s: |`, and under it the lines, indented",
                              node->key);
    const char **given = SS_NEW(r->arena, const char *, binding->map.count + 1), **end = given;
    for (const ss_node *item = binding->map.items; item < binding->map.items + binding->map.count;
         item++)
        if (item != node && item->kind != SS_NODE_NULL)
            *end++ = item->key;
    ss_text *text =
        ss_arena_copy(r->arena, &(ss_text){node->text, .arena = r->arena}, 1, sizeof *text);
    ss_typed typed = {0};
    const bool is_loaded =
        ss_load_typed(text, is_problem, given, r->sweep->progress, &typed, r->error);
    r->sweep->typed = is_problem ? typed.to_free : r->sweep->typed;
    ss_node at = *node;
    if (text->mistake && node->text_line)
        at.line = node->text_line + ss_line_of(text, text->place) - 1;
    binding->problem = typed.problem;
    binding->algorithm = typed.algorithm;
    *identity = ss_setting_of(is_problem ? "define" : "update",
                              ss_choice_of_typed(node->text, typed.hash), r->arena);
    return is_loaded || ss_node_blame(&at, r->error);
}

static bool check_own_keys(reader *r, const ss_node *node, const ss_key *own)
{
    for (const ss_key *key = own; key && key->name; key++)
        if (ss_is_reserved_key(key->name))
            return ss_node_refuse(node, r->error,
                                  "the sweep file has its own use for the key '%s', so `%s` must "
                                  "call it something else",
                                  key->name, node->key);
    return true;
}

static bool check_keys_are_used(reader *r, const ss_binding *binding, const ss_key *identity_keys)
{
    for (const ss_node *item = binding->map.items; item < binding->map.items + binding->map.count;
         item++) {
        if (ss_key_find(binding->keys, item->key) >= 0 ||
            ss_key_find(identity_keys, item->key) >= 0)
            continue;
        const char *known = "";
        for (const ss_key *key = binding->keys; key->name; key++)
            known = ss_arena_printf(r->arena, "%s %s", known, key->name);
        return ss_node_refuse(item, r->error,
                              "the key '%.100s' is never used by the text; the keys here are%s",
                              item->key, known);
    }
    return true;
}

/* Shows the keys that are there, since one of them may be `name` misspelt. */
static bool refuse_identity(reader *r, const ss_node *map, bool is_problem)
{
    const char *keys = "";
    for (int i = 0; i < map->count; i++)
        keys = ss_arena_printf(r->arena, "%s%s '%.40s'", keys, i ? "," : "; it has the keys",
                               map->items[i].key);
    return ss_node_refuse(
        map, r->error, "%s needs one of `name: NAME`, `%s: TEXT` and `plugin: FILE.c`%s",
        is_problem ? "the problem" : "an algorithm", is_problem ? "define" : "update", keys);
}

/* Fills in the rest of a binding from its map. */
static bool bind(reader *r, bool is_problem, ss_binding *binding, ss_setting *identity)
{
    const ss_node *name = ss_node_find(&binding->map, "name"),
                  *plugin = ss_node_find(&binding->map, "plugin"),
                  *typed = ss_node_find(&binding->map, is_problem ? "define" : "update");
    const ss_key *identity_keys = is_problem ? ss_problem_identity_keys : ss_entry_keys;
    const ss_node *node = name ? name : plugin ? plugin : typed;
    if (!node || (name && plugin))
        return refuse_identity(r, &binding->map, is_problem);
    ss_value value;
    if (node != typed && !ss_read_value(node, &identity_keys[ss_key_find(identity_keys, node->key)],
                                        &value, r->arena, r->error))
        return false;
    if (!name && r->refuse_plugins)
        return ss_node_refuse(node, r->error, "plug-ins are turned off");
    if (!(name     ? bind_builtin
          : plugin ? bind_plugin
                   : bind_typed)(r, node, is_problem, binding, identity))
        return false;
    const ss_key *own = is_problem ? binding->problem->keys : binding->algorithm->keys;
    if (typed && node != typed && ss_key_find(own, typed->key) < 0)
        return refuse_identity(r, &binding->map, is_problem);
    binding->keys = is_problem ? ss_problem_keys(binding->problem, r->arena)
                               : ss_algorithm_keys(binding->algorithm, r->arena);
    binding->uses = SS_NEW(r->arena, ss_key_use, ss_key_count(binding->keys));
    ss_bind_defaults(binding, &r->sweep->problem, r->arena);
    return check_own_keys(r, node, own) &&
           (node == typed
                ? check_keys_are_used(r, binding, identity_keys)
                : ss_read_known_keys(&binding->map, binding->keys, identity_keys, r->error));
}

static bool read_problem(reader *r, const ss_node *node)
{
    ss_binding *binding = &r->sweep->problem;
    ss_setting identity = {0};
    binding->map = ss_node_as_map(node, "name", r->arena);
    ss_settings *settings = &r->sweep->grid.problem;
    if (!bind(r, true, binding, &identity) ||
        !ss_read_settings(&binding->map, identity, binding->keys, settings, r->arena, r->error))
        return false;
    for (int i = 1; r->sweep->typed && i < settings->count; i++)
        ((ss_setting *)settings->items)[i].is_for_measures =
            ss_key_find(binding->problem->keys, settings->items[i].key) >= 0;
    ss_inherit_problem(r->sweep);
    ss_drop_implied_intercept(binding, settings);
    for (const ss_key *key = binding->keys; key->name; key++) {
        const ss_node *given = ss_node_find(&binding->map, key->name);
        const ss_setting *files = ss_settings_find(*settings, key->name);
        for (int i = 0; key->type == SS_KEY_PATH && given && files && i < files->count; i++)
            if (!check_path(r, given, files->values[i].text))
                return false;
    }
    return true;
}

/* The algorithms */

static bool add_entry(reader *r, const ss_binding *binding, ss_entry entry)
{
    ss_grid *grid = &r->sweep->grid;
    const int count = grid->entry_count++;
    if (count == SS_MAX_VALUES)
        return ss_node_refuse(&binding->map, r->error,
                              "a sweep may have at most %d algorithm entries", SS_MAX_VALUES);
    if (strlen(entry.label) > MAX_LABEL_BYTES)
        return ss_node_refuse(&binding->map, r->error,
                              "the label '%.60s...' is past the limit of %d bytes", entry.label,
                              MAX_LABEL_BYTES);
    for (int i = 0; i < count; i++)
        if (strcmp(grid->entries[i].label, entry.label) == 0)
            return ss_node_refuse(
                &binding->map, r->error,
                "two algorithms have the label '%s'; give one a `label` of its own", entry.label);
    ss_entry *entries = ss_arena_grow(r->arena, (void *)grid->entries, count, sizeof entry);
    entries[count] = entry;
    grid->entries = entries;
    r->sweep->entries = ss_arena_grow(r->arena, r->sweep->entries, count, sizeof *binding);
    r->sweep->entries[count] = *binding;
    return true;
}

/* The entry with one value from each of its lists, which its label then names. */
static ss_entry pick(const ss_entry *lists, int combination, ss_arena *arena)
{
    ss_entry entry = *lists;
    ss_setting *items = SS_NEW(arena, ss_setting, lists->settings.count);
    const char *picked = "";
    for (int i = 0; i < lists->settings.count; i++) {
        const char *key = lists->settings.items[i].key;
        items[i] =
            (ss_setting){key, ss_settings_value(lists->settings, combination, key), .count = 1,
                         .is_default = ss_settings_source(lists->settings, key)->is_default};
        if (lists->settings.items[i].is_axis)
            picked = ss_arena_printf(arena, "%s,%s=%s", picked, key, items[i].values->text);
    }
    entry.settings.items = items;
    entry.identity = ss_settings_hash(entry.settings, 0);
    if (*picked)
        entry.label = ss_arena_printf(arena, "%s(%s)", lists->label, picked + 1);
    return entry;
}

static bool read_label(reader *r, const ss_binding *binding, const char **label)
{
    const ss_node *node = ss_node_find(&binding->map, "label");
    ss_value value = {.text = binding->algorithm->name};
    if (!node && !ss_node_find(&binding->map, "name") && !ss_node_find(&binding->map, "plugin"))
        return ss_node_refuse(&binding->map, r->error,
                              "a typed update needs a `label`, which the results call it by");
    if (node && !ss_read_value(node, &ss_entry_keys[ss_key_find(ss_entry_keys, "label")], &value,
                               r->arena, r->error))
        return false;
    *label = value.text;
    return true;
}

static bool read_entry(reader *r, ss_node map)
{
    ss_binding binding = {.map = map};
    ss_setting identity;
    ss_entry entry = {0};
    if (!bind(r, false, &binding, &identity) || !read_label(r, &binding, &entry.label))
        return false;
    SS_APPEND(r->arena, r->labels, r->label_count, entry.label);
    if (ss_override_entry(&binding.map, entry.label, r->overrides, r->arena) &&
        (!bind(r, false, &binding, &identity) || !read_label(r, &binding, &entry.label)))
        return false;
    entry.name = ss_settings_name((ss_settings){&identity, 1});
    if (!ss_read_n_limits(&binding.map, &entry, r->error) ||
        !ss_read_settings(&binding.map, identity, binding.keys, &entry.settings, r->arena,
                          r->error))
        return false;
    double combinations = 1;
    for (int i = 0; i < entry.settings.count; i++)
        combinations *= entry.settings.items[i].is_axis ? entry.settings.items[i].count : 1;
    for (int i = 0; i < combinations; i++)
        if (!add_entry(r, &binding, pick(&entry, i, r->arena)))
            return false;
    return true;
}

/* `name: [gda, eg]` makes one entry for each name, with the same keys. */
static bool read_entries(reader *r, const ss_node *node)
{
    const ss_node map = ss_node_as_map(node, "name", r->arena), *names = ss_node_find(&map, "name");
    if (!names || names->kind != SS_NODE_LIST || names->count == 0)
        return read_entry(r, map);
    for (int i = 0; i < names->count; i++)
        if (!read_entry(r, ss_node_with(&map, "name", names->items[i], r->arena)))
            return false;
    return true;
}

static void count_twins(const ss_grid *grid)
{
    for (ss_entry *entry = (ss_entry *)grid->entries; entry < grid->entries + grid->entry_count;
         entry++)
        for (const ss_entry *earlier = grid->entries; earlier < entry; earlier++)
            entry->twins_before += earlier->identity == entry->identity;
}

static bool read_algorithms(reader *r, const ss_node *node)
{
    const ss_node list = ss_node_as_list(node);
    if (list.count == 0)
        return ss_node_refuse(node, r->error, "algorithms is an empty list");
    for (int i = 0; i < list.count; i++)
        if (!read_entries(r, &list.items[i]))
            return false;
    SS_APPEND(r->arena, r->labels, r->label_count, NULL);
    for (int i = 0; i < r->overrides.count; i++) {
        const ss_entry_override *o = &r->overrides.items[i];
        if (!o->used)
            return ss_refuse_name(&o->value, o->label, r->labels, "label", r->error);
    }
    ss_inherit_entries(r->sweep);
    count_twins(&r->sweep->grid);
    return true;
}

static bool read_sweep(ss_sweep *sweep, const ss_sweep_source *source, ss_error *error)
{
    ss_arena *arena = &sweep->arena;
    reader r = {sweep, source->refuse_plugins, .arena = arena, .error = error};
    sweep->path = ss_arena_printf(arena, "%s", source->path);
    sweep->progress = source->progress;
    size_t size = source->size;
    const char *bytes = ss_mend_yaml(source->bytes, &size, arena);
    ss_node root;
    if ((source->stored && !(sweep->stored = ss_grid_read(source->stored, arena, error))) ||
        !ss_node_parse(bytes, size, sweep->path, true, &root, arena, error) ||
        !ss_override_root(&root, source->overrides, source->override_count, &r.overrides, arena,
                          error) ||
        !ss_read_outline(&root, &sweep->grid, arena, error))
        return false;
    ss_inherit_recording(sweep, &root);
    if (!read_problem(&r, ss_node_find(&root, "problem")) ||
        !ss_check_measures(sweep, ss_node_find(&root, "measures"), error) ||
        !read_algorithms(&r, ss_node_find(&root, "algorithms")))
        return false;
    root.line = 0;
    return ss_grid_finish(&sweep->grid, error) || ss_node_blame(&root, error);
}

ss_sweep *ss_sweep_parse(const ss_sweep_source *source, ss_error *error)
{
    ss_arena arena = {0};
    ss_sweep *sweep = SS_NEW(&arena, ss_sweep, 1);
    sweep->arena = arena;
    if (read_sweep(sweep, source, error))
        return sweep;
    ss_sweep_free(sweep);
    return NULL;
}
