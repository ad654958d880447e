/* To first order a replay moves the output by the position's influence times the change in the
 * row's gradient. That guess ranks the candidates, and real replays decide. */
#include "run/search/worst_neighbour.h"

#include "run/search/influence.h"
#include "run/search/sketch.h"

#include "base/numbers.h"
#include "random/stream.h"

#include <math.h>

/* The search begins with the usual replays, so that it never finds less than they do. */
enum { RANDOM_REPLAYS = 7, DRAWN_CANDIDATES = 256 };

/* The sample, with a table that also holds every new z. For SS_EXACT_MEAN it has room at its end,
 * one row for each replay, for the z farthest from the one replaced. */
typedef struct {
    ss_sample sample;
    int32_t first, end; /* the ids of the candidates */
    double *values;     /* of such a table */
} candidates;

struct ss_search {
    const ss_cell *cell;
    ss_search_state *state;
    double *worst_point;
    candidates rows;
    const ss_replacement *random_replays;
    ss_sketch sketch;
    const float *influence;
    float *distance, *push; /* scratch, for each row of the table */
};

static candidates draw_candidates(const ss_source *source, int32_t seed, ss_interrupt *interrupt,
                                  ss_arena *arena)
{
    SS_SCRATCH(scratch);
    candidates c = {0};
    /* Fresh draws join the table as the new rows of further replays. */
    const int replays = RANDOM_REPLAYS + (source->sampler ? DRAWN_CANDIDATES : 0);
    ss_sample_draw(&c.sample, source, seed, replays, interrupt, arena, &scratch);
    const ss_rows *drawn = c.sample.table;
    c.end = drawn->count;
    if (source->rows)
        return c;
    c.first = drawn->count;
    c.end = c.first + DRAWN_CANDIDATES;
    c.sample.table = ss_source_table(source, c.end + SS_SEARCH_REPLAYS, &c.values, arena);
    ss_random random;
    ss_random_start(&random, (ss_stream){seed, source->n, SS_FOR_CANDIDATES});
    for (size_t id = 0; id < (size_t)c.end; id++) {
        if (id < (size_t)c.first)
            ss_row_copy(drawn, (int64_t)id, c.values + id * source->width);
        else
            ss_source_draw(source, &random, c.values + id * source->width);
    }
    return c;
}

static bool names_farthest(const ss_source *source)
{
    return !source->rows && source->problem->farthest;
}

/* Writes the new row of a replacement, if it is the one farthest from the old. */
static void complete(const ss_source *source, const candidates *c, ss_replacement r)
{
    if (r.new_id >= c->end)
        source->problem->farthest(source->params, source->dim,
                                  ss_dense_row(c->sample.table, r.old_id),
                                  c->values + (size_t)r.new_id * source->width);
}

ss_search *ss_search_new(const ss_cell *cell, int32_t seed, ss_outputs unit, ss_search_state *state,
                         double *worst_point, ss_interrupt *interrupt, ss_arena *arena)
{
    ss_search *s = SS_NEW(arena, ss_search, 1);
    *s = (ss_search){cell, state, worst_point,
                     .rows = draw_candidates(&cell->instance.source, seed, interrupt, arena)};
    const ss_rows *table = s->rows.sample.table;
    s->random_replays = s->rows.sample.replacements;
    s->rows.sample.replacements = state->replacements;
    s->sketch = ss_sketch_of(&cell->instance, table, unit.points, interrupt, arena);
    s->influence = ss_influences(cell, seed, unit.totals->draws, arena);
    s->distance = SS_NEW(arena, float, table->count);
    s->push = SS_NEW(arena, float, table->count);
    return interrupt->stopped ? NULL : s;
}

/* Proposing */

enum { ANY_ROW = -1 };

/* To a full batch, positions that hold the same row are alike. */
static bool is_proposed(const ss_search *s, int32_t position, int32_t new_id)
{
    const int32_t old_id = ss_sample_id(&s->rows.sample, position);
    for (int k = RANDOM_REPLAYS; k < s->state->proposed; k++) {
        const ss_replacement *r = &s->state->replacements[k];
        bool alike = r->position == position || (s->cell->method.batch == 0 && r->old_id == old_id);
        if (alike && (new_id == ANY_ROW || r->new_id == new_id))
            return true;
    }
    return false;
}

static void propose(ss_search *s, int32_t position, int32_t new_id)
{
    s->state->replacements[s->state->proposed++] =
        (ss_replacement){position, ss_sample_id(&s->rows.sample, position), new_id};
}

static bool has_room(const ss_search *s)
{
    return s->state->proposed < s->state->finished + SS_SEARCH_ROUND;
}

static int32_t best_row(const ss_search *s, const float *score, int32_t position)
{
    int32_t best = s->rows.first;
    double highest = -INFINITY;
    for (int32_t id = s->rows.first; id < s->rows.end; id++) {
        if (score[id] > highest && !is_proposed(s, position, id)) {
            highest = score[id];
            best = id;
        }
    }
    return best;
}

/* `score` is for each row of the table. */
static int32_t best_position(const ss_search *s, const float *score, double offset, int model,
                             int32_t new_id)
{
    const int32_t n = s->cell->instance.shape.n;
    const float *influence = s->influence + (size_t)model * n;
    int32_t best = 0;
    double highest = -INFINITY;
    for (int32_t i = 0; i < n; i++) {
        const double effect = influence[i] * fabs(score[ss_sample_id(&s->rows.sample, i)] + offset);
        if (effect > highest && !is_proposed(s, i, new_id)) {
            highest = effect;
            best = i;
        }
    }
    return best;
}

