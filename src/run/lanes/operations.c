#include "run/lanes/operations.h"

#include "base/lanes/vectors.h"
#include "domain/lanes/project.h"
#include "solve/lanes/optimize.h"

#include <saddlesweep/factors.h>

static ss_run_state *state_of(ss_run *run)
{
    return (ss_run_state *)run;
}

ss_function *ss_run_objective(ss_run_state *r)
{
    if (!r->sample)
        r->sample = ss_empirical_risk(&r->context, &r->samples, r->method->regularization);
    return &r->sample->function;
}

/* Rows `first` to `first` + `count` - 1 of the batch last drawn, or of the whole sample. */
static ss_function *some_rows(ss_run_state *r, bool full, int first, int count)
{
    if (full && !r->sample_by_rows)
        r->sample_by_rows = ss_batch_mean_new(&r->context, &r->samples, r->method, r->plan,
                                              &r->scheduled.clip, SS_IN_ORDER);
    ss_batch_mean *mean = full ? r->sample_by_rows : r->minibatch;
    /* Before the first draw, the batch is the one about to be drawn. */
    mean->first = first + (!full && r->counts.draws ? r->counts.draws - r->run.batch : 0);
    mean->count = count;
    return &mean->function;
}

/* Counts one gradient of the function returned. */
static ss_function *take(ss_run_state *r, bool full)
{
    full |= !r->minibatch;
    int count = full ? r->run.n : r->run.batch;
    r->counts.gradients += count;
    return full && !r->method->clips ? ss_run_objective(r) : some_rows(r, full, 0, count);
}

/* Makes what has been written to the spare vector the contents of `out`. */
static void swap_in_spare(ss_run_state *r, ss_vector *out)
{
    ss_vector written = r->spare;
    r->spare = *out;
    *out = written;
}

static void draw(ss_run *run)
{
    state_of(run)->counts.draws += state_of(run)->method->batch;
}

static void add_noise(ss_run_state *r, ss_lanes *gradient)
{
    const double sigma = r->scheduled.sigma;
    const uint64_t first = r->counts.noise;
    for (int j = 0, size = r->run.size; j < size; j++)
        gradient[j] = ss_fma(sigma, ss_lane_number(r->noise, first + j), gradient[j]);
    r->counts.noise += r->run.size;
}

static void gradient_of(ss_run_state *r, ss_function *function, ss_vector *out, const ss_vector *at)
{
    ss_field(function, at->at, out == at ? r->spare.at : out->at);
    if (out == at)
        swap_in_spare(r, out);
    if (r->noise)
        add_noise(r, out->at);
}

static void gradient(ss_run *run, ss_vector *out, const ss_vector *at, bool full)
{
    gradient_of(state_of(run), take(state_of(run), full), out, at);
}

/* Noise and a ridge are added to a gradient in memory. */
static void factored_gradient(ss_run *run, ss_vector *out, const ss_vector *at, ss_factors *factors)
{
    ss_run_state *r = state_of(run);
    const bool may_leave = r->minibatch && !r->noise && r->method->regularization == 0;
    factors->count = 0;
    if (may_leave)
        r->minibatch->factors = factors;
    run->core->gradient(run, out, at, false);
    if (may_leave)
        r->minibatch->factors = NULL;
}

/* Notes the fault unless the condition holds. */
static bool require(ss_run_state *r, bool condition, const char *fault)
{
    if (!condition)
        r->fault = fault;
    return condition;
}

static void row_gradient(ss_run *run, ss_vector *out, const ss_vector *at, int row)
{
    ss_run_state *r = state_of(run);
    if (!require(r, row >= 0 && row < run->batch, "asks for a row that is not in the batch") ||
        !require(r, r->method->algorithm->takes_rows,
                 "calls ss_row_gradient, so it must set .takes_rows"))
        return;
    r->counts.gradients++;
    gradient_of(r, some_rows(r, !r->minibatch, row, 1), out, at);
}

static ss_lanes value(ss_run *run, const ss_vector *at)
{
    ss_run_state *r = state_of(run);
    ss_function *f = r->minibatch ? some_rows(r, false, 0, run->batch) : ss_run_objective(r);
    return ss_value_with_ridge(f, at->at);
}

