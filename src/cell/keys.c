#include "cell/keys.h"

#include <math.h>
#include <string.h>

void ss_key_table_init(ss_key_table *table, const ss_key *own, const ss_value *values,
                       ss_arena *arena)
{
    table->own_count = table->count = ss_key_count(own);
    table->hidden_count = 0;
    table->values = values;
    table->arena = arena;
    for (int i = 0; i < table->count; i++)
        table->keys[i] = own[i];
    table->keys[table->count] = table->hidden[0] = (ss_key){0};
}

static const ss_key *hidden_key(const ss_key_table *table, const char *name)
{
    const int position = ss_key_find(table->hidden, name);
    return position < 0 ? NULL : &table->hidden[position];
}

/* The size of a problem's own synthetic rows is its to declare. */
static bool may_be_own(ss_key own)
{
    return own.type == SS_KEY_COUNT &&
           (strcmp(own.name, "dim") == 0 || strcmp(own.name, "rows") == 0 ||
            strcmp(own.name, "classes") == 0);
}

void ss_key_table_add(ss_key_table *table, const ss_key *keys)
{
    for (; keys && keys->name; keys++) {
        ss_key key = *keys;
        const int leader = key.fallback ? ss_key_find(table->hidden, key.fallback) : -1;
        const int position = ss_key_find(table->keys, key.name);
        key.fallback = leader >= 0 ? table->hidden[leader].fallback : key.fallback;
        if (position < 0)
            table->keys[table->count++] = key;
        else if (!may_be_own(table->keys[position]))
            table->hidden[table->hidden_count++] = key;
        table->keys[table->count] = table->hidden[table->hidden_count] = (ss_key){0};
    }
}

const ss_key *ss_key_table_keys(const ss_key_table *table)
{
    return ss_arena_copy(table->arena, table->keys, table->count + 1, sizeof(ss_key));
}

const ss_key *ss_core_key(const ss_key_table *table, const char *name)
{
    const ss_key *hidden = hidden_key(table, name);
    const int position = ss_key_find(table->keys, name);
    return hidden || position < 0 ? hidden : &table->keys[position];
}

const ss_value *ss_key_value(const ss_key_table *table, const char *name)
{
    static const ss_value absent;
    const ss_key *key = ss_core_key(table, name);
    if (key && !hidden_key(table, name))
        return &table->values[key - table->keys];
    if (!key || !key->fallback)
        return &absent;
    if (ss_core_key(table, key->fallback))
        return ss_key_value(table, key->fallback);
    ss_value *value = SS_NEW(table->arena, ss_value, 1);
    ss_error unused;
    return ss_value_parse(key, key->fallback, value, table->arena, &unused) ? value : &absent;
}

bool ss_key_is_default(const ss_key_table *table, const char *name)
{
    const char *text = ss_key_value(table, name)->text;
    const char *fallback = text ? ss_core_key(table, name)->fallback : NULL;
    return !text || (fallback && strcmp(text, fallback) == 0);
}

ss_params *ss_params_of(const ss_key_table *table, size_t size, int n, const char **blamed,
                        ss_error *error)
{
    char *params = ss_arena_alloc(table->arena, 1, size);
    const double symbols[SS_SYMBOLS] = {[SS_SYMBOL_N] = n};
    for (int i = 0; i < table->own_count; i++) {
        const ss_key *key = &table->keys[i];
        const ss_value *value = &table->values[i];
        *blamed = key->name;
        if (!value->text && key->optional)
            continue;
        if (!value->text && !key->fallback) {
            ss_error_set(error, SS_BAD_INPUT, "%s has no default, so it needs a value", key->name);
            return NULL;
        }
        if (key->type == SS_KEY_SCHEDULE) /* It may use T, which the method works out. */
            continue;
        if (key->type != SS_KEY_REAL) {
            memcpy(params + key->offset, &(int){(int)value->number}, sizeof(int));
            continue;
        }
        /* A default of the problem's may leave the key to its `setup`. */
        double number = value->text ? ss_formula_value(value->formula, symbols) : NAN;
        if (value->text && !ss_key_accepts(key, number, error))
            return NULL;
        memcpy(params + key->offset, &number, sizeof number);
    }
    *blamed = NULL;
    return (ss_params *)params;
}
