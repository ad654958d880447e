/* A linear model becomes the five functions of linear_model.h, and so is run as a built-in one is.
 * Any other problem, and every measure, becomes functions of a chunk of rows. If it is small, it
 * also gets the `value` and `gradient` of a plain plug-in, which are faster on a single row. */
#include "language/problem_code.h"

#include "language/derivative.h"
#include "language/rewrite.h"
#include "language/shapes.h"

#include <saddlesweep/typed.h>

#define POINT "const ss_params *p, const ss_lanes *x, const ss_lanes *y"

typedef struct {
    const ss_model *model;
    ss_graph *graph;
    ss_problem_code *code;
    FILE *out;
    int lines;
    ss_arena *arena;
} problem_writer;

/* `dim` is the C for the number of features, which shortcuts may lower; or NULL. */
static ss_emitter *new_function(problem_writer *w, const char *dim)
{
    ss_emitter *m = ss_emitter_new(w->graph, &w->code->constants, w->arena);
    const ss_expression *features = ss_features_of(w->model);
    m->rounds_kinks = w->code->rounds_kinks;
    if (features && dim) {
        ss_declare(&m->listing, "const long features = %s;", dim);
        ss_bind_size(m, features->sizes.size[0], "features");
    }
    const char *end[SS_SIDES] = {"0", "0"};
    for (int i = 0; dim && i < w->model->variable_count; i++) {
        const ss_typed_variable *v = &w->model->variables[i];
        ss_declare(&m->listing, "const long o%d = %s;", i, end[v->side]);
        end[v->side] = ss_text_of(m, "o%d + %s", i, ss_count_text(m, v->leaf->sizes));
        ss_bind_address(m, v->leaf, ss_text_of(m, "(%c + o%d)", "xy"[v->side], i));
    }
    return m;
}

static void write_function(problem_writer *w, ss_emitter *m, const char *head)
{
    if (m->takes_batch)
        ss_declare(&m->listing, "const bool is_dense = %s;",
                   m->reads_dense_rows ? "true" : "false");
    fprintf(w->out, "static %s\n", head);
    ss_listing_write(&m->listing, NULL, w->out);
    w->lines += m->listing.count;
}

static void write_returning(problem_writer *w, ss_emitter *m, ss_expression *e, const char *head)
{
    ss_say(&m->listing, "return %s;", ss_emit_number(m, ss_lower(w->graph, e)));
    write_function(w, m, head);
}

static const char *index_of(const ss_expression *e)
{
    return e->sizes.rank ? "j" : "0";
}

static void gradients_of(const problem_writer *w, ss_expression *e, ss_expression **gradient)
{
    ss_expression *leaves[SS_MOST_VARIABLES];
    for (int i = 0; i < w->model->variable_count; i++)
        leaves[i] = w->model->variables[i].leaf;
    ss_gradients(w->graph, e, leaves, w->model->variable_count, gradient);
}

static ss_expression *or_zero(const problem_writer *w, ss_expression *e, ss_sizes sizes)
{
    return ss_lower(w->graph, e ? e : ss_filled(w->graph, ss_number(w->graph, 0), sizes));
}

static void put_gradient(problem_writer *w, ss_emitter *m, ss_expression *of)
{
    ss_expression *gradient[SS_MOST_VARIABLES];
    ss_output_statement puts[SS_MOST_VARIABLES];
    gradients_of(w, of, gradient);
    for (int i = 0; i < w->model->variable_count; i++) {
        const ss_typed_variable *v = &w->model->variables[i];
        puts[i] = (ss_output_statement){
            or_zero(w, gradient[i], v->leaf->sizes),
            ss_text_of(m, "ss_put_%c(out, o%d + %s, ", "xy"[v->side], i, index_of(v->leaf)), ")"};
    }
    ss_emit_outputs(m, puts, w->model->variable_count);
}

/* `label` and `group` are the C for those two. */
static void bind_row(const problem_writer *w, ss_emitter *m, const char *label, const char *group)
{
    const ss_model *model = w->model;
    const char *start = "0";
    for (int i = 0; i < model->piece_count; i++) {
        const ss_expression *piece = model->pieces[i];
        const bool is_tag = i > 0 && (!model->is_drawn || model->has_label);
        m->reads_dense_rows |= piece && !is_tag && piece->sizes.rank == 0;
        if (piece && is_tag)
            ss_bind_text(m, piece, i == SS_LABEL_PIECE ? label : group);
        else if (piece && m->takes_batch)
            ss_bind_address(m, piece,
                            ss_text_of(m, "(rows->features + r * rows->dim + %s)", start));
        else if (piece)
            ss_bind_text(m, piece, ss_text_of(m, "ss_z(z, %s + %s)", start, index_of(piece)));
        if (piece && model->is_drawn && !model->has_label)
            start = ss_text_of(m, "%s + %s", start, ss_count_text(m, piece->sizes));
    }
}

