#include "base/scope.h"

#include <math.h>
#include <string.h>

typedef struct ss_key_state {
    bool is_begun, is_done, is_named;
    int next; /* while it is worked out: the key that it waits for */
} key_state;

ss_scope *ss_scope_new(ss_key *keys, ss_value *values, ss_scope *problem, ss_arena *arena)
{
    ss_scope *scope = SS_NEW(arena, ss_scope, 1);
    *scope = (ss_scope){keys, values, problem, .innermost = -1, .arena = arena};
    scope->states = SS_NEW(arena, key_state, ss_key_count(keys));
    for (ss_symbol symbol = 0; symbol < SS_SYMBOLS; symbol++)
        scope->symbols[symbol] = NAN;
    return scope;
}

static bool is_numeric(const ss_key *key)
{
    return key->type == SS_KEY_REAL || key->type == SS_KEY_COUNT || key->type == SS_KEY_FORMULA ||
           key->type == SS_KEY_SCHEDULE;
}

/* The names in the formula of the innermost key. These functions return NULL after a refusal. */

static const char *usable_keys(const ss_scope *scope, const char *list)
{
    for (int i = 0; scope->keys[i].name; i++)
        if (is_numeric(&scope->keys[i]) && scope->values[i].text && i != scope->innermost &&
            ss_key_find(scope->keys, scope->keys[i].name) == i)
            list = ss_arena_printf(scope->arena, "%s %s", list, scope->keys[i].name);
    return scope->problem ? usable_keys(scope->problem, list) : list;
}

static const ss_formula *refuse_name(const ss_scope *scope, const char *name, ss_error *error)
{
    const ss_key *key = &scope->keys[scope->innermost];
    const bool is_key = ss_key_find(scope->keys, name) >= 0 ||
                        (scope->problem && ss_key_find(scope->problem->keys, name) >= 0);
    ss_error_set(error, SS_BAD_INPUT,
                 "%s: '%s' %s here; %s may be %s%sa formula in %s%s and the keys%s", key->name,
                 name, is_key ? "is a key that has no number" : "has no meaning", key->name,
                 key->words ? key->words[0] : "", key->words ? ", or " : "",
                 scope->problem ? "n dim mu beta L T" : "n dim",
                 key->type == SS_KEY_SCHEDULE ? " t" : "", usable_keys(scope, ""));
    return NULL;
}

static bool find_symbol(ss_scope *scope, ss_symbol symbol, ss_error *error)
{
    return !isnan(scope->symbols[symbol]) || !scope->find ||
           scope->find(scope->context, symbol, scope->keys[scope->innermost].name, error);
}

static const ss_formula *number_of(ss_scope *scope, ss_symbol symbol, ss_error *error)
{
    return find_symbol(scope, symbol, error)
               ? ss_formula_number(scope->symbols[symbol], scope->arena)
               : NULL;
}

static const ss_formula *key_in(ss_scope *scope, const char *name, ss_error *error)
{
    ss_scope *const owners[] = {scope, scope->problem};
    for (int k = 0; k < (scope->problem ? 2 : 1); k++) {
        ss_scope *owner = owners[k];
        const int i = ss_key_find(owner->keys, name);
        if (i < 0)
            continue;
        const ss_key *key = &owner->keys[i];
        const ss_value *value = &owner->values[i];
        /* That is T, which is rounded, and may come from epochs. */
        if (key->type == SS_KEY_FORMULA && strcmp(key->name, "iterations") == 0)
            return number_of(scope, SS_SYMBOL_ITERATIONS, error);
        if (!value->text)
            continue;
        owner->states[i].is_named = true;
        if (owner->problem && strcmp(key->name, "batch") == 0 && strcmp(value->text, "full") == 0)
            return number_of(scope, SS_SYMBOL_N, error);
        if (!is_numeric(key) || (key->words && strcmp(value->text, key->words[0]) == 0))
            break;
        if (!ss_scope_resolve(owner, i, error))
            return NULL;
        return value->formula ? value->formula : ss_formula_number(value->number, scope->arena);
    }
    return scope->innermost < 0 ? NULL : refuse_name(scope, name, error);
}

