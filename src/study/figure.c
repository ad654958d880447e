#include "study/figure.h"

#include "study/settings.h"
#include "theory/guarantee.h"

#include <math.h>
#include <string.h>

static const double BAND_LOW = 0.05, BAND_HIGH = 0.95;

/* For the i-th subset of the series. */
static ss_figure_row *add_row(ss_figure *figure, const ss_series_view *view, int i,
                              ss_figure_row row)
{
    row.series = view->series;
    row.subset = view->series->subsets[i];
    row.x = view->series->x[i];
    SS_APPEND(view->study->arena, figure->rows, figure->row_count, row);
    return &figure->rows[figure->row_count - 1];
}

/* A signed error's band would reach across 0, far beyond the size of its mean. */
static ss_interval band_of(ss_study *study, const ss_subset *subset, ss_query query)
{
    SS_SCRATCH(scratch);
    ss_draws draws = ss_query_read(study, subset, query, &scratch).draws;
    if (strcmp(query.statistic.name, SS_SIGNED.name) == 0 || draws.seeds < 2)
        return (ss_interval){NAN, NAN};
    ss_sorted sorted = ss_draws_sorted(draws, &scratch);
    return (ss_interval){ss_quantile(sorted, BAND_LOW), ss_quantile(sorted, BAND_HIGH)};
}

static double power_law(double x, double exponent, double log_power)
{
    return pow(log(x), log_power) * pow(x, -exponent);
}

/* A prediction has no constant, so its line starts a little above the fit. */
static double predicted_at(const ss_rate *rate, double x)
{
    ss_prediction p = rate->prediction;
    double from = fmax(rate->range.low, 2);
    return 2 * rate->fit.constant * power_law(from, rate->fit.exponent, rate->curve.log_power) *
           power_law(x, p.exponent, p.log_power) / power_law(from, p.exponent, p.log_power);
}

static void add_rate(ss_figure *figure, const ss_series_view *view)
{
    SS_SCRATCH(scratch);
    ss_rate rate = ss_rate_of(view, figure->query, &scratch);
    /* The slope of a negative value is that of its size, which only an error is drawn as. */
    ss_kind kind = figure->query.measure->kind;
    bool has_slope =
        kind == SS_ERROR || (kind != SS_SCORE && !(rate.curve.y[rate.fit.last].value < 0));
    /* Neither are the last two points of a curve that bends a power law, nor one seed's scatter. */
    bool is_tested = rate.points > 2 && rate.fit.outcome != SS_FITTED_UNTESTED;
    bool is_law = has_slope && (is_tested || rate.curve.count == 2);
    double exponent = is_law ? rate.fit.exponent : NAN;
    for (int i = 0; i < rate.curve.count; i++) {
        const ss_estimate *y = &rate.curve.y[i];
        double x = rate.curve.x[i];
        bool is_fitted = !isnan(exponent) && i >= rate.fit.first && i <= rate.fit.last;
        double fit = rate.fit.constant * power_law(x, exponent, rate.curve.log_power);
        ss_interval band = band_of(view->study, &view->series->subsets[i], figure->query);
        ss_figure_row row = {.numbers = {y->value, y->interval.low, y->interval.high, band.low,
                                         band.high, is_fitted ? fit : NAN, exponent,
                                         is_fitted ? predicted_at(&rate, x) : NAN,
                                         rate.prediction.exponent, rate.prediction.log_power},
                             .notes = rate.point_notes[i]};
        if (is_law || (has_slope && isnan(rate.fit.exponent)))
            ss_notes_add(&row.notes, ss_notes_on_a_fit(rate.notes));
        add_row(figure, view, i, row);
    }
}

static void add_scaled(ss_figure *figure, const ss_series_view *view)
{
    for (int i = 0; i < view->series->count; i++) {
        SS_SCRATCH(scratch);
        ss_noted_estimate s =
            ss_summary_of(view->study, &view->series->subsets[i], figure->query, &scratch);
        double n = view->series->x[i];
        ss_estimate y = s.estimate;
        add_row(figure, view, i,
                (ss_figure_row){.numbers = {n * y.value, n * y.interval.low, n * y.interval.high},
                                .notes = s.notes});
    }
}

/* After tuning, the larger of the two halves' bounds. */
static double stability_bound(ss_study *study, const ss_subset *subset)
{
    double bounds[2];
    for (int half = 0; half < 2; half++) {
        ss_setup setup = ss_study_setup(study, subset->cells[half]);
        bounds[half] = ss_stability_bound(&setup, 1 - BAND_HIGH).value;
    }
    return isnan(bounds[0] + bounds[1]) ? NAN : fmax(bounds[0], bounds[1]);
}

