#include "language/structure.h"

#include "language/rewrite.h"
#include "language/shapes.h"

const ss_expression *ss_first_such(const ss_graph *graph, const ss_expression *root,
                                   bool (*test)(const ss_expression *e))
{
    bool reached[SS_MOST_NODES] = {0};
    ss_reach(root, reached);
    for (int id = 0; id <= root->id; id++)
        if (reached[id] && test(graph->nodes[id]))
            return graph->nodes[id];
    return NULL;
}

static bool stops_a_variable(const ss_expression *e)
{
    return e->op == SS_OP_STOP && (e->uses & SS_USES_VARIABLES);
}

const ss_expression *ss_first_stop(const ss_model *model)
{
    return ss_first_such(model->graph, model->f, stops_a_variable);
}

static bool is_like_a_network(const ss_expression *e)
{
    const bool is_product =
        e->op == SS_OP_DOT || e->op == SS_OP_PRODUCT || e->op == SS_OP_TRANSPOSED;
    return stops_a_variable(e) || (is_product && e->operand[0] != e->operand[1] &&
                                   (e->operand[0]->uses & e->operand[1]->uses & SS_USES_X));
}

bool ss_may_be_convex(const ss_model *model)
{
    return model->assumed[0] || !ss_first_such(model->graph, model->f, is_like_a_network);
}

/* Isotropy */

static bool has_size(const ss_expression *e, ss_expression *size)
{
    for (int k = 0; k < e->sizes.rank; k++)
        if (!size || ss_size_class(e->sizes.size[k]) == ss_size_class(size))
            return true;
    return false;
}

static ss_vector_use weaker(ss_vector_use a, ss_vector_use b)
{
    return a < b ? a : b;
}

static bool is_linear_in_vectors(const ss_expression *e)
{
    const bool first = e->operand[0]->sizes.rank, last = e->operand[e->count - 1]->sizes.rank;
    switch (e->op) {
    case SS_OP_ADD:
    case SS_OP_SUBTRACT:
        return first && last;
    case SS_OP_MULTIPLY:
        return first != last;
    case SS_OP_DIVIDE:
        return !last;
    case SS_OP_WHERE:
        return !first && last && e->operand[1]->sizes.rank;
    default:
        return e->op == SS_OP_NEGATE || e->op == SS_OP_STOP || e->op == SS_OP_SIDE ||
               e->op == SS_OP_JOIN || e->op == SS_OP_CORE;
    }
}

static bool is_zero_with_first_operand(ss_op op)
{
    return op == SS_OP_DIVIDE || op == SS_OP_SQUARE || op == SS_OP_SQRT || op == SS_OP_ABS ||
           op == SS_OP_SIGN || op == SS_OP_RELU || op == SS_OP_TANH;
}

/* Of a vector, given those of its operands. */
static ss_vector_use use_in(const ss_expression *e, const ss_vector_use *of)
{
    if (e->sizes.rank > 1 || ss_is_constant(e))
        return e->op == SS_OP_FILL && ss_is_number(e->operand[0], 0) && e->sizes.rank == 1
                   ? SS_ISOTROPIC
                   : SS_ANY_USE;
    if (e->count == 0)
        return e->op == SS_OP_VARIABLE || e->op == SS_OP_PIECE ? SS_ISOTROPIC : SS_ANY_USE;
    ss_vector_use weakest = SS_ISOTROPIC;
    bool has_zero = false;
    for (int k = 0; k < e->count; k++) {
        if (e->operand[k]->sizes.rank > 0) {
            weakest = weaker(weakest, of[e->operand[k]->id]);
            has_zero |= of[e->operand[k]->id] >= SS_KEEPS_ZEROS;
        }
    }
    if (is_linear_in_vectors(e))
        return weakest;
    const bool first_is_zero = e->operand[0]->sizes.rank && of[e->operand[0]->id] >= SS_KEEPS_ZEROS;
    return (e->op == SS_OP_MULTIPLY ? has_zero : first_is_zero && is_zero_with_first_operand(e->op))
               ? SS_KEEPS_ZEROS
               : SS_ANY_USE;
}

/* What a node that is no such vector allows of those that it is made from. */
static ss_vector_use use_by(const ss_expression *e, const ss_vector_use *of, ss_expression *size)
{
    const ss_vector_use allowed = e->op == SS_OP_DOT || e->op == SS_OP_NORM || e->op == SS_OP_CORE
                                      ? SS_ISOTROPIC
                                  : e->op == SS_OP_SUM ? SS_KEEPS_ZEROS
                                                       : SS_ANY_USE;
    ss_vector_use use = SS_ISOTROPIC;
    for (int k = 0; k < e->count && !ss_is_constant(e); k++)
        if (has_size(e->operand[k], size))
            use = weaker(use, weaker(allowed, of[e->operand[k]->id]));
    return use;
}

ss_vector_use ss_use_of_vectors(const ss_graph *graph, ss_expression *const *roots, int count,
                                ss_expression *size)
{
    bool reached[SS_MOST_NODES] = {0};
    ss_vector_use of[SS_MOST_NODES] = {0}, use = SS_ISOTROPIC;
    for (int i = 0; i < count; i++)
        ss_reach(roots[i], reached);
    for (int id = 0; id < graph->count; id++) {
        const ss_expression *e = graph->nodes[id];
        if (reached[id] && has_size(e, size))
            of[id] = use_in(e, of);
        if (reached[id] && (!has_size(e, size) || e->op == SS_OP_CORE))
            use = weaker(use, use_by(e, of, size));
    }
    for (int i = 0; i < count; i++)
        use = has_size(roots[i], size) ? weaker(use, of[roots[i]->id]) : use;
    return use;
}

