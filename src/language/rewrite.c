#include "language/rewrite.h"

#include "language/shapes.h"

#include <string.h>

/* A formula on the left becomes the one on its right. In them a and b are anything, k and l are
 * numbers, and u and v are arrays. s is an array that depends on the row, w one that does not, and
 * c is anything that does not. x is an array that depends on a variable. Sums, products and max
 * match in either order. */
static const char *const spellings[][2] = {
    {"a + 0", "a"},
    {"a - 0", "a"},
    {"1*a", "a"},
    {"-1*a", "-a"},
    {"a/1", "a"},
    {"-(-a)", "a"},
    {"a^1", "a"},
    {"a^0.5", "sqrt(a)"},
    {"0 - a", "-a"},

    /* Squares are smooth and convex, whatever is inside. */
    {"a^2", "square(a)"},
    {"a*a", "square(a)"},
    {"b*a*a", "b*square(a)"},
    {"square(abs(a))", "square(a)"},
    {"square(|u|)", "dot(u, u)"},
    {"square(relu(a))", "squared_hinge(a)"},
    {"square(max(a, 0))", "squared_hinge(a)"},
    {"sum(square(u))", "dot(u, u)"},
    {"sum(u*v)", "dot(u, v)"},
    {"sqrt(dot(u, u))", "|u|"},
    {"sqrt(square(a) + b)", "hyperbola(a, b)"},
    {"abs(|u|)", "|u|"},

    /* As typed, these would overflow, and would not be known to be convex. */
    {"log(1 + exp(a))", "softplus(a)"},
    {"log(exp(a) + exp(b))", "a + softplus(b - a)"},
    {"1/(1 + exp(a))", "sigmoid(-a)"},
    {"exp(a)/(1 + exp(a))", "sigmoid(a)"},
    {"log(sigmoid(a))", "-softplus(-a)"},
    {"log(1 - sigmoid(a))", "-softplus(a)"},
    {"log(sum(exp(u)))", "logsumexp(u)"},
    {"log(sum(exp(u))/k)", "logsumexp(u) - log(k)"},
    {"exp(u)/sum(exp(u))", "softmax(u)"},
    {"exp(u[k])/sum(exp(u))", "softmax(u)[k]"},
    {"exp(u)[k]/sum(exp(u))", "softmax(u)[k]"},
    {"log(softmax(u))", "u - logsumexp(u)"},
    {"log(softmax(u)[k])", "u[k] - logsumexp(u)"},
    {"a*log(a)", "xlogx(a)"},
    {"a*log(b*a)", "xlogx(a) + a*log(b)"},
    {"a*log(a/b)", "xlogx(a) - a*log(b)"},
    {"dot(u, log(u))", "sum(xlogx(u))"},
    {"dot(u, log(b*u))", "sum(xlogx(u) + u*log(b))"},
    {"dot(u, log(u/b))", "sum(xlogx(u) - u*log(b))"},

    /* Numbers are combined before they meet an array. */
    {"k*(l*u)", "k*l*u"},
    {"x/l", "1/l*x"},
    {"-(k*u)", "-k*u"},
    {"k*u + l*u", "(k + l)*u"},
    {"k*outer(u, v)", "outer(k*u, v)"},

    /* A row meets the variables in a plain product, where it can. */
    {"dot(w, k*u)", "k*dot(w, u)"},
    {"dot(w, s + u)", "dot(w, s) + dot(w, u)"},
    {"dot(w, s - u)", "dot(w, s) - dot(w, u)"},
    {"dot(w, u - s)", "dot(w, u) - dot(w, s)"},

    /* The points of an update are pairs of sides. */
    {"dot(join(a, b), join(u, v))", "dot(a, u) + dot(b, v)"},
    {"sum(join(u, v))", "sum(u) + sum(v)"},
    {"max(join(u, v))", "max(max(u), max(v))"},
    {"|join(u, v)|", "sqrt(dot(u, u) + dot(v, v))"},
    {"square(sqrt(dot(u, u) + dot(v, v)))", "dot(u, u) + dot(v, v)"},

    /* What all rows share is left out of their mean. */
    {"mean(c)", "c"},
    {"mean(-u)", "-mean(u)"},
    {"mean(u + v)", "mean(u) + mean(v)"},
    {"mean(u - v)", "mean(u) - mean(v)"},
    {"mean(w*a)", "w*mean(a)"},
};

