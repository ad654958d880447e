#include "store/schema.h"

#include "base/version.h"

#include <string.h>

const ss_record ss_record_table[] = {
    [SS_RECORD_CPU_PATH] = {"cpu_path", "0 baseline, 1 avx2, 2 avx512; -1 if not run", SS_PER_UNIT,
                            1},
    [SS_RECORD_FAILURE] = {"failure", "row of failure_reason; 0 for none", SS_PER_UNIT, 1},
    [SS_RECORD_CHECKSUM] = {"checksum", "checksum of the unit, without x and y", SS_PER_UNIT, 4},
    [SS_RECORD_SOLUTION_CHECKSUM] = {"solution_checksum", "checksum of x and y", SS_PER_UNIT, 4},
    [SS_RECORD_STATUS] = {"status", "0 pending, 1 done, 2 diverged, 3 failed, 4 skipped",
                          SS_PER_UNIT, 1},
    [SS_RECORD_WEAK_SEEDS] = {"weak_seeds", "seeds that the weak measures cover", SS_PER_CELL, 4},
    [SS_RECORD_WEAK_CHECKSUM] = {"weak_checksum", "checksum of the weak measures and their seeds",
                                 SS_PER_CELL, 4},
    [SS_RECORD_HOLDING] = {SS_STATE_GROUP "/holding",
                           "line of the attribute `holdings`, from 1; 0 if the unit lacked nothing",
                           SS_PER_UNIT, 1},
    [SS_RECORD_PARTIAL_CHECKSUM] = {SS_STATE_GROUP "/partial_checksum",
                                    "checksum of what a unit with a holding had", SS_PER_UNIT, 4},
};

const ss_extent_names ss_extent_table[] = {
    [SS_PER_UNIT] = {"unit", NULL, NULL},
    [SS_PER_REPLAY] = {"replay", "replay", "neighbouring sample"},
    [SS_PER_X] = {"coordinate of x", "x_index", "coordinate of x"},
    [SS_PER_Y] = {"coordinate of y", "y_index", "coordinate of y"},
    [SS_PER_POINT] = {"point", "point", "point of the trace"},
    [SS_PER_CELL] = {"cell", NULL, NULL},
};

const char *const ss_stored_attributes[] = {
    [SS_STORED_SWEEP] = "sweep",
    [SS_STORED_DATA_HASHES] = "data_hashes",
    [SS_STORED_PLUGIN_SOURCES] = "plugin_sources",
    [SS_STORED_IDENTITIES] = "identities",
    [SS_STORED_NAMED] = "named_measures",
    [SS_STORED_FORMULAS] = "formulas",
    [SS_STORED_DATA_READINGS] = "data_readings",
};

hid_t ss_record_type(const ss_record *record)
{
    return record->bytes == 1 ? H5T_NATIVE_INT8 : H5T_NATIVE_INT32;
}

bool ss_schema_has(const ss_schema *schema, const ss_record *record)
{
    return record->extent != SS_PER_CELL || ss_has_weak_measures(schema->variables);
}

const char *ss_this_build(ss_arena *arena)
{
    return ss_arena_printf(arena, "saddlesweep %s (%s)\n", ss_version, ss_commit);
}

double ss_schema_bytes(const ss_schema *schema)
{
    const ss_grid *grid = schema->grid;
    double unit = 0, cell = 0, problem = 0;
    for (int i = 0; i < schema->variables.count; i++) {
        ss_extent extent = schema->variables.items[i].extent;
        *(extent == SS_PER_CELL ? &cell : &unit) += 8.0 * schema->lengths[extent];
    }
    for (const ss_record *record = ss_record_table; record < ss_record_table + SS_RECORDS; record++)
        *(record->extent == SS_PER_CELL ? &cell : &unit) += record->bytes;
    for (int i = 0; i < SS_METADATA_FIELDS; i++)
        *(ss_metadata_fields[i].of_problem ? &problem : &cell) += 8;
    const double metadata = 130e3;
    return metadata + 4.0 * grid->seed_count +
           ss_grid_cells(grid) * (unit * grid->seed_count + cell + problem / grid->entry_count);
}

int ss_schema_holding(ss_schema *schema, const int *amounts, ss_arena *arena)
{
    const int count = ss_unit_variables(schema->variables);
    for (int i = 0; i < schema->holding_count; i++)
        if (memcmp(schema->holdings[i], amounts, count * sizeof *amounts) == 0)
            return i;
    if (schema->holding_count == SS_MOST_HOLDINGS)
        return -1;
    schema->holdings[schema->holding_count] = ss_arena_copy(arena, amounts, count, sizeof *amounts);
    return schema->holding_count++;
}
