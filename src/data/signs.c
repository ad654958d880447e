/* Labels of +1 and -1: the larger of two classes against the other, or those that `positive` names
 * against the rest. */
#include "data/reader.h"

/* A word, or the numbers from `low` to `high`. */
typedef struct {
    ss_token name; /* as it was written */
    double word;   /* a cell; 0 for numbers */
    double low, high;
} label_set;

typedef struct ss_sign_rule {
    label_set *positive;
    int positive_count;
    ss_levels values; /* the first three labels that differ */
    int third_row;
} sign_rule;

static bool is_in(const ss_reader *reader, const label_set *set, double cell)
{
    const ss_token label = ss_dictionary_token(reader->words, cell);
    return label.kind == SS_TOKEN_NUMBER ? label.number >= set->low && label.number <= set->high
                                         : isnan(set->word) && ss_cells_equal(cell, set->word);
}

static label_set one_label(const ss_reader *reader, ss_token name)
{
    if (name.kind == SS_TOKEN_NUMBER)
        return (label_set){name, 0, name.number, name.number};
    name.kind = SS_TOKEN_TEXT; /* `none` may be a class. */
    return (label_set){name, ss_dictionary_cell(reader->words, name), NAN, NAN};
}

static double read_end(const char *text, int length, double if_empty, ss_arena *arena)
{
    const ss_token end = ss_token_trimmed((ss_token){.text = text, .length = length});
    const char *alone = ss_arena_printf(arena, "%.*s", end.length, end.text);
    return end.length ? ss_token_read(alone, end.length, '.').number : if_empty;
}

/* Leaves the set as it is unless its name is a range, as 6..8 and 6.. are. */
static void read_range(label_set *set, ss_arena *arena)
{
    const ss_token name = set->name;
    const char *dots = memmem(name.text, name.length, "..", 2);
    if (!dots)
        return;
    const int before = (int)(dots - name.text);
    set->low = read_end(name.text, before, -INFINITY, arena);
    set->high = read_end(dots + 2, name.length - before - 2, INFINITY, arena);
}

static bool is_loosely_in(const ss_reader *reader, const label_set *set, double cell)
{
    return isnan(set->word) && ss_cells_equal(ss_dictionary_loose(reader->words, set->word),
                                              ss_dictionary_loose(reader->words, cell));
}

bool ss_names_positive(const ss_reader *reader, double cell)
{
    const char *positive = reader->request->positive;
    ss_token rest, item;
    if (!ss_next_name(&positive, &rest))
        return false;
    for (label_set set = one_label(reader, rest);; set = one_label(reader, item)) {
        SS_SCRATCH(scratch);
        read_range(&set, &scratch);
        if (is_in(reader, &set, cell) || is_loosely_in(reader, &set, cell))
            return true;
        if (!ss_next_item(&rest, " or ", &item))
            return false;
    }
}

static bool occurs(const ss_reader *reader, const label_set *set)
{
    const ss_cells *labels = reader->labels.columns;
    for (int i = 0; i < labels->count; i++)
        if (is_in(reader, set, labels->cells[i]))
            return true;
    return false;
}

/* Finds the label of that name: as it is spelt, or else the only one that is spelt much like it. */
static bool find_label(const ss_reader *reader, label_set *set)
{
    if (occurs(reader, set))
        return true;
    const ss_cells *labels = reader->labels.columns;
    double found = 0;
    for (const double *cell = labels->cells; cell < labels->cells + labels->count; cell++) {
        if (!is_loosely_in(reader, set, *cell))
            continue;
        if (isnan(found) && !ss_cells_equal(found, *cell))
            return false;
        found = *cell;
    }
    set->word = found;
    return isnan(found);
}

static const char *after_drops(const ss_reader *reader)
{
    return reader->dropped ? " in the rows that `missing` leaves" : "";
}

static bool read_positive(const ss_reader *reader, ss_token text, sign_rule *rule)
{
    label_set set = one_label(reader, text);
    if (find_label(reader, &set)) {
        SS_APPEND(reader->arena, rule->positive, rule->positive_count, set);
        return true;
    }
    for (ss_token rest = text, item; ss_next_item(&rest, " or ", &item);) {
        set = one_label(reader, item);
        if (!find_label(reader, &set))
            read_range(&set, reader->arena);
        if (!occurs(reader, &set))
            return ss_refuse_file(
                reader, "`positive` %s %s, but %s has %s and %s%s%s",
                item.length == text.length ? "is" : "lists", ss_token_show(item, reader->arena),
                reader->labels.columns->title, ss_reader_show(reader, rule->values.cells[0]),
                ss_reader_show(reader, rule->values.cells[1]),
                rule->values.count > 2 ? ", among others" : "", after_drops(reader));
        SS_APPEND(reader->arena, rule->positive, rule->positive_count, set);
    }
    return true;
}