static void random_numbers(ss_run *run, bool normal, ss_lanes *out, int count)
{
    ss_run_state *r = state_of(run);
    const ss_distribution kind = normal ? SS_NORMAL : SS_UNIFORM;
    const bool may =
        require(r, r->numbers[kind], "draws random numbers, so it must set .is_random");
    for (int j = 0; j < count; j++)
        out[j] = may ? ss_lane_number(r->numbers[kind], r->counts.numbers[kind]++) : ss_all(0.5);
}

static void project(ss_run *run, ss_vector *point)
{
    ss_run_state *r = state_of(run);
    r->projected |= ss_project_point(&r->context.domain, point->at);
}

static bool steps_by_entropy(const ss_run_state *r, ss_side side)
{
    return r->context.domain.side[side].has_simplex && r->method->algorithm->entropic;
}

static void descend(ss_run *run, ss_side side, ss_vector *out, const ss_vector *base,
                    const ss_vector *direction)
{
    ss_run_state *r = state_of(run);
    const ss_region *region = &r->context.domain.side[side];
    if (steps_by_entropy(r, side)) {
        r->projected |= ss_mirror_step(region, out->at, base->at, run->step[side], direction->at);
        return;
    }
    int j = region->start;
    ss_add_scaled(out->at + j, base->at + j, ss_all(-run->step[side]), direction->at + j,
                  region->size);
    if (region->safe_squared_norm < INFINITY &&
        ss_any(ss_dot(out->at + j, out->at + j, region->size) > region->safe_squared_norm))
        r->projected |= ss_project(region, out->at);
}

static void average(ss_run *run, const ss_vector *point)
{
    ss_run_state *r = state_of(run);
    r->counts.averaged++;
    if (r->sum)
        ss_add_scaled(r->sum, r->sum, ss_all(1.0), point->at, run->size);
}

static void move_in_steps(ss_run *run, ss_vector *out, const ss_vector *base, const ss_vector *at)
{
    ss_vector *direction = &state_of(run)->spare;
    draw(run);
    gradient(run, direction, at, false);
    descend(run, SS_X, out, base, direction);
    descend(run, SS_Y, out, base, direction);
}

static void move_side(ss_run *run, ss_side side, ss_vector *point)
{
    ss_vector *direction = &state_of(run)->spare;
    draw(run);
    gradient(run, direction, point, false);
    descend(run, side, point, point, direction);
}

static void extrapolate(ss_run *run, ss_vector *out, const ss_vector *base, const ss_vector *at)
{
    ss_run_state *r = state_of(run);
    const double usual[SS_SIDES] = {run->step[SS_X], run->step[SS_Y]};
    if (r->scheduled.midpoint_step > 0)
        run->step[SS_X] = run->step[SS_Y] = r->scheduled.midpoint_step;
    run->core->move(run, out, base, at);
    memcpy(run->step, usual, sizeof usual);
    if (r->method->same_batch)
        r->counts.draws -= r->method->batch;
}

/* Projects one side of its result, which it has already added to any sum. */
static void project_after_pass(ss_run_state *r, ss_side side, const ss_pass *pass)
{
    const ss_region *region = &r->context.domain.side[side];
    ss_lanes *point = pass->out, *sum = pass->sum, *before = r->spare.at;
    if (sum)
        ss_assign(before + region->start, point + region->start, region->size);
    ss_mask moved = ss_project_with_norm(region, pass->squared_norms[side], point);
    for (int j = region->start; sum && ss_any(moved) && j < region->start + region->size; j++)
        sum[j] += ss_select(moved, point[j] - before[j], 0.0);
    r->projected |= moved;
}

/* For a gradient of one row, which may be the mean, with nothing done to it. */
SS_INLINE void take_pass(ss_run_state *r, ss_vector *out, const ss_vector *base,
                         const ss_vector *at, ss_lanes *sum)
{
    const ss_instance *instance = r->context.instance;
    const ss_region *regions = r->context.domain.side;
    const ss_row *z =
        r->minibatch ? ss_drawn_row(r->minibatch, r->counts.draws++) : &r->sample->mean;
    r->counts.gradients += r->minibatch ? 1 : r->run.n;
    ss_lanes squared_norms[SS_SIDES];
    const ss_pass pass = {r->run.x_size,
                          at->at,
                          base->at,
                          out == at && !instance->problem->reads_before_puts ? r->spare.at
                                                                             : out->at,
                          sum,
                          {-r->run.step[SS_X], r->run.step[SS_Y]},
                          {regions[SS_X].safe_squared_norm, regions[SS_Y].safe_squared_norm},
                          squared_norms};
    if (pass.out != out->at)
        swap_in_spare(r, out);
    for (unsigned sides = instance->problem->kernels->pass(instance->params, z, &pass); sides;
         sides &= sides - 1)
        project_after_pass(r, __builtin_ctz(sides), &pass);
}

