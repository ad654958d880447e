#include "language/update.h"

#include "base/names.h"
#include "language/rewrite.h"
#include "language/shapes.h"

#include <string.h>

enum { MOST_NAMES = 256 };

/* A name that has been given a value. */
typedef struct {
    ss_definition *definition;
    ss_expression *variable; /* that keeps it between segments; NULL until one must */
    bool lasts;              /* from update to update */
} named_value;

typedef struct {
    ss_scope scope; /* first, so that its callback can get from it to the rest */
    ss_update *update;
    ss_text *text;
    named_value names[MOST_NAMES];
    int name_count, variable_count, random_count;
    ss_segment *segment;           /* in hand */
    const ss_statement *outermost; /* the line in hand */
} update_reader;

static const char *const input_names[SS_RUN_INPUTS] = {"the x of a point",
                                                       "the y of a point",
                                                       "a point",
                                                       "step",
                                                       "step_y",
                                                       "t",
                                                       "T",
                                                       "n",
                                                       "dim",
                                                       "batch"};

static bool is_point(const ss_update *u, const ss_expression *e)
{
    return e->sizes.rank == 1 && e->sizes.size[0] == u->input[SS_RUN_SIZE];
}

ss_expression *ss_point_of(const ss_update *u, ss_expression *x, ss_expression *y)
{
    x = ss_filled(u->graph, x, ss_vector_of(u->input[SS_RUN_X_SIZE]));
    y = ss_filled(u->graph, y, ss_vector_of(u->input[SS_RUN_Y_SIZE]));
    return ss_node_of(
        u->graph,
        (ss_expression){SS_OP_JOIN, {x, y}, .sizes = ss_vector_of(u->input[SS_RUN_SIZE])});
}

ss_expression *ss_by_sides(const ss_update *u, ss_expression *e)
{
    ss_expression *side[SS_SIDES];
    if (!is_point(u, e))
        return e;
    for (int k = 0; k < SS_SIDES; k++)
        side[k] = ss_node_of(
            u->graph,
            (ss_expression){SS_OP_SIDE, {e}, .index = k, .sizes = ss_vector_of(u->input[k])});
    return ss_point_of(u, side[SS_X], side[SS_Y]);
}

ss_expression *ss_whole_point(const ss_expression *point)
{
    const ss_expression *x = point->operand[SS_X], *y = point->operand[SS_Y];
    const bool is_whole = point->op == SS_OP_JOIN && x->op == SS_OP_SIDE && y->op == SS_OP_SIDE &&
                          x->operand[0] == y->operand[0];
    return is_whole ? x->operand[0] : NULL;
}

/* A number stands for the side or the point that it fills. */
static ss_expression *shaped(const ss_update *u, ss_expression *e, ss_sizes sizes)
{
    const bool fills_point =
        e->sizes.rank == 0 && sizes.rank && sizes.size[0] == u->input[SS_RUN_SIZE];
    return fills_point ? ss_point_of(u, e, e) : ss_filled(u->graph, e, sizes);
}

ss_expression *ss_core_node(const ss_update *u, ss_core_call call, int batch, ss_expression *first,
                            ss_expression *second)
{
    const ss_expression node = {SS_OP_CORE,
                                {first, second},
                                .index = (int)call + SS_CORE_CALLS * batch,
                                .sizes = call == SS_CALL_F ? (ss_sizes){0} : first->sizes,
                                .uses = SS_USES_X};
    return ss_by_sides(u, ss_node_of(u->graph, node));
}

static ss_expression *point_meaning(update_reader *r, const ss_syntax *syntax)
{
    ss_expression *e = ss_meaning(&r->scope, syntax);
    if (!is_point(r->update, e))
        ss_mistake(r->text, syntax->span, "this must be a point, and is %s",
                   ss_shape_in_words(r->update->graph, e->sizes));
    return e;
}

