#include "measure/lanes/record.h"

#include "base/clock.h"
#include "base/lanes/vectors.h"
#include "measure/flags.h"
#include "measure/lanes/own.h"

/* One point of the runs of the units in the lanes. */
typedef struct {
    ss_terms *terms;
    const ss_cell *cell;
    ss_variables variables;
    ss_destination to;
    ss_mask diverged;
    ss_own_measures *own;
    unsigned flags[SS_WIDTH];
    double clock; /* when the last measure ended */
} recorder;

/* The column of a variable's trace, or -1. Traces are in the order of their variables. */
static int trace_column(const recorder *r, int column)
{
    const char *name = r->variables.items[column].name;
    for (int i = column; r->cell->recording.trace_points > 0 && i < r->variables.count; i++)
        if (r->variables.items[i].traced && strcmp(r->variables.items[i].traced->name, name) == 0)
            return i;
    return -1;
}

static double *place(const recorder *r, int column, int unit)
{
    return ss_results_values(r->to.results, column, r->to.first_unit + unit);
}

/* A later point overwrites what an earlier one has left in a variable, so the last one's stays. */
static void add_to_trace(const recorder *r, int column)
{
    const int trace = trace_column(r, column), length = (int)r->to.results->columns[column].length;
    for (int unit = 0; trace >= 0 && unit < r->terms->context.lanes; unit++) {
        double sum = 0;
        for (int k = 0; k < length; k++)
            sum += place(r, column, unit)[k];
        place(r, trace, unit)[r->to.point] = sum / length;
    }
}

static unsigned cause_of_error(const ss_bounded *number, int lane)
{
    const double output = number->from_output[lane], optimum = number->from_optimum[lane];
    if (number->from_rounding[lane] >= output + optimum)
        return SS_FLAG_ROUNDING;
    return optimum <= output ? SS_FLAG_OUTPUT_UNSOLVED : SS_FLAG_OPTIMUM_UNSOLVED;
}

/* The number in one lane, or NaN with a flag on its unit. */
static double screen(recorder *r, const ss_variable *measure, const ss_bounded *number, int lane,
                     int unit)
{
    const double value = number->value[lane], error = ss_error_of(*number)[lane];
    if (r->diverged[unit])
        return NAN;
    if (number->local && !measure->is_named) {
        r->flags[unit] |= SS_FLAG_UNCERTIFIABLE;
        return NAN;
    }
    if (!isfinite(value)) {
        r->flags[unit] |=
            measure->needs & SS_NEEDS_SEARCH ? SS_FLAG_REPLAY_DIVERGED : SS_FLAG_UNDEFINED;
        return NAN;
    }
    r->flags[unit] |= ss_local_flags(number->local);
    if (measure->kind != SS_MOMENT)
        r->terms->tolerance[unit] =
            fmax(r->terms->tolerance[unit], number->local ? INFINITY : error);
    r->terms->is_estimate[unit] |= number->is_estimate[lane];
    if (ss_is_accurate(value, error))
        return value;
    r->flags[unit] |= cause_of_error(number, lane);
    return NAN;
}

static void charge_time(recorder *r, int column)
{
    const double now = ss_wall_seconds();
    r->to.seconds[column] += now - r->clock;
    r->clock = now;
}

static ss_lanes sampling_error(const recorder *r, const ss_variable *measure, ss_lanes value)
{
    if (!r->terms->folds)
        return ss_all(0.0);
    if (!measure->compute)
        return ss_sampling_error(value, ss_own_measure(r->own, measure, true));
    ss_terms perturbed = ss_perturbed_terms(r->terms);
    return measure->compute(&perturbed).value - value;
}

/* Of a measure that has been recorded. It is absent where that is. */
static void record_sampling_error(const recorder *r, int column)
{
    const ss_variable *measure = &r->variables.items[column];
    const int own_column = ss_find_sampling_error(r->variables, measure);
    ss_lanes value = ss_all((double)NAN);
    for (int unit = 0; unit < r->terms->context.lanes; unit++)
        value[unit] = *place(r, column, unit);
    const ss_mask has_value = ss_is_finite(value);
    const ss_lanes error = ss_any(has_value) ? sampling_error(r, measure, value) : value;
    for (int unit = 0; unit < r->terms->context.lanes; unit++)
        *place(r, own_column, unit) = has_value[unit] ? error[unit] : NAN;
}

static void record_measure(recorder *r, int column)
{
    const ss_variable *measure = &r->variables.items[column];
    const unsigned uncertifiable =
        measure->needs & SS_NEEDS_SOLVE & ~ss_certifiable_needs(&r->cell->instance);
    const ss_bounded number =
        uncertifiable && !measure->is_named ? (ss_bounded){.local = uncertifiable}
        : measure->compute                  ? measure->compute(r->terms)
                                            : ss_exactly(ss_own_measure(r->own, measure, false));
    for (int unit = 0; unit < r->terms->context.lanes; unit++)
        *place(r, column, unit) = screen(r, measure, &number, unit, unit);
    if (r->cell->recording.has_sampling_errors && measure->needs & SS_NEEDS_POPULATION)
        record_sampling_error(r, column);
    charge_time(r, column);
}

