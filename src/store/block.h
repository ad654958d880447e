/* Consecutive units in memory, laid out as in the file, and the checksums that tell a whole unit
 * from one that a crash has torn. */
#ifndef SS_STORE_BLOCK_H
#define SS_STORE_BLOCK_H

#include "store/schema.h"
#include "store/units.h"

typedef struct {
    const ss_schema *schema;
    int64_t first; /* where they are in the file */
    int count;
    ss_results *results; /* x and y have no numbers if they are left out */
    int8_t *status;      /* of those */
    int8_t *cpu_path, *failure;
    int32_t *checksum, *solution_checksum; /* the second is NULL if x and y are left out */

    /* Which of the schema's holdings each has. A run completes a unit in place, and until all of it
     * has reached the disk, the checksum of what it had before vouches for that much. */
    int8_t *holding;
    int32_t *partial_checksum;

    int64_t torn; /* units that ss_block_verify has found so far */
} ss_unit_block;

/* Room for `count` units, from the first of the file. The caller may change `first`, and lower
 * `count`. */
ss_unit_block ss_block_new(const ss_schema *schema, int count, bool with_solutions,
                           ss_arena *arena);

/* How many units take about this much memory; at least 1, and at most all. */
int ss_block_capacity(const ss_schema *schema, double bytes);

/* Moves the block, and shortens it if it would reach past `end`. False if that leaves it empty. */
bool ss_block_move(ss_unit_block *block, int64_t first, int64_t end);

/* Makes every unit pending, with NaN values. */
void ss_block_clear(ss_unit_block *block);

/* Joins a unit that a later run has recorded to the one at `at`, which lacked that. False, with
 * nothing changed, if the two are not of the same run. */
bool ss_block_complete(ss_unit_block *block, int at, ss_addition addition, int unit);

/* Done, diverged or failed. */
bool ss_has_results(int status);

/* Sets the checksums. */
void ss_block_seal(ss_unit_block *block);

/* Makes pending the units that fail their checksums. A unit that has been completed gets the
 * holding 0, and any other NaN for what it lacks. */
void ss_block_verify(ss_unit_block *block);

/* The weak measures of a cell. */
typedef struct {
    double values[SS_WEAK_VALUES];
    int32_t seeds, checksum;
} ss_weak;

ss_weak ss_weak_of(const double values[SS_WEAK_VALUES], const int32_t *seeds, int count);

/* Whether they are whole, and are of exactly the done ones among a cell's units. Beside a
 * diverged unit they must be absent. */
bool ss_weak_is_current(const ss_weak *weak, const ss_grid *grid, const int8_t *cell_status);

#endif
