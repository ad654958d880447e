/* Updates run in blocks with boundaries at fixed t. A block's step sizes are computed together, its
 * points are summed apart from the total, which would otherwise lose their digits, and its first
 * update is watched for convergence. So pausing, at any t, changes no bit. */
#include "run/lanes/pack.h"

#include "base/lanes/vectors.h"
#include "run/lanes/steps.h"
#include "run/shortcuts/choice.h"
#include "run/shortcuts/lanes/convergence.h"
#include "run/shortcuts/lanes/lazy.h"
#include "run/shortcuts/lanes/leap.h"
#include "run/shortcuts/lanes/subspace.h"
#include "sample/lanes/columns.h"

/* A lane has settled when all its further updates are known to be like its last. Its companions may
 * run on, so what it will report is put aside. */
typedef struct {
    int64_t t; /* updates made */
    ss_counts counts;
    ss_lanes tolerance, projected_updates;
    bool is_local;
    ss_mask projected; /* in the last update */
    ss_mask settled;
    ss_lanes settled_at;
    ss_mask diverged; /* These count as settled. */

    /* The leap in hand. Updates are made as usual for as long as any lane is not in it. */
    int64_t leap_first, leap_end;
    ss_mask leaping;
} progress;

/* The vectors of the state. The algorithm's own follow, and then those put aside by a run that may
 * settle, or by one that leaps. */
enum { BLOCK_SUM, TOTAL, TOTAL_LOST, ITERATE, OWN_VECTORS };
enum { SETTLED_TOTAL, SETTLED_TERM, SETTLED_ITERATE, EARLIER_ITERATE, SETTLING_VECTORS };
enum { LEAP_ORIGIN, LEAP_ITERATE, LEAP_SUM, LEAPING_VECTORS };

struct ss_pack {
    ss_run_state core;
    progress progress;
    const ss_cell *cell;
    const ss_subspace *subspace; /* Each of these three is NULL where it is not used. */
    ss_lazy *lazy;
    ss_leap *leap;
    bool may_settle;
    int64_t sum_period; /* updates whose points are summed apart */

    int vector_count;
    ss_vector *vectors, *aside;
    ss_lanes *before; /* the iterate and the algorithm's vectors, before a watched update */
    ss_vector output;
    ss_lanes *partial_leap; /* its iterate and its sum */
    ss_steps steps;
};

static int aside_count(const ss_cell *cell)
{
    return ss_may_settle(cell) ? SETTLING_VECTORS : ss_may_leap(cell) ? LEAPING_VECTORS : 0;
}

static int vector_count(const ss_cell *cell)
{
    return OWN_VECTORS + cell->method.algorithm->vectors + aside_count(cell);
}

static void take_shortcuts(ss_pack *pack, ss_arena *arena)
{
    ss_run_state *core = &pack->core;
    const size_t size = core->run.size;
    pack->may_settle = ss_may_settle(pack->cell);
    if (pack->may_settle)
        pack->before = SS_NEW(arena, ss_lanes,
                              (pack->aside - core->run.iterate) * size +
                                  pack->cell->method.algorithm->numbers);
    if (ss_scales_lazily(pack->cell))
        pack->lazy = ss_lazy_new(core, arena);
    pack->sum_period = SS_BLOCK * (pack->lazy ? ss_lazy_period(pack->cell) : 1);
    pack->progress.leap_end = INT64_MAX;
    if (ss_may_leap(pack->cell)) {
        pack->leap = ss_leap_new(core, arena);
        pack->partial_leap = SS_NEW(arena, ss_lanes, 2 * size);
        pack->progress.leap_end = SS_BLOCK;
    }
}

