#include "store/block.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

static int length_of(const ss_schema *schema, int variable)
{
    return schema->lengths[schema->variables.items[variable].extent];
}

static bool is_solution(const ss_schema *schema, int variable)
{
    ss_extent extent = schema->variables.items[variable].extent;
    return extent == SS_PER_X || extent == SS_PER_Y;
}

ss_block ss_block_new(const ss_schema *schema, int count, bool with_solutions, ss_arena *arena)
{
    int variables = ss_unit_variables(schema);
    ss_block block = {
        .schema = schema,
        .count = count,
        .values = SS_NEW(arena, double *, variables),
        .status = SS_NEW(arena, int8_t, count),
        .cpu_path = SS_NEW(arena, int8_t, count),
        .failure = SS_NEW(arena, int8_t, count),
        .checksum = SS_NEW(arena, int32_t, count),
        .solution_checksum = with_solutions ? SS_NEW(arena, int32_t, count) : NULL,
    };
    for (int i = 0; i < variables; i++)
        if (with_solutions || !is_solution(schema, i))
            block.values[i] = SS_NEW(arena, double, (size_t)count *length_of(schema, i));
    return block;
}

int ss_block_capacity(const ss_schema *schema, double bytes)
{
    double units = (double)ss_grid_units(schema->grid);
    return (int)fmin(units, ceil(units * bytes / ss_schema_bytes(schema)));
}

bool ss_block_move(ss_block *block, int64_t first, int64_t end)
{
    block->first = first;
    if (block->count > end - first)
        block->count = (int)(end - first);
    return block->count > 0;
}

void ss_block_clear(ss_block *block)
{
    memset(block->status, SS_PENDING, block->count);
    memset(block->cpu_path, -1, block->count);
    memset(block->failure, 0, block->count);
    for (int i = 0, variables = ss_unit_variables(block->schema); i < variables; i++) {
        size_t numbers = (size_t)block->count * length_of(block->schema, i);
        for (size_t j = 0; j < numbers; j++)
            block->values[i][j] = NAN;
    }
}

void ss_block_copy(ss_block *to, int to_unit, const ss_block *from, int from_unit,
                   const int *variables)
{
    to->status[to_unit] = from->status[from_unit];
    to->cpu_path[to_unit] = from->cpu_path[from_unit];
    to->failure[to_unit] = from->failure[from_unit];
    for (int i = 0, count = ss_unit_variables(from->schema); i < count; i++) {
        size_t room = length_of(to->schema, variables[i]), length = length_of(from->schema, i);
        memcpy(to->values[variables[i]] + to_unit * room, from->values[i] + from_unit * length,
               length * sizeof(double));
    }
}

bool ss_has_results(int status)
{
    return status == SS_DONE || status == SS_DIVERGED || status == SS_FAILED;
}

/* Never 0, which stands for no checksum, nor negative, since R and netCDF reserve some of those. */
static int32_t shortened(uint64_t hash)
{
    return (int32_t)(hash % INT32_MAX) + 1;
}

/* Of x and y, or of all the rest: two, so that analysis need not read the solutions. Both cover the
 * unit's place, or in a copy that another tool has sorted one unit would pass for another. */
static int32_t checksum_of(const ss_block *block, int variables, int unit, bool of_solution)
{
    if (!ss_has_results(block->status[unit]))
        return 0;
    const int8_t records[] = {block->status[unit], block->cpu_path[unit], block->failure[unit]};
    uint64_t hash = XXH3_64bits_withSeed(records, sizeof records, block->first + unit);
    for (int i = 0; i < variables; i++) {
        size_t length = length_of(block->schema, i);
        if (is_solution(block->schema, i) == of_solution)
            hash = XXH3_64bits_withSeed(block->values[i] + unit * length, length * sizeof(double),
                                        hash);
    }
    return shortened(hash);
}

void ss_block_seal(ss_block *block)
{
    int variables = ss_unit_variables(block->schema);
    for (int unit = 0; unit < block->count; unit++) {
        block->checksum[unit] = checksum_of(block, variables, unit, false);
        block->solution_checksum[unit] = checksum_of(block, variables, unit, true);
    }
}

static bool is_whole(const ss_block *block, int variables, int unit)
{
    if (!ss_has_results(block->status[unit]))
        return block->status[unit] == SS_PENDING || block->status[unit] == SS_SKIPPED;
    return block->failure[unit] >= 0 &&
           block->checksum[unit] == checksum_of(block, variables, unit, false) &&
           (!block->solution_checksum ||
            block->solution_checksum[unit] == checksum_of(block, variables, unit, true));
}

int ss_block_verify(ss_block *block)
{
    int torn = 0, variables = ss_unit_variables(block->schema);
    for (int unit = 0; unit < block->count; unit++) {
        if (!is_whole(block, variables, unit)) {
            block->status[unit] = SS_PENDING;
            torn++;
        }
    }
    return torn;
}

ss_weak ss_weak_of(const double values[SS_WEAK_VALUES], const int32_t *seeds, int count)
{
    ss_weak weak = {.seeds = count};
    memcpy(weak.values, values, sizeof weak.values);
    uint64_t hash = XXH3_64bits(weak.values, sizeof weak.values);
    weak.checksum = shortened(XXH3_64bits_withSeed(seeds, count * sizeof *seeds, hash));
    return weak;
}

bool ss_weak_is_current(const ss_weak *weak, const ss_grid *grid, const int8_t *cell_status)
{
    if (weak->seeds == 0)
        return false;
    SS_SCRATCH(scratch);
    int32_t *seeds = SS_NEW(&scratch, int32_t, grid->seed_count);
    int count = 0;
    for (int i = 0; i < grid->seed_count; i++)
        if (cell_status[i] == SS_DONE)
            seeds[count++] = grid->seeds[i];
    return weak->checksum == ss_weak_of(weak->values, seeds, count).checksum;
}