/* Of the pairs of outputs that are loaded. */
static void record_stability(recorder *r, int column, int first, int count)
{
    const ss_variable *measure = &r->variables.items[column];
    const ss_bounded number = measure->compute(r->terms);
    const int replays = r->cell->recording.replays;
    for (int lane = 0; lane < count; lane++) {
        const int unit = (first + lane) / replays;
        const bool diverged = isnan(r->terms->other[0][lane]);
        r->flags[unit] |= diverged ? SS_FLAG_REPLAY_DIVERGED : 0;
        place(r, column, unit)[(first + lane) % replays] =
            diverged ? NAN : screen(r, measure, &number, lane, unit);
    }
    charge_time(r, column);
}

static bool is_last(const recorder *r)
{
    return r->terms->outputs->updates == r->cell->method.iterations;
}

static bool is_interrupted(const recorder *r)
{
    return r->terms->context.interrupt->stopped;
}

static void record_stabilities(recorder *r)
{
    const int pairs = r->terms->context.lanes * r->cell->recording.replays;
    for (int first = 0; first < pairs && !is_interrupted(r); first += SS_WIDTH) {
        const int count = pairs - first < SS_WIDTH ? pairs - first : SS_WIDTH;
        ss_terms_load_replays(r->terms, first, count);
        for (int column = 0; column < r->variables.count; column++)
            if (r->variables.items[column].extent == SS_PER_REPLAY)
                record_stability(r, column, first, count);
    }
}

static void note_inner_solves(recorder *r)
{
    ss_terms *t = r->terms;
    for (int unit = 0; unit < t->context.lanes; unit++) {
        const ss_run_totals *totals = t->outputs[unit].totals;
        r->flags[unit] |= totals->is_local ? SS_FLAG_LOCAL_OUTPUT : 0;
        t->tolerance[unit] =
            fmax(t->tolerance[unit], totals->is_local ? INFINITY : totals->tolerance);
        t->flags[unit] = r->flags[unit];
        for (int k = 0; k <= r->cell->recording.replays; k++)
            t->is_estimate[unit] |= -totals[k].is_estimate;
    }
}

/* A diverged unit keeps only the number of its updates. */
static void record_bookkeeping(const recorder *r, int column)
{
    const ss_variable *variable = &r->variables.items[column];
    const ss_lanes values = variable->compute(r->terms).value;
    const bool outlasts = ss_any(r->diverged) && strcmp(variable->name, "iterations") == 0;
    for (int unit = 0; unit < r->terms->context.lanes; unit++)
        *place(r, column, unit) = r->diverged[unit] && !outlasts ? NAN : values[unit];
}

static void record_solution(const recorder *r, int column)
{
    const int start = r->variables.items[column].extent == SS_PER_Y ? r->cell->instance.x_size : 0;
    for (int unit = 0; unit < r->terms->context.lanes; unit++)
        if (!r->diverged[unit])
            memcpy(place(r, column, unit), r->terms->outputs[unit].points + start,
                   r->to.results->columns[column].length * sizeof(double));
}

static void finish_point(recorder *r)
{
    note_inner_solves(r);
    for (int column = 0; column < r->variables.count; column++) {
        const ss_variable *v = &r->variables.items[column];
        if (v->extent == SS_PER_UNIT && v->kind == SS_BOOKKEEPING && v->compute)
            record_bookkeeping(r, column);
        if (v->extent == SS_PER_UNIT || v->extent == SS_PER_REPLAY)
            add_to_trace(r, column);
        if (is_last(r) && ss_is_output(v))
            record_solution(r, column);
    }
    for (int unit = 0; unit < r->terms->context.lanes; unit++)
        ss_results_statuses(r->to.results)[r->to.first_unit + unit] =
            (int8_t)(r->diverged[unit] ? SS_DIVERGED : SS_DONE);
}

void ss_record_measures(ss_terms *terms, const ss_outputs *outputs, ss_destination to)
{
    recorder r = {terms, terms->cell, *terms->cell->variables, to, .clock = ss_wall_seconds()};
    SS_SCRATCH(scratch);
    ss_terms_load(terms, outputs);
    r.diverged = ~ss_is_finite(ss_at_output(terms, SS_SAMPLE)->mean.value);
    r.own = ss_own_measures_new(terms, r.diverged, &scratch);
    for (int column = 0; column < r.variables.count && !is_interrupted(&r); column++) {
        const ss_variable *v = &r.variables.items[column];
        if (v->extent == SS_PER_UNIT && v->kind != SS_BOOKKEEPING &&
            (!v->is_not_traced || is_last(&r)))
            record_measure(&r, column);
    }
    record_stabilities(&r);
    if (!is_interrupted(&r))
        finish_point(&r);
}
