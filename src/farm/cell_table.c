#include "farm/cell_table.h"

#include "farm/footprint.h"

typedef struct {
    ss_cell_table *table;
    int seeds;
    const ss_grid *grid;
    double *rows_hashes; /* of each variant; 0 until it is known */
} filler;

static void add_cell(void *context, int number, const ss_cell *cell)
{
    const filler *self = context;
    ss_cell_table *table = self->table;
    table->costs[number] = ss_plan_of(cell).cost;
    table->metadata[number] = ss_metadata_of(cell);
    double *hash = &self->rows_hashes[ss_grid_place(self->grid, number).variant];
    *hash = *hash == 0 ? ss_rows_hash(&cell->instance) : *hash;
    table->metadata[number].rows_hash = *hash;
    if (ss_rank_bytes(&table->costs[number], self->seeds) >
        ss_rank_bytes(&table->costs[table->largest], self->seeds))
        table->largest = number;
}

bool ss_cell_table_make(ss_cell_table *table, const ss_sweep *sweep, int seeds, ss_arena *arena,
                        ss_error *error)
{
    const ss_grid *grid = ss_sweep_grid(sweep);
    const int cells = ss_grid_cells(grid);
    *table = (ss_cell_table){.costs = SS_NEW(arena, ss_cell_cost, cells),
                             .metadata = SS_NEW(arena, ss_metadata, cells)};
    return ss_sweep_visit(sweep, "sizing the cells", add_cell,
                          &(filler){table, seeds, grid, SS_NEW(arena, double, grid->variant_count)},
                          error);
}