ss_pack *ss_pack_new(const ss_cell *cell, const ss_trajectory *lanes, int count,
                     ss_interrupt *interrupt, ss_arena *arena)
{
    ss_pack *pack = SS_NEW(arena, ss_pack, 1);
    ss_run_state *core = &pack->core;
    ss_lane_samples_init(&core->samples, &cell->instance.source, lanes, count, arena);
    pack->subspace = ss_subspace_enter(&core->samples, ss_fewest_columns(cell),
                                       ss_working_dim(cell), interrupt, arena);
    ss_run_state_init(core, cell, interrupt, arena);

    pack->cell = cell;
    pack->steps = ss_steps_new(&cell->method, arena);
    pack->progress.settled = ~ss_lanes_between(0, count);
    pack->vector_count = vector_count(cell);
    pack->vectors = SS_NEW(arena, ss_vector, pack->vector_count);
    for (int i = 0; i < pack->vector_count; i++)
        pack->vectors[i].at = ss_new_vector(&core->context);
    pack->aside = pack->vectors + pack->vector_count - aside_count(cell);
    pack->output.at = ss_new_vector(&core->context);

    core->run.iterate = &pack->vectors[ITERATE];
    core->run.vectors = &pack->vectors[OWN_VECTORS];
    core->sum = cell->method.output == SS_OUTPUT_LAST ? NULL : pack->vectors[BLOCK_SUM].at;
    ss_run_start(core);
    take_shortcuts(pack, arena);
    return pack;
}

/* Within one block. */
static void make_updates(ss_pack *pack, int count)
{
    ss_run_state *r = &pack->core;
    progress *p = &pack->progress;
    void (*update)(ss_run *) = pack->cell->method.algorithm->update;
    ss_mask projections = {0};
    r->counts = p->counts;
    r->tolerance = p->tolerance;
    for (int i = (int)(p->t % SS_BLOCK), end = i + count; i < end; i++) {
        r->run.t = ++p->t;
        r->run.step[SS_X] = pack->steps.size[SS_X][i];
        r->run.step[SS_Y] = pack->steps.size[SS_Y][i];
        for (int k = 0; k < r->method->schedule_count; k++)
            *r->schedule_targets[k] = pack->steps.scheduled[k][i];
        r->projected = (ss_mask){0};
        update(&r->run);
        projections -= r->projected;
    }
    p->counts = r->counts;
    p->is_local |= r->is_local;
    p->tolerance = ss_select(p->settled, p->tolerance, r->tolerance);
    p->projected = ss_select_mask(p->settled, p->projected, r->projected);
    p->projected_updates +=
        __builtin_convertvector(projections & ~p->settled & ~p->leaping, ss_lanes);
}

static ss_lanes total_with(const ss_pack *pack, int j, ss_lanes recent)
{
    return pack->vectors[TOTAL].at[j] + (pack->vectors[TOTAL_LOST].at[j] + recent);
}

static void settle(ss_pack *pack, ss_mask lanes)
{
    const ss_vector *v = pack->vectors, *aside = pack->aside;
    progress *p = &pack->progress;
    int size = pack->core.run.size;
    lanes &= ~p->settled;
    if (!ss_any(lanes))
        return;
    for (int j = 0; j < size; j++)
        aside[SETTLED_TOTAL].at[j] =
            ss_select(lanes, total_with(pack, j, v[BLOCK_SUM].at[j]), aside[SETTLED_TOTAL].at[j]);
    ss_assign_where(lanes, aside[SETTLED_TERM].at, v[BLOCK_SUM].at, size);
    ss_assign_where(lanes, aside[SETTLED_ITERATE].at, v[ITERATE].at, size);
    p->settled_at = ss_select(lanes, (double)p->t, p->settled_at);
    p->settled |= lanes;
}

/* The lanes that have stood still since the last block whose number was a power of two. */
static ss_mask lanes_at_rest(const ss_pack *pack)
{
    const int64_t t = pack->progress.t, block = t / SS_BLOCK;
    const ss_lanes *iterate = pack->vectors[ITERATE].at;
    ss_lanes *earlier = pack->aside[EARLIER_ITERATE].at;
    ss_mask at_rest = {0};
    if (block > 1) {
        const int64_t since = block - (INT64_C(1) << (63 - __builtin_clzll(block - 1)));
        const double windows =
            (double)(pack->cell->method.iterations - t) / SS_BLOCK / (double)since;
        at_rest = ss_resting_lanes(&pack->core.context, iterate, pack->before, earlier, windows);
    }
    if ((block & (block - 1)) == 0)
        ss_assign(earlier, iterate, pack->core.run.size);
    return at_rest;
}

