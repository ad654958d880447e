/* What the command line cannot easily bring about: failed units, a stop while growing, and files
 * from other versions. */
#include "farm/cell_table.h"
#include "run/bundle.h"
#include "store/build.h"
#include "store/result.h"
#include "store/writer.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

static ss_arena arena;
static ss_error error;

typedef struct {
    ss_sweep *sweep;
    ss_lock lock;
    ss_stored_units stored;
    ss_writer *writer;
} open_run;

/* Two cells, at n = 2 and n = 3. */
static bool begin(open_run *run, const char *path, const char *seeds, ss_progress progress)
{
    const char *text = ss_arena_printf(
        &arena, "{problem: {name: quadratic, dim: 2}, n: [2, 3], seeds: %s, algorithms: [gda]}",
        seeds);
    *run = (open_run){
        .sweep = ss_sweep_parse(
            &(ss_sweep_source){.path = "sweep.yaml", .bytes = text, .size = strlen(text)}, &error)};
    assert_true(run->sweep && ss_sweep_check(run->sweep, NULL, NULL, &error));
    assert_true(ss_lock_take(&run->lock, path, &arena, &error));
    ss_cell_table table;
    assert_true(ss_cell_table_make(&table, run->sweep, 1, &arena, &error));
    ss_store_request request = {run->sweep, ss_sweep_grid(run->sweep), table.metadata, false,
                                progress};
    return ss_store_prepare(&run->lock, &request, &run->stored, &arena, &error) &&
           ss_writer_open(&run->writer, path, request.wanted, MPI_COMM_WORLD, false, &error);
}

static void end(open_run *run)
{
    assert_true(ss_writer_close(run->writer, &error));
    ss_lock_release(&run->lock);
    ss_sweep_free(run->sweep);
}

static bool merge(open_run *run, const char *first, const char *second)
{
    assert_true(ss_writer_close(run->writer, &error));
    run->writer = NULL;
    return ss_store_merge(&run->lock, (const char *[]){first, second}, 2, &error);
}

#define UNITS(cell, ...)                                                                           \
    ((ss_unit_set){cell, (int32_t[]){__VA_ARGS__}, SS_COUNT(((int32_t[]){__VA_ARGS__}))})

static void put_failed(open_run *run, ss_unit_set units, const char *reason)
{
    assert_true(ss_writer_put(run->writer, units.cell,
                              ss_results_of_failure(units.seeds, units.count, reason, &arena),
                              &error));
}

static void put_measures(open_run *run, ss_unit_set units, ss_variables variables)
{
    ss_cell cell;
    assert_true(ss_sweep_cell(run->sweep, units.cell, &cell, &arena, &error));
    cell.variables = &variables;
    ss_bundle *bundle = ss_bundle_new(&cell, units.seeds, units.count, (ss_poller){0});
    while (!ss_bundle_advance(bundle, 1))
        continue;
    assert_true(ss_writer_put(run->writer, units.cell, ss_bundle_results(bundle), &error));
    ss_bundle_free(bundle);
}

static ss_variables variables_of(const open_run *run)
{
    return ss_sweep_variables(run->sweep);
}

static void put_done(open_run *run, ss_unit_set units)
{
    put_measures(run, units, variables_of(run));
}

/* A letter for each unit: its status, or the first of its reason. */
static void assert_units(const char *path, const char *expected)
{
    ss_result *result = ss_result_open(path, &error);
    int64_t count = ss_grid_units(result->grid);
    const char **reasons = SS_NEW(&arena, const char *, count);
    char *found = SS_NEW(&arena, char, count + 1);
    assert_true(ss_result_reasons(result, 0, count, reasons, &error));
    for (int i = 0; i < count; i++)
        found[i] = *(reasons[i] ? reasons[i] : &".DVF-"[result->status[i]]);
    assert_string_equal(found, expected);
    ss_result_close(result);
}

static void reasons_outlive_growing_and_a_retry_clears_them(void **state)
{
    (void)state;
    open_run run;
    assert_true(begin(&run, "a.h5", "[1, 3, 4]", (ss_progress){0}));
    put_failed(&run, UNITS(0, 1, 4), "an overflow");
    put_failed(&run, UNITS(1, 3), "bad luck");
    put_done(&run, UNITS(1, 4));
    assert_units("a.h5", "a.a.bD");
    end(&run);

    assert_true(begin(&run, "a.h5", "[0, 1]", (ss_progress){0}));
    assert_memory_equal(run.stored.status, ((int8_t[]){0, SS_FAILED, 0, 0}), 4);
    assert_int_equal(run.stored.pending_other, 1);
    put_done(&run, UNITS(0, 0, 1));
    end(&run);
    assert_units("a.h5", "DD.a..bD");
}

static void a_merge_keeps_the_furthest_of_each_unit(void **state)
{
    (void)state;
    open_run run;
    assert_true(begin(&run, "b.h5", "3", (ss_progress){0}));
    put_failed(&run, UNITS(0, 0, 1), "an overflow");
    put_done(&run, UNITS(0, 2));
    end(&run);
    assert_true(begin(&run, "c.h5", "3", (ss_progress){0}));
    put_done(&run, UNITS(0, 0));
    put_failed(&run, UNITS(0, 2), "bad luck");
    put_failed(&run, UNITS(1, 2), "bad luck");
    assert_true(merge(&run, "b.h5", "c.h5"));
    end(&run);
    assert_units("c.h5", "DaD..b");
}

