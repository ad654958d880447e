/* The order in which nodes become C. It is list scheduling: numbers come as soon as they can, so
 * that as many loops as possible are ready together and fuse; and all that can be done for a single
 * row is done before the loop over rows gives way to a product. */
#include "language/emit_nodes.h"

#include "language/shapes.h"

typedef struct {
    ss_expression *e;
    bool in_memory;
} need;

typedef struct {
    need *items;
    int count;
} need_list;

static void append(ss_emitter *m, need_list *list, need item)
{
    SS_APPEND(m->listing.arena, list->items, list->count, item);
}

static bool is_met(const ss_emitter *m, need n)
{
    const ss_node_place *place = &m->place[n.e->id];
    if (n.e->op == SS_OP_NUMBER || ss_is_from_parameters(m, n.e))
        return true;
    return place->is_done &&
           (!n.in_memory || n.e->sizes.rank == 0 || place->address || place->buffer);
}

static bool is_chunk_product(const ss_emitter *m, const ss_expression *e)
{
    if (!ss_is_of_row(e) || !m->takes_batch || e->count != 2)
        return false;
    if (e->op == SS_OP_DOT)
        return (e->operand[0] == m->features && !ss_is_of_row(e->operand[1])) ||
               (e->operand[1] == m->features && !ss_is_of_row(e->operand[0]));
    return (e->op == SS_OP_PRODUCT || e->op == SS_OP_TRANSPOSED) && !ss_is_of_row(e->operand[0]);
}

static need operand_need(const ss_emitter *m, const ss_expression *e, int k)
{
    return (need){e->operand[k], ss_functions[e->op].of_arrays || is_chunk_product(m, e)};
}

/* What a loop reads and need not compute itself: the largest parts that use none of `changing`. */
static void add_invariants(ss_emitter *m, need n, unsigned changing, bool *seen, need_list *list)
{
    if (!(n.e->uses & changing)) {
        n.in_memory |= ss_is_by_element(n.e) && !ss_is_cheap(m, n.e);
        append(m, list, n);
    } else if (!seen[n.e->id]) {
        seen[n.e->id] = true;
        for (int k = 0; k < n.e->count; k++)
            add_invariants(m, operand_need(m, n.e, k), changing, seen, list);
    }
}

static unsigned free_placeholders(const ss_emitter *m)
{
    return SS_USES_ANY_PLACEHOLDER & ~m->open_repeats;
}

/* A `repeat` that is of no row may still have passes over the rows inside it. */
static need_list inputs_of(ss_emitter *m, const ss_expression *e)
{
    const unsigned changing = free_placeholders(m) | (SS_USES_ROW & ~e->uses);
    need_list inputs = {0};
    for (int k = 0; k < e->count && !m->place[e->id].text; k++) {
        if (e->op == SS_OP_REPEAT && k == 1)
            add_invariants(m, (need){e->operand[k], false}, changing,
                           SS_NEW(m->listing.arena, bool, e->id), &inputs);
        else
            append(m, &inputs, operand_need(m, e, k));
    }
    return inputs;
}

/* The nodes that need a statement or a loop of their own, each after its inputs. */
typedef struct {
    need_list tasks;
    need_list *inputs; /* by id */
    bool *is_seen, *is_listed;
} agenda;

static bool is_inline(need n)
{
    return ss_is_by_element(n.e) && !n.in_memory;
}

static void collect(ss_emitter *m, agenda *a, need n)
{
    const int id = n.e->id;
    if (is_met(m, n))
        return;
    if (!a->is_seen[id]) {
        a->is_seen[id] = true;
        a->inputs[id] = inputs_of(m, n.e);
        for (int i = 0; i < a->inputs[id].count; i++)
            collect(m, a, a->inputs[id].items[i]);
    }
    if (!is_inline(n) && !a->is_listed[id]) {
        a->is_listed[id] = true;
        append(m, &a->tasks, (need){n.e, true});
    }
}

static bool is_ready(ss_emitter *m, const agenda *a, const ss_expression *e)
{
    ss_node_place *place = &m->place[e->id];
    if (place->stamp != m->stamp) {
        place->stamp = m->stamp;
        place->is_ready = true;
        for (int i = 0; place->is_ready && i < a->inputs[e->id].count; i++) {
            const need input = a->inputs[e->id].items[i];
            place->is_ready = is_met(m, input) || (is_inline(input) && is_ready(m, a, input.e));
        }
    }
    return place->is_ready;
}