/* The first update of a block, after which the block's sum is that update's term. */
static void make_checked_update(ss_pack *pack)
{
    ss_run_state *r = &pack->core;
    const ss_vector *state = r->run.iterate;
    const size_t size = r->run.size, count = pack->aside - state;
    for (size_t i = 0; i < count; i++)
        ss_assign(pack->before + i * size, state[i].at, (int)size);
    const int numbers = r->method->algorithm->numbers;
    ss_assign(pack->before + count * size, r->run.numbers, numbers);
    make_updates(pack, 1);
    if (r->sum && r->counts.averaged != r->run.t)
        return;
    ss_mask still = ~(ss_mask){0};
    for (int k = 0; k < numbers; k++)
        still &= r->run.numbers[k] == pack->before[count * size + k];
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < size; j++)
            still &= state[i].at[j] == pack->before[i * size + j];
    still |= lanes_at_rest(pack);
    settle(pack, still | ss_converged_lanes(ss_run_objective(r), state->at,
                                            r->sum ? r->sum : state->at, pack->before));
}

static ss_mask diverged_lanes(const ss_lanes *point, int size)
{
    return ~ss_is_finite(ss_dot(point, point, size));
}

/* Moves the recent points into the total, and looks for divergence. */
static void close_sum(ss_pack *pack)
{
    const ss_vector *v = pack->vectors;
    progress *p = &pack->progress;
    int size = pack->core.run.size;
    if (pack->lazy)
        ss_lazy_fold(pack->lazy);
    for (int j = 0; pack->core.sum && j < size; j++) {
        ss_careful_sum total = {v[TOTAL].at[j], v[TOTAL_LOST].at[j]};
        ss_add_carefully(&total, ss_select(p->leaping, 0.0, v[BLOCK_SUM].at[j]));
        v[TOTAL].at[j] = total.sum;
        v[TOTAL_LOST].at[j] = total.lost;
        v[BLOCK_SUM].at[j] = ss_all(0.0);
    }
    p->diverged |= diverged_lanes(v[ITERATE].at, size) & ~p->settled & ~p->leaping;
    p->settled |= p->diverged;
}

/* Ends the leap in hand, and works out the next. */
static void leap_again(ss_pack *pack)
{
    const ss_vector *v = pack->vectors, *aside = pack->aside;
    progress *p = &pack->progress;
    const int size = pack->core.run.size;
    if (pack->lazy)
        ss_lazy_fold(pack->lazy);
    ss_assign_where(p->leaping, v[ITERATE].at, aside[LEAP_ITERATE].at, size);
    ss_assign_where(p->leaping, v[BLOCK_SUM].at, aside[LEAP_SUM].at, size);
    p->leaping = (ss_mask){0};
    close_sum(pack);

    ss_assign(aside[LEAP_ORIGIN].at, v[ITERATE].at, size);
    p->leap_first = p->t;
    p->leap_end = ss_leap_end(pack->leap, p->t);
    p->leaping = ss_leap_over(pack->leap, p->t, p->leap_end, aside[LEAP_ORIGIN].at,
                              aside[LEAP_ITERATE].at, aside[LEAP_SUM].at);
}

/* Counts updates that a leap has made. */
static void skip_to(ss_pack *pack, int64_t t)
{
    progress *p = &pack->progress;
    p->t = p->counts.averaged = t;
    p->counts.draws = (uint64_t)t * pack->cell->method.batch;
    p->counts.gradients = (double)p->counts.draws;
}

static bool advance_in_block(ss_pack *pack, int64_t end, ss_error *error)
{
    progress *p = &pack->progress;
    const char *name = pack->cell->method.algorithm->name;
    if (!ss_steps_load(&pack->steps, p->t / SS_BLOCK, error))
        return false;
    int64_t left = SS_BLOCK - p->t % SS_BLOCK;
    if (pack->may_settle && left == SS_BLOCK && p->t > 0)
        make_checked_update(pack);
    else
        make_updates(pack, (int)(end - p->t < left ? end - p->t : left));
    if (p->t % pack->sum_period == 0)
        close_sum(pack);
    if (pack->core.fault)
        return ss_fail(error, "%s %s", name, pack->core.fault);
    if (pack->core.sum && p->counts.averaged == 0 && p->t == pack->cell->method.iterations)
        return ss_fail(error, "%s has added no point to the average", name);
    return true;
}

