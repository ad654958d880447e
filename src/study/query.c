#include "study/query.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A weak measure is followed by the two ends of its bracket, which are no measures. */
enum { BRACKETED = 3 };

bool ss_query_is_absolute(ss_query query)
{
    const char *ending = strrchr(query.measure->name, '_');
    return ending && strcmp(ending, "_error") == 0 && query.measure->extent != SS_PER_CELL &&
           strcmp(query.statistic.name, SS_SIGNED.name) != 0;
}

static bool is_measure(const ss_variable *variable)
{
    if (variable->extent == SS_PER_CELL)
        return variable->index % BRACKETED == 0;
    return variable->extent == SS_PER_UNIT || variable->extent == SS_PER_REPLAY;
}

static bool is_of_interest(const ss_variable *variable)
{
    return is_measure(variable) && variable->kind != SS_BOOKKEEPING && variable->kind != SS_MOMENT;
}

static const char *why_not(const ss_study *study, const ss_variable *measure, ss_query_use use)
{
    if (measure->extent == SS_PER_CELL && use.is_tuned)
        return "is one number for all seeds, so it cannot be tuned";
    if (use.is_traced && !ss_study_trace_of(study, measure))
        return "has no trace";
    return NULL;
}

static const char *const *measures_that(const ss_study *study, ss_query_use use,
                                        bool (*is_wanted)(const ss_variable *))
{
    ss_variables all = study->result->variables;
    const char **names = SS_NEW(study->arena, const char *, all.count + 1);
    int count = 0;
    for (const ss_variable *v = all.items; v < all.items + all.count; v++)
        if (is_of_interest(v) && (!is_wanted || is_wanted(v)) && !why_not(study, v, use))
            names[count++] = v->name;
    return names;
}

const ss_variable *ss_measure_named(const ss_study *study, const char *name, ss_query_use use,
                                    ss_error *error)
{
    const ss_variable *measure = ss_result_variable(study->result, name);
    if (measure && is_measure(measure)) {
        const char *reason = why_not(study, measure, use);
        return !reason || ss_refuse(error, "%s %s", name, reason) ? measure : NULL;
    }
    ss_variable built_in = {.name = name};
    ss_describe_variable(&built_in);
    const char *hint = strchr(name, ',') ? "; repeat --measure for each"
                       : !measure && built_in.kind != SS_BOOKKEEPING
                           ? "; to record it, list it under `measures` and run again"
                           : "";
    const char *list = "";
    for (const char *const *known = measures_that(study, (ss_query_use){0}, NULL); *known; known++)
        list = ss_joined(list, ", ", *known, study->arena);
    ss_error_set(error, SS_BAD_INPUT, "this file has no measure '%s'%s; it has %s", name, hint,
                 list);
    return NULL;
}

static bool parse_statistic(const char *text, ss_statistic *statistic, ss_arena *arena,
                            ss_error *error)
{
    const ss_statistic named[] = {SS_MEAN, SS_SIGNED, {"median", 0.5}, SS_MAX};
    for (int i = 0; i < SS_COUNT(named); i++)
        if (strcasecmp(text, named[i].name) == 0) {
            *statistic = named[i];
            return true;
        }
    char *rest = "";
    bool is_quantile =
        tolower((unsigned char)*text) == 'q' && !text[1 + strspn(text + 1, "0123456789.")];
    double percent = is_quantile ? strtod(text + 1, &rest) : 0;
    if (*rest || !(percent > 0 && percent < 100))
        return ss_refuse(error,
                         "--statistic takes mean, signed, median, max, or q and a percentage "
                         "between 0 and 100, as in q95 or q99.9; not '%s'",
                         text);
    *statistic = (ss_statistic){ss_arena_printf(arena, "q%s", text + 1), percent / 100};
    return true;
}

/* A weak measure is one mean, which it has under either name. */
static bool is_new(ss_query query, const ss_query *earlier, int count)
{
    bool is_weak = query.measure->extent == SS_PER_CELL;
    for (const ss_query *q = earlier; q < earlier + count; q++)
        if (q->measure == query.measure &&
            (is_weak || strcmp(q->statistic.name, query.statistic.name) == 0))
            return false;
    return !is_weak || ss_is_mean(query.statistic);
}

static const char *const *default_measures(const ss_study *study, ss_query_use use)
{
    const char *const *names = measures_that(study, use, use.is_default);
    return *names ? names : measures_that(study, use, NULL);
}

bool ss_queries_of(const ss_study *study, const char *const *measures, ss_query_use use,
                   ss_queries *queries, ss_error *error)
{
    bool by_default = !*measures;
    const char *const *names = by_default ? default_measures(study, use) : measures;
    ss_query *items = NULL;
    int count = 0;
    for (int i = 0; names[i]; i++) {
        if (ss_name_is_among(names[i], names + i + 1))
            continue;
        const ss_variable *measure = ss_measure_named(study, names[i], use, error);
        if (!measure)
            return false;
        int before = count;
        for (const char *const *text = use.statistics; *text; text++) {
            ss_query query = {.measure = measure};
            if (!parse_statistic(*text, &query.statistic, study->arena, error))
                return false;
            if (is_new(query, items, count))
                SS_APPEND(study->arena, items, count, query);
        }
        if (count == before && !by_default)
            return ss_refuse(error, "%s is one number for all seeds, so it has no %s",
                             measure->name, *use.statistics);
    }
    *queries = (ss_queries){items, count, by_default};
    return count > 0 || ss_refuse(error, "this file has no measure to show in that way");
}