/* One row */

static ss_emitter *new_row_function(problem_writer *w)
{
    ss_emitter *m = new_function(w, "z.dim");
    bind_row(w, m, "ss_label(z)", "ss_z(z, z.dim + 1)");
    return m;
}

static void write_plain(problem_writer *w)
{
    write_returning(w, new_row_function(w), w->model->f, "ss_lanes value(" POINT ", ss_row z)");
    ss_emitter *m = new_row_function(w);
    put_gradient(w, m, w->model->f);
    write_function(w, m, "void gradient(" POINT ", ss_row z, ss_sink *out)");
    fputs("#include <saddlesweep/kernels.h>\n\n"
          "static const struct ss_kernels of_one_row = {ss_value_kernel, ss_pass_kernel};\n\n",
          w->out);
}

/* Linear models. Their terms are the numbers, and then any vectors. */

static const char *term_address(ss_emitter *m, const ss_linear_form *form, const char *array, int k)
{
    const char *address = array;
    for (int i = 1; i < form->term_count; i++) {
        const int own = form->term[i]->sizes.rank,
                  wanted = k < form->term_count ? form->term[k]->sizes.rank : 2;
        if (own < wanted || (own == wanted && i < k))
            address = ss_text_of(m, "%s + %s", address, ss_count_text(m, form->term[i]->sizes));
    }
    return ss_text_of(m, "(%s)", address);
}

static void store_terms(problem_writer *w, ss_emitter *m, const ss_linear_form *form,
                        const char *array, ss_expression *const *value)
{
    ss_output_statement *stores = SS_NEW(w->arena, ss_output_statement, form->term_count);
    for (int k = 1; k < form->term_count; k++)
        stores[k] = (ss_output_statement){
            or_zero(w, value[k], form->term[k]->sizes),
            ss_text_of(m, "%s[%s] = ", term_address(m, form, array, k), index_of(form->term[k])),
            ""};
    ss_emit_outputs(m, stores + 1, form->term_count - 1);
}

static ss_emitter *new_loss_function(problem_writer *w, const ss_linear_form *form)
{
    ss_emitter *m = new_function(w, NULL);
    bind_row(w, m, "label", "group");
    ss_bind_text(m, form->stand_in[0], "score");
    for (int k = 1; k < form->term_count; k++)
        ss_bind_address(m, form->stand_in[k], term_address(m, form, "term", k));
    return m;
}

static void write_loss(problem_writer *w, const ss_linear_form *form)
{
    const char *row = ss_arena_printf(
        w->arena, "const ss_params *p, ss_lanes score, const ss_lanes *term, ss_lanes label%s",
        w->model->has_group ? ", ss_lanes group" : "");
    write_returning(w, new_loss_function(w, form), form->loss,
                    ss_arena_printf(w->arena, "ss_lanes loss(%s)", row));
    ss_emitter *m = new_loss_function(w, form);
    ss_expression **slope = SS_NEW(w->arena, ss_expression *, form->term_count);
    ss_gradients(w->graph, form->loss, form->stand_in, form->term_count, slope);
    store_terms(w, m, form, "by_term", slope);
    write_returning(w, m, or_zero(w, slope[0], (ss_sizes){0}),
                    ss_arena_printf(w->arena, "ss_lanes slopes(%s, ss_lanes *by_term)", row));
}

