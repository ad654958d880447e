#include "unit/lanes/runner.h"

#include "solve/lanes/project.h"
#include "solve/lanes/vectors.h"
#include "unit/lanes/optimize.h"
#include "unit/shortcuts.h"

static ss_runner *runner_of(ss_run *run)
{
    return (ss_runner *)run;
}

ss_function *ss_runner_objective(ss_runner *r)
{
    if (!r->sample)
        r->sample = ss_empirical_risk(&r->context, &r->lineup, r->method->regularization);
    return &r->sample->function;
}

static void batch_field(ss_function *self, const ss_lanes *at, ss_lanes *out)
{
    ss_runner *r = (ss_runner *)((char *)self - offsetof(ss_runner, batch));
    int size = r->method->batch;
    /* Before the first draw, the batch is the one about to be drawn. */
    uint64_t first = r->counts.draws ? r->counts.draws - size : 0;
    ss_clear(out, r->run.size);
    for (int i = 0; i < size; i++)
        ss_add_row_field(&r->context, ss_pick(r->picker, first + i), 1.0 / size, at, out);
}

/* Counts one gradient of the function returned. */
static ss_function *take(ss_runner *r, bool full)
{
    full |= !r->picker;
    r->counts.gradients += full ? r->run.n : r->method->batch;
    return full ? ss_runner_objective(r) : &r->batch;
}

/* Makes what has been written to the spare vector the contents of `out`. */
static void swap_in_spare(ss_runner *r, ss_vector *out)
{
    ss_vector written = r->spare;
    r->spare = *out;
    *out = written;
}

static void draw(ss_run *run)
{
    runner_of(run)->counts.draws += runner_of(run)->method->batch;
}

static void gradient(ss_run *run, ss_vector *out, const ss_vector *at, bool full)
{
    ss_runner *r = runner_of(run);
    ss_field(take(r, full), at->at, out == at ? r->spare.at : out->at);
    if (out == at)
        swap_in_spare(r, out);
}

static void descend(ss_run *run, ss_side side, ss_vector *out, const ss_vector *base,
                    const ss_vector *direction)
{
    ss_runner *r = runner_of(run);
    const ss_region *region = &r->context.domain.side[side];
    int j = region->start;
    ss_add_scaled(out->at + j, base->at + j, ss_all(-run->step[side]), direction->at + j,
                  region->size);
    if (ss_any(ss_dot(out->at + j, out->at + j, region->size) > region->safe_squared_norm))
        r->projected |= ss_project(region, out->at);
}

static void average(ss_run *run, const ss_vector *point)
{
    ss_runner *r = runner_of(run);
    r->counts.averaged++;
    if (r->sum)
        ss_add_scaled(r->sum, r->sum, ss_all(1.0), point->at, run->size);
}

static void move_in_steps(ss_run *run, ss_vector *out, const ss_vector *base, const ss_vector *at)
{
    ss_vector *direction = &runner_of(run)->spare;
    draw(run);
    gradient(run, direction, at, false);
    descend(run, SS_X, out, base, direction);
    descend(run, SS_Y, out, base, direction);
}

/* Projects one side of a point that has already been added to `sum`, unless that is NULL. */
static void project_after_pass(ss_runner *r, ss_side side, ss_lanes *point, ss_lanes *sum)
{
    const ss_region *region = &r->context.domain.side[side];
    ss_lanes *before = r->spare.at;
    if (sum)
        ss_assign(before + region->start, point + region->start, region->size);
    ss_mask moved = ss_project(region, point);
    for (int j = region->start; sum && ss_any(moved) && j < region->start + region->size; j++)
        sum[j] += ss_select(moved, point[j] - before[j], 0.0);
    r->projected |= moved;
}

