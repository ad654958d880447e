/* No bound on f tells a good step where it has kinks, grows as an exponential, or has its solution
 * at an unknown distance. So the algorithm is tried on a sample of its own, with each step of a
 * ladder: first a coarse one that spans all scales, and then a fine one.
 *
 * The best run is that of the least duality gap, with x and y ranging over the outputs of the
 * ladder. That takes no solver. Where there is no y, it is the run of the least risk. */
#include "run/lanes/engine.h"

#include "base/lanes/vectors.h"
#include "base/numbers.h"
#include "cell/instance.h"
#include "measure/lanes/terms.h"

#include <saddlesweep/algorithm.h>
#include <stdlib.h>

typedef struct {
    int n, updates; /* with batches of one row */
} length;

typedef struct {
    double ratio; /* from one step to the next */
    int rungs;    /* on each side of the middle one */
} ladder;

enum { MOST_STEPS = 17, MOST_SHIFTS = 4 };
enum { IN_X = 1 << SS_X, IN_Y = 1 << SS_Y };
static const length SHORT = {256, 256}, LONG = {2048, 4096};
static const ladder COARSE = {16, MOST_STEPS / 2}, MEDIUM = {8, 3}, FINE = {2, 3};

/* No unit has it, since theirs are not negative. */
static const int32_t SEED = -1;

/* Gaps that differ by less than this share of f are equal but for rounding. */
static const double TIE = 1e-9;

/* For algorithms whose inner solves would take too long. */
static const ss_algorithm descent_ascent = {
    .name = "sgda", .update = ss_average_and_move, .is_descent_ascent = true};

typedef struct {
    ss_cell cell;
    ss_plan plan;
    ss_sample sample;
    ss_interrupt interrupt;
    ss_context context;
    ss_risk *risk;
    double margin; /* by which the last search's best run beat those two rungs away */
    ss_error *error;
} trial;

static ss_method method_for(const ss_cell *cell, const length *l, ss_arena *arena, ss_error *error)
{
    const ss_method *own = &cell->method;
    const ss_pilot_kind kind = ss_pilot_kind_of(cell);
    ss_method method = {.algorithm =
                            ss_has_inner_solve(own->algorithm) ? &descent_ascent : own->algorithm,
                        .params = own->params,
                        .iterations = (int64_t)(l->updates / sqrt(kind.batch)),
                        .step_text = kind.decays ? "h_x*(1 - (t - 1)/T)" : "h_x",
                        .step_y_text = kind.decays ? "h_y*(1 - (t - 1)/T)" : "h_y",
                        .batch = kind.batch,
                        .output = kind.decays ? SS_OUTPUT_LAST : SS_OUTPUT_AVERAGE,
                        .agents = 1,
                        .schedules = SS_NEW(arena, ss_varying_key, own->schedule_count)};
    method.step = ss_formula_parse(method.step_text, arena, error);
    method.step_y = ss_formula_parse(method.step_y_text, arena, error);
    memcpy(method.symbols, own->symbols, sizeof method.symbols);
    method.symbols[SS_SYMBOL_N] = l->n;
    method.symbols[SS_SYMBOL_ITERATIONS] = (double)method.iterations;
    for (int k = 0; k < own->schedule_count; k++)
        if (own->schedules[k].is_own && method.algorithm == own->algorithm)
            method.schedules[method.schedule_count++] = own->schedules[k];
    return method;
}

static trial *new_trial(const ss_cell *cell, const length *l, ss_arena *arena, ss_error *error)
{
    static const ss_variables none;
    trial *t = SS_NEW(arena, trial, 1);
    *t = (trial){{cell->instance, method_for(cell, l, arena, error), .variables = &none},
                 .error = error};
    ss_instance *instance = &t->cell.instance;
    instance->shape.n = instance->source.n = l->n;
    instance->source.distinct = false; /* The population may have fewer rows. */
    t->plan = ss_plan_of(&t->cell);
    ss_sample_draw(&t->sample, &instance->source, SEED, 0, &t->interrupt, arena, arena);
    *instance = ss_instance_on_table(instance, t->sample.table);

    ss_context_init(&t->context, instance, instance->shape.dim, SS_WIDTH, &t->interrupt, arena);
    t->risk = ss_risk_of_samples(&t->context, &t->sample, 1);
    return t;
}

