#include "study/series.h"

#include "study/settings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool ss_series_are_against(const ss_series_list *list, const char *key)
{
    return strcmp(list->key, key) == 0;
}

/* The tuned keys, the one that is followed, and `other` unless that is NULL. */
static ss_grouping grouping_with(const ss_series_list *list, const char *other)
{
    const int count = ss_name_count(list->tuning.keys);
    const char **keys = SS_NEW(list->study->arena, const char *, count + 3);
    memcpy(keys, list->tuning.keys, count * sizeof *keys);
    keys[count] = list->key;
    keys[count + 1] = other;
    return ss_grouping_of(list->study, keys);
}

static bool joins_more(const ss_grouping *grouping, const ss_grouping *tuned)
{
    const ss_grid *grid = grouping->study->grid;
    bool more = false;
    for (int axis = 0; axis < grid->axis_count; axis++)
        more |= grouping->joins_axis[axis] != tuned->joins_axis[axis];
    for (int entry = 0; entry < grid->entry_count; entry++)
        more |= grouping->family[entry] != tuned->family[entry];
    return more;
}

/* A key with one text, such as `sigma: clip/batch`, varies through the swept key that it names, if
 * there is just one, or else through n. */
static ss_grouping grouping_along(const ss_series_list *list)
{
    ss_grouping own = grouping_with(list, NULL), through = own;
    if (list->for_columns || joins_more(&own, &list->tuned))
        return own;
    int swept = 0;
    for (const char *const *key = ss_keys_behind(list->study, list->key); *key; key++) {
        const ss_grouping wider = grouping_with(list, *key);
        if (joins_more(&wider, &own)) {
            through = wider;
            swept++;
        }
    }
    own.joins_n = true;
    return swept == 1 ? through : own;
}

static double x_of(ss_study *study, const ss_series_list *list, const ss_subset *subset)
{
    int cell = subset->cells[0];
    if (subset->trace_point != SS_AT_THE_END)
        return ss_subset_progress(study, subset, list->key);
    if (!list->for_columns || ss_series_are_against(list, "n"))
        return ss_study_number(study, cell, list->key);
    if (ss_series_are_against(list, "algorithm"))
        return list->tuned.family[ss_grid_place(study->grid, cell).entry];
    const ss_choice *value = ss_value_in_cell(study->grid, cell, list->key);
    return value ? ss_value_rank(study->labels, list->key, value) : NAN;
}

typedef struct {
    int group, order;
    double x;
    ss_subset subset;
} placed_subset;

static int by_group_then_x(const void *left, const void *right)
{
    const placed_subset *a = left, *b = right;
    if (a->group != b->group)
        return a->group - b->group;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : a->order - b->order;
}

static void split(const placed_subset *members, int count, ss_series_list *list, ss_arena *arena)
{
    ss_series *items = SS_NEW(arena, ss_series, count), *series = NULL;
    ss_subset *subsets = SS_NEW(arena, ss_subset, count);
    double *x = SS_NEW(arena, double, count);
    for (int i = 0, kept = 0; i < count; i++) {
        if (i == 0 || members[i].group != members[i - 1].group)
            *(series = &items[list->count++]) =
                (ss_series){members[i].group, subsets + kept, x + kept, 0};
        else if (members[i].x == members[i - 1].x)
            continue;
        subsets[kept] = members[i].subset;
        x[kept++] = members[i].x;
        series->count++;
    }
    list->items = items;
}

static int collect(ss_study *study, ss_series_list *list, placed_subset **members, ss_arena *arena)
{
    int subset_count, count = 0;
    const ss_subset *subsets = ss_tune(study, list->tuning, &list->tuned, &subset_count, arena);
    int points = list->is_traced ? study->result->lengths[SS_PER_POINT] : 1;
    *members = SS_NEW(arena, placed_subset, (size_t)subset_count * points);
    for (int i = 0; i < subset_count; i++) {
        ss_subset subset = subsets[i];
        bool has_key = false;
        for (int point = 0; point < points; point++) {
            subset.trace_point = list->is_traced ? point : SS_AT_THE_END;
            double x = x_of(study, list, &subset);
            has_key |= !isnan(x);
            (*members)[count] =
                (placed_subset){ss_group_of(&list->grouping, subset.cells[0]), count, x, subset};
            count += x >= list->range.low && x <= list->range.high;
        }
        if (!has_key && ss_study_counts(study, subset.cells).done > 0)
            list->left_out = ss_group_label(&list->tuned, subset.cells[0]).brief;
    }
    return count;
}

