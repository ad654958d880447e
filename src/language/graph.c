#include "language/graph.h"

#include <string.h>
#include <xxhash.h>

/* The passes recurse, so this bounds the stack. */
enum { MOST_HEIGHT = 1000 };

ss_graph *ss_graph_new(ss_text *text)
{
    ss_graph *graph = SS_NEW(text->arena, ss_graph, 1);
    graph->text = text;
    ss_number(graph, 0);
    return graph;
}

typedef struct {
    uint64_t word[11];
} identity;

static uint64_t id_of(const ss_expression *e)
{
    return e ? e->id + 1 : 0;
}

static identity identity_of(const ss_expression *e)
{
    identity key = {{0, e->op, id_of(e->operand[0]), id_of(e->operand[1]), id_of(e->operand[2]),
                     e->index, e->sizes.rank, id_of(e->sizes.size[0]), id_of(e->sizes.size[1]),
                     e->uses, e->may_fail}};
    memcpy(key.word, &e->number, sizeof e->number);
    return key;
}

static ss_expression **slot_of(ss_graph *graph, const ss_expression *e)
{
    const identity key = identity_of(e);
    for (uint64_t at = XXH3_64bits(&key, sizeof key);; at++) {
        ss_expression **slot = &graph->table[at % SS_TABLE_SLOTS];
        const identity other = *slot ? identity_of(*slot) : key;
        if (memcmp(&key, &other, sizeof key) == 0)
            return slot;
    }
}

/* A mean no longer depends on the row, nor a `repeat` on its own placeholder. */
static unsigned uses_of(const ss_expression *e, unsigned of_operands)
{
    switch (e->op) {
    case SS_OP_POPULATION_MEAN:
        return SS_USES_POPULATION;
    case SS_OP_MEAN:
    case SS_OP_AUC:
        return (of_operands & ~SS_USES_ROW) | SS_USES_CALLER;
    case SS_OP_REPEAT:
        return of_operands & ~(SS_USES_PLACEHOLDER << e->index);
    default:
        return e->uses | of_operands;
    }
}

/* An index that the keys decide is checked before anything runs. */
static bool may_fail_itself(const ss_expression *e)
{
    if (!e->operand[0])
        return e->may_fail || !isfinite(e->number);
    return ss_functions[e->op].may_fail || (e->op == SS_OP_ENTRY && e->operand[1]->uses);
}

ss_expression *ss_node_of(ss_graph *graph, ss_expression node)
{
    if (graph->text->mistake)
        return graph->nodes[0];
    unsigned uses = 0;
    node.count = node.height = 0;
    node.may_fail = may_fail_itself(&node);
    for (; node.count < SS_MOST_OPERANDS && node.operand[node.count]; node.count++) {
        const ss_expression *operand = node.operand[node.count];
        uses |= operand->uses;
        node.may_fail |= operand->may_fail;
        node.height = operand->height < node.height ? node.height : operand->height + 1;
    }
    node.uses = uses_of(&node, uses);
    ss_expression **slot = slot_of(graph, &node);
    if (*slot)
        return *slot;
    if (graph->count == SS_MOST_NODES || node.height > MOST_HEIGHT)
        return ss_graph_mistake(graph,
                                "written out with its derivatives, this is past the limit of %d "
                                "operations, %d in a chain",
                                SS_MOST_NODES, MOST_HEIGHT);
    node.id = graph->count++;
    node.span = graph->span;
    node.same_size = node.lowered = NULL;
    return *slot = graph->nodes[node.id] = ss_arena_copy(graph->text->arena, &node, 1, sizeof node);
}

ss_expression *ss_number(ss_graph *graph, double number)
{
    return ss_node_of(graph, (ss_expression){SS_OP_NUMBER, .number = number});
}

ss_expression *ss_leaf(ss_graph *graph, ss_op op, int index, ss_sizes sizes, unsigned uses)
{
    return ss_node_of(graph, (ss_expression){op, .index = index, .sizes = sizes, .uses = uses});
}

ss_expression *ss_stand_in(ss_graph *graph, ss_op op, int index, const ss_expression *value)
{
    const unsigned own = op == SS_OP_PLACEHOLDER ? SS_USES_PLACEHOLDER << index : 0;
    return ss_node_of(graph,
                      (ss_expression){op, .index = index, .sizes = value->sizes,
                                      .uses = value->uses | own, .may_fail = value->may_fail});
}

void ss_require(ss_graph *graph, ss_condition_kind kind, ss_expression *a, ss_expression *b)
{
    for (int i = 0; i < graph->condition_count; i++) {
        const ss_condition *known = &graph->conditions[i];
        if (known->kind == kind && known->a == a && known->b == b)
            return;
    }
    SS_APPEND(graph->text->arena, graph->conditions, graph->condition_count,
              (ss_condition){kind, a, b, graph->span});
}

void ss_reach(const ss_expression *e, bool reached[SS_MOST_NODES])
{
    if (!e || reached[e->id])
        return;
    reached[e->id] = true;
    for (int k = 0; k < e->count; k++)
        ss_reach(e->operand[k], reached);
    for (int k = 0; k < e->sizes.rank; k++)
        ss_reach(e->sizes.size[k], reached);
}
