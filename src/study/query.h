/* Which measures and statistics to look at. */
#ifndef SS_STUDY_QUERY_H
#define SS_STUDY_QUERY_H

#include "study/study.h"

typedef struct {
    const ss_variable *measure;
    ss_statistic statistic;
} ss_query;

/* The mean of an error as it is. */
#define SS_SIGNED ((ss_statistic){"signed", 0})

/* Whether the statistic is of absolute values, as it is for errors unless it is `signed`. */
bool ss_query_is_absolute(ss_query query);

static inline bool ss_query_may_be_negative(ss_query query)
{
    return query.measure->is_signed && !ss_query_is_absolute(query);
}

typedef struct {
    const ss_query *items;
    int count;
    bool by_default; /* no measure was named */
} ss_queries;

/* What a command wants of its measures, and which it takes if none is named. */
typedef struct {
    /* All are, if this is NULL or the file has none. */
    bool (*is_default)(const ss_variable *measure);
    const char *const *statistics; /* NULL follows the last */
    bool is_tuned, is_traced;
} ss_query_use;

/* NULL if the file has no such measure, or it cannot be used so. */
const ss_variable *ss_measure_named(const ss_study *study, const char *name, ss_query_use use,
                                    ss_error *error);

/* Each measure with each statistic, but a weak measure once. The measures end with NULL. */
bool ss_queries_of(const ss_study *study, const char *const *measures, ss_query_use use,
                   ss_queries *queries, ss_error *error);

#endif