static void enter_row_loop(ss_emitter *m)
{
    if (m->pass && !m->row_loop)
        m->row_loop = ss_open_block(&m->listing, "for (long r = 0; r < rows->count; r++)");
}

static void leave_row_loop(ss_emitter *m)
{
    if (m->row_loop)
        ss_close_loop(&m->listing, m->row_loop);
    m->row_loop = 0;
}

typedef enum { STATEMENT, ELEMENT_LOOP, WHOLE_CHUNK, NOT_READY } task_kind;

static task_kind kind_of(ss_emitter *m, const agenda *a, need task)
{
    const ss_expression *e = task.e;
    if (is_met(m, task) || !is_ready(m, a, e))
        return NOT_READY;
    if (e->op == SS_OP_REPEAT || is_chunk_product(m, e))
        return WHOLE_CHUNK;
    return e->op == SS_OP_DOT || ss_is_by_element(e) || e->count == 0 ? ELEMENT_LOOP : STATEMENT;
}

static ss_sizes loop_sizes(const ss_expression *e)
{
    return (e->op == SS_OP_DOT ? e->operand[0] : e)->sizes;
}

static bool is_light(const ss_emitter *m, ss_expression *e)
{
    return !ss_is_by_element(e) || ss_is_cheap(m, e) || m->place[e->id].is_done;
}

/* All the ready loops over one size, as one. */
static void emit_loop(ss_emitter *m, const agenda *a, ss_sizes sizes)
{
    need_list fused = {0};
    bool is_unrolled = true;
    for (const need *task = a->tasks.items; task < a->tasks.items + a->tasks.count; task++)
        if (kind_of(m, a, *task) == ELEMENT_LOOP && ss_same_sizes(loop_sizes(task->e), sizes))
            append(m, &fused, *task);
    const need *end = fused.items + fused.count;
    for (const need *task = fused.items; task < end; task++) {
        ss_expression *e = task->e;
        is_unrolled &=
            e->op == SS_OP_DOT && is_light(m, e->operand[0]) && is_light(m, e->operand[1]);
        if (e->op == SS_OP_DOT)
            ss_say(&m->listing, "ss_running_sum sum%d = {0};", e->id);
    }
    ss_open_element_loop(m, sizes, is_unrolled);
    for (const need *task = fused.items; task < end; task++) {
        ss_expression *e = task->e;
        const char *first = ss_element_text(m, e->op == SS_OP_DOT ? e->operand[0] : e);
        if (e->op == SS_OP_DOT)
            ss_say(&m->listing, "ss_add_product(&sum%d, %s, %s);", e->id, first,
                   ss_element_text(m, e->operand[1]));
    }
    ss_close_element_loop(m);
    for (const need *task = fused.items; task < end; task++)
        if (task->e->op == SS_OP_DOT)
            ss_define_number(m, task->e, ss_text_of(m, "ss_total(&sum%d)", task->e->id));
}

static void bind_buffer(ss_emitter *m, ss_expression *e, ss_buffer *buffer)
{
    ss_node_place *place = ss_mark_done(m, e);
    place->buffer = buffer;
    place->row_loop = -1;
}

static void emit_state(ss_emitter *m, ss_expression *value, ss_buffer *state)
{
    const char *address = ss_use_buffer(&m->listing, state, m->pass ? -2 : 0);
    const char *before = ss_text_of(m, "%s[%s] = ", address, value->sizes.rank ? "j" : "0");
    ss_emit_outputs(m, &(ss_output_statement){value, before, ""}, 1);
    ss_use_buffer(&m->listing, state, 0);
    leave_row_loop(m);
}

static void emit_repeat(ss_emitter *m, ss_expression *e)
{
    const unsigned bit = SS_USES_PLACEHOLDER << e->index, outer = m->open_repeats;
    ss_buffer *state = ss_buffer_for(m, e);
    emit_state(m, e->operand[0], state);
    const int done = m->done_count,
              opened = ss_open_block(
                  &m->listing, ss_text_of(m, "for (long i%d = (long)%s[0]; i%d > 0; i%d--)", e->id,
                                          ss_number_text(m, e->operand[2]), e->id, e->id));
    for (int id = 0; id < e->id; id++)
        if (m->graph->nodes[id]->op == SS_OP_PLACEHOLDER && m->graph->nodes[id]->index == e->index)
            bind_buffer(m, m->graph->nodes[id], state);
    m->open_repeats |= bit;
    emit_state(m, e->operand[1], state);
    m->open_repeats = outer;
    ss_close_loop(&m->listing, opened);
    ss_forget_since(m, done);
    bind_buffer(m, e, state);
}

