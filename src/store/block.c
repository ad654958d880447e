#include "store/block.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

ss_unit_block ss_block_new(const ss_schema *schema, int count, bool with_solutions, ss_arena *arena)
{
    int lengths[SS_PER_CELL];
    memcpy(lengths, schema->lengths, sizeof lengths);
    if (!with_solutions)
        lengths[SS_PER_X] = lengths[SS_PER_Y] = 0;
    ss_results *results = ss_results_new(schema->variables, lengths, count, arena);
    return (ss_unit_block){
        .schema = schema,
        .count = count,
        .results = results,
        .status = ss_results_statuses(results),
        .cpu_path = SS_NEW(arena, int8_t, count),
        .failure = SS_NEW(arena, int8_t, count),
        .checksum = SS_NEW(arena, int32_t, count),
        .solution_checksum = with_solutions ? SS_NEW(arena, int32_t, count) : NULL,
        .holding = SS_NEW(arena, int8_t, count),
        .partial_checksum = SS_NEW(arena, int32_t, count),
    };
}

int ss_block_capacity(const ss_schema *schema, double bytes)
{
    double units = (double)ss_grid_units(schema->grid);
    return (int)fmin(units, ceil(units * bytes / ss_schema_bytes(schema)));
}

bool ss_block_move(ss_unit_block *block, int64_t first, int64_t end)
{
    block->first = first;
    if (block->count > end - first)
        block->count = (int)(end - first);
    return block->count > 0;
}

void ss_block_clear(ss_unit_block *block)
{
    ss_results_clear(block->results);
    memset(block->cpu_path, -1, block->count);
    memset(block->failure, 0, block->count);
    memset(block->holding, 0, block->count);
}

/* A copy of one of its units, with the variables of the file. Outputs that were given and not
 * computed count for nothing. */
static ss_partial_unit unit_of(ss_addition addition, int unit, const ss_schema *schema,
                               ss_arena *arena)
{
    const ss_partial_unit copy = {ss_results_new(schema->variables, schema->lengths, 1, arena), 0,
                                  SS_NEW(arena, int, ss_unit_variables(schema->variables))};
    ss_results_clear(copy.results);
    *ss_results_statuses(copy.results) = ss_results_statuses(addition.results)[unit];
    for (int i = 0; i < addition.results->column_count; i++) {
        const ss_variable *variable = &addition.variables.items[i];
        const int column = ss_find_variable(schema->variables, variable->name);
        if (column < 0 || (ss_is_output(variable) && addition.recording.outputs_are_given))
            continue;
        const int first = variable->extent == SS_PER_REPLAY ? addition.recording.first_replay : 0;
        memcpy(ss_results_values(copy.results, column, 0) + first,
               ss_results_values(addition.results, i, unit),
               addition.results->columns[i].length * sizeof(double));
        copy.amounts[column] = schema->holdings[0][column];
    }
    return copy;
}

