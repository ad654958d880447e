#include "study/summary.h"

#include "study/sampling_error.h"

#include <math.h>

enum { SEEDS_FOR_TESTS = 10 };
static const double HELD_SHARE = 0.1;

/* From this n on, as a share of the population's rows, a sample holds over a quarter of them. */
static const double LARGE_SAMPLE = 1.0 / 3;

/* A signed mean within this many standard errors of 0 would mostly be kept for being too large. */
static const double CLEAR_OF_ZERO = 3;

/* Tuned halves are not independent: both are lucky when they choose the same value. Among equally
 * good values that raises the variance by up to 36%, at three of them. */
static const double TUNING_WIDENS = 1.2;

static bool mostly_zero(ss_draws draws)
{
    int64_t lead = 0;
    for (size_t i = 0; i < ss_draws_size(draws); i++)
        lead += draws.values[i] == 0 ? 1 : isnan(draws.values[i]) ? 0 : -1;
    return lead > 0;
}

/* A projection on a simplex acts in every step. Format 1 does not say whether there is one, but
 * gives it a radius of 1. */
static bool may_have_simplex(const ss_metadata *metadata)
{
    if (!isnan(metadata->has_simplex))
        return metadata->has_simplex;
    return metadata->x_radius == 1 || metadata->y_radius == 1;
}

static bool is_held_by_a_radius(ss_study *study, const ss_subset *subset)
{
    return !may_have_simplex(&study->result->metadata[subset->cells[0]]) &&
           ss_subset_mean(study, subset, "projected_share") > HELD_SHARE;
}

static bool is_mostly_optimization_error(ss_study *study, const ss_subset *subset)
{
    SS_SCRATCH(scratch);
    const ss_variable *measure = ss_study_built_in(study, "strong_empirical_risk");
    ss_reading reading = ss_subset_read(study, subset, measure, &scratch);
    double gap = ss_draws_mean(reading.draws);
    return gap > reading.resolution && gap > ss_subset_mean(study, subset, "strong_risk") - gap;
}

/* A population of one row is a problem without noise, and stands for no other. */
static bool covers_the_population(const ss_study *study, int cell)
{
    double rows = study->result->metadata[cell].rows;
    return rows > 1 && study->grid->n[ss_grid_place(study->grid, cell).n] >= LARGE_SAMPLE * rows;
}

ss_reading ss_query_read(ss_study *study, const ss_subset *subset, ss_query query, ss_arena *arena)
{
    ss_reading reading = ss_subset_read(study, subset, query.measure, arena);
    ss_read_sampling_errors(study, subset, query, &reading, arena);
    if (ss_query_is_absolute(query))
        reading.draws = ss_draws_absolute(reading.draws, arena);
    return reading;
}

ss_notes ss_notes_on_values(ss_study *study, const ss_subset *subset, const ss_variable *measure,
                            const ss_reading *reading)
{
    ss_notes notes = reading->notes;
    if (isnan(ss_draws_largest(reading->draws)))
        return notes;
    ss_note_if(&notes, covers_the_population(study, subset->cells[0]), SS_NOTE_FINITE);
    ss_note_if(&notes, is_held_by_a_radius(study, subset), SS_NOTE_PROJECTED);
    ss_note_if(&notes, measure->kind != SS_SCORE && is_mostly_optimization_error(study, subset),
               SS_NOTE_OPTIMIZATION);
    ss_note_if(&notes, measure->extent == SS_PER_REPLAY && mostly_zero(reading->draws),
               SS_NOTE_ZERO_REPLAYS);
    return notes;
}

static void add_notes_on_the_interval(ss_noted_estimate *summary)
{
    const ss_estimate *y = &summary->estimate;
    ss_note_if(&summary->notes, y->support == SS_FEW_SEEDS, SS_NOTE_FEW_SEEDS);
    ss_note_if(&summary->notes, y->support == SS_BEYOND, SS_NOTE_BEYOND);
    ss_note_if(&summary->notes, y->support == SS_FEW_HITS, SS_NOTE_FEW_HITS);
    ss_note_if(&summary->notes, y->support == SS_NO_SPREAD, SS_NOTE_NO_SPREAD);
    ss_note_if(&summary->notes, y->seeds < SEEDS_FOR_TESTS, SS_NOTE_ROUGH);
    summary->notes.more_seeds = y->more_seeds;
}

/* Rounding may have left the value itself just outside. */
static void confine(ss_estimate *y, ss_interval range)
{
    if (y->interval.low < range.low)
        y->interval.low = fmin(range.low, y->value);
    if (y->interval.high > range.high)
        y->interval.high = fmax(range.high, y->value);
}

ss_interval ss_range_of(ss_query query, bool is_difference)
{
    double low = ss_query_is_absolute(query) ? 0 : ss_least_value(query.measure);
    double high = ss_greatest_value(query.measure);
    return is_difference ? (ss_interval){low - high, high - low} : (ss_interval){low, high};
}

