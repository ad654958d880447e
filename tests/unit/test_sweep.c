/* Properties of reading, storing and uniting grids, on seeded random sweeps. */
#include "catalog/plugin.h"
#include "sweep/stored.h"
#include "sweep/sweep.h"
#include "sweep/union.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static unsigned short seed[3] = {4, 5, 6};

static int below(int count)
{
    return (int)(nrand48(seed) % count);
}

static ss_sweep *try_to_parse(const char *text, ss_error *error)
{
    const ss_sweep_source source = {"s.yaml", text, strlen(text), .refuse_plugins = true};
    return ss_sweep_parse(&source, error);
}

static ss_sweep *parse(const char *text)
{
    ss_error error;
    ss_sweep *sweep = try_to_parse(text, &error);
    if (!sweep)
        fail_msg("%s\n%s", error.message, text);
    return sweep;
}

/* Some of four values, in a random order, each in one of its two spellings. */
static const char *some_of(const char *const spellings[8], ss_arena *arena)
{
    const int count = 1 + below(3), first = below(4), stride = below(2) ? 1 : 3;
    const char *list = "";
    for (int i = 0; i < count; i++)
        list = ss_arena_printf(arena, "%s, %s", list,
                               spellings[2 * ((first + i * stride) % 4) + below(2)]);
    return ss_arena_printf(arena, "[%s]", list + 2);
}

static const char *random_sweep(ss_arena *arena)
{
    static const char *const reals[] = {"0.1", "1e-1", "1", "1.0", "2", "1+1", "0.5", "1/2"};
    static const char *const counts[] = {"10", "1e1", "3", "3.0", "1000", "1_000", "7", "07"};
    static const char *const steps[] = {"1/t",  "1 / t", "0.1", ".10",
                                        "mu*t", "t*MU",  "1/T", "(1/T)"};
    static const char *const seeds[] = {"3", "[0]", "[9, 1, 2]", "{from: 2, to: 5}"};
    const char *mu = some_of(reals, arena), *dim = some_of(counts, arena);
    const char *n = some_of(counts, arena), *step = some_of(steps, arena);
    const char *batch = some_of(counts, arena), *more = below(2) ? "esp, " : "";
    const char *seed_list = seeds[below(4)];
    return ss_arena_printf(arena,
                           "problem: {name: quadratic, mu: %s, DIM: %s}\nn: %s\nseeds: %s\n"
                           "algorithms: [%s{name: gda, step: %s, batch: %s, max_n: %d}]\n",
                           mu, dim, n, seed_list, more, step, batch, 5 + below(20));
}

static void stored_text_reads_back_in_both_ways(void **state)
{
    for (int trial = 0; trial < 200; trial++) {
        SS_SCRATCH(arena);
        ss_error error;
        ss_sweep *sweep = parse(random_sweep(&arena));
        const ss_grid *grid = ss_sweep_grid(sweep);
        const ss_stored_grid stored = ss_grid_write(grid, &arena);
        ss_sweep *again = parse(stored.texts[SS_STORED_SWEEP]);
        const ss_grid *copies[] = {ss_grid_read(&stored, &arena, &error), ss_sweep_grid(again)};
        for (int i = 0; i < 2; i++) {
            assert_non_null(copies[i]);
            assert_true(ss_grid_equal(grid, copies[i]));
            assert_int_equal(ss_grid_units(grid), ss_grid_units(copies[i]));
            for (int cell = 0; cell < ss_grid_cells(grid); cell++) {
                assert_int_equal(ss_grid_cell_key(grid, cell), ss_grid_cell_key(copies[i], cell));
                assert_int_equal(ss_grid_asks(grid, cell), ss_grid_asks(copies[i], cell));
            }
        }
        ss_sweep_free(sweep);
        ss_sweep_free(again);
    }
    (void)state;
}