/* False if nothing is left. */
static bool emit_next(ss_emitter *m, const agenda *a)
{
    ss_expression *next = NULL;
    task_kind best = NOT_READY;
    m->stamp++;
    for (int i = 0; i < a->tasks.count && best != STATEMENT; i++) {
        const task_kind kind = kind_of(m, a, a->tasks.items[i]);
        next = kind < best ? a->tasks.items[i].e : next;
        best = kind < best ? kind : best;
    }
    if (!next)
        return false;
    (best == WHOLE_CHUNK ? leave_row_loop : enter_row_loop)(m);
    if (best == STATEMENT)
        ss_emit_statement(m, next);
    else if (best == ELEMENT_LOOP)
        emit_loop(m, a, loop_sizes(next));
    else
        (next->op == SS_OP_REPEAT ? emit_repeat : ss_emit_product)(m, next);
    return true;
}

/* Lists the means that can be taken in one pass. True if the expression waits for any. */
static bool find_means(ss_emitter *m, ss_expression *e, signed char *waits,
                       ss_expression_list *means)
{
    if (waits[e->id] || is_met(m, (need){e, false}))
        return waits[e->id] > 0;
    bool inner = false;
    for (int k = 0; k < e->count; k++)
        inner |= find_means(m, e->operand[k], waits, means);
    const bool is_mean =
        (e->op == SS_OP_MEAN || e->op == SS_OP_AUC) && !(e->uses & free_placeholders(m));
    if (is_mean && !inner)
        SS_APPEND(m->listing.arena, means->items, means->count, e);
    waits[e->id] = is_mean || inner ? 1 : -1;
    return waits[e->id] > 0;
}

static ss_expression_list means_in(ss_emitter *m, need_list needs)
{
    SS_SCRATCH(scratch);
    signed char *waits = SS_NEW(&scratch, signed char, m->graph->count);
    ss_expression_list means = {0};
    for (int i = 0; i < needs.count; i++)
        find_means(m, needs.items[i].e, waits, &means);
    return means;
}

static void meet(ss_emitter *m, need_list needs)
{
    if (m->graph->text->mistake)
        return;
    while (!m->pass && means_in(m, needs).count > 0) {
        ss_begin_pass(m, means_in(m, needs));
        ss_end_pass(m);
    }
    SS_SCRATCH(scratch);
    const int count = m->graph->count;
    agenda a = {{0},
                SS_NEW(&scratch, need_list, count),
                SS_NEW(&scratch, bool, count),
                SS_NEW(&scratch, bool, count)};
    for (int i = 0; i < needs.count; i++)
        collect(m, &a, needs.items[i]);
    while (emit_next(m, &a))
        continue;
}

const char *ss_emit_number(ss_emitter *m, ss_expression *e)
{
    meet(m, (need_list){&(need){e, false}, 1});
    return ss_number_text(m, e);
}

void ss_emit_for_chunk(ss_emitter *m, ss_expression *e)
{
    meet(m, (need_list){&(need){e, true}, 1});
    if (e->sizes.rank == 0 && !m->place[e->id].buffer) {
        enter_row_loop(m);
        ss_define_number(m, e, ss_number_text(m, e));
    }
    leave_row_loop(m);
}

/* Those of one shape, which are all computed before any is written. */
static void emit_alike(ss_emitter *m, const ss_output_statement *outputs, int count, ss_sizes sizes)
{
    if (sizes.rank > 0)
        ss_open_element_loop(m, sizes, false);
    else
        ss_open_block(&m->listing, "");
    for (int i = 0; i < count; i++)
        if (ss_same_sizes(outputs[i].value->sizes, sizes))
            ss_say(&m->listing, "const ss_lanes v%d = %s;", i,
                   ss_element_text(m, outputs[i].value));
    for (int i = 0; i < count; i++)
        if (ss_same_sizes(outputs[i].value->sizes, sizes))
            ss_say(&m->listing, "%sv%d%s;", outputs[i].before, i, outputs[i].after);
    ss_close_element_loop(m);
}

