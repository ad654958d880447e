#include "store/file.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

static herr_t note_truncation(unsigned depth, const H5E_error2_t *step, void *truncated)
{
    (void)depth;
    *(bool *)truncated |= step->min_num == H5E_TRUNCATED;
    return 0;
}

/* Right after H5Fopen has failed. */
static const char *why_unopened(const char *path, bool to_write)
{
    bool truncated = false;
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, note_truncation, &truncated);
    if (access(path, to_write ? R_OK | W_OK : R_OK) != 0)
        return strerror(errno);
    if (truncated)
        return "it is truncated, as by a copy that did not finish";
    return H5Fis_hdf5(path) > 0 ? "it is a damaged HDF5 file" : "it is not an HDF5 file";
}

ss_file *ss_file_open(const char *path, bool to_write, ss_error *error)
{
    hid_t properties = ss_h5_access();
    hid_t id = H5Fopen(path, to_write ? H5F_ACC_RDWR : H5F_ACC_RDONLY, properties);
    if (id < 0)
        ss_error_set(error, SS_BAD_INPUT, "cannot use %s: %s", path, why_unopened(path, to_write));
    H5Pclose(properties);
    return id < 0 ? NULL : ss_file_adopt(id, path, error);
}

static bool open_array(const ss_file *file, ss_h5_array *array, const char *name, hid_t type,
                       ss_error *error)
{
    return ss_h5_open(array, file->id, name, type) ||
           ss_refuse(error, "it is damaged: its variable '%s' cannot be read", name);
}

static bool has_size(const ss_h5_array *array, const char *name, int64_t size, ss_error *error)
{
    return (array->size == size && size > 0) ||
           ss_refuse(error, "it is damaged: its variable '%s' does not fit its sweep", name);
}

static int64_t rows_of(const ss_file *file, ss_extent extent)
{
    const ss_grid *grid = file->schema.grid;
    return extent == SS_PER_CELL ? ss_grid_cells(grid) : ss_grid_units(grid);
}

static bool open_variables(ss_file *file, ss_error *error)
{
    int *lengths = file->schema.lengths;
    lengths[SS_PER_UNIT] = lengths[SS_PER_CELL] = 1;
    file->variables = SS_NEW(&file->arena, ss_h5_array, file->schema.variables.count);
    for (int i = 0; i < file->schema.variables.count; i++) {
        const ss_variable *variable = &file->schema.variables.items[i];
        ss_h5_array *array = &file->variables[i];
        if (!open_array(file, array, variable->name, H5T_NATIVE_DOUBLE, error))
            return false;
        int *length = &lengths[variable->extent];
        *length = *length ? *length : (int)array->dims[array->rank - 1];
        if (!has_size(array, variable->name, rows_of(file, variable->extent) * *length, error))
            return false;
    }
    return true;
}

/* A copy by another tool may lack the group, and so the reasons and the units that are partial. */
static bool open_records(ss_file *file, ss_error *error)
{
    const bool has_group = H5Lexists(file->id, SS_STATE_GROUP, H5P_DEFAULT) > 0;
    for (int i = 0; i < (has_group ? SS_RECORDS : SS_RECORD_HOLDING); i++) {
        const ss_record *record = &ss_record_table[i];
        if (ss_schema_has(&file->schema, record) &&
            !(open_array(file, &file->records[i], record->name, ss_record_type(record), error) &&
              has_size(&file->records[i], record->name, rows_of(file, record->extent), error)))
            return false;
    }
    const char *reasons = has_group ? SS_STATE_GROUP "/failure_reason" : "failure_reason";
    return (!has_group && file->schema.version >= 3) ||
           (open_array(file, &file->reasons, reasons, H5T_NATIVE_UINT8, error) &&
            has_size(&file->reasons, reasons, sizeof(ss_reasons), error));
}

ss_file *ss_file_adopt(hid_t id, const char *path, ss_error *error)
{
    ss_arena arena = {0};
    ss_file *file = SS_NEW(&arena, ss_file, 1);
    file->path = ss_arena_printf(&arena, "%s", path);
    file->arena = arena;
    file->id = id;
    if (ss_schema_read(id, &file->schema, &file->arena, error) && open_variables(file, error) &&
        open_records(file, error))
        return file;
    ss_error_prefix(error, "cannot use %s: ", path);
    ss_file_close(file);
    return NULL;
}