static void assert_holds(const ss_grid *whole, const ss_grid *part)
{
    SS_SCRATCH(arena);
    const ss_grid_map map = ss_grid_map_into(part, whole, &arena),
                      back = ss_grid_map_inverse(&map, &arena);
    for (int cell = 0; cell < ss_grid_cells(part); cell++) {
        const int there = ss_grid_map_cell(&map, cell);
        assert_int_equal(ss_grid_cell_key(part, cell), ss_grid_cell_key(whole, there));
        assert_int_equal(ss_grid_map_cell(&back, there), cell);
        assert_true(ss_grid_asks(whole, there) || !ss_grid_asks(part, cell));
    }
    for (int i = 0; i < part->seed_count; i++)
        assert_int_equal(whole->seeds[map.seed[i]], part->seeds[i]);
}

static int ascending(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(uint64_t));
}

static void assert_no_cell_stands_twice(const ss_grid *grid)
{
    SS_SCRATCH(arena);
    uint64_t *keys = SS_NEW(&arena, uint64_t, ss_grid_cells(grid));
    for (int cell = 0; cell < ss_grid_cells(grid); cell++)
        keys[cell] = ss_grid_cell_key(grid, cell);
    qsort(keys, ss_grid_cells(grid), sizeof *keys, ascending);
    for (int cell = 1; cell < ss_grid_cells(grid); cell++)
        assert_int_not_equal(keys[cell], keys[cell - 1]);
}

static void a_union_holds_each_unit_of_its_parts_once(void **state)
{
    enum { PARTS = 3 };
    for (int trial = 0; trial < 100; trial++) {
        SS_SCRATCH(arena);
        ss_error error;
        ss_sweep *sweeps[PARTS];
        const ss_grid *whole = NULL;
        for (int i = 0; i < PARTS; i++) {
            sweeps[i] = parse(random_sweep(&arena));
            const ss_grid *part = ss_sweep_grid(sweeps[i]);
            const ss_grid *both = ss_grid_union(whole ? whole : part, part, &arena, &error);
            assert_non_null(both);
            assert_true(ss_grid_equal(both, ss_grid_union(both, part, &arena, &error)));
            const ss_stored_grid stored = ss_grid_write(both, &arena);
            whole = ss_grid_read(&stored, &arena, &error);
        }
        assert_no_cell_stands_twice(whole);
        for (int i = 0; i < PARTS; i++) {
            assert_holds(whole, ss_sweep_grid(sweeps[i]));
            ss_sweep_free(sweeps[i]);
        }
    }
    (void)state;
}

/* Sharing a checkpoint, one of them would start again in every run, and so never finish. */
static void twin_entries_have_keys_of_their_own(void **state)
{
    ss_sweep *sweep = parse("{problem: quadratic, n: 5, seeds: 1, algorithms: "
                            "[gda, {name: gda, iterations: [n, n^2]}, {name: gda, label: third}]}");
    assert_no_cell_stands_twice(ss_sweep_grid(sweep));
    ss_sweep_free(sweep);
    (void)state;
}

static void a_key_follows_another_through_growing(void **state)
{
    static const struct {
        const char *old, *new;
        int variants; /* 0 if refused */
    } cases[] = {
        {"mu: 1", "mu_x: 1.0", 1},
        {"mu: 1", "mu: [2, 1]", 2},
        {"mu: 1", "mu_x: [1, 2, 3]", 3},
        {"mu_x: 1", "mu: [1, 2]", 2},
        {"mu: 1", "mu: [1, 2], mu_x: 1", 2},
        {"mu: [1, 2]", "mu: 3", 3},
        {"mu_x: [1, 2]", "mu: 1", 2},
        {"mu: 1", "mu: [2, 3]", 0},
        {"mu: 1", "mu_x: 2", 0},
        {"mu: [1, 2]", "mu: [1, 2], mu_x: 1", 0},
        {"mu_x: 2", "mu: [1, 2]", 0},
    };
    for (int i = 0; i < SS_COUNT(cases); i++) {
        SS_SCRATCH(arena);
        ss_error error;
        const char *start = "{n: 5, seeds: 1, algorithms: esp, problem: {name: quadratic";
        ss_sweep *old = parse(ss_arena_printf(&arena, "%s, %s}}", start, cases[i].old));
        ss_sweep *new = parse(ss_arena_printf(&arena, "%s, %s}}", start, cases[i].new));
        const ss_grid *both = ss_grid_union(ss_sweep_grid(old), ss_sweep_grid(new), &arena, &error);
        if ((both ? both->variant_count : 0) != cases[i].variants)
            fail_msg("from %s to %s", cases[i].old, cases[i].new);
        if (both) {
            assert_holds(both, ss_sweep_grid(old));
            assert_holds(both, ss_sweep_grid(new));
        }
        ss_sweep_free(old);
        ss_sweep_free(new);
    }
    (void)state;
}

