#include "study/settings.h"

#include <math.h>
#include <string.h>

ss_scope *ss_study_scope(const ss_study *study, int cell, ss_arena *arena)
{
    return ss_stored_scope(study->grid, cell, &study->result->metadata[cell], arena);
}

double ss_first_value(ss_scope *entry, const char *key)
{
    ss_scope *scope = ss_key_find(entry->problem->keys, key) >= 0 ? entry->problem : entry;
    const ss_formula *formula = ss_scope_formula(scope, key);
    return formula ? ss_formula_at(formula, scope->symbols, 1) : NAN;
}

double ss_study_number(const ss_study *study, int cell, const char *key)
{
    if (strcmp(key, "n") == 0)
        return study->grid->n[ss_grid_place(study->grid, cell).n];
    const ss_choice *value = ss_value_in_cell(study->grid, cell, key);
    if (!value || value->kind == SS_WORD)
        return NAN;
    SS_SCRATCH(scratch);
    return isnan(value->number) || strcmp(key, "iterations") == 0
               ? ss_first_value(ss_study_scope(study, cell, &scratch), key)
               : value->number;
}

const char *const *ss_keys_behind(const ss_study *study, const char *key)
{
    const char **names = ss_arena_grow(study->arena, NULL, 0, sizeof *names);
    for (int cell = 0, count = 0; cell < ss_grid_cells(study->grid); cell++) {
        const ss_choice *value = ss_value_in_cell(study->grid, cell, key);
        if (!study->chosen[cell] || !value || value->kind == SS_WORD || !isnan(value->number))
            continue;
        SS_SCRATCH(scratch);
        ss_scope *entry = ss_study_scope(study, cell, &scratch);
        ss_first_value(entry, key);
        for (const ss_scope *scope = entry; scope; scope = scope->problem)
            for (const ss_key *other = scope->keys; other->name; other++)
                if (ss_scope_has_named(scope, other->name) &&
                    !ss_name_is_among(other->name, names)) {
                    names = ss_arena_grow(study->arena, names, count + 1, sizeof *names);
                    names[count++] = other->name;
                    names[count] = NULL;
                }
    }
    return names;
}

/* The file has the first step even where it lacks a symbol of the formula. */
static ss_step_schedule schedule_of(ss_scope *scope, const char *key, double first,
                                    bool is_constant)
{
    if (is_constant)
        return (ss_step_schedule){.shape = SS_STEP_CONSTANT, .first = first};
    const ss_formula *formula = ss_scope_formula(scope, key);
    ss_step_schedule schedule =
        formula ? ss_step_schedule_of(formula, scope->symbols) : (ss_step_schedule){0};
    bool ran = ss_about_equal(schedule.first, first);
    return ran ? schedule : (ss_step_schedule){.shape = SS_STEP_OTHER, .first = first};
}

static bool entry_has(const ss_entry *entry, const char *key, const char *text)
{
    const ss_choice *value = ss_entry_value(entry, key);
    return value && strcmp(value->text, text) == 0;
}

/* Of the entry alone, since a problem may have a key of the same name. A formula that changes with
 * t may pass any limit. */
static bool is_above(ss_scope *scope, const char *key, double limit)
{
    const ss_formula *formula =
        ss_key_find(scope->keys, key) >= 0 ? ss_scope_formula(scope, key) : NULL;
    return formula && !(ss_formula_constant(formula) <= limit);
}

/* What makes an update differ from the one that its name stands for in the theorems, or NULL. */
static const char *change_to_the_update(const ss_entry *entry, const ss_metadata *metadata,
                                        ss_scope *scope)
{
    bool draws_batches = metadata->batch > 0;
    const struct {
        bool applies;
        const char *reason;
    } changes[] = {
        {ss_entry_value(entry, "plugin") != NULL, "no theorem covers a plug-in algorithm"},
        {is_above(scope, "sigma", 0), "no theorem covers sigma"},
        {is_above(scope, "clip", 0), "no theorem covers clip"},
        {is_above(scope, "agents", 1), "no theorem covers agents"},
        {is_above(scope, "y_steps", 1), "no theorem covers y_steps"},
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
    SS_SCRATCH(scratch);
    ss_scope *scope = ss_study_scope(study, cell, &scratch);
    const bool is_constant = metadata->step_is_constant == 1;
    const ss_rule_context context = {.draws_batches = metadata->batch > 0,
                                     .has_y = metadata->y_size > 0,
                                     .has_simplex = metadata->has_simplex != 0};
    const char *change = change_to_the_update(entry, metadata, scope);
    const ss_choice *replace = ss_grid_value(study->grid, place.variant, "replace");
    ss_setup setup = {
        .n = study->grid->n[place.n],
        .is_dependent = replace && strcmp(replace->text, "false") == 0,
        .dim = metadata->dim,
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
        .step = schedule_of(scope, "step", metadata->step_first, is_constant),
        .output = entry_has(entry, "output", "last")       ? SS_OUTPUT_LAST
                  : entry_has(entry, "output", "midpoint") ? SS_OUTPUT_MIDPOINT
                                                           : SS_OUTPUT_AVERAGE,
    };
    setup.step_y = context.has_y
                       ? schedule_of(scope, ss_entry_value(entry, "step_y") ? "step_y" : "step",
                                     metadata->step_y_first, is_constant)
                       : setup.step;
    return setup;
}