/* The gradient of f is that of the penalty plus each term times the loss's slope by it. */
static void write_chain(problem_writer *w, const ss_linear_form *form)
{
    ss_emitter *m = new_function(w, "z.dim");
    ss_expression *sum = form->penalty;
    bind_row(w, m, "", "");
    for (int k = 0; k < form->term_count; k++) {
        ss_expression *term = form->term[k],
                      *slope = ss_leaf(w->graph, SS_OP_INPUT, -1 - k, term->sizes, SS_USES_CALLER);
        if (k == 0)
            ss_bind_text(m, slope, "by_score");
        else
            ss_bind_address(m, slope, term_address(m, form, "by_term", k));
        ss_expression *part =
            ss_build(w->graph, term->may_fail ? "where(a == 0, 0, a*b)" : "a*b", slope, term);
        sum = ss_build(w->graph, term->sizes.rank ? "a + sum(b)" : "a + b", sum, part);
    }
    put_gradient(w, m, sum);
    write_function(w, m,
                   "void chain(" POINT ", ss_row z, ss_lanes by_score, const ss_lanes *by_term, "
                   "ss_sink *out)");
}

static void write_linear(problem_writer *w, const ss_linear_form *form)
{
    int most = 0;
    for (int k = 1; k < form->term_count; k++) {
        most += form->term[k]->sizes.rank ? SS_MOST_GROUP_TERMS : 1;
        w->code->has_group_terms |= form->term[k]->sizes.rank;
    }
    fprintf(w->out, "enum { TERMS = %d };\n\n", most);
    ss_emitter *m = new_function(w, "dim");
    store_terms(w, m, form, "term", form->term);
    write_function(w, m, "void terms(" POINT ", int dim, ss_lanes *term)");
    write_loss(w, form);
    write_returning(w, new_function(w, "dim"), form->penalty,
                    "ss_lanes penalty(" POINT ", int dim)");
    write_chain(w, form);
    if (w->model->has_group) {
        m = new_function(w, NULL);
        ss_say(&m->listing, "return (int)%s;", term_address(m, form, "0", form->term_count));
        write_function(w, m, "int term_count(const ss_params *p)");
        fputs("#define SS_LINEAR_MODEL_GROUPS\n", w->out);
    }
    fputs("#include <saddlesweep/linear_model.h>\n\n", w->out);
}

/* Chunks of rows */

static ss_emitter *new_chunk_function(problem_writer *w)
{
    ss_emitter *m = new_function(w, "rows->dim");
    m->takes_batch = true;
    m->features = ss_features_of(w->model);
    bind_row(w, m, "rows->label[r]", "rows->group[r]");
    return m;
}

static void write_chunk_function(problem_writer *w, ss_emitter *m, const char *name)
{
    write_function(w, m, ss_text_of(m, "void %s(" POINT ", ss_chunk *rows, ss_lanes *out)", name));
}

static void write_values(problem_writer *w, ss_emitter *m, ss_expression *e, const char *name)
{
    e = ss_lower(w->graph, e);
    if (!ss_is_of_row(e))
        ss_emit_number(m, e);
    ss_begin_pass(m, (ss_expression_list){&e, 1});
    ss_emit_outputs(m, &(ss_output_statement){e, "out[rows->first + r] = ", ""}, 1);
    ss_end_pass(m);
    write_chunk_function(w, m, name);
}

/* A part of a variable's gradient that is a mean of outer products. The library adds those straight
 * to the result, and of sparse features only at their nonzeros. */
typedef struct {
    int variable;
    bool is_negated;
    ss_term_place place;
    ss_chunk_operand operand[2];
    const char *call;
} outer_sum;

typedef struct {
    outer_sum *items;
    int count;
    ss_expression_list needed; /* the two factors of each; then the rest of each gradient */
} gradient_parts;

static ss_expression *need(problem_writer *w, gradient_parts *parts, ss_expression *e)
{
    e = ss_lower(w->graph, e);
    SS_APPEND(w->arena, parts->needed.items, parts->needed.count, e);
    return e;
}

/* Returns what is left of the sum without them. */
static ss_expression *take_outer_sums(problem_writer *w, ss_expression *e, outer_sum as, int depth,
                                      gradient_parts *parts)
{
    enum { DEEPEST = 16 };
    if ((e->op == SS_OP_ADD || e->op == SS_OP_SUBTRACT) && e->sizes.rank > 0 && depth < DEEPEST) {
        ss_expression *first = take_outer_sums(w, e->operand[0], as, depth + 1, parts);
        as.is_negated ^= e->op == SS_OP_SUBTRACT;
        return ss_build(w->graph, e->op == SS_OP_ADD ? "a + b" : "a - b", first,
                        take_outer_sums(w, e->operand[1], as, depth + 1, parts));
    }
    ss_expression *const *factor = e->op == SS_OP_MEAN ? e->operand[0]->operand : NULL;
    const ss_expression *s = ss_features_of(w->model);
    const ss_op op = factor ? e->operand[0]->op : SS_OPS;
    const int k = op == SS_OP_MULTIPLY && factor[0] == s;
    if (!(op == SS_OP_OUTER ||
          (op == SS_OP_MULTIPLY && factor[!k] == s && !factor[k]->sizes.rank)) ||
        !ss_is_of_row(factor[0]) || !ss_is_of_row(factor[1]) || factor[0] == factor[1])
        return e;
    as.place = SS_LATER_TERM;
    SS_APPEND(w->arena, parts->items, parts->count, as);
    need(w, parts, factor[k]);
    need(w, parts, factor[!k]);
    return ss_number(w->graph, 0);
}

