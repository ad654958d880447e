#include "measure/variables.h"

#include "base/cpu.h"
#include "cell/curvature.h"
#include "sample/sample.h"

#include <math.h>
#include <string.h>

static const char TRACE_PREFIX[] = "trace_", SAMPLING_PREFIX[] = "sampling_error_";

static const ss_variable solutions[] = {
    {"x", "the output x", .extent = SS_PER_X, .is_signed = true},
    {"y", "the output y", .extent = SS_PER_Y, .is_signed = true},
};

/* What goes around a name, and after its description. */
typedef struct {
    const char *prefix, *suffix, *remark;
} affixes;

static const affixes no_affixes = {"", "", ""};

static const affixes row_affixes[SS_ROW_SETS] = {
    [SS_ALL_ROWS] = {"", "", ", on the population"},
    [SS_SAMPLED_ROWS] = {"empirical_", "", ", on the sample"},
    [SS_UNSEEN_ROWS] = {"unseen_", "", ", on the rows not in the sample"},
    [SS_TEST_ROWS] = {"test_", "", ", on the test rows"},
};

static const unsigned row_needs[SS_ROW_SETS] = {[SS_ALL_ROWS] = SS_NEEDS_POPULATION,
                                                [SS_UNSEEN_ROWS] = SS_NEEDS_POPULATION,
                                                [SS_TEST_ROWS] = SS_NEEDS_TEST};

static const affixes bracket_affixes[] = {
    {"", "", ""},
    {"", "_low", ", low end of its bracket"},
    {"", "_high", ", high end of its bracket"},
};

typedef struct {
    ss_variable *items;
    int count;
    ss_arena *arena;
} growing_list;

static void add(growing_list *list, ss_variable variable, affixes affix)
{
    variable.name =
        ss_arena_printf(list->arena, "%s%s%s", affix.prefix, variable.name, affix.suffix);
    variable.long_name = ss_arena_printf(list->arena, "%s%s", variable.long_name, affix.remark);
    SS_APPEND(list->arena, list->items, list->count, variable);
}

/* Whether the problem's author has given that name to a key, or to a measure on some of the rows.
 */
static bool is_declared(const ss_problem *problem, const char *name)
{
    SS_SCRATCH(scratch);
    for (const ss_measure *own = problem->measures; own->name; own++)
        for (ss_row_set set = 0; set < SS_TEST_ROWS; set++)
            if (!strcmp(name,
                        ss_arena_printf(&scratch, "%s%s", row_affixes[set].prefix, own->name)))
                return true;
    return ss_key_find(problem->keys, name) >= 0;
}

/* The names that came after release 0.2.0 yield to the author's. */
static void add_on_each_set(growing_list *list, const ss_problem *problem, ss_variable measure)
{
    for (ss_row_set set = 0; set < SS_ROW_SETS; set++) {
        ss_variable on_set = measure;
        on_set.needs |= row_needs[set];
        on_set.index = measure.index * SS_ROW_SETS + (int)set;
        const char *name =
            ss_arena_printf(list->arena, "%s%s", row_affixes[set].prefix, measure.name);
        if (!(on_set.needs & (SS_NEEDS_TEST | SS_NEEDS_GROUPS) && is_declared(problem, name)))
            add(list, on_set, row_affixes[set]);
    }
}

static bool is_taken_by_group(const ss_problem *problem, const ss_measure *own, const char *name)
{
    static const char ENDING[] = "accuracy";
    const size_t length = strlen(own->name);
    return (problem->data == SS_LABELLED_ROWS || problem->takes_groups) &&
           length >= strlen(ENDING) && strcmp(own->name + length - strlen(ENDING), ENDING) == 0 &&
           !strstr(own->name, "worst_group") && !is_declared(problem, name);
}

static ss_variables own_measures(const ss_problem *problem, ss_arena *arena)
{
    growing_list list = {.arena = arena};
    for (const ss_measure *own = problem->measures; own && own->name; own++) {
        ss_variable measure = {own->name,
                               own->help ? own->help : own->name,
                               own->is_score ? SS_SCORE : SS_OWN,
                               .is_signed = !own->is_score,
                               .definition = own->definition,
                               .index = (int)(own - problem->measures)};
        if (!own->only_by_group)
            add_on_each_set(&list, problem, measure);
        measure.name = ss_arena_printf(arena, "worst_group_%s", own->name);
        measure.long_name = ss_arena_printf(arena, "%s, in the worst group", measure.long_name);
        measure.needs = SS_NEEDS_GROUPS;
        if (is_taken_by_group(problem, own, measure.name))
            add_on_each_set(&list, problem, measure);
    }
    return (ss_variables){list.items, list.count};
}

