/* A key that changes nothing in a whole sweep is a mistake, and would give equal results two names.
 */
#include "sweep/bound.h"

#include <string.h>

typedef struct {
    bool matters;     /* in some cell, or it is not given */
    const char *idle; /* why it does not in another; NULL if there is none */
} use;

struct ss_key_uses {
    const ss_sweep *sweep;
    use *of_problem, **of_entry; /* by key. The entries that one item stands for share theirs. */
};

ss_key_uses *ss_key_uses_new(const ss_sweep *sweep, ss_arena *arena)
{
    ss_key_uses *uses = SS_NEW(arena, ss_key_uses, 1);
    *uses = (ss_key_uses){sweep, SS_NEW(arena, use, ss_key_count(sweep->problem.keys)),
                          SS_NEW(arena, use *, sweep->grid.entry_count)};
    for (int i = 0; i < sweep->grid.entry_count; i++) {
        const ss_binding *entry = &sweep->entries[i];
        const bool is_same_item = i > 0 && entry->map.items == entry[-1].map.items &&
                                  entry->algorithm == entry[-1].algorithm;
        uses->of_entry[i] =
            is_same_item ? uses->of_entry[i - 1] : SS_NEW(arena, use, ss_key_count(entry->keys));
    }
    return uses;
}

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

static void note(use *uses, const ss_binding *binding, ss_settings settings, int combination,
                 const ss_idle_keys *idle, const ss_scope *scope)
{
    for (int i = 0; binding->keys[i].name; i++) {
        const ss_key *key = &binding->keys[i];
        uses[i].matters = uses[i].matters || !ss_node_find(&binding->map, key->name);
        if (uses[i].matters || !is_chosen(binding, settings, combination, key))
            continue;
        uses[i].idle = reason_for(idle, key->name);
        uses[i].matters = !uses[i].idle || ss_scope_has_named(scope, key->name);
    }
}

void ss_note_key_uses(ss_key_uses *uses, int number, const ss_cell *cell)
{
    const ss_sweep *sweep = uses->sweep;
    const ss_place place = ss_grid_place(&sweep->grid, number);
    note(uses->of_problem, &sweep->problem, sweep->grid.problem, place.variant,
         &cell->instance.shape.idle, cell->instance.keys);
    note(uses->of_entry[place.entry], &sweep->entries[place.entry],
         sweep->grid.entries[place.entry].settings, 0, &cell->method.idle, cell->method.keys);
}

static bool refuse(const use *uses, const ss_binding *binding, ss_error *error)
{
    for (int i = 0; binding->keys[i].name; i++)
        if (uses[i].idle && !uses[i].matters)
            return ss_node_refuse(ss_node_find(&binding->map, binding->keys[i].name), error,
                                  "%s changes nothing in this sweep, since %s; leave it out",
                                  binding->keys[i].name, uses[i].idle);
    return true;
}

bool ss_refuse_idle_keys(const ss_key_uses *uses, ss_error *error)
{
    const ss_sweep *sweep = uses->sweep;
    bool ok = refuse(uses->of_problem, &sweep->problem, error);
    for (int i = 0; ok && i < sweep->grid.entry_count; i++)
        ok = refuse(uses->of_entry[i], &sweep->entries[i], error);
    return ok;
}
