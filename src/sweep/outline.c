#include "sweep/outline.h"

#include "base/numbers.h"

#include <stdlib.h>
#include <strings.h>

enum { MAX_REPLAYS = 10000, MAX_TRACE_POINTS = 100000 };
enum { PROBLEM, ALGORITHMS, N, SEEDS, REPLAYS, TRACE, KEEP_SOLUTIONS, MEASURES, SHORTCUTS };

static const char *const switches[] = {"false", "true", "no", "yes", "off", "on", "0", "1", NULL};

const ss_key ss_sweep_keys[] = {
    [PROBLEM] = {"problem", SS_KEY_TEXT, .help = "a problem's name, or a map of its name and keys"},
    [ALGORITHMS] = {"algorithms", SS_KEY_TEXT,
                    .help = "a list of names, or of maps of name and keys"},
    [N] = {"n", SS_KEY_COUNT, .sign = SS_POSITIVE, .largest = SS_MAX_N,
           .help = "sample sizes: a number, a list, or {from, to, points}"},
    [SEEDS] = {"seeds", SS_KEY_COUNT, .sign = SS_POSITIVE, .largest = SS_MAX_SEEDS,
               .help = "how many, counted from 0; or a list, or {from, to}"},
    [REPLAYS] = {"replays", SS_KEY_COUNT, "7", SS_NOT_NEGATIVE, .largest = MAX_REPLAYS,
                 .help = "neighbouring samples of each unit, which measure stability"},
    [TRACE] = {"trace", SS_KEY_COUNT, "0", SS_NOT_NEGATIVE, .largest = MAX_TRACE_POINTS,
               .help = "also measure at this many log-spaced t; or {points, spacing: linear}"},
    [KEEP_SOLUTIONS] = {"keep_solutions", SS_KEY_CHOICE, "true", .words = switches,
                        .help = "false leaves out x and y, and with them the weak measures"},
    [MEASURES] = {"measures", SS_KEY_NAMES,
                  .help =
                      "what to record; by default all that can be certified, but worst_stability"},
    [SHORTCUTS] =
        {"shortcuts", SS_KEY_CHOICE, "true", .words = switches,
         .help = "false takes none, to compare; or switch single ones off, as in {leaps: false}"},
    {0},
};

const ss_key ss_problem_identity_keys[] = {
    {"name", SS_KEY_TEXT, .help = "a built-in problem"},
    {"plugin", SS_KEY_PATH, .help = "a C file with your own problem, in place of name"},
    {"define", SS_KEY_TEXT,
     .help = "your own problem as a formula, in place of name (docs/language.md)"},
    {0},
};

const ss_key ss_entry_keys[] = {
    {"name", SS_KEY_TEXT, .help = "a built-in algorithm"},
    {"plugin", SS_KEY_PATH, .help = "a C file with your own algorithm, in place of name"},
    {"update", SS_KEY_TEXT,
     .help = "your own algorithm as a formula, in place of name (docs/language.md)"},
    {"label", SS_KEY_TEXT, .help = "what the results call it; by default its name"},
    {"min_n", SS_KEY_COUNT, "1", SS_NOT_NEGATIVE, .largest = SS_MAX_N,
     .help = "smaller n are skipped"},
    {"max_n", SS_KEY_COUNT, "1e9", SS_POSITIVE, .largest = SS_MAX_N,
     .help = "larger n are skipped"},
    {0},
};

/* `update`, and the keys after `keep_solutions`, came later than plug-ins that may have their
 * names. */
bool ss_is_reserved_key(const char *name)
{
    const int position = ss_key_find(ss_sweep_keys, name);
    return (position >= 0 && position <= KEEP_SOLUTIONS) ||
           (ss_key_find(ss_entry_keys, name) >= 0 && strcasecmp(name, "update") != 0);
}

static bool read_n(const ss_node *node, ss_grid *grid, ss_arena *arena, ss_error *error)
{
    ss_setting setting;
    if (!ss_read_setting(node, &ss_sweep_keys[N], &setting, arena, error))
        return false;
    if (!ss_setting_is_numeric(&setting))
        return ss_node_refuse(node, error, "n must be a number, a list of them or a range");
    int32_t *n = SS_NEW(arena, int32_t, setting.count);
    for (int i = 0; i < setting.count; i++)
        n[i] = (int32_t)setting.values[i].number;
    qsort(n, setting.count, sizeof *n, ss_ascending);
    grid->n = n;
    grid->n_count = setting.count;
    return true;
}

/* Consecutive seeds. It starts with an int32_t, by which ss_ascending sorts it. */
typedef struct {
    int32_t first, last;
} span;

static bool read_span(const ss_node *node, bool in_list, span *seeds, ss_error *error)
{
    static const ss_key seed = {"a seed", SS_KEY_COUNT, .sign = SS_NOT_NEGATIVE};
    static const ss_key ends[] = {
        {"from", SS_KEY_COUNT, .sign = SS_NOT_NEGATIVE, .help = "the first seed"},
        {"to", SS_KEY_COUNT, .sign = SS_NOT_NEGATIVE, .help = "the last seed"},
        {0},
    };
    if (node->kind != SS_NODE_MAP) {
        double value;
        if (!ss_read_constant(node, in_list ? &seed : &ss_sweep_keys[SEEDS], &value, error))
            return false;
        const int32_t number = (int32_t)value;
        *seeds = in_list ? (span){number, number} : (span){0, number - 1};
        return true;
    }
    double end[2];
    if (!ss_read_numbers(node, ends, end, error))
        return false;
    *seeds = (span){(int32_t)end[0], (int32_t)end[1]};
    return seeds->first <= seeds->last ||
           ss_node_refuse(node, error, "the seeds end before they start");
}