bool ss_file_close(ss_file *file)
{
    if (!file)
        return true;
    for (int i = 0; file->variables && i < file->schema.variables.count; i++)
        ss_h5_close(&file->variables[i]);
    for (int i = 0; i < SS_RECORDS; i++)
        ss_h5_close(&file->records[i]);
    ss_h5_close(&file->reasons);
    bool closed = H5Fclose(file->id) >= 0;
    ss_arena_free(&file->arena);
    return closed;
}

bool ss_file_unreadable(const ss_file *file, ss_error *error)
{
    return ss_fail(error, "cannot read %s: %s", file->path, strerror(ss_h5_cause()));
}

bool ss_file_unwritable(const ss_file *file, ss_error *error)
{
    return ss_fail(error, "cannot write %s: %s", file->path, strerror(ss_h5_cause()));
}

/* The arrays of a block are numbered in the order of writing: the variables, then the records up to
 * the status. */
typedef struct {
    const ss_h5_array *array;
    int64_t length;
    void *values; /* NULL if the block leaves it out */
} column;

static int columns_of(const ss_file *file)
{
    return ss_unit_variables(file->schema.variables) + SS_RECORD_STATUS + 1;
}

static column column_of(const ss_file *file, const ss_unit_block *block, int i)
{
    const ss_schema *schema = &file->schema;
    int record = i - ss_unit_variables(schema->variables);
    if (record < 0) {
        const int64_t length = (int64_t)block->results->columns[i].length;
        return (column){&file->variables[i], length,
                        length > 0 ? ss_results_values(block->results, i, 0) : NULL};
    }
    void *const records[] = {
        [SS_RECORD_CPU_PATH] = block->cpu_path,
        [SS_RECORD_FAILURE] = block->failure,
        [SS_RECORD_CHECKSUM] = block->checksum,
        [SS_RECORD_SOLUTION_CHECKSUM] = block->solution_checksum,
        [SS_RECORD_STATUS] = block->status,
    };
    return (column){&file->records[record], 1, records[record]};
}

static bool any_results(const ss_unit_block *block)
{
    for (int unit = 0; unit < block->count; unit++)
        if (ss_has_results(block->status[unit]))
            return true;
    return false;
}

/* It reads in the reverse order of writing, so a status never promises what is read before it. */
bool ss_file_get(const ss_file *file, ss_unit_block *block, ss_error *error)
{
    for (int i = columns_of(file) - 1; i >= 0; i--) {
        column at = column_of(file, block, i);
        if (at.values &&
            !ss_h5_read(at.array, block->first * at.length, block->count * at.length, at.values))
            return ss_file_unreadable(file, error);
        if (at.array == &file->records[SS_RECORD_STATUS] && !any_results(block))
            break;
    }
    if (file->schema.holding_count > 1 &&
        !(ss_h5_read(&file->records[SS_RECORD_HOLDING], block->first, block->count,
                     block->holding) &&
          ss_h5_read(&file->records[SS_RECORD_PARTIAL_CHECKSUM], block->first, block->count,
                     block->partial_checksum)))
        return ss_file_unreadable(file, error);
    ss_block_verify(block);
    return true;
}

bool ss_file_put(const ss_file *file, ss_unit_block *block, ss_error *error)
{
    ss_block_seal(block);
    for (int i = 0, columns = columns_of(file); i < columns; i++) {
        column at = column_of(file, block, i);
        if (!ss_h5_write(at.array, block->first * at.length, block->count * at.length, at.values))
            return ss_file_unwritable(file, error);
    }
    return true;
}

bool ss_file_put_holdings(const ss_file *file, const ss_unit_block *block, ss_error *error)
{
    return (ss_h5_write(&file->records[SS_RECORD_HOLDING], block->first, block->count,
                        block->holding) &&
            ss_h5_write(&file->records[SS_RECORD_PARTIAL_CHECKSUM], block->first, block->count,
                        block->partial_checksum)) ||
           ss_file_unwritable(file, error);
}

/* One member of each of the structures, to or from its own array of the file. */
static bool transfer_member(const ss_h5_array *array, int first_cell, int count, void *member,
                            size_t size, bool writes)
{
    SS_SCRATCH(scratch);
    char *values = ss_arena_alloc(&scratch, count, size), *at = member;
    if (!writes && !ss_h5_read(array, first_cell, count, values))
        return false;
    for (char *value = values; value < values + count * size; value += size, at += sizeof(ss_weak))
        memcpy(writes ? value : at, writes ? at : value, size);
    return !writes || ss_h5_write(array, first_cell, count, values);
}

