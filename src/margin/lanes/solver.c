/* From a margin model's inner problem to its Lagrangian, and back to a point with bounds. */
#include "margin/solver.h"

#include "base/arena.h"
#include "base/cpu.h"
#include "margin/lanes/multipliers.h"

#include <float.h>

typedef struct {
    const ss_margin_model *model;
    const ss_inner *task;
    ss_arena *arena;
    int32_t *id; /* of the rows in use, ascending */
    int count;
    ss_lagrangian f;
    ss_adversary adversary;
    ss_multiplier_method method;
} problem;

/* What the solve on a unit's own sample leaves for its replays. */
typedef struct {
    int count;
    const int32_t *id;
    const double *u, *weight; /* of a row; or the weights of the groups */
    double *w, *v;            /* over all features */
    double nu, eta;
    const ss_preconditioner *preconditioner;
} memo;

/* A fixed y is only one more weight on each row. */
static double mass_in_term(const problem *p, const ss_term *term, int i)
{
    const ss_rows *rows = p->task->rows;
    if (p->model->aggregate != SS_WORST_GROUP)
        return term->weight[i];
    int g = rows->group[term->id[i]];
    return term->weight[i] / rows->group_share[g] *
           (ss_solves_for_y(p->model, p->task) ? 1 : term->point[rows->dim + g]);
}

static void keep_row(problem *p, int32_t id, double mass)
{
    if (mass > 0) {
        p->id[p->count] = id;
        p->f.mass[p->count++] = mass;
    }
}

static void collect_rows(problem *p)
{
    const ss_inner *task = p->task;
    ss_term term = task->term(task, 0);
    int most = task->terms == 1 ? term.count : task->rows->count;
    p->id = SS_NEW(p->arena, int32_t, most);
    p->f.mass = ss_array_new(most, p->arena);
    if (task->terms == 1) {
        for (int i = 0; i < term.count; i++)
            keep_row(p, term.id[i], mass_in_term(p, &term, i));
        return;
    }
    SS_SCRATCH(scratch);
    double *sum = SS_NEW(&scratch, double, most);
    for (int k = 0; k < task->terms && task->may_continue(task, term.count); k++) {
        term = task->term(task, k);
        for (int i = 0; i < term.count; i++)
            sum[term.id[i]] += mass_in_term(p, &term, i);
    }
    for (int id = 0; id < most; id++)
        keep_row(p, id, sum[id] / task->terms);
}

static void pose_rows_adversary(problem *p, double eta)
{
    const ss_margin_model *model = p->model;
    ss_adversary *a = p->f.adversary = &p->adversary;
    *a = model->aggregate == SS_CVAR
             ? ss_adversary_new(p->count, 1 / model->alpha, 0, p->arena)
             : ss_adversary_new(p->count, INFINITY, model->lambda, p->arena);
    a->mass = p->f.mass;
    a->low = model->least_eta;
    a->high = model->largest_eta;
    a->stiffness = p->task->ridge + p->task->pull[SS_X];
    a->anchor = a->stiffness > 0 ? p->task->pull[SS_X] * eta / a->stiffness : 0;
    a->eta = eta;
    for (int i = 0; i < p->count; i++)
        a->centre[i] = 1;
}

/* The cap never binds, as the weights sum to 1. It keeps the gap finite without a modulus. */
static void pose_groups_adversary(problem *p, const double *y)
{
    const ss_inner *task = p->task;
    ss_adversary *a = p->f.adversary = &p->adversary;
    *a = ss_adversary_new(task->rows->groups, 2, p->model->mu_y + task->ridge + task->pull[SS_Y],
                          p->arena);
    for (int g = 0; g < a->count; g++) {
        a->mass[g] = 1;
        a->bonus[g] = task->pull[SS_Y] * y[g];
        a->centre[g] = y[g];
    }
    p->f.group = SS_NEW(p->arena, int32_t, p->count);
    for (int i = 0; i < p->count; i++)
        p->f.group[i] = task->rows->group[p->id[i]];
}

static double *gathered(const problem *p, const double *features)
{
    double *columns = ss_array_new(p->f.design.size, p->arena);
    ss_design_gather(&p->f.design, features, columns);
    return columns;
}

static void pose(problem *p, const double *point)
{
    const ss_margin_model *model = p->model;
    const ss_inner *task = p->task;
    const ss_rows *rows = task->rows;
    const double pull = task->pull[SS_X];
    ss_lagrangian *f = &p->f;
    collect_rows(p);
    f->design = ss_design_of(rows, p->id, p->count, pull > 0 ? point : NULL, p->arena);
    f->label = ss_array_new(p->count, p->arena);
    for (int i = 0; i < p->count; i++)
        f->label[i] = ss_row_label(rows, p->id[i]);
    f->link = model->loss == SS_LOSS_LOGISTIC ? SS_SOFTPLUS
              : model->aggregate == SS_CVAR   ? SS_IDENTITY
                                              : SS_RAMP;
    f->eps = model->eps;
    f->attack = model->attack;
    f->mu = model->mu_x + task->ridge + pull;
    f->radius = model->radius;
    f->tilt = ss_array_new(f->design.size, p->arena);
    if (pull > 0)
        ss_array_add(f->tilt, f->tilt, pull, gathered(p, point), f->design.size);
    f->attacked = ss_array_new(f->design.size, p->arena);
    for (int j = 0; f->eps > 0 && j < f->design.size - rows->has_intercept; j++)
        f->attacked[j] = 1;
    if (ss_has_eta(model))
        pose_rows_adversary(p, point[rows->dim]);
    if (ss_solves_for_y(p->model, p->task))
        pose_groups_adversary(p, point + rows->dim);
}