static bool read_seeds(const ss_node *node, ss_grid *grid, ss_arena *arena, ss_error *error)
{
    const ss_node list = ss_node_as_list(node);
    span *spans = SS_NEW(arena, span, list.count);
    int64_t count = 0;
    for (int i = 0; i < list.count; i++) {
        if (!read_span(&list.items[i], node->kind == SS_NODE_LIST, &spans[i], error))
            return false;
        count += (int64_t)spans[i].last - spans[i].first + 1;
    }
    if (count < 1 || count > SS_MAX_SEEDS)
        return ss_node_refuse(node, error, "there must be from 1 to %d seeds", SS_MAX_SEEDS);
    qsort(spans, list.count, sizeof *spans, ss_ascending);
    int32_t *seeds = SS_NEW(arena, int32_t, count);
    grid->seeds = seeds;
    grid->seed_count = (int)count;
    for (int i = 0; i < list.count; i++) {
        if (i > 0 && spans[i].first <= spans[i - 1].last)
            return ss_node_refuse(node, error, "seeds has the value %d twice", spans[i].first);
        for (int64_t seed = spans[i].first; seed <= spans[i].last; seed++)
            *seeds++ = (int32_t)seed;
    }
    return true;
}

static bool read_shortcuts(const ss_node *root, ss_shortcuts *allowed, ss_error *error)
{
    const ss_key *of_all = &ss_sweep_keys[SHORTCUTS];
    const ss_node *node = ss_node_find(root, of_all->name);
    const bool is_map = node && node->kind == SS_NODE_MAP;
    ss_key keys[SS_SHORTCUTS + 1] = {{0}};
    *allowed = 0;
    for (ss_shortcut s = 0; s < SS_SHORTCUTS; s++) {
        double is_on;
        keys[s] = *of_all;
        keys[s].name = is_map ? ss_shortcut_names[s] : of_all->name;
        if (!ss_read_number(is_map ? node : root, &keys[s], &is_on, error))
            return false;
        *allowed |= (unsigned)is_on % 2 << s;
    }
    return !is_map || ss_read_known_keys(node, keys, NULL, error);
}

static bool read_recording(const ss_node *root, ss_recording *recording, ss_error *error)
{
    enum { POINTS, IS_LINEAR };
    static const char *const spacings[] = {"log", "linear", NULL};
    static const ss_key trace_keys[] = {
        {"points", SS_KEY_COUNT, .sign = SS_NOT_NEGATIVE, .largest = MAX_TRACE_POINTS,
         .help = "at how many t to measure"},
        {"spacing", SS_KEY_CHOICE, "log", .words = spacings},
        {0},
    };
    const ss_node *node = ss_node_find(root, "trace");
    double replays, keep, trace[2] = {0};
    const bool read_trace =
        node && node->kind == SS_NODE_MAP
            ? ss_read_numbers(node, trace_keys, trace, error)
            : ss_read_number(root, &ss_sweep_keys[TRACE], &trace[POINTS], error);
    if (!read_trace || !ss_read_number(root, &ss_sweep_keys[REPLAYS], &replays, error) ||
        !ss_read_number(root, &ss_sweep_keys[KEEP_SOLUTIONS], &keep, error))
        return false;
    *recording = (ss_recording){.replays = (int)replays,
                                .trace_points = (int)trace[POINTS],
                                .trace_is_linear = trace[POINTS] > 0 && trace[IS_LINEAR] > 0,
                                .keep_solutions = (int)keep % 2};
    return read_shortcuts(root, &recording->shortcuts, error);
}

static bool read_measures(const ss_node *node, ss_recording *recording, ss_arena *arena,
                          ss_error *error)
{
    ss_setting setting;
    if (!node || ss_node_as_list(node).count == 0) {
        recording->measures = recording->named = node ? "" : NULL;
        return true;
    }
    if (!ss_read_setting(node, &ss_sweep_keys[MEASURES], &setting, arena, error))
        return false;
    recording->measures = recording->named = setting.values->text;
    return true;
}

bool ss_read_outline(const ss_node *root, ss_grid *grid, ss_arena *arena, ss_error *error)
{
    if (root->kind != SS_NODE_MAP)
        return ss_node_refuse(root, error, "a sweep is a map of problem, n, seeds and algorithms");
    if (!ss_read_known_keys(root, ss_sweep_keys, NULL, error))
        return false;
    for (const ss_key *key = ss_sweep_keys; key <= &ss_sweep_keys[SEEDS]; key++)
        if (!ss_read_required(root, key, error))
            return false;
    return read_n(ss_node_find(root, "n"), grid, arena, error) &&
           read_seeds(ss_node_find(root, "seeds"), grid, arena, error) &&
           read_recording(root, &grid->recording, error) &&
           read_measures(ss_node_find(root, "measures"), &grid->recording, arena, error);
}

bool ss_read_n_limits(const ss_node *map, ss_entry *entry, ss_error *error)
{
    double low, high;
    if (!ss_read_number(map, &ss_entry_keys[ss_key_find(ss_entry_keys, "min_n")], &low, error) ||
        !ss_read_number(map, &ss_entry_keys[ss_key_find(ss_entry_keys, "max_n")], &high, error))
        return false;
    entry->min_n = (int)low;
    entry->max_n = (int)high;
    return low <= high || ss_node_refuse(ss_node_find(map, "min_n"), error, "min_n is above max_n");
}