static void move_in_one_pass(ss_run *run, ss_vector *out, const ss_vector *base,
                             const ss_vector *at)
{
    take_pass(state_of(run), out, base, at, NULL);
}

/* By the problem's kernel for steps, which touches only the coordinates that have a derivative. */
static void move_by_products(ss_run *run, ss_vector *out, const ss_vector *base,
                             const ss_vector *at)
{
    ss_run_state *r = state_of(run);
    const ss_instance *instance = r->context.instance;
    if (out != base || out != at) {
        move_in_steps(run, out, base, at);
        return;
    }
    draw(run);
    take(r, false);
    const ss_batch batch = ss_listed_batch(r->minibatch);
    instance->problem->kernels->batch_step(instance->params, out->at, run->x_size, &batch,
                                           (double[]){-run->step[SS_X], run->step[SS_Y]}, out->at,
                                           NULL);
    project(run, out);
}

static void average_then_move(ss_run *run)
{
    average(run, run->iterate);
    run->core->move(run, run->iterate, run->iterate, run->iterate);
}

/* The pass is bound by its stores, so an odd update adds to the sum for the next one too. Taking
 * that out again would leave a trace of rounding in an average of the start alone. */
static void average_in_pairs(ss_run *run)
{
    ss_run_state *r = state_of(run);
    if (run->t <= 2) {
        average_then_move(run);
        return;
    }
    r->counts.sum_is_ahead = run->t % 2;
    r->counts.averaged++;
    take_pass(r, run->iterate, run->iterate, run->iterate, r->counts.sum_is_ahead ? r->sum : NULL);
}

/* `inherited` is the share of the earlier solves' error that carries over into this one's. */
static void note_error(ss_run_state *r, ss_solution solution, double inherited)
{
    ss_lanes carried = inherited > 0 ? inherited * r->tolerance : ss_all(0.0);
    r->tolerance = ss_max(r->tolerance, carried + solution.point_error);
    r->is_local |= solution.is_local;
    r->is_estimate |= solution.is_estimate;
    require(r, !r->method->clips && !r->method->adds_noise && r->method->agents == 1,
            "has an inner solve, so it cannot take clip, sigma or agents");
}

/* An implicit step does not spread two points apart, and a modulus draws them together. */
static void move_implicitly(ss_run *run, ss_vector *point)
{
    ss_run_state *r = state_of(run);
    draw(run);
    const ss_constants *c = &r->context.instance->shape.constants;
    double modulus = fmin(fmax(c->mu_x, 0), fmax(c->mu_y, 0)) + r->method->regularization;
    note_error(r, ss_proximal_point(take(r, false), run->step, point->at, &r->projected),
               1 / (1 + fmin(run->step[SS_X], run->step[SS_Y]) * modulus));
}

static void respond(ss_run *run, ss_vector *point)
{
    ss_run_state *r = state_of(run);
    note_error(r, ss_best_response(ss_run_objective(r), SS_Y, SS_FOR_POINT, point->at), 0);
}

static void solve(ss_run *run, ss_vector *point)
{
    ss_run_state *r = state_of(run);
    note_error(r, ss_saddle_point(ss_run_objective(r), SS_FOR_POINT, point->at), 0);
}

static void open_streams(ss_run_state *r, ss_arena *arena)
{
    const ss_method *method = r->method;
    if (method->batch > 0)
        r->minibatch =
            ss_batch_mean_new(&r->context, &r->samples, method, r->plan, &r->scheduled.clip,
                              method->shuffle ? SS_SHUFFLED : SS_WITH_REPLACEMENT);
    if (method->adds_noise)
        r->noise = ss_stream_of_lanes(&r->samples, SS_FOR_SIGMA, SS_NORMAL, arena);
    for (ss_distribution kind = 0; ss_may_draw(method->algorithm) && kind < SS_DISTRIBUTIONS;
         kind++)
        r->numbers[kind] = ss_stream_of_lanes(&r->samples, SS_FOR_UPDATES, kind, arena);
}

