/* All but a few functions are monotone in each operand on either side of 0. So their extremes are
 * among their values at the ends and at 0, and the function's own code can find them. */
#include "language/interval.h"

#include "language/rewrite.h"

#include <string.h>

typedef struct {
    double at[6];
    int count;
} trial_points;

/* A zero has the sign of the side that it is approached from. The points at 1 and -1 are finite
 * where the ends are not, to tell NaN outside a domain from that of 0 times infinity. */
static trial_points candidates_in(ss_bounds a)
{
    if (a.low == a.high)
        return (trial_points){{a.low}, 1};
    trial_points c = {{a.low == 0 ? 0.0 : a.low, a.high == 0 ? -0.0 : a.high}, 2};
    static const double inner[] = {-1, -0.0, 0.0, 1};
    for (int i = 0; i < SS_COUNT(inner); i++)
        if (a.low < inner[i] && inner[i] < a.high)
            c.at[c.count++] = inner[i];
    return c;
}

static bool is_irregular_at(const double *at, const ss_bounds *operand, int count, double value)
{
    bool is_ordinary = false, is_inner_zero = false;
    for (int k = 0; k < count; k++) {
        is_ordinary |= at[k] != 0;
        is_inner_zero |= at[k] == 0 && operand[k].low < 0 && operand[k].high > 0;
        if (!isfinite(at[k]))
            return false;
    }
    return isnan(value) ? is_ordinary : isinf(value) && is_inner_zero;
}

ss_bounds ss_image_of(ss_op op, const ss_bounds operand[SS_MOST_OPERANDS], bool *is_regular)
{
    const ss_function_row *row = &ss_functions[op];
    trial_points of[SS_MOST_OPERANDS];
    int combinations = 1;
    for (int k = 0; k < row->count; k++)
        combinations *= (of[k] = candidates_in(operand[k])).count;
    ss_bounds image = {NAN, NAN};
    /* Between two exponents lie whole ones, of either parity. */
    bool is_irregular =
        op == SS_OP_POWER && operand[0].low < 0 && operand[1].low != operand[1].high;
    for (int i = 0; i < combinations; i++) {
        double at[SS_MOST_OPERANDS] = {0};
        for (int k = 0, rest = i; k < row->count; rest /= of[k++].count)
            at[k] = of[k].at[rest % of[k].count];
        const double value = ss_function_value(op, at);
        image = (ss_bounds){fmin(image.low, value), fmax(image.high, value)};
        is_irregular |= row->may_fail && is_irregular_at(at, operand, row->count, value);
    }
    if (is_irregular && is_regular)
        *is_regular = false;
    if (is_irregular || isnan(image.low))
        return SS_ANY_NUMBER;
    return combinations > 1 && row->image.low != row->image.high ? row->image : image;
}

typedef struct {
    ss_graph *graph;
    const ss_bounds *operand;
    ss_bounds result;
} formula_values;

static ss_bounds interval_of(const formula_values *v, const ss_syntax *syntax)
{
    if (syntax->kind == SS_SYNTAX_NUMBER)
        return (ss_bounds){syntax->number, syntax->number};
    if (syntax->kind == SS_SYNTAX_NAME)
        return *syntax->name == 'i'   ? (ss_bounds){INFINITY, INFINITY}
               : *syntax->name == 'g' ? (ss_bounds){1, 1}
               : *syntax->name == 'r' ? v->result
                                      : v->operand[*syntax->name - 'a'];
    ss_bounds operand[SS_MOST_OPERANDS] = {0};
    for (int k = 0; k < syntax->count; k++)
        operand[k] = interval_of(v, syntax->operand[k]);
    if (ss_is_call(syntax, "between"))
        return (ss_bounds){operand[0].low, operand[1].high};
    for (ss_op op = 0; op < SS_OPS; op++) {
        const ss_function_row *row = &ss_functions[op];
        if (row->by_element && row->count == syntax->count && ss_is_call(syntax, row->name))
            return ss_image_of(op, operand, NULL);
    }
    return SS_ANY_NUMBER;
}

ss_bounds ss_interval_of(ss_graph *graph, const char *formula,
                         const ss_bounds operand[SS_MOST_OPERANDS], ss_bounds result)
{
    if (!formula)
        return (ss_bounds){0, 0};
    return interval_of(&(formula_values){graph, operand, result}, ss_own_formula(graph, formula));
}
