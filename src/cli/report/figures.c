#include "cli/report/figures.h"

#include "cli/report/escape.h"
#include "cli/report/grid.h"

static void put_numbers(ss_report *report, const ss_figure_set *set, const ss_figure *figure,
                        const ss_figure_row *row)
{
    static const char *const curves[SS_MOST_CURVES] = {"curve", "curve_2", "curve_3", "curve_4"};
    for (int i = 0; figure->kind->columns[i]; i++)
        ss_report_number(report, figure->kind->columns[i], row->numbers[i]);
    for (int i = 0; figure->kind->takes_curves && set->curves[i]; i++)
        ss_report_number(report, curves[i], row->curves[i]);
    ss_report_chosen(report, &set->list, &row->subset, 1);
    ss_report_notes(report, NULL, row->notes);
    ss_report_end_row(report);
}

void ss_put_figure_csv(const ss_figure_set *set, const ss_figure *figure, FILE *out)
{
    SS_SCRATCH(scratch);
    ss_report *report = ss_report_new(out, SS_FORMAT_CSV, &scratch);
    for (const ss_figure_row *row = figure->rows; row < figure->rows + figure->row_count; row++) {
        ss_report_group(report, &set->list.grouping, row->series->group);
        ss_report_number(report, set->list.key, row->x);
        put_numbers(report, set, figure, row);
    }
    ss_report_finish(report);
}

static void put_json_rows(const ss_figure_set *set, const ss_figure *figure, FILE *out)
{
    SS_SCRATCH(scratch);
    ss_report *report = ss_report_new(out, SS_FORMAT_JSON, &scratch);
    for (const ss_figure_row *row = figure->rows; row < figure->rows + figure->row_count; row++) {
        ss_label label = ss_group_label(&set->list.grouping, row->series->group);
        ss_report_number(report, "place", row->place);
        ss_report_text(report, "algorithm", label.full);
        ss_report_text(report, "label", label.brief);
        ss_report_text(report, "setting",
                       *figure->title ? "" : ss_series_setting(&set->list, row->series, &scratch));
        ss_report_number(report, "x", row->x);
        ss_report_number(report, "is_local", ss_notes_have(row->notes, SS_NOTE_LOCAL));
        ss_report_number(report, "is_rare", ss_notes_have(row->notes, SS_NOTE_FEW_HITS));
        put_numbers(report, set, figure, row);
    }
    ss_report_finish(report);
}

static void put_member(const char *name, const char *text, FILE *out)
{
    fprintf(out, "\"%s\": ", name);
    ss_put_json(text, out);
    fputs(", ", out);
}

static void put_flag(const char *name, bool is_set, FILE *out)
{
    fprintf(out, "\"%s\": %s, ", name, is_set ? "true" : "false");
}

static void put_json_figure(const ss_figure_set *set, const ss_figure *figure, FILE *out)
{
    const ss_variable *measure = figure->shown;
    put_member("stem", figure->stem, out);
    put_member("kind", figure->kind->name, out);
    put_member("measure", measure->name, out);
    put_member("statistic", measure->extent == SS_PER_CELL ? "" : figure->query.statistic.name,
               out);
    put_member("key", set->list.key, out);
    put_member("title", figure->title, out);
    put_flag("is_signed", measure->is_signed || measure->kind == SS_SCORE, out);
    put_flag("is_error", measure->kind == SS_ERROR, out);
    put_flag("is_absolute", ss_query_is_absolute(figure->query), out);
    put_flag("is_score", measure->kind == SS_SCORE, out);
    put_flag("is_traced", set->list.is_traced, out);
    put_flag("linear_trace", set->list.study->grid->recording.trace_is_linear, out);
    fputs("\"curves\": [", out);
    for (int i = 0; figure->kind->takes_curves && set->curves[i]; i++) {
        fputs(i ? ", " : "", out);
        ss_put_json(set->curves[i], out);
    }
    fputs("], \"rows\":\n", out);
    put_json_rows(set, figure, out);
}

void ss_put_figures_json(const ss_figure_set *set, FILE *out)
{
    for (int i = 0; i < set->count; i++) {
        fputs(i ? "},\n{" : "[{", out);
        put_json_figure(set, &set->figures[i], out);
    }
    fputs("}]\n", out);
}
