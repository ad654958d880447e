/* Each expression gets bounds on its values, on its Jacobian J and on its Hessian, in some of the
 * variables while the others and the row are anywhere. The Hessian of each element is written as
 * U - D, with both positive semidefinite, and the bounds are on the sums of these over the
 * elements. So an expression is convex if D is 0, and a kink makes U unbounded. The chain rule
 * carries these along, and gives the rules of disciplined convex programming as a special case. */
#include "language/curvature.h"

#include "language/interval.h"
#include "language/structure.h"

/* diag(least) <= the matrix <= most I, with a `least` for each variable. */
typedef struct {
    double least[SS_MOST_VARIABLES], most;
    const ss_expression *cause;
} matrix_bounds;

typedef struct {
    ss_bounds range; /* of each element */
    double length;   /* bounds the 2-norm */
    double count;
    uint32_t variables;           /* that it depends on, among those in hand */
    matrix_bounds gram, up, down; /* J'J, U and D */
    bool has_kinks;
} facts;

typedef struct {
    const ss_model *model;
    ss_evaluator *evaluator;
    const ss_rows *rows;
    unsigned in_hand; /* SS_USES_X, SS_USES_Y or both */
    facts **of;       /* by id */
    ss_arena *arena;
} analysis;

static const facts *facts_of(analysis *a, ss_expression *e);

/* Of bounds, where 0 times infinity is 0. */
static double times(double a, double b)
{
    return a == 0 || b == 0 ? 0 : a * b;
}

static void add_to(matrix_bounds *sum, const matrix_bounds *term, double least, double most,
                   const ss_expression *cause)
{
    for (int v = 0; least > 0 && v < SS_MOST_VARIABLES; v++)
        sum->least[v] += times(least, term->least[v]);
    const double added = times(fmax(most, 0), term->most);
    if (added > sum->most)
        sum->cause = cause;
    sum->most += added;
}

/* Adds the Hessians of an operand, each element's times a number within the weights. */
static void add_weighted(facts *f, const facts *operand, ss_bounds weight, const ss_expression *e)
{
    const bool is_lost = operand->up.most > 0 && operand->down.most > 0;
    add_to(&f->up, &operand->up, weight.low, weight.high, operand->up.cause);
    add_to(&f->down, &operand->down, weight.low, weight.high, operand->down.cause);
    add_to(&f->up, &operand->down, -weight.high, -weight.low, is_lost ? operand->down.cause : e);
    add_to(&f->down, &operand->up, -weight.high, -weight.low, is_lost ? operand->up.cause : e);
}

/* Adds J'BJ, for a B whose eigenvalues are within `bend`. */
static void add_bend(facts *f, const facts *operand, ss_bounds bend, const ss_expression *e)
{
    add_to(&f->up, &operand->gram, bend.low, bend.high, e);
    add_to(&f->down, &operand->gram, -bend.high, -bend.low, e);
}

/* Adds the mixed second derivative of two operands, which is at most `size`. */
static void add_cross(facts *f, const facts *a, const facts *b, double size, const ss_expression *e)
{
    const double most = times(size, sqrt(times(a->gram.most, b->gram.most))) *
                        (a->variables & b->variables ? 2 : 1);
    add_bend(f, &(facts){.gram.most = most}, (ss_bounds){-1, 1}, e);
}

/* Adds an operand's Jacobian, times a matrix whose singular values are from `least` to `most`. */
static void add_slope(facts *f, const facts *operand, double least, double most)
{
    const double own = times(most * most, operand->gram.most), before = f->gram.most;
    if (!operand->variables)
        return;
    for (int v = 0; v < SS_MOST_VARIABLES; v++)
        f->gram.least[v] = f->variables ? 0 : times(least * least, operand->gram.least[v]);
    f->gram.most =
        before + own + (f->variables & operand->variables ? 2 * sqrt(times(before, own)) : 0);
    f->variables |= operand->variables;
    f->has_kinks |= operand->has_kinks;
}