static bool transfer_weak(const ss_file *file, int first_cell, int count, ss_weak *weak,
                          bool writes)
{
    const ss_variables all = file->schema.variables;
    for (int i = ss_unit_variables(all); i < all.count; i++)
        if (!transfer_member(&file->variables[i], first_cell, count,
                             &weak->values[all.items[i].index], sizeof(double), writes))
            return false;
    return !ss_has_weak_measures(all) ||
           (transfer_member(&file->records[SS_RECORD_WEAK_SEEDS], first_cell, count, &weak->seeds,
                            sizeof(int32_t), writes) &&
            transfer_member(&file->records[SS_RECORD_WEAK_CHECKSUM], first_cell, count,
                            &weak->checksum, sizeof(int32_t), writes));
}

bool ss_file_get_weak(const ss_file *file, int first_cell, int count, ss_weak *weak,
                      ss_error *error)
{
    for (int i = 0; i < count; i++)
        for (int j = 0; j < SS_WEAK_VALUES; j++)
            weak[i].values[j] = NAN;
    return transfer_weak(file, first_cell, count, weak, false) || ss_file_unreadable(file, error);
}

bool ss_file_put_weak(const ss_file *file, int first_cell, int count, const ss_weak *weak,
                      ss_error *error)
{
    return transfer_weak(file, first_cell, count, (ss_weak *)weak, true) ||
           ss_file_unwritable(file, error);
}

bool ss_file_get_reasons(const ss_file *file, ss_reasons reasons, ss_error *error)
{
    memset(reasons, 0, sizeof(ss_reasons));
    if (file->reasons.id > 0 && !ss_h5_read(&file->reasons, 0, sizeof(ss_reasons), reasons))
        return ss_file_unreadable(file, error);
    for (int row = 0; row < SS_REASONS; row++)
        reasons[row][SS_REASON_BYTES - 1] = '\0';
    return true;
}

/* The table is a hash table, so that ranks with different reasons seldom race for one row. */
bool ss_file_put_reason(const ss_file *file, const char *reason, int8_t *row, ss_error *error)
{
    ss_reasons reasons;
    if (!ss_file_get_reasons(file, reasons, error))
        return false;
    uint64_t start = XXH3_64bits(reason, strlen(reason)) % (SS_REASONS - 1);
    for (int i = 0; *reason && i < SS_REASONS - 1; i++) {
        *row = (int8_t)(1 + (start + i) % (SS_REASONS - 1));
        if (!*reasons[*row] || strcmp(reasons[*row], reason) == 0)
            return ss_h5_write(&file->reasons, *row * SS_REASON_BYTES, (int64_t)strlen(reason),
                               reason) ||
                   ss_file_unwritable(file, error);
    }
    *row = 0;
    return true;
}

static bool get_field(const ss_file *file, const ss_metadata_field *field, ss_metadata *metadata,
                      ss_error *error)
{
    if (field->is_new && H5Lexists(file->id, field->name, H5P_DEFAULT) == 0)
        return true;
    SS_SCRATCH(scratch);
    const ss_grid *grid = file->schema.grid;
    int cells = ss_grid_cells(grid), count = field->of_problem ? cells / grid->entry_count : cells;
    double *values = SS_NEW(&scratch, double, count);
    ss_h5_array array = {0};
    bool opened = open_array(file, &array, field->name, H5T_NATIVE_DOUBLE, error) &&
                  has_size(&array, field->name, count, error);
    if (!opened)
        ss_error_prefix(error, "cannot use %s: ", file->path);
    bool read = opened && (ss_h5_read(&array, 0, count, values) || ss_file_unreadable(file, error));
    ss_h5_close(&array);
    for (int cell = 0; cell < cells; cell++)
        *ss_metadata_value(&metadata[cell], field) = values[cell % count];
    return read;
}

const ss_metadata *ss_file_get_metadata(const ss_file *file, ss_arena *arena, ss_error *error)
{
    ss_metadata *metadata = ss_metadata_unknown(ss_grid_cells(file->schema.grid), arena);
    for (int i = 0; i < SS_METADATA_FIELDS; i++)
        if (!get_field(file, &ss_metadata_fields[i], metadata, error))
            return NULL;
    return metadata;
}
