#include "study/series.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool ss_series_are_against_n(const ss_series_list *list)
{
    return strcmp(list->key, "n") == 0;
}

static bool same_value(const ss_choice *a, const ss_choice *b)
{
    return a && b ? a->identity == b->identity : a == b;
}

static bool step_y_follows(const ss_entry *entry)
{
    return same_value(ss_entry_value(entry, "step"), ss_entry_value(entry, "step_y"));
}

static bool differ_only_in(const char *key, const ss_entry *a, const ss_entry *b)
{
    bool both_steps = strcmp(key, "step") == 0 && step_y_follows(a) && step_y_follows(b);
    for (int i = 0; i < a->settings.count; i++) {
        const char *other = a->settings.items[i].key;
        if (strcmp(other, key) != 0 && !(both_steps && strcmp(other, "step_y") == 0) &&
            !same_value(ss_entry_value(a, other), ss_entry_value(b, other)))
            return false;
    }
    return a->settings.count == b->settings.count;
}

/* For each entry, the first that differs from it in nothing but the key. */
static const int *families_of(const ss_grid *grid, const char *key, bool *any, ss_arena *arena)
{
    int *family = SS_NEW(arena, int, grid->entry_count);
    for (int e = 0; e < grid->entry_count; e++) {
        family[e] = ss_entry_value(&grid->entries[e], key) ? 0 : e;
        while (family[e] < e &&
               !(family[family[e]] == family[e] &&
                 differ_only_in(key, &grid->entries[family[e]], &grid->entries[e])))
            family[e]++;
        *any = *any || family[e] != e;
    }
    return family;
}

/* "eg(step=0.1,batch=4)" becomes "eg(batch=4)". Labels of the user's own are joined. */
static const char *family_label(const ss_entry *first, const ss_entry *last, const char *key,
                                ss_arena *arena)
{
    if (first == last)
        return first->label;
    const char *piece = ss_arena_printf(arena, "%s=%s", key, ss_entry_value(first, key)->text);
    const char *start = strstr(first->label, piece);
    if (!start || start == first->label)
        return ss_arena_printf(arena, "%s..%s", first->label, last->label);
    const char *end = start + strlen(piece);
    if (*end == ',' || (*end == ')' && start[-1] == '('))
        start -= *end++ == ')';
    else
        start--;
    return ss_arena_printf(arena, "%.*s%s", (int)(start - first->label), first->label, end);
}

/* NaN if the cell has no such key, or it is no number. A step that depends on t is taken at
 * t = 1. */
static double key_value(const ss_study *study, const char *key, int cell)
{
    ss_place place = ss_grid_place(study->grid, cell);
    if (strcmp(key, "n") == 0)
        return study->grid->n[place.n];
    const ss_choice *value = ss_grid_value(study->grid, place.variant, key);
    value = value ? value : ss_entry_value(&study->grid->entries[place.entry], key);
    if (value && strcmp(key, "iterations") == 0)
        return study->result->facts[cell].iterations;
    if (!value || !isnan(value->number))
        return value ? value->number : NAN;
    SS_SCRATCH(scratch);
    ss_error ignored;
    double symbols[SS_SYMBOLS];
    ss_study_symbols(study, cell, symbols);
    const ss_formula *formula = ss_formula_parse(value->text, SS_SYMBOL_UPDATE, &scratch, &ignored);
    return formula ? ss_formula_value(formula, symbols) : NAN;
}

/* A series is known by the cell at the first value of whatever varies along it. */
static int series_of(const ss_grid *grid, const ss_series_list *list, const int *family, int cell)
{
    ss_place place = ss_grid_place(grid, cell);
    if (list->along_n)
        place.n = 0;
    else if (list->axis < 0)
        place.entry = family[place.entry];
    else {
        int stride = 1;
        for (int later = list->axis + 1; later < grid->axis_count; later++)
            stride *= grid->axes[later]->count;
        place.variant -= stride * ss_grid_position(grid, place.variant, list->axis);
    }
    return ss_grid_cell(grid, place);
}

typedef struct {
    int series, cell;
    double x;
} point;

static int by_series_then_x(const void *left, const void *right)
{
    const point *a = left, *b = right;
    if (a->series != b->series)
        return a->series - b->series;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : a->cell - b->cell;
}

static void split(const ss_study *study, const point *points, int count, ss_series_list *list)
{
    ss_series *items = SS_NEW(study->arena, ss_series, count), *series = NULL;
    int *cells = SS_NEW(study->arena, int, count);
    double *x = SS_NEW(study->arena, double, count);
    for (int i = 0, kept = 0; i < count; i++) {
        if (i == 0 || points[i].series != points[i - 1].series)
            *(series = &items[list->count++]) = (ss_series){.cells = cells + kept, .x = x + kept};
        else if (points[i].x == points[i - 1].x)
            continue;
        cells[kept] = points[i].cell;
        x[kept++] = points[i].x;
        series->count++;
    }
    const ss_entry *entries = study->grid->entries;
    for (series = items; series < items + list->count; series++)
        series->label = family_label(
            &entries[ss_grid_place(study->grid, series->cells[0]).entry],
            &entries[ss_grid_place(study->grid, series->cells[series->count - 1]).entry], list->key,
            study->arena);
    list->items = items;
}

static int axis_of(const ss_grid *grid, const char *key)
{
    int axis = grid->axis_count - 1;
    while (axis >= 0 && strcmp(grid->axes[axis]->key, key) != 0)
        axis--;
    return axis;
}

bool ss_series_find(const ss_study *study, ss_series_list *list, ss_error *error)
{
    list->axis = axis_of(study->grid, list->key);
    SS_SCRATCH(scratch);
    bool has_family = false;
    const int *family = families_of(study->grid, list->key, &has_family, &scratch);
    list->along_n = list->axis < 0 && !has_family;

    point *points = SS_NEW(&scratch, point, ss_grid_cells(study->grid));
    int count = 0;
    double above = list->log_power != 0; /* log x, and then log log x, must exist */
    for (int cell = 0; cell < ss_grid_cells(study->grid); cell++) {
        double x = study->chosen[cell] ? key_value(study, list->key, cell) : NAN;
        if (x > above && x >= list->range.low && x <= list->range.high)
            points[count++] = (point){series_of(study->grid, list, family, cell), cell, x};
    }
    qsort(points, count, sizeof *points, by_series_then_x);
    split(study, points, count, list);

    bool varies = ss_series_are_against_n(list);
    for (int i = 0; i < list->count; i++)
        varies = varies || list->items[i].count > 1;
    if (!varies)
        return ss_refuse(error,
                         "--against needs a key that takes several positive numbers in the "
                         "chosen units, and '%s' does not",
                         list->key);
    return count > 0 || ss_refuse(error, "no chosen unit has an n in that range");
}
