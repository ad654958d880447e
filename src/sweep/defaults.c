/* Fits the keys of a problem or an entry with the defaults that hold in this sweep. */
#include "sweep/bound.h"

#include "cell/defaults.h"

#include <string.h>
#include <strings.h>

/* NULL if the sweep does not give the key, or if the problem has its own of that name. */
static const ss_node *core_node(const ss_binding *problem, const char *key)
{
    const bool is_own = ss_key_find(problem->problem->keys, key) >= 0;
    return is_own ? NULL : ss_node_find(&problem->map, key);
}

/* The share of the values of `scale` that are auto. */
static double share_of_auto(const ss_binding *problem)
{
    const ss_node *scale = core_node(problem, "scale");
    if (!scale)
        return problem->problem->auto_scale && core_node(problem, "data");
    const ss_node list = ss_node_as_list(scale);
    int count = 0;
    for (int i = 0; i < list.count; i++)
        count += strcasecmp(list.items[i].text, "auto") == 0;
    return count ? (double)count / list.count : 0;
}

/* Scales that are compared along an axis get the same defaults. */
static ss_occasion occasion_of(const ss_binding *problem)
{
    return !core_node(problem, "data")  ? SS_ALWAYS
           : share_of_auto(problem) > 0 ? SS_UNDER_AUTO_SCALE
                                        : SS_ON_A_FILE;
}

void ss_bind_defaults(ss_binding *binding, const ss_binding *problem, ss_arena *arena)
{
    const int count = ss_key_count(binding->keys);
    ss_key *keys = ss_arena_copy(arena, binding->keys, count + 1, sizeof *keys);
    bool *given = SS_NEW(arena, bool, count);
    for (int i = 0; i < count; i++)
        given[i] = ss_node_find(&binding->map, keys[i].name);
    const ss_circumstances sweep = {problem->problem, occasion_of(problem), given};
    if (binding->algorithm)
        ss_choose_algorithm_defaults(keys, binding->algorithm, ss_node_find(&binding->map, "name"),
                                     sweep);
    else
        ss_choose_problem_defaults(keys, sweep);
    binding->keys = keys;
}

void ss_drop_implied_intercept(const ss_binding *problem, ss_settings *settings)
{
    ss_setting *intercept = (ss_setting *)ss_settings_find(*settings, "intercept");
    if (!core_node(problem, "intercept") || !intercept || intercept->is_axis ||
        share_of_auto(problem) != (strcmp(intercept->values->text, "true") == 0))
        return;
    settings->count--;
    memmove(intercept, intercept + 1,
            (settings->items + settings->count - intercept) * sizeof *intercept);
}