static ss_expression *special_name(const ss_update *u, const char *name)
{
    if (strcmp(name, "h") == 0)
        return ss_point_of(u, u->input[SS_RUN_STEP], u->input[SS_RUN_STEP_Y]);
    for (int i = SS_RUN_STEP; i < SS_RUN_INPUTS; i++)
        if (strcmp(name, input_names[i]) == 0)
            return u->input[i];
    return strcmp(name, "iterations") == 0 ? u->input[SS_RUN_ITERATIONS] : NULL;
}

static ss_expression *special(ss_scope *scope, const ss_syntax *syntax)
{
    static const char *const calls[SS_CORE_CALLS] = {"P", "f", "", "P_full", "proj"};
    static const char *const not_here[] = {"grad", "repeat", "range", "[..]", NULL};
    update_reader *r = (update_reader *)scope;
    const ss_update *u = r->update;
    if (syntax->kind == SS_SYNTAX_NAME)
        return special_name(u, syntax->name);
    if (*syntax->name == '.') {
        ss_expression *point = point_meaning(r, syntax->operand[0]);
        return point->count ? point->operand[syntax->name[1] == 'y'] : point;
    }
    for (ss_core_call call = 0; call < SS_CORE_CALLS; call++)
        if (ss_is_call(syntax, calls[call]))
            return !ss_has_operands(scope, syntax, 1, "given one point")
                       ? u->graph->nodes[0]
                       : ss_core_node(u, call, call <= SS_CALL_F ? r->segment->last_batch : 0,
                                      point_meaning(r, syntax->operand[0]), NULL);
    if (ss_is_call(syntax, "normal") && ss_has_operands(scope, syntax, 1, "normal(u)")) {
        const ss_sizes sizes = ss_meaning(scope, syntax->operand[0])->sizes;
        return ss_by_sides(u, ss_leaf(u->graph, SS_OP_NORMAL, r->random_count++, sizes, SS_USES_X));
    }
    if (ss_name_is_among(syntax->name, not_here))
        return ss_graph_mistake(
            u->graph, "this can stand in a problem, but not in an update, whose gradient is P(v)");
    return NULL;
}

/* Segments */

static void add_effect(update_reader *r, ss_expression *value, ss_expression *variable)
{
    ss_segment *s = r->segment;
    SS_APPEND(r->text->arena, s->effects, s->effect_count,
              (ss_effect){value, variable, s->last_batch});
}

static ss_segment *begin_segment(update_reader *r)
{
    const int batch = r->segment ? r->segment->last_batch + 1 : 0;
    ss_arena *arena = r->text->arena;
    r->segment = SS_NEW(arena, ss_segment, 1);
    *r->segment =
        (ss_segment){SS_NEW(arena, ss_effect, 0), .first_batch = batch, .last_batch = batch};
    return r->segment;
}

static void keep(update_reader *r, named_value *name)
{
    ss_expression **value = &name->definition->value;
    if (!name->variable)
        name->variable = ss_leaf(r->update->graph, SS_OP_VARIABLE, r->variable_count++,
                                 (*value)->sizes, SS_USES_X);
    ss_expression *kept = ss_by_sides(r->update, name->variable);
    if (*value != kept)
        add_effect(r, *value, name->variable);
    *value = kept;
}

static bool mentions(const ss_syntax *syntax, const char *name)
{
    for (int k = 0; syntax && k < syntax->count; k++)
        if (mentions(syntax->operand[k], name))
            return true;
    return syntax && syntax->kind == SS_SYNTAX_NAME && strcmp(syntax->name, name) == 0;
}

/* In a statement from that byte on, or in any function. */
static bool is_mentioned(const ss_statement *s, const char *name, int from, bool as_target)
{
    for (; s; s = s->next) {
        const bool is_function = s->target && ss_target_name(s)->kind == SS_SYNTAX_CALL;
        if (is_mentioned(s->body, name, from, as_target) ||
            ((s->span.start >= from || is_function) &&
             (mentions(s->target, name) || (!as_target && mentions(s->value, name)))))
            return true;
    }
    return false;
}

