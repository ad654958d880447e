#include "cli/study_choices.h"

#include <string.h>
#include <strings.h>

const ss_option ss_choice_options[] = {
    {.name = "measure", .value = "NAME", .help = "such as plain_error; may be repeated"},
    {.name = "statistic", .value = "NAME", .help = "mean, q95, signed or max; may be repeated"},
    {0},
};

bool ss_name_is_among(const char *name, const char *const *names)
{
    while (*names && strcmp(name, *names) != 0)
        names++;
    return *names != NULL;
}

static bool is_measure(const ss_result *result, const ss_variable *variable)
{
    const char *ending = strrchr(variable->name, '_');
    if (variable->extent == SS_PER_CELL)
        return !ending || !ss_name_is_among(ending, (const char *[]){"_low", "_high", NULL});
    return variable->extent == SS_PER_UNIT ||
           (variable->extent == SS_PER_REPLAY && result->lengths[SS_PER_REPLAY] > 0);
}

static ss_words measures_of(const ss_study *study, const char *const *wanted)
{
    static const char *const bookkeeping[] = {
        "iterations", "gradients",     "seconds",         "projected_share",
        "tolerance",  "second_moment", "saddle_variance", "primal_second_moment",
        NULL};
    ss_variables all = study->result->variables;
    const char **names = SS_NEW(study->arena, const char *, all.count);
    int count = 0;
    for (const ss_variable *v = all.items; v < all.items + all.count; v++)
        if (is_measure(study->result, v) &&
            (wanted ? ss_name_is_among(v->name, wanted) : !ss_name_is_among(v->name, bookkeeping)))
            names[count++] = v->name;
    return (ss_words){names, count};
}

static bool refuse_measure(const ss_study *study, const char *name, ss_error *error)
{
    ss_words known = measures_of(study, NULL);
    const char *list = "";
    for (int i = 0; i < known.count; i++)
        list = ss_arena_printf(study->arena, "%s%s%s", list, i ? ", " : "", known.items[i]);
    return ss_refuse(error, "this file has no measure '%s'; it has %s", name, list);
}

static bool statistics_of(const ss_study *study, const char *const *defaults,
                          bool wanted[SS_STATISTICS], ss_error *error)
{
    ss_words given = ss_option_texts(study->arguments, "statistic", study->arena);
    for (int s = 0; s < SS_STATISTICS; s++)
        wanted[s] = given.count == 0 && ss_name_is_among(ss_statistic_names[s], defaults);
    for (int i = 0; i < given.count; i++) {
        int s = 0;
        while (s < SS_STATISTICS && strcasecmp(given.items[i], ss_statistic_names[s]) != 0)
            s++;
        if (s == SS_STATISTICS)
            return ss_refuse(error, "--statistic takes mean, q95, signed or max, not '%s'",
                             given.items[i]);
        wanted[s] = true;
    }
    return true;
}

static bool asks(const bool wanted[SS_STATISTICS], const ss_variable *measure, ss_statistic s)
{
    if (measure->extent != SS_PER_CELL)
        return wanted[s];
    return s == (wanted[SS_MEAN] ? SS_MEAN : SS_SIGNED) && wanted[s];
}

bool ss_questions_of(const ss_study *study, const char *const *default_measures,
                     const char *const *default_statistics, ss_questions *questions,
                     ss_error *error)
{
    bool wanted[SS_STATISTICS];
    if (!statistics_of(study, default_statistics, wanted, error))
        return false;
    ss_words names = ss_option_texts(study->arguments, "measure", study->arena);
    bool by_default = names.count == 0;
    if (by_default)
        names = measures_of(study, default_measures);
    ss_question *items = SS_NEW(study->arena, ss_question, names.count * SS_STATISTICS);
    int count = 0;
    for (int i = 0; i < names.count; i++) {
        const ss_variable *measure = ss_result_variable(study->result, names.items[i]);
        if (!measure || !is_measure(study->result, measure))
            return refuse_measure(study, names.items[i], error);
        int before = count;
        for (ss_statistic s = 0; s < SS_STATISTICS; s++)
            if (asks(wanted, measure, s))
                items[count++] = (ss_question){measure, s};
        if (count == before && !by_default)
            return ss_refuse(error, "%s is one number for all seeds, so it has no q95 or max",
                             measure->name);
    }
    *questions = (ss_questions){items, count, by_default};
    return true;
}
