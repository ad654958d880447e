#include "language/scope.h"

#include "language/derivative.h"
#include "language/rewrite.h"
#include "language/shapes.h"

#include <string.h>
#include <strings.h>

/* Functions that call each other twice would otherwise take for ever to write out. */
enum { MOST_STEPS = 200000, MOST_DEPTH = 600, MOST_REPEATS = 1000000 };

ss_definition *ss_look_up(const ss_scope *scope, const char *name, bool is_function)
{
    for (ss_definition *d = scope->last; d; d = d->before)
        if (!d->value == is_function && strcmp(d->name, name) == 0)
            return d;
    return NULL;
}

static ss_definition *push(ss_scope *scope, ss_definition definition)
{
    definition.before = scope->last;
    return scope->last =
               ss_arena_copy(scope->graph->text->arena, &definition, 1, sizeof definition);
}

ss_definition *ss_define(ss_scope *scope, const ss_statement *statement, ss_expression *value)
{
    ss_text *text = scope->graph->text;
    const ss_syntax *name = ss_target_name(statement);
    const ss_definition *earlier = ss_look_up(scope, name->name, !value);
    if (earlier)
        ss_mistake(text, name->span, "'%s' is already defined on line %d", name->name,
                   ss_line_of(text, earlier->span));
    return push(scope, (ss_definition){name->name, value, statement, name->span, NULL});
}

bool ss_is_given(const ss_scope *scope, const char *key)
{
    for (const char *const *given = scope->given; *given; given++)
        if (strcasecmp(*given, key) == 0)
            return true;
    return false;
}

ss_expression *ss_key_node(ss_graph *graph, const char *name)
{
    for (int i = 0; i < graph->key_count; i++) {
        const char *known = graph->keys[i]->name;
        if (strcmp(known, name) == 0)
            return graph->keys[i];
        if (strcasecmp(known, name) == 0)
            return ss_graph_mistake(graph, "the keys '%s' and '%s' differ only in letter case",
                                    known, name);
    }
    if (graph->key_count == SS_MOST_TYPED_KEYS || strlen(name) > 64)
        return ss_graph_mistake(graph, "there may be at most %d keys, of at most 64 characters",
                                SS_MOST_TYPED_KEYS);
    ss_expression *key = ss_leaf(graph, SS_OP_KEY, graph->key_count, (ss_sizes){0}, 0);
    if (!graph->text->mistake)
        (graph->keys[graph->key_count++] = key)->name = name;
    return key;
}

void ss_require_keys_used(ss_scope *scope, const bool reached[SS_MOST_NODES])
{
    for (int i = 0; i < scope->graph->key_count; i++) {
        const ss_expression *key = scope->graph->keys[i];
        if (!reached[key->id] && ss_is_given(scope, key->name))
            ss_mistake(scope->graph->text, key->span,
                       "the key '%s' is never used: nothing that is computed depends on this",
                       key->name);
    }
}

static const ss_statement *definer_of(const ss_statement *s, const char *name)
{
    for (; s; s = s->next) {
        const ss_statement *inside = definer_of(s->body, name);
        if (inside)
            return inside;
        if (s->target && s->kind != SS_ASSUME && strcmp(ss_target_name(s)->name, name) == 0)
            return s;
    }
    return NULL;
}

static ss_expression *name_meaning(ss_scope *scope, const ss_syntax *syntax)
{
    ss_graph *graph = scope->graph;
    const char *name = syntax->name;
    const ss_definition *definition = ss_look_up(scope, name, false);
    ss_expression *value = definition ? definition->value : scope->special(scope, syntax);
    if (value)
        return value;
    if (ss_is_given(scope, name))
        return ss_key_node(graph, name);
    if (ss_look_up(scope, name, true))
        return ss_graph_mistake(graph, "'%s' is a function, so it needs its arguments", name);
    const ss_statement *other = definer_of(scope->statements, name);
    if (other && ss_is_measure(other))
        return ss_graph_mistake(graph, "'%s' is a measure, and no formula can use one", name);
    if (other)
        return ss_graph_mistake(graph,
                                "'%s' has no value here, though line %d gives it one; define it "
                                "first, or in an update declare it with `state`",
                                name, ss_line_of(graph->text, other->span));
    return ss_graph_mistake(
        graph,
        "'%.64s' is neither defined nor given; define it on an earlier line, or "
        "give it as a key, as in `%.64s: 1`%s",
        name, name,
        strcmp(name, "x") == 0 || strcmp(name, "y") == 0
            ? "; a row is s, with its label, target or class, and an update's iterate is v"
            : "");
}

bool ss_has_operands(ss_scope *scope, const ss_syntax *call, int count, const char *form)
{
    if (call->count != count)
        ss_mistake(scope->graph->text, call->span, "this has %d argument%s, but must be %s",
                   call->count, ss_plural(call->count), form);
    return call->count == count;
}

ss_expression *ss_constant_meaning(ss_scope *scope, const ss_syntax *syntax, const char *what)
{
    ss_expression *value = ss_meaning(scope, syntax);
    if (value->uses || value->sizes.rank > 0)
        ss_mistake(scope->graph->text, syntax->span,
                   "%s must be one number that depends only on keys and sizes", what);
    return value;
}

