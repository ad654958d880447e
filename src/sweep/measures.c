/* The key `measures`: which ones a sweep records. */
#include "sweep/bound.h"

#include "measure/partial.h"
#include "sweep/settings.h"

bool ss_check_measures(ss_sweep *sweep, const ss_node *node, ss_error *error)
{
    if (!node)
        return true;
    ss_arena *arena = &sweep->arena;
    const ss_variables all = ss_measures_of(sweep->problem.problem, arena);
    const char **names = SS_NEW(arena, const char *, all.count + 1);
    for (int i = 0; i < all.count; i++)
        names[i] = all.items[i].name;
    const ss_node list = ss_node_as_list(node);
    ss_variable *named = SS_NEW(arena, ss_variable, list.count);
    for (int i = 0; i < list.count; i++) {
        const ss_node *item = &list.items[i];
        const int found = ss_read_name(item, item->text, names, "measure", error);
        if (found < 0)
            return false;
        named[i] = all.items[found];
        const char *why = ss_why_not_recorded(&named[i], sweep->grid.recording);
        if (why)
            return ss_node_refuse(item, error, "%s cannot be recorded, since %s", names[found],
                                  why);
    }
    sweep->grid.recording.measures = ss_measure_names((ss_variables){named, list.count}, arena);
    return true;
}

/* Of those that the sweep lists, the ones for which that makes a difference to the file. */
static const char *newly_named(const ss_sweep *sweep, ss_variables listed, ss_arena *arena)
{
    ss_variable *named = SS_NEW(arena, ss_variable, listed.count);
    int count = 0;
    for (const ss_variable *v = listed.items; v < listed.items + listed.count; v++)
        if (v->needs & SS_NEEDS_SOLVE || !ss_is_line_of(sweep->stored->measures, v->name))
            named[count++] = *v;
    const char *names = ss_measure_names((ss_variables){named, count}, arena);
    return *names ? names : NULL;
}

/* A file that has the default measures gains those that it had no room for, and those that have
 * been added to a typed problem. It does not gain a later release's, which could take a new run. */
static const char *new_defaults(const ss_sweep *sweep, ss_variables defaults, ss_arena *arena)
{
    const ss_recording *old = &sweep->stored->recording;
    ss_variable *gained = SS_NEW(arena, ss_variable, defaults.count);
    bool has_defaults = !old->named;
    int count = 0;
    for (const ss_variable *v = defaults.items; v < defaults.items + defaults.count; v++) {
        has_defaults |=
            ss_is_line_of(sweep->stored->measures, v->name) && !ss_is_line_of(old->named, v->name);
        const bool had_no_test =
            v->needs & SS_NEEDS_TEST && !ss_settings_find(sweep->stored->problem, "test");
        if (ss_why_not_recorded(v, *old) || had_no_test || (ss_is_own(v) && v->definition))
            gained[count++] = *v;
    }
    return has_defaults ? ss_measure_names((ss_variables){gained, count}, arena) : NULL;
}

/* Up to release 0.2.0 the primal measures left an auxiliary variable as it was stored. A file that
 * has them so goes on in that way. */
static void keep_stored_meaning(ss_sweep *sweep, ss_arena *arena)
{
    const ss_grid *stored = sweep->stored;
    const ss_variables all = ss_measures_of(sweep->problem.problem, arena);
    ss_recording *recording = &sweep->grid.recording;
    for (const ss_variable *v = all.items; v < all.items + all.count; v++)
        recording->ignores_auxiliary |=
            recording->least_over_auxiliary && v->needs & SS_NEEDS_SUP &&
            ss_is_line_of(stored->measures, v->name) && !ss_is_line_of(stored->defined, v->name);
    if (!recording->ignores_auxiliary)
        return;
    recording->least_over_auxiliary = false;
    sweep->inherited =
        ss_unite_lines(sweep->inherited,
                       "the primal measures of this file are at the stored auxiliary "
                       "variable; in a new file they are the least over it",
                       arena);
}

void ss_choose_variables(ss_sweep *sweep, unsigned certifiable)
{
    ss_arena *arena = &sweep->arena;
    ss_recording *recording = &sweep->grid.recording;
    const ss_problem *problem = sweep->problem.problem;
    const char *names = recording->measures;
    if (sweep->stored) {
        keep_stored_meaning(sweep, arena);
        const ss_variables asked = ss_variables_of(problem, *recording, names, certifiable, arena);
        recording->named = ss_unite_lines(sweep->stored->recording.named,
                                          names ? newly_named(sweep, asked, arena) : NULL, arena);
        names = ss_unite_lines(sweep->stored->measures ? sweep->stored->measures : "",
                               names ? names : new_defaults(sweep, asked, arena), arena);
    } else {
        recording->named = names;
    }
    sweep->variables = ss_variables_of(problem, *recording, names, certifiable, arena);
    sweep->grid.measures = ss_measure_names(sweep->variables, arena);
    recording->measures = recording->named ? sweep->grid.measures : NULL;
}

const ss_sweep *ss_sweep_recording(const ss_sweep *sweep, ss_recording recording, ss_arena *arena)
{
    ss_sweep *view = ss_arena_copy(arena, sweep, 1, sizeof *sweep);
    view->grid.recording = recording;
    view->grid.measures = recording.measures;
    view->variables =
        ss_variables_of(sweep->problem.problem, recording, recording.measures, 0, arena);
    return view;
}

const ss_sweep *ss_sweep_completing(const ss_sweep *sweep, const int *amounts, ss_arena *arena)
{
    return ss_sweep_recording(
        sweep, ss_recording_to_complete(sweep->grid.recording, sweep->variables, amounts, arena),
        arena);
}

const ss_sweep *ss_sweep_as_stored(const ss_sweep *sweep, ss_arena *arena)
{
    const ss_grid *stored = sweep->stored;
    if (!stored || ss_grid_recording_key(stored) == ss_grid_recording_key(&sweep->grid))
        return NULL;
    ss_recording recording = sweep->grid.recording;
    recording.replays = stored->recording.replays;
    recording.trace_points = stored->recording.trace_points;
    recording.trace_is_linear = stored->recording.trace_is_linear;
    recording.keep_solutions = stored->recording.keep_solutions;
    recording.named = stored->recording.named;
    recording.measures = stored->measures ? stored->measures : "";
    return ss_sweep_recording(sweep, recording, arena);
}
