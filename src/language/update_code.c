#include "language/update_code.h"

#include "language/emit.h"
#include "language/rewrite.h"

typedef struct {
    const ss_update *update;
    ss_graph *graph;
    ss_emitter *m;
    ss_update_code *code;
    const char **home; /* by id: the ss_vector *, or the number, that holds a variable or a call */
    bool *is_made;     /* by id, in the segment in hand */
    const ss_expression *moved_in_place;
    const ss_expression *factored; /* the last P of the segment so far, or NULL */
} update_writer;

static const char *new_home(update_writer *w, int rank)
{
    return rank ? ss_text_of(w->m, "(run->vectors + %d)", w->code->vectors++)
                : ss_text_of(w->m, "run->numbers[%d]", w->code->numbers++);
}

static const char *home_of(update_writer *w, const ss_expression *e)
{
    const bool is_v = e == w->moved_in_place || (e->op == SS_OP_VARIABLE && e->index == 0);
    if (!w->home[e->id])
        w->home[e->id] = is_v ? "run->iterate" : new_home(w, e->sizes.rank);
    return w->home[e->id];
}

static const char *address_in(update_writer *w, const char *vector, ss_side side)
{
    return ss_text_of(w->m, "(%s->at%s)", vector, side == SS_Y ? " + x_size" : "");
}

/* Returns how many statements it takes. A side that is there already takes none. */
static int list_stores(update_writer *w, ss_expression *value, const char *home,
                       ss_output_statement *stores)
{
    if (value->op != SS_OP_JOIN) {
        const char *target = value->sizes.rank ? ss_text_of(w->m, "%s->at[j]", home) : home;
        *stores = (ss_output_statement){value, ss_text_of(w->m, "%s = ", target), ""};
        return 1;
    }
    int count = 0;
    for (ss_side k = SS_X; k <= SS_Y; k++) {
        ss_expression *side = value->operand[k];
        if (side->op != SS_OP_SIDE || home_of(w, side->operand[0]) != home)
            stores[count++] = (ss_output_statement){
                side, ss_text_of(w->m, "%s[j] = ", address_in(w, home, k)), ""};
    }
    return count;
}

static void make_calls(update_writer *w, ss_expression *e);

/* Returns the vector that holds the point: `home`, unless that is NULL. */
static const char *in_vector(update_writer *w, ss_expression *point, const char *home)
{
    ss_output_statement stores[SS_SIDES];
    make_calls(w, point);
    const ss_expression *whole = home ? NULL : ss_whole_point(point);
    if (whole && whole == w->factored)
        w->m->factored->is_needed_whole = true;
    if (whole)
        return home_of(w, whole);
    home = home ? home : new_home(w, 1);
    ss_emit_outputs(w->m, stores, list_stores(w, point, home, stores));
    return home;
}

/* The factors of one gradient give way to those of the next. */
static void call_for_factors(update_writer *w, ss_expression *e, const char *at)
{
    ss_emitter *m = w->m;
    if (m->factored)
        m->factored->is_needed_whole = true;
    w->factored = e;
    m->factored = SS_NEW(m->listing.arena, ss_factored_array, 1);
    const char *name = m->factored->factors = ss_text_of(m, "factors%d", e->id);
    ss_say(&m->listing, "ss_factors %s;", name);
    ss_say(&m->listing, "%s.most = SS_MOST_FACTORED;", name);
    ss_say(&m->listing, "%s.most = 0;", name);
    ss_only_if(&m->listing, &m->factored->is_needed_whole);
    ss_say(&m->listing, "run->core->factored_gradient(run, %s, %s, &%s);", home_of(w, e), at, name);
}

