#include "store/addition.h"

#include <string.h>

ss_partial_unit ss_addition_unit(const ss_schema *schema, ss_addition addition, int unit,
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
    const ss_variables variables = block->schema->variables;
    const ss_partial_unit stored = ss_block_unit(block, at, &scratch),
                          added = ss_addition_unit(block->schema, addition, unit, &scratch);
    if (!ss_same_run(variables, stored, added))
        return false;
    ss_join_units(variables, stored, added);
    block->holding[at] = 0;
    return true;
}