static void start_cold(problem *p, const double *w)
{
    ss_lagrangian_start(&p->f, w, p->arena);
    for (int i = 0; i < p->count; i++)
        p->f.u_centre[i] = p->f.at.z[i] > 0;
}

static void start_warm(problem *p, const memo *near)
{
    ss_lagrangian *f = &p->f;
    ss_adversary *a = &p->adversary;
    a->eta = near->eta;
    start_cold(p, near->w);
    if (f->eps > 0)
        ss_design_gather(&f->design, near->v, f->v_centre);
    f->nu_centre = near->nu;
    for (int i = 0, k = 0; i < p->count; i++) {
        while (k < near->count && near->id[k] < p->id[i])
            k++;
        if (k == near->count || near->id[k] != p->id[i])
            continue;
        f->u_centre[i] = near->u[k];
        if (ss_has_eta(p->model))
            a->centre[i] = near->weight[k];
    }
    if (f->group)
        ss_array_copy(a->centre, near->weight, a->count);
    p->method.is_warm = true;
    p->method.preconditioner = near->preconditioner;
}

static const memo *remember(const problem *p, ss_arena *arena)
{
    const ss_lagrangian *f = &p->f;
    const ss_adversary *a = f->adversary;
    const int dim = p->task->rows->dim;
    memo *m = SS_NEW(arena, memo, 1);
    *m = (memo){p->count,
                ss_arena_copy(arena, p->id, p->count, sizeof *p->id),
                ss_arena_copy(arena, f->u, p->count, sizeof *f->u),
                a ? ss_arena_copy(arena, a->weight, ss_padded(a->count), sizeof *a->weight) : NULL,
                SS_NEW(arena, double, dim),
                SS_NEW(arena, double, dim),
                f->nu,
                a ? f->level + a->eta : 0,
                p->method.preconditioner};
    ss_design_scatter(&f->design, f->w, dim, m->w);
    if (f->eps > 0)
        ss_design_scatter(&f->design, f->v, dim, m->v);
    return m;
}

/* The least optimal eta moves no more than the losses do, and they no more than the scores. */
static double eta_error_per_w_error(const problem *p)
{
    double largest = 0;
    for (int i = 0; ss_has_eta(p->model) && i < p->count; i++)
        largest = fmax(largest, p->f.row_norm[i]);
    return largest;
}

static double least_eta(problem *p)
{
    ss_lagrangian *f = &p->f;
    if (p->method.certificate.is_about_zero && p->model->alpha < 1)
        return f->link == SS_SOFTPLUS ? M_LN2 : 1;
    for (int i = 0; f->link == SS_RAMP && i < p->count; i++)
        f->loss[i] = fmax(f->at.z[i], 0);
    double eta = f->level + ss_adversary_least_eta(f->adversary);
    return fmin(fmax(eta, p->model->least_eta), p->model->largest_eta);
}

/* The duality gap of the pair is at least lambda/2 times the square of the error in y. */
static double y_error(const problem *p, double w_error)
{
    const ss_margin_certificate *c = &p->method.certificate;
    const ss_adversary *a = &p->adversary;
    double gap = c->gap + c->residual * fmin(w_error, 2 * p->f.radius + c->off_ball);
    return a->lambda > 0 ? sqrt(2 * gap / a->lambda) + fabs(a->imbalance) : INFINITY;
}

static ss_inner_result conclude(problem *p, ss_inner_stop stop, double *point)
{
    ss_lagrangian *f = &p->f;
    const ss_margin_certificate *c = &p->method.certificate;
    const int size = f->design.size, dim = p->task->rows->dim;
    if (c->is_about_zero)
        ss_array_clear(f->w, size);
    double norm = ss_array_norm(f->w, size), w_error = ss_certified_distance(c);
    for (int j = 0; (f->nu > 0 || f->excess > 0) && norm > 0 && j < size; j++)
        f->w[j] *= f->radius / norm;
    w_error += 4 * DBL_EPSILON * (1 + norm);
    ss_design_scatter(&f->design, f->w, dim, point);
    ss_inner_result result = {
        stop, ss_certified_value(c, f->radius), w_error * hypot(1, eta_error_per_w_error(p)),
        .is_held = f->nu > 0 || f->group || (f->adversary && !f->adversary->eta_is_free)};
    if (ss_has_eta(p->model))
        point[dim] = least_eta(p);
    if (ss_solves_for_y(p->model, p->task)) {
        memcpy(point + dim, p->adversary.weight, p->adversary.count * sizeof *point);
        result.point_error += y_error(p, w_error);
    }
    return result;
}

ss_inner_result SS_OF_THIS_PATH(ss_margin_solver)(const ss_margin_model *model,
                                                  const ss_inner *task, double *point)
{
    SS_SCRATCH(arena);
    problem p = {model, task, &arena, .method = {.task = task}};
    pose(&p, point);
    if (task->near)
        start_warm(&p, task->near);
    else
        start_cold(&p, point);
    ss_inner_stop stop = ss_run_multiplier_method(&p.method, &p.f);
    if (task->memo)
        *task->memo = remember(&p, task->memory->arena);
    return conclude(&p, stop, point);
}
