#include "cli/commands/table_columns.h"

#include "cli/report/booktabs.h"
#include "cli/report/escape.h"
#include "cli/report/rounded.h"

#include <math.h>
#include <string.h>

enum { MOST_COLUMNS = 1000 };

typedef struct {
    double x;
    const char *heading;
} table_column;

/* Its fields row by row, the headings first. NULL is a missing one. */
typedef struct {
    ss_tabulation *table;
    const char **fields;
    size_t count;
    ss_arena *arena;
} wide_table;

static const char *heading_of(const ss_tabulation *table, const ss_series *series, int i)
{
    const ss_series_list *list = &table->list;
    const ss_study *study = table->study;
    int cell = series->subsets[i].cells[0];
    if (ss_series_are_against(list, "algorithm"))
        return ss_group_label(&list->tuned, cell).brief;
    if (ss_series_are_against(list, "n") || list->is_traced)
        return ss_arena_printf(study->arena, "%s=%.*g", list->key,
                               series->x[i] == floor(series->x[i]) ? 16 : 6, series->x[i]);
    const ss_choice *value = ss_value_in_cell(study->grid, cell, list->key);
    const char *text = ss_short_value(study->labels, list->key, value);
    return value->content ? text : ss_arena_printf(study->arena, "%s=%s", list->key, text);
}

/* Ascending. Returns more than MOST_COLUMNS if there are. */
static int find_columns(const ss_tabulation *table, table_column columns[MOST_COLUMNS + 1])
{
    int count = 0;
    for (const ss_series *s = table->list.items; s < table->list.items + table->list.count; s++)
        for (int i = 0, at = 0; i < s->count && count <= MOST_COLUMNS; i++) {
            while (at < count && columns[at].x < s->x[i])
                at++;
            if (at < count && columns[at].x == s->x[i])
                continue;
            memmove(columns + at + 1, columns + at, (count++ - at) * sizeof *columns);
            columns[at] = (table_column){s->x[i], heading_of(table, s, i)};
        }
    return count;
}

static void add_field(wide_table *l, const char *field)
{
    SS_APPEND(l->arena, l->fields, l->count, field);
}

static void add_text(wide_table *l, const char *text)
{
    add_field(l, l->table->format == SS_FORMAT_LATEX ? ss_latex_of(text, l->arena) : text);
}

/* What names a row, or the headings of that. */
static void add_stub(wide_table *l, const ss_series *series, ss_query query, bool as_headings)
{
    const ss_series_list *list = &l->table->list;
    bool has_algorithms = !ss_series_are_against(list, "algorithm");
    if (has_algorithms)
        add_text(l,
                 as_headings ? "algorithm" : ss_group_label(&list->grouping, series->group).brief);
    ss_group_keys keys = ss_group_keys_of(&list->grouping, series->group, l->arena);
    /* The last is then n, which says nothing if the file has only one. */
    keys.count -= has_algorithms && !list->grouping.joins_n && l->table->study->grid->n_count == 1;
    for (const ss_group_key *k = keys.items; k < keys.items + keys.count; k++)
        add_text(l, as_headings ? k->name : k->value.brief);
    ss_queries queries = l->table->queries;
    if (queries.items[queries.count - 1].measure != queries.items->measure)
        add_text(l, as_headings ? "measure" : query.measure->name);
    if (queries.count > 1 && queries.items[1].measure == queries.items->measure)
        add_text(l, as_headings ? "statistic" : query.statistic.name);
}

static const char *value_field(wide_table *l, ss_query query, ss_noted_estimate summary)
{
    ss_tabulation *table = l->table;
    bool latex = table->format == SS_FORMAT_LATEX;
    ss_interval range = ss_range_of(query, table->versus >= 0);
    const char *text = ss_rounded_estimate(&summary.estimate, range, latex, l->arena);
    if (!ss_format_is_for_people(table->format))
        return text;
    if (!latex)
        return ss_with_footnotes(text ? text : "-", &table->footnotes, summary.notes, l->arena);
    const char *letters = ss_footnote_letters(&table->footnotes, summary.notes, l->arena);
    text = text ? ss_arena_printf(l->arena, "$%s$", text) : "--";
    return *letters ? ss_arena_printf(l->arena, "%s\\textsuperscript{%s}", text, letters) : text;
}

static ss_noted_estimate summary_at(const ss_tabulation *table, const ss_series *series, int i,
                                    ss_query query, ss_arena *arena)
{
    const ss_subset *own = &series->subsets[i];
    if (table->versus < 0)
        return ss_summary_of(table->study, own, query, arena);
    const ss_subset *other = ss_series_counterpart(&table->list, series, i, table->versus);
    return ss_summary_of_difference(table->study, own, other, query, arena);
}

static void add_row(wide_table *l, const ss_series *series, ss_query query,
                    const table_column *columns, int count)
{
    ss_notes notes = {0};
    const char *seeds_to_add = "";
    add_stub(l, series, query, false);
    for (int c = 0, i = 0; c < count; c++) {
        SS_SCRATCH(scratch);
        ss_noted_estimate summary = {.estimate = ss_estimate_absent()};
        if (i < series->count && series->x[i] == columns[c].x)
            summary = summary_at(l->table, series, i++, query, &scratch);
        add_field(l, value_field(l, query, summary));
        notes.bits |= summary.notes.bits;
        if (summary.notes.more_seeds > 0)
            seeds_to_add =
                ss_arena_printf(l->arena, "%s; %s needs about %.0f more seeds", seeds_to_add,
                                columns[c].heading, summary.notes.more_seeds);
    }
    if (!ss_format_is_for_people(l->table->format))
        add_field(l,
                  ss_arena_printf(l->arena, "%s%s", ss_notes_text(notes, l->arena), seeds_to_add));
}

static void put_report(const wide_table *l, int width)
{
    ss_report *report = ss_report_new(stdout, l->table->format, l->arena);
    for (size_t i = width; i < l->count; i++) {
        ss_report_text(report, l->fields[i % width], l->fields[i]);
        if ((i + 1) % width == 0)
            ss_report_end_row(report);
    }
    ss_report_finish(report);
}

bool ss_table_put_columns(ss_tabulation *table, ss_error *error)
{
    wide_table l = {table, .arena = table->study->arena};
    table_column *columns = SS_NEW(l.arena, table_column, MOST_COLUMNS + 1);
    int count = find_columns(table, columns);
    if (count > MOST_COLUMNS)
        return ss_refuse(error, "that would be over %d columns; choose some with --where",
                         MOST_COLUMNS);
    add_stub(&l, table->list.items, *table->queries.items, true);
    int stub = (int)l.count;
    for (int c = 0; c < count; c++)
        add_text(&l, columns[c].heading);
    if (!ss_format_is_for_people(table->format))
        add_text(&l, "notes");
    int width = (int)l.count, rows = 1;
    for (int q = 0; q < table->queries.count; q++)
        for (const ss_series *s = table->list.items; s < table->list.items + table->list.count; s++)
            if (ss_grid_place(table->study->grid, s->group).entry != table->versus) {
                add_row(&l, s, table->queries.items[q], columns, count);
                rows++;
            }
    if (table->format == SS_FORMAT_LATEX)
        ss_put_booktabs(l.fields, rows, width, stub, stdout);
    else
        put_report(&l, width);
    return true;
}
