#include "store/integrity.h"

#include <string.h>

int64_t ss_count_status(int8_t wanted, const int8_t *status, int64_t units)
{
    int64_t count = 0;
    for (int64_t unit = 0; unit < units; unit++)
        count += status[unit] == wanted;
    return count;
}

ss_integrity ss_integrity_new(const ss_grid *grid, ss_arena *arena)
{
    return (ss_integrity){.status = SS_NEW(arena, int8_t, ss_grid_units(grid)),
                          .weak_is_stale = SS_NEW(arena, bool, ss_grid_cells(grid))};
}

void ss_integrity_add_units(ss_integrity *integrity, const ss_unit_block *block, ss_arena *arena)
{
    memcpy(integrity->status + block->first, block->status, block->count);
    if (ss_count_status(0, block->holding, block->count) == block->count)
        return;
    if (!integrity->holding)
        integrity->holding = SS_NEW(arena, int8_t, ss_grid_units(block->schema->grid));
    memcpy(integrity->holding + block->first, block->holding, block->count);
}

void ss_integrity_add_weak(ss_integrity *integrity, const ss_schema *schema, const ss_weak *weak)
{
    const ss_grid *grid = schema->grid;
    const bool has_weak = ss_has_weak_measures(schema->variables);
    for (int cell = 0; has_weak && cell < ss_grid_cells(grid); cell++) {
        const int8_t *status = integrity->status + (int64_t)cell * grid->seed_count;
        /* Fewer than two seeds have no weak measures. */
        bool due = weak[cell].seeds > 0 || ss_count_status(SS_DONE, status, grid->seed_count) >= 2;
        integrity->weak_is_stale[cell] = due && !ss_weak_is_current(&weak[cell], grid, status);
    }
}

bool ss_check_integrity(const ss_file *file, bool with_solutions, ss_progress progress,
                        ss_integrity *integrity, ss_arena *arena, ss_error *error)
{
    SS_SCRATCH(scratch);
    const ss_schema *schema = &file->schema;
    *integrity = ss_integrity_new(schema->grid, arena);
    ss_unit_block block =
        ss_block_new(schema, ss_block_capacity(schema, SS_PIECE_BYTES), with_solutions, &scratch);
    const int64_t units = ss_grid_units(schema->grid);
    for (int64_t first = 0; ss_block_move(&block, first, units); first += block.count) {
        if (!ss_progress_tell(progress, "checking the result file", (double)first / (double)units,
                              error) ||
            !ss_file_get(file, &block, error))
            return false;
        ss_integrity_add_units(integrity, &block, arena);
    }
    integrity->torn = block.torn;
    ss_weak *weak = SS_NEW(&scratch, ss_weak, ss_grid_cells(schema->grid));
    if (!ss_file_get_weak(file, 0, ss_grid_cells(schema->grid), weak, error))
        return false;
    ss_integrity_add_weak(integrity, schema, weak);
    return true;
}