static void find_schedule_targets(ss_run_state *r, ss_arena *arena)
{
    const ss_method *method = r->method;
    char *params = ss_arena_copy(arena, method->params, 1, method->algorithm->params_size);
    r->run.params = (const ss_params *)params;
    r->scheduled = method->first;
    r->schedule_targets = SS_NEW(arena, double *, method->schedule_count);
    for (int k = 0; k < method->schedule_count; k++) {
        const ss_varying_key *s = &method->schedules[k];
        r->schedule_targets[k] =
            (double *)((s->is_own ? params : (char *)&r->scheduled) + s->key.offset);
    }
}

static void start(ss_run_state *r)
{
    const ss_lane_samples *samples = &r->samples;
    ss_lanes *point = r->run.iterate->at;
    ss_seeded_start_point(&r->context, samples->sources[0].seed, samples->whole_n, point);
    for (int s = 1; s < samples->source_count && r->context.instance->problem->random_start; s++) {
        ss_seeded_start_point(&r->context, samples->sources[s].seed, samples->whole_n, r->spare.at);
        ss_assign_where(ss_mask_of(samples->lanes_of[s]), point, r->spare.at, r->run.size);
    }
}

static struct ss_operations operations_for(const ss_method *method, const ss_plan *plan)
{
    struct ss_operations table = {.draw = draw,
                                  .gradient = gradient,
                                  .descend = descend,
                                  .average = average,
                                  .move = move_in_steps,
                                  .average_and_move = average_then_move,
                                  .move_implicitly = move_implicitly,
                                  .respond = respond,
                                  .solve = solve,
                                  .row_gradient = row_gradient,
                                  .move_side = move_side,
                                  .extrapolate = extrapolate,
                                  .project = project,
                                  .random_numbers = random_numbers,
                                  .value = value,
                                  .factored_gradient = factored_gradient};
    if (!ss_takes(plan, SS_ONE_PASS))
        return table;
    table.move = ss_takes(plan, SS_BATCH_PRODUCTS) ? move_by_products : move_in_one_pass;
    /* The test of convergence needs each update's own term. */
    if (method->algorithm->is_descent_ascent && !ss_takes(plan, SS_BATCH_PRODUCTS) &&
        !ss_takes(plan, SS_STOPPING))
        table.average_and_move = average_in_pairs;
    return table;
}

void ss_run_state_init(ss_run_state *r, const ss_cell *cell, const ss_plan *plan,
                       const ss_lane_samples *samples, ss_interrupt *interrupt, ss_arena *arena)
{
    const ss_method *method = &cell->method;
    *r = (ss_run_state){.method = method,
                        .plan = plan,
                        .samples = *samples,
                        .operations = operations_for(method, plan)};
    ss_context_init(&r->context, &cell->instance, samples->dim, samples->count, interrupt, arena);
    ss_vector *vectors = SS_NEW(arena, ss_vector, 1 + method->algorithm->vectors);
    for (int i = 0; i <= method->algorithm->vectors; i++)
        vectors[i].at = ss_new_vector(&r->context);
    r->run = (ss_run){.iterate = vectors,
                      .vectors = vectors + 1,
                      .size = r->context.domain.size,
                      .x_size = r->context.domain.side[SS_X].size,
                      .n = r->samples.n,
                      .output = method->output,
                      .numbers = SS_NEW(arena, ss_lanes, method->algorithm->numbers),
                      .iterations = method->iterations,
                      .dim = cell->instance.dim,
                      .core = &r->operations,
                      .batch = method->batch ? method->batch : r->samples.n};
    for (ss_side side = SS_X; side <= SS_Y; side++) {
        r->run.parts[side] = r->context.domain.side[side].parts;
        r->run.part_count[side] = r->context.domain.side[side].part_count;
    }
    r->spare.at = ss_new_vector(&r->context);
    find_schedule_targets(r, arena);
    open_streams(r, arena);
    if (method->batch == 0)
        ss_run_objective(r);
    start(r);
}
