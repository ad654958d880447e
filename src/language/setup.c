/* A typed problem in one cell: its sizes, sets and constants, its start and its drawn rows. */
#include "language/problem_state.h"

#include "base/cpu.h"
#include "language/curvature.h"
#include "language/shapes.h"

#include <search.h>
#include <string.h>

typedef struct {
    const void *bytes;
    size_t size;
} blob;

static int by_contents(const void *a, const void *b)
{
    const blob *first = a, *second = b;
    if (first->size != second->size)
        return first->size < second->size ? -1 : 1;
    return memcmp(first->bytes, second->bytes, first->size);
}

/* The one lasting copy of these bytes. */
static const void *interned(ss_typed_problem *typed, const void *bytes, size_t size)
{
    ss_arena *arena = typed->model->graph->text->arena;
    blob *const *found = tfind(&(blob){bytes, size}, &typed->interned, by_contents);
    if (!found) {
        const blob copy = {ss_arena_copy(arena, bytes, size, 1), size};
        found = tsearch(ss_arena_copy(arena, &copy, 1, sizeof copy), &typed->interned, by_contents);
    }
    return (*found)->bytes;
}

static const char *lasting(ss_typed_problem *typed, const char *text)
{
    return interned(typed, text, strlen(text) + 1);
}

static const char *refusal(ss_typed_problem *typed, ss_span place, const char *cause)
{
    SS_SCRATCH(scratch);
    const ss_text text = {typed->model->graph->text->bytes, &scratch, cause, place};
    return lasting(typed, ss_mistake_under(&text, "define"));
}

static const char *refusal_of(ss_typed_problem *typed, const ss_evaluator *evaluator)
{
    ss_span place;
    const char *unmet = ss_unmet_condition(evaluator, &place);
    return unmet ? refusal(typed, place, unmet) : NULL;
}

static ss_leaf_values leaves_of(const ss_typed_params *p)
{
    ss_leaf_values leaves = {0};
    memcpy(leaves.input, p->input, sizeof leaves.input);
    const ss_key *keys = p->typed->problem.keys;
    for (int i = 0; keys[i].name; i++)
        leaves.key[i] = keys[i].type == SS_KEY_COUNT ? p->key[i].count : p->key[i].real;
    return leaves;
}

static ss_evaluator *evaluator_for(const ss_params *params, ss_kept_evaluator *kept)
{
    const ss_typed_params *p = (const ss_typed_params *)params;
    const ss_leaf_values leaves = leaves_of(p);
    const ss_model *model = p->typed->model;
    if (kept->evaluator && kept->means == p->means &&
        by_contents(&(blob){&leaves, sizeof leaves}, &(blob){&kept->leaves, sizeof leaves}) == 0)
        return kept->evaluator;
    ss_arena_free(&kept->arena);
    kept->leaves = leaves;
    kept->means = p->means;
    kept->evaluator = ss_evaluator_new(model, &leaves, NULL, &kept->arena);
    const double *mean = p->means;
    for (int i = 0; mean && i < model->means.count; i++)
        mean = ss_assume_value(kept->evaluator, model->means.items[i], mean);
    return kept->evaluator;
}

static ss_typed_problem *typed_of(const ss_params *p)
{
    return ((const ss_typed_params *)p)->typed;
}

/* Drawn rows */

int ss_typed_features(const ss_params *p)
{
    const ss_model *model = typed_of(p)->model;
    ss_evaluator *v = evaluator_for(p, &typed_of(p)->of_rows);
    long width = 0;
    for (int i = 0; i < model->piece_count; i++)
        width += ss_count_of(v, model->pieces[i]->sizes);
    return (int)width - model->has_label;
}

void ss_typed_sample(const ss_params *p, int dim, ss_random *random, double *z)
{
    (void)dim;
    const ss_model *model = typed_of(p)->model;
    ss_evaluator *v = evaluator_for(p, &typed_of(p)->of_rows);
    ss_draw_anew(v, model->of_row, random);
    for (int i = 0; i < model->piece_count; i++)
        z = ss_evaluate(v, model->drawn[i], z);
}

const char *ss_typed_prepare(const ss_problem *self, ss_params *p)
{
    ss_typed_problem *typed = (ss_typed_problem *)self;
    const ss_model *model = typed->model;
    ((ss_typed_params *)p)->typed = typed;
    p->library = SS_FOR_THIS_CPU(ss_typed_library);
    p->code = typed->compiled;
    p->tags = model->has_group ? 2 : model->has_label;
    return model->is_drawn ? refusal_of(typed, evaluator_for(p, &typed->of_rows)) : NULL;
}

/* Points */

