/* Growing and merging: one grid that holds the units of two. Units are known by their resolved
 * settings, and files by their content. */
#ifndef SS_SWEEP_UNION_H
#define SS_SWEEP_UNION_H

#include "sweep/grid.h"

/* Entries and axis values take the order and the spelling of `wanted`, with those only in `stored`
 * last. Any other difference is refused, naming the key. The result points into both. It may have
 * cells that neither asked for, so ask ss_grid_asks of the parts and not of the union. */
ss_grid *ss_grid_union(const ss_grid *stored, const ss_grid *wanted, ss_arena *arena,
                       ss_error *error);

/* Makes `both` record all that `old` does too. Refuses traces at other points, and other shortcuts.
 */
bool ss_unite_recordings(ss_recording old, ss_recording *both, ss_arena *arena, ss_error *error);

/* For each position in `from`, the position in `to`, or -1. */
typedef struct {
    const ss_grid *from, *to;
    const int *entry, *variant, *n, *seed;
} ss_grid_map;

/* `whole` is `part`, or came from it by one union or more. No position is -1. */
ss_grid_map ss_grid_map_into(const ss_grid *part, const ss_grid *whole, ss_arena *arena);

ss_grid_map ss_grid_map_inverse(const ss_grid_map *map, ss_arena *arena);

/* The cell of `to` that a cell of `from` is, or -1. */
int ss_grid_map_cell(const ss_grid_map *map, int cell);

/* For each entry of `from`, one of `to` with the same settings, or -1. Labels only break ties. */
int *ss_match_entries(const ss_grid *from, const ss_grid *to, ss_arena *arena);

#endif
