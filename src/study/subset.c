#include "study/subset.h"

#include "base/cpu.h"
#include "measure/flags.h"

#include <math.h>
#include <string.h>

ss_subset ss_subset_of(int cell)
{
    return (ss_subset){{cell, cell}, .trace_point = SS_AT_THE_END};
}

/* Each seed's values from the cell of its half, as they are stored. */
static ss_draws gather(ss_study *study, const ss_subset *subset, const ss_variable *variable,
                       ss_arena *arena)
{
    bool is_traced = subset->trace_point != SS_AT_THE_END;
    variable = is_traced ? ss_study_trace_of(study, variable) : variable;
    if (!variable)
        return (ss_draws){0};
    int seeds = variable->extent == SS_PER_CELL ? 1 : study->grid->seed_count;
    int per_seed = is_traced ? 1 : study->result->lengths[variable->extent];
    double *values = ss_arena_alloc(arena, seeds, per_seed * sizeof(double));
    for (int half = 0; half < 2; half++) {
        int cell = subset->cells[half];
        ss_draws stored = ss_study_draws(study, cell == SS_NO_CELL ? NULL : variable, cell);
        size_t offset = is_traced ? subset->trace_point : 0;
        for (size_t s = 0; s < (size_t)seeds; s++)
            for (int i = 0; study->halves[s] == half && i < per_seed; i++)
                values[s * per_seed + i] =
                    stored.values ? stored.values[s * stored.per_seed + offset + i] : NAN;
    }
    return (ss_draws){values, seeds, per_seed};
}

/* Format 1 has no output_tolerance, and so does not say whether a plug-in solves. */
static bool has_inner_solve(ss_study *study, int cell)
{
    const ss_entry *entry = &study->grid->entries[ss_grid_place(study->grid, cell).entry];
    if (ss_entry_value(entry, "plugin"))
        return ss_draws_largest(ss_study_named_draws(study, "output_tolerance", cell)) != 0;
    return ss_name_is_among(entry->name, (const char *[]){"esp", "ppm", "gdmax", "sgdmax", NULL});
}

static bool rests_on_a_solve(ss_study *study, const ss_variable *measure, int cell)
{
    return measure->needs & SS_NEEDS_SOLVE ||
           (measure->needs & SS_NEEDS_OUTPUT && cell != SS_NO_CELL && has_inner_solve(study, cell));
}

static ss_note note_on_absence(const ss_variable *measure, unsigned flags)
{
    switch (ss_cause_of_absence(measure, flags)) {
    case SS_FLAG_OUTPUT_UNSOLVED:
        return SS_NOTE_OUTPUT_UNSOLVED;
    case SS_FLAG_OPTIMUM_UNSOLVED:
        return SS_NOTE_OPTIMUM_UNSOLVED;
    case SS_FLAG_ROUNDING:
        return SS_NOTE_ROUNDED;
    case SS_FLAG_REPLAY_DIVERGED:
        return SS_NOTE_REPLAY_DIVERGED;
    case SS_FLAG_UNCERTIFIABLE:
        return SS_NOTE_UNCERTIFIABLE;
    case SS_FLAG_NOT_MEASURED:
        return SS_NOTE_NOT_RECORDED;
    case SS_FLAG_UNDEFINED:
        /* A score may lack the rows to count, but any other measure may have overflowed. */
        return measure->kind == SS_SCORE ? SS_NOTE_UNDEFINED : SS_NOTE_NOT_FINITE;
    default:
        /* The units' flags do not cover the solves of a weak measure itself. */
        if (measure->extent == SS_PER_CELL)
            return SS_NOTE_OPTIMUM_UNSOLVED;
        return flags & SS_FLAG_UNCERTIFIABLE && ss_is_local(measure, flags) ? SS_NOTE_UNCERTIFIABLE
                                                                            : SS_NOTE_NOT_RECORDED;
    }
}

static bool is_new_since_format_1(const ss_variable *measure)
{
    const ss_variables table = *SS_FOR_THIS_CPU(ss_measure_table);
    int row = ss_find_variable(table, measure->name);
    return !ss_is_own(measure) && row >= 0 && table.items[row].is_new;
}

/* What a unit says of its own accuracy. */
typedef struct {
    double flags;     /* NaN if release 0.1.0 wrote it */
    double tolerance; /* 0 for a measure that rests on no solve */
} accuracy;

/* Returns the value, or NaN if it is not accurate. */
static double judge(const ss_variable *measure, double value, accuracy unit, ss_notes *notes)
{
    if (!isnan(unit.flags) && measure->kind != SS_BOOKKEEPING) {
        ss_note_if(notes, ss_is_local(measure, (unsigned)unit.flags) && !isnan(value),
                   SS_NOTE_LOCAL);
        if (isnan(value))
            ss_note_if(notes, true, note_on_absence(measure, (unsigned)unit.flags));
    } else if (isnan(value)) {
        ss_note_if(notes, true,
                   is_new_since_format_1(measure) ? SS_NOTE_NOT_RECORDED : SS_NOTE_UNDEFINED);
    } else if (!ss_is_accurate(value, unit.tolerance)) {
        ss_note_if(notes, true, SS_NOTE_INEXACT);
        return NAN;
    }
    return value;
}

