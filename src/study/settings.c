#include "study/settings.h"

#include <math.h>
#include <string.h>

void ss_study_symbols(const ss_study *study, int cell, double symbols[SS_SYMBOLS])
{
    const ss_metadata *metadata = &study->result->metadata[cell];
    symbols[SS_SYMBOL_N] = study->grid->n[ss_grid_place(study->grid, cell).n];
    symbols[SS_SYMBOL_DIM] = metadata->dim;
    symbols[SS_SYMBOL_MU] = metadata->constants.mu;
    symbols[SS_SYMBOL_BETA] = metadata->smoothness;
    symbols[SS_SYMBOL_L] = metadata->constants.L;
    symbols[SS_SYMBOL_H_X] = symbols[SS_SYMBOL_H_Y] = NAN; /* The file has the steps themselves. */
    symbols[SS_SYMBOL_ITERATIONS] = metadata->iterations;
    symbols[SS_SYMBOL_UPDATE] = 1;
}

/* A formula in the symbols of a cell, at t = 1. NaN if the text is none. */
static double value_of(const ss_study *study, int cell, const char *text)
{
    SS_SCRATCH(scratch);
    ss_error ignored;
    double symbols[SS_SYMBOLS];
    ss_study_symbols(study, cell, symbols);
    const ss_formula *formula = ss_formula_parse(text, SS_SYMBOL_UPDATE, &scratch, &ignored);
    return formula ? ss_formula_value(formula, symbols) : NAN;
}

static double number_of(const ss_study *study, int cell, const ss_choice *value)
{
    return isnan(value->number) ? value_of(study, cell, value->text) : value->number;
}

double ss_study_number(const ss_study *study, int cell, const char *key)
{
    if (strcmp(key, "n") == 0)
        return study->grid->n[ss_grid_place(study->grid, cell).n];
    const ss_choice *value = ss_value_in_cell(study->grid, cell, key);
    if (!value)
        return NAN;
    if (strcmp(key, "iterations") == 0)
        return study->result->metadata[cell].iterations;
    return number_of(study, cell, value);
}

/* The entry's formula is not what ran where mu <= 0 replaced a default, so what is stored wins. */
static ss_step_schedule schedule_of(const ss_study *study, int cell, const ss_choice *step,
                                    double first)
{
    if (study->result->metadata[cell].step_is_constant == 1)
        return (ss_step_schedule){.shape = SS_STEP_CONSTANT, .first = first};
    SS_SCRATCH(scratch);
    ss_error ignored;
    double symbols[SS_SYMBOLS];
    ss_study_symbols(study, cell, symbols);
    const ss_formula *formula =
        step ? ss_formula_parse(step->text, SS_SYMBOL_UPDATE, &scratch, &ignored) : NULL;
    ss_step_schedule schedule =
        formula ? ss_step_schedule_of(formula, symbols) : (ss_step_schedule){0};
    bool ran = ss_at_most(schedule.first, first) && ss_at_most(first, schedule.first);
    return ran ? schedule : (ss_step_schedule){.shape = SS_STEP_OTHER, .first = first};
}

static bool entry_has(const ss_entry *entry, const char *key, const char *text)
{
    const ss_choice *value = ss_entry_value(entry, key);
    return value && strcmp(value->text, text) == 0;
}

/* Of the entry alone, since a problem may have a key of the same name. NaN if it is not given. */
static double entry_number(const ss_study *study, int cell, const ss_entry *entry, const char *key)
{
    const ss_choice *value = ss_entry_value(entry, key);
    return value ? number_of(study, cell, value) : NAN;
}

/* What makes an update differ from the one that its name stands for in the theorems, or NULL. */
static const char *change_to_the_update(const ss_study *study, int cell, const ss_entry *entry)
{
    const ss_metadata *metadata = &study->result->metadata[cell];
    bool draws_batches = metadata->batch > 0;
    const struct {
        bool applies;
        const char *reason;
    } changes[] = {
        {ss_entry_value(entry, "plugin") != NULL, "no theorem covers a plug-in algorithm"},
        {entry_number(study, cell, entry, "sigma") > 0, "no theorem covers sigma"},
        {entry_number(study, cell, entry, "clip") > 0, "no theorem covers clip"},
        {entry_number(study, cell, entry, "agents") > 1, "no theorem covers agents"},
        {entry_number(study, cell, entry, "y_steps") > 1, "no theorem covers y_steps"},
        {ss_entry_value(entry, "midpoint_step") != NULL, "no theorem covers midpoint_step"},
        {draws_batches && entry_has(entry, "same_batch", "true"), "no theorem covers same_batch"},
        {draws_batches && entry_has(entry, "sampling", "shuffle"), "no theorem covers shuffling"},
        {draws_batches && metadata->is_random == 1, "no theorem covers a random gradient"},
    };
    for (int i = 0; i < SS_COUNT(changes); i++)
        if (changes[i].applies)
            return changes[i].reason;
    return NULL;
}

ss_setup ss_study_setup(ss_study *study, int cell)
{
    ss_place place = ss_grid_place(study->grid, cell);
    const ss_entry *entry = &study->grid->entries[place.entry];
    const ss_metadata *metadata = &study->result->metadata[cell];
    const ss_choice *step = ss_entry_value(entry, "step"),
                    *step_y = ss_entry_value(entry, "step_y");
    const ss_rule_context context = {.draws_batches = metadata->batch > 0,
                                     .has_y = metadata->y_size > 0,
                                     .has_simplex = metadata->has_simplex != 0};
    const char *change = change_to_the_update(study, cell, entry);
    const ss_choice *replace = ss_grid_value(study->grid, place.variant, "replace");
    ss_setup setup = {
        .n = study->grid->n[place.n],
        .is_dependent = replace && strcmp(replace->text, "false") == 0,
        .constants = metadata->constants,
        .x_radius = metadata->x_radius,
        .y_radius = metadata->y_radius,
        .saddle_variance = ss_draws_largest(ss_study_named_draws(study, "saddle_variance", cell)),
        .projected_share = ss_draws_mean(ss_study_named_draws(study, "projected_share", cell)),
        .own_start = metadata->has_start == 1,
        .rule = change ? SS_RULE_OTHER : ss_rule_of(entry->name, context),
        .why_no_rule = change,
        .iterations = metadata->iterations,
        .regularization = metadata->regularization,
        .step = schedule_of(study, cell, step, metadata->step_first),
        .output = entry_has(entry, "output", "last")       ? SS_OUTPUT_LAST
                  : entry_has(entry, "output", "midpoint") ? SS_OUTPUT_MIDPOINT
                                                           : SS_OUTPUT_AVERAGE,
    };
    setup.step_y = context.has_y
                       ? schedule_of(study, cell, step_y ? step_y : step, metadata->step_y_first)
                       : setup.step;
    return setup;
}