static ss_stored_grid stored_as(const char *sweep, const char *identities)
{
    ss_stored_grid stored;
    for (int i = 0; i < SS_STORED_TEXTS; i++)
        stored.texts[i] = i == SS_STORED_SWEEP        ? sweep
                          : i == SS_STORED_IDENTITIES ? identities
                                                      : "";
    return stored;
}

/* The union of a sweep and the file of an earlier one, as the text of a sweep file. */
static const char *continued(const char *stored_text, const char *text, ss_arena *arena)
{
    ss_error error;
    const ss_stored_grid stored = stored_as(stored_text, "");
    ss_sweep *sweep =
        ss_sweep_parse(&(ss_sweep_source){"s.yaml", text, strlen(text), .stored = &stored}, &error);
    const ss_grid *old = ss_grid_read(&stored, arena, &error);
    const ss_grid *both = sweep ? ss_grid_union(old, ss_sweep_grid(sweep), arena, &error) : NULL;
    const char *result = both ? ss_grid_write(both, arena).texts[SS_STORED_SWEEP]
                              : ss_arena_printf(arena, "%s", error.message);
    ss_sweep_free(sweep);
    return result;
}

static const char *written_out(const char *text, ss_arena *arena)
{
    ss_sweep *sweep = parse(text);
    const char *result = ss_grid_write(ss_sweep_grid(sweep), arena).texts[SS_STORED_SWEEP];
    ss_sweep_free(sweep);
    return result;
}

static void a_key_that_is_left_out_takes_its_stored_value(void **state)
{
    static const char *const cases[][3] = {
        /* stored, asked for, and what that then means */
        {"{name: gda, step: 0.1}", "gda", "{name: gda, step: 0.1}"},
        {"{name: gda, step_y: 2}", "{name: gda}", "{name: gda, step_y: 2}"},
        {"{name: gda, clip: 2}", "gda, eg", "{name: gda, clip: 2}, eg"},
        {"{name: gda, step: 1, iterations: 9}", "{name: gda, step: [1, 2]}",
         "{name: gda, step: [1, 2], iterations: 9}"},
        {"{name: gda, step: [1], iterations: 9}", "{name: gda, step: [2, 1]}",
         "{name: gda, step: [2, 1], iterations: 9}"},
        {"{name: gda, step: [1, 2]}", "gda", "gda, {name: gda, step: [1, 2]}"},
        {"{name: gda, step: 1, label: a}", "gda", "gda, {name: gda, step: 1, label: a}"},
        {"{name: sgda, iterations: 9}", "sgda, {name: sgda, batch: [1, 2]}",
         "{name: sgda, iterations: 9}, {name: sgda, batch: [1, 2]}"},
    };
    static const char full[] = "{problem: {name: quadratic, dim: [2, 3], mu_y: 4}, n: 5, seeds: 1,"
                               "replays: 2, trace: 3, shortcuts: false, algorithms: [%s]}",
                      brief[] = "{problem: quadratic, n: 5, seeds: 1, algorithms: [%s]}";
    for (int i = 0; i < SS_COUNT(cases); i++) {
        SS_SCRATCH(arena);
        const char *stored = written_out(ss_arena_printf(&arena, full, cases[i][0]), &arena);
        assert_string_equal(continued(stored, ss_arena_printf(&arena, brief, cases[i][1]), &arena),
                            written_out(ss_arena_printf(&arena, full, cases[i][2]), &arena));
    }
    (void)state;
}

