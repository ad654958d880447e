/* With H the steps, an update is v+ = (I - H C) v - H c z. Going through the updates backwards
 * gives each one's effect on the end of the leap without dividing by anything. */
#include "run/shortcuts/lanes/leap.h"

#include "base/lanes/vectors.h"
#include "run/lanes/steps.h"

/* The weights of one vector in the last x and y, and in the sums of x and of y. */
enum { LAST = 0, SUM = SS_SIDES, OUTCOMES = 2 * SS_SIDES };
typedef double effect __attribute__((vector_size(OUTCOMES * sizeof(double))));

struct ss_leap {
    const ss_run_state *core;
    int sides;                          /* 1 if there is no y */
    double by_side[SS_SIDES][SS_SIDES]; /* C */
    double by_row[SS_SIDES];            /* c */
    double radius;                      /* of a ball of (x, y) that is feasible */
    ss_lanes longest_row;

    int64_t first,
        known; /* The leap starts after `first` updates, and has been worked out to `known`. */
    ss_lanes *origin, *iterate, *sum;

    ss_steps steps;
    effect of_side[SS_SIDES], *of_row[SS_WIDTH]; /* by source and position */
    effect **target;                             /* by source and draw, of one block */
    double *outcome;                             /* OUTCOMES by dim */
};

/* The field is linear, so unit vectors give its coefficients. */
static void find_coefficients(ss_leap *leap)
{
    SS_SCRATCH(scratch);
    const ss_context *context = &leap->core->context;
    const size_t dim = context->domain.dim;
    for (int input = 0; input <= leap->sides; input++) {
        ss_lanes *at = SS_NEW(&scratch, ss_lanes, (leap->sides + 1) * dim);
        ss_lanes *field = SS_NEW(&scratch, ss_lanes, leap->sides * dim);
        at[input * dim] = ss_all(1.0);
        ss_add_row_field(context, &(ss_row){(int)dim, .lanes = at + leap->sides * dim}, 1, at,
                         field);
        for (int side = 0; side < leap->sides; side++)
            *(input < leap->sides ? &leap->by_side[side][input] : &leap->by_row[side]) =
                field[side * dim][0] + (side == input ? leap->core->method->regularization : 0);
    }
    if (leap->sides == 1) /* An idle y that shrinks as x does leaves the bound below as it is. */
        leap->by_side[SS_Y][SS_Y] = leap->by_side[SS_X][SS_X];
}

static const double *row_of(const ss_sample *sample, int32_t position)
{
    return ss_dense_row(sample->table, ss_sample_id(sample, position));
}

static void find_longest_rows(ss_leap *leap)
{
    const ss_lane_samples *samples = &leap->core->samples;
    double longest[SS_WIDTH] = {0};
    for (int s = 0; s < samples->source_count; s++)
        for (int i = 0; i < samples->n; i++)
            longest[s] =
                fmax(longest[s], ss_squared_length(row_of(&samples->sources[s], i), samples->dim));
    for (int lane = 0; lane < SS_WIDTH; lane++) {
        const ss_replacement *r = &samples->replacement[lane];
        const int s = samples->source_of[lane];
        const double *new_row = ss_dense_row(samples->sources[s].table, r->new_id);
        leap->longest_row[lane] =
            sqrt(fmax(longest[s], r->position < 0 ? 0 : ss_squared_length(new_row, samples->dim)));
    }
}

ss_leap *ss_leap_new(const ss_run_state *core, ss_arena *arena)
{
    const ss_region *regions = core->context.domain.side;
    ss_leap *leap = SS_NEW(arena, ss_leap, 1);
    leap->core = core;
    leap->sides = regions[SS_Y].size > 0 ? 2 : 1;
    leap->radius = sqrt(fmin(regions[SS_X].safe_squared_norm, regions[SS_Y].safe_squared_norm));
    leap->steps = ss_steps_new(core->method, arena);
    for (int s = 0; s < core->samples.source_count; s++)
        leap->of_row[s] = SS_NEW(arena, effect, core->samples.n);
    leap->target = SS_NEW(arena, effect *,
                          (size_t)core->samples.source_count * SS_BLOCK * core->method->batch);
    leap->outcome = SS_NEW(arena, double, (size_t)OUTCOMES * core->samples.dim);
    leap->origin = ss_new_vector(&core->context);
    leap->iterate = ss_new_vector(&core->context);
    leap->sum = ss_new_vector(&core->context);
    find_coefficients(leap);
    find_longest_rows(leap);
    return leap;
}

/* Leaps grow, so that the long steps at the start of a run spoil the bound only for short ones.
 * The longest take milliseconds, or many times what it takes to sum the rows. */
static int64_t end_of_leap(const ss_leap *leap, int64_t t)
{
    const ss_method *method = leap->core->method;
    double most = fmax(0x1p20, 64.0 * leap->core->samples.n) / method->batch;
    int64_t length = SS_BLOCK * (int64_t)ceil(fmin(3.0 * (double)t, most) / SS_BLOCK);
    return length < method->iterations - t ? t + length : method->iterations;
}

