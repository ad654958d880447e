#include "solve/lanes/iterate.h"

#include "solve/lanes/anderson.h"
#include "solve/lanes/project.h"
#include "solve/lanes/vectors.h"

#include <float.h>
#include <saddlesweep/elementary.h>

struct ss_solver {
    const ss_domain *domain;
    ss_arena *arena;
    ss_anderson *anderson; /* not needed where the start is the solution */
    ss_lanes *s, *field_s, *m, *field_m, *image;
};

/* One solve. Coordinates `start` to `start` + `size` - 1 vary. */
typedef struct {
    const ss_solver *solver;
    const ss_question *question;
    int start, size;
    ss_lanes step, goal;
    ss_lanes stalls;  /* iterations since the best residual last fell */
    ss_lanes earlier; /* the best residual when progress was last reviewed */
    ss_mask finished;
    ss_answer answer;
} search_state;

/* What the step from s to m has shown. */
typedef struct {
    ss_lanes residual, length, curvature;
    ss_lanes scale; /* of the terms that the residual is a difference of */
    ss_mask projected;
} step_facts;

ss_solver *ss_solver_new(const ss_domain *domain, ss_arena *arena)
{
    ss_solver *solver = SS_NEW(arena, ss_solver, 1);
    size_t size = domain->size;
    ss_lanes *v = SS_NEW(arena, ss_lanes, 5 * size);
    *solver =
        (ss_solver){domain, arena, NULL, v, v + size, v + 2 * size, v + 3 * size, v + 4 * size};
    return solver;
}

static ss_mask project(const search_state *search, ss_lanes *point)
{
    ss_mask moved = {0};
    for (ss_side side = search->question->first; side <= search->question->last; side++)
        moved |= ss_project(&search->solver->domain->side[side], point);
    return moved;
}

static ss_mask descend(const search_state *search, ss_lanes *out, const ss_lanes *base,
                       const ss_lanes *field)
{
    int j = search->start;
    ss_add_scaled(out + j, base + j, -search->step, field + j, search->size);
    return project(search, out);
}

static bool try_step(const search_state *search, step_facts *trial)
{
    const ss_solver *v = search->solver;
    const ss_question *question = search->question;
    if (!question->field(question->context, v->s, v->field_s))
        return false;
    trial->projected = descend(search, v->m, v->s, v->field_s);
    if (!question->field(question->context, v->m, v->field_m))
        return false;

    ss_lanes per_step = 1 / search->step, residual = {0}, length = {0}, change = {0}, scale = {0};
    for (int j = search->start; j < search->start + search->size; j++) {
        ss_lanes back = v->s[j] - v->m[j], turn = v->field_m[j] - v->field_s[j];
        ss_lanes e = ss_fma(back, per_step, turn);
        ss_lanes term = ss_fma(ss_abs(v->s[j]), per_step, ss_abs(v->field_s[j]));
        residual = ss_fma(e, e, residual);
        length = ss_fma(back, back, length);
        change = ss_fma(turn, turn, change);
        scale = ss_fma(term, term, scale);
    }
    trial->length = ss_sqrt(length);
    trial->scale = ss_sqrt(scale);
    trial->curvature = ss_sqrt(change) / trial->length;
    trial->residual = ss_sqrt(residual) + DBL_EPSILON * trial->scale;
    return true;
}

/* Keeps the best point of each lane, and finds the lanes that can do no better. */
static void judge(search_state *search, const step_facts *trial, bool first, ss_lanes *best)
{
    ss_answer *answer = &search->answer;
    if (first && search->question->reduction > 0)
        search->goal =
            ss_min(search->goal, search->question->reduction * trial->length / search->step);
    ss_mask better =
        ~search->finished & (first ? ~(ss_mask){0} : trial->residual < answer->residual);
    ss_assign_where(better, best + search->start, search->solver->m + search->start, search->size);
    answer->residual = ss_select(better, trial->residual, answer->residual);
    answer->projected = (better & trial->projected) | (~better & answer->projected);
    search->stalls = ss_select(better, 0.0, search->stalls + 1);

    /* A gradient that sums many rows has rounding of its own, which only a stall reveals. */
    ss_mask at_floor = (answer->residual <= 4 * DBL_EPSILON * trial->scale) |
                       ((search->stalls >= 4) & (answer->residual <= 1e-14 * (1 + trial->scale)));
    answer->solved |= ~search->finished & ((answer->residual <= search->goal) | at_floor);
    search->finished |= answer->solved | ~ss_is_finite(trial->residual);
}

/* Gives up on lanes that, at their recent rate, would not reach the goal in time. */
static void review_progress(search_state *search, int iteration)
{
    enum { EVERY = 16 };
    if (iteration % EVERY != 0)
        return;
    ss_lanes now = search->answer.residual;
    double reviews_left = (double)(search->question->most_iterations - iteration) / EVERY;
    if (iteration > 0)
        search->finished |=
            reviews_left * ss_log(search->earlier / now) < ss_log(now / search->goal);
    search->earlier = now;
}

/* Fits the step to the curvature seen: freely at first, since declared constants are worst cases,
 * and then only downwards. Returns the lanes whose step changed. */
static ss_mask adapt_step(search_state *search, const step_facts *trial, bool first, bool rotates)
{
    if (search->question->contracts)
        return (ss_mask){0};
    double aim = rotates ? 0.6 : 1, limit = rotates ? 0.9 : 1.6;
    ss_lanes product = search->step * trial->curvature;
    ss_mask above_rounding = trial->length > 1e-11 * trial->scale * search->step;
    ss_mask changed = above_rounding & ((product > limit) | (product < (first ? aim / 2 : 0)));
    search->step = ss_select(changed, search->step * ss_min(aim / product, 1e6), search->step);
    return changed;
}

/* A field that rotates needs the extragradient step, which starts again from s. */
static void advance(search_state *search, const step_facts *trial, bool first)
{
    const ss_solver *v = search->solver;
    bool rotates =
        search->question->first != search->question->last && !search->question->contracts;
    ss_mask changed = adapt_step(search, trial, first, rotates);
    descend(search, v->image, rotates ? v->s : v->m, v->field_m);
    int j = search->start;
    ss_assign_where(changed, v->image + j, v->s + j, search->size);
    ss_anderson_next(v->anderson, v->s + j, v->image + j, changed);
    project(search, v->s);
}

ss_answer ss_iterate(ss_solver *solver, const ss_question *question, ss_lanes *point)
{
    const ss_domain *domain = solver->domain;
    const ss_region *last = &domain->side[question->last];
    int start = domain->side[question->first].start;
    search_state search = {solver,
                           question,
                           start,
                           last->start + last->size - start,
                           .step = ss_all(question->step),
                           .goal = ss_all(question->goal),
                           .finished = ~question->lanes};
    ss_assign(solver->s, point, domain->size);
    ss_assign(solver->m, point, domain->size);
    step_facts trial;
    for (int i = 0; i < question->most_iterations && try_step(&search, &trial); i++) {
        judge(&search, &trial, i == 0, point);
        if (question->impatient)
            review_progress(&search, i);
        if (!ss_any(~search.finished))
            break;
        if (!solver->anderson)
            solver->anderson = ss_anderson_new(domain->size, solver->arena);
        if (i == 0)
            ss_anderson_start(solver->anderson, search.size);
        advance(&search, &trial, i == 0);
    }
    return search.answer;
}