struct ss_parsed_formula {
    const char *formula;
    const ss_syntax *syntax;
    struct ss_parsed_formula *next;
};

/* The formulas are string constants, so their addresses tell them apart. */
const ss_syntax *ss_own_formula(ss_graph *graph, const char *formula)
{
    for (const struct ss_parsed_formula *known = graph->formulas; known; known = known->next)
        if (known->formula == formula)
            return known->syntax;
    ss_arena *arena = graph->text->arena;
    const struct ss_parsed_formula parsed = {
        formula, ss_parse_whole(&(ss_text){formula, .arena = arena}), graph->formulas};
    graph->formulas = ss_arena_copy(arena, &parsed, 1, sizeof parsed);
    return parsed.syntax;
}

static ss_expression *build(ss_graph *graph, const ss_syntax *syntax, const ss_letters *letters)
{
    if (syntax->kind == SS_SYNTAX_NUMBER)
        return ss_number(graph, syntax->number);
    if (syntax->kind == SS_SYNTAX_NAME)
        return letters->of[*syntax->name - 'a'];
    ss_expression *operand[SS_MOST_OPERANDS] = {0};
    for (int k = 0; k < syntax->count; k++)
        operand[k] = build(graph, syntax->operand[k], letters);
    return ss_apply(graph, ss_find_function(graph, syntax->name, operand, syntax->count, false),
                    operand);
}

ss_expression *ss_build_with(ss_graph *graph, const char *formula, const ss_letters *letters)
{
    return graph->text->mistake ? graph->nodes[0]
                                : build(graph, ss_own_formula(graph, formula), letters);
}

static bool may_stand_for(char letter, const ss_expression *e)
{
    const bool is_array = e->sizes.rank > 0;
    return (!strchr("kl", letter) || !is_array) && (!strchr("uvswx", letter) || is_array) &&
           (letter != 'x' || (e->uses & SS_USES_VARIABLES)) && (letter != 's' || ss_is_of_row(e)) &&
           (!strchr("wc", letter) || !ss_is_of_row(e));
}

/* What is left to match. A later part may fail where an earlier one has taken the wrong order. */
typedef struct remainder {
    const ss_syntax *pattern;
    ss_expression *e;
    const struct remainder *next;
} match_list;

static bool matches(const match_list *m, ss_letters *letters);

static bool operands_match(const match_list *m, bool swapped, ss_letters *letters)
{
    const int count = m->e->count;
    match_list parts[SS_MOST_OPERANDS];
    for (int k = 0; k < count; k++)
        parts[k] = (match_list){m->pattern->operand[k], m->e->operand[swapped ? count - 1 - k : k],
                                k + 1 < count ? &parts[k + 1] : m->next};
    return matches(count > 0 ? parts : m->next, letters);
}

static bool matches(const match_list *m, ss_letters *letters)
{
    if (!m)
        return true;
    const ss_syntax *pattern = m->pattern;
    const ss_op op = m->e->op;
    if (pattern->kind == SS_SYNTAX_NUMBER)
        return ss_is_number(m->e, pattern->number) && matches(m->next, letters);
    if (ss_is_call(pattern, "-") && pattern->operand[0]->kind == SS_SYNTAX_NUMBER &&
        pattern->count == 1)
        return ss_is_number(m->e, -pattern->operand[0]->number) && matches(m->next, letters);
    if (pattern->kind == SS_SYNTAX_NAME) {
        ss_expression **value = &letters->of[*pattern->name - 'a'], *before = *value;
        *value = m->e;
        const bool fits = (before ? before == m->e : may_stand_for(*pattern->name, m->e)) &&
                          matches(m->next, letters);
        *value = fits ? m->e : before;
        return fits;
    }
    const bool commutes =
        op == SS_OP_ADD || op == SS_OP_MULTIPLY || op == SS_OP_MAX || op == SS_OP_DOT;
    return pattern->count == m->e->count && ss_is_call(pattern, ss_functions[op].name) &&
           (operands_match(m, false, letters) || (commutes && operands_match(m, true, letters)));
}

