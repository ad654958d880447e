#include "sweep/settings.h"

#include <ctype.h>
#include <gsl/gsl_math.h>
#include <string.h>
#include <strings.h>

/* The Levenshtein distance between the first few letters of two words. */
static int edit_distance(const char *a, const char *b)
{
    enum { LETTERS = 64 };
    const int a_length = (int)strnlen(a, LETTERS), b_length = (int)strnlen(b, LETTERS);
    int row[LETTERS + 1];
    for (int j = 0; j <= LETTERS; j++)
        row[j] = j;
    for (int i = 0; i < a_length; i++) {
        int diagonal = row[0]++;
        for (int j = 0; j < b_length; j++) {
            const int replace =
                diagonal + (tolower((unsigned char)a[i]) != tolower((unsigned char)b[j]));
            diagonal = row[j + 1];
            row[j + 1] = GSL_MIN(replace, 1 + GSL_MIN(row[j], diagonal));
        }
    }
    return row[b_length];
}

/* A word such as `iters` or `step_size` is nearest to the name that it starts like. */
static int remoteness(const char *word, const char *name)
{
    return edit_distance(word, name) - (strncasecmp(word, name, 4) == 0 ? 3 : 0);
}

bool ss_refuse_name(const ss_node *at, const char *word, const char *const *names, const char *what,
                    ss_error *error)
{
    int nearest = 0;
    for (int i = 0; names[i]; i++)
        if (remoteness(word, names[i]) < remoteness(word, names[nearest]))
            nearest = i;
    SS_SCRATCH(arena);
    return ss_node_refuse(at, error, "unknown %s '%.100s'%s; the nearest is '%s', out of %s", what,
                          word, strchr(word, ':') ? " (a colon needs a space after it)" : "",
                          names[nearest], ss_alternatives(names, &arena));
}

int ss_read_name(const ss_node *at, const char *word, const char *const *names, const char *what,
                 ss_error *error)
{
    /* An exact match comes first, since gda(step=1/t) is not gda(step=1/T). */
    for (int any_case = 0; any_case <= 1; any_case++)
        for (int i = 0; names[i]; i++)
            if ((any_case ? strcasecmp : strcmp)(word, names[i]) == 0)
                return i;
    ss_refuse_name(at, word, names, what, error);
    return -1;
}

bool ss_read_known_keys(const ss_node *map, const ss_key *keys, const ss_key *more, ss_error *error)
{
    SS_SCRATCH(arena);
    const char **names = SS_NEW(&arena, const char *, ss_key_count(keys) + ss_key_count(more) + 1),
               **end = names;
    for (; keys->name; keys++)
        *end++ = keys->name;
    for (; more && more->name; more++)
        *end++ = more->name;
    for (int i = 0; i < map->count; i++)
        if (ss_read_name(&map->items[i], map->items[i].key, names, "key", error) < 0)
            return false;
    return true;
}

const ss_node *ss_read_required(const ss_node *map, const ss_key *key, ss_error *error)
{
    const ss_node *node = ss_node_find(map, key->name);
    if (!node) {
        ss_error_set(error, SS_BAD_INPUT, "the key '%s' is missing: %s", key->name, key->help);
        ss_node_locate(map, error);
    }
    return node;
}

bool ss_read_value(const ss_node *node, const ss_key *key, ss_value *value, ss_arena *arena,
                   ss_error *error)
{
    if (node->kind == SS_NODE_LIST || node->kind == SS_NODE_MAP)
        return ss_node_refuse(node, error, "expected one value of %s here, not a %s", key->name,
                              node->kind == SS_NODE_LIST ? "list" : "map");
    if (!*node->text)
        return ss_node_refuse(node, error, "%s has no value", key->name);
    for (const char *c = node->text; *c; c++)
        if (iscntrl((unsigned char)*c) && !(*c == '\n' && key->type == SS_KEY_NAMES))
            return ss_node_refuse(node, error,
                                  "%s holds a line break or another control "
                                  "character",
                                  key->name);
    return ss_value_parse(key, node->text, value, arena, error) || ss_node_blame(node, error);
}