static bool read_at(const trial *t, ss_pack *pack, int64_t update, double *output)
{
    if (ss_pack_advance(pack, update, update, t->error) < 0)
        return false;
    ss_pack_read(pack, &output, &(ss_run_totals){0});
    return true;
}

/* In a bounded set a step that is too long does not diverge. The iterate leaps from edge to edge,
 * and its average may even look good. Returns a bit for each side that does so. A single leap tells
 * in y, which may then rest in a corner; x may need one to get away from a steep start. */
static unsigned bouncing_sides(const trial *t)
{
    enum { WATCHED = 32 };
    const double longest_usual = 0.25, longest_in_y = 0.5; /* in radii */
    SS_SCRATCH(scratch);
    const ss_domain *domain = &t->context.domain;
    ss_cell cell = t->cell;
    cell.method.output = SS_OUTPUT_LAST;
    ss_pack *pack = ss_pack_new(&cell, &t->plan, &(ss_trajectory){&t->sample, -1}, 1,
                                t->context.interrupt, &scratch);
    double *points[] = {SS_NEW(&scratch, double, domain->size),
                        SS_NEW(&scratch, double, domain->size)};
    double usual[SS_SIDES] = {0}; /* the root mean square */
    unsigned sides = 0;
    for (int i = 0; i <= WATCHED && read_at(t, pack, i, points[i % 2]); i++)
        for (ss_side side = SS_X; i > 0 && side <= SS_Y; side++) {
            const ss_region *r = &domain->side[side];
            const double jump =
                ss_distance_between(points[0] + r->start, points[1] + r->start, r->size);
            usual[side] = hypot(usual[side], jump / sqrt(WATCHED));
            sides |= (usual[side] > longest_usual * r->radius ||
                      (side == SS_Y && jump > longest_in_y * r->radius))
                     << side;
        }
    return sides;
}

static void climb(double factor, unsigned sides, double h[SS_SIDES])
{
    for (ss_side side = SS_X; side <= SS_Y; side++)
        h[side] *= sides >> side & 1 ? factor : 1;
}

/* The output is NaN if a step of these sides is too long. Another side's is shortened to fit. */
static bool run_with(trial *t, unsigned sides, double h[SS_SIDES], double *output)
{
    SS_SCRATCH(scratch);
    ss_method *method = &t->cell.method;
    for (int shift = 0; shift < MOST_SHIFTS; shift++) {
        method->symbols[SS_SYMBOL_H_X] = h[SS_X];
        method->symbols[SS_SYMBOL_H_Y] = h[SS_Y];
        const unsigned bouncing = bouncing_sides(t);
        if (!bouncing)
            return read_at(t,
                           ss_pack_new(&t->cell, &t->plan, &(ss_trajectory){&t->sample, -1}, 1,
                                       &t->interrupt, &scratch),
                           method->iterations, output);
        if (bouncing & sides)
            break;
        climb(1 / MEDIUM.ratio, bouncing, h);
    }
    for (int j = 0; j < t->context.domain.size; j++)
        output[j] = NAN;
    return true;
}

/* value[i][j] is the risk at the x of output i and the y of output j. */
static void cross_outputs(trial *t, double *const *outputs, int count,
                          double value[MOST_STEPS][MOST_STEPS])
{
    SS_SCRATCH(scratch);
    const int x_size = t->cell.instance.x_size, y_size = t->cell.instance.y_size;
    ss_lanes *point = SS_NEW(&scratch, ss_lanes, x_size + y_size);
    for (int first = 0; first < count; first += SS_WIDTH) {
        const int lanes = count - first < SS_WIDTH ? count - first : SS_WIDTH;
        ss_lanes risk = {0};
        for (int lane = 0; lane < lanes; lane++)
            ss_set_lane(point, lane, outputs[first + lane], x_size);
        for (int j = 0; j < count; j++) {
            ss_set_all_lanes(point + x_size, outputs[j] + x_size, y_size);
            if (j == 0 || y_size > 0)
                risk = ss_risk_value(t->risk, point, NULL);
            for (int lane = 0; lane < lanes; lane++)
                value[first + lane][j] =
                    isnan(*outputs[first + lane] + *outputs[j]) ? NAN : risk[lane];
        }
    }
}

