/* The keys that the core adds to those of an algorithm. */
#include "cell/keys.h"

static const char *const batch_words[] = {"full", NULL};
static const char *const sampling_words[] = {"replace", "shuffle", NULL};
static const char *const output_words[] = {
    [SS_OUTPUT_AVERAGE] = "average", [SS_OUTPUT_LAST] = "last", NULL};
static const char *const midpoint_words[] = {[SS_OUTPUT_AVERAGE] = "average",
                                             [SS_OUTPUT_LAST] = "last",
                                             [SS_OUTPUT_MIDPOINT] = "midpoint",
                                             NULL};

static const ss_key regularization_keys[] = {
    {"regularization", SS_KEY_FORMULA, "0", SS_NOT_NEGATIVE,
     .help = "r: solve with r/2 (|x|^2 - |y|^2) added, and measure without"},
    {0},
};

/* These have no defaults, which would become part of every entry's identity in a result file. */
static const ss_key privacy_keys[] = {
    {"clip", SS_KEY_SCHEDULE, NULL, SS_POSITIVE,
     .help = "the norm to which each row's gradient is cut, in x and in y apart",
     .offset = offsetof(ss_scheduled, clip)},
    {"sigma", SS_KEY_SCHEDULE, NULL, SS_NOT_NEGATIVE,
     .help = "the deviation of the normal noise added to each coordinate of each gradient",
     .offset = offsetof(ss_scheduled, sigma)},
    {0},
};

static const ss_key agent_keys[] = {
    {"agents", SS_KEY_COUNT, "1", SS_POSITIVE,
     "that share the rows, and each run the algorithm on their own", .largest = SS_MOST_AGENTS},
    {"local_steps", SS_KEY_COUNT, "1", SS_POSITIVE,
     .help = "updates from one mixing of the agents' iterates to the next"},
    {"topology", SS_KEY_CHOICE, "full", .help = "mix each with all, or with its two neighbours",
     .words = (const char *const[]){[SS_FULL_MESH] = "full", [SS_RING] = "ring", NULL}},
    {0},
};

static const ss_key extrapolation_keys[] = {
    {"midpoint_step", SS_KEY_SCHEDULE, NULL, SS_POSITIVE,
     .help = "the step size to the midpoint; by default step and step_y",
     .offset = offsetof(ss_scheduled, midpoint_step)},
    {"same_batch", SS_KEY_CHOICE, .help = "whether one batch serves both gradients; by default not",
     .words = (const char *const[]){"false", "true", NULL}},
    {0},
};

static const char *or_else(const char *text, const char *fallback)
{
    return text ? text : fallback;
}

void ss_algorithm_key_table(ss_key_table *table, const ss_algorithm *a, const ss_value *values,
                            ss_arena *arena)
{
    const ss_key iterative_keys[] = {
        {"step", SS_KEY_SCHEDULE, or_else(a->step, "1/(mu*t + beta^2/mu)"), SS_POSITIVE,
         .help = "the step size at update t"},
        {"step_y", SS_KEY_SCHEDULE, "step", SS_POSITIVE, .help = "the step size in y"},
        {"iterations", SS_KEY_FORMULA, or_else(a->iterations, "n^2"), SS_POSITIVE,
         .help = "the number of updates, T"},
        {"epochs", SS_KEY_FORMULA, NULL, SS_POSITIVE,
         .help = "in place of iterations: T is epochs n/batch, rounded up"},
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
    ss_key_table_init(table, a->keys, values, arena);
    ss_key_table_add(table, a->direct ? NULL : iterative_keys);
    ss_key_table_add(table, regularization_keys);
    ss_key_table_add(table, ss_has_inner_solve(a) ? NULL : privacy_keys);
    ss_key_table_add(table, a->extrapolates ? extrapolation_keys : NULL);
    ss_key_table_add(table, a->direct ? NULL : agent_keys);
}

const ss_key *ss_algorithm_keys(const ss_algorithm *algorithm, ss_arena *arena)
{
    ss_key_table table;
    ss_algorithm_key_table(&table, algorithm, NULL, arena);
    return ss_key_table_keys(&table);
}