static const char *in_result(ss_emitter *m, const ss_typed_variable *v)
{
    return ss_text_of(m, "(out + o%d%s)", v->leaf->index, v->side == SS_Y ? " + (y - x)" : "");
}

/* Returns what is left of a variable's gradient without its outer sums, or NULL. The first of those
 * starts the result, which is otherwise cleared. */
static ss_expression *split_gradient(problem_writer *w, ss_emitter *m, int variable,
                                     ss_expression *gradient, gradient_parts *parts)
{
    const ss_typed_variable *v = &w->model->variables[variable];
    const int before = parts->count;
    ss_expression *rest =
        gradient ? take_outer_sums(w, gradient, (outer_sum){.variable = variable}, 0, parts) : NULL;
    rest = rest && ss_is_number(rest, 0) ? NULL : rest;
    if (parts->count == before)
        ss_say(&m->listing, "if (out != x) memset(%s, 0, %s * sizeof *out);", in_result(m, v),
               ss_count_text(m, v->leaf->sizes));
    else if (parts->count == before + 1 && !rest && v->side == SS_X)
        parts->items[before].place = SS_ONLY_TERM_IN_X;
    else
        parts->items[before].place = SS_FIRST_TERM;
    return rest;
}

static void call_outer_sum(problem_writer *w, ss_emitter *m, outer_sum *sum,
                           ss_expression *const *factor)
{
    const ss_typed_variable *v = &w->model->variables[sum->variable];
    for (int k = 0; k < 2; k++)
        sum->operand[k] = ss_chunk_operand_of(m, factor[k]);
    sum->call =
        ss_text_of(m, "p->library->outer(rows, %srows->factor[%d], %s, %d, %s, %s, %s, %s);",
                   sum->is_negated ? "-" : "", v->side, in_result(m, v), sum->place,
                   sum->operand[0].text, ss_count_text(m, factor[0]->sizes), sum->operand[1].text,
                   ss_count_text(m, factor[1]->sizes));
    ss_say(&m->listing, "if (out != x) %s", sum->call);
}

/* Where the result is the point itself, the outer products wait until nothing reads that. */
static void write_chunk_gradient(problem_writer *w)
{
    const ss_model *model = w->model;
    ss_emitter *m = new_chunk_function(w);
    ss_expression *rest[SS_MOST_VARIABLES];
    ss_output_statement adding[SS_MOST_VARIABLES];
    gradient_parts parts = {0};
    int count = 0;
    gradients_of(w, ss_build(w->graph, "mean(a)", model->f), rest);
    for (int i = 0; i < model->variable_count; i++)
        rest[i] = split_gradient(w, m, i, rest[i], &parts);
    for (int i = 0; i < model->variable_count; i++) {
        const ss_typed_variable *v = &model->variables[i];
        if (rest[i])
            adding[count++] =
                (ss_output_statement){need(w, &parts, ss_filled(w->graph, rest[i], v->leaf->sizes)),
                                      ss_text_of(m, "ss_add_to(%s + %s, rows->factor[%d], ",
                                                 in_result(m, v), index_of(v->leaf), v->side),
                                      ")"};
    }
    ss_begin_pass(m, parts.needed);
    for (int k = 0; k < 2 * parts.count; k++)
        ss_emit_for_chunk(m, parts.needed.items[k]);
    for (int i = 0; i < parts.count; i++)
        call_outer_sum(w, m, &parts.items[i], &parts.needed.items[2 * i]);
    ss_end_pass(m);
    ss_emit_outputs(m, adding, count);
    for (int i = 0; i < parts.count; i++) {
        const outer_sum *sum = &parts.items[i];
        for (int k = 0; k < 2; k++)
            if (sum->operand[k].buffer)
                ss_use_buffer(&m->listing, sum->operand[k].buffer, 0);
        ss_say(&m->listing, "if (out == x) %s", sum->call);
    }
    write_chunk_function(w, m, "gradient_of_rows");
}