static bool is_a_mean_score(ss_query query)
{
    return query.measure->kind == SS_SCORE && ss_is_mean(query.statistic);
}

/* A score that leaves 0 to 1, as R^2 or a percentage may, has no known range to cut intervals to.
 */
static ss_query without_a_false_range(ss_query query, ss_draws draws, ss_arena *arena)
{
    static const double ROUNDING = 1e-9;
    for (size_t i = 0; query.measure->kind == SS_SCORE && i < ss_draws_size(draws); i++)
        if (draws.values[i] < -ROUNDING || draws.values[i] > 1 + ROUNDING) {
            ss_variable *unbounded = ss_arena_copy(arena, query.measure, 1, sizeof *unbounded);
            unbounded->kind = SS_OWN;
            unbounded->is_signed = true;
            query.measure = unbounded;
        }
    return query;
}

static double bracket_end(ss_study *study, const ss_variable *measure, const char *end, int cell)
{
    SS_SCRATCH(scratch);
    const char *name = ss_arena_printf(&scratch, "%s_%s", measure->name, end);
    return ss_draws_largest(ss_study_named_draws(study, name, cell));
}

static ss_estimate estimate_of(ss_study *study, const ss_subset *subset, ss_query query,
                               ss_draws draws, ss_arena *arena)
{
    if (isnan(ss_draws_largest(draws)))
        return ss_estimate_absent();
    if (query.measure->extent != SS_PER_CELL)
        return ss_statistic_of(draws, query.statistic, study->resamples, arena);
    ss_interval bracket = {bracket_end(study, query.measure, "low", subset->cells[0]),
                           bracket_end(study, query.measure, "high", subset->cells[0])};
    return ss_estimate_bracketed(*draws.values, bracket,
                                 ss_study_counts(study, subset->cells).done);
}

ss_noted_estimate ss_summary_of(ss_study *study, const ss_subset *subset, ss_query query,
                                ss_arena *arena)
{
    SS_SCRATCH(scratch);
    ss_reading reading = ss_query_read(study, subset, query, &scratch);
    ss_noted_estimate summary = {estimate_of(study, subset, query, reading.draws, arena),
                                 ss_notes_on_values(study, subset, query.measure, &reading),
                                 reading.resolution};
    ss_estimate *y = &summary.estimate;
    if (isnan(y->value))
        return summary;
    query = without_a_false_range(query, reading.draws, &scratch);
    if (is_a_mean_score(query))
        ss_narrow_to_a_share(y);
    *y = ss_with_sampling_error(*y, query.statistic, &reading, NULL, arena);
    if (subset->is_tuned)
        *y = ss_estimate_widened(*y, TUNING_WIDENS, arena);
    /* More seeds are no help to a mean that is only the error of its solves. */
    if (y->support == SS_FEW_HITS && fabs(y->value) <= reading.resolution)
        ss_estimate_withhold(y, SS_NO_SPREAD, 0);
    confine(y, ss_range_of(query, false));
    bool is_noisy = ss_query_may_be_negative(query) || query.measure->extent == SS_PER_CELL;
    summary.floor = fmax(summary.floor, (is_noisy ? CLEAR_OF_ZERO : 1) * y->error);
    add_notes_on_the_interval(&summary);
    return summary;
}

ss_noted_estimate ss_summary_of_difference(ss_study *study, const ss_subset *subset,
                                           const ss_subset *other, ss_query query, ss_arena *arena)
{
    if (!other || other == subset)
        return (ss_noted_estimate){.estimate = ss_estimate_absent()};
    ss_reading first = ss_query_read(study, subset, query, arena);
    ss_reading second = ss_query_read(study, other, query, arena);
    ss_noted_estimate summary = {.notes = first.notes};
    ss_notes_add(&summary.notes, second.notes);
    ss_note_if(&summary.notes, covers_the_population(study, subset->cells[0]), SS_NOTE_FINITE);
    ss_estimate *y = &summary.estimate;
    if (query.measure->extent == SS_PER_CELL) {
        ss_estimate both[] = {estimate_of(study, subset, query, first.draws, arena),
                              estimate_of(study, other, query, second.draws, arena)};
        *y = ss_estimate_less(both, false);
    } else {
        *y = ss_statistic_difference(first.draws, second.draws, query.statistic, study->resamples,
                                     arena);
    }
    if (isnan(y->value))
        return summary;
    query = without_a_false_range(query, first.draws, arena);
    query = without_a_false_range(query, second.draws, arena);
    if (is_a_mean_score(query))
        ss_limit_the_stretch(y);
    *y = ss_with_sampling_error(*y, query.statistic, &first, &second, arena);
    if (subset->is_tuned || other->is_tuned)
        *y = ss_estimate_widened(*y, TUNING_WIDENS, arena);
    confine(y, ss_range_of(query, true));
    add_notes_on_the_interval(&summary);
    return summary;
}
