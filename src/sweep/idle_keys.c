/* A key that changes nothing in a whole sweep is a mistake, and would give equal results two names.
 */
#include "sweep/bound.h"

#include <string.h>

static bool is_chosen(const ss_binding *binding, ss_settings settings, int combination,
                      const ss_key *key)
{
    const ss_choice *value = ss_settings_value(settings, combination, key->name);
    if (!value || ss_is_stored(binding, key->name, value))
        return false;
    if (!key->fallback)
        return true;
    const ss_choice *leader = ss_settings_value(settings, combination, key->fallback);
    return value->identity != (leader ? leader->identity : ss_choice_of(key->fallback).identity);
}

static const char *reason_for(const ss_idle_keys *idle, const char *key)
{
    for (int i = 0; i < idle->count; i++)
        if (strcmp(idle->items[i].key, key) == 0)
            return idle->items[i].reason;
    return NULL;
}

static void note(ss_binding *binding, ss_settings settings, int combination,
                 const ss_idle_keys *idle, const ss_scope *scope)
{
    for (int i = 0; binding->keys[i].name; i++) {
        const ss_key *key = &binding->keys[i];
        ss_key_use *use = &binding->uses[i];
        use->matters = use->matters || !ss_node_find(&binding->map, key->name);
        if (use->matters || !is_chosen(binding, settings, combination, key))
            continue;
        use->idle = reason_for(idle, key->name);
        use->matters = !use->idle || ss_scope_has_named(scope, key->name);
    }
}

void ss_note_key_uses(ss_sweep *sweep, int number, const ss_cell *cell)
{
    const ss_place place = ss_grid_place(&sweep->grid, number);
    note(&sweep->problem, sweep->grid.problem, place.variant, &cell->instance.shape.idle,
         cell->instance.keys);
    note(&sweep->entries[place.entry], sweep->grid.entries[place.entry].settings, 0,
         &cell->method.idle, cell->method.keys);
}

static bool refuse(const ss_binding *binding, ss_error *error)
{
    for (int i = 0; binding->keys[i].name; i++)
        if (binding->uses[i].idle && !binding->uses[i].matters)
            return ss_node_refuse(ss_node_find(&binding->map, binding->keys[i].name), error,
                                  "%s changes nothing in this sweep, since %s; leave it out",
                                  binding->keys[i].name, binding->uses[i].idle);
    return true;
}

bool ss_refuse_idle_keys(const ss_sweep *sweep, ss_error *error)
{
    bool ok = refuse(&sweep->problem, error);
    for (int i = 0; ok && i < sweep->grid.entry_count; i++)
        ok = refuse(&sweep->entries[i], error);
    return ok;
}
