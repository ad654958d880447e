/* Any text is refused with a place, or becomes C that holds none of its names. A problem that is
 * not refused can be set up. */
#include "fuzz.h"

#include "base/cpu.h"
#include "language/algorithm.h"

static const char *const given[] = {"zebra", NULL};

static void set_up(const ss_problem *problem, ss_arena *arena)
{
    static const double values[] = {0.5, 0, 1, 0, 0, 2, 1, 1};
    static const int32_t group[] = {0, 1};
    const ss_rows rows = {2,           2, 4, values, .largest_norm = 2, .groups = 2, .group = group,
                          .classes = 2};
    char *params = ss_arena_alloc(arena, 1, problem->params_size);
    for (const ss_key *key = problem->keys; key->name; key++) {
        if (key->type == SS_KEY_COUNT)
            memcpy(params + key->offset, &(int){3}, sizeof(int));
        else
            memcpy(params + key->offset, &(double){3}, sizeof(double));
    }
    if (!problem->prepare(problem, (ss_params *)params) && !problem->sample)
        problem->setup((ss_params *)params, &(ss_shape){10, 2, .rows = &rows});
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    ss_error error;
    assert(ss_cpu_choose(&error));
    for (int is_update = 0; is_update <= 1; is_update++) {
        SS_SCRATCH(arena);
        ss_text text = {as_text(bytes, size, &arena), .arena = &arena};
        ss_translation made = {0};
        ss_typed_problem *problem = is_update ? NULL : ss_translate_problem(&text, given, &made);
        if (problem || (is_update && ss_translate_algorithm(&text, given, &made)))
            assert(!text.mistake && !strstr(made.source, "zebra") &&
                   !strstr(made.source, "(null)"));
        else
            assert(strchr(ss_show_mistake(&text), '^'));
        if (problem) {
            set_up(ss_typed_problem_with(problem, NULL), &arena);
            ss_typed_problem_free(problem);
        }
    }
    return 0;
}
