#include "base/value.h"

#include <limits.h>
#include <math.h>
#include <strings.h>

const char *ss_alternatives(const char *const *words, ss_arena *arena)
{
    const char *text = words[0];
    for (int i = 1; words[0] && words[i]; i++)
        text = ss_arena_printf(arena, "%s%s%s", text, words[i + 1] ? ", " : " or ", words[i]);
    return text;
}

/* Takes the table's spelling of the word. */
static bool find_word(const ss_key *key, ss_value *value)
{
    for (int i = 0; key->words && key->words[i]; i++) {
        if (strcasecmp(value->text, key->words[i]) == 0) {
            *value = (ss_value){.text = key->words[i], .number = i};
            return true;
        }
    }
    return false;
}

static bool parse_count(const ss_key *key, ss_value *value, ss_arena *arena, ss_error *error)
{
    const ss_formula *formula = ss_formula_parse(value->text, SS_SYMBOL_N, arena, error);
    const int largest = key->largest ? key->largest : INT_MAX;
    value->number = formula ? ss_formula_constant(formula) : NAN;
    if (value->number != floor(value->number))
        return ss_refuse(error, "%s must be a whole number%s%s, not '%s'", key->name,
                         key->words ? " or " : "", key->words ? key->words[0] : "", value->text);
    if (!ss_key_accepts(key, value->number, error))
        return false;
    if (fabs(value->number) > largest)
        return ss_refuse(error, "%s may be at most %d, not %s", key->name, largest, value->text);
    return true;
}

static bool parse_formula(const ss_key *key, ss_symbol last, ss_value *value, ss_arena *arena,
                          ss_error *error)
{
    value->formula = ss_formula_parse(value->text, last, arena, error);
    if (!value->formula) {
        ss_error_prefix(error, "%s: ", key->name);
        return false;
    }
    for (ss_symbol symbol = 0; symbol < SS_SYMBOLS; symbol++)
        if (ss_formula_uses(value->formula, symbol))
            return true;
    value->number = ss_formula_constant(value->formula);
    return ss_key_accepts(key, value->number, error);
}

bool ss_value_parse(const ss_key *key, const char *text, ss_value *value, ss_arena *arena,
                    ss_error *error)
{
    *value = (ss_value){.text = text, .number = NAN};
    switch (key->type) {
    case SS_KEY_REAL:
        return parse_formula(key, SS_SYMBOL_N, value, arena, error);
    case SS_KEY_FORMULA:
        return parse_formula(key, SS_SYMBOL_L, value, arena, error);
    case SS_KEY_SCHEDULE:
        return parse_formula(key, SS_SYMBOL_UPDATE, value, arena, error);
    case SS_KEY_COUNT:
        return find_word(key, value) || parse_count(key, value, arena, error);
    case SS_KEY_CHOICE:
        return find_word(key, value) || ss_refuse(error, "%s must be %s, not '%s'", key->name,
                                                  ss_alternatives(key->words, arena), text);
    default:
        return *text || ss_refuse(error, "%s is empty", key->name);
    }
}

bool ss_key_accepts(const ss_key *key, double number, ss_error *error)
{
    const char *cost = !isfinite(number)                            ? "be finite"
                       : key->sign == SS_POSITIVE && number <= 0    ? "be positive"
                       : key->sign == SS_NOT_NEGATIVE && number < 0 ? "not be negative"
                                                                    : NULL;
    return !cost || ss_refuse(error, "%s must %s, but is %g", key->name, cost, number);
}

int ss_key_count(const ss_key *keys)
{
    int count = 0;
    while (keys && keys[count].name)
        count++;
    return count;
}

int ss_key_find(const ss_key *keys, const char *name)
{
    for (int i = 0; keys && keys[i].name; i++)
        if (strcasecmp(keys[i].name, name) == 0)
            return i;
    return -1;
}
