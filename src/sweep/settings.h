/* From YAML to the values of keys: single values, lists, ranges and defaults. */
#ifndef SS_SWEEP_SETTINGS_H
#define SS_SWEEP_SETTINGS_H

#include "sweep/grid.h"
#include "sweep/node.h"

/* False, with an error that gives the nearest of the names, which end with NULL. `what` is "key",
 * "problem" and so on. */
bool ss_refuse_name(const ss_node *at, const char *word, const char *const *names, const char *what,
                    ss_error *error);

/* The position of the word among the names in any letter case, or -1 with that error. */
int ss_read_name(const ss_node *at, const char *word, const char *const *names, const char *what,
                 ss_error *error);

/* Refuses a key that is in neither table. `more` may be NULL. */
bool ss_read_known_keys(const ss_node *map, const ss_key *keys, const ss_key *more,
                        ss_error *error);

/* The item of the map, or NULL with an error that says it is missing. */
const ss_node *ss_read_required(const ss_node *map, const ss_key *key, ss_error *error);

/* A node that must be one value. */
bool ss_read_value(const ss_node *node, const ss_key *key, ss_value *value, ss_arena *arena,
                   ss_error *error);

/* A node that must be a number, and no formula in n or in keys. */
bool ss_read_constant(const ss_node *node, const ss_key *key, double *number, ss_error *error);

/* The one value of a key of a map, or its default. */
bool ss_read_number(const ss_node *map, const ss_key *key, double *number, ss_error *error);

/* The same for each of the keys, of a map that may have no others. */
bool ss_read_numbers(const ss_node *map, const ss_key *keys, double *numbers, ss_error *error);

/* One value, a range, or a list of values and ranges with no repeats. */
bool ss_read_setting(const ss_node *node, const ss_key *key, ss_setting *setting, ss_arena *arena,
                     ss_error *error);

/* `identity`, which is the name or the plug-in, then each of the keys that has a value. */
bool ss_read_settings(const ss_node *map, ss_setting identity, const ss_key *keys,
                      ss_settings *settings, ss_arena *arena, ss_error *error);

#endif
