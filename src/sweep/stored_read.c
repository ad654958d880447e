#include "sweep/stored.h"

#include "sweep/outline.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    ss_choice *files; /* data files and plug-ins */
    int file_count;
    const char *identities, *formulas; /* those not yet used */
    long position;                     /* of the next value */
    ss_arena *arena;
    ss_error *error;
} stored_reader;

/* Both lists of files have lines "WORD PATH". The word is the content, or else its length. */
static bool read_files(stored_reader *r, const char *text, bool content_follows)
{
    const char *const limit = text + strlen(text);
    while (text < limit) {
        const char *space = strchrnul(text, ' '), *end = strchrnul(space, '\n');
        const char *content = content_follows ? end + 1 : text;
        const size_t length = content_follows ? strtoul(text, NULL, 10) : (size_t)(space - text);
        if (!*end || length > (size_t)(limit - content))
            return ss_refuse(r->error, "the stored list of data files or plug-ins is damaged");
        SS_APPEND(r->arena, r->files, r->file_count,
                  (content_follows ? ss_choice_of_plugin : ss_choice_of_data)(
                      ss_arena_printf(r->arena, "%.*s", (int)(end - space - 1), space + 1),
                      ss_arena_printf(r->arena, "%.*s", (int)length, content)));
        text = content_follows ? content + length : end + 1;
    }
    return true;
}

static ss_choice stored_value(stored_reader *r, const char *key, const char *text)
{
    char *kind;
    if (strtol(r->formulas, &kind, 10) == r->position++ && kind != r->formulas) {
        r->formulas = strchrnul(kind, '\n');
        return ss_choice_of_formula(text, strncmp(kind, " count", strlen(" count")) == 0);
    }
    const bool is_file =
        strcmp(key, "data") == 0 || strcmp(key, "test") == 0 || strcmp(key, "plugin") == 0;
    for (int i = 0; is_file && i < r->file_count; i++)
        if (strcmp(r->files[i].text, text) == 0)
            return r->files[i];
    return ss_choice_of_key(key, text);
}

static bool read_setting(stored_reader *r, const ss_node *node, ss_settings earlier,
                         ss_setting *setting)
{
    if (!node->quoted && ss_settings_find(earlier, node->text)) {
        *setting = (ss_setting){node->key, .follows = node->text};
        return true;
    }
    const ss_node list = ss_node_as_list(node);
    if (list.count < 1 || list.count > SS_MAX_VALUES)
        return ss_node_refuse(node, r->error, "%s has %d values", node->key, list.count);
    ss_choice *values = SS_NEW(r->arena, ss_choice, list.count);
    for (int i = 0; i < list.count; i++) {
        if (list.items[i].kind != SS_NODE_TEXT)
            return ss_node_refuse(node, r->error, "%s has no value", node->key);
        values[i] = stored_value(r, node->key, list.items[i].text);
    }
    *setting = (ss_setting){node->key, values, list.count, .is_axis = node->kind == SS_NODE_LIST};
    return true;
}

static bool read_identity(stored_reader *r, const ss_node *node, ss_settings settings)
{
    if (settings.items->is_axis)
        return ss_node_refuse(node, r->error, "%s is out of place", node->key);
    if (!ss_is_typed(settings))
        return true;
    char *end;
    *(ss_choice *)settings.items->values =
        ss_choice_of_typed(node->text, strtoull(r->identities, &end, 16));
    const bool is_known = end != r->identities;
    r->identities = end;
    return is_known || ss_node_refuse(node, r->error, "%s is out of place", node->key);
}

static bool is_setting_of_entry(const char *key)
{
    return strcmp(key, "label") != 0 && strcmp(key, "min_n") != 0 && strcmp(key, "max_n") != 0;
}

static bool read_settings(stored_reader *r, const ss_node *map, bool in_entry,
                          ss_settings *settings)
{
    ss_setting *items = SS_NEW(r->arena, ss_setting, map->count);
    *settings = (ss_settings){items, 0};
    for (int i = 0; map->kind == SS_NODE_MAP && i < map->count; i++) {
        const ss_node *node = &map->items[i];
        if (in_entry && !is_setting_of_entry(node->key))
            continue;
        ss_setting *setting = &items[settings->count];
        if (!read_setting(r, node, *settings, setting) ||
            (settings->count++ == 0 && !read_identity(r, node, *settings)))
            return false;
        if (in_entry && (setting->is_axis || setting->follows))
            return ss_node_refuse(node, r->error, "%s is out of place", node->key);
    }
    return settings->count > 0 || ss_node_refuse(map, r->error, "a name is missing");
}

static bool read_entries(stored_reader *r, const ss_node *node, ss_grid *grid)
{
    const ss_node list = ss_node_as_list(node);
    if (list.count < 1 || list.count > SS_MAX_VALUES)
        return ss_node_refuse(node, r->error, "there are %d algorithms", list.count);
    ss_entry *entries = SS_NEW(r->arena, ss_entry, list.count);
    for (int i = 0; i < list.count; i++) {
        const ss_node *map = &list.items[i], *label = ss_node_find(map, "label");
        if (!read_settings(r, map, true, &entries[i].settings) ||
            !ss_read_n_limits(map, &entries[i], r->error))
            return false;
        entries[i].identity = ss_settings_hash(entries[i].settings, 0);
        entries[i].name = ss_settings_name(entries[i].settings);
        entries[i].label = label ? label->text : entries[i].name;
    }
    grid->entries = entries;
    grid->entry_count = list.count;
    return true;
}

const ss_grid *ss_grid_read(const ss_stored_grid *stored, ss_arena *arena, ss_error *error)
{
    const char *const *texts = stored->texts, *sweep = texts[SS_STORED_SWEEP];
    stored_reader r = {.identities = texts[SS_STORED_IDENTITIES],
                       .formulas = texts[SS_STORED_FORMULAS],
                       .arena = arena,
                       .error = error};
    ss_grid *grid = SS_NEW(arena, ss_grid, 1);
    grid->data_readings = ss_arena_printf(arena, "%s", texts[SS_STORED_DATA_READINGS]);
    grid->defined = ss_arena_printf(arena, "%s", texts[SS_STORED_DEFINED]);
    if (*texts[SS_STORED_MEASURES])
        grid->measures = ss_arena_printf(arena, "%s", texts[SS_STORED_MEASURES]);
    ss_node root;
    const bool read =
        read_files(&r, texts[SS_STORED_DATA_HASHES], false) &&
        read_files(&r, texts[SS_STORED_PLUGIN_SOURCES], true) &&
        ss_node_parse(sweep, strlen(sweep), "the stored sweep", true, &root, arena, error) &&
        ss_read_outline(&root, grid, arena, error) &&
        read_settings(&r, ss_node_find(&root, "problem"), false, &grid->problem) &&
        read_entries(&r, ss_node_find(&root, "algorithms"), grid) && ss_grid_finish(grid, error);
    if (*texts[SS_STORED_NAMED]) /* Otherwise they are all those that the sweep lists. */
        grid->recording.named = ss_arena_printf(arena, "%s", texts[SS_STORED_NAMED]);
    return read ? grid : NULL;
}
