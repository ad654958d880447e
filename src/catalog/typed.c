#include "catalog/typed.h"

#include "catalog/plugin.h"
#include "language/algorithm.h"

#include <dlfcn.h>

static void *compiled(const char *source, const char *symbol, ss_progress progress, ss_error *error)
{
    void *handle = ss_plugin_build(NULL, source, progress, error);
    return handle ? dlsym(handle, symbol) : NULL;
}

bool ss_load_typed(ss_text *text, bool is_problem, const char *const *given, ss_progress progress,
                   ss_typed *typed, ss_error *error)
{
    ss_translation made = {0};
    ss_typed_problem *problem = is_problem ? ss_translate_problem(text, given, &made) : NULL;
    ss_algorithm *algorithm = is_problem ? NULL : ss_translate_algorithm(text, given, &made);
    if (!problem && !algorithm)
        return ss_refuse(error, "%s", ss_mistake_under(text, is_problem ? "define" : "update"));
    *typed = (ss_typed){NULL, algorithm, problem, made.hash};
    if (problem) {
        const void *code = compiled(made.source, "ss_typed_code", progress, error);
        typed->problem = ss_typed_problem_with(problem, code);
        return code;
    }
    algorithm->stays_at_rest = algorithm->autonomous; /* It then has no `state`. */
    if (!algorithm->update)
        algorithm->update =
            (void (*)(ss_run *))compiled(made.source, "ss_typed_update", progress, error);
    return algorithm->update;
}
