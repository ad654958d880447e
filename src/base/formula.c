#include "base/formula.h"

#include "base/syntax.h"

#include <math.h>
#include <string.h>
#include <strings.h>
#include <xxhash.h>

/* These bound the stack that parsing and evaluating use. */
enum { MAX_LENGTH = 1000, MAX_HEIGHT = 64 };

/* Each operation is written once, for the scalar and the block evaluators, as a function of a and
 * b. The smaller or larger of two numbers is NaN if either is. */
#define OPERATIONS(X)                                                                              \
    X(ADD, a + b)                                                                                  \
    X(SUBTRACT, a - b)                                                                             \
    X(MULTIPLY, (a) * (b))                                                                         \
    X(DIVIDE, a / b)                                                                               \
    X(POWER, pow(a, b))                                                                            \
    X(MIN, a < b || isnan(a) ? a : b)                                                              \
    X(MAX, a > b || isnan(a) ? a : b)                                                              \
    X(NEGATE, -a)                                                                                  \
    X(SQRT, sqrt(a))                                                                               \
    X(LOG, log(a))                                                                                 \
    X(LOG2, log2(a))                                                                               \
    X(EXP, exp(a))                                                                                 \
    X(FLOOR, floor(a))                                                                             \
    X(CEIL, ceil(a))

#define ENUMERATE(name, expression) name,
typedef enum { NUMBER, SYMBOL, OPERATIONS(ENUMERATE) } operation;

struct ss_formula {
    operation operation;
    const ss_formula *a, *b; /* the operands that it has */
    double number;
    ss_symbol symbol;
    unsigned uses; /* one bit for each symbol */
    int height;
};

/* Evaluation */

static double apply(operation op, double a, double b)
{
#define RETURN(name, expression)                                                                   \
    case name:                                                                                     \
        return expression;
    switch (op) {
        OPERATIONS(RETURN)
    default:
        return NAN;
    }
}

static void apply_to_block(operation op, double *restrict left, const double *restrict right)
{
#define LOOP(name, expression)                                                                     \
    case name:                                                                                     \
        for (int i = 0; i < SS_FORMULA_BLOCK; i++) {                                               \
            const double a = left[i], b __attribute__((unused)) = right[i];                        \
            left[i] = expression;                                                                  \
        }                                                                                          \
        break;
    switch (op) {
        OPERATIONS(LOOP)
    default:
        break;
    }
}

double ss_formula_value(const ss_formula *formula, const double symbols[SS_SYMBOLS])
{
    if (formula->operation == NUMBER)
        return formula->number;
    if (formula->operation == SYMBOL)
        return symbols[formula->symbol];
    return apply(formula->operation, ss_formula_value(formula->a, symbols),
                 formula->b ? ss_formula_value(formula->b, symbols) : 0);
}

double ss_formula_at(const ss_formula *formula, const double symbols[SS_SYMBOLS], double t)
{
    double at[SS_SYMBOLS];
    memcpy(at, symbols, sizeof at);
    at[SS_SYMBOL_UPDATE] = t;
    return ss_formula_value(formula, at);
}

void ss_formula_block(const ss_formula *formula, const double symbols[SS_SYMBOLS], int64_t first,
                      double values[SS_FORMULA_BLOCK])
{
    static const double no_operand[SS_FORMULA_BLOCK];
    if (!ss_formula_uses(formula, SS_SYMBOL_UPDATE)) {
        const double value = ss_formula_value(formula, symbols);
        for (int i = 0; i < SS_FORMULA_BLOCK; i++)
            values[i] = value;
    } else if (formula->operation == SYMBOL) {
        for (int i = 0; i < SS_FORMULA_BLOCK; i++)
            values[i] = (double)first + i;
    } else {
        double right[SS_FORMULA_BLOCK];
        ss_formula_block(formula->a, symbols, first, values);
        if (formula->b)
            ss_formula_block(formula->b, symbols, first, right);
        apply_to_block(formula->operation, values, formula->b ? right : no_operand);
    }
}

bool ss_formula_uses(const ss_formula *formula, ss_symbol symbol)
{
    return formula->uses >> symbol & 1;
}

double ss_formula_constant(const ss_formula *formula)
{
    return formula->operation == NUMBER ? formula->number : NAN;
}

uint64_t ss_formula_hash(const ss_formula *formula)
{
    if (formula->operation == NUMBER)
        return XXH3_64bits(&(double){formula->number + 0.0}, sizeof(double)); /* -0 becomes 0 */
    const uint64_t a = formula->a ? ss_formula_hash(formula->a) : formula->symbol;
    const uint64_t b = formula->b ? ss_formula_hash(formula->b) : 0;
    const bool swap = (formula->operation == ADD || formula->operation == MULTIPLY) && a > b;
    const uint64_t parts[] = {formula->operation, swap ? b : a, swap ? a : b};
    return XXH3_64bits(parts, sizeof parts);
}

