/* The C for single nodes and loops. schedule.c decides their order. */
#include "language/emit_nodes.h"

#include "language/shapes.h"

#include <ctype.h>
#include <string.h>

ss_emitter *ss_emitter_new(ss_graph *graph, ss_constant_list *constants, ss_arena *arena)
{
    ss_emitter *m = SS_NEW(arena, ss_emitter, 1);
    *m = (ss_emitter){graph, {arena, .declarations = ""}, .constants = constants};
    m->place = SS_NEW(arena, ss_node_place, SS_MOST_NODES);
    m->size = SS_NEW(arena, const char *, SS_MOST_NODES);
    m->done = SS_NEW(arena, ss_expression *, SS_MOST_NODES);
    return m;
}

void ss_require_few_lines(ss_graph *graph, int lines)
{
    enum { MOST_LINES = 12000 };
    if (lines > MOST_LINES)
        ss_mistake(graph->text, graph->span,
                   "written out with its derivatives, this is past the limit of %d statements",
                   MOST_LINES);
}

void ss_bind_text(ss_emitter *m, const ss_expression *e, const char *text)
{
    m->place[e->id] = (ss_node_place){true, .text = text};
}

void ss_bind_address(ss_emitter *m, const ss_expression *e, const char *address)
{
    if (e->sizes.rank == 0)
        ss_bind_text(m, e, ss_text_of(m, "%s[0]", address));
    else
        m->place[e->id] = (ss_node_place){true, .address = address};
}

void ss_bind_size(ss_emitter *m, ss_expression *size, const char *text)
{
    m->size[ss_size_class(size)->id] = text;
}

ss_node_place *ss_mark_done(ss_emitter *m, ss_expression *e)
{
    ss_node_place *place = &m->place[e->id];
    if (!place->is_done)
        m->done[m->done_count++] = e;
    place->is_done = true;
    place->row_loop = m->row_loop;
    return place;
}

void ss_forget_since(ss_emitter *m, int done_count)
{
    while (m->done_count > done_count)
        m->place[m->done[--m->done_count]->id] = (ss_node_place){0};
}

bool ss_is_from_parameters(const ss_emitter *m, const ss_expression *e)
{
    return m->constants && ss_is_constant(e) && e->op != SS_OP_FILL && e->op != SS_OP_RANGE;
}

bool ss_is_by_element(const ss_expression *e)
{
    return e->sizes.rank > 0 &&
           (ss_functions[e->op].by_element || e->op == SS_OP_FILL || e->op == SS_OP_RANGE);
}

static bool is_computed_by_element(const ss_emitter *m, const ss_expression *e)
{
    return ss_is_by_element(e) && !ss_is_from_parameters(m, e);
}

/* A change of sign adds nothing to the cost. */
bool ss_is_cheap(const ss_emitter *m, const ss_expression *e)
{
    if (e->op == SS_OP_NEGATE && is_computed_by_element(m, e->operand[0]))
        return ss_is_cheap(m, e->operand[0]);
    for (int k = 0; k < e->count; k++)
        if (is_computed_by_element(m, e->operand[k]))
            return false;
    return ss_functions[e->op].is_cheap;
}

static const char *constant_text(ss_emitter *m, ss_expression *e)
{
    const bool is_array = e->sizes.rank > 0;
    ss_expression_list *list = is_array ? &m->constants->arrays : &m->constants->numbers;
    int k = 0;
    while (k < list->count && list->items[k] != e)
        k++;
    if (k == list->count)
        SS_APPEND(m->graph->text->arena, list->items, list->count, e);
    return ss_text_of(m, is_array ? "p->array[%d]" : "p->number[%d]", k);
}

static const char *size_text(ss_emitter *m, ss_expression *size)
{
    size = ss_size_class(size);
    if (m->size[size->id])
        return m->size[size->id];
    /* A number that is no size is refused before this code runs. */
    if (size->op == SS_OP_NUMBER)
        return ss_text_of(m, "%.0fL", fmin(fmax(size->number, 1), 1 << 24));
    ss_declare(&m->listing, "const long n%d = (long)%s;", size->id, constant_text(m, size));
    return ss_text_of(m, "n%d", size->id);
}

const char *ss_count_text(ss_emitter *m, ss_sizes sizes)
{
    if (sizes.rank < 2)
        return sizes.rank ? size_text(m, sizes.size[0]) : "1";
    return ss_text_of(m, "%s * %s", size_text(m, sizes.size[0]), size_text(m, sizes.size[1]));
}

ss_buffer *ss_buffer_for(ss_emitter *m, const ss_expression *e)
{
    const int row_loop = !m->pass || !ss_is_of_row(e) ? 0 : m->row_loop ? m->row_loop : -1;
    return ss_buffer_new(&m->listing, ss_count_text(m, e->sizes), row_loop);
}