bool ss_read_constant(const ss_node *node, const ss_key *key, double *number, ss_error *error)
{
    SS_SCRATCH(arena);
    ss_value value;
    if (!ss_read_value(node, key, &value, &arena, error))
        return false;
    *number = value.number;
    return !isnan(*number) ||
           ss_node_refuse(node, error, "%s must be a number, not '%s'", key->name, node->text);
}

bool ss_read_number(const ss_node *map, const ss_key *key, double *number, ss_error *error)
{
    ss_node fallback = {SS_NODE_TEXT, .text = key->fallback, map->origin, map->line, false};
    const ss_node *node = key->fallback && !ss_node_find(map, key->name)
                              ? &fallback
                              : ss_read_required(map, key, error);
    return node && ss_read_constant(node, key, number, error);
}

bool ss_read_numbers(const ss_node *map, const ss_key *keys, double *numbers, ss_error *error)
{
    bool ok = ss_read_known_keys(map, keys, NULL, error);
    for (int i = 0; ok && keys[i].name; i++)
        ok = ss_read_number(map, &keys[i], &numbers[i], error);
    return ok;
}

static bool add_value(const ss_node *node, const ss_key *key, ss_setting *setting, ss_arena *arena,
                      ss_error *error)
{
    SS_SCRATCH(scratch);
    ss_value value;
    if (!ss_read_value(node, key, &value, &scratch, error))
        return false;
    const ss_choice choice = value.formula
                                 ? ss_choice_of_formula(value.text, key->type == SS_KEY_COUNT)
                                 : ss_choice_of_key(key->name, value.text);
    if (ss_choice_find(setting->values, setting->count, &choice) >= 0)
        return ss_node_refuse(node, error, "%s has the value %s twice", key->name, value.text);
    if (setting->count == SS_MAX_VALUES)
        return ss_node_refuse(node, error, "%s may have at most %d values", key->name,
                              SS_MAX_VALUES);
    ss_choice *values =
        ss_arena_grow(arena, (void *)setting->values, setting->count, sizeof choice);
    values[setting->count++] = choice;
    setting->values = values;
    return true;
}

enum { FROM, TO, POINTS, IS_LINEAR, RANGE_KEYS };

static const ss_key range_keys[RANGE_KEYS + 1] = {
    [FROM] = {"from", SS_KEY_REAL, .help = "the first value of the range"},
    [TO] = {"to", SS_KEY_REAL, .help = "the last value of the range"},
    [POINTS] = {"points", SS_KEY_COUNT, .sign = SS_POSITIVE, .largest = SS_MAX_VALUES,
                .help = "how many values the range has"},
    [IS_LINEAR] = {"spacing", SS_KEY_CHOICE, "log",
                   .words = (const char *const[]){"log", "linear", NULL}},
};

static bool read_range(const ss_node *map, double range[RANGE_KEYS], ss_error *error)
{
    if (!ss_read_numbers(map, range_keys, range, error))
        return false;
    if (range[POINTS] == 1 && range[FROM] != range[TO])
        return ss_node_refuse(map, error, "a range needs 2 points or more");
    if (!range[IS_LINEAR] && !(range[FROM] / range[TO] > 0 && range[TO] != 0))
        return ss_node_refuse(map, error,
                              "a log-spaced range cannot reach 0; start it elsewhere, "
                              "or add `spacing: linear`");
    return true;
}

static double range_point(const double range[RANGE_KEYS], int i)
{
    const double share = i ? i / (range[POINTS] - 1) : 0, from = range[FROM], to = range[TO];
    if (!range[IS_LINEAR])
        return from * pow(to / from, share);
    const double value = from * (1 - share) + to * share;
    return fabs(value) < 1e-14 * fmin(fabs(from), fabs(to)) ? 0 : value;
}

