#include "base/scope.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* n, dim, mu, beta, L, T, t */
static const double symbols[SS_SYMBOLS] = {100, 5, 0.25, 2, 3, 16, 4};

static const ss_formula *parse(const char *text, ss_arena *arena)
{
    ss_error error;
    const ss_formula *formula = ss_formula_parse(text, arena, &error);
    if (!formula)
        fail_msg("%s", error.message);
    return formula;
}

static void formulas_read_as_on_paper(void **state)
{
    static const struct {
        const char *text;
        double value;
    } cases[] = {
        {"1 - 2 - 3", -4},
        {"8/4/2", 1},
        {"1+2*3", 7},
        {"(1+2)*3", 9},
        {"-2^2", -4},
        {"2^3^2", 512},
        {"2**-1", 0.5},
        {"2*-t", -8},
        {"1e3", 1000},
        {"1_000", 1000},
        {"1E+2-1", 99},
        {".5", 0.5},
        {"010", 10},
        {"T/t", 4},
        {"N*Dim*MU", 125},
        {"SQRT(T)", 4},
        {"log(exp(0))", 0},
        {"log2(T)", 4},
        {"min(n, L, dim)", 3},
        {"max(t,T)", 16},
        {"floor(-mu)", -1},
        {"ceil(mu)", 1},
        {"1/(mu*t + beta^2/mu)", 1.0 / 17},
    };
    SS_SCRATCH(arena);
    for (int i = 0; i < SS_COUNT(cases); i++)
        if (ss_formula_value(parse(cases[i].text, &arena), symbols) != cases[i].value)
            fail_msg("%s is not %g", cases[i].text, cases[i].value);
    assert_true(isnan(ss_formula_value(parse("min(log(-t), 1)", &arena), symbols)));
    assert_true(isnan(ss_formula_value(parse("max(1, log(-t))", &arena), symbols)));
    (void)state;
}

static void bad_formulas_name_the_cause(void **state)
{
    static const char *const cases[][2] = {
        {"", "a number or a name"}, {"2n", "before 'n'"},
        {"0,5", "comma"},           {"1 000", "'000'"},
        {"1.2.3", "well-formed"},   {"1e", "well-formed"},
        {"0x10", "'x10'"},          {"(1", "')'"},
        {"min(1", "quote"},         {"sqrt 2", "before '2'"},
        {"sqrt(1, 2)", "sqrt(a)"},  {"n > 1", "'n > 1' has no meaning"},
    };
    SS_SCRATCH(arena);
    ss_error error;
    for (int i = 0; i < SS_COUNT(cases); i++) {
        assert_null(ss_formula_parse(cases[i][0], &arena, &error));
        if (!strstr(error.message, cases[i][1]))
            fail_msg("%s", error.message);
    }
    char deep[2000] = {0};
    memset(deep, '-', 100);
    deep[100] = 'n';
    assert_null(ss_formula_parse(deep, &arena, &error));
    assert_non_null(strstr(error.message, "64 operations deep"));
    memset(deep, '(', sizeof deep - 1);
    assert_null(ss_formula_parse(deep, &arena, &error));
    assert_non_null(strstr(error.message, "1000 characters"));
    (void)state;
}

static void only_spelling_is_ignored(void **state)
{
    static const struct {
        const char *a, *b;
        bool same;
    } cases[] = {
        {"0.1", "1e-1", true},      {"0", "-0", true},         {"1/(mu*t)", "1 / ((t * MU))", true},
        {"n**2", "n^(1+1)", true},  {"1/t", "1/T", false},     {"n/t", "t/n", false},
        {"n-t", "t-n", false},      {"0.3", "0.1+0.2", false}, {"log(n)", "log2(n)", false},
        {"2*clip", "CLIP*2", true}, {"clip", "batch", false},
    };
    SS_SCRATCH(arena);
    for (int i = 0; i < SS_COUNT(cases); i++)
        assert_int_equal(ss_formula_hash(parse(cases[i].a, &arena)) ==
                             ss_formula_hash(parse(cases[i].b, &arena)),
                         cases[i].same);
    (void)state;
}

/* The number is that of release 0.2.0. */
static void stored_hashes_stay(void **state)
{
    SS_SCRATCH(arena);
    const char *text = "min(ceil(n/dim), -mu^2) + sqrt(beta*L) - log(T)/exp(t)";
    assert_int_equal(ss_formula_hash(parse(text, &arena)), 0xa533bdbbf1fdbb69);
    (void)state;
}

static const char *random_formula(int depth, unsigned short seed[3], ss_arena *arena)
{
    static const char *const leaves[] = {"t", "t", "T", "mu", "n", "0.3", "2"};
    static const char *const forms[][3] = {
        {"(", "+", ")"},     {"(", "-", ")"},     {"(", "*", ")"},     {"(", "/", ")"},
        {"(", "^", ")"},     {"min(", ",", ")"},  {"max(", ",", ")"},  {"sqrt(", "+", ")"},
        {"log(", "*", ")"},  {"log2(", "*", ")"}, {"exp(-", "/", ")"}, {"floor(", "/", ")"},
        {"ceil(", "/", ")"},
    };
    if (depth == 0)
        return leaves[nrand48(seed) % SS_COUNT(leaves)];
    const char *const *form = forms[nrand48(seed) % SS_COUNT(forms)];
    const char *a = random_formula(depth - 1, seed, arena);
    const char *b = random_formula((int)(nrand48(seed) % depth), seed, arena);
    return ss_arena_printf(arena, "%s%s%s%s%s", form[0], a, form[1], b, form[2]);
}