static const char *literal(ss_emitter *m, double number)
{
    if (isfinite(number))
        return ss_text_of(m, "ss_all(%a)", number);
    return isnan(number) ? "ss_all((double)NAN)"
           : number > 0  ? "ss_all(HUGE_VAL)"
                         : "ss_all(-HUGE_VAL)";
}

const char *ss_number_text(ss_emitter *m, ss_expression *e)
{
    const ss_node_place *place = &m->place[e->id];
    if (e->op == SS_OP_NUMBER)
        return literal(m, e->number);
    if (ss_is_from_parameters(m, e)) {
        ss_declare(&m->listing, "const ss_lanes c%d = ss_all(%s);", e->id, constant_text(m, e));
        return ss_text_of(m, "c%d", e->id);
    }
    if (place->text)
        return place->text;
    if (place->buffer && place->row_loop != m->row_loop)
        return ss_text_of(m, "%s[0]", ss_use_buffer(&m->listing, place->buffer, m->row_loop));
    return ss_text_of(m, "t%d", e->id);
}

const char *ss_address_text(ss_emitter *m, ss_expression *e)
{
    const ss_node_place *place = &m->place[e->id];
    m->reads_dense_rows |= e->op == SS_OP_PIECE;
    if (m->factored && m->factored->e == e)
        m->factored->is_needed_whole = true;
    if (ss_is_from_parameters(m, e)) {
        ss_declare(&m->listing, "const ss_lanes *const c%d = %s;", e->id, constant_text(m, e));
        return ss_text_of(m, "c%d", e->id);
    }
    return place->address ? place->address : ss_use_buffer(&m->listing, place->buffer, m->row_loop);
}

/* Names in the code of a function's row, and the C that they stand for. The list ends with {0}. */
typedef struct {
    const char *name, *text;
} replacement;

