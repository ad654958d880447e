/* A bundle works through its units a group at a time. A group has as many units as there are lanes:
 * its trajectories run in packs, one pack after another, then those of any search for the worst
 * neighbours, and then it is measured, a unit in each lane. Samples, searches and packs are made
 * again whenever they are missing, so the state holds none of them. */
#include "run/bundle.h"

#include "base/clock.h"
#include "cell/instance.h"
#include "run/engine.h"
#include "run/search/worst_neighbour.h"
#include "sample/fresh.h"

#include <math.h>
#include <string.h>

typedef struct {
    int group;      /* its first unit */
    int trajectory; /* the first of the pack in hand; past the group's last run while measuring */
    int point;      /* the next to record or to measure */
    int64_t t;      /* of the pack in hand */
    double seconds;
    double running, measuring; /* on the wall clock */
} position;

struct ss_bundle {
    ss_arena arena, group_arena, search_arena, work_arena, row_arenas[SS_WIDEST];
    const ss_engine *engine;
    const ss_cell *cell;
    ss_plan plan;
    int count, trajectories, points; /* units; and runs, and points of the trace, of each */
    size_t size;                     /* of an output */
    int block_seeds;                 /* that share a population of fresh draws; otherwise 0 */
    const int64_t *times;
    ss_interrupt interrupt;
    double *measuring_seconds;
    const ss_solutions *given;

    position at;
    ss_results *results;
    double *outputs;       /* of the group, by unit, point and trajectory */
    ss_run_totals *totals; /* likewise */
    int search_count;      /* one for each unit of a group, or none */
    ss_search_state *searches;
    double *worst_points;
    size_t pack_state_bytes;
    void *pack_state; /* restored, and waiting for its pack */

    int64_t stride; /* updates between looks at the clock */
    ss_sample samples[SS_WIDEST];
    bool drawn[SS_WIDEST];
    ss_search *search;
    ss_pack *pack;
    struct ss_terms *terms;
};

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

static size_t output_count(const ss_bundle *b)
{
    return (size_t)smaller(b->engine->width, b->count) * b->points * b->trajectories;
}

/* The updates after which a run is measured. Where log spacing would repeat a t, the next free one
 * is taken. */
static const int64_t *trace_times(const ss_cell *cell, ss_arena *arena)
{
    const int count = ss_trace_points(cell);
    int64_t *times = SS_NEW(arena, int64_t, count), last = cell->method.iterations;
    for (int i = 0; i < count - 1; i++) {
        int64_t wanted =
            llround(cell->recording.trace_is_linear ? (double)last * (i + 1) / count
                                                    : pow((double)last, (double)i / (count - 1)));
        int64_t earliest = i > 0 ? times[i - 1] + 1 : 1, latest = last - (count - 1 - i);
        times[i] = wanted < earliest ? earliest : wanted > latest ? latest : wanted;
    }
    times[count - 1] = last;
    return times;
}

static ss_results *new_results(const ss_cell *cell, const int32_t *seeds, int count,
                               ss_arena *arena)
{
    int lengths[SS_PER_CELL];
    ss_extent_lengths(cell, lengths);
    ss_results *results = ss_results_new(*cell->variables, lengths, count, arena);
    memcpy(ss_results_seeds(results), seeds, count * sizeof *seeds);
    ss_results_clear(results);
    return results;
}

/* On its sample, on each replay's, and in a search. */
static int runs_of_unit(const ss_cell *cell)
{
    const bool searches = ss_needs_of(*cell->variables) & SS_NEEDS_SEARCH;
    return 1 + cell->recording.replays + (searches ? SS_SEARCH_REPLAYS : 0);
}

