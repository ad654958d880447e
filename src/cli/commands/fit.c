#include "cli/options/study.h"
#include "cli/report/grid.h"
#include "study/rate.h"

#include <math.h>
#include <string.h>

typedef struct {
    ss_report *report;
    ss_format format;
    bool any_statistic; /* none was named */
    ss_footnotes footnotes;
    bool any_predicted;
} printer;

static void put_record(ss_report *report, const ss_series_view *view, const ss_rate *rate,
                       ss_arena *arena)
{
    ss_report_text(report, "against", view->list->key);
    ss_report_number(report, "exponent", rate->fit.exponent);
    ss_report_number(report, "exponent_low", rate->fit.interval.low);
    ss_report_number(report, "exponent_high", rate->fit.interval.high);
    ss_report_number(report, "constant", rate->fit.constant);
    ss_report_number(report, "log_power", view->list->log_power);
    ss_report_number(report, "n_min", rate->range.low);
    ss_report_number(report, "n_max", rate->range.high);
    ss_report_number(report, "units", rate->units);
    ss_report_number(report, "unfinished", view->counts.unfinished);
    ss_report_number(report, "diverged", view->counts.diverged);
    ss_report_number(report, "predicted_exponent", rate->prediction.exponent);
    ss_report_number(report, "predicted_log_power", rate->prediction.log_power);
    ss_report_text(report, "predicted_by", rate->prediction.source);
    ss_report_text(report, "verdict", rate->verdict);
    ss_report_text(report, "notes", ss_notes_text(rate->notes, arena));
}

static const char *range_text(ss_interval range, ss_format format, ss_arena *arena)
{
    if (isnan(range.low))
        return NULL;
    int digits = range.low == floor(range.low) && range.high == floor(range.high) ? 16 : 3;
    return ss_arena_printf(arena, "%.*g%s%.*g", digits, range.low,
                           format == SS_FORMAT_LATEX ? " to " : "-", digits, range.high);
}

static void put_summary(printer *out, const ss_series_view *view, const ss_rate *rate,
                        ss_arena *arena)
{
    ss_report_fixed(out->report, "exponent", rate->fit.exponent, 3);
    ss_report_fixed(out->report, ss_margin_heading(out->format),
                    rate->fit.interval.high - rate->fit.exponent, 3);
    ss_report_text(out->report, view->list->key, range_text(rate->range, out->format, arena));
    ss_report_number(out->report, "theory", round(100 * rate->prediction.exponent) / 100);
    /* That there is no prediction goes without saying beside an empty `theory`. */
    const char *verdict = strcmp(rate->verdict, "no prediction") != 0 ? rate->verdict : NULL;
    ss_report_text(out->report, "verdict",
                   ss_with_footnotes(verdict, &out->footnotes, rate->notes, arena));
}

static bool is_main(ss_query query)
{
    static const char *const main[] = {"plain_error", "strong_risk", "argument_stability",
                                       "worst_stability", NULL};
    return ss_name_is_among(query.measure->name, main);
}

static void put_rate(printer *out, const ss_series_view *view, ss_query query)
{
    SS_SCRATCH(scratch);
    ss_rate rate = ss_rate_of(view, query, &scratch);
    ss_report_group(out->report, &view->list->grouping, view->series->group);
    ss_report_chosen(out->report, view->list, view->series->subsets, view->series->count);
    ss_report_text(out->report, "measure", query.measure->name);
    ss_report_text(out->report, out->format == SS_FORMAT_TABLE ? "stat" : "statistic",
                   query.statistic.name);
    if (ss_format_is_for_people(out->format))
        put_summary(out, view, &rate, &scratch);
    else
        put_record(out->report, view, &rate, &scratch);
    ss_report_end_row(out->report);
    out->any_predicted |= rate.prediction.source != NULL;
}

/* The short view has the main measures, and where theory is silent on those, what it speaks of. */
static void put_series(printer *out, const ss_series_view *view, ss_queries queries)
{
    bool is_short = false;
    for (int i = 0; queries.by_default && ss_format_is_for_people(out->format) && i < queries.count;
         i++)
        is_short |= is_main(queries.items[i]);
    bool main_predicted = false;
    for (int i = 0; i < queries.count; i++)
        if (!is_short || is_main(queries.items[i])) {
            put_rate(out, view, queries.items[i]);
            main_predicted = main_predicted || ss_prediction_of(view, queries.items[i]).source;
        }
    for (int i = 0; is_short && !main_predicted && i < queries.count; i++) {
        ss_query q = queries.items[i];
        if (out->any_statistic && ss_is_mean(q.statistic) && !ss_prediction_of(view, q).source)
            q.statistic = SS_SIGNED;
        if (!is_main(q) && ss_prediction_of(view, q).source)
            put_rate(out, view, q);
    }
}

static void put_footnotes(const printer *out, const ss_series_list *list)
{
    if (out->format == SS_FORMAT_TABLE)
        printf("\n+-: 95%% interval. theory: Table 1's exponent; verdicts allow for its log "
               "factor.\n");
    if (out->format == SS_FORMAT_TABLE && !out->any_predicted && ss_series_are_against(list, "n") &&
        !*list->tuning.keys)
        printf("No row of Table 1 covers these: each needs a known L, and its own measure, step "
               "and T.%s\n",
               ss_study_built_in(list->study, "saddle_variance")
                   ? ""
                   : "\nThose for low noise also need saddle_variance among the sweep's measures.");
    if (list->log_power != 0)
        printf("%sA log factor to the power %g is taken out of each exponent.\n",
               ss_footnote_prefix(out->format), list->log_power);
    ss_put_footnotes(&out->footnotes, out->format);
}

static bool fit(ss_study *study, const ss_arguments *arguments, ss_error *error)
{
    printer out = {.format = arguments->format,
                   .any_statistic = !ss_option_text(arguments, "statistic")};
    ss_query_use use = {.statistics = (const char *[]){"mean", "q95", NULL}};
    ss_queries queries;
    ss_series_list list = {.study = study};
    if (!ss_option_series(arguments, &list, error) ||
        !ss_option_queries(arguments, &list, use, &queries, error))
        return false;
    out.report = ss_report_new(stdout, out.format, study->arena);
    for (int i = 0; i < list.count; i++) {
        ss_series_view view = ss_series_view_of(&list, &list.items[i]);
        put_series(&out, &view, queries);
    }
    ss_report_finish(out.report);
    if (ss_format_is_for_people(out.format))
        put_footnotes(&out, &list);
    return true;
}

const ss_command ss_fit_command = {
    .name = "fit",
    .operands = "OUT.h5",
    .summary = "Fit rates in n, with confidence intervals, beside those of the theory",
    .details =
        "Fits statistic = constant * n^(-exponent), by default to the mean and the 95% quantile,\n"
        "over the widest range of large n that passes a lack-of-fit test.\n"
        "A table has the main measures; CSV and JSON have all of them.",
    .options = {ss_query_options, ss_fit_options, ss_result_options, ss_format_options},
    .study = fit,
};