static bool has_only_numbers(const ss_expression *e, double number[SS_MOST_OPERANDS])
{
    for (int k = 0; k < e->count; k++) {
        if (e->operand[k]->op != SS_OP_NUMBER)
            return false;
        number[k] = e->operand[k]->number;
    }
    return true;
}

/* A function by element goes through a pair of sides, and takes the number that fills an array.
 * NULL if it has neither. */
static ss_expression *distributed(ss_graph *graph, const ss_expression *e)
{
    ss_expression *side[SS_SIDES][SS_MOST_OPERANDS] = {0};
    bool has_sides = false, has_fill = false;
    for (int k = 0; k < e->count; k++) {
        ss_expression *operand = e->operand[k];
        const bool is_pair = operand->op == SS_OP_JOIN, is_fill = operand->op == SS_OP_FILL;
        side[SS_X][k] = is_pair || is_fill ? operand->operand[0] : operand;
        side[SS_Y][k] = is_pair ? operand->operand[1] : operand;
        has_sides |= is_pair;
        has_fill |= is_fill;
    }
    if (!has_sides)
        return has_fill ? ss_filled(graph, ss_apply(graph, e->op, side[SS_X]), e->sizes) : NULL;
    ss_expression *x = ss_apply(graph, e->op, side[SS_X]), *y = ss_apply(graph, e->op, side[SS_Y]);
    return ss_node_of(graph, (ss_expression){SS_OP_JOIN, {x, y}, .sizes = e->sizes});
}

ss_expression *ss_simplified(ss_graph *graph, ss_expression node)
{
    if (graph->text->mistake)
        return graph->nodes[0];
    for (node.count = 0; node.count < SS_MOST_OPERANDS && node.operand[node.count];)
        node.count++;
    double number[SS_MOST_OPERANDS] = {0};
    if (ss_functions[node.op].by_element && has_only_numbers(&node, number))
        return ss_number(graph, ss_function_value(node.op, number));
    ss_expression *simpler = ss_functions[node.op].by_element ? distributed(graph, &node) : NULL;
    if (simpler)
        return simpler;
    for (int i = 0; node.count > 0 && i < SS_COUNT(spellings); i++) {
        ss_letters letters = {0};
        if (matches(&(match_list){ss_own_formula(graph, spellings[i][0]), &node, NULL}, &letters))
            return ss_build_with(graph, spellings[i][1], &letters);
    }
    if (ss_functions[node.op].shapes && node.count > 0 && node.operand[0]->op == SS_OP_JOIN)
        return ss_graph_mistake(graph, "this cannot take a whole point u; give it u.x or u.y");
    if (node.op == SS_OP_DOT && node.count == 2 && node.operand[0]->id > node.operand[1]->id)
        node = (ss_expression){SS_OP_DOT, {node.operand[1], node.operand[0]}, .index = 0};
    return ss_node_of(graph, node);
}

ss_expression *ss_apply(ss_graph *graph, ss_op op, ss_expression *const *operand)
{
    if (graph->text->mistake)
        return graph->nodes[0];
    ss_expression node = {op, .sizes = ss_result_sizes(graph, op, operand)};
    for (int k = 0; k < ss_functions[op].count - ss_functions[op].drops_last; k++)
        node.operand[k] = operand[k];
    if (ss_functions[op].means)
        return ss_build(graph, ss_functions[op].means, node.operand[0], node.operand[1],
                        node.operand[2]);
    return ss_simplified(graph, node);
}

