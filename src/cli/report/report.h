/* Prints rows in the format that --format names. Every row has the same columns in the same order:
 *
 *     ss_report *report = ss_report_new(stdout, format, arena);
 *     for (...) {
 *         ss_report_text(report, "algorithm", label);
 *         ss_report_number(report, "mean", mean);
 *         ss_report_end_row(report);
 *     }
 *     ss_report_finish(report);
 *
 * CSV and JSON are written row by row, with numbers that read back to the bit. A table and LaTeX
 * are kept some thousands of rows at a time, to align them, and their numbers are rounded for
 * people. */
#ifndef SS_CLI_REPORT_REPORT_H
#define SS_CLI_REPORT_REPORT_H

#include "cli/command.h"

#include <stdio.h>

static inline bool ss_format_is_for_people(ss_format format)
{
    return format == SS_FORMAT_TABLE || format == SS_FORMAT_LATEX;
}

/* The heading, for people, of half the width of a 95% interval. */
static inline const char *ss_margin_heading(ss_format format)
{
    return format == SS_FORMAT_LATEX ? "95% margin" : "+-";
}

/* What a line of text after the rows starts with. */
static inline const char *ss_footnote_prefix(ss_format format)
{
    return format == SS_FORMAT_LATEX ? "% " : "";
}

typedef struct ss_report ss_report;

ss_report *ss_report_new(FILE *out, ss_format format, ss_arena *arena);
ss_format ss_report_format(const ss_report *report);

/* Any text is safe here. NULL is a missing value. */
void ss_report_text(ss_report *report, const char *column, const char *text);

/* NaN is a missing value. People see a whole number in full, and any other to four digits. */
void ss_report_number(ss_report *report, const char *column, double number);

/* The same, but people see this many decimals. */
void ss_report_fixed(ss_report *report, const char *column, double number, int decimals);

/* People see the brief text, and programs the full one or, if it is not NaN, the number. */
void ss_report_label(ss_report *report, const char *column, const char *brief, const char *full,
                     double number);

/* An array in JSON, where a text that is a number stays one. Elsewhere one text, with semicolons.
 */
void ss_report_list(ss_report *report, const char *column, const char *const *texts, int count);

/* People do not see the last column added if it has nothing but 0 and missing values. */
void ss_report_hide_if_empty(ss_report *report);

void ss_report_end_row(ss_report *report);
void ss_report_finish(ss_report *report);

#endif
