/* The inside of a sweep, which parse.c makes and sweep.c uses. */
#ifndef SS_SWEEP_BOUND_H
#define SS_SWEEP_BOUND_H

#include "sweep/node.h"
#include "sweep/sweep.h"

/* What stands behind the settings of the problem, or of one entry. */
typedef struct {
    const ss_problem *problem; /* one of these two is NULL */
    const ss_algorithm *algorithm;
    const ss_key *keys;
    ss_node map;             /* where its keys were written */
    const ss_value **values; /* for each key, one for each of its choices; set by ss_sweep_check */
    ss_settings stored;      /* its own in the result file that is continued, if it has any */
} ss_binding;

struct ss_sweep {
    const char *path;
    ss_grid grid;
    const ss_grid *stored; /* of the result file that is continued, or NULL */
    const char *inherited; /* a line on the keys that took other values from it, or NULL */
    ss_binding problem;
    ss_binding *entries;            /* one for each of the grid's */
    struct ss_typed_problem *typed; /* or NULL */
    ss_cache *cache;
    ss_variables variables;
    const char **data_notes;
    ss_progress progress;
    ss_arena arena;
};

#endif
