#include "cli/report/report.h"

#include "cli/report/escape.h"
#include "cli/report/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FOUR_DIGITS = -1, NUMBER_BYTES = 32, PAGE_ROWS = 10000 };

typedef struct {
    const char *text; /* NULL for a number */
    double number;
    int decimals;
} field;

typedef struct {
    const char *name; /* as people see it */
    bool has_text;    /* so it is aligned to the left */
    bool is_optional, has_content;
    int width;
} heading;

struct ss_report {
    FILE *out;
    ss_format format;
    ss_arena *arena;
    int columns, next_column;
    size_t rows;
    field *first_row; /* of CSV, which waits for the end of the header */

    /* For people. */
    heading *headings;
    ss_arena page;     /* holds the rows that wait to be aligned */
    const char **kept; /* their fields, as they will be seen */
    size_t kept_count;
    bool has_started; /* the headings are out */
};

ss_report *ss_report_new(FILE *out, ss_format format, ss_arena *arena)
{
    return ss_arena_copy(arena, &(ss_report){.out = out, .format = format, .arena = arena}, 1,
                         sizeof(ss_report));
}

ss_format ss_report_format(const ss_report *report)
{
    return report->format;
}

static void put_csv_field(field value, int column, FILE *out)
{
    if (column)
        putc_unlocked(',', out);
    if (value.text)
        ss_put_csv(value.text, out);
    else if (!isnan(value.number))
        ss_put_exact(value.number, out);
}

static void add_to_csv(ss_report *report, const char *name, field value)
{
    if (report->rows > 0) {
        put_csv_field(value, report->next_column, report->out);
        return;
    }
    put_csv_field((field){.text = name}, report->next_column, report->out);
    if (value.text)
        value.text = ss_arena_printf(report->arena, "%s", value.text);
    SS_APPEND(report->arena, report->first_row, report->columns, value);
}

static void put_json_name(const ss_report *report, const char *name)
{
    fputs(report->next_column ? ", " : report->rows ? ",\n {" : "[{", report->out);
    ss_put_json(name, report->out);
    fputs(": ", report->out);
}

static void put_json_value(field value, FILE *out)
{
    if (value.text)
        ss_put_json(value.text, out);
    else if (isnan(value.number))
        fputs("null", out);
    else if (isinf(value.number)) /* JSON has no word for it, and readers round this up. */
        fputs(value.number > 0 ? "1e999" : "-1e999", out);
    else
        ss_put_exact(value.number, out);
}

static void round_for_people(field value, char text[NUMBER_BYTES])
{
    bool modest = fabs(value.number) < 1e9;
    if (modest && value.decimals != FOUR_DIGITS)
        snprintf(text, NUMBER_BYTES, "%.*f", value.decimals, value.number);
    else if (modest && value.number == floor(value.number))
        snprintf(text, NUMBER_BYTES, "%.0f", value.number);
    else
        snprintf(text, NUMBER_BYTES, "%.4g", value.number);
}

static const char *latex_number(const char *text, ss_arena *arena)
{
    const char *exponent = strchr(text, 'e');
    if (strstr(text, "inf"))
        return *text == '-' ? "$-\\infty$" : "$\\infty$";
    if (!exponent)
        return ss_arena_printf(arena, "$%s$", text);
    return ss_arena_printf(arena, "$%.*s \\times 10^{%ld}$", (int)(exponent - text), text,
                           strtol(exponent + 1, NULL, 10));
}

static const char *for_people(field value, bool latex, ss_arena *arena)
{
    if (value.text)
        return (latex ? ss_latex_of : ss_printable)(value.text, arena);
    if (isnan(value.number))
        return latex ? "--" : "-";
    char number[NUMBER_BYTES];
    round_for_people(value, number);
    return (latex ? latex_number : ss_printable)(number, arena);
}

static int characters_in(const char *utf8)
{
    int count = 0;
    for (; *utf8; utf8++)
        count += (*utf8 & 0xc0) != 0x80;
    return count;
}

/* Columns only widen from one page to the next. */
static void add_to_page(ss_report *report, const char *name, field value)
{
    bool latex = report->format == SS_FORMAT_LATEX;
    if (report->rows == 0) {
        name = for_people((field){.text = name}, latex, report->arena);
        SS_APPEND(report->arena, report->headings, report->columns,
                  (heading){name, .width = characters_in(name)});
    }
    const char *text = for_people(value, latex, &report->page);
    SS_APPEND(&report->page, report->kept, report->kept_count, text);
    heading *column = &report->headings[report->next_column];
    column->has_text |= value.text && isnan(value.number);
    column->has_content |= value.text || fabs(value.number) > 0;
    const int width = characters_in(text);
    if (width > column->width)
        column->width = width;
}

static void add(ss_report *report, const char *name, field value)
{
    if (report->format == SS_FORMAT_JSON) {
        put_json_name(report, name);
        put_json_value(value, report->out);
    } else if (report->format == SS_FORMAT_CSV) {
        add_to_csv(report, name, value);
    } else {
        add_to_page(report, name, value);
    }
    report->next_column++;
}

