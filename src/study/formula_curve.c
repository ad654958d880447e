#include "study/formula_curve.h"

#include "study/settings.h"

#include <math.h>
#include <strings.h>

typedef struct {
    const ss_series_list *list;
    const ss_subset *subset;
    ss_scope *halves[2];
} point;

static bool is_key_of(const ss_grid *grid, const char *name)
{
    for (int i = -1; i < grid->entry_count; i++) {
        const ss_settings settings = ss_grid_settings(grid, i);
        for (int k = 0; k < settings.count; k++)
            if (strcasecmp(settings.items[k].key, name) == 0)
                return true;
    }
    return false;
}

static double symbol_at(const point *at, ss_symbol symbol)
{
    if (symbol != SS_SYMBOL_UPDATE)
        return at->halves[0]->symbols[symbol];
    return at->subset->trace_point == SS_AT_THE_END
               ? symbol_at(at, SS_SYMBOL_ITERATIONS)
               : ss_subset_progress(at->list->study, at->subset, "t");
}

/* A key that this cell lacks, or that tuning chose differently for its halves, has no value. */
static const ss_formula *meaning_at(void *context, const ss_formula *leaf, const char *name,
                                    ss_symbol symbol, ss_error *error)
{
    const point *at = context;
    ss_arena *arena = at->halves[0]->arena;
    (void)leaf;
    if (symbol != SS_SYMBOLS)
        return ss_formula_number(symbol_at(at, symbol), arena);
    if (at->list->is_traced && strcasecmp(at->list->key, name) == 0)
        return ss_formula_number(ss_subset_progress(at->list->study, at->subset, at->list->key),
                                 arena);
    const double number = ss_first_value(at->halves[0], name);
    if (!isnan(number) || is_key_of(at->list->study->grid, name))
        return ss_formula_number(number == ss_first_value(at->halves[1], name) ? number : NAN,
                                 arena);
    ss_error_set(
        error, SS_BAD_INPUT,
        "'%s' has no meaning here; a curve may use n dim mu beta L T t and the sweep's keys", name);
    return NULL;
}

bool ss_formula_curve_at(const ss_series_list *list, const ss_subset *subset, const char *text,
                         double *value, ss_error *error)
{
    SS_SCRATCH(scratch);
    point at = {list,
                subset,
                {ss_study_scope(list->study, subset->cells[0], &scratch),
                 ss_study_scope(list->study, subset->cells[1], &scratch)}};
    const ss_formula *formula = ss_formula_parse(text, &scratch, error);
    formula = formula ? ss_formula_substitute(formula, meaning_at, &at, &scratch, error) : NULL;
    if (!formula) {
        ss_error_prefix(error, "--curve '%s': ", text);
        return false;
    }
    *value = ss_formula_constant(formula);
    return true;
}
