#include "study/figure_set.h"

#include "study/formula_curve.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { SERIES_IN_A_FIGURE = 8, MOST_FIGURES = 1000, LONGEST_SUFFIX = 100 };

typedef struct {
    const ss_series *series;
    const char *setting;
} panel_series;

/* Series that are drawn together. */
typedef struct {
    const panel_series *members;
    int count;
    const char *title, *suffix;
} panel;

static int by_setting(const void *left, const void *right)
{
    const panel_series *a = left, *b = right;
    int order = strverscmp(a->setting, b->setting);
    return order ? order : (a->series > b->series) - (a->series < b->series);
}

/* Only characters that are safe in a file name anywhere, and a number if another panel
 * has those. */
static const char *suffix_of(const panel *panels, int count, const char *title, ss_arena *arena)
{
    char *safe = ss_arena_printf(arena, "%s%.*s", *title ? "-" : "", LONGEST_SUFFIX, title);
    char *to = safe;
    for (const char *c = safe; *c; c++)
        if (*c != ' ')
            *to++ = isalnum((unsigned char)*c) || strchr("=.-", *c) ? *c : '_';
    *to = '\0';
    for (int i = 0; i < count; i++)
        if (strcasecmp(panels[i].suffix, safe) == 0)
            return ss_arena_printf(arena, "%s+%d", safe, count + 1);
    return safe;
}

/* A few series share one panel. More are split by their settings, and then as colours run out. */
static int panels_of(const ss_series_list *list, panel *panels, ss_arena *arena)
{
    panel_series *members = SS_NEW(arena, panel_series, list->count);
    for (int i = 0; i < list->count; i++)
        members[i] =
            (panel_series){&list->items[i], ss_series_setting(list, &list->items[i], arena)};
    if (list->count <= SERIES_IN_A_FIGURE) {
        panels[0] = (panel){members, list->count, members->setting, ""};
        for (int i = 1; i < list->count; i++)
            if (strcmp(members[i].setting, members->setting) != 0)
                panels[0].title = "";
        return 1;
    }
    qsort(members, list->count, sizeof *members, by_setting);
    int count = 0;
    for (const panel_series *m = members; m < members + list->count && count <= MOST_FIGURES; m++) {
        if (count == 0 || panels[count - 1].count == SERIES_IN_A_FIGURE ||
            strcmp(m->setting, panels[count - 1].title) != 0) {
            panels[count] = (panel){m, 0, m->setting, suffix_of(panels, count, m->setting, arena)};
            count++;
        }
        panels[count - 1].count++;
    }
    return count;
}

static bool is_usual(const ss_result *result, const ss_figure_kind *kind,
                     const ss_variable *measure)
{
    const ss_variable *usual = NULL;
    for (const char *const *name = kind->measures; *name && !usual; name++)
        usual = ss_result_variable(result, *name);
    return !*kind->measures || usual == measure;
}

static bool is_drawn(const ss_figure_kind *kind, const ss_figure_set *set, int q)
{
    const ss_query *queries = set->queries.items;
    const ss_variable *measure = queries[q].measure;
    return (*set->kinds
                ? ss_name_is_among(kind->name, set->kinds)
                : is_usual(set->list.study->result, kind, measure) || !set->queries.by_default) &&
           (!kind->suits || kind->suits(measure)) &&
           (!kind->only_against_n || ss_series_are_against(&set->list, "n")) &&
           (kind->takes_statistic || q == 0 || queries[q - 1].measure != measure);
}

/* plain_error, plain_error-q95-scaled, strong_risk-trace-mu=0.1 */
static const char *stem_of(const char *folder, const ss_figure *figure, const panel *p,
                           ss_arena *arena)
{
    const char *stem = ss_arena_printf(arena, "%s/%s", folder, figure->query.measure->name);
    if (strcmp(figure->query.statistic.name, SS_MEAN.name) != 0)
        stem = ss_arena_printf(arena, "%s-%s", stem, figure->query.statistic.name);
    if (figure->kind != ss_figure_kinds)
        stem = ss_arena_printf(arena, "%s-%s", stem, figure->kind->name);
    return ss_arena_printf(arena, "%s%s", stem, p->suffix);
}

static void fill(ss_figure *figure, const ss_series_view *views, int count)
{
    for (int place = 0, row = 0; place < count; place++) {
        figure->kind->add_series(figure, &views[place]);
        for (; row < figure->row_count; row++)
            figure->rows[row].place = place;
    }
}

static bool add_curves(const ss_figure_set *set, ss_figure *figure, ss_error *error)
{
    for (ss_figure_row *row = figure->rows; row < figure->rows + figure->row_count; row++)
        for (int i = 0; figure->kind->takes_curves && set->curves[i]; i++) {
            if (!ss_formula_curve_at(&set->list, &row->subset, set->curves[i], &row->curves[i],
                                     error))
                return false;
            row->curves[i] *= figure->kind->is_times_n ? row->x : 1;
        }
    return true;
}

/* A figure with nothing to draw is dropped, but its notes say why. */
static void keep(ss_figure_set *set, ss_figure figure, ss_arena *arena)
{
    bool has_values = false;
    for (int i = 0; i < figure.row_count; i++) {
        ss_notes_add(&set->notes, figure.rows[i].notes);
        has_values |= !isnan(figure.rows[i].numbers[0]);
    }
    if (has_values)
        SS_APPEND(arena, set->figures, set->count, figure);
}

static bool add_panel(ss_study *study, const panel *p, ss_figure_set *set, ss_error *error)
{
    ss_series_view views[SERIES_IN_A_FIGURE];
    for (int i = 0; i < p->count; i++)
        views[i] = ss_series_view_of(&set->list, p->members[i].series);
    for (int q = 0; q < set->queries.count; q++)
        for (int k = 0; k < SS_FIGURE_KINDS; k++) {
            ss_query query = set->queries.items[q];
            query.statistic = ss_figure_kinds[k].takes_statistic ? query.statistic : SS_MEAN;
            ss_figure figure = {&ss_figure_kinds[k], query, query.measure, .title = p->title};
            if (!is_drawn(figure.kind, set, q))
                continue;
            fill(&figure, views, p->count);
            if (!add_curves(set, &figure, error))
                return false;
            figure.stem = stem_of(set->folder, &figure, p, study->arena);
            keep(set, figure, study->arena);
        }
    return true;
}

bool ss_figure_set_fill(ss_figure_set *set, ss_error *error)
{
    ss_study *study = set->list.study;
    panel *panels = SS_NEW(study->arena, panel, set->list.count);
    int count = panels_of(&set->list, panels, study->arena);
    if (count * set->queries.count > MOST_FIGURES)
        return ss_refuse(error,
                         "that would be over %d figures; choose some with --where or --measure",
                         MOST_FIGURES);
    for (int i = 0; i < count; i++)
        if (!add_panel(study, &panels[i], set, error))
            return false;
    set->notes.more_seeds = 0; /* Each row has its own. */
    const char *why = ss_notes_text(set->notes, study->arena);
    return !study->failed &&
           (set->count > 0 || ss_refuse(error, "there is nothing to draw%s%s",
                                        *why ? ": " : " of that kind and measure", why));
}
