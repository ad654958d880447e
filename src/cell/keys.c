#include "cell/keys.h"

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

int ss_core_position(const ss_key_table *table, const char *name)
{
    const int hidden = ss_key_find(table->hidden, name);
    return hidden < 0 ? ss_key_find(table->keys, name) : table->count + hidden;
}

const ss_key *ss_core_key(const ss_key_table *table, const char *name)
{
    const int i = ss_core_position(table, name);
    return i < 0 ? NULL : i < table->count ? &table->keys[i] : &table->hidden[i - table->count];
}

const ss_value *ss_key_value(const ss_key_table *table, const char *name)
{
    static const ss_value absent;
    const int position = ss_core_position(table, name);
    return position < 0 ? &absent : &table->values[position];
}

ss_scope *ss_key_table_open(ss_key_table *table, ss_scope *problem)
{
    const int count = table->count + table->hidden_count;
    ss_key *keys = SS_NEW(table->arena, ss_key, count + 1);
    ss_value *values = SS_NEW(table->arena, ss_value, count);
    memcpy(keys, table->keys, table->count * sizeof *keys);
    table->values = memcpy(values, table->values, table->count * sizeof *values);
    for (int i = table->count; i < count; i++) {
        const char *fallback = (keys[i] = table->hidden[i - table->count]).fallback;
        ss_error unused;
        if (fallback && ss_core_key(table, fallback))
            values[i] = *ss_key_value(table, fallback);
        else if (fallback && !ss_value_parse(&keys[i], fallback, &values[i], table->arena, &unused))
            values[i] = (ss_value){0};
    }
    return table->scope = ss_scope_new(keys, values, problem, table->arena);
}

bool ss_key_is_default(const ss_key_table *table, const char *name)
{
    const char *text = ss_key_value(table, name)->text;
    const char *fallback = text ? ss_core_key(table, name)->fallback : NULL;
    return !text || (fallback && strcmp(text, fallback) == 0);
}

ss_params *ss_params_of(const ss_key_table *table, size_t size, const char **blamed,
                        ss_error *error)
{
    char *params = ss_arena_alloc(table->arena, 1, size);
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
        if (key->type == SS_KEY_SCHEDULE) /* It may use t, so the method sets it. */
            continue;
        if (key->type == SS_KEY_REAL) /* With no value it is NaN, which `setup` then replaces. */
            memcpy(params + key->offset, &value->number, sizeof(double));
        else
            memcpy(params + key->offset, &(int){(int)value->number}, sizeof(int));
    }
    *blamed = NULL;
    return (ss_params *)params;
}
