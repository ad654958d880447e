#include "catalog/plugin.h"

#include "base/value.h"

#include <dlfcn.h>
#include <string.h>

enum { MAX_STATE = 4096, MAX_KEYS = 64 };

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

static bool require(bool is_set, const char *field, ss_error *error)
{
    return is_set || ss_refuse(error, "SS_EXPORT lacks %s", field);
}

/* Names become keys of a sweep file, and labels, variables and dimensions of a result file. */
static bool check_name(const char *what, const char *name, const char *also, ss_error *error)
{
    for (const char *c = name; *c; c++)
        if (!strchr(LETTERS "0123456789_", *c) && !strchr(also, *c))
            return ss_refuse(error, "the %s '%s' may hold only letters, digits and _%s", what, name,
                             also);
    return (*name && strlen(name) <= 64) ||
           ss_refuse(error, "the %s '%s' must have from 1 to 64 characters", what, name);
}

static bool check_key(const ss_key *keys, int position, size_t params_size, ss_error *error)
{
    const ss_key *key = &keys[position];
    if (!check_name("key", key->name, "", error))
        return false;
    if (ss_key_find(keys, key->name) != position)
        return ss_refuse(error, "the key '%s' is declared twice, in some letter case", key->name);
    if (key->type > SS_KEY_SCHEDULE)
        return ss_refuse(error, "the key '%s' must be SS_REAL, SS_WHOLE, SS_CHOICE or SS_SCHEDULE",
                         key->name);
    const bool is_int = key->type == SS_KEY_COUNT || key->type == SS_KEY_CHOICE;
    if (key->offset + (is_int ? sizeof(int) : sizeof(double)) > params_size)
        return ss_refuse(error,
                         "the key '%s' does not fit: set .params_size = sizeof(ss_params), "
                         "and make a real a double and any other key an int",
                         key->name);
    if (key->type == SS_KEY_CHOICE && !(key->words && key->words[0]))
        return ss_refuse(error, "the key '%s' has no words to choose from", key->name);
    for (int i = 0; key->words && key->words[i]; i++)
        if (!check_name("word", key->words[i], "+-.", error))
            return false;
    return true;
}

static bool check_common(const char *name, const ss_key *keys, size_t params_size, ss_error *error)
{
    if (!require(name, ".name", error) || !check_name("name", name, "+-. ", error))
        return false;
    if (ss_key_count(keys) > MAX_KEYS)
        return ss_refuse(error, "there may be at most %d keys, and {0} ends them", MAX_KEYS);
    for (int i = 0; i < ss_key_count(keys); i++)
        if (!check_key(keys, i, params_size, error))
            return false;
    return true;
}

static bool check_problem(const ss_problem *p, ss_error *error)
{
    if (!require(p->kernels, "SS_KERNELS", error) || !require(p->setup, ".setup", error) ||
        !check_common(p->name, p->keys, p->params_size, error))
        return false;
    for (const ss_key *key = p->keys; key && key->name; key++)
        if (key->type == SS_KEY_SCHEDULE)
            return ss_refuse(error, "the key '%s' is an SS_SCHEDULE, which is for algorithms",
                             key->name);
    for (const ss_measure *measure = p->measures; measure && measure->name; measure++) {
        if (!check_name("measure", measure->name, "", error) ||
            !require(measure->compute || measure->by_row, "the function of a measure", error))
            return false;
        if (measure->by_row && p->data == SS_EXACT_MEAN)
            return ss_refuse(error,
                             "SS_EXACT_MEAN keeps no rows, so the measure '%s' needs .compute in "
                             "place of .by_row",
                             measure->name);
    }
    return p->data != SS_EXACT_MEAN ||
           require(p->sample && p->mean && p->variance && p->largest_swing &&
                       ss_key_find(p->keys, "dim") >= 0,
                   "one of .sample, .mean, .variance, .largest_swing and a key `dim`, all of which "
                   "SS_EXACT_MEAN needs",
                   error);
}

static bool check_algorithm(const ss_algorithm *a, ss_error *error)
{
    if (a->vectors < 0 || a->vectors > MAX_STATE || a->numbers < 0 || a->numbers > MAX_STATE)
        return ss_refuse(error, ".vectors and .numbers must be from 0 to %d", MAX_STATE);
    return require(a->update, ".update", error) &&
           check_common(a->name, a->keys, a->params_size, error);
}

static const void *load(const char *path, bool is_problem, const char **source,
                        ss_progress progress, ss_arena *arena, ss_error *error)
{
    static const struct {
        const char *symbol, *type, *phrase;
    } kinds[] = {{"ss_plugin_algorithm", "ss_algorithm", "an algorithm"},
                 {"ss_plugin_problem", "ss_problem", "a problem"}};
    *source = ss_plugin_source(path, arena, error);
    void *handle = *source ? ss_plugin_build(path, *source, progress, error) : NULL;
    if (!handle)
        return NULL;
    const void *found = dlsym(handle, kinds[is_problem].symbol);
    if (found && (is_problem ? check_problem(found, error) : check_algorithm(found, error)))
        return found;
    if (!found && dlsym(handle, kinds[!is_problem].symbol))
        ss_error_set(error, SS_BAD_INPUT, "this is %s, where %s is needed",
                     kinds[!is_problem].phrase, kinds[is_problem].phrase);
    else if (!found)
        ss_error_set(error, SS_BAD_INPUT, "it must define `const %s SS_EXPORT`, and not as static",
                     kinds[is_problem].type);
    ss_error_prefix(error, "%s: ", path);
    return NULL;
}

const ss_problem *ss_plugin_load_problem(const char *path, const char **source,
                                         ss_progress progress, ss_arena *arena, ss_error *error)
{
    return load(path, true, source, progress, arena, error);
}

const ss_algorithm *ss_plugin_load_algorithm(const char *path, const char **source,
                                             ss_progress progress, ss_arena *arena, ss_error *error)
{
    return load(path, false, source, progress, arena, error);
}
