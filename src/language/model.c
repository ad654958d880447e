#include "language/model.h"

#include "language/rewrite.h"
#include "language/shapes.h"

#include <stddef.h>
#include <string.h>

#define ASSUMABLE(name) #name, offsetof(ss_constants, name)

const ss_assumable ss_assumables[SS_ASSUMABLE] = {
    {ASSUMABLE(mu_x)}, {ASSUMABLE(mu_y)},  {ASSUMABLE(beta)}, {ASSUMABLE(L)},
    {ASSUMABLE(M)},    {ASSUMABLE(f_min)}, {ASSUMABLE(pl)}};

typedef struct {
    ss_scope scope; /* first, so that its callback can get from it to the rest */
    ss_model *model;
    ss_text *text;
    const ss_statement *statement; /* in hand */
    int randoms;
    int repeat_depths; /* that the lines other than measures have taken */
} model_reader;

/* The names of a file's row */

static ss_expression *input(ss_graph *graph, int index, const char *name)
{
    const unsigned uses = index == SS_IN_LARGEST_NORM ? SS_USES_POPULATION : 0;
    ss_expression *leaf = ss_leaf(graph, SS_OP_INPUT, index, (ss_sizes){0}, uses);
    leaf->name = name;
    return leaf;
}

static ss_expression *piece(model_reader *r, int index, ss_sizes sizes)
{
    ss_model *m = r->model;
    m->piece_count = index < m->piece_count ? m->piece_count : index + 1;
    return m->pieces[index] = ss_leaf(m->graph, SS_OP_PIECE, index, sizes, SS_USES_ROW);
}

static ss_expression *label(model_reader *r, ss_label_kind kind)
{
    static const char *const names[] = {
        [SS_SIGNS] = "label", [SS_TARGETS] = "target", [SS_CLASSES] = "class"};
    ss_model *m = r->model;
    if (m->has_label && m->labels != kind)
        return ss_graph_mistake(m->graph, "a row has a %s or a %s, and this text uses both",
                                names[m->labels], names[kind]);
    m->has_label = true;
    m->labels = kind;
    return piece(r, SS_LABEL_PIECE, (ss_sizes){0});
}

static ss_expression *of_file(model_reader *r, const char *name)
{
    ss_graph *graph = r->model->graph;
    if (strcmp(name, "s") == 0)
        return piece(r, SS_FEATURES_PIECE, ss_vector_of(input(graph, SS_IN_DIM, "dim")));
    if (strcmp(name, "dim") == 0 || strcmp(name, "largest_norm") == 0)
        return input(graph, *name == 'd' ? SS_IN_DIM : SS_IN_LARGEST_NORM, name);
    if (strcmp(name, "label") == 0 || strcmp(name, "target") == 0)
        return label(r, *name == 'l' ? SS_SIGNS : SS_TARGETS);
    if (strcmp(name, "class") == 0 || strcmp(name, "classes") == 0) {
        ss_expression *class = label(r, SS_CLASSES);
        return name[5] ? input(graph, SS_IN_CLASSES, name) : class;
    }
    if (strcmp(name, "group") != 0 && strcmp(name, "groups") != 0)
        return NULL;
    r->model->has_group = true;
    return name[5] ? input(graph, SS_IN_GROUPS, name)
                   : ss_build(graph, "a + 1", piece(r, SS_GROUP_PIECE, (ss_sizes){0}));
}

/* Means and random numbers */

static bool holds_step_of_one_row(const ss_expression *e, const ss_graph *graph)
{
    bool reached[SS_MOST_NODES] = {0};
    ss_reach(e, reached);
    for (int id = 0; id <= e->id; id++) {
        const ss_expression *leaf = graph->nodes[id];
        if (reached[id] && leaf->op == SS_OP_PLACEHOLDER && ss_is_of_row(leaf) &&
            (e->uses & SS_USES_PLACEHOLDER << leaf->index))
            return true;
    }
    return false;
}

static ss_expression *mean(model_reader *r, const ss_syntax *call)
{
    ss_graph *graph = r->model->graph;
    ss_expression *a = ss_meaning(&r->scope, call->operand[0]);
    if (r->statement->kind == SS_DRAW || r->statement->kind == SS_FIXED)
        return ss_graph_mistake(graph, "E cannot stand in draw or fixed, which the rows rest on");
    if (holds_step_of_one_row(a, graph))
        return ss_graph_mistake(graph, "E cannot hold the argument of a grad or repeat on one row");
    if (ss_is_measure(r->statement))
        return ss_build(graph, "mean(a)", a);
    if (a->uses & ~(SS_USES_ROW | SS_USES_POPULATION))
        return ss_graph_mistake(graph,
                                "outside a measure, E is a constant of the population, so it "
                                "may hold no variable and no random number");
    return ss_node_of(graph, (ss_expression){SS_OP_POPULATION_MEAN, {a}, .sizes = a->sizes});
}

