/* Finds the units of one grid in another. */
#include "sweep/union.h"

#include <string.h>

int *ss_match_entries(const ss_grid *from, const ss_grid *to, ss_arena *arena)
{
    int *match = SS_NEW(arena, int, from->entry_count);
    bool *taken = SS_NEW(arena, bool, to->entry_count);
    for (int i = 0; i < from->entry_count; i++)
        match[i] = -1;
    for (int any_label = 0; any_label <= 1; any_label++) {
        for (int i = 0; i < from->entry_count; i++) {
            for (int j = 0; match[i] < 0 && j < to->entry_count; j++)
                if (to->entries[j].identity == from->entries[i].identity && !taken[j] &&
                    (any_label || strcmp(from->entries[i].label, to->entries[j].label) == 0))
                    taken[match[i] = j] = true;
        }
    }
    return match;
}

static const int *map_numbers(const int32_t *part, int count, const int32_t *whole, ss_arena *arena)
{
    int *position = SS_NEW(arena, int, count);
    for (int i = 0, j = 0; i < count; position[i++] = j)
        while (whole[j] != part[i])
            j++;
    return position;
}

static const int *map_variants(const ss_grid *part, const ss_grid *whole, ss_arena *arena)
{
    int *variant = SS_NEW(arena, int, part->variant_count);
    for (int a = 0; a < whole->axis_count; a++) {
        const ss_setting *axis = whole->axes[a], implied = ss_implied_setting(axis->key, arena),
                         *given = ss_settings_source(part->problem, axis->key),
                         *own = given ? given : &implied;
        int *position = SS_NEW(arena, int, own->count);
        for (int i = 0; i < own->count; i++)
            position[i] = ss_choice_find(axis->values, axis->count, &own->values[i]);
        for (int v = 0; v < part->variant_count; v++)
            variant[v] = variant[v] * axis->count +
                         position[given ? ss_settings_position(part->problem, v, own) : 0];
    }
    return variant;
}

ss_grid_map ss_grid_map_into(const ss_grid *part, const ss_grid *whole, ss_arena *arena)
{
    return (ss_grid_map){part,
                         whole,
                         ss_match_entries(part, whole, arena),
                         map_variants(part, whole, arena),
                         map_numbers(part->n, part->n_count, whole->n, arena),
                         map_numbers(part->seeds, part->seed_count, whole->seeds, arena)};
}

static const int *invert(const int *position, int count, int inverse_count, ss_arena *arena)
{
    int *inverse = SS_NEW(arena, int, inverse_count);
    for (int i = 0; i < inverse_count; i++)
        inverse[i] = -1;
    for (int i = 0; i < count; i++)
        if (position[i] >= 0)
            inverse[position[i]] = i;
    return inverse;
}

ss_grid_map ss_grid_map_inverse(const ss_grid_map *map, ss_arena *arena)
{
    const ss_grid *from = map->from, *to = map->to;
    return (ss_grid_map){to,
                         from,
                         invert(map->entry, from->entry_count, to->entry_count, arena),
                         invert(map->variant, from->variant_count, to->variant_count, arena),
                         invert(map->n, from->n_count, to->n_count, arena),
                         invert(map->seed, from->seed_count, to->seed_count, arena)};
}

int ss_grid_map_cell(const ss_grid_map *map, int cell)
{
    const ss_place from = ss_grid_place(map->from, cell);
    const ss_place to = {map->entry[from.entry], map->variant[from.variant], map->n[from.n]};
    return to.entry < 0 || to.variant < 0 || to.n < 0 ? -1 : ss_grid_cell(map->to, to);
}
