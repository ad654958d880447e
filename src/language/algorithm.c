#include "language/algorithm.h"

#include "language/structure.h"
#include "language/update_code.h"

#include <saddlesweep/algorithm.h>

static const ss_key *keys_of(const ss_graph *graph)
{
    ss_key *keys = SS_NEW(graph->text->arena, ss_key, graph->key_count + 1);
    for (int i = 0; i < graph->key_count; i++)
        keys[i] = (ss_key){graph->keys[i]->name, SS_KEY_SCHEDULE,
                           .help = "a key of the typed update", .offset = i * sizeof(double)};
    return keys;
}

static bool is_iterate(const ss_expression *point)
{
    const ss_expression *whole = ss_whole_point(point);
    return whole && whole->op == SS_OP_VARIABLE && whole->index == 0;
}

static bool is_descent_ascent(const ss_update *u)
{
    const ss_segment *s = u->first;
    if (s->next || s->effect_count != 2 || s->last_batch != s->first_batch + 1 ||
        !u->ends_feasible || u->start->effect_count > 0 || s->effects[0].variable ||
        !is_iterate(s->effects[0].value))
        return false;
    const ss_expression *move = ss_whole_point(s->effects[1].value);
    return is_iterate(move->operand[0]) && is_iterate(move->operand[1]);
}

static void list_effects(const ss_segment *s, ss_expression_list *values, ss_arena *arena)
{
    for (; s; s = s->next) {
        for (int i = 0; i < s->effect_count; i++)
            SS_APPEND(arena, values->items, values->count, s->effects[i].value);
        list_effects(s->body, values, arena);
    }
}

static void derive_promises(const ss_update *u, ss_algorithm *a)
{
    bool reached[SS_MOST_NODES] = {0};
    ss_reach_segments(u->first, reached);
    /* A run stops once its iterate rests, but state such as a counter could move it again. */
    a->autonomous = !reached[u->input[SS_RUN_T]->id] && u->start->effect_count == 0;
    ss_reach_segments(u->start, reached);
    for (int id = 0; id < u->graph->count; id++)
        a->is_random |= reached[id] && u->graph->nodes[id]->op == SS_OP_NORMAL;
    ss_expression_list values = {0};
    list_effects(u->start, &values, u->graph->text->arena);
    list_effects(u->first, &values, u->graph->text->arena);
    const ss_vector_use use = ss_use_of_vectors(u->graph, values.items, values.count, NULL);
    a->isotropic = use == SS_ISOTROPIC;
    a->coordinatewise = use >= SS_KEEPS_ZEROS;
    a->is_descent_ascent = is_descent_ascent(u);
    a->update = a->is_descent_ascent ? ss_average_and_move : NULL;
}

ss_algorithm *ss_translate_algorithm(ss_text *text, const char *const *given,
                                     ss_translation *translation)
{
    ss_update *u = ss_update_of(text, given);
    if (!text->mistake)
        ss_find_moves(u);
    const ss_update_code code = text->mistake ? (ss_update_code){0} : ss_update_code_of(u);
    if (text->mistake)
        return NULL;
    ss_algorithm *a = SS_NEW(text->arena, ss_algorithm, 1);
    *a = (ss_algorithm){"typed",
                        "an update typed as a formula",
                        keys_of(u->graph),
                        SS_MOST_TYPED_KEYS * sizeof(double),
                        .vectors = code.vectors,
                        .numbers = code.numbers,
                        .batch = "1",
                        .output = "last"};
    derive_promises(u, a);
    *translation = (ss_translation){code.source, u->hash};
    return a;
}