void ss_typed_random_start(const ss_params *p, int dim, ss_random *random, double *x, double *y)
{
    (void)dim;
    const ss_model *model = typed_of(p)->model;
    ss_evaluator *v = evaluator_for(p, &typed_of(p)->of_start);
    double *next[SS_SIDES] = {x, y};
    ss_draw_anew(v, model->of_start, random);
    for (int i = 0; i < model->variable_count; i++) {
        const ss_typed_variable *own = &model->variables[i];
        if (own->start)
            ss_evaluate(v, own->start, next[own->side]);
        next[own->side] += ss_count_of(v, own->leaf->sizes);
    }
}

void ss_typed_start(const ss_params *p, int dim, double *x, double *y)
{
    ss_typed_random_start(p, dim, NULL, x, y);
}

static void assume_point(const ss_params *p, ss_evaluator *v, const double *point)
{
    const ss_model *model = typed_of(p)->model;
    const double *next[SS_SIDES] = {point, point + p->x_size};
    ss_forget_values(v, SS_USES_VARIABLES);
    for (const ss_typed_variable *own = model->variables;
         own < model->variables + model->variable_count; own++)
        next[own->side] = ss_assume_value(v, own->leaf, next[own->side]);
}

void ss_typed_held_values(const ss_params *p, const double *point, const double *z, int j,
                          const double *distances, int count, double *values)
{
    SS_SCRATCH(scratch);
    const ss_typed_params *own = (const ss_typed_params *)p;
    const ss_model *model = own->typed->model;
    ss_evaluator *v = evaluator_for(p, &own->typed->of_start);
    double *moved = ss_arena_copy(&scratch, point, p->x_size + p->y_size, sizeof *point);
    ss_assume_row(v, z, (int)own->input[SS_IN_DIM]);
    assume_point(p, v, point);
    ss_hold_stops(v, model->f);
    for (int i = 0; i < count; i++) {
        moved[j] = point[j] + distances[i];
        assume_point(p, v, moved);
        values[i] = ss_evaluate_number(v, model->f);
    }
    ss_hold_stops(v, NULL);
}

/* The shape */

typedef struct {
    ss_typed_problem *typed;
    ss_evaluator *evaluator;
    ss_arena *scratch;
} cell_setup;

static const char *set_fault(const ss_part *part)
{
    if (part->set == SS_BALL && !(part->radius > 0 && isfinite(part->radius)))
        return "the radius of a ball must be finite and positive";
    if (part->set == SS_BOX && !(part->low <= part->high))
        return "a box must have LOW at most HIGH";
    return NULL;
}

/* Variables that are free, and that no shortcut resizes, can share a part. */
static const char *add_part(const cell_setup *s, const ss_typed_variable *v, ss_params *p,
                            ss_shape *shape)
{
    const ss_expression *features = ss_features_of(s->typed->model);
    const int count = (int)ss_count_of(s->evaluator, v->leaf->sizes);
    const bool is_of_features =
        s->typed->code.has_pass && features && ss_same_sizes(v->leaf->sizes, features->sizes);
    ss_part part = {is_of_features ? SS_DIM : count, v->set, .auxiliary = v->auxiliary},
            *parts = v->side == SS_X ? shape->x : shape->y;
    if (v->set == SS_BALL) {
        part.radius = ss_evaluate_number(s->evaluator, v->limit[0]);
    } else if (v->set == SS_BOX) {
        part.low = ss_evaluate_number(s->evaluator, v->limit[0]);
        part.high = ss_evaluate_number(s->evaluator, v->limit[1]);
    }
    *(v->side == SS_X ? &p->x_size : &p->y_size) += count;
    int k = 0;
    while (k < SS_MAX_PARTS && parts[k].size != 0)
        k++;
    if (k > 0 && part.set == SS_ALL_SPACE && parts[k - 1].set == SS_ALL_SPACE && part.size > 0 &&
        parts[k - 1].size > 0)
        parts[k - 1].size += part.size;
    else if (k < SS_MAX_PARTS)
        parts[k] = part;
    else
        return "min or max may have at most 8 sets, counting free variables in a row as one";
    return set_fault(&part);
}

static const double *means_of(const cell_setup *s)
{
    const ss_expression_list all = s->typed->model->means;
    long count = 0;
    for (int i = 0; i < all.count; i++)
        count += ss_count_of(s->evaluator, all.items[i]->sizes);
    double *means = SS_NEW(s->scratch, double, count), *end = means;
    for (int i = 0; i < all.count; i++)
        end = ss_evaluate(s->evaluator, all.items[i], end);
    return count ? interned(s->typed, means, count * sizeof *means) : NULL;
}

static const void *in_lanes(const cell_setup *s, ss_expression *e, int width)
{
    const long count = ss_count_of(s->evaluator, e->sizes);
    double *values = SS_NEW(s->scratch, double, count *width);
    ss_evaluate(s->evaluator, e, values);
    for (long j = count * width - 1; j > 0; j--)
        values[j] = values[j / width];
    return interned(s->typed, values, count * width * sizeof *values);
}