static bool advance(ss_pack *pack, int64_t end, ss_error *error)
{
    progress *p = &pack->progress;
    while (p->t < end && ss_any(~p->settled)) {
        if (p->t == p->leap_end)
            leap_again(pack);
        else if (!ss_any(~(p->settled | p->leaping)))
            skip_to(pack, end < p->leap_end ? end : p->leap_end);
        else if (!advance_in_block(pack, end, error))
            return false;
    }
    return true;
}

/* Decaying iterates would reach subnormal numbers, on which some CPUs are a hundred times slower.
 * Returns the mode as it was. */
static unsigned set_float_mode(unsigned mode)
{
#ifdef __x86_64__
    unsigned before = __builtin_ia32_stmxcsr();
    __builtin_ia32_ldmxcsr(mode);
    return before;
#else
    return mode;
#endif
}

int64_t ss_pack_advance(ss_pack *pack, int64_t until, int64_t most, ss_error *error)
{
    enum { FLUSH_SUBNORMALS = 0x9fc0 };
    progress *p = &pack->progress;
    unsigned mode = set_float_mode(FLUSH_SUBNORMALS);
    bool advanced = advance(pack, until - p->t < most ? until : p->t + most, error);
    set_float_mode(mode);
    if (!ss_any(~p->settled)) {
        p->counts.gradients = p->counts.gradients / (double)p->t * (double)until;
        p->counts.averaged += until - p->t;
        p->t = until;
    }
    return advanced ? p->t : -1;
}

/* The iterate and the sum of the leap in hand, as far as it has got. */
static const ss_lanes *leap_so_far(const ss_pack *pack, const ss_lanes **sum)
{
    const progress *p = &pack->progress;
    if (p->t == p->leap_end) {
        *sum = pack->aside[LEAP_SUM].at;
        return pack->aside[LEAP_ITERATE].at;
    }
    ss_lanes *iterate = pack->partial_leap, *own_sum = iterate + pack->core.run.size;
    ss_leap_over(pack->leap, p->leap_first, p->t, pack->aside[LEAP_ORIGIN].at, iterate, own_sum);
    *sum = own_sum;
    return iterate;
}

static void read_iterate(const ss_pack *pack, const ss_lanes *of_leap, ss_lanes *out)
{
    const int size = pack->core.run.size;
    if (pack->lazy)
        ss_lazy_iterate(pack->lazy, out);
    else
        ss_assign(out, pack->vectors[ITERATE].at, size);
    if (of_leap)
        ss_assign_where(pack->progress.leaping, out, of_leap, size);
    if (pack->may_settle)
        ss_assign_where(pack->progress.settled, out, pack->aside[SETTLED_ITERATE].at, size);
}

static void read_average(const ss_pack *pack, const ss_lanes *of_leap, ss_lanes skipped,
                         ss_lanes *out)
{
    const progress *p = &pack->progress;
    const ss_vector *v = pack->vectors, *aside = pack->aside;
    const int size = pack->core.run.size;
    if (pack->lazy)
        ss_lazy_sum(pack->lazy, out);
    else if (p->counts.sum_is_ahead)
        ss_add_scaled(out, v[BLOCK_SUM].at, ss_all(-1.0), v[ITERATE].at, size);
    else
        ss_assign(out, v[BLOCK_SUM].at, size);
    if (of_leap)
        ss_assign_where(p->leaping, out, of_leap, size);
    for (int j = 0; j < size; j++) {
        ss_lanes total = total_with(pack, j, out[j]);
        if (pack->may_settle)
            total = ss_select(
                p->settled, ss_fma(skipped, aside[SETTLED_TERM].at[j], aside[SETTLED_TOTAL].at[j]),
                total);
        out[j] = total / (double)p->counts.averaged;
    }
}