/* The longest z with which these steps map the ball of radius 1 into itself. Since
 * |I - H C|^2 = 1 - m, for m the least eigenvalue of S = H C + C'H - C'H H C, the first part of an
 * update leaves room of at least m/2. */
static double longest_harmless_row(const ss_leap *leap, double x_step, double y_step)
{
    const double(*c)[SS_SIDES] = leap->by_side;
    double xx = x_step * c[SS_X][SS_X], xy = x_step * c[SS_X][SS_Y];
    double yx = y_step * c[SS_Y][SS_X], yy = y_step * c[SS_Y][SS_Y];
    double first = 2 * xx - xx * xx - yx * yx, second = 2 * yy - yy * yy - xy * xy;
    double across = xy + yx - xx * xy - yx * yy, half_gap = (first - second) / 2;
    double room = ((first + second) / 2 - sqrt(half_gap * half_gap + across * across)) / 2;
    double in_x = x_step * leap->by_row[SS_X], in_y = y_step * leap->by_row[SS_Y];
    return room > 0 ? room / sqrt(in_x * in_x + in_y * in_y) : -1;
}

/* The lanes that the block in hand keeps within the radius. The norm after an update is convex in
 * the steps, so the corners of their range decide. */
static ss_mask stay_inside(const ss_leap *leap)
{
    const ss_steps *steps = &leap->steps;
    ss_mask inside = ~(ss_mask){0};
    for (int corner = 0; corner < 4 && isfinite(leap->radius); corner++)
        inside &= leap->longest_row <=
                  leap->radius *
                      longest_harmless_row(leap, (corner & 1 ? steps->least : steps->largest)[SS_X],
                                           (corner & 2 ? steps->least : steps->largest)[SS_Y]);
    return inside;
}

/* Where the effects of the draws of the block in hand go. */
static void find_targets(const ss_leap *leap, int64_t first_draw)
{
    const int draws = SS_BLOCK * leap->core->method->batch;
    const int sources = leap->core->samples.source_count;
    for (int s = 0; s < sources; s++)
        for (int done = 0; done < draws; done += SS_INDEX_BLOCK) {
            int32_t position[SS_INDEX_BLOCK];
            ss_index_block(&leap->core->minibatch->rows->indices[s],
                           (first_draw + done) / SS_INDEX_BLOCK, position);
            effect **restrict target = leap->target + (size_t)s * draws + done,
                              *own = leap->of_row[s];
            for (int i = 0; i < SS_INDEX_BLOCK; i++)
                target[i] = own + position[i];
        }
}

/* Goes back over the first `count` updates of the block in hand, and adds the effect of each to its
 * rows. That fills the time in which the recurrence waits for itself. */
SS_INLINE void step_back(ss_leap *leap, int count, int sources, int batch)
{
    const double *step[SS_SIDES] = {leap->steps.size[SS_X], leap->steps.size[SS_Y]};
    double change[SS_SIDES][SS_SIDES][SS_BLOCK], share[SS_SIDES][SS_BLOCK];
    for (ss_side side = SS_X; side <= SS_Y; side++) {
        const double by_x = -leap->by_side[side][SS_X], by_y = -leap->by_side[side][SS_Y];
        const double by_row = -leap->by_row[side] / batch;
        for (int i = 0; i < SS_BLOCK; i++) {
            change[side][SS_X][i] = step[side][i] * by_x;
            change[side][SS_Y][i] = step[side][i] * by_y;
            share[side][i] = step[side][i] * by_row;
        }
    }
    const effect averaged_x = {0, 0, 1, 0}, averaged_y = {0, 0, 0, 1};
    effect x = leap->of_side[SS_X], y = leap->of_side[SS_Y], *const *target = leap->target;
    for (long i = count - 1; i >= 0; i--) {
        const effect of_row = x * share[SS_X][i] + y * share[SS_Y][i];
        const effect to_x = x * change[SS_X][SS_X][i] + y * change[SS_Y][SS_X][i];
        const effect to_y = x * change[SS_X][SS_Y][i] + y * change[SS_Y][SS_Y][i];
        x = (x + averaged_x) + to_x;
        y = (y + averaged_y) + to_y;
#pragma GCC unroll 4
        for (long s = 0; s < sources; s++)
            for (long k = 0; k < batch; k++)
                *target[(s * SS_BLOCK + i) * batch + k] += of_row;
    }
    leap->of_side[SS_X] = x;
    leap->of_side[SS_Y] = y;
}

/* Constants unroll the loops for the usual numbers of replays. */
static void take_block(ss_leap *leap, int64_t block, int count)
{
    const int sources = leap->core->samples.source_count, batch = leap->core->method->batch;
    find_targets(leap, block * SS_BLOCK * batch);
    if (batch > 1)
        step_back(leap, count, sources, batch);
    else if (sources == 1)
        step_back(leap, count, 1, 1);
    else if (sources == SS_WIDTH / 2)
        step_back(leap, count, SS_WIDTH / 2, 1);
    else
        step_back(leap, count, sources, 1);
}