/* From the syntax. Every function returns NULL after a mistake. */

static const char *const symbol_names[SS_SYMBOLS] = {"n", "dim", "mu",  "beta", "L",
                                                     "T", "t",   "h_x", "h_y"};

static const struct {
    const char *name;
    int count; /* of its operands; 0 for two or more */
    operation operation;
} functions[] = {{"+", 2, ADD},       {"-", 2, SUBTRACT}, {"*", 2, MULTIPLY}, {"/", 2, DIVIDE},
                 {"^", 2, POWER},     {"-", 1, NEGATE},   {"sqrt", 1, SQRT},  {"log", 1, LOG},
                 {"log2", 1, LOG2},   {"exp", 1, EXP},    {"min", 0, MIN},    {"max", 0, MAX},
                 {"floor", 1, FLOOR}, {"ceil", 1, CEIL}};

typedef struct {
    ss_text text;
    ss_symbol last;
    ss_arena *arena; /* for the formula */
} reader;

static const ss_formula *formula_of(reader *r, const ss_syntax *syntax);

static const ss_formula *keep(reader *r, ss_formula node)
{
    if (node.height <= MAX_HEIGHT)
        return ss_arena_copy(r->arena, &node, 1, sizeof node);
    ss_mistake(&r->text, (ss_span){0}, "more than %d operations deep", MAX_HEIGHT);
    return NULL;
}

static const ss_formula *combine(reader *r, operation op, const ss_formula *a, const ss_formula *b)
{
    if (!a || (!b && op < NEGATE))
        return NULL;
    ss_formula node = {op, a, b, .uses = a->uses | (b ? b->uses : 0),
                       .height = 1 + (b && b->height > a->height ? b->height : a->height)};
    if (!node.uses)
        node = (ss_formula){NUMBER, .number = apply(op, a->number, b ? b->number : 0)};
    return keep(r, node);
}

static const ss_formula *refuse_name(reader *r, const ss_syntax *syntax)
{
    const char *allowed = "";
    for (ss_symbol s = 0; s <= r->last && s < SS_SYMBOLS; s++)
        allowed = ss_arena_printf(r->text.arena, "%s %s", allowed, symbol_names[s]);
    ss_mistake(&r->text, syntax->span,
               "'%s' has no meaning here; this formula may use%s and sqrt(a) log(a) log2(a) exp(a) "
               "min(a, b) max(a, b) floor(a) ceil(a)",
               syntax->kind == SS_SYNTAX_NAME ? syntax->name : ss_quote(&r->text, syntax->span),
               allowed);
    return NULL;
}

static const ss_formula *call(reader *r, const ss_syntax *syntax)
{
    for (int i = 0; i < SS_COUNT(functions); i++) {
        const bool fits =
            functions[i].count ? syntax->count == functions[i].count : syntax->count > 1;
        if (!fits || strcasecmp(syntax->name, functions[i].name) != 0)
            continue;
        const ss_formula *result = formula_of(r, syntax->operand[0]);
        for (int k = 1; result && k < syntax->count; k++)
            result = combine(r, functions[i].operation, result, formula_of(r, syntax->operand[k]));
        return syntax->count == 1 ? combine(r, functions[i].operation, result, NULL) : result;
    }
    return refuse_name(r, syntax);
}

static const ss_formula *formula_of(reader *r, const ss_syntax *syntax)
{
    if (syntax->kind == SS_SYNTAX_NUMBER)
        return keep(r, (ss_formula){NUMBER, .number = syntax->number});
    if (syntax->kind == SS_SYNTAX_CALL)
        return call(r, syntax);
    /* Only T and t differ by their case. */
    for (ss_symbol s = 0; s <= r->last && s < SS_SYMBOLS; s++)
        if ((s < SS_SYMBOL_ITERATIONS ? strcasecmp : strcmp)(syntax->name, symbol_names[s]) == 0)
            return keep(r, (ss_formula){SYMBOL, .symbol = s, .uses = 1U << s});
    return refuse_name(r, syntax);
}

const ss_formula *ss_formula_parse(const char *text, ss_symbol last, ss_arena *arena,
                                   ss_error *error)
{
    if (strlen(text) > MAX_LENGTH) {
        ss_error_set(error, SS_BAD_INPUT, "a formula may have at most %d characters", MAX_LENGTH);
        return NULL;
    }
    SS_SCRATCH(scratch);
    reader r = {{text, .arena = &scratch}, last == SS_SYMBOL_UPDATE ? SS_SYMBOL_H_Y : last, arena};
    const ss_syntax *syntax = ss_parse_whole(&r.text);
    const ss_formula *formula = r.text.mistake ? NULL : formula_of(&r, syntax);
    if (!formula)
        ss_error_set(error, SS_BAD_INPUT, "cannot read '%s': %s", text, r.text.mistake);
    return formula;
}
