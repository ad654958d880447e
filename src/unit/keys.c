#include "unit/keys.h"

#include <string.h>

static const char *const missing_words[] = {
    [SS_MISSING_REFUSE] = "refuse", [SS_MISSING_DROP] = "drop", [SS_MISSING_MEAN] = "mean", NULL};
static const char *const scale_words[] = {
    [SS_SCALE_UNIT] = "unit", [SS_SCALE_STANDARD] = "standard", [SS_SCALE_NONE] = "none", NULL};
static const char *const batch_words[] = {"full", NULL};
static const char *const sampling_words[] = {"replace", "shuffle", NULL};
static const char *const output_words[] = {
    [SS_OUTPUT_AVERAGE] = "average", [SS_OUTPUT_LAST] = "last", NULL};
static const char *const midpoint_words[] = {[SS_OUTPUT_AVERAGE] = "average",
                                             [SS_OUTPUT_LAST] = "last",
                                             [SS_OUTPUT_MIDPOINT] = "midpoint",
                                             NULL};

static const ss_key file_keys[] = {
    {"data", SS_KEY_PATH, .help = "a LIBSVM file or a table; without it the rows are synthetic"},
    {"dim", SS_KEY_COUNT, "20", SS_POSITIVE, "features of a synthetic row", .largest = SS_MAX_DIM},
    {"rows", SS_KEY_COUNT, "4096", SS_POSITIVE, "synthetic rows", .largest = SS_MAX_ROWS},
    {"ignore", SS_KEY_NAMES, .help = "columns to leave out"},
    {"missing", SS_KEY_CHOICE, "refuse", .help = "what to do about a missing cell",
     .words = missing_words},
    {0},
};

static const ss_key labelled_keys[] = {
    {"label", SS_KEY_TEXT, .help = "the column of the labels: its name, or its number from 1"},
    {"positive", SS_KEY_TEXT,
     .help = "the label that counts as +1, against all others; by default the larger of two"},
    {"scale", SS_KEY_CHOICE, "unit",
     .help = "rows to norm 1, columns to mean 0 and variance 1, or neither", .words = scale_words},
    {0},
};

static const ss_key raw_keys[] = {
    {"columns", SS_KEY_NAMES, .help = "the columns that make up z, in order; by default all"},
    {0},
};

static const ss_key regularization_keys[] = {
    {"regularization", SS_KEY_FORMULA, "0", SS_NOT_NEGATIVE,
     .help = "r: solve with r/2 (|x|^2 - |y|^2) added, and measure without"},
    {0},
};

/* An own key overrides the core's key of that name. */
static void append(ss_keyring *ring, const ss_key *keys)
{
    int count = ss_key_count(ring->keys);
    for (; keys && keys->name && count < SS_MOST_KEYS; keys++) {
        if (ss_key_find(ring->keys, keys->name) >= 0)
            continue;
        ring->keys[count++] = *keys;
        ring->keys[count] = (ss_key){0};
    }
}

static void start(ss_keyring *ring, const ss_key *own, const ss_value *values)
{
    ring->keys[0] = (ss_key){0};
    ring->values = values;
    append(ring, own);
    ring->own_count = ss_key_count(ring->keys);
}

void ss_problem_keyring(ss_keyring *ring, const ss_problem *problem, const ss_value *values)
{
    start(ring, problem->keys, values);
    int dim = ss_key_find(ring->keys, "dim");
    if (dim >= 0 && ring->keys[dim].largest == 0)
        ring->keys[dim].largest = SS_MAX_DIM;
    if (problem->data == SS_EXACT_MEAN)
        return;
    append(ring, file_keys);
    append(ring, problem->data == SS_LABELLED_ROWS ? labelled_keys : raw_keys);
}

static const char *or_else(const char *text, const char *fallback)
{
    return text ? text : fallback;
}

void ss_algorithm_keyring(ss_keyring *ring, const ss_algorithm *a, const ss_value *values)
{
    const ss_key iterative_keys[] = {
        {"step", SS_KEY_SCHEDULE, or_else(a->step, "1/(mu*t + beta^2/mu)"), SS_POSITIVE,
         .help = "the step size at update t"},
        {"step_y", SS_KEY_SCHEDULE, "step", SS_POSITIVE, .help = "the step size in y"},
        {"iterations", SS_KEY_FORMULA, or_else(a->iterations, "n^2"), SS_POSITIVE,
         .help = "the number of updates, T"},
        {"output", SS_KEY_CHOICE, or_else(a->output, "average"),
         .help = "the point that is measured",
         .words = a->has_midpoint ? midpoint_words : output_words},
        {"batch", SS_KEY_COUNT, or_else(a->batch, "full"), SS_POSITIVE, "samples for each gradient",
         .words = batch_words},
        {"sampling", SS_KEY_CHOICE, "replace",
         .help = "draw batches with replacement, or reshuffle on each pass",
         .words = sampling_words},
        {0},
    };
    start(ring, a->keys, values);
    append(ring, a->direct ? NULL : iterative_keys);
    append(ring, regularization_keys);
}

static const ss_key *copy_keys(const ss_keyring *ring, ss_arena *arena)
{
    return ss_arena_copy(arena, ring->keys, ss_key_count(ring->keys) + 1, sizeof(ss_key));
}

const ss_key *ss_problem_keys(const ss_problem *problem, ss_arena *arena)
{
    ss_keyring ring;
    ss_problem_keyring(&ring, problem, NULL);
    return copy_keys(&ring, arena);
}

const ss_key *ss_algorithm_keys(const ss_algorithm *algorithm, ss_arena *arena)
{
    ss_keyring ring;
    ss_algorithm_keyring(&ring, algorithm, NULL);
    return copy_keys(&ring, arena);
}

const ss_value *ss_keyring_value(const ss_keyring *ring, const char *name)
{
    static const ss_value absent;
    int position = ss_key_find(ring->keys, name);
    return position < 0 ? &absent : &ring->values[position];
}

bool ss_keyring_is_default(const ss_keyring *ring, const char *name)
{
    const char *text = ss_keyring_value(ring, name)->text;
    if (!text)
        return true;
    const char *fallback = ring->keys[ss_key_find(ring->keys, name)].fallback;
    return fallback && strcmp(text, fallback) == 0;
}

ss_params *ss_keyring_params(const ss_keyring *ring, size_t size, int n, ss_arena *arena,
                             const char **blamed, ss_error *error)
{
    char *params = ss_arena_alloc(arena, 1, size);
    const double symbols[SS_SYMBOLS] = {[SS_SYMBOL_N] = n};
    for (int i = 0; i < ring->own_count; i++) {
        const ss_key *key = &ring->keys[i];
        const ss_value *value = &ring->values[i];
        *blamed = key->name;
        if (!value->text) {
            ss_error_set(error, SS_BAD_INPUT, "%s has no default, so it needs a value", key->name);
            return NULL;
        }
        if (key->type != SS_KEY_REAL) {
            memcpy(params + key->offset, &(int){(int)value->number}, sizeof(int));
            continue;
        }
        double number = ss_formula_value(value->formula, symbols);
        if (!ss_key_accepts(key, number, error))
            return NULL;
        memcpy(params + key->offset, &number, sizeof number);
    }
    *blamed = NULL;
    return (ss_params *)params;
}