static bool add_range(const ss_node *map, const ss_key *key, ss_setting *setting, ss_arena *arena,
                      ss_error *error)
{
    double range[RANGE_KEYS] = {0};
    if (key->type == SS_KEY_CHOICE || key->type == SS_KEY_TEXT || key->type == SS_KEY_PATH)
        return ss_node_refuse(map, error, "%s takes one value or a list, not a map", key->name);
    if (!read_range(map, range, error))
        return false;
    ss_node point = {SS_NODE_TEXT, .text = "", map->origin, map->line, false};
    double previous = NAN;
    for (int i = 0; i < range[POINTS]; i++) {
        const bool whole = key->type == SS_KEY_COUNT;
        const double value = whole ? round(range_point(range, i)) : range_point(range, i);
        if (whole && value == previous)
            continue;
        previous = value;
        /* Twelve digits make 0.01 come out as 0.01, and the same with any C library. */
        point.text = ss_arena_printf(arena, "%.12g", value);
        if (!add_value(&point, key, setting, arena, error))
            return false;
    }
    return true;
}

static bool read_names(const ss_node *list, const ss_key *key, ss_setting *setting, ss_arena *arena,
                       ss_error *error)
{
    size_t size = 0;
    for (int i = 0; i < list->count; i++) {
        ss_value value;
        if (!ss_read_value(&list->items[i], key, &value, arena, error))
            return false;
        size += strlen(value.text) + 1;
    }
    char *text = SS_NEW(arena, char, size), *end = text;
    for (int i = 0; i < list->count; i++)
        end = stpcpy(stpcpy(end, i ? "\n" : ""), list->items[i].text);
    *setting = ss_setting_of(key->name, ss_choice_of_key(key->name, text), arena);
    return true;
}

bool ss_read_setting(const ss_node *node, const ss_key *key, ss_setting *setting, ss_arena *arena,
                     ss_error *error)
{
    const ss_node list = ss_node_as_list(node);
    if (list.count == 0)
        return ss_node_refuse(node, error, "%s is an empty list", key->name);
    if (key->type == SS_KEY_NAMES)
        return read_names(&list, key, setting, arena, error);
    *setting = (ss_setting){key->name, .is_axis = node->kind != SS_NODE_TEXT};
    for (int i = 0; i < list.count; i++) {
        const ss_node *item = &list.items[i];
        if (!(item->kind == SS_NODE_MAP ? add_range : add_value)(item, key, setting, arena, error))
            return false;
    }
    return true;
}

/* The node that gives a key its value, which may be `fallback` filled in with the default. */
static const ss_node *given_or_default(const ss_node *map, const ss_key *key, ss_node *fallback)
{
    const ss_node *node = ss_node_find(map, key->name);
    const bool no_names = node && key->type == SS_KEY_NAMES && ss_node_as_list(node).count == 0;
    if (node && !no_names)
        return node;
    *fallback = (ss_node){SS_NODE_TEXT, .text = key->fallback, map->origin, map->line, false};
    return key->fallback ? fallback : NULL;
}

/* Only a count's formula is rounded, so a key of the other type names it, and does not copy it. */
static bool may_copy(const ss_key *key, const ss_key *leader, ss_settings earlier)
{
    const ss_setting *source = ss_settings_source(earlier, leader->name);
    return !source || (key->type == SS_KEY_COUNT) == (leader->type == SS_KEY_COUNT) ||
           !ss_setting_has_formula(source);
}

bool ss_read_settings(const ss_node *map, ss_setting identity, const ss_key *keys,
                      ss_settings *settings, ss_arena *arena, ss_error *error)
{
    ss_setting *items = SS_NEW(arena, ss_setting, ss_key_count(keys) + 1);
    items[0] = identity;
    *settings = (ss_settings){items, 1};
    for (const ss_key *key = keys; key->name; key++) {
        ss_node fallback;
        const ss_node *node = given_or_default(map, key, &fallback);
        const int leader = key->fallback ? ss_key_find(keys, key->fallback) : -1;
        if (!node)
            continue;
        if (leader >= 0 && keys + leader < key && strcasecmp(node->text, key->fallback) == 0 &&
            may_copy(key, &keys[leader], *settings)) {
            if (ss_settings_find(*settings, keys[leader].name))
                items[settings->count++] = (ss_setting){key->name, .follows = keys[leader].name};
        } else if (!ss_read_setting(node, key, &items[settings->count++], arena, error)) {
            return false;
        } else {
            items[settings->count - 1].is_default = node == &fallback;
        }
    }
    return true;
}
