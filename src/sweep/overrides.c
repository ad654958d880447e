#include "sweep/overrides.h"

#include <string.h>
#include <strings.h>

enum { MAX_PATH_LENGTH = 1000 };

/* The map with a value at a path such as problem.mu.points. */
static ss_node with_path(const ss_node *map, char *path, ss_node value, ss_arena *arena)
{
    const char *key = strsep(&path, ".");
    if (!path)
        return ss_node_with(map, key, value, arena);
    const ss_node *old = ss_node_find(map, key);
    const char *shorthand = strcasecmp(key, "problem") == 0 ? "name"
                            : strcasecmp(key, "trace") == 0 ? "points"
                                                            : NULL;
    ss_node inner = {SS_NODE_MAP, .text = "", .origin = value.origin};
    if (old && (old->kind == SS_NODE_MAP || shorthand))
        inner = ss_node_as_map(old, shorthand, arena);
    return ss_node_with(map, key, with_path(&inner, path, value, arena), arena);
}

static bool override(ss_node *root, const char *text, ss_entry_overrides *rest, ss_arena *arena,
                     ss_error *error)
{
    static const char prefix[] = "algorithms.";
    const char *origin = ss_arena_printf(arena, "--set %.200s", text);
    /* A label may hold both = and dots, and a value seldom the first. */
    const bool in_entry = strncasecmp(text, prefix, strlen(prefix)) == 0;
    const char *equals = in_entry ? strrchr(text, '=') : strchr(text, '=');
    if (!equals || equals == text || !equals[1] || equals - text > MAX_PATH_LENGTH)
        return ss_refuse(error, "%s: expected KEY=VALUE, such as problem.dim=20", origin);
    ss_node value;
    if (!ss_node_parse(equals + 1, strlen(equals + 1), origin, false, &value, arena, error))
        return false;
    char *path = ss_arena_printf(arena, "%.*s", (int)(equals - text), text);
    if (!in_entry) {
        *root = with_path(root, path, value, arena);
        return true;
    }
    char *label = path + strlen(prefix), *dot = strrchr(label, '.');
    if (!dot)
        return ss_refuse(error, "%s: expected algorithms.LABEL.KEY=VALUE", origin);
    *dot = '\0';
    value.key = dot + 1;
    rest->items[rest->count++] = (ss_entry_override){label, value, false};
    return true;
}

bool ss_override_root(ss_node *root, const char *const *texts, int count, ss_entry_overrides *rest,
                      ss_arena *arena, ss_error *error)
{
    *rest = (ss_entry_overrides){SS_NEW(arena, ss_entry_override, count), 0};
    for (int i = 0; i < count && root->kind == SS_NODE_MAP; i++)
        if (!override(root, texts[i], rest, arena, error))
            return false;
    return true;
}

bool ss_override_entry(ss_node *entry, const char *label, ss_entry_overrides overrides,
                       ss_arena *arena)
{
    const bool is_name = !ss_node_find(entry, "label");
    bool changed = false;
    for (ss_entry_override *o = overrides.items; o < overrides.items + overrides.count; o++) {
        if ((is_name ? strcasecmp : strcmp)(o->label, label) == 0) {
            *entry = ss_node_with(entry, o->value.key, o->value, arena);
            changed = o->used = true;
        }
    }
    return changed;
}