ss_bundle *ss_bundle_new(const ss_cell *cell, const int32_t *seeds, int count, ss_poller poller)
{
    ss_arena arena = {0};
    ss_bundle *b = SS_NEW(&arena, ss_bundle, 1);
    b->engine = ss_the_engine();
    b->cell = cell;
    b->plan = ss_plan_of(cell);
    b->count = count;
    b->trajectories = 1 + cell->recording.replays;
    b->points = ss_trace_points(cell);
    b->size = cell->instance.x_size + cell->instance.y_size;
    b->block_seeds = cell->instance.source.sampler ? ss_block_seeds(&cell->instance.source) : 0;
    b->times = trace_times(cell, &arena);
    b->interrupt.poller = poller;
    b->measuring_seconds = SS_NEW(&arena, double, cell->variables->count);
    b->results = new_results(cell, seeds, count, &arena);
    b->outputs = SS_NEW(&arena, double, output_count(b) * b->size);
    b->totals = SS_NEW(&arena, ss_run_totals, output_count(b));
    b->search_count = runs_of_unit(cell) > b->trajectories ? smaller(b->engine->width, count) : 0;
    b->searches = SS_NEW(&arena, ss_search_state, b->search_count);
    b->worst_points = SS_NEW(&arena, double, b->search_count * b->size);
    b->pack_state_bytes = b->engine->pack_state_bytes(cell, &b->plan);
    b->stride = 1;
    b->arena = arena;
    return b;
}

void ss_bundle_give(ss_bundle *b, const ss_solutions *outputs)
{
    b->given = outputs;
}

static void drop_work(ss_bundle *b)
{
    ss_arena_free(&b->work_arena);
    b->pack = NULL;
    b->terms = NULL;
}

static void drop_search(ss_bundle *b)
{
    ss_arena_free(&b->search_arena);
    b->search = NULL;
}

static void drop_samples(ss_bundle *b)
{
    drop_search(b);
    ss_arena_free(&b->group_arena);
    for (int i = 0; i < SS_WIDEST; i++) {
        ss_arena_free(&b->row_arenas[i]);
        b->drawn[i] = false;
    }
}

void ss_bundle_free(ss_bundle *b)
{
    if (!b)
        return;
    drop_work(b);
    drop_samples(b);
    ss_arena arena = b->arena;
    ss_arena_free(&arena);
}

static const int32_t *group_seeds(const ss_bundle *b)
{
    return ss_results_seeds(b->results) + b->at.group;
}

/* They are measured together, so they have one population. */
static int group_units(const ss_bundle *b)
{
    const int most = smaller(b->engine->width, b->count - b->at.group);
    const int32_t *seeds = group_seeds(b);
    for (int i = 1; b->block_seeds && i < most; i++)
        if (seeds[i] / b->block_seeds != seeds[0] / b->block_seeds)
            return i;
    return most;
}

static int group_trajectories(const ss_bundle *b)
{
    return group_units(b) * b->trajectories;
}

static int group_runs(const ss_bundle *b)
{
    return group_trajectories(b) + (b->search_count ? group_units(b) * SS_SEARCH_REPLAYS : 0);
}

/* The member of the group whose search is in hand, or -1 before the searches. */
static int searched_member(const ss_bundle *b)
{
    const int run = b->at.trajectory - group_trajectories(b);
    return run < 0 ? -1 : run / SS_SEARCH_REPLAYS;
}

static int pack_lanes(const ss_bundle *b)
{
    const int end = searched_member(b) < 0 ? group_trajectories(b) : group_runs(b);
    return smaller(b->engine->width, end - b->at.trajectory);
}

static bool is_finished(const ss_bundle *b)
{
    return b->at.group >= b->count || *b->results->reason;
}

/* The replays that a stored unit has already are drawn, since they come first, and passed over. */
static int replays_drawn(const ss_bundle *b)
{
    return b->cell->recording.first_replay + b->cell->recording.replays;
}

static bool draw_fresh_samples(ss_bundle *b)
{
    if (*b->drawn)
        return true;
    ss_arena_free(&b->group_arena);
    *b->drawn = ss_fresh_samples(b->samples, &b->cell->instance.source, group_seeds(b),
                                 group_units(b), replays_drawn(b), &b->interrupt, &b->group_arena);
    for (int member = 0; *b->drawn && member < group_units(b); member++)
        b->samples[member].replacements += b->cell->recording.first_replay;
    return *b->drawn;
}