static ss_expression *as_size(ss_graph *graph, ss_expression *size, ss_span span)
{
    const ss_span outer = graph->span;
    graph->span = span;
    ss_require(graph, SS_IS_A_SIZE, size, size);
    graph->span = outer;
    return size;
}

ss_sizes ss_sizes_meaning(ss_scope *scope, const ss_syntax *call, int first)
{
    ss_sizes sizes = {0};
    if (call->count - first > 2)
        ss_mistake(scope->graph->text, call->span, "there may be at most two sizes");
    for (int k = first; k < call->count && sizes.rank < 2; k++)
        sizes.size[sizes.rank++] =
            as_size(scope->graph, ss_constant_meaning(scope, call->operand[k], "a size"),
                    call->operand[k]->span);
    if (sizes.rank == 2)
        ss_require(scope->graph, SS_IS_A_MATRIX, sizes.size[0], sizes.size[1]);
    return sizes;
}

static ss_expression *call_defined(ss_scope *scope, const ss_definition *function,
                                   ss_expression *const *argument, int count)
{
    const ss_syntax *head = function->function->target;
    if (head->count != count)
        return ss_graph_mistake(scope->graph, "this gives %d argument%s to %s", count,
                                ss_plural(count), ss_quote(scope->graph->text, head->span));
    ss_definition *caller = scope->last;
    scope->last = function->before;
    for (int k = 0; k < count; k++)
        push(scope, (ss_definition){head->operand[k]->name, .value = argument[k]});
    ss_expression *result = ss_meaning(scope, function->function->value);
    scope->last = caller;
    return result;
}

static ss_expression *call_built_in(ss_graph *graph, const char *name, ss_expression **argument,
                                    int count)
{
    if (count > 2 && (strcmp(name, "min") == 0 || strcmp(name, "max") == 0)) {
        argument[1] = call_built_in(graph, name, argument, 2);
        return call_built_in(graph, name, argument + 1, count - 1);
    }
    return ss_apply(graph, ss_find_function(graph, name, argument, count, true), argument);
}

/* The function that `grad` or `repeat` is given, on a placeholder like this value. */
static ss_expression *body_of(ss_scope *scope, const ss_syntax *function, const ss_expression *like,
                              ss_expression **placeholder)
{
    ss_graph *graph = scope->graph;
    const int depth = scope->binders;
    *placeholder = graph->nodes[0];
    if (function->kind != SS_SYNTAX_NAME)
        return ss_graph_mistake(graph, "the first argument must be the name of a function");
    if (depth == SS_MOST_BINDERS)
        return ss_graph_mistake(graph, "grad and repeat may be nested at most %d deep", depth);
    *placeholder = ss_stand_in(graph, SS_OP_PLACEHOLDER, depth, like);
    const ss_definition *defined = ss_look_up(scope, function->name, true);
    scope->binders++;
    ss_expression *body = defined ? call_defined(scope, defined, placeholder, 1)
                                  : call_built_in(graph, function->name, placeholder, 1);
    scope->binders--;
    return body;
}

static ss_expression *grad(ss_scope *scope, const ss_syntax *call)
{
    ss_graph *graph = scope->graph;
    ss_expression *at = ss_meaning(scope, call->operand[1]), *placeholder, *gradient;
    ss_expression *body = body_of(scope, call->operand[0], at, &placeholder);
    if (body->sizes.rank > 0)
        return ss_graph_mistake(graph,
                                "grad needs a function that gives a number, and this gives %s",
                                ss_shape_in_words(graph, body->sizes));
    ss_gradients(graph, body, &placeholder, 1, &gradient);
    return gradient ? ss_fill_placeholder(graph, gradient, scope->binders, at)
                    : ss_filled(graph, graph->nodes[0], at->sizes);
}

/* From the second step on, the state depends on all that the body does. */
static ss_expression *repeat(ss_scope *scope, const ss_syntax *call)
{
    ss_graph *graph = scope->graph;
    ss_expression *start = ss_meaning(scope, call->operand[1]), *state,
                  *steps = ss_constant_meaning(scope, call->operand[2], "the number of steps");
    ss_require(graph, SS_IS_A_COUNT, steps, ss_number(graph, MOST_REPEATS));
    ss_expression *body = body_of(scope, call->operand[0], start, &state);
    const ss_expression later = {.sizes = start->sizes,
                                 .uses = state->uses | body->uses,
                                 .may_fail = state->may_fail || body->may_fail};
    if (later.uses != state->uses || later.may_fail != state->may_fail)
        body = body_of(scope, call->operand[0], &later, &state);
    return ss_node_of(graph, (ss_expression){SS_OP_REPEAT,
                                             {start, ss_filled(graph, body, start->sizes), steps},
                                             .index = scope->binders,
                                             .sizes = start->sizes});
}

