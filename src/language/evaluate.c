/* The functions' code is written for lanes, so values are kept as lanes that are all alike. */
#include "language/evaluate.h"

#include "language/rewrite.h"
#include "language/shapes.h"
#include "random/stream.h"

#include <string.h>

/* In one array. In the lanes of a run that is up to 1 GB. */
enum { MOST_NUMBERS = 1 << 24 };

typedef struct {
    ss_lanes *numbers;
    long count;
    bool is_known, is_held;
} held_value;

struct ss_evaluator {
    const ss_model *model;
    ss_leaf_values leaves;
    const ss_rows *rows;
    ss_random *random;
    const double *z; /* the row in hand; NULL while one is drawn */
    int dim;
    held_value *of;                 /* by id */
    const ss_expression **changing; /* those that are known and not constant */
    int changing_count;
    const char *unmet;
    ss_span place;
    ss_arena *arena;
};

static const held_value *value_of(ss_evaluator *v, ss_expression *e);

double ss_evaluate_number(ss_evaluator *v, ss_expression *e)
{
    return value_of(v, e)->numbers[0][0];
}

long ss_count_of(ss_evaluator *v, ss_sizes sizes)
{
    long count = 1;
    for (int k = 0; k < sizes.rank; k++)
        count *= (long)ss_evaluate_number(v, sizes.size[k]);
    return count;
}

double *ss_evaluate(ss_evaluator *v, ss_expression *e, double *out)
{
    const held_value *value = value_of(v, e);
    for (long j = 0; j < value->count; j++)
        out[j] = value->numbers[j][0];
    return out + value->count;
}

static held_value *room_for(ss_evaluator *v, const ss_expression *e)
{
    held_value *value = &v->of[e->id];
    if (!value->numbers) {
        value->count = ss_count_of(v, e->sizes);
        value->numbers = SS_NEW(v->arena, ss_lanes, value->count);
    }
    return value;
}

static void mark_known(ss_evaluator *v, const ss_expression *e)
{
    if (!v->of[e->id].is_known && !ss_is_constant(e))
        v->changing[v->changing_count++] = e;
    v->of[e->id].is_known = true;
}

void ss_forget_values(ss_evaluator *v, unsigned uses)
{
    int kept = 0;
    for (int i = 0; i < v->changing_count; i++) {
        const ss_expression *e = v->changing[i];
        v->of[e->id].is_known = !(e->uses & uses) || v->of[e->id].is_held;
        if (v->of[e->id].is_known)
            v->changing[kept++] = e;
    }
    v->changing_count = kept;
}

const double *ss_assume_value(ss_evaluator *v, ss_expression *e, const double *numbers)
{
    e = ss_lower(v->model->graph, e);
    held_value *value = room_for(v, e);
    for (long j = 0; j < value->count; j++)
        value->numbers[j] = ss_all(numbers[j]);
    mark_known(v, e);
    return numbers + value->count;
}

void ss_assume_row(ss_evaluator *v, const double *z, int dim)
{
    ss_forget_values(v, SS_USES_ROW);
    v->z = z;
    v->dim = dim;
}

/* A piece is read only if it is needed, as the features seldom are in a mean. */
static void take_piece(ss_evaluator *v, int index, held_value *out)
{
    const ss_model *m = v->model;
    long start = m->is_drawn || index == 0 ? 0 : v->dim + index - 1;
    for (int i = 0; m->is_drawn && i < index; i++)
        start += ss_count_of(v, m->pieces[i]->sizes);
    const held_value *drawn = v->z ? NULL : value_of(v, m->drawn[index]);
    for (long j = 0; j < out->count; j++)
        out->numbers[j] = drawn ? drawn->numbers[j] : ss_all(v->z[start + j]);
}

/* Student's t is by Bailey's form of the Box-Muller method. */
static void draw(ss_evaluator *v, const ss_expression *e, held_value *out)
{
    enum { BLOCK = 64 };
    const double nu = e->op == SS_OP_STUDENT ? ss_evaluate_number(v, e->operand[0]) : NAN;
    double normals[BLOCK];
    for (long j = 0; j < out->count; j++) {
        if (e->op == SS_OP_NORMAL && j % BLOCK == 0)
            ss_normals(v->random, normals, out->count - j < BLOCK ? (int)(out->count - j) : BLOCK);
        double number = e->op == SS_OP_NORMAL ? normals[j % BLOCK] : ss_uniform(v->random);
        if (e->op == SS_OP_STUDENT)
            number = nu > 0 ? sqrt(nu * expm1(-2 / nu * log(number))) *
                                  cos(2 * M_PI * ss_uniform(v->random))
                            : NAN;
        out->numbers[j] = ss_all(number);
    }
}