/* A number that only t, T, n and keys decide stays a formula, so that tests can use it, unless a
 * block is to change it. */
static void end_segment(update_reader *r, int name_count, const ss_statement *block)
{
    for (named_value *name = r->names; name < r->names + name_count; name++) {
        const ss_definition *d = name->definition;
        const bool is_needed = r->outermost && is_mentioned(r->scope.statements, d->name,
                                                            r->outermost->span.start, false);
        const bool may_change = name->variable || (d->value->uses & SS_USES_X) ||
                                (block && is_mentioned(block->body, d->name, 0, true));
        if (name->lasts || (is_needed && may_change))
            keep(r, name);
    }
}

/* Statements */

static named_value *find_name(update_reader *r, const char *name)
{
    for (named_value *known = r->names; known < r->names + r->name_count; known++)
        if (strcmp(known->definition->name, name) == 0)
            return known;
    return NULL;
}

static named_value *new_name(update_reader *r, const ss_statement *s, ss_expression *value)
{
    const char *name = ss_target_name(s)->name;
    if (special_name(r->update, name))
        ss_mistake(r->text, s->target->span, "'%s' is the run's own, and cannot be given a value",
                   name);
    if (r->name_count == MOST_NAMES)
        ss_mistake(r->text, s->span, "there may be at most %d names", MOST_NAMES);
    r->name_count += r->name_count < MOST_NAMES;
    r->names[r->name_count - 1] = (named_value){.definition = ss_define(&r->scope, s, value)};
    return &r->names[r->name_count - 1];
}

static void assign(update_reader *r, const ss_statement *s)
{
    const ss_update *u = r->update;
    if (ss_target_name(s)->kind == SS_SYNTAX_CALL) {
        ss_define(&r->scope, s, NULL);
        return;
    }
    ss_expression *value = ss_meaning(&r->scope, s->value);
    named_value *name = find_name(r, ss_target_name(s)->name);
    u->graph->span = (ss_span){s->target->span.start, s->value->span.end};
    if (*s->target->name == '.') {
        ss_expression *const *old = point_meaning(r, s->target->operand[0])->operand;
        if (r->text->mistake)
            return;
        const bool is_y = s->target->name[1] == 'y';
        value = ss_point_of(u, is_y ? old[SS_X] : value, is_y ? value : old[SS_Y]);
    }
    if (name && name->variable && !name->variable->sizes.rank && value->sizes.rank)
        ss_mistake(r->text, u->graph->span,
                   "'%s' starts as a number, and this is %s; a point of zeros is 0*v",
                   name->definition->name, ss_shape_in_words(u->graph, value->sizes));
    if (name)
        name->definition->value = name->variable ? shaped(u, value, name->variable->sizes) : value;
    else
        new_name(r, s, value);
}

static void read_statements(update_reader *r, const ss_statement *s, const named_value *states);

/* The names that a block makes end with it. */
static void read_block(update_reader *r, const ss_statement *s)
{
    ss_segment *before = r->segment;
    ss_definition *last = r->scope.last;
    const int name_count = r->name_count;
    before->kind = s->kind;
    before->test = ss_meaning(&r->scope, s->value);
    if (before->test->sizes.rank > 0 || (before->test->uses & SS_USES_X))
        ss_mistake(r->text, s->value->span,
                   "this may use only t, T, n and keys; to choose by the iterate, use where");
    end_segment(r, name_count, s);
    before->body = begin_segment(r);
    read_statements(r, s->body, NULL);
    end_segment(r, name_count, NULL);
    r->scope.last = last;
    r->name_count = name_count;
    before->next = begin_segment(r);
}