static void give_constants(const cell_setup *s, ss_params *p)
{
    const ss_constant_list *list = &s->typed->code.constants;
    double *numbers = SS_NEW(s->scratch, double, list->numbers.count);
    const void **arrays = SS_NEW(s->scratch, const void *, list->arrays.count);
    for (int k = 0; k < list->numbers.count; k++)
        numbers[k] = ss_evaluate_number(s->evaluator, list->numbers.items[k]);
    for (int k = 0; k < list->arrays.count; k++)
        arrays[k] = in_lanes(s, list->arrays.items[k], p->library->width);
    p->number = interned(s->typed, numbers, list->numbers.count * sizeof *numbers);
    p->array = interned(s->typed, arrays, list->arrays.count * sizeof *arrays);
}

/* So that no array of a chunk has more than about this many lanes. Sparse features take less. */
static int rows_at_once(const cell_setup *s, bool is_sparse, bool with_measures)
{
    enum { MOST_LANES = 1 << 19 };
    const ss_graph *graph = s->typed->model->graph;
    long largest = 1;
    for (int id = 0; id < graph->count; id++) {
        const ss_expression *e = graph->nodes[id];
        const bool is_kept = (with_measures ? e->lowered == e : s->typed->code.is_of_f[id]) &&
                             ss_is_of_row(e) && !(is_sparse && e->op == SS_OP_PIECE);
        const long count = is_kept ? ss_count_of(s->evaluator, e->sizes) : 0;
        largest = count > largest ? count : largest;
    }
    return (int)fmin(fmax((double)MOST_LANES / (double)largest, 1), SS_CHUNK);
}

static const char *obstacle(const cell_setup *s, const ss_expression *e, const char *what)
{
    if (!e)
        return NULL;
    const ss_text text = {s->typed->model->graph->text->bytes, .arena = s->scratch};
    return lasting(s->typed, ss_arena_printf(s->scratch, "not derived: `%s` on line %d %s",
                                             ss_quote(&text, e->span), ss_line_of(&text, e->span),
                                             e->op == SS_OP_STOP ? "holds a variable" : what));
}

/* On numbers that dwarf its k, it is all but a kink. */
static bool is_huber(const ss_expression *e)
{
    return e->op == SS_OP_HUBER && (e->uses & SS_USES_VARIABLES);
}

static void give_curvature(const cell_setup *s, ss_params *p, ss_shape *shape)
{
    const ss_model *model = s->typed->model;
    const ss_derived derived = ss_derive_constants(model, s->evaluator, shape->rows);
    shape->constants = derived.constants;
    for (int i = 0; i < SS_ASSUMABLE; i++)
        if (model->assumed[i])
            *(double *)((char *)&shape->constants + ss_assumables[i].offset) =
                ss_evaluate_number(s->evaluator, model->assumed[i]);
    shape->why_no_mu[SS_X] = obstacle(s, derived.obstacle[SS_X], "need not keep f convex in x");
    shape->why_no_mu[SS_Y] = obstacle(s, derived.obstacle[SS_Y], "need not keep f concave in y");
    shape->why_no_beta = obstacle(
        s, derived.of_beta, derived.has_kinks ? "is not smooth" : "has no bound on its curvature");
    shape->has_no_kinks = !derived.has_kinks;
    if (s->typed->code.rounds_kinks &&
        (derived.has_kinks || ss_first_such(model->graph, model->f, is_huber)))
        shape->smoothing = &p->smoothing;
}

const char *ss_typed_setup(ss_params *params, ss_shape *shape)
{
    SS_SCRATCH(scratch);
    ss_typed_params *p = (ss_typed_params *)params;
    ss_typed_problem *typed = p->typed;
    const ss_model *model = typed->model;
    const ss_rows *rows = shape->rows;
    if (!model->is_drawn)
        memcpy(p->input, (double[]){rows->dim, rows->classes, rows->groups, rows->largest_norm},
               sizeof p->input);
    const ss_leaf_values leaves = leaves_of(p);
    const cell_setup s = {typed, ss_evaluator_new(model, &leaves, rows, &scratch), &scratch};
    const char *fault = refusal_of(typed, s.evaluator);
    if (!fault && typed->code.has_group_terms && rows->groups > SS_MOST_GROUP_TERMS)
        fault = "a linear model with a variable for each group takes at most 256 groups";
    params->x_size = params->y_size = 0;
    for (int i = 0; !fault && i < model->variable_count; i++) {
        fault = add_part(&s, &model->variables[i], params, shape);
        fault = fault ? refusal(typed, model->variables[i].leaf->span, fault) : NULL;
    }
    if (fault)
        return fault;
    p->means = means_of(&s);
    give_constants(&s, params);
    give_curvature(&s, params, shape);
    params->rows_at_once = rows_at_once(&s, rows->start, true);
    params->rows_in_a_step = rows_at_once(&s, rows->start, false);
    shape->rows_at_once = typed->code.has_pass ? 0 : params->rows_in_a_step;
    return NULL;
}