static void find_gaps(double value[MOST_STEPS][MOST_STEPS], int count, double *gap)
{
    for (int i = 0; i < count; i++) {
        double sup = value[i][i], inf = value[i][i];
        for (int j = 0; j < count; j++) {
            sup = value[i][j] > sup ? value[i][j] : sup;
            inf = value[j][i] < inf ? value[j][i] : inf;
        }
        gap[i] = isfinite(sup - inf) ? sup - inf : INFINITY;
    }
}

/* Of the runs whose gaps are within `slack` of the least, that nearest the middle. If all have
 * diverged, that of the shortest step. */
static int best_run(trial *t, double value[MOST_STEPS][MOST_STEPS], int count, double slack)
{
    double gap[MOST_STEPS] = {0};
    find_gaps(value, count, gap);
    int best = 0;
    for (int i = 0; i < count; i++)
        best = gap[i] < gap[best] ? i : best;
    const double least = gap[best], enough = least + slack + TIE * fabs(value[best][best]);
    t->margin =
        fmin(best >= 2 ? gap[best - 2] : NAN, best + 2 < count ? gap[best + 2] : NAN) - least;
    for (int i = 0; i < count; i++)
        if (isfinite(gap[i]) && gap[i] <= enough && abs(i - count / 2) < abs(best - count / 2))
            best = i;
    return best;
}

/* Moves the steps of these sides to the best rung. If that is the last, the ladder follows. */
static bool search(trial *t, const ladder *l, unsigned sides, double slack, double h[SS_SIDES])
{
    SS_SCRATCH(scratch);
    const int rungs = l->rungs, count = 2 * rungs + 1;
    double *outputs[MOST_STEPS], value[MOST_STEPS][MOST_STEPS];
    for (int i = 0; i < count; i++)
        outputs[i] = SS_NEW(&scratch, double, t->context.domain.size);
    for (int shift = 0, moved = rungs; shift < MOST_SHIFTS && abs(moved) == rungs; shift++) {
        double tried[MOST_STEPS][SS_SIDES];
        for (int i = 0; i < count; i++) {
            memcpy(tried[i], h, sizeof tried[i]);
            climb(pow(l->ratio, i - rungs), sides, tried[i]);
            if (!run_with(t, sides, tried[i], outputs[i]))
                return false;
        }
        cross_outputs(t, outputs, count, value);
        const int best = best_run(t, value, count, slack);
        memcpy(h, tried[best], sizeof tried[best]);
        moved = best - rungs;
    }
    return true;
}

bool ss_run_pilot(const ss_cell *cell, double h[SS_SIDES], ss_error *error)
{
    SS_SCRATCH(arena);
    trial *brief = new_trial(cell, &SHORT, &arena, error),
          *t = new_trial(cell, &LONG, &arena, error);
    h[SS_X] = h[SS_Y] = 1;
    if (!search(brief, &COARSE, IN_X | IN_Y, 0, h))
        return false;
    if (cell->instance.y_size == 0)
        return search(t, &FINE, IN_X | IN_Y, 0, h);
    if (!search(brief, &COARSE, IN_X, 0, h) || !search(t, &FINE, IN_X, 0, h))
        return false;
    /* Often y does as well to stand still, which it must not do in a longer run. So its step leaves
     * the common one only to gain about as much as the choice of x's step does. */
    const double common = h[SS_Y];
    return search(t, &MEDIUM, IN_Y, isfinite(t->margin) ? t->margin / 2 : 0, h) &&
           (h[SS_Y] == common || search(t, &FINE, IN_X, 0, h));
}
