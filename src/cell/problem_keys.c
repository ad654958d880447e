/* The keys that the core adds to those of a problem. */
#include "cell/keys.h"

#include "data/levels.h"

static const char *const missing_words[] = {[SS_MISSING_REFUSE] = "refuse",
                                            [SS_MISSING_DROP] = "drop",
                                            [SS_MISSING_MEAN] = "mean",
                                            [SS_MISSING_LEVEL] = "level",
                                            NULL};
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
    {"replace", SS_KEY_CHOICE, "true", .help = "whether a sample may hold a row more than once",
     .words = switch_words},
    {0},
};

static const ss_key class_keys[] = {
    {"classes", SS_KEY_COUNT, "3", SS_POSITIVE, "of the synthetic rows", .largest = SS_MAX_LEVELS},
    {0},
};

static const ss_key file_keys[] = {
    {"test", SS_KEY_PATH, .help = "a second file to measure on, read as `data` is"},
    {"columns", SS_KEY_NAMES, .help = "the columns to use, in order; by default all but ids"},
    {"ignore", SS_KEY_NAMES, .help = "columns to leave out"},
    {"missing", SS_KEY_CHOICE, "refuse", .help = "what to do about a missing cell",
     .words = missing_words},
    {"spelling", SS_KEY_CHOICE,
     .help = "whether words that differ in letter case, outer blanks or a full stop are the same",
     .words = (const char *const[]){"loose", "exact", NULL}},
    {0},
};

static const ss_key labelled_keys[] = {
    {"label", SS_KEY_TEXT, .help = "the column of the labels: its name, or its number from 1"},
    {0},
};

static const ss_key sign_keys[] = {
    {"positive", SS_KEY_TEXT,
     .help =
         "the labels that count as +1, as in 7, `6 or 7` or 6..8; by default the larger of two"},
    {0},
};

static const ss_key intercept_keys[] = {
    {"intercept", SS_KEY_CHOICE,
     .help = "add a last feature of 1, after scaling; by default only under `scale: auto`",
     .words = switch_words},
    {0},
};

static const ss_key group_keys[] = {
    {"group", SS_KEY_TEXT, .help = "the column of the groups, or several, as in `site and class`"},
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
    const bool labelled = problem->data == SS_LABELLED_ROWS,
               signs = labelled && problem->labels == SS_SIGNS;
    ss_key_table_add(table, labelled && problem->labels == SS_CLASSES ? class_keys : NULL);
    if (problem->populate)
        return;
    ss_key_table_add(table, file_keys);
    const ss_key scale_keys[] = {
        {"scale", SS_KEY_CHOICE, signs ? "unit" : "none",
         .help =
             "rows to norm 1, columns to mean 0 and variance 1, neither, or what suits the rows",
         .words = scale_words},
        {0},
    };
    ss_key_table_add(table, labelled ? labelled_keys : NULL);
    ss_key_table_add(table, signs ? sign_keys : NULL);
    ss_key_table_add(table, labelled || problem->auto_scale ? scale_keys : NULL);
    ss_key_table_add(table, problem->takes_intercept ? intercept_keys : NULL);
    ss_key_table_add(table, labelled || problem->takes_groups ? group_keys : NULL);
}

const ss_key *ss_problem_keys(const ss_problem *problem, ss_arena *arena)
{
    ss_key_table table;
    ss_problem_key_table(&table, problem, NULL, arena);
    return ss_key_table_keys(&table);
}