static void give_up(facts *f, const ss_expression *e)
{
    f->gram = f->up = f->down = (matrix_bounds){.most = INFINITY, .cause = e};
    f->variables = UINT32_MAX;
    f->has_kinks = true;
}

static ss_bounds scaled(ss_bounds a, double factor)
{
    return (ss_bounds){a.low * factor, a.high * factor};
}

/* A number as the array that repeats it. */
static facts repeated(const facts *operand, double count)
{
    if (operand->count == count)
        return *operand;
    facts f = {operand->range, operand->length * sqrt(count), .count = count};
    add_slope(&f, operand, sqrt(count), sqrt(count));
    add_weighted(&f, operand, (ss_bounds){count, count}, NULL);
    return f;
}

static double length_by_element(ss_op op, const facts *operand)
{
    const facts *a = &operand[0], *b = &operand[1];
    switch (op) {
    case SS_OP_ADD:
    case SS_OP_SUBTRACT:
        return a->length + b->length;
    case SS_OP_MULTIPLY:
        return fmin(times(a->length, ss_magnitude(b->range)),
                    times(b->length, ss_magnitude(a->range)));
    case SS_OP_DIVIDE:
        return a->length / fmax(fmax(b->range.low, -b->range.high), 0);
    case SS_OP_NEGATE:
    case SS_OP_ABS:
    case SS_OP_RELU:
    case SS_OP_TANH:
        return a->length;
    default:
        return INFINITY;
    }
}

static void by_element(analysis *a, ss_expression *e, facts *f)
{
    const ss_function_row *row = &ss_functions[e->op];
    ss_graph *graph = a->model->graph;
    facts operand[SS_MOST_OPERANDS] = {0};
    ss_bounds range[SS_MOST_OPERANDS] = {0};
    for (int k = 0; k < e->count; k++) {
        operand[k] = repeated(facts_of(a, e->operand[k]), f->count);
        range[k] = operand[k].range;
    }
    bool is_regular = !row->jumps;
    f->range = ss_image_of(e->op, range, &is_regular);
    f->length = length_by_element(e->op, operand);
    for (int k = 0; k < e->count; k++) {
        if (!operand[k].variables)
            continue;
        if (!is_regular || !row->slope[k]) {
            give_up(f, e);
            return;
        }
        const ss_bounds slope = ss_interval_of(graph, row->slope[k], range, f->range);
        double steepest = ss_magnitude(slope);
        if (e->op == SS_OP_MULTIPLY && e->operand[k]->sizes.rank == 0)
            steepest = operand[!k].length / sqrt(f->count);
        add_slope(f, &operand[k], fmax(fmax(slope.low, -slope.high), 0), steepest);
        add_weighted(f, &operand[k], slope, e);
        add_bend(f, &operand[k], ss_interval_of(graph, row->bend[k], range, f->range), e);
        f->has_kinks |= row->has_kink;
    }
    add_cross(f, &operand[0], &operand[1],
              ss_magnitude(ss_interval_of(graph, row->cross, range, f->range)), e);
}

/* Each element of the result is a sum of `terms` products of an element of one with one of the
 * other. */
static void product(const facts *a, const facts *b, ss_expression *e, facts *f)
{
    const double terms = e->op == SS_OP_OUTER ? 1 : b->count;
    f->range = scaled(ss_image_of(SS_OP_MULTIPLY, (ss_bounds[3]){a->range, b->range}, NULL), terms);
    f->length = times(a->length, b->length);
    add_slope(f, a, 0, b->length);
    add_slope(f, b, 0, a->length);
    add_weighted(f, a, scaled(b->range, f->count * terms / a->count), e);
    add_weighted(f, b, scaled(a->range, f->count * terms / b->count), e);
    if (a == b && e->op == SS_OP_DOT) {
        f->range.low = 0;
        add_bend(f, a, (ss_bounds){2, 2}, e);
    } else {
        add_cross(f, a, b, sqrt(f->count), e);
    }
}