ss_variables ss_measures_of(const ss_problem *problem, ss_arena *arena)
{
    const ss_variables table = *SS_FOR_THIS_CPU(ss_measure_table),
                       own = own_measures(problem, arena);
    growing_list list = {.arena = arena};
    for (const ss_variable *row = table.items; row < table.items + table.count; row++)
        if (ss_find_variable(own, row->name) < 0 &&
            !(row->is_new && ss_key_find(problem->keys, row->name) >= 0))
            add(&list, *row, no_affixes);
    for (int i = 0; i < own.count; i++)
        add(&list, own.items[i], no_affixes);
    return (ss_variables){list.items, list.count};
}

unsigned ss_certifiable_needs(const ss_instance *instance)
{
    const ss_closed_forms *closed = &instance->problem->closed;
    const bool convex = ss_is_convex(&instance->shape), concave = ss_is_concave(&instance->shape);
    const ss_rows *rows = instance->shape.rows;
    return SS_NEEDS_OUTPUT | SS_NEEDS_POPULATION | (rows ? SS_NEEDS_ROWS : 0) |
           (rows && rows->group ? SS_NEEDS_GROUPS : 0) |
           (instance->source.test ? SS_NEEDS_TEST : 0) |
           (concave || closed->best_y ? SS_NEEDS_SUP : 0) |
           (convex || closed->best_x ? SS_NEEDS_INF : 0) |
           ((convex && concave) || closed->saddle ? SS_NEEDS_SADDLE : 0);
}

const char *ss_why_not_recorded(const ss_variable *measure, ss_recording recording)
{
    if (measure->extent == SS_PER_REPLAY && recording.replays == 0)
        return "replays is 0";
    if (measure->extent == SS_PER_CELL && !recording.keep_solutions)
        return "keep_solutions is false";
    return NULL;
}

const char *ss_what_is_lacking(const ss_variable *measure, unsigned certifiable)
{
    const unsigned lacking = measure->needs & ~certifiable;
    return lacking & SS_NEEDS_TEST     ? "the key `test`"
           : lacking & SS_NEEDS_GROUPS ? "the key `group`"
           : lacking & SS_NEEDS_ROWS   ? "rows, and this problem's risks are exact"
                                       : NULL;
}

static void add_sampling_errors(growing_list *list)
{
    for (int i = 0, count = list->count; i < count; i++) {
        const ss_variable measure = list->items[i];
        if (measure.needs & SS_NEEDS_POPULATION)
            add(list,
                (ss_variable){measure.name, measure.long_name, SS_BOOKKEEPING, .is_signed = true,
                              .is_not_traced = measure.is_not_traced},
                (affixes){SAMPLING_PREFIX, "", ", a random draw of its sampling error"});
    }
}

static void add_traces(growing_list *list)
{
    for (int i = 0, count = list->count; i < count; i++) {
        ss_variable trace = list->items[i];
        const char *remark =
            trace.extent == SS_PER_REPLAY ? ", mean over replays along the run" : ", along the run";
        trace.traced = ss_arena_copy(list->arena, &trace, 1, sizeof trace);
        trace.extent = SS_PER_POINT;
        if (strcmp(trace.name, "iterations") == 0)
            trace.name = "iteration", trace.long_name = "updates t";
        if (!trace.is_not_traced)
            add(list, trace, (affixes){TRACE_PREFIX, "", remark});
    }
}

static void add_with_bracket(growing_list *list, ss_variable weak)
{
    for (int i = 0; i < SS_COUNT(bracket_affixes); i++, weak.index++)
        add(list, weak, bracket_affixes[i]);
}

static ss_variable as_recorded(ss_variable measure, ss_recording recording)
{
    if (recording.least_over_auxiliary && measure.needs & SS_NEEDS_SUP)
        measure.definition = "the least over the auxiliary variable";
    return measure;
}

void ss_mark_named(ss_variables variables, const char *names)
{
    for (int i = 0; i < variables.count; i++) {
        ss_variable *v = (ss_variable *)&variables.items[i];
        const bool is_bracket = v->extent == SS_PER_CELL && v->index % SS_COUNT(bracket_affixes);
        const int measure = ss_measure_behind(variables, i);
        v->is_named = is_bracket && i > 0
                          ? v[-1].is_named
                          : measure >= 0 && ss_is_line_of(names, variables.items[measure].name);
    }
}

ss_variables ss_variables_of(const ss_problem *problem, ss_recording recording, const char *names,
                             unsigned certifiable, ss_arena *arena)
{
    const ss_variables all = ss_measures_of(problem, arena);
    growing_list list = {.arena = arena}, weak = {.arena = arena};
    for (const ss_variable *v = all.items; v < all.items + all.count; v++) {
        bool chosen = names ? ss_is_line_of(names, v->name) : !(v->needs & ~certifiable);
        if ((chosen || v->kind == SS_BOOKKEEPING) && !ss_why_not_recorded(v, recording))
            add(v->extent == SS_PER_CELL ? &weak : &list, as_recorded(*v, recording), no_affixes);
    }
    if (recording.has_sampling_errors)
        add_sampling_errors(&list);
    if (recording.trace_points > 0)
        add_traces(&list);
    for (int i = 0; recording.keep_solutions && i < SS_COUNT(solutions); i++)
        add(&list, solutions[i], no_affixes);
    for (int i = 0; i < weak.count; i++)
        add_with_bracket(&list, weak.items[i]);
    ss_mark_named((ss_variables){list.items, list.count}, recording.named);
    return (ss_variables){list.items, list.count};
}

