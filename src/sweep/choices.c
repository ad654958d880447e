#include "sweep/choices.h"

#include "base/formula.h"
#include "catalog/plugin.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

int ss_settings_position(ss_settings settings, int combination, const ss_setting *setting)
{
    for (const ss_setting *later = settings.items + settings.count - 1; later > setting; later--)
        if (later->is_axis)
            combination /= later->count;
    return combination % setting->count;
}

const ss_setting *ss_settings_find(ss_settings settings, const char *key)
{
    for (int i = 0; i < settings.count; i++)
        if (strcmp(settings.items[i].key, key) == 0)
            return &settings.items[i];
    return NULL;
}

const ss_setting *ss_settings_source(ss_settings settings, const char *key)
{
    const ss_setting *setting = ss_settings_find(settings, key);
    return setting && setting->follows ? ss_settings_source(settings, setting->follows) : setting;
}

const ss_choice *ss_settings_value(ss_settings settings, int combination, const char *key)
{
    const ss_setting *source = ss_settings_source(settings, key);
    return source ? &source->values[ss_settings_position(settings, combination, source)] : NULL;
}

bool ss_setting_has_formula(const ss_setting *setting)
{
    for (int i = 0; i < setting->count; i++)
        if (setting->values[i].kind != SS_WORD && isnan(setting->values[i].number))
            return true;
    return false;
}

bool ss_setting_is_numeric(const ss_setting *setting)
{
    for (int i = 0; i < setting->count; i++)
        if (isnan(setting->values[i].number))
            return false;
    return true;
}

static ss_choice choice_of_word(const char *text)
{
    return (ss_choice){text, NAN, XXH3_64bits(text, strlen(text)), NULL, SS_WORD};
}

ss_choice ss_choice_of_formula(const char *text, bool is_count)
{
    SS_SCRATCH(arena);
    ss_error ignored;
    const ss_formula *formula = ss_formula_parse(text, &arena, &ignored);
    if (!formula)
        return choice_of_word(text);
    return (ss_choice){text, ss_formula_constant(formula), ss_formula_hash(formula),
                       .kind = is_count && !ss_formula_is_constant(formula) ? SS_COUNT_FORMULA
                               : ss_formula_names_keys(formula)             ? SS_FORMULA_IN_KEYS
                                                                            : SS_FORMULA};
}

/* A result file has no table of keys, so the text alone must decide what is the same. */
ss_choice ss_choice_of(const char *text)
{
    const ss_choice choice = ss_choice_of_formula(text, false);
    return choice.kind == SS_FORMULA_IN_KEYS ? choice_of_word(text) : choice;
}

/* A class such as 18-25 is no formula, and is not the same as the class 26-33. */
ss_choice ss_choice_of_key(const char *key, const char *text)
{
    static const char *const naming_keys[] = {"data",  "label",  "positive",
                                              "group", "ignore", "columns"};
    char *rest;
    strtod(text, &rest);
    for (int i = 0; *rest && i < SS_COUNT(naming_keys); i++)
        if (strcmp(key, naming_keys[i]) == 0)
            return choice_of_word(text);
    return ss_choice_of(text);
}

ss_choice ss_choice_of_data(const char *path, const char *hash)
{
    return (ss_choice){path, NAN, XXH3_64bits(hash, strlen(hash)), hash, SS_WORD};
}

ss_choice ss_choice_of_plugin(const char *path, const char *source)
{
    return (ss_choice){path, NAN, ss_plugin_identity(source), source, SS_WORD};
}

ss_choice ss_choice_of_typed(const char *text, uint64_t identity)
{
    return (ss_choice){text, NAN, identity, NULL, SS_WORD};
}

ss_setting ss_setting_of(const char *key, ss_choice value, ss_arena *arena)
{
    return (ss_setting){key, ss_arena_copy(arena, &value, 1, sizeof value), .count = 1};
}

bool ss_is_typed(ss_settings settings)
{
    return strcmp(settings.items->key, "name") != 0 && strcmp(settings.items->key, "plugin") != 0;
}

const char *ss_settings_name(ss_settings settings)
{
    return ss_is_typed(settings) ? "typed" : settings.items->values->text;
}

const char *ss_setting_text(const ss_setting *setting, ss_arena *arena)
{
    if (setting->follows)
        return ss_arena_printf(arena, "the same as %s", setting->follows);
    char *text = ss_arena_printf(arena, setting->is_axis ? "[%s%s]" : "%s%s",
                                 setting->values[0].text, setting->count > 1 ? ", ..." : "");
    for (char *c = text; (c = strchr(c, '\n'));)
        *c = ',';
    return text;
}

/* The keys that came after release 0.2.0, with the value that does what it did. */
static const char *implied_text(const char *key)
{
    static const struct {
        const char *key, *text;
    } later[] = {{"replace", "true"}, {"agents", "1"}, {"local_steps", "1"}, {"topology", "full"}};
    for (int i = 0; i < SS_COUNT(later); i++)
        if (strcmp(key, later[i].key) == 0)
            return later[i].text;
    return NULL;
}

ss_setting ss_implied_setting(const char *key, ss_arena *arena)
{
    const char *text = implied_text(key);
    return text ? ss_setting_of(key, ss_choice_of(text), arena) : (ss_setting){0};
}

static bool is_implied_value(const char *key, const ss_choice *value)
{
    const char *text = implied_text(key);
    return text && ss_choice_of(text).identity == value->identity;
}

bool ss_is_implied(const ss_setting *setting)
{
    return setting->follows ||
           (!setting->is_axis && is_implied_value(setting->key, setting->values));
}

int ss_choice_find(const ss_choice *values, int count, const ss_choice *value)
{
    for (int i = 0; i < count; i++)
        if (values[i].identity == value->identity)
            return i;
    return -1;
}

uint64_t ss_settings_hash(ss_settings settings, int combination)
{
    uint64_t sum = 0;
    for (int i = 0; i < settings.count; i++) {
        const char *key = settings.items[i].key;
        const ss_choice *value = ss_settings_value(settings, combination, key);
        if (!is_implied_value(key, value))
            sum += XXH3_64bits_withSeed(key, strlen(key), value->identity);
    }
    return sum;
}
