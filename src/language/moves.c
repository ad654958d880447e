/* A move is proj(base - h*P(at)), where nothing else uses that P or its batch. */
#include "language/update.h"

#include "language/rewrite.h"

static void reach_effects(const ss_segment *s, bool reached[SS_MOST_NODES])
{
    for (int i = 0; i < s->effect_count; i++)
        ss_reach(s->effects[i].value, reached);
}

/* The one call on that batch; NULL if it has none, or several. */
static ss_expression *only_call(const ss_graph *graph, const bool *reached, int batch)
{
    ss_expression *found = NULL;
    for (int id = 0; id < graph->count; id++) {
        if (!reached[id] || ss_batch_of(graph->nodes[id]) != batch)
            continue;
        if (found)
            return NULL;
        found = graph->nodes[id];
    }
    return found;
}

/* The move that this projection is, with that gradient; or NULL. */
static ss_expression *as_move(const ss_update *u, const ss_segment *s, const ss_expression *proj,
                              ss_expression *gradient)
{
    ss_expression *stepped = proj->operand[0], *const *side = stepped->operand;
    if (side[SS_X]->op != SS_OP_SUBTRACT || side[SS_Y]->op != SS_OP_SUBTRACT)
        return NULL;
    ss_expression *base = ss_point_of(u, side[SS_X]->operand[0], side[SS_Y]->operand[0]),
                  *h = ss_point_of(u, u->input[SS_RUN_STEP], u->input[SS_RUN_STEP_Y]),
                  *field = ss_by_sides(u, gradient);
    if (stepped != ss_build(u->graph, "a - b*c", base, h, field) &&
        stepped != ss_build(u->graph, "a - c*b", base, h, field))
        return NULL;
    bool elsewhere[SS_MOST_NODES] = {0};
    ss_reach(base, elsewhere);
    for (int id = 0; id < u->graph->count; id++)
        if (elsewhere[id] && ss_batch_of(u->graph->nodes[id]) >= ss_batch_of(gradient))
            return NULL;
    elsewhere[proj->id] = true;
    reach_effects(s, elsewhere);
    if (elsewhere[gradient->id])
        return NULL;
    return ss_whole_point(
        ss_core_node(u, SS_CALL_MOVE, ss_batch_of(gradient), base, gradient->operand[0]));
}

static void find_move(const ss_update *u, ss_segment *s, int batch)
{
    bool reached[SS_MOST_NODES] = {0};
    reach_effects(s, reached);
    ss_expression *gradient = only_call(u->graph, reached, batch);
    if (!gradient || ss_call_of(gradient) != SS_CALL_P)
        return;
    for (int id = gradient->id, end = u->graph->count; id < end && !u->graph->text->mistake; id++) {
        const ss_expression *e = u->graph->nodes[id];
        ss_expression *move =
            reached[id] && ss_call_of(e) == SS_CALL_PROJ ? as_move(u, s, e, gradient) : NULL;
        if (!move)
            continue;
        ss_mapping mapping = {.graph = u->graph};
        mapping.image[id] = move;
        for (int i = 0; i < s->effect_count; i++)
            s->effects[i].value = ss_map(&mapping, s->effects[i].value);
        return;
    }
}

/* A batch that outlasts its segment may be used again. */
static void find_moves_in(const ss_update *u, ss_segment *s, bool ends_update)
{
    for (int batch = s->first_batch + 1; batch < s->last_batch + ends_update; batch++)
        find_move(u, s, batch);
}

static ss_core_call call_behind(const ss_expression *point)
{
    const ss_expression *whole = ss_whole_point(point);
    return whole ? ss_call_of(whole) : SS_CORE_CALLS;
}

/* The last value of v gets its projection here, which stays only if it has become part of a move.
 * Otherwise v is projected where it lies. */
void ss_find_moves(ss_update *u)
{
    ss_segment *s = u->first;
    for (; s->next; s = s->next)
        find_moves_in(u, s, false);
    ss_effect *v = s->effects;
    while (v < s->effects + s->effect_count && !(v->variable && v->variable->index == 0))
        v++;
    const bool is_moved = v < s->effects + s->effect_count;
    if (is_moved && call_behind(v->value) != SS_CALL_PROJ)
        v->value = ss_core_node(u, SS_CALL_PROJ, 0, v->value, NULL);
    find_moves_in(u, s, true);
    if (is_moved && call_behind(v->value) == SS_CALL_PROJ)
        v->value = ss_whole_point(v->value)->operand[0];
    u->ends_feasible = is_moved && call_behind(v->value) == SS_CALL_MOVE;
}
