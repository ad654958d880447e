/* --set KEY=VALUE, as changes to the tree of a sweep file. */
#ifndef SS_SWEEP_OVERRIDES_H
#define SS_SWEEP_OVERRIDES_H

#include "sweep/node.h"

/* One of the form algorithms.LABEL.KEY=VALUE. It waits until the entries are read, because a
 * plug-in knows its own default label. */
typedef struct {
    const char *label;
    ss_node value; /* with its key */
    bool used;
} ss_entry_override;

typedef struct {
    ss_entry_override *items;
    int count;
} ss_entry_overrides;

/* Applies all the others, in order. */
bool ss_override_root(ss_node *root, const char *const *texts, int count, ss_entry_overrides *rest,
                      ss_arena *arena, ss_error *error);

/* Applies those for this label, or for this name in any letter case. True if there were any. */
bool ss_override_entry(ss_node *entry, const char *label, ss_entry_overrides overrides,
                       ss_arena *arena);

#endif