bool ss_block_complete(ss_unit_block *block, int at, ss_addition addition, int unit)
{
    SS_SCRATCH(scratch);
    const ss_schema *schema = block->schema;
    int *amounts = ss_arena_copy(&scratch, schema->holdings[block->holding[at]],
                                 block->results->column_count, sizeof *amounts);
    const ss_partial_unit stored = {block->results, at, amounts},
                          added = unit_of(addition, unit, schema, &scratch);
    if (!ss_same_run(schema->variables, stored, added))
        return false;
    ss_join_units(schema->variables, stored, added);
    block->holding[at] = 0;
    return true;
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

/* Analysis need not read the solutions, so they have a checksum of their own. */
typedef enum { ALL_BUT_SOLUTION, SOLUTION, PART_HELD } checksum_scope;

static size_t numbers_held(const ss_unit_block *block, int unit, int column)
{
    const ss_schema *schema = block->schema;
    return ss_numbers_held(&schema->variables.items[column],
                           schema->holdings[block->holding[unit]][column],
                           block->results->columns[column].length);
}

/* Each covers the unit's place, or in a copy that another tool has sorted one unit would pass for
 * another. */
static int32_t checksum_of(const ss_unit_block *block, int unit, checksum_scope covered)
{
    if (!ss_has_results(block->status[unit]))
        return 0;
    const int8_t records[] = {block->status[unit], block->cpu_path[unit], block->failure[unit]};
    uint64_t hash = XXH3_64bits_withSeed(records, sizeof records, block->first + unit);
    const ss_results *results = block->results;
    for (int i = 0; i < results->column_count; i++) {
        if (ss_is_output(&block->schema->variables.items[i]) != (covered == SOLUTION) ||
            (covered == PART_HELD && ss_is_revised(&block->schema->variables.items[i])))
            continue;
        const size_t count =
            covered == PART_HELD ? numbers_held(block, unit, i) : results->columns[i].length;
        hash =
            XXH3_64bits_withSeed(ss_results_values(results, i, unit), count * sizeof(double), hash);
    }
    return shortened(hash);
}

void ss_block_seal(ss_unit_block *block)
{
    for (int unit = 0; unit < block->count; unit++) {
        const bool is_partial = block->holding[unit];
        block->checksum[unit] = is_partial ? 0 : checksum_of(block, unit, ALL_BUT_SOLUTION);
        block->partial_checksum[unit] = is_partial ? checksum_of(block, unit, PART_HELD) : 0;
        block->solution_checksum[unit] = checksum_of(block, unit, SOLUTION);
    }
}

static bool has_solution(const ss_unit_block *block, int unit)
{
    return !block->solution_checksum ||
           block->solution_checksum[unit] == checksum_of(block, unit, SOLUTION);
}

static bool is_whole(const ss_unit_block *block, int unit)
{
    if (!ss_has_results(block->status[unit]))
        return block->status[unit] == SS_PENDING || block->status[unit] == SS_SKIPPED;
    return block->failure[unit] >= 0 &&
           block->checksum[unit] == checksum_of(block, unit, ALL_BUT_SOLUTION) &&
           has_solution(block, unit);
}

/* Wipes whatever an unfinished completion has added. */
static bool fall_back_on_holding(const ss_unit_block *block, int unit)
{
    if (block->holding[unit] <= 0 || block->holding[unit] >= block->schema->holding_count ||
        !ss_has_results(block->status[unit]) ||
        block->partial_checksum[unit] != checksum_of(block, unit, PART_HELD))
        return false;
    bool had_solution = false;
    for (int i = 0; i < block->results->column_count; i++) {
        double *values = ss_results_values(block->results, i, unit);
        const size_t held = numbers_held(block, unit, i);
        for (size_t j = held; j < block->results->columns[i].length; j++)
            values[j] = NAN;
        had_solution |= held > 0 && ss_is_output(&block->schema->variables.items[i]);
    }
    return !had_solution || has_solution(block, unit);
}

void ss_block_verify(ss_unit_block *block)
{
    for (int unit = 0; unit < block->count; unit++) {
        if (is_whole(block, unit)) {
            block->holding[unit] = 0;
        } else if (!fall_back_on_holding(block, unit)) {
            block->status[unit] = SS_PENDING;
            block->holding[unit] = 0;
            block->torn++;
        }
    }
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
    const bool has_diverged = memchr(cell_status, SS_DIVERGED, grid->seed_count);
    for (int i = 0; has_diverged && i < SS_WEAK_VALUES; i++)
        if (!isnan(weak->values[i]))
            return false;
    SS_SCRATCH(scratch);
    int32_t *seeds = SS_NEW(&scratch, int32_t, grid->seed_count);
    int count = 0;
    for (int i = 0; i < grid->seed_count; i++)
        if (cell_status[i] == SS_DONE)
            seeds[count++] = grid->seeds[i];
    return weak->checksum == ss_weak_of(weak->values, seeds, count).checksum;
}