static ss_expression *norm(ss_scope *scope, const ss_syntax *call)
{
    const ss_syntax *p = call->operand[1];
    const bool is_inf = p->kind == SS_SYNTAX_NAME && strcmp(p->name, "inf") == 0;
    if (!is_inf && (p->kind != SS_SYNTAX_NUMBER || (p->number != 1 && p->number != 2)))
        return ss_graph_mistake(scope->graph, "the p of norm(v, p) must be typed as 1, 2 or inf");
    ss_expression *v = ss_meaning(scope, call->operand[0]);
    return ss_build(scope->graph,
                    p->number == 2 || v->sizes.rank == 0 ? "|a|"
                    : is_inf                             ? "max(abs(a))"
                                                         : "sum(abs(a))",
                    v);
}

static ss_expression *range(ss_scope *scope, const ss_syntax *call)
{
    return ss_leaf(scope->graph, SS_OP_RANGE, 0, ss_sizes_meaning(scope, call, 0), 0);
}

static ss_expression *entry(ss_graph *graph, ss_expression *array, ss_expression *position)
{
    if (array->sizes.rank > 0 && !position->uses && position->sizes.rank == 0)
        ss_require(graph, SS_IS_WITHIN, position, array->sizes.size[0]);
    if (array->sizes.rank < 2 || position->sizes.rank > 0)
        return call_built_in(graph, "[]", (ss_expression *[]){array, position}, 2);
    /* The last term is NaN if there is no such row. */
    return ss_build(graph, "a'((c == b) + 0*c[b])", array, position,
                    ss_leaf(graph, SS_OP_RANGE, 0, ss_vector_of(array->sizes.size[0]), 0));
}

static ss_expression *indexed(ss_scope *scope, const ss_syntax *call)
{
    ss_expression *value = ss_meaning(scope, call->operand[0]);
    for (int k = 1; k < call->count; k++)
        value = entry(scope->graph, value, ss_meaning(scope, call->operand[k]));
    return value;
}

static ss_expression *slice(ss_scope *scope, const ss_syntax *call)
{
    ss_graph *graph = scope->graph;
    ss_expression *v = ss_meaning(scope, call->operand[0]), *end[2];
    if (v->sizes.rank != 1)
        return ss_graph_mistake(graph, "v[i..j] needs a vector, and this is %s",
                                ss_shape_in_words(graph, v->sizes));
    for (int k = 0; k < 2; k++) {
        end[k] = ss_constant_meaning(scope, call->operand[k + 1], "an end of v[i..j]");
        ss_require(graph, SS_IS_WITHIN, end[k], v->sizes.size[0]);
    }
    ss_expression *size =
        as_size(graph, ss_build(graph, "b - (a - 1)", end[0], end[1]), call->span);
    return ss_node_of(graph, (ss_expression){SS_OP_SHIFT,
                                             {v, ss_build(graph, "a - 1", end[0])},
                                             .sizes = ss_vector_of(size)});
}

/* Calls whose arguments are not all plain values. */
static const struct {
    const char *name, *form;
    int count; /* 0 for any */
    ss_expression *(*meaning)(ss_scope *scope, const ss_syntax *call);
} forms[] = {
    {"grad", "grad(g, u)", 2, grad}, {"repeat", "repeat(g, u, k)", 3, repeat},
    {"norm", "norm(v, p)", 2, norm}, {"range", "range(k)", 1, range},
    {"[]", "", 0, indexed},          {"[..]", "", 0, slice},
};

static ss_expression *call_meaning(ss_scope *scope, const ss_syntax *call)
{
    const ss_definition *defined = ss_look_up(scope, call->name, true);
    ss_expression *special = defined ? NULL : scope->special(scope, call);
    if (special)
        return special;
    for (int i = 0; !defined && i < SS_COUNT(forms); i++)
        if (ss_is_call(call, forms[i].name))
            return !forms[i].count || ss_has_operands(scope, call, forms[i].count, forms[i].form)
                       ? forms[i].meaning(scope, call)
                       : scope->graph->nodes[0];
    if (*call->name == '.')
        return ss_graph_mistake(scope->graph, "only the points of an update have sides");
    ss_expression **argument = SS_NEW(scope->graph->text->arena, ss_expression *, call->count);
    for (int k = 0; k < call->count; k++)
        argument[k] = ss_meaning(scope, call->operand[k]);
    return defined ? call_defined(scope, defined, argument, call->count)
                   : call_built_in(scope->graph, call->name, argument, call->count);
}

ss_expression *ss_meaning(ss_scope *scope, const ss_syntax *syntax)
{
    ss_graph *graph = scope->graph;
    if (++scope->steps > MOST_STEPS || scope->depth == MOST_DEPTH)
        ss_mistake(
            graph->text, syntax->span,
            "with its functions written out, this is past the limit of %d operations, %d deep",
            MOST_STEPS, MOST_DEPTH);
    if (graph->text->mistake)
        return graph->nodes[0];
    const ss_span outer = graph->span;
    graph->span = syntax->span;
    scope->depth++;
    ss_expression *value = syntax->kind == SS_SYNTAX_NUMBER ? ss_number(graph, syntax->number)
                           : syntax->kind == SS_SYNTAX_NAME ? name_meaning(scope, syntax)
                                                            : call_meaning(scope, syntax);
    scope->depth--;
    graph->span = outer;
    return value;
}