/* A convex function of an array that grows by no more than the array moves. */
static void reduction(const facts *v, ss_bounds slope, double bend, ss_expression *e, facts *f)
{
    add_slope(f, v, 0, 1);
    add_weighted(f, v, slope, e);
    add_bend(f, v, (ss_bounds){0, bend}, e);
    f->has_kinks |= v->variables && isinf(bend);
}

static bool are_in_hand(const analysis *a, const ss_expression *e)
{
    return e->uses & a->in_hand;
}

static void of_array(analysis *a, ss_expression *e, facts *f)
{
    const facts *v = facts_of(a, e->operand[0]);
    const ss_bounds share = {0, 1};
    switch (e->op) {
    case SS_OP_FILL:
        *f = repeated(v, f->count);
        break;
    case SS_OP_SUM:
        f->range = scaled(v->range, v->count);
        f->length = v->length * sqrt(v->count);
        add_slope(f, v, 0, sqrt(v->count));
        add_weighted(f, v, (ss_bounds){1, 1}, e);
        break;
    case SS_OP_NORM:
        f->range = (ss_bounds){0, v->length};
        reduction(v, (ss_bounds){-(v->range.low < 0), v->range.high > 0}, INFINITY, e, f);
        break;
    case SS_OP_LARGEST:
    case SS_OP_LOGSUMEXP:
        f->range = v->range;
        f->range.high += e->op == SS_OP_LARGEST ? 0 : log(v->count);
        reduction(v, share, e->op == SS_OP_LARGEST ? INFINITY : 0.5, e, f);
        break;
    case SS_OP_SOFTMAX:
        f->range = share;
        f->length = 1;
        add_slope(f, v, 0, 0.5);
        add_weighted(f, v, (ss_bounds){-1, 1}, e);
        add_bend(f, v, SS_ANY_NUMBER, e);
        break;
    default: /* an entry or a slice */
        f->range = v->range;
        if (e->op == SS_OP_SHIFT && f->count > v->count)
            f->range = (ss_bounds){fmin(v->range.low, 0), fmax(v->range.high, 0)};
        f->length = v->length;
        reduction(v, share, 0, e, f);
        if (are_in_hand(a, e->operand[1]))
            give_up(f, e);
    }
}

static void of_constant(analysis *a, ss_expression *e, facts *f)
{
    SS_SCRATCH(scratch);
    double *values = SS_NEW(&scratch, double, f->count), squares = 0;
    ss_evaluate(a->evaluator, e, values);
    f->range = (ss_bounds){INFINITY, -INFINITY};
    for (long j = 0; j < (long)f->count; j++) {
        f->range = (ss_bounds){fmin(f->range.low, values[j]), fmax(f->range.high, values[j])};
        squares += values[j] * values[j];
    }
    f->range = isnan(squares) ? SS_ANY_NUMBER : f->range;
    f->length = f->count > 1 ? sqrt(squares) : INFINITY;
}

static void of_variable(analysis *a, const ss_expression *e, facts *f)
{
    const ss_typed_variable *v = &a->model->variables[e->index];
    if (v->set == SS_BOX)
        f->range = (ss_bounds){ss_evaluate_number(a->evaluator, v->limit[0]),
                               ss_evaluate_number(a->evaluator, v->limit[1])};
    if (v->set == SS_BALL)
        f->length = ss_evaluate_number(a->evaluator, v->limit[0]);
    if (v->set == SS_SIMPLEX)
        *f = (facts){{0, 1}, 1, .count = f->count};
    if (are_in_hand(a, e)) {
        f->variables = 1U << e->index;
        f->gram.least[e->index] = f->gram.most = 1;
    }
}

/* What is drawn may be anything that its distribution allows, whatever rows have been seen. */
static void of_piece(analysis *a, const ss_expression *e, facts *f)
{
    const ss_rows *rows = a->rows;
    if (a->model->is_drawn) {
        *f = *facts_of(a, a->model->drawn[e->index]);
    } else if (e->index == SS_FEATURES_PIECE) {
        f->length = rows->largest_norm;
    } else if (e->index == SS_GROUP_PIECE) {
        f->range = (ss_bounds){0, rows->groups - 1};
    } else {
        f->range = a->model->labels == SS_SIGNS ? (ss_bounds){-1, 1} : (ss_bounds){NAN, NAN};
        for (int i = 0; i < rows->count; i++)
            f->range = (ss_bounds){fmin(f->range.low, ss_row_label(rows, i)),
                                   fmax(f->range.high, ss_row_label(rows, i))};
    }
}