/* A loop reads only arrays of its own shape, and numbers, which are therefore written last. */
void ss_emit_outputs(ss_emitter *m, const ss_output_statement *outputs, int count)
{
    need_list needs = {0};
    for (int i = 0; i < count; i++)
        append(m, &needs, (need){outputs[i].value, false});
    meet(m, needs);
    for (int rank = 2; rank >= 0 && !m->graph->text->mistake; rank--) {
        for (int i = 0; i < count; i++) {
            const ss_sizes sizes = outputs[i].value->sizes;
            int first = 0;
            while (first < i && !ss_same_sizes(outputs[first].value->sizes, sizes))
                first++;
            if (sizes.rank == rank && first == i) {
                enter_row_loop(m);
                emit_alike(m, outputs, count, sizes);
            }
        }
    }
}

/* Sets a mean to 0, and returns how many outputs add a row to it. An AUC keeps each row's score and
 * its weight with the sign of its label. */
static int start_mean(ss_emitter *m, ss_expression *e, ss_output_statement *adding)
{
    const bool is_auc = e->op == SS_OP_AUC;
    if (e->sizes.rank == 0 && !is_auc) {
        ss_say(&m->listing, "ss_lanes t%d = {0};", e->id);
        *adding = (ss_output_statement){
            e->operand[0], ss_text_of(m, "t%d += ss_weighted(rows->weight[r], ", e->id), ")"};
        return 1;
    }
    ss_buffer *buffer = m->place[e->id].buffer =
        is_auc ? ss_buffer_new(&m->listing, "2L * rows->end", 0) : ss_buffer_for(m, e);
    const char *sum = ss_use_buffer(&m->listing, buffer, 0);
    ss_say(&m->listing, "memset(%s, 0, %s * sizeof(ss_lanes));", sum, buffer->count);
    adding[0] = (ss_output_statement){
        e->operand[0], ss_text_of(m, "%s[j] += ss_weighted(rows->weight[r], ", sum), ")"};
    if (!is_auc)
        return 1;
    adding[0].before = ss_text_of(m, "%s[2 * (rows->first + r)] = (", sum);
    adding[1] = (ss_output_statement){
        e->operand[1], ss_text_of(m, "%s[2 * (rows->first + r) + 1] = ss_select(", sum),
        " > 0, rows->weight[r], -rows->weight[r])"};
    return 2;
}

void ss_begin_pass(ss_emitter *m, ss_expression_list needed)
{
    const unsigned changing = SS_USES_ROW | free_placeholders(m);
    bool *seen = SS_NEW(m->listing.arena, bool, m->graph->count);
    need_list needs = {0}, shared = {0};
    for (int i = 0; i < needed.count; i++) {
        append(m, &needs, (need){needed.items[i], false});
        if (ss_is_of_row(needed.items[i]))
            add_invariants(m, needs.items[i], changing, seen, &shared);
    }
    const ss_expression_list means = means_in(m, needs);
    for (int i = 0; i < means.count; i++)
        for (int k = 0; k < means.items[i]->count; k++)
            add_invariants(m, operand_need(m, means.items[i], k), changing, seen, &shared);
    meet(m, shared);

    ss_output_statement *adding = SS_NEW(m->listing.arena, ss_output_statement, 2 * means.count);
    int count = 0;
    for (int i = 0; i < means.count; i++)
        count += start_mean(m, means.items[i], adding + count);
    m->means = means;
    m->done_before_pass = m->done_count;
    m->pass =
        ss_open_block(&m->listing, "for (ss_rewind(rows); p->library->next(rows, is_dense);)");
    ss_emit_outputs(m, adding, count);
}

void ss_end_pass(ss_emitter *m)
{
    leave_row_loop(m);
    for (int i = 0; i < m->means.count; i++)
        if (m->place[m->means.items[i]->id].buffer)
            ss_use_buffer(&m->listing, m->place[m->means.items[i]->id].buffer, 0);
    ss_close_loop(&m->listing, m->pass);
    ss_forget_since(m, m->done_before_pass);
    m->pass = 0;
    for (int i = 0; i < m->means.count; i++) {
        ss_expression *e = m->means.items[i];
        ss_node_place *place = ss_mark_done(m, e);
        if (e->op != SS_OP_AUC)
            continue;
        ss_say(&m->listing, "const ss_lanes t%d = p->library->area_under_roc(%s, rows->end);",
               e->id, ss_use_buffer(&m->listing, place->buffer, 0));
        place->buffer = NULL;
    }
}