static const char *code_of(ss_emitter *m, const ss_expression *e, const replacement *names)
{
    const bool is_rounded = m->rounds_kinks && (e->uses & SS_USES_VARIABLES);
    const char *code = "";
    for (const char *c = ss_functions[e->op].code; *c;) {
        const size_t word = strspn(c, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_");
        const char *piece = ss_text_of(m, "%.*s", (int)(word ? word : 1), c);
        c += strlen(piece);
        if (strcmp(piece, "s") == 0)
            piece = is_rounded ? "smoothing" : "(ss_smoothing){0}";
        for (const replacement *n = names; n->name; n++) {
            if (strcmp(piece, n->name) == 0) {
                piece = n->text;
                break;
            }
        }
        code = ss_text_of(m, "%s%s", code, piece);
    }
    if (is_rounded)
        ss_declare(&m->listing, "const ss_smoothing smoothing = p->smoothing;");
    return code;
}

static const char *formula_text(ss_emitter *m, const ss_expression *e)
{
    if (e->op == SS_OP_RANGE)
        return "ss_all((double)(j + 1))";
    replacement names[SS_MOST_OPERANDS + 1] = {0};
    for (int k = 0; k < e->count; k++)
        names[k] =
            (replacement){(const char *[]){"a", "b", "c"}[k], ss_element_text(m, e->operand[k])};
    return e->op == SS_OP_FILL ? names[0].text : code_of(m, e, names);
}

static void offer(ss_emitter *m, ss_expression *e, const char *index)
{
    ss_node_place *place = ss_mark_done(m, e);
    place->buffer = ss_buffer_for(m, e);
    ss_keep_if_used(&m->listing, place->buffer, index, ss_text_of(m, "t%d", e->id));
}

const char *ss_element_text(ss_emitter *m, ss_expression *e)
{
    ss_node_place *place = &m->place[e->id];
    if (e->sizes.rank == 0)
        return ss_number_text(m, e);
    if (place->element_loop != m->element_loop && m->reads_stretches && m->factored->e == e) {
        ss_say(&m->listing, "const ss_lanes t%d = ss_in_stretch(stretch, j - first);", e->id);
        *m->reads_stretches = true;
        place->element_loop = m->element_loop;
    } else if (place->element_loop != m->element_loop) {
        const bool is_stored = place->address || ss_is_from_parameters(m, e) ||
                               (place->buffer && (place->buffer->is_used || !ss_is_cheap(m, e)));
        const char *value = is_stored     ? ss_text_of(m, "%s[j]", ss_address_text(m, e))
                            : place->text ? place->text
                                          : formula_text(m, e);
        ss_say(&m->listing, "const ss_lanes t%d = %s;", e->id, value);
        place->element_loop = m->element_loop;
        if (!is_stored && !place->buffer)
            offer(m, e, "j");
    }
    return ss_text_of(m, "t%d", e->id);
}

/* A loop that turns out not to read the factored array takes all its elements in one round. */
static void open_stretch_loop(ss_emitter *m, const char *count)
{
    m->reads_stretches = SS_NEW(m->listing.arena, bool, 1);
    ss_open_block(
        &m->listing,
        ss_text_of(m, "for (long first = 0, end; end = %s, first < end; first = end)", count));
    ss_say(&m->listing, "const ss_scaled_stretch stretch = ss_stretch_at(&%s, %s, first, &end);",
           m->factored->factors, m->place[m->factored->e->id].address);
    ss_only_if(&m->listing, m->reads_stretches);
}

void ss_open_element_loop(ss_emitter *m, ss_sizes sizes, bool is_unrolled)
{
    const char *count = ss_count_text(m, sizes);
    if (m->factored && m->factored->e && ss_same_sizes(sizes, m->factored->e->sizes))
        open_stretch_loop(m, count);
    if (is_unrolled)
        ss_say(&m->listing, "_Pragma(\"GCC unroll 4\")");
    m->element_loop = ss_open_block(
        &m->listing, m->reads_stretches ? "for (long j = first; j < end; j++)"
                                        : ss_text_of(m, "for (long j = 0; j < %s; j++)", count));
}

void ss_close_element_loop(ss_emitter *m)
{
    ss_close_block(&m->listing);
    if (m->reads_stretches)
        ss_close_block(&m->listing);
    m->reads_stretches = NULL;
}

void ss_define_number(ss_emitter *m, ss_expression *e, const char *value)
{
    if (value)
        ss_say(&m->listing, "const ss_lanes t%d = %s;", e->id, value);
    if (m->row_loop)
        offer(m, e, "0");
    else
        ss_mark_done(m, e);
}

static void emit_array_call(ss_emitter *m, ss_expression *e)
{
    ss_expression *a = e->operand[0], *b = e->operand[e->count - 1];
    const bool is_number = e->sizes.rank == 0;
    if (is_number)
        ss_say(&m->listing, "ss_lanes t%d;", e->id);
    ss_buffer *buffer = is_number ? NULL : ss_buffer_for(m, e);
    const replacement names[] = {
        {"a", ss_address_text(m, a)},
        {b->sizes.rank ? "b" : "k", b->sizes.rank ? ss_address_text(m, b) : ss_number_text(m, b)},
        {"out",
         buffer ? ss_use_buffer(&m->listing, buffer, m->row_loop) : ss_text_of(m, "&t%d", e->id)},
        {"length", ss_text_of(m, "(%s)", ss_count_text(m, e->sizes))},
        {"size_a", ss_text_of(m, "(%s)", ss_count_text(m, a->sizes))},
        {"size_b", ss_text_of(m, "(%s)", ss_count_text(m, b->sizes))},
        {0}};
    ss_say(&m->listing, "%s;", code_of(m, e, names));
    if (is_number)
        ss_define_number(m, e, NULL);
    else
        ss_mark_done(m, e)->buffer = buffer;
}

void ss_emit_statement(ss_emitter *m, ss_expression *e)
{
    if (ss_functions[e->op].of_arrays)
        emit_array_call(m, e);
    else
        ss_define_number(m, e, formula_text(m, e));
}

ss_chunk_operand ss_chunk_operand_of(ss_emitter *m, const ss_expression *e)
{
    const ss_node_place *place = &m->place[e->id];
    if (e == m->features || m->graph->text->mistake)
        return (ss_chunk_operand){"NULL, 0", NULL};
    if (place->buffer)
        return (ss_chunk_operand){ss_text_of(m, "%s, %s",
                                             ss_use_buffer(&m->listing, place->buffer, 0),
                                             place->buffer->count),
                                  place->buffer};
    m->reads_dense_rows = true;
    ss_declare(&m->listing, "const long r = 0;");
    return (ss_chunk_operand){ss_text_of(m, "%s, rows->dim", place->address), NULL};
}

void ss_emit_product(ss_emitter *m, ss_expression *e)
{
    const int shared = ss_is_of_row(e->operand[0]);
    ss_expression *matrix = e->operand[shared], *vector = e->operand[!shared];
    ss_buffer *buffer = ss_buffer_for(m, e);
    ss_say(&m->listing, "p->library->multiply(rows, %s, %s, %s, %s, %s, %s);",
           ss_use_buffer(&m->listing, buffer, 0), buffer->count, ss_address_text(m, matrix),
           e->op == SS_OP_TRANSPOSED ? "true" : "false", ss_chunk_operand_of(m, vector).text,
           ss_count_text(m, vector->sizes));
    ss_node_place *place = ss_mark_done(m, e);
    place->buffer = buffer;
    place->row_loop = -1;
}