static ss_mask find_effects(ss_leap *leap, int64_t first, int64_t end, ss_mask lanes)
{
    const ss_lane_samples *samples = &leap->core->samples;
    leap->of_side[SS_X] = (effect){1, 0, 0, 0};
    leap->of_side[SS_Y] = (effect){0, 1, 0, 0};
    for (int s = 0; s < samples->source_count; s++)
        memset(leap->of_row[s], 0, samples->n * sizeof(effect));
    for (int64_t block = (end - 1) / SS_BLOCK; block >= first / SS_BLOCK; block--) {
        ss_error left_to_the_driver;
        if (!ss_steps_load(&leap->steps, block, &left_to_the_driver))
            return (ss_mask){0};
        lanes &= stay_inside(leap);
        if (!ss_any(lanes))
            break;
        take_block(leap, block, (int)fmin(SS_BLOCK, (double)(end - block * SS_BLOCK)));
    }
    return lanes;
}

static void sum_rows(const ss_leap *leap, int source)
{
    const ss_lane_samples *samples = &leap->core->samples;
    const size_t dim = samples->dim;
    memset(leap->outcome, 0, OUTCOMES * dim * sizeof *leap->outcome);
    for (int i = 0; i < samples->n; i++) {
        const double *restrict row = row_of(&samples->sources[source], i);
        for (int k = 0; k < OUTCOMES; k++) {
            const double weight = leap->of_row[source][i][k];
            double *restrict outcome = leap->outcome + k * dim;
            for (size_t j = 0; weight != 0 && j < dim; j++)
                outcome[j] += weight * row[j];
        }
    }
}

/* Sets one lane of outcome k to the part that the rows make, once its source's are summed. */
static void set_lane(const ss_leap *leap, int lane, int k, ss_lanes *out)
{
    const ss_lane_samples *samples = &leap->core->samples;
    const ss_replacement *r = &samples->replacement[lane];
    const int s = samples->source_of[lane];
    ss_set_lane(out, lane, leap->outcome + (size_t)k * samples->dim, samples->dim);
    if (r->position < 0)
        return;
    const double *old_row = row_of(&samples->sources[s], r->position);
    const double *new_row = ss_dense_row(samples->sources[s].table, r->new_id);
    for (int j = 0; j < samples->dim; j++)
        out[j][lane] += leap->of_row[s][r->position][k] * (new_row[j] - old_row[j]);
}

static ss_mask leap_to(ss_leap *leap, int64_t end)
{
    ss_lanes *origin = leap->origin, *iterate = leap->iterate, *sum = leap->sum;
    const ss_lane_samples *samples = &leap->core->samples;
    const size_t dim = samples->dim;
    ss_mask lanes = ss_norm(origin, leap->core->run.size) <= leap->radius;
    lanes = find_effects(leap, leap->first, end, lanes & ss_lanes_between(0, samples->count));
    for (int lane = 0; lane < samples->count && ss_any(lanes); lane++) {
        if (lane == 0 || samples->source_of[lane] != samples->source_of[lane - 1])
            sum_rows(leap, samples->source_of[lane]);
        for (int side = 0; side < leap->sides; side++) {
            set_lane(leap, lane, LAST + side, iterate + side * dim);
            set_lane(leap, lane, SUM + side, sum + side * dim);
        }
    }
    for (int side = 0; side < leap->sides; side++)
        for (int from = 0; from < leap->sides; from++) {
            ss_lanes *last = iterate + side * dim, *total = sum + side * dim;
            const effect of = leap->of_side[from];
            ss_add_scaled(last, last, ss_all(of[LAST + side]), origin + from * dim, (int)dim);
            ss_add_scaled(total, total, ss_all(of[SUM + side]), origin + from * dim, (int)dim);
        }
    leap->known = end;
    return lanes;
}

ss_mask ss_leap_start(ss_leap *leap, int64_t t, int64_t *end)
{
    ss_assign(leap->origin, leap->core->run.iterate->at, leap->core->run.size);
    leap->first = t;
    *end = end_of_leap(leap, t);
    return leap_to(leap, *end);
}

void ss_leap_read(ss_leap *leap, int64_t t, ss_mask lanes, ss_lanes *iterate, ss_lanes *sum)
{
    if (!ss_any(lanes))
        return;
    if (t != leap->known)
        leap_to(leap, t);
    ss_assign_where(lanes, iterate, leap->iterate, leap->core->run.size);
    if (sum)
        ss_assign_where(lanes, sum, leap->sum, leap->core->run.size);
}

size_t ss_leap_state_bytes(size_t size)
{
    return sizeof(int64_t) + size * sizeof(ss_lanes);
}

void ss_leap_transfer(ss_leap *leap, ss_transfer *transfer)
{
    ss_transfer_bytes(transfer, &leap->first, sizeof leap->first);
    ss_transfer_bytes(transfer, leap->origin, leap->core->run.size * sizeof(ss_lanes));
}