/* For SS_EXACT_MEAN only batches need the rows themselves, and only until the unit's last pack has
 * run. */
static bool draw_sample(ss_bundle *b, int member, bool for_running)
{
    if (b->cell->instance.source.sampler)
        return draw_fresh_samples(b);
    if (b->drawn[member])
        return true;
    ss_arena *row_arena =
        for_running && ss_needs_rows(&b->cell->method) ? &b->row_arenas[member] : NULL;
    b->drawn[member] =
        ss_sample_draw(&b->samples[member], &b->cell->instance.source, group_seeds(b)[member],
                       replays_drawn(b), &b->interrupt, &b->group_arena, row_arena);
    b->samples[member].replacements += b->cell->recording.first_replay;
    return b->drawn[member];
}

static size_t output_number(const ss_bundle *b, int member, int point, int trajectory)
{
    return ((size_t)member * b->points + point) * b->trajectories + trajectory;
}

static ss_outputs outputs_of(const ss_bundle *b, int member, int point)
{
    const size_t first = output_number(b, member, point, 0);
    ss_outputs outputs = {b->times[point], b->outputs + first * b->size,
                          .totals = b->totals + first};
    if (b->search_count) {
        outputs.worst_point = b->worst_points + member * b->size;
        outputs.worst_totals = &b->searches[member].worst_totals;
    }
    return outputs;
}

static bool choose_trajectories(ss_bundle *b, ss_trajectory *lanes)
{
    for (int lane = 0; lane < pack_lanes(b); lane++) {
        int number = b->at.trajectory + lane, member = number / b->trajectories;
        if (!draw_sample(b, member, true))
            return false;
        lanes[lane] = (ss_trajectory){&b->samples[member], number % b->trajectories - 1};
    }
    return true;
}

static bool choose_neighbours(ss_bundle *b, ss_trajectory *lanes)
{
    const int member = searched_member(b);
    if (!b->search)
        b->search =
            ss_search_new(b->cell, group_seeds(b)[member], outputs_of(b, member, b->points - 1),
                          &b->searches[member], b->worst_points + member * b->size, &b->interrupt,
                          &b->search_arena);
    if (b->search)
        ss_search_propose(b->search, lanes, pack_lanes(b));
    else
        drop_search(b);
    return b->search;
}

static bool start_pack(ss_bundle *b)
{
    ss_trajectory lanes[SS_WIDEST];
    if (!(searched_member(b) < 0 ? choose_trajectories : choose_neighbours)(b, lanes))
        return false;
    ss_pack *pack =
        b->engine->pack_new(b->cell, &b->plan, lanes, pack_lanes(b), &b->interrupt, &b->work_arena);
    if (b->interrupt.stopped)
        return false;
    if (b->at.t > 0)
        b->engine->pack_transfer(pack, &(ss_transfer){b->pack_state, .restores = true});
    b->pack = pack;
    return true;
}

static void end_pack(ss_bundle *b)
{
    drop_work(b);
    b->at.trajectory += pack_lanes(b);
    b->at.point = 0;
    b->at.t = 0;
}

static void read_pack(ss_bundle *b)
{
    const int lanes = pack_lanes(b);
    double *outputs[SS_WIDEST] = {0};
    ss_run_totals totals[SS_WIDEST];
    size_t numbers[SS_WIDEST];
    for (int lane = 0; lane < lanes; lane++) {
        const int run = b->at.trajectory + lane;
        numbers[lane] = output_number(b, run / b->trajectories, b->at.point, run % b->trajectories);
        outputs[lane] = b->outputs + numbers[lane] * b->size;
    }
    b->engine->pack_read(b->pack, outputs, totals);
    for (int lane = 0; lane < lanes; lane++)
        b->totals[numbers[lane]] = totals[lane];
    if (++b->at.point < b->points)
        return;
    end_pack(b);
    for (int member = 0; member < b->at.trajectory / b->trajectories; member++)
        ss_arena_free(&b->row_arenas[member]);
}