/* Fresh positions, each with the row that is farthest from its own. */
static void explore(ss_search *s)
{
    ss_sketch_distances(&s->sketch, -1, s->push);
    double widest = 0;
    for (int32_t id = s->rows.first; id < s->rows.end; id++)
        if (s->push[id] > widest) /* GCC 12 for Arm crashes on fmax here. */
            widest = s->push[id];
    while (has_room(s)) {
        const int model = s->state->proposed % SS_INFLUENCE_MODELS;
        const int32_t position = best_position(s, s->push, widest + 1e-30, model, ANY_ROW);
        if (names_farthest(&s->cell->instance.source)) {
            propose(s, position, s->rows.end + s->state->proposed);
            continue;
        }
        ss_sketch_distances(&s->sketch, ss_sample_id(&s->rows.sample, position), s->distance);
        propose(s, position, best_row(s, s->distance, position));
    }
}

/* The gradient's distance overlooks the curvature, so every other choice is by how a row pushes in
 * the direction in which the worst replay so far has moved, as in the power method. */
static void vary_row(ss_search *s, ss_replacement from)
{
    ss_sketch_distances(&s->sketch, from.old_id, s->distance);
    ss_sketch_pushes(&s->sketch, s->worst_point, s->push);
    while (has_room(s))
        propose(s, from.position,
                best_row(s, s->state->proposed % 2 ? s->push : s->distance, from.position));
}

static void vary_position(ss_search *s, ss_replacement from)
{
    ss_sketch_distances(&s->sketch, from.new_id, s->distance);
    ss_sketch_pushes(&s->sketch, s->worst_point, s->push);
    while (has_room(s)) {
        const int k = s->state->proposed;
        propose(s,
                best_position(s, k % 2 ? s->push : s->distance, k % 2 ? -s->push[from.new_id] : 0,
                              k % SS_INFLUENCE_MODELS, from.new_id),
                from.new_id);
    }
}

/* The worst replay with another old row, and another new one if there is such, than the worst of
 * all. */
static ss_replacement runner_up(const ss_search_state *state)
{
    const ss_replacement *all = state->replacements, *worst = &all[state->worst];
    int best = state->worst;
    for (int k = 0; k < state->finished; k++)
        if (all[k].old_id != worst->old_id && all[k].new_id != worst->new_id &&
            (best == state->worst || state->distances[k] > state->distances[best]))
            best = k;
    return all[best];
}

static void propose_round(ss_search *s)
{
    typedef enum { EXPLORE, ROW, POSITION, ROW_OF_RUNNER_UP } kind;
    static const kind plan[SS_SEARCH_REPLAYS / SS_SEARCH_ROUND] = {
        EXPLORE, EXPLORE, ROW, POSITION, ROW_OF_RUNNER_UP, POSITION, ROW, POSITION};
    const kind move = plan[s->state->proposed / SS_SEARCH_ROUND];
    const ss_replacement worst = s->state->replacements[s->state->worst];
    for (int k = s->state->proposed; k < RANDOM_REPLAYS; k++)
        propose(s, s->random_replays[k].position, s->random_replays[k].new_id);
    if (move == EXPLORE || (move == POSITION && worst.new_id >= s->rows.end))
        explore(s);
    else if (move == POSITION)
        vary_position(s, worst);
    else
        vary_row(s, move == ROW ? worst : runner_up(s->state));
}

void ss_search_propose(ss_search *s, ss_trajectory *lanes, int count)
{
    if (s->state->proposed == s->state->finished)
        propose_round(s);
    for (int lane = 0; lane < count; lane++) {
        lanes[lane] = (ss_trajectory){&s->rows.sample, s->state->finished + lane};
        complete(&s->cell->instance.source, &s->rows, s->state->replacements[lanes[lane].replay]);
    }
}

/* Observing */

void ss_search_observe(ss_search *s, const double *point, ss_run_totals totals)
{
    ss_search_state *state = s->state;
    const int x_size = s->cell->instance.x_size, y_size = s->cell->instance.y_size;
    const double *own = s->sketch.point;
    const double distance = ss_distance_between(own, point, x_size) +
                            ss_distance_between(own + x_size, point + x_size, y_size);
    const int k = state->finished++;
    state->distances[k] = isnan(distance) ? INFINITY : distance;
    if (k > 0 && state->distances[k] <= state->distances[state->worst])
        return;
    state->worst = k;
    state->worst_totals = totals;
    for (int j = 0; j < x_size + y_size; j++)
        s->worst_point[j] = point[j];
}

int32_t ss_worst_replacement(const ss_cell *cell, int32_t seed, const ss_search_state *state,
                             double *z)
{
    SS_SCRATCH(scratch);
    const candidates c =
        draw_candidates(&cell->instance.source, seed, &(ss_interrupt){0}, &scratch);
    const ss_replacement worst = state->replacements[state->worst];
    complete(&cell->instance.source, &c, worst);
    ss_row_copy(c.sample.table, worst.new_id, z);
    return worst.position;
}
