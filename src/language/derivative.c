#include "language/derivative.h"

#include "language/rewrite.h"

/* Where a key counts the steps, this many are written out, and those past it change nothing. */
enum { STEPS_FOR_A_KEY = 10 };

typedef struct {
    ss_graph *graph;
    ss_expression *const *by;
    int count;
    bool is_active[SS_MOST_NODES]; /* Its derivative may be other than 0. */
    int known;                     /* how many nodes that has been decided for */
} activity;

static bool passes_on(const ss_expression *e, int k)
{
    return ss_functions[e->op].slope[k] || e->op == SS_OP_MEAN || (e->op == SS_OP_REPEAT && k < 2);
}

static bool is_active(activity *a, const ss_expression *wanted)
{
    for (; a->known <= wanted->id; a->known++) {
        const ss_expression *e = a->graph->nodes[a->known];
        for (int i = 0; i < a->count; i++)
            a->is_active[e->id] |= e == a->by[i];
        for (int k = 0; k < e->count; k++)
            a->is_active[e->id] |= passes_on(e, k) && a->is_active[e->operand[k]->id];
    }
    return a->is_active[wanted->id];
}

/* A `repeat` stays a loop unless a derivative goes through it. */
static ss_expression *unroll(ss_mapping *mapping, ss_expression *e)
{
    ss_graph *graph = mapping->graph;
    if (!is_active(mapping->context, e))
        return e;
    if (e->op != SS_OP_REPEAT)
        return NULL;
    ss_expression *state = e->operand[0], *steps = e->operand[2];
    const bool is_known = steps->op == SS_OP_NUMBER;
    graph->span = e->span;
    if (!is_known)
        ss_require(graph, SS_IS_A_COUNT, steps, ss_number(graph, STEPS_FOR_A_KEY));
    for (int i = 0; i < (is_known ? steps->number : STEPS_FOR_A_KEY) && !graph->text->mistake;
         i++) {
        ss_expression *next = ss_fill_placeholder(graph, e->operand[1], e->index, state);
        state = is_known ? next
                         : ss_build(graph, "where(a < b, c, d)", ss_number(graph, i), steps, next,
                                    state);
        if (graph->text->mistake) /* It has grown too large, which no one part is to blame for. */
            graph->text->place = e->span;
    }
    return ss_map(mapping, state);
}

/* The derivative of the result by one node. */
typedef struct {
    ss_expression *value;
    bool is_masked; /* Where it is 0, the node may hold anything. */
} adjoint;

static void add(ss_graph *graph, adjoint *sum, ss_expression *term, bool is_masked)
{
    *sum = sum->value
               ? (adjoint){ss_build(graph, "a + b", sum->value, term), sum->is_masked && is_masked}
               : (adjoint){term, is_masked};
}

static ss_expression *guarded(ss_graph *graph, const ss_expression *e, ss_expression *g,
                              ss_expression *term)
{
    const bool fits = g->sizes.rank == 0 || !ss_functions[e->op].shapes;
    return ss_build(graph, fits ? "guard(a, b)" : "guard(dot(a, a), b)", g, term);
}

static void pass_on(ss_graph *graph, ss_expression *e, int k, adjoint from, adjoint *to)
{
    const ss_function_row *row = &ss_functions[e->op];
    const ss_letters letters = {SS_LETTER('a') = e->operand[0], SS_LETTER('b') = e->operand[1],
                                SS_LETTER('c') = e->operand[2], SS_LETTER('g') = from.value,
                                SS_LETTER('r') = e};
    ss_expression *term = ss_build_with(graph, row->slope[k], &letters);
    if (from.is_masked && e->may_fail && term != from.value && !row->masks)
        term = guarded(graph, e, from.value, term);
    if (term->sizes.rank > e->operand[k]->sizes.rank)
        term = ss_build(graph, "sum(a)", term);
    add(graph, to, ss_filled(graph, term, e->operand[k]->sizes), from.is_masked || row->masks);
}

static void sweep(activity *a, ss_expression *root, bool within_mean, adjoint *of);

/* Each row has derivatives of its own. They are averaged where they reach what all rows share. */
static void pass_through_mean(activity *a, ss_expression *mean, adjoint *of)
{
    SS_SCRATCH(scratch);
    ss_expression *inside = mean->operand[0];
    adjoint *on_row = SS_NEW(&scratch, adjoint, inside->id + 1);
    on_row[inside->id] = of[mean->id];
    sweep(a, inside, true, on_row);
    for (int id = 0; id <= inside->id; id++) {
        const ss_expression *e = a->graph->nodes[id];
        if (!on_row[id].value)
            continue;
        if (ss_is_of_row(of[mean->id].value) || (ss_is_of_row(e) && e->count == 0))
            ss_mistake(a->graph->text, mean->span,
                       "grad cannot go through this mean, which meets a single row outside it");
        if (!ss_is_of_row(e))
            add(a->graph, &of[id], ss_build(a->graph, "mean(a)", on_row[id].value),
                on_row[id].is_masked);
    }
}

static void sweep(activity *a, ss_expression *root, bool within_mean, adjoint *of)
{
    for (int id = root->id; id >= 0; id--) {
        ss_expression *e = a->graph->nodes[id];
        if (!of[id].value || (within_mean && !ss_is_of_row(e)))
            continue;
        a->graph->span = e->span;
        if (e->op == SS_OP_MEAN)
            pass_through_mean(a, e, of);
        for (int k = 0; k < e->count; k++)
            if (ss_functions[e->op].slope[k] && is_active(a, e->operand[k]))
                pass_on(a->graph, e, k, of[id], &of[e->operand[k]->id]);
    }
}

void ss_gradients(ss_graph *graph, ss_expression *of, ss_expression *const *by, int count,
                  ss_expression **gradient)
{
    SS_SCRATCH(scratch);
    const ss_span span = graph->span;
    activity a = {graph, by, count, .known = 0};
    ss_mapping unrolling = {graph, unroll, .context = &a};
    of = ss_map(&unrolling, of);
    adjoint *adjoints = SS_NEW(&scratch, adjoint, graph->count);
    if (is_active(&a, of))
        adjoints[of->id].value = ss_number(graph, 1);
    sweep(&a, of, false, adjoints);
    for (int i = 0; i < count; i++)
        gradient[i] = adjoints[by[i]->id].value;
    graph->span = span;
}