static void call_core(update_writer *w, ss_expression *e)
{
    ss_listing *l = &w->m->listing;
    const ss_core_call call = ss_call_of(e);
    const char *out = home_of(w, e),
               *first = in_vector(w, e->operand[0], call == SS_CALL_PROJ ? out : NULL);
    if (call == SS_CALL_MOVE)
        ss_say(l, "ss_move(run, %s, %s, %s);", out, first, in_vector(w, e->operand[1], NULL));
    else if (call == SS_CALL_PROJ)
        ss_say(l, "ss_make_feasible(run, %s);", out);
    else if (call == SS_CALL_F)
        ss_say(l, "%s = ss_batch_value(run, %s);", out, first);
    else if (call == SS_CALL_P)
        call_for_factors(w, e, first);
    else
        ss_say(l, "ss_full_gradient(run, %s, %s);", out, first);
}

/* Makes the calls that the expression needs, and binds what they give. */
static void make_calls(update_writer *w, ss_expression *e)
{
    if (w->is_made[e->id])
        return;
    w->is_made[e->id] = true;
    for (int k = 0; k < e->count; k++)
        make_calls(w, e->operand[k]);
    if (e->op == SS_OP_CORE)
        call_core(w, e);
    else if (e->op == SS_OP_NORMAL && e->sizes.rank == 0)
        ss_say(&w->m->listing, "%s = ss_draw_normal(run);", home_of(w, e));
    else if (e->op == SS_OP_NORMAL)
        ss_say(&w->m->listing, "ss_draw_normals(run, %s->at, %s);", home_of(w, e),
               ss_count_text(w->m, e->sizes));
    const bool has_home = e->op == SS_OP_CORE || e->op == SS_OP_NORMAL || e->op == SS_OP_VARIABLE;
    if (e->op == SS_OP_SIDE && e->index == SS_X && e->operand[0] == w->factored)
        w->m->factored->e = e;
    if (e->op == SS_OP_SIDE)
        ss_bind_address(w->m, e, address_in(w, home_of(w, e->operand[0]), e->index));
    else if (has_home && e->sizes.rank > 0)
        ss_bind_address(w->m, e, address_in(w, home_of(w, e), SS_X));
    else if (has_home)
        ss_bind_text(w->m, e, home_of(w, e));
}

static void write_batch(update_writer *w, const ss_segment *s, const bool *reached, int batch)
{
    bool draws = batch > s->first_batch;
    for (int id = 0; id < w->graph->count; id++)
        if (reached[id] && ss_batch_of(w->graph->nodes[id]) == batch)
            draws &= ss_call_of(w->graph->nodes[id]) != SS_CALL_MOVE;
    if (draws)
        ss_say(&w->m->listing, "ss_draw(run);");
    for (int id = 0; id < w->graph->count; id++)
        if (reached[id] && ss_batch_of(w->graph->nodes[id]) == batch)
            make_calls(w, w->graph->nodes[id]);
    for (const ss_effect *e = s->effects; e < s->effects + s->effect_count; e++)
        if (!e->variable && e->batch == batch)
            ss_say(&w->m->listing, "ss_average(run, %s);",
                   in_vector(w, ss_lower(w->graph, e->value), NULL));
}

/* The last move may write over v if nothing reads the old v after it. */
static const ss_expression *move_in_place(update_writer *w, const ss_segment *s)
{
    const ss_expression *move = NULL;
    for (const ss_effect *e = s->effects; e < s->effects + s->effect_count; e++) {
        const ss_expression *whole = ss_whole_point(ss_lower(w->graph, e->value));
        if (e->variable &&
            (e->variable->index != 0 || !whole || ss_batch_of(whole) != s->last_batch))
            return NULL;
        if (!e->variable && e->batch == s->last_batch && (!whole || whole->op != SS_OP_CORE))
            return NULL;
        move = e->variable && ss_call_of(whole) == SS_CALL_MOVE ? whole : move;
    }
    return move;
}

