/* The inside of a sweep, and the steps by which parse.c makes it and sweep.c checks it. */
#ifndef SS_SWEEP_BOUND_H
#define SS_SWEEP_BOUND_H

#include "sweep/node.h"
#include "sweep/sweep.h"

/* What the cells have made of a key so far. */
typedef struct {
    bool matters;     /* in some cell, or it is not given */
    const char *idle; /* why it does not in another; NULL if there is none */
} ss_key_use;

/* What stands behind the settings of the problem, or of one entry. */
typedef struct {
    const ss_problem *problem; /* one of these two is NULL */
    const ss_algorithm *algorithm;
    const ss_key *keys;
    ss_node map;             /* where its keys were written */
    const ss_value **values; /* for each key, one for each of its choices; set by ss_sweep_check */
    ss_settings stored;      /* its own in the result file that is continued, if it has any */
    ss_key_use *uses;        /* by key. The entries that one item stands for share theirs. */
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

/* defaults.c */

/* `problem` is bound already, and may be `binding` itself. */
void ss_bind_defaults(ss_binding *binding, const ss_binding *problem, ss_arena *arena);

/* Leaves out an `intercept` that says only what `scale` implies. The sweep then has one spelling,
 * which is also that of files from before there was the key. */
void ss_drop_implied_intercept(const ss_binding *problem, ss_settings *settings);

/* inherit.c */

/* `root` is the top of the sweep file. The sweep also records whatever the file does. */
void ss_inherit_recording(ss_sweep *sweep, const ss_node *root);

/* Before the entries are read, since their defaults depend on the problem's keys. */
void ss_inherit_problem(ss_sweep *sweep);

void ss_inherit_entries(ss_sweep *sweep);

/* Whether the result file has this value of a key already. A newer rule must not refuse it. */
bool ss_is_stored(const ss_binding *binding, const char *key, const ss_choice *value);

/* measures.c */

/* Checks the names, once the problem is known, and gives them their usual spelling. `node` may be
 * NULL. */
bool ss_check_measures(ss_sweep *sweep, const ss_node *node, ss_error *error);

/* Fills in the sweep's variables. `certifiable` has the needs that any of its cells can meet. */
void ss_choose_variables(ss_sweep *sweep, unsigned certifiable);

/* idle_keys.c */

void ss_note_key_uses(ss_sweep *sweep, int number, const ss_cell *cell);

/* Refuses a key that is idle in every cell where it is neither at its default nor stored. */
bool ss_refuse_idle_keys(const ss_sweep *sweep, ss_error *error);

#endif