/* Returns the error of any inner solve that this takes. */
static ss_lanes compose_output(ss_pack *pack, ss_lanes skipped)
{
    ss_run_state *r = &pack->core;
    const progress *p = &pack->progress;
    const ss_lanes *leap_sum = NULL;
    const ss_lanes *leap_iterate =
        ss_any(p->leaping & ~p->settled) ? leap_so_far(pack, &leap_sum) : NULL;
    read_iterate(pack, leap_iterate, pack->output.at);
    ss_mask diverged = p->diverged | diverged_lanes(pack->output.at, r->run.size);
    if (r->sum && p->counts.averaged > 0)
        read_average(pack, leap_sum, skipped, pack->output.at);
    r->tolerance = p->tolerance;
    if (!r->sum && r->method->algorithm->finish) {
        r->run.iterate = &pack->output;
        r->method->algorithm->finish(&r->run);
        r->run.iterate = &pack->vectors[ITERATE];
    }
    for (int j = 0; j < r->run.size; j++)
        pack->output.at[j] = ss_select(diverged, (double)NAN, pack->output.at[j]);
    return r->tolerance;
}

void ss_pack_read(ss_pack *pack, double *const *outputs, ss_run_totals *totals)
{
    const progress *p = &pack->progress;
    ss_lanes skipped = ss_select(p->settled & ~p->diverged, (double)p->t - p->settled_at, 0.0);
    ss_lanes tolerance = compose_output(pack, skipped);
    ss_lanes projected = p->projected_updates + ss_select(p->projected, skipped, 0.0);
    for (int lane = 0; lane < pack->core.samples.count; lane++) {
        if (pack->subspace)
            ss_subspace_leave(pack->subspace, &pack->cell->instance.shape, pack->output.at, lane,
                              outputs[lane]);
        else
            ss_get_lane(outputs[lane], pack->output.at, lane, pack->core.run.size);
        totals[lane] = (ss_run_totals){p->counts.gradients,
                                       (double)p->counts.draws,
                                       projected[lane],
                                       tolerance[lane],
                                       p->is_local || pack->core.is_local,
                                       (double)p->counts.noise,
                                       (double)p->counts.numbers[SS_UNIFORM],
                                       (double)p->counts.numbers[SS_NORMAL]};
    }
}

static size_t lazy_bytes(const ss_cell *cell)
{
    return ss_scales_lazily(cell) ? ss_lazy_state_bytes(cell) : 0;
}

size_t ss_pack_state_bytes(const ss_cell *cell)
{
    int dim = ss_working_dim(cell) + (ss_fewest_columns(cell) > 0 ? SS_COLUMN_PADDING : 0);
    size_t size = ss_domain_of(&cell->instance.shape, dim).size;
    return sizeof(progress) + lazy_bytes(cell) +
           (vector_count(cell) * size + cell->method.algorithm->numbers) * sizeof(ss_lanes);
}

void ss_pack_save(const ss_pack *pack, void *state)
{
    char *next = mempcpy(state, &pack->progress, sizeof pack->progress);
    if (pack->lazy)
        ss_lazy_save(pack->lazy, next);
    next += lazy_bytes(pack->cell);
    for (int i = 0; i < pack->vector_count; i++)
        next = mempcpy(next, pack->vectors[i].at, pack->core.run.size * sizeof(ss_lanes));
    memcpy(next, pack->core.run.numbers, pack->cell->method.algorithm->numbers * sizeof(ss_lanes));
}

void ss_pack_restore(ss_pack *pack, const void *state)
{
    const size_t bytes = pack->core.run.size * sizeof(ss_lanes);
    const char *next = (const char *)state + sizeof pack->progress;
    memcpy(&pack->progress, state, sizeof pack->progress);
    if (pack->lazy)
        ss_lazy_restore(pack->lazy, next);
    next += lazy_bytes(pack->cell);
    for (int i = 0; i < pack->vector_count; i++)
        memcpy(pack->vectors[i].at, next + i * bytes, bytes);
    memcpy(pack->core.run.numbers, next + pack->vector_count * bytes,
           pack->cell->method.algorithm->numbers * sizeof(ss_lanes));
}
