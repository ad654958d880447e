/* The values of a problem's or an algorithm's keys, by name. */
#ifndef SS_CELL_KEYS_H
#define SS_CELL_KEYS_H

#include "cell/cell.h"

enum { SS_MOST_CORE_KEYS = 32, SS_MOST_KEYS = 64 + SS_MOST_CORE_KEYS };

/* The problem's or algorithm's own keys, then those that the core adds. An own key hides the core's
 * key of that name, which then keeps its default. */
typedef struct {
    ss_key keys[SS_MOST_KEYS + 1], hidden[SS_MOST_CORE_KEYS + 1];
    int own_count, count, hidden_count;
    const ss_value *values; /* one for each of `keys`; NULL if only the keys are wanted */
    ss_scope *scope;        /* of all its keys, the hidden ones last, once it is opened */
    ss_arena *arena;
} ss_key_table;

void ss_key_table_init(ss_key_table *table, const ss_key *own, const ss_value *values,
                       ss_arena *arena);
void ss_key_table_add(ss_key_table *table, const ss_key *core_keys);
const ss_key *ss_key_table_keys(const ss_key_table *table);

/* Whole tables. */
void ss_problem_key_table(ss_key_table *table, const ss_problem *problem, const ss_value *values,
                          ss_arena *arena);
void ss_algorithm_key_table(ss_key_table *table, const ss_algorithm *algorithm,
                            const ss_value *values, ss_arena *arena);

/* From now on the table's values are those of its scope, where they are to be resolved. */
ss_scope *ss_key_table_open(ss_key_table *table, ss_scope *problem);

/* The key that the core means by that name, or NULL. */
const ss_key *ss_core_key(const ss_key_table *table, const char *name);

/* Of that key in the scope, or -1. */
int ss_core_position(const ss_key_table *table, const char *name);

/* Of that key. One that the table lacks has no text and the number 0. */
const ss_value *ss_key_value(const ss_key_table *table, const char *name);
bool ss_key_is_default(const ss_key_table *table, const char *name);

/* The own keys, once resolved, in a structure of `size` bytes. Names the key at fault in `blamed`.
 */
ss_params *ss_params_of(const ss_key_table *table, size_t size, const char **blamed,
                        ss_error *error);

#endif