ss_expression *ss_filled(ss_graph *graph, ss_expression *e, ss_sizes sizes)
{
    if (e->sizes.rank == 0 && sizes.rank > 0)
        return ss_node_of(graph, (ss_expression){SS_OP_FILL, {e}, .sizes = sizes});
    ss_match_sizes(graph, sizes, e->sizes);
    return e;
}

static ss_expression *on_mapped_operands(ss_mapping *mapping, ss_expression *e)
{
    ss_expression node = *e;
    for (int k = 0; k < e->count; k++)
        node.operand[k] = ss_map(mapping, e->operand[k]);
    if (memcmp(node.operand, e->operand, sizeof node.operand) == 0)
        return e;
    const ss_span outer = mapping->graph->span;
    mapping->graph->span = e->span;
    node.uses = e->op == SS_OP_STUDENT ? e->uses : 0;
    ss_expression *mapped = ss_simplified(mapping->graph, node);
    mapping->graph->span = outer;
    return mapped;
}

ss_expression *ss_map(ss_mapping *mapping, ss_expression *e)
{
    ss_expression **image = &mapping->image[e->id];
    if (!*image && mapping->replace)
        *image = mapping->replace(mapping, e);
    if (!*image)
        *image = on_mapped_operands(mapping, e);
    return *image;
}

typedef struct {
    unsigned bit;
    ss_expression *value;
} filling;

/* The state of a `repeat` inside, and its random numbers, only say that they depend on the
 * placeholder. They now depend on what its value does. */
static ss_expression *fill(ss_mapping *mapping, ss_expression *e)
{
    const filling *f = mapping->context;
    if (!(e->uses & f->bit))
        return e;
    if (e->count > 0)
        return NULL;
    if (e->op == SS_OP_PLACEHOLDER && (unsigned)SS_USES_PLACEHOLDER << e->index == f->bit)
        return f->value;
    return ss_leaf(mapping->graph, e->op, e->index, e->sizes, (e->uses & ~f->bit) | f->value->uses);
}

ss_expression *ss_fill_placeholder(ss_graph *graph, ss_expression *body, int depth,
                                   ss_expression *value)
{
    filling f = {SS_USES_PLACEHOLDER << depth, value};
    ss_mapping mapping = {graph, fill, .context = &f};
    return ss_map(&mapping, body);
}

/* Only a product that is computed where the sum is, or it would be computed more often. */
static bool is_fusable(const ss_expression *product, const ss_expression *sum)
{
    const unsigned place = SS_USES_ROW | SS_USES_ANY_PLACEHOLDER;
    return product->op == SS_OP_MULTIPLY && !ss_is_constant(product) &&
           product->sizes.rank == sum->sizes.rank && (product->uses & place) == (sum->uses & place);
}

static ss_expression *fused(ss_graph *graph, ss_expression *e)
{
    for (int k = 1; (e->op == SS_OP_ADD || e->op == SS_OP_SUBTRACT) && k >= 0; k--) {
        const ss_expression *product = e->operand[k];
        if (!is_fusable(product, e))
            continue;
        const int smaller = product->operand[1]->sizes.rank < product->operand[0]->sizes.rank;
        const char *formula = e->op == SS_OP_ADD ? "fma(a, b, c)"
                              : k == 1           ? "fma(-a, b, c)"
                                                 : "fma(a, b, -c)";
        return ss_build(graph, formula, product->operand[smaller], product->operand[!smaller],
                        e->operand[!k]);
    }
    return e;
}

ss_expression *ss_lower(ss_graph *graph, ss_expression *e)
{
    if (e->lowered || graph->text->mistake)
        return e->lowered ? e->lowered : graph->nodes[0];
    ss_expression node = *e, *lowered;
    for (int k = 0; k < e->count; k++)
        node.operand[k] = ss_lower(graph, e->operand[k]);
    if (ss_functions[e->op].lowered)
        lowered = ss_lower(graph, ss_build(graph, ss_functions[e->op].lowered, node.operand[0]));
    else
        lowered = fused(graph, ss_node_of(graph, node));
    return e->lowered = lowered->lowered = lowered;
}
