/* The options that say which measures and statistics to look at. */
#ifndef SS_CLI_STUDY_CHOICES_H
#define SS_CLI_STUDY_CHOICES_H

#include "cli/study.h"

extern const ss_option ss_choice_options[]; /* --measure and --statistic */

typedef struct {
    const ss_variable *measure;
    ss_statistic statistic;
} ss_question;

typedef struct {
    const ss_question *items;
    int count;
    bool by_default; /* no measure was named */
} ss_questions;

/* Each measure with each statistic, but a weak measure once. The defaults end with NULL. Default
 * measures that the file lacks are left out, and with no list they are all that have a rate. */
bool ss_questions_of(const ss_study *study, const char *const *default_measures,
                     const char *const *default_statistics, ss_questions *questions,
                     ss_error *error);

bool ss_name_is_among(const char *name, const char *const *names);

#endif
