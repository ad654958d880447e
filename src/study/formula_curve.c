#include "study/formula_curve.h"

#include "study/settings.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static size_t token_length(const char *text)
{
    char *end = (char *)text;
    if (isdigit((unsigned char)*text))
        strtod(text, &end);
    else
        while (isalnum((unsigned char)*end) || *end == '_')
            end++;
    return end > text ? (size_t)(end - text) : 1;
}

static bool is_formula(const char *text)
{
    SS_SCRATCH(scratch);
    ss_error ignored;
    return ss_formula_parse(text, SS_SYMBOL_UPDATE, &scratch, &ignored);
}

/* The parser knows only the symbols of a step, so other keys are written out as numbers. One that
 * this cell lacks, or that tuning chose differently for its halves, leaves it with no value. */
static const char *with_keys(ss_study *study, const ss_series_list *list, const ss_subset *subset,
                             const char *text, bool *has_value, ss_arena *arena)
{
    const char *written = "";
    for (size_t length; *text; text += length) {
        length = token_length(text);
        const char *word = ss_arena_printf(arena, "%.*s", (int)length, text);
        if (list->is_traced && ss_series_are_against(list, word)) {
            word = ss_arena_printf(arena, "(%.17g)", ss_subset_progress(study, subset, word));
        } else if (ss_value_count(study->labels, word) > 0 && !is_formula(word)) {
            double number = ss_study_number(study, subset->cells[0], word);
            *has_value &= number == ss_study_number(study, subset->cells[1], word);
            word = ss_arena_printf(arena, "(%.17g)", isfinite(number) ? number : 1);
        }
        written = ss_arena_printf(arena, "%s%s", written, word);
    }
    return written;
}

bool ss_formula_curve_at(ss_study *study, const ss_series_list *list, const ss_subset *subset,
                         const char *text, double *value, ss_error *error)
{
    SS_SCRATCH(scratch);
    bool has_value = true;
    const ss_formula *formula =
        ss_formula_parse(with_keys(study, list, subset, text, &has_value, &scratch),
                         SS_SYMBOL_UPDATE, &scratch, error);
    if (!formula) {
        ss_error_prefix(error, "--curve '%s': ", text);
        return false;
    }
    double symbols[SS_SYMBOLS];
    ss_study_symbols(study, subset->cells[0], symbols);
    symbols[SS_SYMBOL_UPDATE] = subset->trace_point == SS_AT_THE_END
                                    ? symbols[SS_SYMBOL_ITERATIONS]
                                    : ss_subset_progress(study, subset, "t");
    *value = has_value ? ss_formula_value(formula, symbols) : NAN;
    return true;
}
