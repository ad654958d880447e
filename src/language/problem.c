#include "language/problem_state.h"

#include "base/cpu.h"
#include "language/rewrite.h"

#include <search.h>
#include <string.h>

static bool counts_something(const ss_graph *graph, const ss_expression *key,
                             ss_condition_kind kind)
{
    for (int i = 0; i < graph->condition_count; i++)
        if (graph->conditions[i].kind == kind && graph->conditions[i].a == key)
            return true;
    return false;
}

static const ss_key *keys_of(const ss_graph *graph)
{
    ss_key *keys = SS_NEW(graph->text->arena, ss_key, graph->key_count + 1);
    for (int i = 0; i < graph->key_count; i++) {
        const ss_expression *node = graph->keys[i];
        const bool is_size = counts_something(graph, node, SS_IS_A_SIZE) ||
                             strcmp(node->name, "dim") == 0,
                   is_steps = counts_something(graph, node, SS_IS_A_COUNT);
        keys[i] = (ss_key){node->name,
                           is_size || is_steps ? SS_KEY_COUNT : SS_KEY_REAL,
                           strcmp(node->name, SS_SAMPLE_SIZE_KEY) == 0 ? "n" : NULL,
                           is_size    ? SS_POSITIVE
                           : is_steps ? SS_NOT_NEGATIVE
                                      : SS_ANY_SIGN,
                           "a key of the typed problem",
                           .offset = offsetof(ss_typed_params, key) + i * sizeof(double)};
    }
    return keys;
}

static void describe_rows(ss_problem *p, const ss_model *model)
{
    static const ss_default of_file[] = {{NULL, "intercept", .value = "false"}, {0}},
                            of_draws[] = {{NULL, "scale", .value = "none"}, {0}};
    p->data = model->has_label ? SS_LABELLED_ROWS : SS_RAW_ROWS;
    p->labels = model->labels;
    p->defaults = model->is_drawn ? of_draws : of_file;
    p->auto_scale = p->takes_intercept = p->takes_sparse_rows = !model->is_drawn;
    p->takes_groups = model->has_group;
    p->takes_means = model->means.count > 0;
    p->sample = model->is_drawn ? ss_typed_sample : NULL;
    p->features = model->is_drawn ? ss_typed_features : NULL;
}

static ss_problem describe(const ss_model *model, const ss_problem_code *code)
{
    ss_problem p = {"typed",
                    "a problem typed as a formula",
                    keys_of(model->graph),
                    sizeof(ss_typed_params),
                    .setup = ss_typed_setup,
                    .prepare = ss_typed_prepare,
                    .held_values = ss_first_stop(model) ? ss_typed_held_values : NULL,
                    .default_steps = SS_PILOT_STEPS,
                    .reads_before_puts = true,
                    .is_quadratic = ss_is_quadratic(model),
                    .isotropic = code->has_pass && ss_is_isotropic(model)};
    describe_rows(&p, model);
    bool is_random = false;
    for (int i = 0; i < model->of_start.count; i++)
        is_random |= (model->of_start.items[i]->uses & SS_USES_RANDOM) != 0;
    p.random_start = is_random ? ss_typed_random_start : NULL;
    p.start = !is_random && model->of_start.count > 0 ? ss_typed_start : NULL;
    return p;
}

/* The graph must not grow, or fail to, once cells are being made. */
static void lower_what_is_evaluated(ss_model *model)
{
    ss_graph *graph = model->graph;
    ss_lower(graph, model->f);
    for (int id = 0; id < graph->count; id++)
        if (!(graph->nodes[id]->uses & (SS_USES_VARIABLES | SS_USES_CALLER)))
            ss_lower(graph, graph->nodes[id]);
    for (int id = 0; id < graph->count; id++) {
        ss_expression *e = graph->nodes[id];
        if (e->op == SS_OP_POPULATION_MEAN && e->lowered == e)
            SS_APPEND(graph->text->arena, model->means.items, model->means.count, e);
    }
}

ss_typed_problem *ss_translate_problem(ss_text *text, const char *const *given,
                                       ss_translation *translation)
{
    ss_model *model = ss_model_of(text, given);
    if (text->mistake)
        return NULL;
    ss_typed_problem *typed = SS_NEW(text->arena, ss_typed_problem, 1);
    typed->model = model;
    typed->code = ss_problem_code_of(model);
    lower_what_is_evaluated(model);
    if (text->mistake)
        return NULL;
    typed->problem = describe(model, &typed->code);
    *translation = (ss_translation){typed->code.source, model->hash};
    return typed;
}

const ss_problem *ss_typed_problem_with(ss_typed_problem *typed, const void *compiled)
{
    const ss_model *model = typed->model;
    const struct ss_typed_code *code = typed->compiled = compiled;
    struct ss_kernels *kernels = &typed->kernels;
    *kernels = *SS_FOR_THIS_CPU(ss_typed_library)->kernels;
    if (code && typed->code.is_linear)
        *kernels = *code->kernels;
    if (code && typed->code.has_pass) {
        kernels->value = code->kernels->value;
        kernels->pass = code->kernels->pass;
    }
    ss_measure *measures = SS_NEW(model->graph->text->arena, ss_measure, model->measure_count + 1);
    for (int i = 0; i < model->measure_count; i++) {
        const ss_typed_measure *own = &model->measures[i];
        measures[i] = code ? code->measures[i] : (ss_measure){0};
        measures[i].name = own->name;
        measures[i].help = own->is_score ? "a typed score" : "a typed measure";
        measures[i].is_score = own->is_score;
        measures[i].definition = own->definition;
    }
    typed->problem.kernels = kernels;
    typed->problem.measures = measures;
    return &typed->problem;
}

void ss_typed_problem_free(ss_typed_problem *typed)
{
    tdestroy(typed->interned, ss_leave_to_arena);
    ss_arena_free(&typed->of_rows.arena);
    ss_arena_free(&typed->of_start.arena);
}
