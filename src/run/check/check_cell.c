#include "run/check/check_cell.h"

#include "base/clock.h"
#include "base/numbers.h"
#include "cell/instance.h"
#include "run/engine.h"

#include <math.h>

enum { SEEDS = 3 };
static const double ALLOWED = 1e-6; /* relative difference */

static bool is_in_time(void *deadline)
{
    return ss_cpu_seconds() < *(const double *)deadline;
}

typedef struct {
    double *point;
    ss_run_totals totals;
} output;

/* The output of the last lane after some updates; NULL if the run fails or is interrupted. */
static output run_last_of(const ss_cell *cell, const ss_trajectory *lanes, int count,
                          int64_t updates, ss_interrupt *interrupt, ss_arena *arena)
{
    SS_SCRATCH(scratch);
    const ss_engine *engine = ss_the_engine();
    const ss_plan plan = ss_plan_of(cell);
    ss_pack *pack = engine->pack_new(cell, &plan, lanes, count, interrupt, &scratch);
    ss_error ignored;
    int64_t t = 0;
    while (t >= 0 && t < updates && ss_may_continue(interrupt, INFINITY))
        t = engine->pack_advance(pack, updates, 16, &ignored);
    if (t < 0 || interrupt->stopped)
        return (output){0};
    double *points[SS_WIDEST];
    ss_run_totals totals[SS_WIDEST];
    for (int lane = 0; lane < count; lane++)
        points[lane] = SS_NEW(arena, double, cell->instance.x_size + cell->instance.y_size);
    engine->pack_read(pack, points, totals);
    return (output){interrupt->stopped ? NULL : points[count - 1], totals[count - 1]};
}

/* Relative to the outputs, and beyond what the inner solves can account for if `allows_error`. */
static double difference(const ss_cell *cell, output a, output b, bool allows_error)
{
    const int size = cell->instance.x_size + cell->instance.y_size;
    if (!a.point || !b.point)
        return NAN;
    if (isnan(*a.point) || isnan(*b.point))
        return isnan(*a.point) && isnan(*b.point) ? 0 : INFINITY;
    if (allows_error && (a.totals.is_local || b.totals.is_local))
        return NAN;
    double distance = ss_distance_between(a.point, b.point, size);
    distance -= allows_error ? a.totals.tolerance + b.totals.tolerance : 0;
    return fmax(distance, 0) / (ss_length(a.point, size) + ss_length(b.point, size) + 1e-6);
}

typedef struct {
    double by_shortcuts, by_company;
} differences;

/* Of one seed's replay, which runs alone and then beside another seed and its own sample. */
static differences compare_runs(const ss_cell *cell, const ss_cell *plain, int32_t seed,
                                int64_t updates, ss_interrupt *interrupt)
{
    SS_SCRATCH(arena);
    ss_sample samples[2];
    if (!ss_samples_draw(samples, &cell->instance.source, (int32_t[]){seed, seed + 1}, 2, 1,
                         interrupt, &arena, ss_needs_rows(&cell->method) ? &arena : NULL))
        return (differences){NAN, NAN};
    const ss_trajectory lanes[] = {{&samples[1], -1}, {&samples[0], -1}, {&samples[0], 0}};
    const int count = ss_the_engine()->width < SS_COUNT(lanes) ? 2 : SS_COUNT(lanes);
    const ss_trajectory *last = &lanes[count - 1];
    const output alone = run_last_of(cell, last, 1, updates, interrupt, &arena);
    const output beside = run_last_of(cell, lanes, count, updates, interrupt, &arena);
    const output plainly = cell->instance.shortcuts
                               ? run_last_of(plain, last, 1, updates, interrupt, &arena)
                               : (output){0};
    differences seen = {difference(cell, alone, plainly, true),
                        difference(cell, alone, beside, false)};
    if (seen.by_shortcuts > ALLOWED) {
        /* Kinks or a long step can magnify rounding without limit, and then nothing can be told. */
        ss_cell nudged = *plain;
        nudged.method.regularization += 1e-13 * cell->instance.smoothness;
        const output other = run_last_of(&nudged, last, 1, updates, interrupt, &arena);
        if (difference(cell, plainly, other, true) > ALLOWED / 100)
            seen.by_shortcuts = NAN;
    }
    return seen;
}

/* The test of convergence comes after the first block of updates. */
static int64_t updates_to_try(const ss_cell *cell, ss_effort effort)
{
    const int64_t enough = effort == SS_THOROUGH || ss_plan_of(cell).cost.may_stop_early
                               ? 2 * SS_FORMULA_BLOCK + 8
                               : 8;
    return cell->method.iterations < enough ? cell->method.iterations : enough;
}

ss_findings ss_check_runs(const ss_cell *cell, ss_effort effort, double deadline, ss_arena *arena)
{
    SS_SCRATCH(scratch);
    ss_interrupt interrupt = {.poller = {is_in_time, &deadline}};
    ss_cell narrow = *cell;
    narrow.instance = ss_narrowed_instance(&cell->instance, &scratch);
    ss_cell plain = narrow;
    plain.instance = ss_plain_instance(&narrow.instance);
    const int64_t updates = updates_to_try(&narrow, effort);
    differences seen = {NAN, NAN};
    for (int32_t seed = 0; seed < SEEDS; seed++) {
        const differences one = compare_runs(&narrow, &plain, seed, updates, &interrupt);
        seen = (differences){fmax(seen.by_shortcuts, one.by_shortcuts),
                             fmax(seen.by_company, one.by_company)};
    }

    const ss_finding all[] = {
        ss_claim_at_most(
            "shortcuts", ALLOWED, seen.by_shortcuts, 0,
            "a run differs with `shortcuts: false`, so a promise or closed form is false"),
        ss_claim_at_most("independence", 0, seen.by_company, 0,
                         "a run depends on those beside it, as through a static variable or a "
                         "choice made for all lanes"),
    };
    return (ss_findings){ss_arena_copy(arena, all, SS_COUNT(all), sizeof *all), SS_COUNT(all)};
}

ss_findings ss_check_closed_forms(const ss_instance *instance, double deadline, ss_arena *arena)
{
    static const struct {
        const char *name;
        ss_side first, last;
    } forms[] = {{"best_x", SS_X, SS_X}, {"best_y", SS_Y, SS_Y}, {"saddle", SS_X, SS_Y}};
    SS_SCRATCH(scratch);
    ss_interrupt interrupt = {.poller = {is_in_time, &deadline}};
    const ss_instance narrow = ss_narrowed_instance(instance, &scratch);
    const ss_closed_forms *closed = &narrow.problem->closed;
    const bool has[] = {closed->best_x, closed->best_y, closed->saddle};
    ss_finding *items = SS_NEW(arena, ss_finding, SS_COUNT(forms));
    int count = 0;
    for (int i = 0; i < SS_COUNT(forms) && ss_allows(&narrow, SS_CLOSED_FORMS); i++)
        if (has[i])
            items[count++] = ss_claim_at_most(
                forms[i].name, ALLOWED,
                ss_the_engine()->closed_form_shortfall(&narrow, forms[i].first, forms[i].last,
                                                       &interrupt),
                0, "the closed form is outside the set, or the solver finds a better point");
    return (ss_findings){items, count};
}
