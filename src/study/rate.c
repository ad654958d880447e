#include "study/rate.h"

#include "study/settings.h"

#include <math.h>

static const double WIDE_INTERVAL = 0.5;

ss_series_view ss_series_view_of(const ss_series_list *list, const ss_series *series)
{
    SS_SCRATCH(scratch);
    ss_study *study = list->study;
    ss_setup *setups = SS_NEW(&scratch, ss_setup, series->count);
    ss_series_view view = {.study = study, .list = list, .series = series};
    bool has_theory = ss_series_are_against(list, "n");
    int started = 0;
    for (const ss_subset *s = series->subsets; s < series->subsets + series->count; s++) {
        ss_unit_counts counts = ss_study_counts(study, s->cells);
        if (s->trace_point == SS_AT_THE_END || s == series->subsets)
            ss_unit_counts_add(&view.counts, counts);
        has_theory &= !s->is_tuned; /* Each theorem is of a step that is given. */
        if (has_theory && counts.done > 0)
            setups[started++] = ss_study_setup(study, s->cells[0]);
    }
    view.is_dependent = has_theory && started > 0 && setups->is_dependent;
    if (has_theory && started > 1)
        view.regime = ss_regime_of(setups, started);
    return view;
}

ss_prediction ss_prediction_of(const ss_series_view *view, ss_query query)
{
    if (!ss_study_built_in(view->study, query.measure->name))
        return SS_NO_PREDICTION;
    bool is_expectation = ss_is_mean(query.statistic) && !ss_query_is_absolute(query);
    return ss_predict(&view->regime, query.measure->name, is_expectation);
}

static void collect_points(const ss_series_view *view, ss_query query, ss_rate *rate,
                           ss_arena *arena)
{
    const ss_series *series = view->series;
    const ss_series_list *list = view->list;
    double *floor = SS_NEW(arena, double, series->count);
    ss_estimate *y = SS_NEW(arena, ss_estimate, series->count);
    ss_notes *notes = SS_NEW(arena, ss_notes, series->count);
    for (int i = 0; i < series->count; i++) {
        ss_noted_estimate summary = ss_summary_of(view->study, &series->subsets[i], query, arena);
        y[i] = summary.estimate;
        floor[i] = summary.floor;
        notes[i] = summary.notes;
    }
    rate->curve = (ss_curve){series->count,   series->x,    y, floor, !list->grouping.joins_n,
                             list->log_power, list->has_min};
    rate->point_notes = notes;
}

/* A fit has the notes of the points in its range, and says why it passed over any other. */
static void tally_points(ss_rate *rate)
{
    const ss_curve *curve = &rate->curve;
    rate->range = (ss_interval){NAN, NAN};
    for (int i = 0; i < curve->count; i++) {
        bool is_in_range = i >= rate->fit.first && i <= rate->fit.last;
        bool has_logarithm = ss_curve_has_logarithm(curve, i);
        ss_note_if(&rate->notes, !has_logarithm, SS_NOTE_NO_LOGARITHM);
        if (has_logarithm && (is_in_range || !ss_curve_can_fit(curve, i)))
            ss_notes_add(&rate->notes, rate->point_notes[i]);
        bool counts =
            isnan(rate->fit.exponent) ? !isnan(curve->y[i].value) : ss_curve_can_fit(curve, i);
        if (is_in_range && counts) {
            rate->range = (ss_interval){fmin(rate->range.low, curve->x[i]), curve->x[i]};
            rate->units += curve->y[i].seeds;
            rate->points++;
        }
    }
}

static void add_notes_on_the_fit(const ss_series_view *view, ss_rate *rate)
{
    const ss_power_law *fit = &rate->fit;
    ss_notes *notes = &rate->notes;
    double width = fit->interval.high - fit->interval.low;
    ss_note_if(notes, rate->prediction.source && width > WIDE_INTERVAL, SS_NOTE_WIDE);
    ss_note_if(notes, view->counts.unfinished > 0, SS_NOTE_UNFINISHED);
    ss_note_if(notes, view->counts.diverged > 0, SS_NOTE_DIVERGED);
    ss_note_if(notes, !isnan(fit->exponent) && rate->points == 2, SS_NOTE_TWO_POINTS);
    ss_note_if(notes, fit->outcome == SS_FITTED_POORLY, SS_NOTE_POOR_FIT);
    ss_note_if(notes, fit->outcome == SS_FITTED_UNTESTED && rate->points > 2, SS_NOTE_OFF_LINE);
    ss_note_if(notes, fit->outcome == SS_FITTED_NEARLY, SS_NOTE_NEARLY);
    ss_note_if(notes, view->is_dependent, SS_NOTE_DEPENDENT);
    ss_note_if(notes, fit->met_floor, SS_NOTE_FLOOR);
    /* An exponent can have an interval where its points have none. */
    ss_notes_remove(notes, SS_NOTE_NO_SPREAD);
    if (!isnan(width)) {
        ss_notes_remove(notes, SS_NOTE_FEW_SEEDS);
        notes->more_seeds *= ss_notes_have(*notes, SS_NOTE_FEW_HITS);
    }
}

static const char *verdict_of(const ss_rate *rate)
{
    static const char *const verdicts[] = {
        [SS_SLOWER] = "slower", [SS_CONSISTENT] = "consistent", [SS_FASTER] = "faster"};
    const ss_power_law *fit = &rate->fit;
    if (fit->outcome == SS_TOO_FEW_POINTS)
        return "too few points";
    if (fit->outcome == SS_TOO_FEW_SEEDS)
        return "too few seeds";
    if (fit->outcome == SS_LOST_IN_FLOOR)
        return "cannot be told from 0";
    if (fit->outcome == SS_NO_POWER_LAW)
        return "no power law";
    if (ss_notes_have(rate->notes, SS_NOTE_LOCAL))
        return "uncertified";
    if (!rate->prediction.source)
        return "no prediction";
    if (isnan(fit->interval.low))
        return "no interval";
    double taken_out = rate->curve.log_power ? rate->curve.log_power * fit->log_slope : 0;
    ss_verdict verdict = ss_judge(rate->prediction, fit->interval.low - taken_out,
                                  fit->interval.high - taken_out, fit->log_slope);
    /* Errors fall faster once the sample has seen most rows, whatever the learner. */
    if (verdict == SS_FASTER && ss_notes_have(rate->notes, SS_NOTE_FINITE))
        return "finite population";
    return verdicts[verdict];
}

ss_rate ss_rate_of(const ss_series_view *view, ss_query query, ss_arena *arena)
{
    ss_rate rate = {.prediction = ss_prediction_of(view, query)};
    collect_points(view, query, &rate, arena);
    rate.fit = ss_power_law_fit(&rate.curve);
    tally_points(&rate);
    add_notes_on_the_fit(view, &rate);
    rate.verdict = verdict_of(&rate);
    return rate;
}
