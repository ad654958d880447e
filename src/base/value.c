#include "base/value.h"

#include <limits.h>
#include <math.h>
#include <strings.h>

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

static bool parse_number(const ss_key *key, ss_value *value, ss_arena *arena, ss_error *error)
{
    value->formula = ss_formula_parse(value->text, arena, error);
    if (!value->formula) {
        ss_error_prefix(error, "%s: ", key->name);
        return false;
    }
    value->number = ss_formula_constant(value->formula);
    return !ss_formula_is_constant(value->formula) || ss_key_accepts(key, value->number, error);
}

bool ss_value_parse(const ss_key *key, const char *text, ss_value *value, ss_arena *arena,
                    ss_error *error)
{
    *value = (ss_value){.text = text, .number = NAN};
    switch (key->type) {
    case SS_KEY_REAL:
    case SS_KEY_FORMULA:
    case SS_KEY_SCHEDULE:
        return parse_number(key, value, arena, error);
    case SS_KEY_COUNT:
        return find_word(key, value) || parse_number(key, value, arena, error);
    case SS_KEY_CHOICE:
        return find_word(key, value) || ss_refuse(error, "%s must be %s, not '%s'", key->name,
                                                  ss_alternatives(key->words, arena), text);
    default:
        return *text || ss_refuse(error, "%s is empty", key->name);
    }
}

bool ss_key_accepts(const ss_key *key, double number, ss_error *error)
{
    const bool is_count = key->type == SS_KEY_COUNT;
    const int largest = key->largest ? key->largest : INT_MAX;
    const char *rule = !isfinite(number)                            ? "be finite"
                       : is_count && number != floor(number)        ? "be a whole number"
                       : key->sign == SS_POSITIVE && number <= 0    ? "be positive"
                       : key->sign == SS_NOT_NEGATIVE && number < 0 ? "not be negative"
                                                                    : NULL;
    if (rule)
        return ss_refuse(error, "%s must %s, but is %.15g", key->name, rule, number);
    return !is_count || fabs(number) <= largest ||
           ss_refuse(error, "%s may be at most %d, not %.15g", key->name, largest, number);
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