static bool is_over_rows(const ss_expression *e)
{
    return e->op == SS_OP_MEAN || e->op == SS_OP_AUC;
}

/* Returns the initializer of its ss_measure. */
static const char *write_measure(problem_writer *w, int number)
{
    ss_expression *whole = ss_build(w->graph, "mean(a)", w->model->measures[number].value),
                  *of_row = whole->op == SS_OP_MEAN ? whole->operand[0] : NULL;
    ss_emitter *m = new_chunk_function(w);
    const char *name = ss_text_of(m, "measure%d", number);
    m->rounds_kinks = false;
    if (of_row && !ss_first_such(w->graph, of_row, is_over_rows)) {
        write_values(w, m, of_row, name);
        fprintf(w->out, "SS_MEASURE_BY_ROW(%s)\n\n", name);
        return ss_text_of(m, "{.by_row = &%s_by_row}", name);
    }
    ss_say(&m->listing, "*out = %s;", ss_emit_number(m, ss_lower(w->graph, whole)));
    write_chunk_function(w, m, name);
    fprintf(w->out, "SS_MEASURE_OF_ALL_ROWS(%s)\n\n", name);
    return ss_text_of(m, "{.compute = %s_compute}", name);
}

static bool is_large(const ss_expression *e)
{
    return e->op == SS_OP_REPEAT || (e->sizes.rank == 2 && e->op == SS_OP_VARIABLE);
}

/* kernels.h makes many copies of `gradient`, which take long to compile. */
static bool is_small(const ss_model *model)
{
    enum { MOST_NODES = 80 };
    bool reached[SS_MOST_NODES] = {0};
    int count = 0;
    ss_expression *const *nodes = model->graph->nodes;
    for (int id = 0; id <= model->f->id; id++) /* What is inside a constant takes no code. */
        reached[id] = ss_is_constant(nodes[id]);
    ss_reach(model->f, reached);
    for (int id = 0; id <= model->f->id; id++)
        if (reached[id] && !ss_is_constant(nodes[id]))
            count += is_large(nodes[id]) ? MOST_NODES + 1 : 1;
    return count <= MOST_NODES;
}

static void write_problem(problem_writer *w)
{
    const ss_model *model = w->model;
    ss_problem_code *code = w->code;
    code->has_pass = is_small(model);
    const ss_linear_form *form = code->has_pass ? ss_linear_form_of(model) : NULL;
    code->is_linear = form;
    fputs("#include <saddlesweep/typed.h>\n\n", w->out);
    if (form)
        write_linear(w, form);
    else if (code->has_pass)
        write_plain(w);
    if (!form) {
        write_values(w, new_chunk_function(w), model->f, "values_of_rows");
        write_chunk_gradient(w);
    }
    bool *is_of_f = SS_NEW(w->graph->text->arena, bool, SS_MOST_NODES);
    for (int id = 0; id < w->graph->count; id++)
        is_of_f[id] = w->graph->nodes[id]->lowered == w->graph->nodes[id];
    code->is_of_f = is_of_f;
    const char *measures = "";
    for (int i = 0; i < model->measure_count; i++)
        measures = ss_arena_printf(w->arena, "%s%s, ", measures, write_measure(w, i));
    fprintf(w->out, "static const ss_measure measures[] = {%s{0}};\n\n", measures);
    fprintf(w->out, "const struct ss_typed_code ss_typed_code = {%s, %s, measures};\n",
            form             ? "&ss_problem_kernels"
            : code->has_pass ? "&of_one_row"
                             : "NULL",
            form ? "NULL, NULL" : "values_of_rows, gradient_of_rows");
}

ss_problem_code ss_problem_code_of(const ss_model *model)
{
    SS_SCRATCH(scratch);
    ss_problem_code code = {.rounds_kinks = ss_may_be_convex(model)};
    ss_text_stream source;
    problem_writer w = {model, model->graph, &code, ss_text_stream_open(&source),
                        .arena = &scratch};
    model->graph->span = model->f->span;
    write_problem(&w);
    ss_require_few_lines(model->graph, w.lines);
    code.source = ss_text_stream_close(&source, model->graph->text->arena);
    return code;
}