/* For a gradient of one row, which may be the mean, and no regularization. */
SS_INLINE void take_pass(ss_runner *r, ss_vector *out, const ss_vector *base, const ss_vector *at,
                         ss_lanes *sum)
{
    const ss_instance *instance = r->context.instance;
    const ss_region *regions = r->context.domain.side;
    const ss_row *z = r->picker ? ss_pick(r->picker, r->counts.draws++) : &r->sample->mean;
    r->counts.gradients += r->picker ? 1 : r->run.n;
    const ss_pass pass = {r->run.x_size,
                          at->at,
                          base->at,
                          out == at && !instance->problem->reads_before_puts ? r->spare.at
                                                                             : out->at,
                          sum,
                          {-r->run.step[SS_X], r->run.step[SS_Y]},
                          {regions[SS_X].safe_squared_norm, regions[SS_Y].safe_squared_norm}};
    if (pass.out != out->at)
        swap_in_spare(r, out);
    for (unsigned sides = instance->problem->kernels->pass(instance->params, z, &pass); sides;
         sides &= sides - 1)
        project_after_pass(r, __builtin_ctz(sides), pass.out, sum);
}

static void move_in_one_pass(ss_run *run, ss_vector *out, const ss_vector *base,
                             const ss_vector *at)
{
    take_pass(runner_of(run), out, base, at, NULL);
}

static void average_then_move(ss_run *run)
{
    average(run, run->iterate);
    run->core->move(run, run->iterate, run->iterate, run->iterate);
}

/* The pass is bound by its stores, so an odd update adds to the sum for the next one too. */
static void average_in_pairs(ss_run *run)
{
    ss_runner *r = runner_of(run);
    r->counts.sum_is_ahead = run->t % 2;
    r->counts.averaged++;
    take_pass(r, run->iterate, run->iterate, run->iterate, r->counts.sum_is_ahead ? r->sum : NULL);
}

static void note_error(ss_runner *r, ss_lanes error)
{
    r->tolerance = ss_max(r->tolerance, error);
}

static void move_implicitly(ss_run *run, ss_vector *point)
{
    ss_runner *r = runner_of(run);
    draw(run);
    note_error(r, ss_proximal_point(take(r, false), run->step, point->at, &r->projected));
}

static void respond(ss_run *run, ss_vector *point)
{
    ss_runner *r = runner_of(run);
    note_error(r, ss_best_response(ss_runner_objective(r), SS_Y, SS_FOR_POINT, point->at));
}

static void solve(ss_run *run, ss_vector *point)
{
    ss_runner *r = runner_of(run);
    note_error(r, ss_saddle_point(ss_runner_objective(r), SS_FOR_POINT, point->at));
}

void ss_runner_init(ss_runner *r, const ss_cell *cell, ss_watch *watch, ss_arena *arena)
{
    const ss_method *method = r->method = &cell->method;
    ss_context_init(&r->context, &cell->instance, r->lineup.dim, r->lineup.count, watch, arena);
    r->run = (ss_run){.size = r->context.domain.size,
                      .x_size = r->context.domain.side[SS_X].size,
                      .n = r->lineup.n,
                      .output = method->output,
                      .params = method->params,
                      .core = &r->operations};
    r->spare.at = ss_new_vector(&r->context);
    r->batch = (ss_function){&r->context, method->regularization, .field = batch_field};
    if (method->batch > 0)
        r->picker = ss_picker_new(&r->lineup, method->shuffle, arena);
    else
        ss_runner_objective(r);
    bool one_row = method->batch == 1 || (method->batch == 0 && r->lineup.mean);
    bool one_pass = one_row && method->regularization == 0;
    r->operations = (struct ss_operations){
        .draw = draw,
        .gradient = gradient,
        .descend = descend,
        .average = average,
        .move = one_pass ? move_in_one_pass : move_in_steps,
        /* The test of convergence needs each update's own term. */
        .average_and_move = one_pass && !ss_may_settle(cell) ? average_in_pairs : average_then_move,
        .move_implicitly = move_implicitly,
        .respond = respond,
        .solve = solve,
    };
}