/* A problem's constants follow from its keys, so there `mu` can only be the key. */
static const ss_formula *meaning_of(void *context, const ss_formula *leaf, const char *name,
                                    ss_symbol symbol, ss_error *error)
{
    ss_scope *scope = context;
    if (symbol == SS_SYMBOLS || (!scope->problem && symbol > SS_SYMBOL_DIM))
        return key_in(scope, name, error);
    return find_symbol(scope, symbol, error) ? leaf : NULL;
}

/* One key */

static bool refuse_circle(ss_scope *scope, int first, ss_error *error)
{
    const char *circle = scope->keys[first].name;
    for (int i = scope->states[first].next;; i = scope->states[i].next) {
        circle = ss_arena_printf(scope->arena, "%s -> %s", circle, scope->keys[i].name);
        if (i == first)
            break;
    }
    const ss_key *key = &scope->keys[first];
    if (key->fallback && ss_key_find(scope->keys, key->fallback) >= 0)
        circle = ss_arena_printf(scope->arena, "%s (%s has the formula of %s unless it is given)",
                                 circle, key->name, key->fallback);
    scope->blamed = key->name;
    return ss_refuse(error, "keys may not depend on each other in a circle: %s", circle);
}

static bool work_out(ss_scope *scope, const ss_key *key, ss_value *value, ss_error *error)
{
    const ss_formula *formula =
        value->formula ? value->formula : ss_formula_parse(value->text, scope->arena, error);
    formula =
        formula ? ss_formula_substitute(formula, meaning_of, scope, scope->arena, error) : NULL;
    if (!formula)
        return false;
    value->formula = formula;
    for (ss_symbol symbol = 0; symbol < SS_SYMBOLS; symbol++)
        if (ss_formula_uses(formula, symbol) && isnan(scope->symbols[symbol]))
            return key->type == SS_KEY_SCHEDULE ||
                   ss_refuse(error, "%s is one number for a whole run, so it cannot depend on %s",
                             key->name, symbol == SS_SYMBOL_UPDATE ? "t" : "h_x or h_y");
    value->number = ss_formula_value(formula, scope->symbols);
    if (key->type == SS_KEY_COUNT && isfinite(value->number))
        value->number = fmax(1, round(value->number));
    value->formula = ss_formula_number(value->number, scope->arena);
    return ss_key_accepts(key, value->number, error);
}

bool ss_scope_resolve(ss_scope *scope, int position, ss_error *error)
{
    const ss_key *key = &scope->keys[position];
    ss_value *value = &scope->values[position];
    key_state *state = &scope->states[position];
    if (state->is_done || !is_numeric(key) || !value->text || !isnan(value->number))
        return true;
    const int waiting = scope->innermost;
    if (waiting >= 0)
        scope->states[waiting].next = position;
    if (state->is_begun)
        return refuse_circle(scope, position, error);
    state->is_begun = true;
    scope->innermost = position;
    state->is_done = work_out(scope, key, value, error);
    scope->innermost = waiting;
    state->is_begun = false;
    if (!state->is_done && !scope->blamed)
        scope->blamed = key->name;
    return state->is_done;
}

bool ss_scope_resolve_all(ss_scope *scope, ss_symbol_finder *find, void *context, ss_error *error)
{
    scope->find = find;
    scope->context = context;
    bool resolved = true;
    for (int i = 0; resolved && scope->keys[i].name; i++)
        resolved = ss_scope_resolve(scope, i, error);
    scope->find = NULL;
    scope->context = NULL;
    return resolved;
}

const ss_formula *ss_scope_formula(ss_scope *scope, const char *key)
{
    ss_error unused;
    return key_in(scope, key, &unused);
}

bool ss_scope_has_named(const ss_scope *scope, const char *key)
{
    const int position = ss_key_find(scope->keys, key);
    return position >= 0 && scope->states[position].is_named;
}
