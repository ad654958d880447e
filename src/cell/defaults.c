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

/* A key of the problem has no `names`. One of an algorithm has the two by which it may be listed.
 */
static void choose(const ss_key *keys, ss_key *key, const char *const names[2],
                   ss_circumstances sweep)
{
    for (const ss_default *row = sweep.problem->defaults; row && row->key; row++) {
        const bool is_meant = names && row->algorithms ? is_listed(row->algorithms, names[0]) ||
                                                             is_listed(row->algorithms, names[1])
                                                       : !names && !row->algorithms;
        if (is_meant && strcmp(row->key, key->name) == 0 && row->when <= sweep.occasion &&
            (!row->with || is_given(keys, row->with, sweep))) {
            key->fallback = row->value;
            return;
        }
    }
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
        choose(keys, key, NULL, sweep);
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

void ss_choose_algorithm_defaults(ss_key *keys, const ss_algorithm *algorithm, bool is_builtin,
                                  ss_circumstances sweep)
{
    for (ss_key *key = keys; key->name; key++) {
        const char *const names[] = {is_builtin ? algorithm->name : "",
                                     has_own_default(algorithm, key->name) ? "" : "*"};
        if (!is_given(keys, key->fallback, sweep)) /* as step_y follows a step that is given */
            choose(keys, key, names, sweep);
    }
}