const char *ss_measure_names(ss_variables variables, ss_arena *arena)
{
    const char *names = "";
    for (const ss_variable *v = variables.items; v < variables.items + variables.count; v++) {
        bool is_bracket = v->extent == SS_PER_CELL && v->index % SS_COUNT(bracket_affixes) != 0;
        if (v->kind != SS_BOOKKEEPING && v->extent != SS_PER_POINT && !is_bracket)
            names = ss_joined(names, "\n", v->name, arena);
    }
    return names;
}

static bool take_meaning(ss_variable *variable, const ss_variable *row, const char *name)
{
    const size_t length = strlen(row->name);
    const int suffixes = row->extent == SS_PER_CELL ? SS_COUNT(bracket_affixes) : 1;
    for (int i = 0; i < suffixes && strncmp(name, row->name, length) == 0; i++) {
        if (strcmp(name + length, bracket_affixes[i].suffix) != 0)
            continue;
        *variable = (ss_variable){variable->name,
                                  variable->long_name,
                                  row->kind,
                                  row->needs,
                                  .extent = variable->extent,
                                  .is_signed = row->is_signed,
                                  .index = row->index + i,
                                  .traced = variable->extent == SS_PER_POINT ? row : NULL};
        return true;
    }
    return false;
}

void ss_describe_variable(ss_variable *variable)
{
    const ss_variables table = *SS_FOR_THIS_CPU(ss_measure_table);
    const bool is_trace = variable->extent == SS_PER_POINT &&
                          strncmp(variable->name, TRACE_PREFIX, strlen(TRACE_PREFIX)) == 0;
    const char *name = variable->name + (is_trace ? strlen(TRACE_PREFIX) : 0);
    variable->is_signed = variable->kind != SS_SCORE;
    if (ss_is_own(variable))
        return;
    for (int i = 0; i < table.count; i++)
        if (take_meaning(variable, &table.items[i], name))
            return;
}

int ss_find_variable(ss_variables variables, const char *name)
{
    for (int i = 0; i < variables.count; i++)
        if (strcmp(variables.items[i].name, name) == 0)
            return i;
    return -1;
}

int ss_find_bookkeeping(ss_variables variables, const char *name)
{
    const int position = ss_find_variable(variables, name);
    return position >= 0 && variables.items[position].kind == SS_BOOKKEEPING ? position : -1;
}

static const char *without(const char *prefix, const char *name)
{
    return strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : name;
}

int ss_measure_behind(ss_variables variables, int position)
{
    const ss_variable *v = &variables.items[position];
    if (v->kind != SS_BOOKKEEPING && v->extent != SS_PER_POINT)
        return position;
    const char *name = v->extent == SS_PER_POINT ? without(TRACE_PREFIX, v->name) : v->name;
    const int found = ss_find_variable(
        variables, v->kind == SS_BOOKKEEPING ? without(SAMPLING_PREFIX, name) : name);
    return found >= 0 && variables.items[found].kind != SS_BOOKKEEPING ? found : -1;
}

int ss_find_sampling_error(ss_variables variables, const ss_variable *measure)
{
    SS_SCRATCH(scratch);
    return ss_find_variable(variables,
                            ss_arena_printf(&scratch, "%s%s", SAMPLING_PREFIX, measure->name));
}

unsigned ss_needs_of(ss_variables variables)
{
    unsigned needs = 0;
    for (int i = 0; i < variables.count; i++)
        needs |= variables.items[i].needs;
    return needs;
}

bool ss_needs_block(const ss_cell *cell)
{
    return cell->instance.source.sampler && ss_needs_of(*cell->variables) & SS_NEEDS_POPULATION;
}

int ss_unit_variables(ss_variables variables)
{
    int count = variables.count;
    while (count > 0 && variables.items[count - 1].extent == SS_PER_CELL)
        count--;
    return count;
}

void ss_extent_lengths(const ss_cell *cell, int lengths[SS_PER_CELL])
{
    lengths[SS_PER_UNIT] = 1;
    lengths[SS_PER_REPLAY] = cell->recording.replays;
    lengths[SS_PER_X] = cell->instance.x_size;
    lengths[SS_PER_Y] = cell->instance.y_size;
    lengths[SS_PER_POINT] = cell->recording.trace_points;
}

double ss_least_value(const ss_variable *variable)
{
    return variable->is_signed ? -INFINITY : 0;
}

double ss_greatest_value(const ss_variable *variable)
{
    return variable->kind == SS_SCORE ? 1 : INFINITY;
}

bool ss_higher_is_better(const ss_variable *variable)
{
    return variable->kind == SS_SCORE;
}
