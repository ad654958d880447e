/* The keys that the core adds to those of a problem. */
#include "cell/keys.h"

static const char *const missing_words[] = {
    [SS_MISSING_REFUSE] = "refuse", [SS_MISSING_DROP] = "drop", [SS_MISSING_MEAN] = "mean", NULL};
static const char *const scale_words[] = {[SS_SCALE_UNIT] = "unit",
                                          [SS_SCALE_STANDARD] = "standard",
                                          [SS_SCALE_NONE] = "none",
                                          [SS_SCALE_AUTO] = "auto",
                                          NULL};
static const char *const switch_words[] = {"false", "true", NULL};

static const ss_key data_keys[] = {
    {"data", SS_KEY_PATH,
     .help = "a LIBSVM file, an ARFF file or a table; without it the rows are synthetic"},
    {0},
};

static const ss_key dim_keys[] = {
    {"dim", SS_KEY_COUNT, "20", SS_POSITIVE, "features of a synthetic row", .largest = SS_MAX_DIM},
    {0},
};

static const ss_key rows_keys[] = {
    {"rows", SS_KEY_COUNT, "4096", SS_POSITIVE,
     "synthetic rows; or `fresh`, for new draws in every sample",
     .words = (const char *const[]){"fresh", NULL}, .largest = SS_MAX_ROWS},
    {0},
};

static const ss_key file_keys[] = {
    {"ignore", SS_KEY_NAMES, .help = "columns to leave out"},
    {"missing", SS_KEY_CHOICE, "refuse", .help = "what to do about a missing cell",
     .words = missing_words},
    {0},
};

static const ss_key labelled_keys[] = {
    {"label", SS_KEY_TEXT, .help = "the column of the labels: its name, or its number from 1"},
    {"positive", SS_KEY_TEXT,
     .help = "the label that counts as +1, against all others; by default the larger of two"},
    {0},
};

static const ss_key raw_keys[] = {
    {"columns", SS_KEY_NAMES, .help = "the columns that make up z, in order; by default all"},
    {0},
};

static const ss_key intercept_keys[] = {
    {"intercept", SS_KEY_CHOICE,
     .help = "add a last feature of 1, after scaling; by default only under `scale: auto`",
     .words = switch_words},
    {0},
};

static const ss_key group_keys[] = {
    {"group", SS_KEY_TEXT, .help = "the column of the groups; by default they are the two classes"},
    {0},
};

void ss_problem_key_table(ss_key_table *table, const ss_problem *problem, const ss_value *values,
                          ss_arena *arena)
{
    ss_key_table_init(table, problem->keys, values, arena);
    int dim = ss_key_find(table->keys, "dim");
    if (dim >= 0 && table->keys[dim].largest == 0)
        table->keys[dim].largest = SS_MAX_DIM;
    if (problem->data == SS_EXACT_MEAN)
        return;
    ss_key_table_add(table, problem->populate ? NULL : data_keys);
    ss_key_table_add(table, problem->features ? NULL : dim_keys);
    ss_key_table_add(table, rows_keys);
    if (problem->populate)
        return;
    ss_key_table_add(table, file_keys);
    const bool labelled = problem->data == SS_LABELLED_ROWS;
    const ss_key scale_keys[] = {
        {"scale", SS_KEY_CHOICE, labelled ? "unit" : "none",
         .help =
             "rows to norm 1, columns to mean 0 and variance 1, neither, or what suits the rows",
         .words = scale_words},
        {0},
    };
    ss_key_table_add(table, labelled ? labelled_keys : raw_keys);
    ss_key_table_add(table, labelled || problem->auto_scale ? scale_keys : NULL);
    ss_key_table_add(table, problem->takes_intercept ? intercept_keys : NULL);
    ss_key_table_add(table, labelled && problem->takes_groups ? group_keys : NULL);
}

const ss_key *ss_problem_keys(const ss_problem *problem, ss_arena *arena)
{
    ss_key_table table;
    ss_problem_key_table(&table, problem, NULL, arena);
    return ss_key_table_keys(&table);
}
