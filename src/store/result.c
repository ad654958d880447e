#include "store/result.h"

#include "store/integrity.h"

#include <math.h>
#include <string.h>

static int replays_of_all(const ss_schema *schema, const int8_t *holding)
{
    int least = schema->lengths[SS_PER_REPLAY];
    for (int k = 1; holding && k < schema->holding_count; k++) {
        const bool is_had = memchr(holding, k, ss_grid_units(schema->grid));
        for (int i = 0; is_had && i < ss_unit_variables(schema->variables); i++)
            if (schema->variables.items[i].extent == SS_PER_REPLAY && schema->holdings[k][i] > 0)
                least = (int)fmin(least, schema->holdings[k][i]);
    }
    return least;
}

ss_result *ss_result_open(const char *path, ss_error *error)
{
    ss_file *file = ss_file_open(path, false, error);
    if (!file)
        return NULL;
    ss_result *result = SS_NEW(&file->arena, ss_result, 1);
    ss_reasons *reasons = SS_NEW(&file->arena, ss_reasons, 1);
    ss_integrity integrity;
    if (!ss_check_integrity(file, false, (ss_progress){0}, &integrity, &file->arena, error) ||
        !(result->metadata = ss_file_get_metadata(file, &file->arena, error)) ||
        !ss_file_get_reasons(file, *reasons, error)) {
        ss_file_close(file);
        return NULL;
    }
    result->grid = file->schema.grid;
    result->variables = file->schema.variables;
    memcpy(result->lengths, file->schema.lengths, sizeof result->lengths);
    result->lengths[SS_PER_REPLAY] = replays_of_all(&file->schema, integrity.holding);
    result->status = integrity.status;
    result->torn = integrity.torn;
    result->holding = integrity.holding;
    result->weak_is_stale = integrity.weak_is_stale;
    result->file = file;
    result->reasons = (const char *)reasons;
    return result;
}

void ss_result_close(ss_result *result)
{
    if (result)
        ss_file_close(result->file);
}

const ss_variable *ss_result_variable(const ss_result *result, const char *name)
{
    int position = ss_find_variable(result->variables, name);
    return position < 0 ? NULL : &result->variables.items[position];
}

/* They are checked as they are read: a run may have rewritten them since the file was opened. */
static bool read_weak(const ss_result *result, int which, int first, int count, double *values,
                      ss_error *error)
{
    SS_SCRATCH(scratch);
    ss_weak *weak = SS_NEW(&scratch, ss_weak, count);
    if (!ss_file_get_weak(result->file, first, count, weak, error))
        return false;
    for (int i = 0; i < count; i++) {
        const int8_t *status = result->status + (int64_t)(first + i) * result->grid->seed_count;
        values[i] =
            ss_weak_is_current(&weak[i], result->grid, status) ? weak[i].values[which] : NAN;
    }
    return true;
}

bool ss_result_read(const ss_result *result, const ss_variable *variable, int64_t first,
                    int64_t count, double *values, ss_error *error)
{
    const ss_file *file = result->file;
    int position = (int)(variable - result->variables.items);
    if (variable->extent == SS_PER_CELL)
        return read_weak(result, variable->index, (int)first, (int)count, values, error);
    SS_SCRATCH(scratch);
    const size_t length = result->lengths[variable->extent],
                 stride = file->schema.lengths[variable->extent];
    double *stored = stride > length ? SS_NEW(&scratch, double, count *stride) : values;
    if (!ss_h5_read(&file->variables[position], first * stride, count * stride, stored))
        return ss_file_unreadable(file, error);
    for (int64_t i = 0; i < count; i++) {
        const int amount =
            file->schema.holdings[result->holding ? result->holding[first + i] : 0][position];
        const size_t held = ss_has_results(result->status[first + i])
                                ? ss_numbers_held(variable, amount, length)
                                : 0;
        for (size_t j = 0; j < length; j++)
            values[i * length + j] = j < held ? stored[i * stride + j] : NAN;
    }
    return true;
}

bool ss_result_reasons(const ss_result *result, int64_t first, int64_t count, const char **reasons,
                       ss_error *error)
{
    SS_SCRATCH(scratch);
    uint8_t *rows = SS_NEW(&scratch, uint8_t, count);
    if (!ss_h5_read(&result->file->records[SS_RECORD_FAILURE], first, count, rows))
        return ss_file_unreadable(result->file, error);
    for (int64_t i = 0; i < count; i++) {
        const char *reason = result->reasons + rows[i] % SS_REASONS * SS_REASON_BYTES;
        reasons[i] = result->status[first + i] != SS_FAILED ? NULL
                     : *reason                              ? reason
                                                            : "no reason was recorded";
    }
    return true;
}