static void read_search_pack(ss_bundle *b)
{
    double *outputs[SS_WIDEST];
    ss_run_totals totals[SS_WIDEST];
    for (int lane = 0; lane < pack_lanes(b); lane++)
        outputs[lane] = SS_NEW(&b->work_arena, double, b->size);
    b->engine->pack_read(b->pack, outputs, totals);
    for (int lane = 0; lane < pack_lanes(b); lane++)
        ss_search_observe(b->search, outputs[lane], totals[lane]);
    const int member = searched_member(b);
    end_pack(b);
    if (searched_member(b) != member)
        drop_search(b);
}

static void run_pack(ss_bundle *b)
{
    if (!b->pack && !start_pack(b))
        return;
    ss_error error;
    int64_t until = b->times[searched_member(b) < 0 ? b->at.point : b->points - 1];
    /* A direct algorithm has made no progress that abandoning its one update could lose. */
    b->interrupt.must_finish = !b->cell->method.algorithm->direct;
    int64_t t = b->engine->pack_advance(b->pack, until, b->stride, &error);
    if (t < 0)
        ss_results_fail(b->results, error.message);
    else if (!b->interrupt.stopped && (b->at.t = t) == until)
        (searched_member(b) < 0 ? read_pack : read_search_pack)(b);
    b->interrupt.must_finish = false;
}

/* Files of format version 1 have no bound on an output's error. */
static void take_given_outputs(ss_bundle *b)
{
    const size_t x_size = b->cell->instance.x_size, y_size = b->cell->instance.y_size;
    for (int member = 0, unit = b->at.group; member < group_units(b); member++, unit++) {
        double *x = b->outputs + member * b->size;
        memcpy(x, b->given->x + unit * x_size, x_size * sizeof *x);
        memcpy(x + x_size, b->given->y + unit * y_size, y_size * sizeof *x);
        b->totals[member] = (ss_run_totals){.tolerance = fmax(b->given->errors[unit], 0)};
    }
    b->at.trajectory = group_runs(b);
}

static void measure_point(ss_bundle *b)
{
    int count = group_units(b);
    ss_outputs outputs[SS_WIDEST];
    for (int member = 0; member < count; member++) {
        if (!draw_sample(b, member, false))
            return;
        outputs[member] = outputs_of(b, member, b->at.point);
    }
    if (!b->terms)
        b->terms = b->engine->terms_new(b->cell, b->samples, count, &b->interrupt, &b->work_arena);
    const int point = b->cell->recording.trace_points - b->points + b->at.point;
    b->engine->record_measures(
        b->terms, outputs, (ss_destination){b->results, b->at.group, point, b->measuring_seconds});
    if (b->interrupt.stopped || ++b->at.point < b->points)
        return;
    drop_work(b);
    drop_samples(b);
    b->at.group += count;
    if (!is_finished(b))
        memset(b->searches, 0, b->search_count * sizeof *b->searches);
    b->at.trajectory = 0;
    b->at.point = 0;
}

/* Does one short piece of work, and returns the time at which it ended. */
static double work(ss_bundle *b, double start)
{
    int64_t before = b->at.t;
    const bool is_running = b->at.trajectory < group_runs(b);
    if (is_running)
        (b->given ? take_given_outputs : run_pack)(b);
    else
        measure_point(b);
    double now = ss_wall_seconds();
    *(is_running ? &b->at.running : &b->at.measuring) += now - start;
    if (b->at.t - before == b->stride && now - start < 1e-4)
        b->stride *= 4;
    else if (b->at.t > before && now - start > 2e-3 && b->stride > 1)
        b->stride /= 2;
    return now;
}

static void share_out_seconds(const ss_bundle *b)
{
    const int column = ss_find_variable(*b->cell->variables, "seconds");
    for (int unit = 0; column >= 0 && unit < b->count; unit++)
        *ss_results_values(b->results, column, unit) = b->at.seconds / b->count;
}