static void add_bound(ss_figure *figure, const ss_series_view *view)
{
    const ss_variable *worst = ss_study_built_in(view->study, "worst_stability");
    figure->shown = worst ? worst : figure->shown;
    for (int i = 0; i < view->series->count && !view->list->is_traced; i++) {
        SS_SCRATCH(scratch);
        const ss_subset *subset = &view->series->subsets[i];
        ss_noted_estimate s =
            ss_summary_of(view->study, subset, (ss_query){figure->shown, SS_MAX}, &scratch);
        double largest = ss_draws_largest(
            ss_subset_read_for_a_bound(view->study, subset, figure->shown, &scratch).draws);
        add_row(figure, view, i,
                (ss_figure_row){.numbers = {largest, stability_bound(view->study, subset)},
                                .notes = s.notes});
    }
}

/* The position of the largest n that has a done unit, or -1. */
static int last_started(const ss_series_view *view)
{
    int i = view->series->count - 1;
    while (i >= 0 && ss_study_counts(view->study, view->series->subsets[i].cells).done == 0)
        i--;
    return i;
}

static void add_trace(ss_figure *figure, const ss_series_view *view)
{
    ss_study *study = view->study;
    int i = last_started(view);
    if (i < 0 || !ss_study_trace_of(study, figure->query.measure))
        return;
    ss_subset at = view->series->subsets[i];
    if (study->result->metadata[at.cells[0]].iterations == 1)
        return;
    for (at.trace_point = 0; at.trace_point < study->result->lengths[SS_PER_POINT];
         at.trace_point++) {
        SS_SCRATCH(scratch);
        double t = ss_subset_progress(study, &at, "t");
        if (isnan(t))
            continue;
        ss_noted_estimate s = ss_summary_of(study, &at, figure->query, &scratch);
        ss_interval band = band_of(study, &at, figure->query), interval = s.estimate.interval;
        ss_figure_row row = {
            .numbers = {s.estimate.value, interval.low, interval.high, band.low, band.high, t},
            .notes = s.notes};
        add_row(figure, view, i, row)->subset = at;
    }
}

/* Out to the quantile that has one seed beyond it. */
static void add_tail(ss_figure *figure, const ss_series_view *view)
{
    int i = last_started(view);
    if (i < 0)
        return;
    SS_SCRATCH(scratch);
    const ss_subset *subset = &view->series->subsets[i];
    ss_reading reading = ss_query_read(view->study, subset, figure->query, &scratch);
    ss_notes notes = ss_notes_on_values(view->study, subset, figure->query.measure, &reading);
    ss_sorted sorted = ss_draws_sorted(reading.draws, &scratch);
    int seeds = ss_study_counts(view->study, subset->cells).done;
    for (int halves = 1; halves / 2.0 <= log(seeds); halves++) {
        double quantile = ss_quantile(sorted, 1 - exp(-halves / 2.0));
        add_row(figure, view, i,
                (ss_figure_row){.numbers = {quantile, view->series->x[i] * quantile, halves / 2.0},
                                .notes = notes});
    }
}

static bool may_fall_with_n(const ss_variable *measure)
{
    return measure->kind != SS_SCORE;
}

static bool has_a_tail(const ss_variable *measure)
{
    return measure->kind != SS_SCORE && measure->extent != SS_PER_CELL;
}

static bool is_bounded_by_b(const ss_variable *measure)
{
    return ss_name_is_among(measure->name,
                            (const char *[]){"argument_stability", "worst_stability", NULL});
}

const ss_figure_kind ss_figure_kinds[] = {
    {"rate",
     {"value", "low", "high", "q05", "q95", "fit", "exponent", "predicted", "predicted_exponent",
      "predicted_log_power"},
     add_rate,
     .takes_statistic = true,
     .takes_curves = true},
    {"scaled",
     {"value", "low", "high"},
     add_scaled,
     may_fall_with_n,
     .only_against_n = true,
     .takes_statistic = true,
     .takes_curves = true,
     .is_times_n = true,
     .measures = {"plain_error"}},
    {"bound",
     {"largest", "bound"},
     add_bound,
     is_bounded_by_b,
     .takes_curves = true,
     .measures = {"argument_stability", "worst_stability"}},
    {"trace",
     {"value", "low", "high", "q05", "q95", "iteration"},
     add_trace,
     .only_against_n = true,
     .takes_statistic = true,
     .takes_curves = true},
    {"tail",
     {"quantile", "n_times_quantile", "log_1_over_delta"},
     add_tail,
     has_a_tail,
     .only_against_n = true,
     .measures = {"plain_error"}},
};