static bool stop_growing(void *context, const char *doing, double share)
{
    (void)context, (void)share;
    return strcmp(doing, "growing the result file") != 0;
}

static void a_stop_while_growing_leaves_the_old_file(void **state)
{
    (void)state;
    open_run run;
    assert_true(begin(&run, "d.h5", "1", (ss_progress){.tell = stop_growing}));
    put_done(&run, UNITS(1, 0));
    end(&run);
    assert_false(begin(&run, "d.h5", "2", (ss_progress){.tell = stop_growing}));
    assert_int_equal(error.exit, SS_STOPPED);
    end(&run);
    assert_units("d.h5", ".D");
    assert_int_not_equal(access("d.h5.unfinished", F_OK), 0);
}

static double weak_risk_of_first_cell(const char *path)
{
    ss_result *result = ss_result_open(path, &error);
    double value;
    assert_true(
        ss_result_read(result, ss_result_variable(result, "weak_risk"), 0, 1, &value, &error));
    assert_int_equal(result->weak_is_stale[0], isnan(value) != 0);
    ss_result_close(result);
    return value;
}

static void weak_measures_count_until_their_cell_gains_a_seed(void **state)
{
    (void)state;
    open_run run;
    assert_true(begin(&run, "e.h5", "3", (ss_progress){0}));
    put_done(&run, UNITS(0, 0, 2));
    ss_solutions solutions;
    assert_true(
        ss_writer_solutions(run.writer, (ss_unit_set){0}, 2, 2, &solutions, &arena, &error));
    assert_int_equal(solutions.count, 2);
    assert_int_equal(solutions.seeds[1], 2);
    assert_true(
        ss_writer_put_weak(run.writer, UNITS(0, 0, 2), (double[SS_WEAK_VALUES]){7}, &error));
    end(&run);

    assert_true(begin(&run, "e.h5", "4", (ss_progress){0}));
    assert_true(weak_risk_of_first_cell("e.h5") == 7);
    put_done(&run, UNITS(0, 1));
    assert_true(isnan(weak_risk_of_first_cell("e.h5")));
    end(&run);
}

/* With one done unit. That version has no `iterations`, and this name for `gradients`. */
static void write_as_another_version(const char *path, const char *name)
{
    open_run run;
    assert_true(begin(&run, path, "1", (ss_progress){0}));
    assert_true(ss_writer_close(run.writer, &error));
    ss_variables ours = variables_of(&run);
    ss_variable *theirs = ss_arena_copy(&arena, ours.items + 1, ours.count - 1, sizeof *theirs);
    theirs->name = name;
    const ss_grid *grid = ss_sweep_grid(run.sweep);
    ss_file_spec spec = {.wanted = grid,
                         .metadata = (ss_metadata[2]){{.x_size = 2, .y_size = 2}},
                         .grid = grid,
                         .variables = {theirs, ours.count - 1}};
    assert_true(ss_build(&spec, &run.lock, &error));
    assert_true(ss_writer_open(&run.writer, path, grid, MPI_COMM_WORLD, false, &error));
    put_measures(&run, UNITS(0, 0), spec.variables);
    end(&run);
}

/* GDA makes n^2 updates of n gradients. */
static void assert_only_the_old_unit_lacks_a_measure(const char *path)
{
    assert_units(path, "DD");
    ss_result *result = ss_result_open(path, &error);
    double updates[2], gradients[2];
    assert_true(
        ss_result_read(result, ss_result_variable(result, "iterations"), 0, 2, updates, &error));
    assert_true(
        ss_result_read(result, ss_result_variable(result, "gradients"), 0, 2, gradients, &error));
    assert_true(isnan(updates[0]) && updates[1] == 9 && gradients[0] == 8 && gradients[1] == 27);
    ss_result_close(result);
}

static void a_file_may_gain_a_measure_but_not_lose_one(void **state)
{
    (void)state;
    open_run run;
    write_as_another_version("f.h5", "gradients");
    assert_true(begin(&run, "g.h5", "1", (ss_progress){0}));
    put_done(&run, UNITS(1, 0));
    assert_true(merge(&run, "f.h5", "g.h5"));
    end(&run);
    assert_only_the_old_unit_lacks_a_measure("g.h5");

    assert_true(begin(&run, "f.h5", "1", (ss_progress){0}));
    put_done(&run, UNITS(1, 0));
    end(&run);
    assert_only_the_old_unit_lacks_a_measure("f.h5");

    write_as_another_version("h.h5", "novelty");
    assert_false(begin(&run, "h.h5", "1", (ss_progress){0}));
    assert_non_null(strstr(error.message, "has the measure novelty"));
    end(&run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reasons_outlive_growing_and_a_retry_clears_them),
        cmocka_unit_test(a_merge_keeps_the_furthest_of_each_unit),
        cmocka_unit_test(a_stop_while_growing_leaves_the_old_file),
        cmocka_unit_test(weak_measures_count_until_their_cell_gains_a_seed),
        cmocka_unit_test(a_file_may_gain_a_measure_but_not_lose_one),
    };
    MPI_Init(NULL, NULL);
    int failed = ss_cpu_choose(&error) ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
    MPI_Finalize();
    ss_arena_free(&arena);
    return failed;
}