static void blocks_equal_single_values(void **state)
{
    unsigned short seed[3] = {1, 2, 3};
    for (int trial = 0; trial < 2000; trial++) {
        SS_SCRATCH(arena);
        const char *text = random_formula(trial % 5, seed, &arena);
        const ss_formula *formula = parse(text, &arena);
        const int64_t first = trial % 2 ? 1 : (INT64_C(1) << 53) - SS_FORMULA_BLOCK;
        double block[SS_FORMULA_BLOCK], at[SS_SYMBOLS];
        ss_formula_block(formula, symbols, first, block);
        memcpy(at, symbols, sizeof at);
        for (int i = 0; i < SS_FORMULA_BLOCK; i++) {
            at[SS_SYMBOL_UPDATE] = (double)(first + i);
            const double single = ss_formula_value(formula, at);
            if (block[i] != single && !(isnan(block[i]) && isnan(single)))
                fail_msg("%s: %a in a block, %a alone", text, block[i], single);
        }
    }
    (void)state;
}

static void values_keep_to_their_keys(void **state)
{
    static const char *const words[] = {"full", NULL};
    static const ss_key batch = {"batch", SS_KEY_COUNT, .sign = SS_POSITIVE, .words = words,
                                 .largest = 1000};
    static const ss_key radius = {"radius", SS_KEY_REAL, .sign = SS_NOT_NEGATIVE};
    static const struct {
        const ss_key *key;
        const char *text;
        double number; /* -1 if refused */
    } cases[] = {
        {&batch, "1e3", 1000}, {&batch, "FULL", 0},  {&batch, "1001", -1},
        {&batch, "0", -1},     {&batch, "2.5", -1},  {&radius, "0", 0},
        {&radius, "-1", -1},   {&radius, "1/0", -1}, {&radius, "log(-1)", -1},
    };
    SS_SCRATCH(arena);
    for (int i = 0; i < SS_COUNT(cases); i++) {
        ss_value value;
        ss_error error;
        const bool taken = ss_value_parse(cases[i].key, cases[i].text, &value, &arena, &error);
        if ((taken ? value.number : -1) != cases[i].number)
            fail_msg("%s: %s", cases[i].key->name, cases[i].text);
    }
    (void)state;
}

/* Each key's value is its default. */
static ss_scope *scope_of(ss_key *keys, ss_scope *problem, ss_arena *arena)
{
    ss_value *values = SS_NEW(arena, ss_value, ss_key_count(keys));
    for (int i = 0; keys[i].name; i++)
        values[i] = (ss_value){keys[i].fallback, .number = NAN};
    ss_scope *scope = ss_scope_new(keys, values, problem, arena);
    memcpy(scope->symbols, symbols, SS_SYMBOL_UPDATE * sizeof *symbols);
    return scope;
}

static void a_name_means_the_nearest_key_with_a_value(void **state)
{
    ss_key of_problem[] = {{"K", .fallback = "2"},
                           {"mu", .fallback = "7"},
                           {"clip", .fallback = "5"},
                           {"twice", .fallback = "2*k + mu"},
                           {0}};
    ss_key of_entry[] = {{"a", SS_KEY_SCHEDULE, .fallback = "k*b + mu"},
                         {"b", SS_KEY_SCHEDULE, .fallback = "t + twice + clip"},
                         {"K", SS_KEY_COUNT, .fallback = "n/40"},
                         {"clip", SS_KEY_SCHEDULE, .fallback = NULL},
                         {0}};
    SS_SCRATCH(arena);
    ss_scope *entry = scope_of(of_entry, scope_of(of_problem, NULL, &arena), &arena);
    assert_true(ss_formula_value(ss_scope_formula(entry, "A"), symbols) ==
                3 * (4 + (2 * 2 + 7) + 5) + 0.25);
    (void)state;
}

static void schedules_that_double_are_refused(void **state)
{
    SS_SCRATCH(arena);
    ss_key keys[41] = {{"k0", SS_KEY_SCHEDULE, .fallback = "t"}};
    for (int i = 1; i < SS_COUNT(keys) - 1; i++)
        keys[i] = (ss_key){ss_arena_printf(&arena, "k%d", i), SS_KEY_SCHEDULE,
                           .fallback = ss_arena_printf(&arena, "k%d + k%d", i - 1, i - 1)};
    ss_scope *entry = scope_of(keys, scope_of((ss_key[]){{0}}, NULL, &arena), &arena);
    ss_error error;
    assert_false(ss_scope_resolve_all(entry, NULL, NULL, &error));
    assert_string_equal(entry->blamed, "k14"); /* the first with over 10,000 operations */
    (void)state;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formulas_read_as_on_paper),
        cmocka_unit_test(bad_formulas_name_the_cause),
        cmocka_unit_test(only_spelling_is_ignored),
        cmocka_unit_test(blocks_equal_single_values),
        cmocka_unit_test(stored_hashes_stay),
        cmocka_unit_test(a_name_means_the_nearest_key_with_a_value),
        cmocka_unit_test(schedules_that_double_are_refused),
        cmocka_unit_test(values_keep_to_their_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
