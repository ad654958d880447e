/* The keys of a problem or of an entry, in one cell. Their formulas name each other, and are worked
 * out here for a run and for its analysis alike. */
#ifndef SS_BASE_SCOPE_H
#define SS_BASE_SCOPE_H

#include "base/value.h"

typedef struct ss_scope ss_scope;

/* Sets a symbol that `key` needs and that is still NaN, or refuses. Only a schedule may use one
 * that it leaves NaN, as it does t. */
typedef bool ss_symbol_finder(void *context, ss_symbol symbol, const char *key, ss_error *error);

struct ss_scope {
    ss_key *keys;      /* Of two with one name, a formula means the first. */
    ss_value *values;  /* One that has a text alone is parsed when it is needed. */
    ss_scope *problem; /* of an entry; otherwise NULL */
    double symbols[SS_SYMBOLS];
    const char *blamed; /* the key at fault, after a refusal */

    ss_symbol_finder *find;
    void *context;
    struct ss_key_state *states;
    int innermost; /* the key that is being worked out */
    ss_arena *arena;
};

/* All its symbols are NaN. */
ss_scope *ss_scope_new(ss_key *keys, ss_value *values, ss_scope *problem, ss_arena *arena);

/* Gives each key its number, in its range and for a count rounded; or else, if it is a schedule, a
 * formula that names no key. */
bool ss_scope_resolve_all(ss_scope *scope, ss_symbol_finder *find, void *context, ss_error *error);

/* The same for one key, and those that it names. A finder calls it for the keys that it needs. */
bool ss_scope_resolve(ss_scope *scope, int position, ss_error *error);

/* What a formula means by that key. NULL if it is no number. */
const ss_formula *ss_scope_formula(ss_scope *scope, const char *key);

/* Whether a formula that has been worked out took the value of that key. */
bool ss_scope_has_named(const ss_scope *scope, const char *key);

#endif