static void a_typed_text_may_change_while_its_identity_stays(void **state)
{
    static const char form[] = "{problem: {define: \"%s\", k: 1}, n: 5, seeds: 1, algorithms: "
                               "[{label: a, update: \"v = 0\", update2: 1}]}";
    SS_SCRATCH(arena);
    ss_error error;
    const char *texts[] = {"min w\\nf = w", "# w\\nmin w\\nf = w", "min w\\nf = -w"},
               *identities[] = {"a1\nb2\n", "a1\nb2\n", "a3\nb2\n"};
    const ss_grid *grids[3];
    for (int i = 0; i < 3; i++) {
        const ss_stored_grid stored =
            stored_as(ss_arena_printf(&arena, form, texts[i]), identities[i]);
        grids[i] = ss_grid_read(&stored, &arena, &error);
    }
    const ss_stored_grid both =
        ss_grid_write(ss_grid_union(grids[0], grids[1], &arena, &error), &arena);
    assert_non_null(strstr(both.texts[SS_STORED_SWEEP], "define: |-\n    # w\n    min w\n"));
    assert_string_equal(both.texts[SS_STORED_IDENTITIES], "00000000000000a1\n00000000000000b2\n");
    assert_null(ss_grid_union(grids[0], grids[2], &arena, &error));
    assert_non_null(strstr(error.message, "problem.define has changed"));
    (void)state;
}

static void a_plugin_is_known_by_its_tokens(void **state)
{
    static const char *const same[][2] = {
        {"int a=b+1;", "/* a */ int\ta = b // \"\n + 1 ;\n"},
        {"#define A(x) x+1\nA(2)", " # define A(x) \\\n x + /*\n*/ 1\n\nA (2)"},
    };
    static const char *const different[][2] = {
        {"a+ ++b", "a++ +b"},
        {"\"a b\"", "\"a  b\""},
        {"\"/* a */\"", "\"/* b */\""},
        {"'\"' /**/ \"a b\"", "'\"' \"a  b\""},
        {"\"\\\" a\"", "\"\\\"  a\""},
        {"#define A(x)", "#define A (x)"},
        {"#define A 1\n-2", "#define A 1 -2"},
        {"a // b\nc", "a // b\\\nc"},
        {"int a", "inta"},
    };
    for (int i = 0; i < SS_COUNT(same); i++)
        assert_int_equal(ss_plugin_identity(same[i][0]), ss_plugin_identity(same[i][1]));
    for (int i = 0; i < SS_COUNT(different); i++)
        assert_int_not_equal(ss_plugin_identity(different[i][0]),
                             ss_plugin_identity(different[i][1]));
    (void)state;
}

static void damaged_text_is_read_or_refused_with_its_place(void **state)
{
    static const char marks[] = "[]{},:&*!|>'\"#-\n\t 0e\xff";
    int refused = 0;
    for (int trial = 0; trial < 3000; trial++) {
        SS_SCRATCH(arena);
        ss_error error;
        char *text = ss_arena_printf(&arena, "%s", random_sweep(&arena));
        const int at = below((int)strlen(text));
        text[at] = marks[below(sizeof marks - 1)];
        ss_sweep *sweep = try_to_parse(text, &error);
        if (!sweep && (error.exit != SS_BAD_INPUT || strncmp(error.message, "s.yaml:", 7) != 0))
            fail_msg("%s\n%s", error.message, text);
        refused += !sweep;
        ss_sweep_free(sweep);
        const ss_stored_grid stored = stored_as(text, "");
        if (!ss_grid_read(&stored, &arena, &error))
            assert_int_equal(error.exit, SS_BAD_INPUT);
    }
    assert_in_range(refused, 1500, 2999);
    (void)state;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stored_text_reads_back_in_both_ways),
        cmocka_unit_test(a_union_holds_each_unit_of_its_parts_once),
        cmocka_unit_test(twin_entries_have_keys_of_their_own),
        cmocka_unit_test(a_key_follows_another_through_growing),
        cmocka_unit_test(a_key_that_is_left_out_takes_its_stored_value),
        cmocka_unit_test(a_typed_text_may_change_while_its_identity_stays),
        cmocka_unit_test(a_plugin_is_known_by_its_tokens),
        cmocka_unit_test(damaged_text_is_read_or_refused_with_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
