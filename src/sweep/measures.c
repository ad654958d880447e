#include "sweep/measures.h"

#include "sweep/settings.h"

#include <string.h>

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

bool ss_choose_variables(ss_sweep *sweep, unsigned certifiable, ss_error *error)
{
    ss_arena *arena = &sweep->arena;
    ss_recording *recording = &sweep->grid.recording;
    sweep->variables = ss_variables_of(sweep->problem.problem, *recording, recording->measures,
                                       certifiable, arena);
    if (!sweep->stored)
        return true;
    const char *names = sweep->stored->measures;
    const bool are_named = sweep->stored->recording.measures;
    const ss_variables kept = ss_variables_of(sweep->problem.problem, *recording, names, 0, arena);
    for (int i = 0; recording->measures && i < sweep->variables.count; i++)
        if (ss_find_variable(kept, sweep->variables.items[i].name) < 0)
            return ss_refuse(
                error,
                "the result file was started without the measure %s, and keeps the measures that "
                "it has; take that out of `measures`, or give -o another name",
                sweep->variables.items[i].name);
    sweep->variables = kept;
    recording->measures = are_named ? ss_measure_names(kept, arena) : NULL;
    return true;
}