static ss_expression *auc(model_reader *r, const ss_syntax *call)
{
    ss_graph *graph = r->model->graph;
    ss_expression *score = ss_meaning(&r->scope, call->operand[0]),
                  *sign = ss_meaning(&r->scope,
                                     &(ss_syntax){SS_SYNTAX_NAME, "label", .span = call->span});
    if (!ss_is_measure(r->statement) || r->scope.binders > r->repeat_depths)
        return ss_graph_mistake(graph, "auc can stand only in a measure, outside grad and repeat");
    if (score->sizes.rank > 0 || sign->sizes.rank > 0)
        return ss_graph_mistake(graph, "auc needs one number of each row, and its label");
    return ss_node_of(graph, (ss_expression){SS_OP_AUC, {score, sign}, .index = 0});
}

static ss_expression_list *order_in_hand(model_reader *r)
{
    const ss_statement_kind kind = r->statement->kind;
    return kind == SS_FIXED                         ? &r->model->of_fixed
           : kind == SS_DRAW                        ? &r->model->of_row
           : kind >= SS_MIN && kind <= SS_AUXILIARY ? &r->model->of_start
                                                    : NULL;
}

/* What stands inside a `repeat` is drawn when its turn comes. */
static ss_expression *in_order(model_reader *r, ss_expression *e)
{
    ss_expression_list *order = order_in_hand(r);
    if (!(e->uses & SS_USES_ANY_PLACEHOLDER))
        SS_APPEND(r->text->arena, order->items, order->count, e);
    return e;
}

static ss_expression *random_numbers(model_reader *r, const ss_syntax *call, ss_op op)
{
    ss_graph *graph = r->model->graph;
    const bool has_nu = op == SS_OP_STUDENT;
    if (!order_in_hand(r))
        return ss_graph_mistake(graph, "random numbers can stand only after draw, fixed or from");
    ss_expression *nu = has_nu && call->count ? ss_meaning(&r->scope, call->operand[0]) : NULL;
    if (has_nu && (!nu || nu->sizes.rank > 0))
        return ss_graph_mistake(graph, "this must be student(nu, SIZES), where nu is a number");
    const unsigned anew = r->statement->kind == SS_FIXED ? 0 : SS_USES_RANDOM,
                   in_steps = ((1U << r->scope.binders) - 1) * SS_USES_PLACEHOLDER;
    const ss_sizes sizes = ss_sizes_meaning(&r->scope, call, has_nu);
    return in_order(
        r,
        ss_node_of(graph,
                   (ss_expression){
                       op, {nu}, .index = r->randoms++, .sizes = sizes, .uses = anew | in_steps}));
}

static ss_expression *special(ss_scope *scope, const ss_syntax *syntax)
{
    model_reader *r = (model_reader *)scope;
    if (syntax->kind == SS_SYNTAX_NAME && strcmp(syntax->name, "n") == 0)
        return ss_key_node(scope->graph, SS_SAMPLE_SIZE_KEY);
    if (syntax->kind == SS_SYNTAX_NAME)
        return r->model->is_drawn ? NULL : of_file(r, syntax->name);
    if (ss_is_call(syntax, "E") || ss_is_call(syntax, "auc"))
        return !ss_has_operands(scope, syntax, 1, *syntax->name == 'E' ? "E(a)" : "auc(a)")
                   ? scope->graph->nodes[0]
                   : (*syntax->name == 'E' ? mean : auc)(r, syntax);
    return ss_is_call(syntax, "normal")    ? random_numbers(r, syntax, SS_OP_NORMAL)
           : ss_is_call(syntax, "uniform") ? random_numbers(r, syntax, SS_OP_UNIFORM)
           : ss_is_call(syntax, "student") ? random_numbers(r, syntax, SS_OP_STUDENT)
                                           : NULL;
}

/* Statements */

static ss_expression *limited(model_reader *r, const ss_syntax *syntax, unsigned may_use,
                              const char *what)
{
    ss_expression *value = ss_meaning(&r->scope, syntax);
    const unsigned more = value->uses & ~may_use;
    if (more)
        ss_mistake(r->text, syntax->span, "%s cannot depend on %s", what,
                   more & SS_USES_VARIABLES ? "a variable"
                   : more & SS_USES_ROW     ? "the row"
                   : more & SS_USES_RANDOM  ? "random numbers; name them with `fixed`"
                                            : "the population");
    return value;
}

