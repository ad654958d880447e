#include "cli/options/study.h"

#include "cli/report/escape.h"

#include <float.h>
#include <math.h>
#include <string.h>

const ss_option ss_result_options[] = {
    {.name = "where",
     .value = "KEY=VALUE",
     .help = "only this part: algorithm=gda, mu=0.1, n=10..100; repeatable"},
    {0},
};

bool ss_result_select(const ss_arguments *arguments, ss_selection *selection, ss_arena *arena,
                      ss_error *error)
{
    return ss_selection_open(arguments->operands[0], ss_option_texts(arguments, "where", arena),
                             selection, arena, error);
}

/* A figure, or a table sent to a file, would otherwise pass for the whole experiment. */
static void warn_of_lost_units(ss_unit_counts units)
{
    int lost = units.diverged + units.unfinished;
    fflush(stdout);
    if (lost > 0)
        fprintf(stderr,
                "saddlesweep: this covers %d of %d units: %d diverged, %d pending or failed\n",
                units.done, units.done + lost, units.diverged, units.unfinished);
}

static void warn_of_missing_weak(const ss_study *study)
{
    int stale = 0;
    for (int cell = 0; cell < ss_grid_cells(study->grid); cell++)
        stale += study->chosen[cell] && study->result->weak_is_stale[cell];
    if (study->seed_count < study->grid->seed_count)
        fputs("saddlesweep: weak measures are missing, since --where leaves out seeds\n", stderr);
    else if (stale > 0)
        fprintf(stderr,
                "saddlesweep: weak measures are missing in %d of the cells; `run` fills them in\n",
                stale);
}

bool ss_study_run(const ss_command *command, const ss_arguments *arguments, ss_arena *arena,
                  ss_error *error)
{
    ss_selection selection;
    if (!ss_result_select(arguments, &selection, arena, error))
        return false;
    ss_study study = ss_study_of(&selection, arena, error);
    bool any_chosen = memchr(study.chosen, true, ss_grid_cells(study.grid));
    bool worked = any_chosen ? command->study(&study, arguments, error)
                             : ss_refuse(error, "every unit that --where keeps is marked skipped");
    worked = worked && !study.failed;
    if (worked)
        warn_of_lost_units(study.counts);
    if (worked && study.has_read_weak)
        warn_of_missing_weak(&study);
    ss_result_close(selection.result);
    return worked;
}

const ss_option ss_query_options[] = {
    {.name = "measure", .value = "NAME", .help = "such as plain_error; may be repeated"},
    {.name = "statistic",
     .value = "NAME",
     .help = "mean, signed, median, max or any qNN; repeatable"},
    {.name = "against",
     .value = "KEY",
     .help = "in place of n: a swept number; t, epochs or gradients for the trace"},
    {.name = "tune", .value = "KEY", .help = "take its best value, such as step; may be repeated"},
    {.name = "by", .value = "MEASURE", .help = "that decides what is best (excess_primal_risk)"},
    {0},
};

bool ss_option_queries(const ss_arguments *arguments, const ss_series_list *list, ss_query_use use,
                       ss_queries *queries, ss_error *error)
{
    const char **measures = ss_option_texts(arguments, "measure", list->study->arena);
    const char **statistics = ss_option_texts(arguments, "statistic", list->study->arena);
    use.statistics = *statistics ? statistics : use.statistics;
    use.is_tuned = *list->tuning.keys;
    use.is_traced = list->is_traced;
    return ss_queries_of(list->study, measures, use, queries, error);
}

const ss_option ss_fit_options[] = {
    {.name = "min-n", .value = "N", .help = "fit from here on, and not where a test says"},
    {.name = "max-n", .value = "N", .help = "fit up to here"},
    {.name = "log-power", .value = "A", .help = "take out a fixed factor (log n)^A"},
    {0},
};

static bool is_an_axis(const ss_grid *grid, const char *key)
{
    const ss_setting *setting = ss_settings_find(grid->problem, key);
    return setting && setting->is_axis;
}

static bool read_tuning(const ss_arguments *arguments, const ss_study *study, ss_tuning *tuning,
                        ss_error *error)
{
    const char **keys = ss_option_texts(arguments, "tune", study->arena);
    const char *by = ss_option_text(arguments, "by");
    tuning->keys = keys;
    if (!*keys)
        return !by || ss_refuse(error, "--by goes with --tune KEY");
    for (int i = 0; keys[i]; i++)
        if (ss_value_count(study->labels, keys[i] = ss_bare_key(keys[i])) < 2)
            return ss_refuse(error,
                             "--tune needs a key that takes several values in the file's sweep, "
                             "and '%s' does not",
                             keys[i]);
    for (int i = 0; keys[i] && !by; i++)
        if (is_an_axis(study->grid, keys[i]))
            return ss_refuse(error,
                             "--tune needs --by MEASURE here: %s changes the problem, so name a "
                             "measure that means the same at each value, such as unseen_accuracy",
                             keys[i]);
    if (study->seed_count < 2)
        return ss_refuse(error,
                         "--tune needs two seeds or more, to choose on some and report others");
    tuning->by = ss_measure_named(study, by ? by : "excess_primal_risk",
                                  (ss_query_use){.is_tuned = true}, error);
    if (!tuning->by)
        ss_error_prefix(error, by ? "--by: " : "--tune needs --by MEASURE here: ");
    return tuning->by;
}

bool ss_option_series(const ss_arguments *arguments, ss_series_list *list, ss_error *error)
{
    const char *key = list->for_columns ? list->key : ss_option_text(arguments, "against");
    list->key = key ? ss_bare_key(key) : "n";
    list->range = (ss_interval){-DBL_MAX, DBL_MAX};
    list->has_min = ss_option_text(arguments, "min-n");
    if (!ss_option_real(arguments, "min-n", 0, DBL_MAX, &list->range.low, error) ||
        !ss_option_real(arguments, "max-n", fmax(list->range.low, 0), DBL_MAX, &list->range.high,
                        error) ||
        !ss_option_real(arguments, "log-power", -100, 100, &list->log_power, error) ||
        !read_tuning(arguments, list->study, &list->tuning, error) || !ss_series_find(list, error))
        return false;
    if (list->left_out)
        fprintf(stderr,
                "saddlesweep: an algorithm that has no value of that key is left out, such as %s\n",
                ss_printable(list->left_out, list->study->arena));
    return true;
}