static bool second_is_larger(const ss_dictionary *words, const double value[2])
{
    const ss_token first = ss_dictionary_token(words, value[0]),
                   second = ss_dictionary_token(words, value[1]);
    /* In ASCII the minus sign comes after the plus sign. */
    if (ss_token_is(first, "+") || ss_token_is(second, "+"))
        return ss_token_is(second, "+");
    return ss_cells_compare(words, value[1], value[0]) > 0;
}

static bool refuse_third_class(const ss_reader *reader, const sign_rule *rule)
{
    const double *value = rule->values.cells;
    const bool numbers = !isnan(value[0] + value[1] + value[2]);
    return ss_refuse_line(reader, reader->line[rule->third_row],
                          "%s has a third class, %s, after %s and %s; set `positive` to %s",
                          reader->labels.columns->title, ss_reader_show(reader, value[2]),
                          ss_reader_show(reader, value[0]), ss_reader_show(reader, value[1]),
                          numbers ? "the values that stand against the others, such as 7 or 6..8. "
                                    "This problem has two classes; " SS_FOR_OTHER_LABELS
                                  : "the class that stands against the others. For many classes, "
                                    "type a problem that uses `class`, with `define`");
}

static bool choose_rule(const ss_reader *reader, sign_rule *rule)
{
    const ss_cells *labels = reader->labels.columns;
    for (int i = 0; i < labels->count && rule->values.count < 3; i++)
        ss_levels_add(&rule->values, labels->cells[rule->third_row = i], reader->arena);
    if (rule->values.count < 2)
        return ss_refuse_file(reader, "%s is always %s%s, but two classes are needed",
                              labels->title, ss_reader_show(reader, rule->values.cells[0]),
                              after_drops(reader));
    const char *positive = reader->request->positive;
    ss_token text;
    if (ss_next_name(&positive, &text))
        return read_positive(reader, text, rule);
    if (rule->values.count > 2)
        return refuse_third_class(reader, rule);
    const double larger = rule->values.cells[second_is_larger(reader->words, rule->values.cells)];
    SS_APPEND(reader->arena, rule->positive, rule->positive_count,
              one_label(reader, ss_dictionary_token(reader->words, larger)));
    return true;
}

static bool is_positive(const ss_reader *reader, const sign_rule *rule, double cell)
{
    for (int k = 0; k < rule->positive_count; k++)
        if (is_in(reader, &rule->positive[k], cell))
            return true;
    return false;
}

static void describe(ss_reader *reader, const sign_rule *rule, int positives)
{
    ss_arena *arena = reader->arena;
    ss_list names = {0};
    for (const label_set *set = rule->positive; set < rule->positive + rule->positive_count; set++)
        ss_list_add(&names,
                    isnan(set->word) ? ss_reader_show(reader, set->word)
                                     : ss_token_show(set->name, arena),
                    arena);
    const double negative = rule->values.cells[is_positive(reader, rule, rule->values.cells[0])];
    ss_reader_note(reader, "label%s: %s against %s, %d positive (%.3g%%)", ss_label_place(reader),
                   ss_list_text(&names, arena),
                   rule->values.count > 2 ? "all other values" : ss_reader_show(reader, negative),
                   positives, 100.0 * positives / reader->rows.count);
}

bool ss_assign_signs(ss_reader *reader, double *sign)
{
    const ss_cells *labels = reader->labels.columns;
    sign_rule *own = SS_NEW(reader->arena, sign_rule, 1);
    const sign_rule *rule = reader->signs = reader->first ? reader->first->signs : own;
    if (!reader->first && !choose_rule(reader, own))
        return false;
    int positives = 0;
    for (int i = 0; i < labels->count; i++) {
        if (rule->values.count == 2 && ss_levels_find(&rule->values, labels->cells[i]) < 0)
            return ss_refuse_unknown(reader, labels, i);
        sign[i] = is_positive(reader, rule, labels->cells[i]) ? 1 : -1;
        positives += sign[i] > 0;
    }
    describe(reader, rule, positives);
    return positives < labels->count || reader->first ||
           ss_refuse_file(reader, "`positive` takes in every value of %s%s", labels->title,
                          after_drops(reader));
}
