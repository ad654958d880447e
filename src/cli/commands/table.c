#include "cli/commands/table_columns.h"
#include "cli/options/study.h"
#include "cli/report/escape.h"

#include <math.h>
#include <string.h>

static const ss_option table_options[] = {
    {.name = "versus", .value = "LABEL", .help = "subtract this algorithm, seed by seed"},
    {.name = "columns", .value = "KEY", .help = "one row for each algorithm, and n or KEY across"},
    {0},
};

static void put_difference(ss_report *report, ss_format format, ss_query query, ss_estimate d)
{
    ss_report_number(report, "difference", d.value);
    if (ss_format_is_for_people(format)) {
        ss_report_number(report, ss_margin_heading(format), ss_estimate_margin(&d));
    } else {
        ss_report_number(report, "difference_low", d.interval.low);
        ss_report_number(report, "difference_high", d.interval.high);
    }
    bool is_paired = !isnan(d.value) && query.measure->extent != SS_PER_CELL;
    ss_report_number(report, "pairs", is_paired ? d.seeds : NAN);
}

static void put_place(const ss_tabulation *table, ss_report *report, const ss_series *series, int i)
{
    const ss_series_list *list = &table->list;
    const ss_subset *subset = &series->subsets[i];
    ss_grouping grouping = list->grouping;
    grouping.joins_n = false;
    ss_report_group(report, &grouping, subset->cells[0]);
    if (!ss_series_are_against(list, "n"))
        ss_report_number(report, list->key, series->x[i]);
    ss_report_chosen(report, list, subset, 1);
}

static void put_row(ss_tabulation *table, ss_report *report, const ss_series *series, int i,
                    ss_query query)
{
    SS_SCRATCH(scratch);
    ss_noted_estimate summary = ss_summary_of(table->study, &series->subsets[i], query, &scratch);
    ss_unit_counts counts = ss_study_counts(table->study, series->subsets[i].cells);
    put_place(table, report, series, i);
    if (!ss_format_is_for_people(table->format) || table->queries.count > 1) {
        ss_report_text(report, "measure", query.measure->name);
        ss_report_text(report, "statistic", query.statistic.name);
    }
    ss_report_number(report, "value", summary.estimate.value);
    ss_report_number(report, "low", summary.estimate.interval.low);
    ss_report_number(report, "high", summary.estimate.interval.high);
    ss_report_number(report, "seeds", summary.estimate.seeds);
    ss_report_number(report, "unfinished", counts.unfinished);
    ss_report_hide_if_empty(report);
    ss_report_number(report, "diverged", counts.diverged);
    ss_report_hide_if_empty(report);
    if (table->versus >= 0) {
        const ss_subset *other = ss_series_counterpart(&table->list, series, i, table->versus);
        ss_noted_estimate difference =
            ss_summary_of_difference(table->study, &series->subsets[i], other, query, &scratch);
        put_difference(report, table->format, query, difference.estimate);
        ss_notes_add(&summary.notes, difference.notes);
    }
    double more_seeds = summary.notes.more_seeds;
    if (!ss_format_is_for_people(table->format))
        ss_report_number(report, "more_seeds", more_seeds > 0 ? more_seeds : NAN);
    ss_report_notes(report, &table->footnotes, summary.notes);
    ss_report_end_row(report);
}

static void put_rows(ss_tabulation *table)
{
    ss_report *report = ss_report_new(stdout, table->format, table->study->arena);
    for (int q = 0; q < table->queries.count; q++)
        for (const ss_series *s = table->list.items; s < table->list.items + table->list.count; s++)
            for (int i = 0; i < s->count; i++)
                put_row(table, report, s, i, table->queries.items[q]);
    ss_report_finish(report);
}