/* A mean inside this one would move on through the rows, so those are taken first. */
static void take_mean(ss_evaluator *v, const ss_expression *e, held_value *out)
{
    SS_SCRATCH(scratch);
    const ss_expression_list means = v->model->means;
    for (int i = 0; i < means.count && means.items[i]->id < e->id; i++)
        value_of(v, means.items[i]);
    double *z = SS_NEW(&scratch, double, v->rows->width);
    for (int i = 0; i < v->rows->count; i++) {
        if (!v->rows->values)
            ss_row_spread(v->rows, i, i ? i - 1 : 0, z);
        ss_assume_row(v, v->rows->values ? ss_dense_row(v->rows, i) : z, v->rows->dim);
        const held_value *term = value_of(v, e->operand[0]);
        for (long j = 0; j < out->count; j++)
            out->numbers[j] += term->numbers[j];
    }
    for (long j = 0; j < out->count; j++)
        out->numbers[j] /= (double)v->rows->count;
}

static void copy(held_value *to, const held_value *from)
{
    memcpy(to->numbers, from->numbers, to->count * sizeof *to->numbers);
}

/* What does not depend on the placeholder may hold a `repeat` of the same depth, so it comes first.
 * The placeholder itself is given the state. */
static void prepare_step(ss_evaluator *v, ss_expression *e, int depth, const held_value *state,
                         bool *seen)
{
    if (seen[e->id])
        return;
    seen[e->id] = true;
    if (!state && !(e->uses & SS_USES_ANY_PLACEHOLDER))
        value_of(v, e);
    if (!(e->uses & SS_USES_PLACEHOLDER << depth))
        return;
    if (state && e->op == SS_OP_PLACEHOLDER && e->index == depth) {
        copy(room_for(v, e), state);
        mark_known(v, e);
    }
    for (int k = 0; k < e->count; k++)
        prepare_step(v, e->operand[k], depth, state, seen);
}

static void repeat(ss_evaluator *v, const ss_expression *e, held_value *state)
{
    bool seen[SS_MOST_NODES] = {0};
    copy(state, value_of(v, e->operand[0]));
    prepare_step(v, e->operand[1], e->index, NULL, seen);
    for (long steps = (long)ss_evaluate_number(v, e->operand[2]); steps > 0; steps--) {
        memset(seen, 0, e->id);
        prepare_step(v, e->operand[1], e->index, state, seen);
        copy(state, value_of(v, e->operand[1]));
        ss_forget_values(v, SS_USES_PLACEHOLDER << e->index);
    }
}

static void apply(ss_evaluator *v, const ss_expression *e, held_value *out)
{
    const ss_function_row *row = &ss_functions[e->op];
    const held_value *a = value_of(v, e->operand[0]), *b = value_of(v, e->operand[e->count > 1]),
                     *c = value_of(v, e->operand[e->count - 1]);
    if (e->op == SS_OP_DOT) {
        *out->numbers = ss_dot(a->numbers, b->numbers, (int)a->count);
    } else if (row->of_arrays) {
        row->of_arrays(&(ss_array_call){out->numbers, a->numbers, b->numbers, *b->numbers,
                                        out->count, a->count, b->count});
    } else {
        const long of_a = a->count > 1, of_b = b->count > 1, of_c = c->count > 1;
        for (long j = 0; j < out->count; j++)
            out->numbers[j] = e->op == SS_OP_FILL
                                  ? *a->numbers
                                  : row->by_element(a->numbers[j * of_a], b->numbers[j * of_b],
                                                    c->numbers[j * of_c]);
    }
}

static void compute(ss_evaluator *v, const ss_expression *e, held_value *out)
{
    switch (e->op) {
    case SS_OP_NUMBER:
    case SS_OP_KEY:
    case SS_OP_INPUT:
        *out->numbers = ss_all(e->op == SS_OP_NUMBER ? e->number
                               : e->op == SS_OP_KEY  ? v->leaves.key[e->index]
                                                     : v->leaves.input[e->index]);
        break;
    case SS_OP_PIECE:
        take_piece(v, e->index, out);
        break;
    case SS_OP_RANGE:
        for (long j = 0; j < out->count; j++)
            out->numbers[j] = ss_all((double)j + 1);
        break;
    case SS_OP_NORMAL:
    case SS_OP_UNIFORM:
    case SS_OP_STUDENT:
        draw(v, e, out);
        break;
    case SS_OP_POPULATION_MEAN:
        take_mean(v, e, out);
        break;
    case SS_OP_REPEAT:
        repeat(v, e, out);
        break;
    default:
        apply(v, e, out);
    }
}

