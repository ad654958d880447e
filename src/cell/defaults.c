#include "cell/defaults.h"

#include <string.h>

static bool is_given(const ss_key *keys, const char *name, ss_circumstances sweep)
{
    const int position = name ? ss_key_find(keys, name) : -1;
    return position >= 0 && sweep.given[position];
}

/* Whether a word is among those of a list, which has spaces between them. */
static bool is_listed(const char *list, const char *word)
{
    for (size_t length; *(list += strspn(list, " ")); list += length) {
        length = strcspn(list, " ");
        if (length == strlen(word) && strncmp(list, word, length) == 0)
            return true;
    }
    return false;
}

/* clang-format off */
#define STEPS(algorithms, before, after)                                      \
    {algorithms, "step", .value = before "h_x" after},                        \
    {algorithms, "step_y", .value = before "h_y" after}

/* For a problem with SS_PILOT_STEPS. Where an average takes out the noise, the step falls slowly
 * once the run is longer than the pilot's. Otherwise it falls to 0. A method that needs a constant
 * step keeps a margin, since the pilot's may be near the longest that is stable. */
static const ss_default pilot_defaults[] = {
    STEPS("sgda mirror sgdmax", "", "/sqrt(1 + t/4000)"),
    STEPS("gda gdmax", "", "/sqrt(2 + t/2000)"),
    STEPS("agda adam", "", "*(1 - (t - 1)/T)"),
    STEPS("eg eag ogda", "", "/2"),
    STEPS("ppm", "20*", ""),
    {"sgda mirror agda adam", "iterations", .value = "20000 + 20*n"},
    {"sgdmax", "iterations", .value = "4000 + 2*n"},
    {"gda gdmax eg eag ogda", "iterations", .value = "3000"},
    {"ppm", "iterations", .value = "150"},
    {0},
};
/* clang-format on */

/* A key of the problem has no `names`. One of an algorithm has the two by which it may be listed.
 * False if no row is for it. */
static bool choose(const ss_default *table, const ss_key *keys, ss_key *key,
                   const char *const names[2], ss_circumstances sweep)
{
    for (const ss_default *row = table; row && row->key; row++) {
        const bool is_meant = names && row->algorithms ? is_listed(row->algorithms, names[0]) ||
                                                             is_listed(row->algorithms, names[1])
                                                       : !names && !row->algorithms;
        if (is_meant && strcmp(row->key, key->name) == 0 && row->when <= sweep.occasion &&
            (!row->with || is_given(keys, row->with, sweep))) {
            key->fallback = row->value;
            return true;
        }
    }
    return false;
}

void ss_choose_problem_defaults(ss_key *keys, ss_circumstances sweep)
{
    const int scale = ss_key_find(keys, "scale");
    if (sweep.problem->auto_scale && sweep.occasion >= SS_ON_A_FILE && scale >= 0)
        keys[scale].fallback = "auto";
    const int rows = ss_key_find(keys, "rows");
    if (sweep.problem->sample && !sweep.problem->populate && sweep.occasion == SS_ALWAYS &&
        rows >= ss_key_count(sweep.problem->keys))
        keys[rows].fallback = "fresh";
    for (ss_key *key = keys; key->name; key++)
        choose(sweep.problem->defaults, keys, key, NULL, sweep);
}

static bool has_own_default(const ss_algorithm *algorithm, const char *key)
{
    const struct {
        const char *key, *own;
    } declared[] = {{"step", algorithm->step},
                    {"step_y", algorithm->step},
                    {"iterations", algorithm->iterations},
                    {"batch", algorithm->batch},
                    {"output", algorithm->output}};
    if (ss_key_find(algorithm->keys, key) >= 0)
        return true;
    for (int i = 0; i < SS_COUNT(declared); i++)
        if (strcmp(key, declared[i].key) == 0)
            return declared[i].own != NULL;
    return false;
}

static bool takes_pilot_steps(ss_circumstances sweep)
{
    const ss_default_steps steps = sweep.problem->default_steps;
    return steps == SS_PILOT_STEPS ||
           (steps == SS_PILOT_STEPS_UNDER_AUTO_SCALE && sweep.occasion == SS_UNDER_AUTO_SCALE);
}

/* The built-in algorithm whose pilot defaults suit a plug-in. */
static const char *nearest_builtin(const ss_algorithm *algorithm)
{
    if (algorithm->implicit)
        return "ppm";
    if (!algorithm->batch || strcmp(algorithm->batch, "full") == 0)
        return "gda";
    return algorithm->output && strcmp(algorithm->output, "last") == 0 ? "agda" : "sgda";
}

void ss_choose_algorithm_defaults(ss_key *keys, const ss_algorithm *algorithm, bool is_builtin,
                                  ss_circumstances sweep)
{
    for (ss_key *key = keys; key->name; key++) {
        if (is_given(keys, key->fallback, sweep)) /* as step_y follows a step that is given */
            continue;
        const bool is_open = !has_own_default(algorithm, key->name);
        const char *const names[] = {is_builtin ? algorithm->name : "", is_open ? "*" : ""};
        const char *const kin[] = {*names,
                                   is_open && !is_builtin ? nearest_builtin(algorithm) : ""};
        if (!choose(sweep.problem->defaults, keys, key, names, sweep) && takes_pilot_steps(sweep))
            choose(pilot_defaults, keys, key, kin, sweep);
    }
    const int own = ss_key_count(algorithm->keys), iterations = ss_key_find(keys, "iterations");
    if (iterations >= own && ss_key_find(keys, "epochs") >= own && is_given(keys, "epochs", sweep))
        keys[iterations].fallback = NULL;
}