static bool find_versus(ss_tabulation *table, const char *wanted, ss_error *error)
{
    const ss_series_list *list = &table->list;
    const char *others = "";
    int previous = -1;
    table->versus = -1;
    if (wanted && ss_series_are_against(list, "algorithm"))
        return ss_refuse(error, "--versus needs the algorithms in rows, not in --columns");
    for (const ss_series *s = list->items; wanted && s < list->items + list->count; s++) {
        int family = ss_grid_place(table->study->grid, s->group).entry;
        if (family == previous)
            continue;
        previous = family;
        ss_label label = list->grouping.labels[family];
        if (ss_label_is(label, wanted) && table->versus >= 0)
            return ss_refuse(
                error, "--versus is '%s', which fits two series; keep one with --where", wanted);
        if (ss_label_is(label, wanted))
            table->versus = family;
        if (strlen(others) < sizeof error->message)
            others = ss_joined(others, ", ", label.brief, table->study->arena);
    }
    return !wanted || table->versus >= 0 ||
           ss_refuse(error, "--versus is '%s'; it must be a label that --where keeps: %s", wanted,
                     others);
}

static void put_footnotes(const ss_tabulation *table)
{
    ss_arena *arena = table->study->arena;
    const char *margin = ss_footnote_prefix(table->format);
    bool has_columns = table->list.for_columns, any_size = false;
    for (const ss_query *q = table->queries.items; q < table->queries.items + table->queries.count;
         q++)
        any_size |= ss_query_is_absolute(*q);
    if (table->format == SS_FORMAT_TABLE)
        putchar('\n');
    ss_query first = *table->queries.items;
    if (table->queries.count == 1)
        printf("%svalue: %s of %s.\n", margin, first.statistic.name,
               ss_printable(first.measure->name, arena));
    if (any_size)
        printf("%sAn error is taken by its absolute value; --statistic signed keeps the sign.\n",
               margin);
    printf("%s%s 95%% interval.\n", margin,
           has_columns ? "+-: to the farther end of the" : "low to high:");
    if (table->versus >= 0)
        printf("%s%s value minus that of %s, with its 95%% margin.\n", margin,
               has_columns ? "Each field is the" : "difference:",
               ss_printable(table->list.grouping.labels[table->versus].brief, arena));
    if (*table->list.tuning.keys)
        printf(
            "%sEach half of the seeds is at the value with the best mean %s on the other half.\n",
            margin, ss_printable(table->list.tuning.by->name, arena));
    ss_put_footnotes(&table->footnotes, table->format);
}

static bool is_plain_error(const ss_variable *measure)
{
    return strcmp(measure->name, "plain_error") == 0;
}

static bool tabulate(ss_study *study, const ss_arguments *arguments, ss_error *error)
{
    const char *columns = ss_option_text(arguments, "columns");
    ss_query_use use = {is_plain_error, .statistics = (const char *[]){"mean", NULL}};
    ss_tabulation table = {study, arguments->format,
                           .list = {study, columns, .for_columns = columns}};
    const char *against = ss_option_text(arguments, "against");
    if (columns && against && strcmp(columns, against) != 0)
        return ss_refuse(error, "--columns says what varies along a row, so leave out --against");
    if (!ss_option_series(arguments, &table.list, error) ||
        !find_versus(&table, ss_option_text(arguments, "versus"), error) ||
        !ss_option_queries(arguments, &table.list, use, &table.queries, error) ||
        (columns && !ss_table_put_columns(&table, error)))
        return false;
    if (!columns)
        put_rows(&table);
    if (ss_format_is_for_people(table.format))
        put_footnotes(&table);
    return true;
}

const ss_command ss_table_command = {
    .name = "table",
    .operands = "OUT.h5",
    .summary = "Show a measure by algorithm and n, with 95% intervals",
    .details =
        "By default it is the mean over seeds of the absolute plain_error. Algorithms see the\n"
        "same samples, so --versus resolves differences far smaller than those intervals.\n"
        "For a paper: --tune step --columns n --format latex.",
    .options = {ss_query_options, table_options, ss_result_options, ss_format_options},
    .study = tabulate,
};
