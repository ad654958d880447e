/* Reads stored outputs back, so that they can be measured. */
#include "store/file.h"

#include <math.h>
#include <string.h>

/* Where one variable of a cell's done units goes. */
typedef struct {
    int variable; /* -1 if the file lacks it, which leaves the values 0 */
    size_t size;  /* without the padding */
    double *values;
} solution_part;

enum { SOLUTION_PARTS = 3 };

static void take_solution(const solution_part *parts, int number, const ss_unit_block *block,
                          int unit)
{
    for (const solution_part *part = parts; part < parts + SOLUTION_PARTS; part++)
        if (part->variable >= 0)
            memcpy(part->values + number * part->size,
                   ss_results_values(block->results, part->variable, unit),
                   part->size * sizeof(double));
}

bool ss_file_get_solutions(const ss_file *file, ss_unit_set units, int x_size, int y_size,
                           ss_solutions *solutions, ss_arena *arena, ss_error *error)
{
    SS_SCRATCH(scratch);
    const ss_schema *schema = &file->schema;
    const ss_grid *grid = schema->grid;
    const int most = units.count ? units.count : grid->seed_count;
    const int32_t *wanted = units.count ? units.seeds : grid->seeds;
    const solution_part parts[SOLUTION_PARTS] = {
        {ss_find_bookkeeping(schema->variables, "x"), x_size,
         SS_NEW(arena, double, (size_t)x_size *most)},
        {ss_find_bookkeeping(schema->variables, "y"), y_size,
         SS_NEW(arena, double, (size_t)y_size *most)},
        {ss_find_bookkeeping(schema->variables, "output_tolerance"), 1,
         SS_NEW(arena, double, most)}};
    int32_t *seeds = SS_NEW(arena, int32_t, most);
    *solutions = (ss_solutions){0, seeds, parts[0].values, parts[1].values, parts[2].values, false};

    ss_unit_block block = ss_block_new(
        schema, (int)fmin(most, ss_block_capacity(schema, SS_PIECE_BYTES)), true, &scratch);
    const int64_t start = (int64_t)units.cell * grid->seed_count,
                  end = start + ss_grid_find_seed(grid, wanted[most - 1]) + 1;
    for (int64_t first = start + ss_grid_find_seed(grid, *wanted);
         ss_block_move(&block, first, end); first += block.count) {
        if (!ss_file_get(file, &block, error))
            return false;
        for (int unit = 0; unit < block.count; unit++) {
            const int32_t seed = grid->seeds[first - start + unit];
            if (seed != *wanted)
                continue;
            wanted++;
            solutions->lack_a_diverged_one |= block.status[unit] == SS_DIVERGED;
            if (block.status[unit] == SS_DONE &&
                (parts->variable < 0 || schema->holdings[block.holding[unit]][parts->variable])) {
                take_solution(parts, solutions->count, &block, unit);
                seeds[solutions->count++] = seed;
            }
        }
    }
    return solutions->count >= units.count ||
           ss_fail(error, "%s has lost some outputs that it had; run again", file->path);
}
