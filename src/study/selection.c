#include "study/selection.h"

#include <math.h>
#include <string.h>
#include <strings.h>

/* A unit is chosen if, for each key, it meets one of the conditions on that key. */
typedef struct {
    const char *text, *key;
    ss_choice value;
    double low, high;    /* NaN unless the value is a number or a range */
    const bool *entries; /* that a condition on `algorithm` names */
    const ss_labels *labels;
    bool was_met;
} condition;

static double bound_of(const char *text, double if_empty)
{
    return *text ? ss_choice_of(text).number : if_empty;
}

const char *ss_bare_key(const char *key)
{
    size_t length = strlen("problem.");
    return strncasecmp(key, "problem.", length) == 0 ? key + length : key;
}

const ss_choice *ss_value_in_cell(const ss_grid *grid, int cell, const char *key)
{
    ss_place place = ss_grid_place(grid, cell);
    const ss_choice *value = ss_grid_value(grid, place.variant, key);
    return value ? value : ss_entry_value(&grid->entries[place.entry], key);
}

static bool parse_condition(const char *text, condition *out, ss_arena *arena, ss_error *error)
{
    char *value = ss_arena_printf(arena, "%s", text);
    const char *key = strsep(&value, "=");
    if (!value || strpbrk(key, "<>!"))
        return ss_refuse(
            error, "--where is '%s'; it must be KEY=VALUE, or a range such as n=10..100 or n=10..",
            text);
    *out = (condition){.text = text, .key = ss_bare_key(key), .value = ss_choice_of(value)};
    out->low = out->high = out->value.number;
    const char *dots = strstr(value, "..");
    if (dots) {
        out->low = bound_of(ss_arena_printf(arena, "%.*s", (int)(dots - value), value), -INFINITY);
        out->high = bound_of(dots + 2, INFINITY);
    }
    return true;
}

static bool is_in_range(const condition *test, double number)
{
    return number >= test->low && number <= test->high;
}

/* `algorithm` is a label or, if no entry has that label, a name: sgda for sgda(step=1/t). */
static const bool *entries_named(const char *text, const ss_grid *grid, const ss_labels *labels,
                                 ss_arena *arena)
{
    bool *named = SS_NEW(arena, bool, grid->entry_count);
    for (int i = 0; i < grid->entry_count; i++)
        named[i] = ss_label_is(
            ss_entry_label(labels, &grid->entries[i], (const char *[]){NULL}, arena), text);
    bool is_label = memchr(named, true, grid->entry_count);
    for (int i = 0; !is_label && i < grid->entry_count; i++)
        named[i] = strcasecmp(grid->entries[i].name, text) == 0;
    return named;
}

static bool cell_meets(const condition *test, const ss_grid *grid, int cell)
{
    ss_place place = ss_grid_place(grid, cell);
    if (strcasecmp(test->key, "n") == 0)
        return is_in_range(test, grid->n[place.n]);
    if (test->entries)
        return test->entries[place.entry];
    const ss_choice *value = ss_value_in_cell(grid, cell, test->key);
    return value && (is_in_range(test, value->number) || value->identity == test->value.identity ||
                     strcmp(value->text, test->value.text) == 0 ||
                     strcmp(ss_short_value(test->labels, test->key, value), test->value.text) == 0);
}

static bool seed_meets(const condition *test, const ss_grid *grid, int seed)
{
    return is_in_range(test, grid->seeds[seed]);
}

/* Applies all the conditions that have the key of the first. */
static void apply_key(condition *tests, int count, const ss_grid *grid, bool *cells, bool *seeds)
{
    bool of_seeds = strcasecmp(tests->key, "seed") == 0;
    bool *chosen = of_seeds ? seeds : cells;
    for (int i = 0; i < (of_seeds ? grid->seed_count : ss_grid_cells(grid)); i++) {
        bool meets_any = false;
        for (condition *test = tests; test < tests + count; test++)
            if (strcasecmp(test->key, tests->key) == 0 &&
                (of_seeds ? seed_meets : cell_meets)(test, grid, i))
                meets_any = test->was_met = true;
        chosen[i] &= meets_any;
    }
}

