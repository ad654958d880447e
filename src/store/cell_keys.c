#include "store/cell_keys.h"

#include "cell/method.h"

#include <math.h>

static ss_scope *scope_of(ss_settings settings, int combination, ss_scope *problem, ss_arena *arena)
{
    ss_key *keys = SS_NEW(arena, ss_key, settings.count + 1);
    ss_value *values = SS_NEW(arena, ss_value, settings.count);
    for (int i = 0; i < settings.count; i++) {
        const char *key = settings.items[i].key;
        const ss_choice *choice = ss_settings_value(settings, combination, key);
        keys[i] = (ss_key){key, .type = choice->kind == SS_WORD            ? SS_KEY_TEXT
                                        : choice->kind == SS_COUNT_FORMULA ? SS_KEY_COUNT
                                                                           : SS_KEY_SCHEDULE};
        values[i] = (ss_value){choice->text, .number = choice->number};
    }
    return ss_scope_new(keys, values, problem, arena);
}

/* The entry's formula is not what ran where mu <= 0 replaced a default. */
static void restore_step(ss_scope *scope, const char *key, double first, double last)
{
    const int position = ss_key_find(scope->keys, key);
    if (position < 0 || scope->symbols[SS_SYMBOL_MU] > 0 || first != last)
        return;
    ss_error unused;
    const ss_formula *other = ss_formula_parse(SS_STEP_WITHOUT_MU, scope->arena, &unused);
    if (ss_formula_value(other, scope->symbols) == first)
        scope->values[position].number = first;
}

ss_scope *ss_stored_scope(const ss_grid *grid, int cell, const ss_metadata *metadata,
                          ss_arena *arena)
{
    const ss_place place = ss_grid_place(grid, cell);
    ss_scope *problem = scope_of(grid->problem, place.variant, NULL, arena),
             *entry = scope_of(grid->entries[place.entry].settings, 0, problem, arena);
    entry->symbols[SS_SYMBOL_N] = problem->symbols[SS_SYMBOL_N] = grid->n[place.n];
    entry->symbols[SS_SYMBOL_DIM] = problem->symbols[SS_SYMBOL_DIM] = metadata->dim;
    entry->symbols[SS_SYMBOL_MU] = metadata->constants.mu;
    entry->symbols[SS_SYMBOL_BETA] = metadata->smoothness;
    entry->symbols[SS_SYMBOL_L] = metadata->constants.L;
    entry->symbols[SS_SYMBOL_ITERATIONS] = metadata->iterations;
    /* In place of its name, since formulas have `iterations` even where `epochs` is stored. */
    if (!isnan(metadata->step_first))
        entry->keys[0] = (ss_key){"iterations", .type = SS_KEY_FORMULA};
    restore_step(entry, "step", metadata->step_first, metadata->step_last);
    restore_step(entry, "step_y", metadata->step_y_first, metadata->step_y_last);
    return entry;
}

static double number_in(const ss_grid *grid, int cell, const ss_metadata *metadata, const char *key,
                        bool of_problem)
{
    const ss_place place = ss_grid_place(grid, cell);
    const ss_choice *value = of_problem ? ss_grid_value(grid, place.variant, key)
                                        : ss_entry_value(&grid->entries[place.entry], key);
    if (!value || !ss_grid_asks(grid, cell))
        return NAN;
    if (!isnan(value->number))
        return value->number;
    SS_SCRATCH(scratch);
    ss_scope *scope = ss_stored_scope(grid, cell, &metadata[cell], &scratch);
    const ss_formula *formula = ss_scope_formula(of_problem ? scope->problem : scope, key);
    return formula ? ss_formula_constant(formula) : NAN;
}

double *ss_numbers_by_cell(const ss_grid *grid, const ss_metadata *metadata, const char *key,
                           bool of_problem, ss_arena *arena)
{
    double *numbers = SS_NEW(arena, double, ss_grid_cells(grid));
    for (int cell = 0; cell < ss_grid_cells(grid); cell++)
        numbers[cell] = number_in(grid, cell, metadata, key, of_problem);
    return numbers;
}

const double *ss_numbers_by_entry(const ss_grid *grid, const ss_metadata *metadata, const char *key,
                                  ss_arena *arena)
{
    const int cells = ss_grid_cells(grid) / grid->entry_count;
    double *numbers = SS_NEW(arena, double, grid->entry_count);
    for (int entry = 0; entry < grid->entry_count; entry++) {
        const ss_choice *value = ss_entry_value(&grid->entries[entry], key);
        numbers[entry] = value ? value->number : NAN;
        for (int i = 0; value && value->kind > SS_FORMULA && i < cells; i++) {
            const double number = number_in(grid, entry * cells + i, metadata, key, false);
            if (islessgreater(number, numbers[entry]))
                return NULL;
            numbers[entry] = isnan(number) ? numbers[entry] : number;
        }
    }
    return numbers;
}