static const held_value *value_of(ss_evaluator *v, ss_expression *e)
{
    e = e->lowered ? e->lowered : ss_lower(v->model->graph, e);
    if (!v->of[e->id].is_known) {
        compute(v, e, room_for(v, e));
        mark_known(v, e);
    }
    return &v->of[e->id];
}

/* One inside a `repeat` has a value for each step, and so is not held. */
void ss_hold_stops(ss_evaluator *v, ss_expression *root)
{
    ss_graph *graph = v->model->graph;
    bool reached[SS_MOST_NODES] = {0};
    ss_reach(root ? ss_lower(graph, root) : NULL, reached);
    for (int id = 0; id < graph->count; id++) {
        ss_expression *e = graph->nodes[id];
        v->of[id].is_held =
            reached[id] && e->op == SS_OP_STOP && !(e->uses & SS_USES_ANY_PLACEHOLDER);
        if (v->of[id].is_held)
            value_of(v, e);
    }
}

void ss_draw_anew(ss_evaluator *v, ss_expression_list order, ss_random *random)
{
    ss_forget_values(v, SS_USES_RANDOM | SS_USES_ROW);
    v->random = random;
    v->z = NULL;
    for (int i = 0; i < order.count; i++)
        value_of(v, order.items[i]);
}

static const char *with_value(ss_evaluator *v, ss_expression *e)
{
    const char *spelling = ss_spelling(v->model->graph, e);
    return e->op == SS_OP_NUMBER
               ? spelling
               : ss_arena_printf(v->arena, "%s = %.15g", spelling, ss_evaluate_number(v, e));
}

static bool is_whole_between(double number, double low, double high)
{
    return number == floor(number) && number >= low && number <= high;
}

static const char *fault_of(ss_evaluator *v, const ss_condition *c)
{
    const double a = ss_evaluate_number(v, c->a), b = ss_evaluate_number(v, c->b);
    if (c->kind == SS_SIZES_AGREE && a != b)
        return ss_arena_printf(v->arena, "the shapes do not fit: the sizes are %s and %s",
                               with_value(v, c->a), with_value(v, c->b));
    if (c->kind == SS_IS_A_SIZE && !is_whole_between(a, 1, MOST_NUMBERS))
        return ss_arena_printf(v->arena, "a size must be a whole number from 1 to %d, not %s",
                               MOST_NUMBERS, with_value(v, c->a));
    if (c->kind == SS_IS_WITHIN && !is_whole_between(a, 1, b))
        return ss_arena_printf(v->arena,
                               "an index here must be a whole number from 1 to %s, not %s",
                               with_value(v, c->b), with_value(v, c->a));
    if (c->kind == SS_IS_A_COUNT && !is_whole_between(a, 0, b))
        return ss_arena_printf(v->arena,
                               "the steps here must be a whole number from 0 to %.0f, not %s%s", b,
                               with_value(v, c->a),
                               b < 100 ? "; for a derivative through more, type their number" : "");
    if (c->kind == SS_IS_A_MATRIX && a * b > MOST_NUMBERS)
        return ss_arena_printf(v->arena, "a matrix may hold at most %d numbers, not %s by %s",
                               MOST_NUMBERS, with_value(v, c->a), with_value(v, c->b));
    return NULL;
}

/* Conditions are in the order typed, so none needs an array whose size is still in doubt. */
ss_evaluator *ss_evaluator_new(const ss_model *model, const ss_leaf_values *leaves,
                               const ss_rows *rows, ss_arena *arena)
{
    const ss_graph *graph = model->graph;
    ss_evaluator *v = SS_NEW(arena, ss_evaluator, 1);
    *v = (ss_evaluator){model, *leaves, rows, SS_NEW(arena, ss_random, 1), .arena = arena};
    v->of = SS_NEW(arena, held_value, graph->count);
    v->changing = SS_NEW(arena, const ss_expression *, graph->count);
    ss_random_start(v->random, (ss_stream){.purpose = SS_FOR_FIXED});
    for (int i = 0; i < graph->condition_count && !v->unmet; i++) {
        v->unmet = fault_of(v, &graph->conditions[i]);
        v->place = graph->conditions[i].span;
    }
    if (!v->unmet)
        ss_draw_anew(v, model->of_fixed, v->random);
    return v;
}

const char *ss_unmet_condition(const ss_evaluator *v, ss_span *place)
{
    *place = v->place;
    return v->unmet;
}