static ss_expression *one_number(model_reader *r, const ss_syntax *syntax, unsigned may_use,
                                 const char *what)
{
    ss_expression *value = limited(r, syntax, may_use, what);
    if (value->sizes.rank > 0)
        ss_mistake(r->text, syntax->span, "%s must be a number, and this is %s", what,
                   ss_shape_in_words(r->model->graph, value->sizes));
    return value;
}

static void read_set(model_reader *r, const ss_syntax *set, ss_typed_variable *v)
{
    if (ss_is_call(set, "ball") && set->count == 1)
        v->set = SS_BALL;
    else if (ss_is_call(set, "box") && set->count == 2)
        v->set = SS_BOX;
    else if (set->kind == SS_SYNTAX_NAME && strcmp(set->name, "simplex") == 0)
        v->set = SS_SIMPLEX;
    else
        ss_mistake(r->text, set->span, "a set is ball(R), box(LOW, HIGH) or simplex");
    for (int k = 0; k < set->count && v->set != SS_ALL_SPACE; k++)
        v->limit[k] = one_number(r, set->operand[k], SS_USES_POPULATION, "the size of a set");
}

static void declare_variable(model_reader *r, const ss_statement *s)
{
    ss_model *m = r->model;
    ss_graph *graph = m->graph;
    if (m->variable_count == SS_MOST_VARIABLES) {
        ss_mistake(r->text, s->span, "there may be at most %d variables", SS_MOST_VARIABLES);
        return;
    }
    ss_typed_variable v = {.side = s->kind == SS_MAX ? SS_Y : SS_X,
                           .auxiliary = s->kind == SS_AUXILIARY};
    const ss_sizes sizes = ss_sizes_meaning(&r->scope, s->target, 1);
    if (s->set)
        read_set(r, s->set, &v);
    if (s->value) {
        ss_expression *start = limited(r, s->value, SS_USES_POPULATION | SS_USES_RANDOM, "a start");
        graph->span = s->value->span;
        v.start = in_order(r, ss_filled(graph, start, sizes));
    }
    for (int i = 0; v.auxiliary && i <= m->variable_count; i++)
        if (v.set != SS_BOX || m->variables[i].auxiliary)
            ss_mistake(r->text, s->span, "there may be one `auxiliary NAME in box(LOW, HIGH)`");
    graph->span = s->target->span;
    v.leaf = ss_leaf(graph, SS_OP_VARIABLE, m->variable_count, sizes, SS_USES_X << v.side);
    v.leaf->name = ss_define(&r->scope, s, v.leaf)->name;
    m->variables[m->variable_count++] = v;
}

static void declare_piece(model_reader *r, const ss_statement *s)
{
    ss_model *m = r->model;
    ss_expression *value = limited(r, s->value, SS_USES_ROW | SS_USES_RANDOM, "what is drawn");
    if (m->piece_count == SS_MOST_PIECES)
        ss_mistake(r->text, s->span, "a row may have at most %d pieces", SS_MOST_PIECES);
    else if (ss_is_given(&r->scope, "data"))
        ss_mistake(r->text, s->span, "draw takes the place of `data`, so leave one out");
    if (r->text->mistake)
        return;
    m->drawn[m->piece_count] = in_order(r, value);
    ss_define(&r->scope, s, piece(r, m->piece_count, value->sizes));
}

static void declare_measure(model_reader *r, const ss_statement *s)
{
    ss_model *m = r->model;
    const char *name = s->target->name;
    ss_expression *value = one_number(r, s->value, ~0U, "a measure");
    for (int i = 0; i < m->measure_count; i++)
        if (strcmp(m->measures[i].name, name) == 0)
            ss_mistake(r->text, s->target->span, "there is a measure '%s' already", name);
    if (m->measure_count == SS_MOST_TYPED_MEASURES)
        ss_mistake(r->text, s->span, "there may be at most %d measures", m->measure_count);
    else
        m->measures[m->measure_count++] =
            (ss_typed_measure){name, s->tokens, value, s->kind == SS_SCORE};
}

static void assume(model_reader *r, const ss_statement *s)
{
    for (int i = 0; i < SS_ASSUMABLE; i++) {
        if (strcmp(s->target->name, ss_assumables[i].name) == 0 && !r->model->assumed[i]) {
            r->model->assumed[i] = one_number(r, s->value, SS_USES_POPULATION, "what is assumed");
            return;
        }
    }
    ss_mistake(r->text, s->target->span,
               "one can assume mu_x, mu_y, beta, L, M, f_min and pl, each once");
}

static void assign(model_reader *r, const ss_statement *s)
{
    if (s->target->kind == SS_SYNTAX_CALL)
        ss_define(&r->scope, s, NULL);
    else if (strcmp(s->target->name, "f") == 0)
        r->model->f = ss_define(&r->scope, s, one_number(r, s->value, ~0U, "f"))->value;
    else
        ss_define(&r->scope, s, ss_meaning(&r->scope, s->value));
}