bool ss_bundle_advance(ss_bundle *b, double seconds)
{
    double started = ss_cpu_seconds(), now = ss_wall_seconds(), deadline = now + seconds;
    b->interrupt.stopped = false;
    while (!is_finished(b) && !b->interrupt.stopped && now <= deadline)
        now = work(b, now);
    if (b->interrupt.stopped)
        drop_work(b);
    b->at.seconds += ss_cpu_seconds() - started;
    if (is_finished(b))
        share_out_seconds(b);
    return is_finished(b);
}

double ss_bundle_share_run(const ss_bundle *b)
{
    if (is_finished(b))
        return 1;
    double running = pack_lanes(b) * (double)b->at.t / (double)b->cell->method.iterations;
    return (b->at.group + (b->at.trajectory + running) / runs_of_unit(b->cell)) / b->count;
}

/* Until something has been measured, the plan's guess says how much of the work that is. */
double ss_bundle_progress(const ss_bundle *b)
{
    if (is_finished(b))
        return 1;
    const double points = b->at.trajectory < group_runs(b) ? 0 : b->at.point;
    const double run = ss_bundle_share_run(b),
                 measured = (b->at.group + group_units(b) * points / b->points) / b->count;
    const double measuring = b->at.measuring * run, all = measuring + b->at.running * measured;
    const double weight = measured > 0 && all > 0 ? measuring / all : b->plan.cost.measuring_share;
    return (1 - weight) * run + weight * measured;
}

/* The state is these, and then the pack's. Without a transfer it only counts their bytes. */
static size_t transfer_state(const ss_bundle *b, ss_transfer *transfer)
{
    const struct {
        void *start;
        size_t bytes;
    } parts[] = {{(void *)&b->at, sizeof b->at},
                 {b->results, b->results->bytes},
                 {b->outputs, output_count(b) * b->size * sizeof *b->outputs},
                 {b->totals, output_count(b) * sizeof *b->totals},
                 {b->searches, b->search_count * sizeof *b->searches},
                 {b->worst_points, b->search_count * b->size * sizeof *b->worst_points}};
    size_t bytes = 0;
    for (int i = 0; i < SS_COUNT(parts); bytes += parts[i++].bytes)
        if (transfer)
            ss_transfer_bytes(transfer, parts[i].start, parts[i].bytes);
    return bytes;
}

size_t ss_bundle_state_bytes(const ss_bundle *b)
{
    return transfer_state(b, NULL) + b->pack_state_bytes;
}

void ss_bundle_save(const ss_bundle *b, void *state)
{
    ss_transfer transfer = {state, .restores = false};
    transfer_state(b, &transfer);
    if (b->pack)
        b->engine->pack_transfer(b->pack, &transfer);
    else if (b->pack_state)
        memcpy(transfer.next, b->pack_state, b->pack_state_bytes);
    else
        memset(transfer.next, 0, b->pack_state_bytes);
}

void ss_bundle_restore(ss_bundle *b, const void *state)
{
    ss_transfer transfer = {(char *)state, .restores = true};
    transfer_state(b, &transfer);
    b->pack_state = ss_arena_copy(&b->arena, transfer.next, b->pack_state_bytes, 1);
}

const ss_results *ss_bundle_results(const ss_bundle *b)
{
    return b->results;
}

const double *ss_bundle_measuring_seconds(const ss_bundle *b)
{
    return b->measuring_seconds;
}

ss_outputs ss_bundle_outputs(const ss_bundle *b)
{
    return outputs_of(b, 0, b->points - 1);
}

int32_t ss_bundle_worst_replacement(const ss_bundle *b, double *z)
{
    if (!b->search_count || *b->results->reason)
        return -1;
    return ss_worst_replacement(b->cell, *ss_results_seeds(b->results), b->searches, z);
}

bool ss_weak_measures(const ss_cell *cell, const ss_solutions *solutions, ss_poller poller,
                      double values[SS_WEAK_VALUES])
{
    ss_interrupt interrupt = {.poller = poller};
    for (int i = 0; i < SS_WEAK_VALUES; i++)
        values[i] = NAN;
    if (solutions->count >= 2)
        ss_the_engine()->weak_measures(cell, solutions, &interrupt, values);
    return !interrupt.stopped;
}
