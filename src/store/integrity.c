#include "store/integrity.h"

#include <string.h>

static bool check_units(const ss_file *file, bool with_solutions, ss_progress progress,
                        ss_integrity *integrity, ss_error *error)
{
    SS_SCRATCH(scratch);
    int capacity = ss_block_capacity(&file->schema, SS_PIECE_BYTES);
    ss_unit_block block = ss_block_new(&file->schema, capacity, with_solutions, &scratch);
    int64_t units = ss_grid_units(file->schema.grid);
    for (int64_t first = 0; ss_block_move(&block, first, units); first += block.count) {
        if (!ss_progress_tell(progress, "checking the result file", (double)first / (double)units,
                              error) ||
            !ss_file_get(file, &block, &integrity->torn, error))
            return false;
        memcpy(integrity->status + first, block.status, block.count);
    }
    return true;
}

int64_t ss_count_status(int8_t wanted, const int8_t *status, int64_t units)
{
    int64_t count = 0;
    for (int64_t unit = 0; unit < units; unit++)
        count += status[unit] == wanted;
    return count;
}

static bool check_cells(const ss_file *file, ss_integrity *integrity, ss_error *error)
{
    SS_SCRATCH(scratch);
    const ss_grid *grid = file->schema.grid;
    int cells = ss_grid_cells(grid);
    ss_weak *weak = SS_NEW(&scratch, ss_weak, cells);
    if (!ss_file_get_weak(file, 0, cells, weak, error))
        return false;
    for (int cell = 0; cell < cells; cell++) {
        const int8_t *status = integrity->status + (int64_t)cell * grid->seed_count;
        /* Fewer than two seeds have no weak measures. */
        bool due = weak[cell].seeds > 0 || ss_count_status(SS_DONE, status, grid->seed_count) >= 2;
        integrity->weak_is_stale[cell] = due && !ss_weak_is_current(&weak[cell], grid, status);
    }
    return true;
}

bool ss_check_integrity(const ss_file *file, bool with_solutions, ss_progress progress,
                        ss_integrity *integrity, ss_arena *arena, ss_error *error)
{
    const ss_schema *schema = &file->schema;
    *integrity = (ss_integrity){.status = SS_NEW(arena, int8_t, ss_grid_units(schema->grid)),
                                .weak_is_stale = SS_NEW(arena, bool, ss_grid_cells(schema->grid))};
    bool has_weak = ss_unit_variables(schema->variables) < schema->variables.count;
    return check_units(file, with_solutions, progress, integrity, error) &&
           (!has_weak || check_cells(file, integrity, error));
}