static bool check_found(const ss_series_list *list, ss_error *error)
{
    bool varies = ss_series_are_against(list, "n") || (list->for_columns && list->count > 0);
    for (int i = 0; i < list->count; i++)
        varies = varies || list->items[i].count > 1;
    if (!varies && list->for_columns)
        return ss_refuse(
            error,
            "--columns takes n, t, epochs, gradients, algorithm or a key of the sweep, not '%s'",
            list->key);
    if (!varies)
        return ss_refuse(error,
                         "--against needs a key that takes several numbers in the chosen units, "
                         "and '%s' does not",
                         list->key);
    return list->count > 0 || ss_refuse(error, "no chosen unit has an n in that range");
}

/* A swept key of the user's own wins over a count of that name. The core's `epochs` stands in place
 * of `iterations`, and is followed from cell to cell only if there is no trace. */
static bool follows_a_trace(const ss_study *study, const char *key)
{
    const ss_grid *grid = study->grid;
    if (strcmp(key, "epochs") != 0 && strcmp(key, "gradients") != 0)
        return strcmp(key, "t") == 0;
    if (study->result->lengths[SS_PER_POINT] == 0)
        return ss_value_count(study->labels, key) == 0;
    bool is_own = ss_settings_find(grid->problem, key);
    for (const ss_entry *e = grid->entries; e < grid->entries + grid->entry_count; e++)
        is_own |= ss_entry_value(e, key) && ss_entry_value(e, "iterations");
    return !is_own || ss_value_count(study->labels, key) < 2;
}

bool ss_series_find(ss_series_list *list, ss_error *error)
{
    ss_study *study = list->study;
    list->is_traced = follows_a_trace(study, list->key);
    if (list->is_traced && study->result->lengths[SS_PER_POINT] == 0)
        return ss_refuse(error, "%s needs a trace; run the sweep again with `trace: 20`",
                         list->key);
    if (!list->is_traced && ss_name_is_among(list->key, list->tuning.keys))
        return ss_refuse(error, "'%s' is tuned, so it cannot also be followed", list->key);
    list->tuned = ss_grouping_of(study, list->tuning.keys);
    list->grouping = list->is_traced ? list->tuned : grouping_along(list);

    SS_SCRATCH(scratch);
    placed_subset *members;
    int count = collect(study, list, &members, &scratch);
    qsort(members, count, sizeof *members, by_group_then_x);
    split(members, count, list, study->arena);
    return check_found(list, error);
}

static int compare_groups(const void *group, const void *series)
{
    return *(const int *)group - ((const ss_series *)series)->group;
}

static int compare_x(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

const ss_subset *ss_series_counterpart(const ss_series_list *list, const ss_series *series, int i,
                                       int family)
{
    ss_place place = ss_grid_place(list->study->grid, series->group);
    place.entry = family;
    int group = ss_grid_cell(list->study->grid, place);
    const ss_series *other =
        bsearch(&group, list->items, list->count, sizeof *other, compare_groups);
    const double *x =
        other ? bsearch(&series->x[i], other->x, other->count, sizeof *x, compare_x) : NULL;
    return x ? &other->subsets[x - other->x] : NULL;
}

const char *ss_series_setting(const ss_series_list *list, const ss_series *series, ss_arena *arena)
{
    ss_group_keys keys = ss_group_keys_of(&list->grouping, series->group, arena);
    const char *text = "";
    for (const ss_group_key *k = keys.items; k < keys.items + keys.count; k++)
        text =
            ss_arena_printf(arena, "%s%s%s=%s", text, *text ? ", " : "", k->name, k->value.brief);
    return text;
}
