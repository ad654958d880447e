/* However a bundle is interrupted, and whoever a unit is bundled with, its bits are the same. */
#include "base/cpu.h"
#include "catalog/catalog.h"
#include "run/bundle.h"
#include "sweep/sweep.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static const int32_t seeds[] = {0, 1, 2, 5, 8};

static ss_sweep *load(const char *problem, const char *algorithm, const char *keys, int n,
                      ss_arena *arena)
{
    const char *text = ss_arena_printf(
        arena,
        "{problem: {name: %s}, n: %d, seeds: 1, replays: 2, trace: 3, algorithms: [{name: %s%s}]}",
        problem, n, algorithm, keys);
    ss_error error;
    ss_sweep *sweep =
        ss_sweep_parse(&(ss_sweep_source){"sweep.yaml", text, .size = strlen(text)}, &error);
    if (!sweep || !ss_sweep_check(sweep, NULL, NULL, &error))
        fail_msg("%s", error.message);
    return sweep;
}

static bool stop_now_and_then(void *context)
{
    int *polls = context;
    ++*polls;
    return (*polls & (*polls - 1)) != 0; /* ever more rarely, so that all work ends */
}

/* After every piece of work, all that survives is the saved state. */
static ss_bundle *run_in_pieces(const ss_cell *cell, const int32_t *seed, int *polls,
                                ss_arena *arena)
{
    const ss_poller poller = {stop_now_and_then, polls};
    ss_bundle *bundle = ss_bundle_new(cell, seed, 1, poller);
    void *state = ss_arena_alloc(arena, 1, ss_bundle_state_bytes(bundle));
    for (int pieces = 1; !ss_bundle_advance(bundle, 0); pieces++) {
        if (pieces % 4 != 0)
            continue;
        ss_bundle_save(bundle, state);
        ss_bundle_free(bundle);
        bundle = ss_bundle_new(cell, seed, 1, poller);
        ss_bundle_restore(bundle, state);
    }
    return bundle;
}

static void assert_same_unit(const ss_cell *cell, const ss_results *whole, int unit,
                             const ss_results *alone)
{
    assert_int_equal(ss_results_statuses(whole)[unit], SS_DONE);
    for (int i = 0; i < whole->column_count; i++) {
        const char *name = cell->variables->items[i].name;
        if (strcmp(name, "seconds") != 0 &&
            memcmp(ss_results_values(whole, i, unit), ss_results_values(alone, i, 0),
                   whole->columns[i].length * sizeof(double)) != 0)
            fail_msg("%s of %s on %s differs", name, cell->method.algorithm->name,
                     cell->instance.problem->name);
    }
}

static void compare_at(int n, const char *problem, const char *algorithm, const char *keys)
{
    SS_SCRATCH(arena);
    ss_sweep *sweeps[2];
    ss_cell cells[2];
    for (int i = 0; i < 2; i++) { /* Each has its own cache. */
        ss_error error;
        sweeps[i] = load(problem, algorithm, keys, n, &arena);
        assert_true(ss_sweep_cell(sweeps[i], 0, &cells[i], &arena, &error));
    }
    ss_bundle *whole = ss_bundle_new(&cells[0], seeds, SS_COUNT(seeds), (ss_poller){0});
    assert_true(ss_bundle_advance(whole, 1e9));
    for (int unit = 1; unit < SS_COUNT(seeds); unit += 3) {
        int polls = 0;
        ss_bundle *alone = run_in_pieces(&cells[1], &seeds[unit], &polls, &arena);
        assert_same_unit(&cells[0], ss_bundle_results(whole), unit, ss_bundle_results(alone));
        ss_bundle_free(alone);
    }
    ss_bundle_free(whole);
    ss_sweep_free(sweeps[0]);
    ss_sweep_free(sweeps[1]);
}

static void compare(const char *problem, const char *algorithm, const char *keys)
{
    compare_at(6, problem, algorithm, keys);
}

static void compare_all_algorithms(const char *problem)
{
    for (const ss_algorithm *const *a = ss_builtins()->algorithms; *a; a++) {
        compare(problem, (*a)->name, (*a)->direct ? "" : ", iterations: 600");
        if (!(*a)->direct)
            compare(problem, (*a)->name,
                    ", iterations: 40, batch: 4, sampling: shuffle, output: last");
    }
}

/* Chooses this CPU path, or the next that the CPU has. False if there is none. */
static bool choose_path_from(ss_cpu_path *path)
{
    for (ss_error error; *path < SS_CPU_PATHS; ++*path) {
        setenv("SADDLESWEEP_CPU", ss_cpu_name(*path), 1);
        if (ss_cpu_choose(&error))
            return true;
    }
    return false;
}

static void bits_depend_on_neither_companions_nor_pauses(void **state)
{
    (void)state;
    static const char *const problems[] = {
        "quadratic, dim: 12, radius: 0.6", "warped, dim: 2", "logistic, dim: 3, rows: 200, mu_x: 1",
        "logistic, dim: 12, rows: 50, radius_x: 0.3", "auc, dim: 4, rows: 50, radius: 1"};
    for (ss_cpu_path path = 0; choose_path_from(&path); path++)
        for (int i = 0; i < SS_COUNT(problems); i++)
            compare_all_algorithms(problems[i]);
}

static void random_numbers_depend_on_neither(void **state)
{
    (void)state;
    for (ss_cpu_path path = 0; choose_path_from(&path); path++) {
        compare("quadratic, dim: 12", "gda", ", iterations: 600, clip: 0.5, sigma: 0.1");
        compare("game, dim: 3, rows: 20", "eag",
                ", iterations: 600, batch: 3, same_batch: true, midpoint_step: 1/t, sigma: 0.1");
        compare("quadratic, dim: 12", "sgda",
                ", iterations: 600, agents: 3, local_steps: 7, topology: ring, sigma: 1/t");
        compare("classifier, dim: 3, rows: fresh", "esp", "");
        compare("logistic, dim: 12, rows: fresh", "sgda", ", iterations: 600");
        compare("gan, hidden: 2, rows: 20", "adam", ", iterations: 600, batch: 3");
    }
}

/* In `quadratic`, some seeds leap, and those with a row longer than the radius scale lazily. */
static void lazy_runs_and_leaps_depend_on_neither(void **state)
{
    (void)state;
    for (ss_cpu_path path = 0; choose_path_from(&path); path++) {
        compare_at(64, "logistic, dim: 67, radius_x: 0.3, rows: 80", "sgda",
                   ", iterations: 5000, step: 0.3");
        compare_at(64, "auc, dim: 20, radius: 1, rows: 80", "agda",
                   ", iterations: 5000, step: 0.3");
        compare_at(64, "quadratic, dim: 67, radius: 10.3", "sgda", ", iterations: 5001, step: 1/t");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bits_depend_on_neither_companions_nor_pauses),
        cmocka_unit_test(lazy_runs_and_leaps_depend_on_neither),
        cmocka_unit_test(random_numbers_depend_on_neither)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
