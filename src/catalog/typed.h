/* A problem or an update that is typed as a formula: translated to C, and then built and loaded as
 * a plug-in is. */
#ifndef SS_CATALOG_TYPED_H
#define SS_CATALOG_TYPED_H

#include "base/progress.h"
#include "language/problem.h"

typedef struct {
    const ss_problem *problem; /* one of these two is NULL */
    const ss_algorithm *algorithm;
    ss_typed_problem *to_free; /* or NULL */
    uint64_t hash;             /* that a result file knows the text by */
} ss_typed;

/* `given` has the keys of the sweep, and ends with NULL. If the text has a mistake, that is also
 * the error. */
bool ss_load_typed(ss_text *text, bool is_problem, const char *const *given, ss_progress progress,
                   ss_typed *typed, ss_error *error);

#endif