/* `states` is NULL inside a block. */
static void read_statements(update_reader *r, const ss_statement *s, const named_value *states)
{
    for (; s && !r->text->mistake; s = s->next) {
        r->outermost = states ? s : r->outermost;
        if (s->kind == SS_ASSIGN) {
            assign(r, s);
        } else if (s->kind == SS_NEXT_BATCH) {
            r->segment->last_batch++;
        } else if (s->kind == SS_AVERAGE) {
            add_effect(r, point_meaning(r, s->value), NULL);
        } else if (s->kind != SS_STATE) {
            read_block(r, s);
        } else if (states) {
            while (!states->lasts || states->definition->function != s)
                states++;
            named_value *name = new_name(r, s, states->definition->value);
            name->variable = states->variable;
            name->lasts = true;
        } else {
            ss_mistake(r->text, s->span, "state cannot stand inside if or repeat");
        }
    }
}

static void begin_update(update_reader *r)
{
    ss_update *u = r->update;
    ss_expression *v =
        ss_leaf(u->graph, SS_OP_VARIABLE, 0, ss_vector_of(u->input[SS_RUN_SIZE]), SS_USES_X);
    r->scope.last = SS_NEW(r->text->arena, ss_definition, 1);
    *r->scope.last = (ss_definition){"v", .value = ss_by_sides(u, v)};
    r->names[0] = (named_value){r->scope.last, v, true};
    r->name_count = 1;
}

static bool has_kind(const ss_statement *s, ss_statement_kind kind)
{
    for (; s; s = s->next)
        if (s->kind == kind || has_kind(s->body, kind))
            return true;
    return false;
}

/* The first values of the state may use the names before them, as those are at the start. */
static const named_value *read_start(update_reader *r, const ss_statement *s)
{
    r->update->start = begin_segment(r);
    begin_update(r);
    for (; has_kind(s, SS_STATE) && !r->text->mistake; s = s->next) {
        const named_value *name =
            s->kind == SS_ASSIGN ? find_name(r, ss_target_name(s)->name) : NULL;
        if (s->kind == SS_STATE)
            new_name(r, s, ss_meaning(&r->scope, s->value))->lasts = true;
        else if (s->kind == SS_ASSIGN && !(name && name->lasts))
            assign(r, s);
    }
    end_segment(r, r->name_count, NULL);
    return ss_arena_copy(r->text->arena, r->names, r->name_count, sizeof *r->names);
}

void ss_reach_segments(const ss_segment *s, bool reached[SS_MOST_NODES])
{
    for (; s; s = s->next) {
        for (int i = 0; i < s->effect_count; i++)
            ss_reach(s->effects[i].value, reached);
        ss_reach(s->test, reached);
        ss_reach_segments(s->body, reached);
    }
}

ss_update *ss_update_of(ss_text *text, const char *const *given)
{
    ss_update *u = SS_NEW(text->arena, ss_update, 1);
    update_reader *r = SS_NEW(text->arena, update_reader, 1);
    u->graph = ss_graph_new(text);
    for (int i = 0; i < SS_RUN_INPUTS; i++)
        (u->input[i] = ss_leaf(u->graph, SS_OP_INPUT, i, (ss_sizes){0}, SS_USES_CALLER))->name =
            input_names[i];
    const ss_statement *first = ss_parse_statements(text, true);
    r->scope = (ss_scope){u->graph, first, given, .special = special};
    r->update = u;
    r->text = text;
    r->variable_count = 1;
    const named_value *states = read_start(r, first);
    u->first = begin_segment(r);
    begin_update(r);
    if (!has_kind(first, SS_AVERAGE))
        add_effect(r, r->names[0].definition->value, NULL);
    r->segment->last_batch++;
    read_statements(r, first, states);
    r->outermost = NULL;
    end_segment(r, r->name_count, NULL);
    if (!is_mentioned(first, "v", 0, true))
        ss_mistake(text, (ss_span){0}, "no line moves the iterate, as `v = v - h*P(v)` does");
    bool reached[SS_MOST_NODES] = {0};
    ss_reach_segments(u->start, reached);
    ss_reach_segments(u->first, reached);
    ss_require_keys_used(&r->scope, reached);
    u->hash = ss_statements_hash(first);
    return u;
}