static void add_once(const char **list, const char *text, ss_arena *arena)
{
    enum { LONGEST = 1000 };
    const char *item = ss_arena_printf(arena, " %s,", text);
    if (strlen(*list) < LONGEST && !strstr(*list, item))
        *list = ss_arena_printf(arena, "%s%s", *list, item);
}

/* Each has a space before it and a comma after it. */
static const char *values_of(const char *key, const ss_grid *grid, ss_arena *arena)
{
    const char *list = "";
    const ss_setting *setting = ss_settings_find(grid->problem, key);
    for (int i = 0; setting && i < setting->count; i++)
        add_once(&list, setting->values[i].text, arena);
    for (int i = 0; !setting && i < grid->entry_count; i++) {
        const ss_choice *value = ss_entry_value(&grid->entries[i], key);
        if (value || strcasecmp(key, "algorithm") == 0)
            add_once(&list, value ? value->text : grid->entries[i].label, arena);
    }
    for (int i = 0; strcasecmp(key, "n") == 0 && i < grid->n_count; i++)
        add_once(&list, ss_arena_printf(arena, "%d", grid->n[i]), arena);
    if (strcasecmp(key, "seed") == 0)
        return ss_arena_printf(arena, " seeds from %d to %d,", grid->seeds[0],
                               grid->seeds[grid->seed_count - 1]);
    return list;
}

static bool refuse_unmet(const condition *test, const ss_grid *grid, ss_arena *arena,
                         ss_error *error)
{
    const char *known = values_of(test->key, grid, arena);
    if (!*known)
        return ss_refuse(error,
                         "--where %s: '%s' is not algorithm, n, seed or a key of the file's sweep",
                         test->text, test->key);
    return ss_refuse(error, "--where %s: the file has no such value; it has%.*s%s", test->text,
                     (int)strlen(known) - 1, known,
                     strchr(test->text, ',') ? "; repeat --where for each value" : "");
}

static bool choose(const char *const *texts, const ss_grid *grid, const ss_labels *labels,
                   bool *cells, bool *seeds, ss_error *error)
{
    SS_SCRATCH(scratch);
    const int count = ss_name_count(texts);
    condition *tests = SS_NEW(&scratch, condition, count);
    for (int i = 0; i < count; i++) {
        if (!parse_condition(texts[i], &tests[i], &scratch, error))
            return false;
        tests[i].labels = labels;
        if (strcasecmp(tests[i].key, "algorithm") == 0)
            tests[i].entries = entries_named(tests[i].value.text, grid, labels, &scratch);
    }
    memset(cells, true, ss_grid_cells(grid));
    memset(seeds, true, grid->seed_count);
    for (int i = 0; i < count; i++) {
        if (!tests[i].was_met) /* If it was, its key has been applied. */
            apply_key(tests + i, count - i, grid, cells, seeds);
        if (!tests[i].was_met)
            return refuse_unmet(&tests[i], grid, &scratch, error);
    }
    return memchr(cells, true, ss_grid_cells(grid)) ||
           ss_refuse(error, "no unit meets all the --where conditions at once");
}

bool ss_selection_open(const char *path, const char *const *conditions, ss_selection *selection,
                       ss_arena *arena, ss_error *error)
{
    ss_result *result = ss_result_open(path, error);
    if (!result)
        return false;
    const ss_grid *grid = result->grid;
    bool *cells = SS_NEW(arena, bool, ss_grid_cells(grid));
    bool *seeds = SS_NEW(arena, bool, grid->seed_count);
    const ss_labels *labels = ss_labels_of(grid, arena);
    if (!choose(conditions, grid, labels, cells, seeds, error)) {
        ss_result_close(result);
        return false;
    }
    int8_t *status = result->status;
    for (int cell = 0; cell < ss_grid_cells(grid); cell++)
        for (int seed = 0; seed < grid->seed_count; seed++, status++)
            if (!cells[cell] || !seeds[seed])
                *status = SS_SKIPPED;
    *selection = (ss_selection){result, cells, seeds, labels};
    return true;
}
