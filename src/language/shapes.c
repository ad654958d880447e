#include "language/shapes.h"

#include "base/names.h"

#include <ctype.h>
#include <string.h>

ss_expression *ss_size_class(ss_expression *size)
{
    while (size->same_size)
        size = size->same_size;
    return size;
}

bool ss_same_sizes(ss_sizes a, ss_sizes b)
{
    for (int k = 0; a.rank == b.rank && k < a.rank; k++)
        if (ss_size_class(a.size[k]) != ss_size_class(b.size[k]))
            return false;
    return a.rank == b.rank;
}

const char *ss_spelling(const ss_graph *graph, const ss_expression *e)
{
    return e->op == SS_OP_NUMBER ? ss_arena_printf(graph->text->arena, "%.15g", e->number)
           : e->name             ? e->name + (*e->name == '_')
                                 : ss_quote(graph->text, e->span);
}

/* The sizes of an update's points and sides are inputs that have no value until it runs. */
static bool is_of_a_run(const ss_expression *size)
{
    return !ss_is_constant(size);
}

const char *ss_shape_in_words(const ss_graph *graph, ss_sizes sizes)
{
    if (sizes.rank == 0)
        return "a number";
    const char *first = ss_spelling(graph, sizes.size[0]);
    if (is_of_a_run(sizes.size[0]))
        return first;
    return sizes.rank == 1 ? ss_arena_printf(graph->text->arena, "a vector of size %s", first)
                           : ss_arena_printf(graph->text->arena, "a matrix of %s by %s", first,
                                             ss_spelling(graph, sizes.size[1]));
}

/* False if they can never be equal. */
static bool match_size(ss_graph *graph, ss_expression *a, ss_expression *b)
{
    ss_expression *first = ss_size_class(a), *second = ss_size_class(b);
    if (first == second)
        return true;
    if ((a->op == SS_OP_NUMBER && b->op == SS_OP_NUMBER) || is_of_a_run(a) || is_of_a_run(b))
        return false;
    ss_require(graph, SS_SIZES_AGREE, a, b);
    if (first->id < second->id)
        second->same_size = first;
    else
        first->same_size = second;
    return true;
}

static void refuse_pair(ss_graph *graph, ss_sizes a, ss_sizes b)
{
    ss_mistake(graph->text, graph->span, "the shapes do not fit: %s, and %s",
               ss_shape_in_words(graph, a), ss_shape_in_words(graph, b));
}

void ss_match_sizes(ss_graph *graph, ss_sizes a, ss_sizes b)
{
    bool fits = a.rank == b.rank;
    for (int k = 0; fits && k < a.rank; k++)
        fits = match_size(graph, a.size[k], b.size[k]);
    if (!fits)
        refuse_pair(graph, a, b);
}

static bool takes(ss_op op, ss_expression *const *operand, int count)
{
    const char *shape = ss_functions[op].shapes;
    if (ss_functions[op].count != count)
        return false;
    for (int k = 0; shape && k < count; k++) {
        const int letters = (int)strcspn(shape, ",>"), rank = operand[k]->sizes.rank;
        if (*shape == '*' ? rank == 0 : rank != (*shape == '.' ? 0 : letters))
            return false;
        shape += letters + 1;
    }
    return true;
}

static const char *typed_functions(ss_arena *arena)
{
    const char *names = "";
    for (const ss_function_row *row = ss_functions; row < ss_functions + SS_OPS; row++)
        if (row->help && strchr(row->help, '('))
            names = ss_arena_printf(arena, "%s %s", names, row->help);
    return names;
}

static void refuse_call(ss_graph *graph, const char *name, ss_expression *const *operand, int count)
{
    ss_arena *arena = graph->text->arena;
    const char *forms = NULL, *given = count ? NULL : "nothing";
    for (const ss_function_row *row = ss_functions; row < ss_functions + SS_OPS; row++)
        if (row->help && strcmp(row->name, name) == 0)
            forms = ss_joined(forms, " or ", row->help, arena);
    for (int k = 0; k < count; k++)
        given = ss_joined(given, " and ", ss_shape_in_words(graph, operand[k]->sizes), arena);
    if (forms)
        ss_mistake(graph->text, graph->span, "this gets %s, but must be %s%s", given, forms,
                   strpbrk(forms, "'@[|") || strstr(forms, "(v)")
                       ? ", where u and v are vectors and A is a matrix"
                       : "");
    else
        ss_mistake(graph->text, graph->span,
                   "no function '%.64s' is defined before this line; the language has u'v A@v "
                   "|v|%s, and more in docs/language.md",
                   name, typed_functions(arena));
}

ss_op ss_find_function(ss_graph *graph, const char *name, ss_expression *const *operand, int count,
                       bool as_typed)
{
    for (ss_op op = 0; op < SS_OPS; op++)
        if (strcmp(ss_functions[op].name, name) == 0 && (ss_functions[op].help || !as_typed) &&
            takes(op, operand, count))
            return op;
    refuse_call(graph, name, operand, count);
    return SS_OPS;
}

/* A number combines with any shape. */
static ss_sizes sizes_by_element(ss_graph *graph, ss_expression *const *operand, int count)
{
    ss_sizes sizes = {0};
    for (int k = 0; k < count; k++) {
        if (sizes.rank > 0 && operand[k]->sizes.rank > 0)
            ss_match_sizes(graph, sizes, operand[k]->sizes);
        if (sizes.rank == 0)
            sizes = operand[k]->sizes;
    }
    return sizes;
}

ss_sizes ss_result_sizes(ss_graph *graph, ss_op op, ss_expression *const *operand)
{
    const char *c = ss_functions[op].shapes;
    if (!c)
        return sizes_by_element(graph, operand, ss_functions[op].count);
    ss_expression *size[2] = {NULL, NULL}; /* m and n */
    ss_sizes any = {0}, result = {0};
    for (int k = 0, axis = 0; *c != '>'; c++, axis++) {
        if (*c == ',') {
            k++;
            axis = -1;
        } else if (*c == '*') {
            any = any.rank ? any : operand[k]->sizes;
            ss_match_sizes(graph, any, operand[k]->sizes);
        } else if (*c != '.') {
            ss_expression *own = operand[k]->sizes.size[axis], **known = &size[*c == 'n'];
            *known = *known ? *known : own;
            if (!match_size(graph, *known, own))
                refuse_pair(graph, operand[0]->sizes, operand[k]->sizes);
        }
    }
    while (isalpha((unsigned char)*++c))
        result.size[result.rank++] = size[*c == 'n'];
    return *c == '*' ? any : result;
}