static void write_effects(update_writer *w, const ss_segment *s)
{
    bool reached[SS_MOST_NODES] = {0};
    for (int i = 0; i < s->effect_count; i++)
        ss_reach(ss_lower(w->graph, s->effects[i].value), reached);
    w->moved_in_place = move_in_place(w, s);
    for (int batch = s->first_batch; batch <= s->last_batch; batch++)
        write_batch(w, s, reached, batch);
    ss_output_statement *stores =
        SS_NEW(w->m->listing.arena, ss_output_statement, SS_SIDES * s->effect_count);
    int count = 0;
    for (const ss_effect *e = s->effects; e < s->effects + s->effect_count; e++) {
        ss_expression *value = ss_lower(w->graph, e->value);
        make_calls(w, value);
        count += e->variable ? list_stores(w, value, home_of(w, e->variable), stores + count) : 0;
    }
    ss_emit_outputs(w->m, stores, count);
}

static void write_segments(update_writer *w, const ss_segment *s)
{
    ss_listing *l = &w->m->listing;
    for (; s; s = s->next) {
        w->is_made = SS_NEW(l->arena, bool, SS_MOST_NODES);
        ss_open_block(l, "");
        write_effects(w, s);
        const char *test = s->test ? ss_emit_number(w->m, ss_lower(w->graph, s->test)) : NULL;
        ss_forget_since(w->m, 0);
        w->factored = NULL;
        w->m->factored = NULL;
        if (test && s->kind == SS_IF)
            ss_open_block(l, ss_text_of(w->m, "if (%s[0] != 0)", test));
        else if (test)
            ss_open_block(l,
                          ss_text_of(w->m, "for (double left = %s[0]; left >= 0.5; left--)", test));
        if (test) {
            write_segments(w, s->body);
            ss_close_block(l);
        }
        ss_close_block(l);
    }
}

static void bind_inputs(update_writer *w)
{
    static const char *const inputs[SS_RUN_INPUTS] = {
        "x_size", "y_size",          "run->size", "run->step[SS_X]", "run->step[SS_Y]",
        "run->t", "run->iterations", "run->n",    "run->dim",        "run->batch"};
    const ss_update *u = w->update;
    ss_declare(&w->m->listing, "const long x_size = run->x_size, y_size = run->size - x_size;");
    for (int i = 0; i < SS_RUN_INPUTS + w->graph->key_count; i++) {
        const bool is_key = i >= SS_RUN_INPUTS;
        ss_expression *leaf = is_key ? w->graph->keys[i - SS_RUN_INPUTS] : u->input[i];
        if (i <= SS_RUN_SIZE) {
            ss_bind_size(w->m, leaf, inputs[i]);
            continue;
        }
        ss_declare(&w->m->listing, "const ss_lanes i%d = ss_all((double)%s);", i,
                   is_key ? ss_text_of(w->m, "run->params->key[%d]", leaf->index) : inputs[i]);
        ss_bind_text(w->m, leaf, ss_text_of(w->m, "i%d", i));
    }
}

ss_update_code ss_update_code_of(const ss_update *u)
{
    SS_SCRATCH(scratch);
    ss_update_code code = {0};
    update_writer w = {u, u->graph, ss_emitter_new(u->graph, NULL, &scratch), &code,
                       .home = SS_NEW(&scratch, const char *, SS_MOST_NODES)};
    ss_listing *l = &w.m->listing;
    bind_inputs(&w);
    ss_open_block(l, "if (run->t == 1)");
    write_segments(&w, u->start);
    ss_close_block(l);
    write_segments(&w, u->first);
    if (!u->ends_feasible)
        ss_say(l, "ss_make_feasible(run, run->iterate);");
    ss_require_few_lines(u->graph, l->count);

    ss_text_stream source;
    fprintf(ss_text_stream_open(&source),
            "#include <saddlesweep/algorithm.h>\n#include <saddlesweep/language.h>\n\n"
            "struct ss_params {\n    double key[%d];\n};\n\nvoid ss_typed_update(ss_run *run)\n",
            SS_MOST_TYPED_KEYS);
    ss_listing_write(l, &code.vectors, source.file);
    code.source = ss_text_stream_close(&source, u->graph->text->arena);
    return code;
}