static void judge_units(ss_study *study, const ss_subset *subset, const ss_variable *measure,
                        ss_reading *reading)
{
    SS_SCRATCH(scratch);
    ss_draws flags = gather(study, subset, study->flags, &scratch), tolerance = {0};
    bool is_solved[] = {rests_on_a_solve(study, measure, subset->cells[0]),
                        rests_on_a_solve(study, measure, subset->cells[1])};
    if (is_solved[0] || is_solved[1])
        tolerance = gather(study, subset, study->tolerance, &scratch);
    ss_draws draws = reading->draws;
    unsigned all_flags = 0;
    for (int s = 0; s < study->grid->seed_count; s++) {
        if (ss_study_status(study, subset->cells[study->halves[s]], s) != SS_DONE)
            continue;
        accuracy unit = {flags.values ? flags.values[s] : NAN,
                         tolerance.values ? tolerance.values[s] : 0};
        reading->resolution = fmax(reading->resolution, fmin(unit.tolerance, ss_allowed_error(0)));
        all_flags |= isnan(unit.flags) ? 0 : (unsigned)unit.flags;
        double *own = (double *)draws.values + (draws.seeds > 1 ? (size_t)s * draws.per_seed : 0);
        for (int i = 0; i < draws.per_seed; i++)
            if (measure->extent != SS_PER_CELL || !isnan(own[i]))
                own[i] = judge(measure, own[i], unit, &reading->notes);
    }
    if (measure->extent == SS_PER_CELL && isnan(*draws.values) &&
        !ss_notes_bar_a_value(reading->notes))
        judge(measure, NAN, (accuracy){all_flags, 0}, &reading->notes);
}

ss_reading ss_subset_read_with_gaps(ss_study *study, const ss_subset *subset,
                                    const ss_variable *measure, ss_arena *arena)
{
    ss_reading reading = {gather(study, subset, measure, arena), .notes = subset->notes};
    if (!reading.draws.values)
        return reading;
    ss_notes *notes = &reading.notes;
    ss_unit_counts counts = ss_study_counts(study, subset->cells);
    ss_note_if(notes, counts.unfinished > 0, SS_NOTE_UNFINISHED);
    ss_note_if(notes, counts.diverged > 0, SS_NOTE_DIVERGED);
    if (measure->extent == SS_PER_CELL && (study->seed_count < study->grid->seed_count ||
                                           study->result->weak_is_stale[subset->cells[0]]))
        ss_note_if(notes, true, SS_NOTE_WEAK_MISSING);
    else if (counts.done > 0)
        judge_units(study, subset, measure, &reading);
    return reading;
}

ss_reading ss_subset_read(ss_study *study, const ss_subset *subset, const ss_variable *measure,
                          ss_arena *arena)
{
    ss_reading reading = ss_subset_read_with_gaps(study, subset, measure, arena);
    bool is_barred = ss_notes_bar_a_value(reading.notes);
    for (size_t i = 0; is_barred && i < ss_draws_size(reading.draws); i++)
        ((double *)reading.draws.values)[i] = NAN;
    ss_note_if(&reading.notes, reading.draws.values && measure->kind == SS_STABILITY && !is_barred,
               SS_NOTE_SAMPLED);
    return reading;
}

ss_reading ss_subset_read_for_a_bound(ss_study *study, const ss_subset *subset,
                                      const ss_variable *measure, ss_arena *arena)
{
    ss_reading reading = ss_subset_read(study, subset, measure, arena);
    if (!reading.draws.values || measure != ss_study_built_in(study, "worst_stability"))
        return reading;
    SS_SCRATCH(scratch);
    ss_draws replays =
        gather(study, subset, ss_study_built_in(study, "argument_stability"), &scratch);
    double *worst = (double *)reading.draws.values;
    for (size_t i = 0; i < ss_draws_size(replays); i++)
        if (replays.values[i] > worst[i / replays.per_seed])
            worst[i / replays.per_seed] = replays.values[i];
    return reading;
}

double ss_subset_mean(ss_study *study, const ss_subset *subset, const char *name)
{
    SS_SCRATCH(scratch);
    const ss_variable *variable = ss_study_built_in(study, name);
    return ss_draws_mean(ss_subset_read(study, subset, variable, &scratch).draws);
}

/* An epoch is as many rows in batches as the sample has, which the key `epochs` counts too. */
static double epochs_in(const ss_study *study, int cell, double t)
{
    double batch = study->result->metadata[cell].batch;
    return batch > 0 ? t * batch / study->grid->n[ss_grid_place(study->grid, cell).n] : t;
}

double ss_subset_progress(ss_study *study, const ss_subset *subset, const char *unit)
{
    SS_SCRATCH(scratch);
    const char *count = strcmp(unit, "gradients") == 0 ? unit : "iterations";
    ss_draws counts = gather(study, subset, ss_study_built_in(study, count), &scratch);
    bool in_epochs = strcmp(unit, "epochs") == 0;
    double least = NAN, most = NAN;
    for (int s = 0; s < counts.seeds; s++) {
        double own = counts.values[s];
        own = in_epochs ? epochs_in(study, subset->cells[study->halves[s]], own) : own;
        least = fmin(least, own);
        most = fmax(most, own);
    }
    return most <= 1.01 * least ? most : NAN;
}
