#include "base/formula.h"

#include "base/syntax.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>
#include <xxhash.h>

/* These bound the stack and the time that a formula takes. Keys that name each other twice would
 * double its size with each one. */
enum { MAX_LENGTH = 1000, MAX_HEIGHT = 64, MAX_SIZE = 10000 };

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
/* Result files know formulas by hashes of these numbers, and of those of the symbols. */
typedef enum { NUMBER, SYMBOL, OPERATIONS(ENUMERATE) KEY } operation;

struct ss_formula {
    operation operation;
    const ss_formula *a, *b; /* the operands that it has */
    double number;
    const char *name; /* of a symbol or a key, as it was written */
    ss_symbol symbol; /* SS_SYMBOLS for a key */
    unsigned uses;    /* one bit for each of those */
    int height, size; /* in operations */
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
    if (formula->operation == KEY)
        return NAN;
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

bool ss_formula_names_keys(const ss_formula *formula)
{
    return ss_formula_uses(formula, SS_SYMBOLS);
}

bool ss_formula_is_constant(const ss_formula *formula)
{
    return formula->operation == NUMBER;
}

double ss_formula_constant(const ss_formula *formula)
{
    return formula->operation == NUMBER ? formula->number : NAN;
}

static uint64_t hash_in_any_case(const char *name)
{
    char lower[MAX_LENGTH];
    size_t length = 0;
    for (; name[length]; length++)
        lower[length] = (char)tolower((unsigned char)name[length]);
    return XXH3_64bits(lower, length);
}

uint64_t ss_formula_hash(const ss_formula *formula)
{
    if (formula->operation == KEY)
        return hash_in_any_case(formula->name);
    if (formula->operation == NUMBER)
        return XXH3_64bits(&(double){formula->number + 0.0}, sizeof(double)); /* -0 becomes 0 */
    const uint64_t a = formula->a ? ss_formula_hash(formula->a) : formula->symbol;
    const uint64_t b = formula->b ? ss_formula_hash(formula->b) : 0;
    const bool swap = (formula->operation == ADD || formula->operation == MULTIPLY) && a > b;
    const uint64_t parts[] = {formula->operation, swap ? b : a, swap ? a : b};
    return XXH3_64bits(parts, sizeof parts);
}

/* Building. Every function returns NULL after a mistake, and passes on the NULL of an operand. */

const ss_formula *ss_formula_number(double number, ss_arena *arena)
{
    return ss_arena_copy(arena, &(ss_formula){NUMBER, .number = number}, 1, sizeof(ss_formula));
}

static const ss_formula *combine(operation op, const ss_formula *a, const ss_formula *b,
                                 ss_arena *arena, ss_error *error)
{
    static const ss_formula none = {NUMBER, .number = 0};
    const ss_formula *right = op < NEGATE ? b : &none;
    if (!a || !right)
        return NULL;
    const ss_formula node = {op,
                             a,
                             b,
                             .uses = a->uses | right->uses,
                             .height = 1 + (right->height > a->height ? right->height : a->height),
                             .size = 1 + a->size + right->size};
    if (!node.uses)
        return ss_formula_number(apply(op, a->number, right->number), arena);
    if (node.height <= MAX_HEIGHT && node.size <= MAX_SIZE)
        return ss_arena_copy(arena, &node, 1, sizeof node);
    ss_error_set(error, SS_BAD_INPUT,
                 "a formula may be at most %d operations deep, and have %d in all, with the "
                 "schedules that it names",
                 MAX_HEIGHT, MAX_SIZE);
    return NULL;
}

const ss_formula *ss_formula_substitute(const ss_formula *formula, ss_meaning *meaning,
                                        void *context, ss_arena *arena, ss_error *error)
{
    if (!formula->a)
        return formula->uses ? meaning(context, formula, formula->name, formula->symbol, error)
                             : formula;
    const ss_formula *a = ss_formula_substitute(formula->a, meaning, context, arena, error),
                     *b = a && formula->b
                              ? ss_formula_substitute(formula->b, meaning, context, arena, error)
                              : NULL;
    return combine(formula->operation, a, b, arena, error);
}

/* From the syntax */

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
    ss_arena *arena; /* for the formula */
    ss_error *error;
} formula_reader;

static const ss_formula *formula_of(formula_reader *r, const ss_syntax *syntax);

static const ss_formula *call(formula_reader *r, const ss_syntax *syntax)
{
    for (int i = 0; i < SS_COUNT(functions); i++) {
        const bool fits =
            functions[i].count ? syntax->count == functions[i].count : syntax->count > 1;
        if (!fits || strcasecmp(syntax->name, functions[i].name) != 0)
            continue;
        const operation op = functions[i].operation;
        const ss_formula *result = formula_of(r, syntax->operand[0]);
        for (int k = 1; result && k < syntax->count; k++)
            result = combine(op, result, formula_of(r, syntax->operand[k]), r->arena, r->error);
        return syntax->count == 1 ? combine(op, result, NULL, r->arena, r->error) : result;
    }
    ss_mistake(&r->text, syntax->span,
               "'%s' has no meaning here; a formula may use + - * / ^ and sqrt(a) log(a) log2(a) "
               "exp(a) min(a, b) max(a, b) floor(a) ceil(a)",
               ss_quote(&r->text, syntax->span));
    return NULL;
}

/* Only T and t differ by their case. */
static ss_symbol symbol_called(const char *name)
{
    ss_symbol s = 0;
    while (s < SS_SYMBOLS && (strcasecmp(name, "t") ? strcasecmp : strcmp)(name, symbol_names[s]))
        s++;
    return s;
}

static const ss_formula *formula_of(formula_reader *r, const ss_syntax *syntax)
{
    if (syntax->kind == SS_SYNTAX_NUMBER)
        return ss_formula_number(syntax->number, r->arena);
    if (syntax->kind == SS_SYNTAX_CALL)
        return call(r, syntax);
    const ss_symbol symbol = symbol_called(syntax->name);
    const ss_formula leaf = {symbol < SS_SYMBOLS ? SYMBOL : KEY,
                             .name =
                                 ss_arena_copy(r->arena, syntax->name, strlen(syntax->name) + 1, 1),
                             .symbol = symbol, .uses = 1U << symbol};
    return ss_arena_copy(r->arena, &leaf, 1, sizeof leaf);
}

const ss_formula *ss_formula_parse(const char *text, ss_arena *arena, ss_error *error)
{
    if (strlen(text) > MAX_LENGTH) {
        ss_error_set(error, SS_BAD_INPUT, "a formula may have at most %d characters", MAX_LENGTH);
        return NULL;
    }
    SS_SCRATCH(scratch);
    formula_reader r = {{text, .arena = &scratch}, arena, error};
    const ss_syntax *syntax = ss_parse_whole(&r.text);
    const ss_formula *formula = r.text.mistake ? NULL : formula_of(&r, syntax);
    if (r.text.mistake)
        ss_error_set(error, SS_BAD_INPUT, "cannot read '%s': %s", text, r.text.mistake);
    return formula;
}