bool ss_is_isotropic(const ss_model *model)
{
    const ss_expression *features = ss_features_of(model);
    ss_expression *roots[SS_MOST_VARIABLES + 1] = {model->f};
    for (int i = 0; i < model->variable_count; i++)
        roots[i + 1] = model->variables[i].leaf;
    return features && ss_use_of_vectors(model->graph, roots, model->variable_count + 1,
                                         features->sizes.size[0]) == SS_ISOTROPIC;
}

/* Degree */

enum { NO_POLYNOMIAL = 3 };

static int degree_of(const ss_expression *e, const signed char *of)
{
    int sum = 0, most = 0;
    for (int k = 0; k < e->count; k++) {
        sum += of[e->operand[k]->id];
        most = of[e->operand[k]->id] > most ? of[e->operand[k]->id] : most;
    }
    switch (e->op) {
    case SS_OP_VARIABLE:
        return 1;
    case SS_OP_ADD:
    case SS_OP_SUBTRACT:
    case SS_OP_NEGATE:
    case SS_OP_SUM:
    case SS_OP_FILL:
    case SS_OP_SHIFT:
        return most;
    case SS_OP_MULTIPLY:
    case SS_OP_DOT:
    case SS_OP_PRODUCT:
    case SS_OP_TRANSPOSED:
    case SS_OP_OUTER:
        return sum;
    case SS_OP_SQUARE:
        return 2 * sum;
    case SS_OP_DIVIDE:
    case SS_OP_ENTRY:
    case SS_OP_WHERE:
        return of[e->operand[e->op != SS_OP_WHERE]->id] ? NO_POLYNOMIAL : most;
    default:
        return NO_POLYNOMIAL;
    }
}

bool ss_is_quadratic(const ss_model *model)
{
    signed char of[SS_MOST_NODES] = {0};
    for (int id = 0; id <= model->f->id; id++) {
        const ss_expression *e = model->graph->nodes[id];
        const int degree = e->uses & SS_USES_VARIABLES ? degree_of(e, of) : 0;
        of[id] = (signed char)(degree < NO_POLYNOMIAL ? degree : NO_POLYNOMIAL);
    }
    return of[model->f->id] <= 2;
}

/* Linear models */

typedef struct {
    const ss_model *model;
    ss_linear_form *form;
    bool fits;
} linear_search;

static ss_expression *stand_in_for(linear_search *s, ss_expression *term)
{
    ss_linear_form *form = s->form;
    ss_graph *graph = s->model->graph;
    const int k = form->term_count++;
    form->term = ss_arena_grow(graph->text->arena, form->term, k, sizeof(ss_expression *));
    form->stand_in = ss_arena_grow(graph->text->arena, form->stand_in, k, sizeof(ss_expression *));
    form->term[k] = term;
    return form->stand_in[k] = ss_stand_in(graph, SS_OP_INPUT, SS_ROW_INPUTS + k, term);
}

/* The terms are the largest parts of the loss that hold a variable and no row. One may be a vector
 * with a number for each group. */
static ss_expression *in_terms(ss_mapping *mapping, ss_expression *e)
{
    linear_search *s = mapping->context;
    s->fits &= e != ss_features_of(s->model) && !(e->op == SS_OP_REPEAT && ss_is_of_row(e));
    if (ss_is_of_row(e) && s->fits)
        return NULL;
    if (!(e->uses & SS_USES_VARIABLES) || !s->fits)
        return e;
    const ss_expression *size = e->sizes.rank == 1 ? e->sizes.size[0] : NULL;
    s->fits =
        e->sizes.rank == 0 || (size && size->op == SS_OP_INPUT && size->index == SS_IN_GROUPS);
    return stand_in_for(s, e);
}

static void split_sum(ss_graph *graph, ss_expression *e, bool is_negated, int depth,
                      ss_linear_form *form)
{
    enum { DEEPEST = 10 }; /* Sums that share their terms have very many when written out. */
    if ((e->op == SS_OP_ADD || e->op == SS_OP_SUBTRACT) && ss_is_of_row(e) && depth < DEEPEST) {
        split_sum(graph, e->operand[0], is_negated, depth + 1, form);
        split_sum(graph, e->operand[1], is_negated != (e->op == SS_OP_SUBTRACT), depth + 1, form);
        return;
    }
    ss_expression **sum = ss_is_of_row(e) ? &form->loss : &form->penalty;
    *sum = ss_build(graph, is_negated ? "a - b" : "a + b", *sum, e);
}

static ss_expression *find_score(const ss_model *model)
{
    const ss_typed_variable *w = model->variables;
    while (w->side != SS_X)
        w++;
    const ss_expression *s = ss_features_of(model);
    for (int id = 0; s && id <= model->f->id; id++) {
        ss_expression *e = model->graph->nodes[id];
        const int k = e->operand[0] == s;
        if (e->op == SS_OP_DOT && e->operand[k] == w->leaf && e->operand[!k] == s)
            return e;
    }
    return NULL;
}

const ss_linear_form *ss_linear_form_of(const ss_model *model)
{
    ss_graph *graph = model->graph;
    ss_expression *score = model->has_label ? find_score(model) : NULL;
    if (!score)
        return NULL;
    linear_search s = {model, SS_NEW(graph->text->arena, ss_linear_form, 1), true};
    s.form->loss = s.form->penalty = ss_number(graph, 0);
    split_sum(graph, model->f, false, 0, s.form);
    ss_mapping mapping = {graph, in_terms, .context = &s};
    mapping.image[score->id] = stand_in_for(&s, score);
    s.form->loss = ss_map(&mapping, s.form->loss);
    return s.fits ? s.form : NULL;
}