static void read_statement(model_reader *r, const ss_statement *s)
{
    r->statement = s;
    r->model->graph->span = s->target->span;
    if (s->kind == SS_ASSIGN)
        assign(r, s);
    else if (s->kind <= SS_AUXILIARY)
        declare_variable(r, s);
    else if (s->kind == SS_DRAW)
        declare_piece(r, s);
    else if (s->kind == SS_FIXED)
        ss_define(&r->scope, s, in_order(r, limited(r, s->value, 0, "what is fixed")));
    else if (s->kind == SS_ASSUME)
        assume(r, s);
    else
        declare_measure(r, s);
}

/* In a measure, a mean inside a `repeat` may hold another of an earlier line. Their placeholders
 * must differ. */
static void pass_over_depths(model_reader *r)
{
    const ss_graph *graph = r->model->graph;
    for (int id = 0; id < graph->count; id++)
        if (graph->nodes[id]->op == SS_OP_REPEAT && graph->nodes[id]->index >= r->repeat_depths)
            r->repeat_depths = graph->nodes[id]->index + 1;
    r->scope.binders = r->repeat_depths;
}

/* The order of nodes decides that of sums and of random numbers. So measures come last, each with
 * the names before its line, and adding one changes no bit of the rest. */
static void read_statements(model_reader *r, const ss_statement *first)
{
    for (const ss_statement *s = first; s && !r->text->mistake; s = s->next)
        if (!ss_is_measure(s))
            read_statement(r, s);
    pass_over_depths(r);
    ss_definition *all = r->scope.last;
    for (const ss_statement *s = first; s && !r->text->mistake; s = s->next) {
        if (!ss_is_measure(s))
            continue;
        for (r->scope.last = all; r->scope.last && r->scope.last->span.start > s->span.start;)
            r->scope.last = r->scope.last->before;
        read_statement(r, s);
    }
}

static void require_all_used(model_reader *r)
{
    const ss_model *m = r->model;
    bool reached[SS_MOST_NODES] = {0};
    ss_reach(m->f, reached);
    for (const ss_typed_variable *v = m->variables; v < m->variables + m->variable_count; v++) {
        ss_reach(v->leaf, reached);
        ss_reach(v->limit[0], reached);
        ss_reach(v->limit[1], reached);
        ss_reach(v->start, reached);
    }
    for (int i = 0; i < m->piece_count; i++)
        ss_reach(m->drawn[i], reached);
    for (int i = 0; i < m->measure_count; i++)
        ss_reach(m->measures[i].value, reached);
    for (int i = 0; i < SS_ASSUMABLE; i++)
        ss_reach(m->assumed[i], reached);
    ss_require_keys_used(&r->scope, reached);
}

static void require_whole(model_reader *r)
{
    ss_model *m = r->model;
    const int end = (int)strlen(r->text->bytes);
    bool has_x = false;
    for (int i = 0; i < m->variable_count; i++)
        has_x |= m->variables[i].side == SS_X && !m->variables[i].auxiliary;
    if (!has_x)
        ss_mistake(r->text, (ss_span){0}, "there is no variable, such as `min w[dim]`");
    if (!m->f)
        ss_mistake(r->text, (ss_span){end, end},
                   "there is no line `f = ...`, with the objective on one row");
    require_all_used(r);

    /* Without a key, groups are the labels. Synthetic rows have a label, used or not. */
    if (!m->is_drawn && !ss_is_given(&r->scope, m->has_group ? "group" : "data"))
        m->has_label = true;
    if (m->is_drawn && m->piece_count == 2 && ss_features_of(m)) {
        m->has_label = true;
        m->labels = SS_TARGETS;
    }
}

ss_expression *ss_features_of(const ss_model *m)
{
    const bool fits = !m->is_drawn || (m->piece_count <= 2 && m->pieces[0]->sizes.rank == 1 &&
                                       (!m->pieces[1] || m->pieces[1]->sizes.rank == 0));
    return fits ? m->pieces[0] : NULL;
}

ss_model *ss_model_of(ss_text *text, const char *const *given)
{
    ss_model *m = SS_NEW(text->arena, ss_model, 1);
    model_reader *r = SS_NEW(text->arena, model_reader, 1);
    m->graph = ss_graph_new(text);
    const ss_statement *first = ss_parse_statements(text, false);
    *r = (model_reader){{m->graph, first, given, .special = special}, .model = m, .text = text};
    for (const ss_statement *s = first; s; s = s->next)
        m->is_drawn |= s->kind == SS_DRAW;
    read_statements(r, first);
    if (!text->mistake)
        require_whole(r);
    m->hash = ss_statements_hash(first);
    return m;
}
