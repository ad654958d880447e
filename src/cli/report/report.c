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
    const char *name;
    bool has_text; /* so it is aligned to the left */
    bool is_optional, has_content;
    int width;
} heading;

struct ss_report {
    FILE *out;
    ss_format format;
    ss_arena *arena;
    heading *headings;
    int columns, next_column;
    size_t rows;
    ss_arena page; /* holds the rows that wait to be aligned; CSV's first waits for the header */
    field *kept;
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

static void keep(ss_report *report, field value)
{
    heading *column = &report->headings[report->next_column];
    if (value.text) {
        value.text = ss_arena_copy(&report->page, value.text, strlen(value.text) + 1, 1);
        column->has_text |= isnan(value.number);
    }
    column->has_content |= value.text || fabs(value.number) > 0;
    SS_APPEND(&report->page, report->kept, report->kept_count, value);
}

static void add(ss_report *report, const char *name, field value)
{
    if (report->format == SS_FORMAT_JSON) {
        put_json_name(report, name);
        put_json_value(value, report->out);
        report->next_column++;
        return;
    }
    if (report->rows == 0) {
        report->headings =
            ss_arena_grow(report->arena, report->headings, report->columns, sizeof(heading));
        report->headings[report->columns++].name = ss_arena_printf(report->arena, "%s", name);
    }
    if (report->format == SS_FORMAT_CSV && report->rows > 0)
        put_csv_field(value, report->next_column, report->out);
    else
        keep(report, value);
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
        const char *joined = count ? texts[0] : NULL;
        for (int i = 1; i < count; i++)
            joined = ss_arena_printf(&scratch, "%s; %s", joined, texts[i]);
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

static void start_csv(const ss_report *report)
{
    for (int i = 0; i < report->columns; i++)
        put_csv_field((field){.text = report->headings[i].name}, i, report->out);
    putc('\n', report->out);
    for (int i = 0; i < report->columns; i++)
        put_csv_field(report->kept[i], i, report->out);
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

static void put_latex_number(const char *text, FILE *out)
{
    const char *exponent = strchr(text, 'e');
    if (strstr(text, "inf"))
        fprintf(out, "$%s\\infty$", *text == '-' ? "-" : "");
    else if (exponent)
        fprintf(out, "$%.*s \\times 10^{%ld}$", (int)(exponent - text), text,
                strtol(exponent + 1, NULL, 10));
    else
        fprintf(out, "$%s$", text);
}

static void put_for_people(field value, bool latex, FILE *out)
{
    if (value.text) {
        (latex ? ss_put_latex : ss_put_terminal)(value.text, out);
    } else if (isnan(value.number)) {
        fputs(latex ? "--" : "-", out);
    } else {
        char number[NUMBER_BYTES];
        round_for_people(value, number);
        (latex ? put_latex_number : ss_put_terminal)(number, out);
    }
}

/* Every field as people will see it, the header first, each ended by a NUL. The caller frees it. */
static char *render(const ss_report *report, bool latex)
{
    char *texts = NULL;
    size_t size;
    FILE *memory = open_memstream(&texts, &size);
    for (size_t i = 0, columns = report->columns; i < columns + report->kept_count; i++) {
        put_for_people(i < columns ? (field){.text = report->headings[i].name}
                                   : report->kept[i - columns],
                       latex, memory);
        putc_unlocked('\0', memory);
    }
    fclose(memory);
    return texts;
}

static int characters_in(const char *utf8)
{
    int count = 0;
    for (; *utf8; utf8++)
        count += (*utf8 & 0xc0) != 0x80;
    return count;
}

static void measure_columns(ss_report *report, const char *text)
{
    for (size_t i = 0; i < report->columns + report->kept_count; i++, text += strlen(text) + 1) {
        heading *column = &report->headings[i % report->columns];
        if (characters_in(text) > column->width)
            column->width = characters_in(text);
    }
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

/* Returns the text of the next row. */
static const char *put_aligned_row(const ss_report *report, const char *text, bool latex)
{
    for (int i = 0; i < report->columns; i++, text += strlen(text) + 1) {
        const heading *column = &report->headings[i];
        bool last = i == report->columns - 1;
        int gap = column->width - characters_in(text);
        fprintf(report->out, "%*s%s%*s%s", column->has_text ? 0 : gap, "", text,
                column->has_text && !last ? gap : 0, "",
                last ? (latex ? " \\\\\n" : "\n") : (latex ? " & " : "  "));
    }
    return text;
}

static void put_headings(const ss_report *report, const char *text, bool latex)
{
    if (latex) {
        fputs("\\begin{tabular}{", report->out);
        for (int i = 0; i < report->columns; i++)
            putc(report->headings[i].has_text ? 'l' : 'r', report->out);
        fputs("}\n\\hline\n", report->out);
    }
    put_aligned_row(report, text, latex);
    fputs(latex ? "\\hline\n" : "", report->out);
}

/* Columns only widen from one page to the next. */
static void put_page(ss_report *report)
{
    bool latex = report->format == SS_FORMAT_LATEX;
    char *texts = render(report, latex);
    measure_columns(report, texts);
    if (!report->has_started)
        put_headings(report, texts, latex);
    const char *text = texts;
    for (int i = 0; i < report->columns; i++)
        text += strlen(text) + 1;
    for (size_t i = 0; i < report->kept_count; i += report->columns)
        text = put_aligned_row(report, text, latex);
    free(texts);
    ss_arena_free(&report->page);
    report->kept_count = 0;
    report->has_started = true;
}

void ss_report_end_row(ss_report *report)
{
    if (report->format == SS_FORMAT_CSV && report->rows == 0) {
        start_csv(report);
        ss_arena_free(&report->page);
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