static void find_facts(analysis *a, ss_expression *e, facts *f)
{
    const ss_op op = e->op;
    if (ss_is_constant(e))
        of_constant(a, e, f);
    else if (op == SS_OP_VARIABLE)
        of_variable(a, e, f);
    else if (op == SS_OP_PIECE)
        of_piece(a, e, f);
    else if (op == SS_OP_UNIFORM)
        f->range = (ss_bounds){0, 1};
    else if (op == SS_OP_DOT || op == SS_OP_PRODUCT || op == SS_OP_TRANSPOSED || op == SS_OP_OUTER)
        product(facts_of(a, e->operand[0]), facts_of(a, e->operand[1]), e, f);
    else if (ss_functions[op].by_element)
        by_element(a, e, f);
    else if (ss_functions[op].slope[0])
        of_array(a, e, f);
    else if (are_in_hand(a, e))
        give_up(f, e);
}

static const facts *facts_of(analysis *a, ss_expression *e)
{
    if (a->of[e->id])
        return a->of[e->id];
    facts *f = a->of[e->id] = SS_NEW(a->arena, facts, 1);
    *f = (facts){SS_ANY_NUMBER, INFINITY, .count = (double)ss_count_of(a->evaluator, e->sizes)};
    find_facts(a, e, f);
    f->length = fmin(f->length, sqrt(f->count) * ss_magnitude(f->range));
    f->range = (ss_bounds){fmax(f->range.low, -f->length), fmin(f->range.high, f->length)};
    return f;
}

static const facts *of_objective(analysis a, unsigned in_hand)
{
    a.in_hand = in_hand;
    a.of = SS_NEW(a.arena, facts *, a.model->graph->count);
    return facts_of(&a, a.model->f);
}

static double if_finite(double bound)
{
    return isfinite(bound) ? bound : NAN;
}

static double modulus(const ss_model *model, ss_side side, const facts *f, ss_derived *derived)
{
    const matrix_bounds *with = side == SS_X ? &f->up : &f->down,
                        *against = side == SS_X ? &f->down : &f->up;
    double least = INFINITY;
    for (int v = 0; v < model->variable_count; v++)
        if (model->variables[v].side == side)
            least = fmin(least, with->least[v]);
    if (least - against->most >= 0)
        return if_finite(least - against->most);
    derived->obstacle[side] = against->cause;
    return NAN;
}

ss_derived ss_derive_constants(const ss_model *model, ss_evaluator *evaluator, const ss_rows *rows)
{
    SS_SCRATCH(scratch);
    const analysis a = {model, evaluator, rows, .arena = &scratch};
    const facts *in_x = of_objective(a, SS_USES_X), *in_y = of_objective(a, SS_USES_Y),
                *in_both = of_objective(a, SS_USES_VARIABLES);
    ss_derived d = {{NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN}, .has_kinks = in_both->has_kinks};
    ss_constants *c = &d.constants;
    c->M = if_finite(ss_magnitude(in_both->range));
    c->f_min = if_finite(in_both->range.low);
    d.obstacle[SS_X] = d.obstacle[SS_Y] = d.of_beta = ss_first_stop(model);
    if (d.of_beta)
        return d;
    c->mu_x = modulus(model, SS_X, in_x, &d);
    c->mu_y = modulus(model, SS_Y, in_y, &d);
    c->L = if_finite(sqrt(fmax(in_x->gram.most, in_y->gram.most)));
    const matrix_bounds *wider =
        in_both->up.most >= in_both->down.most ? &in_both->up : &in_both->down;
    c->beta = in_both->has_kinks ? NAN : if_finite(wider->most);
    d.of_beta = isnan(c->beta) ? wider->cause : NULL;
    return d;
}