void ss_report_text(ss_report *report, const char *column, const char *text)
{
    add(report, column, (field){.text = text, .number = NAN});
}

void ss_report_number(ss_report *report, const char *column, double number)
{
    ss_report_fixed(report, column, number, FOUR_DIGITS);
}

void ss_report_fixed(ss_report *report, const char *column, double number, int decimals)
{
    add(report, column, (field){.number = number, .decimals = decimals});
}

void ss_report_label(ss_report *report, const char *column, const char *brief, const char *full,
                     double number)
{
    const char *text = ss_format_is_for_people(report->format) ? brief
                       : isnan(number)                         ? full
                                                               : NULL;
    add(report, column, (field){.text = text, .number = number});
}

static field item_of(const char *text)
{
    char *rest;
    double number = strtod(text, &rest);
    return (field){.text = *rest || !isfinite(number) ? text : NULL, .number = number};
}

void ss_report_list(ss_report *report, const char *column, const char *const *texts, int count)
{
    if (report->format != SS_FORMAT_JSON) {
        SS_SCRATCH(scratch);
        const char *joined = NULL;
        for (int i = 0; i < count; i++)
            joined = ss_joined(joined, "; ", texts[i], &scratch);
        ss_report_text(report, column, joined);
        return;
    }
    put_json_name(report, column);
    putc('[', report->out);
    for (int i = 0; i < count; i++) {
        fputs(i ? ", " : "", report->out);
        put_json_value(item_of(texts[i]), report->out);
    }
    putc(']', report->out);
    report->next_column++;
}

void ss_report_hide_if_empty(ss_report *report)
{
    if (ss_format_is_for_people(report->format))
        report->headings[report->next_column - 1].is_optional = true;
}

/* Only in a report of one page, which knows all that it holds. */
static void drop_empty_columns(ss_report *report)
{
    int shown = 0;
    for (size_t i = 0; i < report->kept_count; i++) {
        const heading *column = &report->headings[i % report->columns];
        if (!column->is_optional || column->has_content)
            report->kept[shown++] = report->kept[i];
    }
    report->kept_count = shown;
    shown = 0;
    for (const heading *h = report->headings; h < report->headings + report->columns; h++)
        if (!h->is_optional || h->has_content)
            report->headings[shown++] = *h;
    report->columns = shown;
}

static void put_aligned(const ss_report *report, int position, const char *text)
{
    const heading *column = &report->headings[position];
    bool latex = report->format == SS_FORMAT_LATEX, last = position == report->columns - 1;
    int gap = column->width - characters_in(text);
    fprintf(report->out, "%*s%s%*s%s", column->has_text ? 0 : gap, "", text,
            column->has_text && !last ? gap : 0, "",
            last ? (latex ? " \\\\\n" : "\n") : (latex ? " & " : "  "));
}

static void put_headings(const ss_report *report)
{
    bool latex = report->format == SS_FORMAT_LATEX;
    if (latex) {
        fputs("\\begin{tabular}{", report->out);
        for (int i = 0; i < report->columns; i++)
            putc(report->headings[i].has_text ? 'l' : 'r', report->out);
        fputs("}\n\\hline\n", report->out);
    }
    for (int i = 0; i < report->columns; i++)
        put_aligned(report, i, report->headings[i].name);
    fputs(latex ? "\\hline\n" : "", report->out);
}

static void put_page(ss_report *report)
{
    if (!report->has_started)
        put_headings(report);
    for (size_t first = 0; first < report->kept_count; first += report->columns)
        for (int i = 0; i < report->columns; i++)
            put_aligned(report, i, report->kept[first + i]);
    ss_arena_free(&report->page);
    report->kept_count = 0;
    report->has_started = true;
}

void ss_report_end_row(ss_report *report)
{
    if (report->format == SS_FORMAT_CSV && report->rows == 0) {
        putc('\n', report->out);
        for (int i = 0; i < report->columns; i++)
            put_csv_field(report->first_row[i], i, report->out);
    }
    if (!ss_format_is_for_people(report->format))
        putc_unlocked(report->format == SS_FORMAT_CSV ? '\n' : '}', report->out);
    else if (report->rows % PAGE_ROWS == PAGE_ROWS - 1)
        put_page(report);
    report->rows++;
    report->next_column = 0;
}

void ss_report_finish(ss_report *report)
{
    if (report->format == SS_FORMAT_JSON)
        fputs(report->rows ? "]\n" : "[]\n", report->out);
    if (!ss_format_is_for_people(report->format) || report->rows == 0)
        return;
    if (!report->has_started)
        drop_empty_columns(report);
    put_page(report);
    fputs(report->format == SS_FORMAT_LATEX ? "\\hline\n\\end{tabular}\n" : "", report->out);
}
