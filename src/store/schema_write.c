/* Lays out a new file. */
#include "store/schema.h"

#include "base/version.h"
#include "measure/flags.h"
#include "store/cell_keys.h"

#include <gsl/gsl_version.h>
#include <math.h>
#include <mpi.h>
#include <string.h>

static const char *library_versions(ss_arena *arena)
{
    char mpi[MPI_MAX_LIBRARY_VERSION_STRING];
    int length;
    MPI_Get_library_version(mpi, &length); /* allowed before MPI_Init */
    unsigned major, minor, release;
    H5get_libversion(&major, &minor, &release);
    return ss_arena_printf(arena, "HDF5 %u.%u.%u; GSL %s; %.*s; compiler %s", major, minor, release,
                           gsl_version, (int)strcspn(mpi, ",\n"), mpi, __VERSION__);
}

void ss_add_provenance(ss_h5_builder *builder, const ss_grid *grid)
{
    SS_SCRATCH(scratch);
    ss_stored_grid stored = ss_grid_write(grid, &scratch);
    for (int i = 0; i < SS_COUNT(ss_stored_attributes); i++)
        ss_h5_set_text(builder, ".", ss_stored_attributes[i], stored.texts[i]);
    ss_h5_set_text(builder, ".", "version", ss_version);
    ss_h5_set_text(builder, ".", "commit", ss_commit);
    ss_h5_set_text(builder, ".", "libraries", library_versions(&scratch));
}

void ss_add_extents(ss_h5_builder *builder, const int lengths[SS_PER_CELL])
{
    for (int i = 0; i < SS_PER_CELL; i++)
        if (ss_extent_table[i].dimension && lengths[i] > 0)
            ss_h5_add_dimension(builder, ss_extent_table[i].dimension, ss_extent_table[i].long_name,
                                lengths[i]);
}

ss_h5_dims ss_with_extent(ss_h5_dims dims, ss_extent extent)
{
    return ss_extent_table[extent].dimension ? ss_h5_with(dims, ss_extent_table[extent].dimension)
                                             : dims;
}

static void add_axis(ss_h5_builder *builder, const ss_setting *axis, ss_arena *arena)
{
    double *numbers = SS_NEW(arena, double, axis->count);
    const char **texts = SS_NEW(arena, const char *, axis->count);
    for (int i = 0; i < axis->count; i++) {
        numbers[i] = axis->values[i].number;
        texts[i] = axis->values[i].text;
    }
    const char *long_name = ss_arena_printf(arena, "the problem's key %s", axis->key);
    if (ss_setting_is_numeric(axis))
        ss_h5_add_coordinate(builder, axis->key, long_name, H5T_NATIVE_DOUBLE, axis->count,
                             numbers);
    else
        ss_h5_add_coordinate(builder, axis->key, long_name, ss_h5_string(), axis->count, texts);
}

static void add_coordinates(ss_h5_builder *builder, const ss_grid *grid, ss_arena *arena)
{
    const char **labels = SS_NEW(arena, const char *, grid->entry_count);
    for (int i = 0; i < grid->entry_count; i++)
        labels[i] = grid->entries[i].label;
    ss_h5_add_coordinate(builder, "algorithm", "algorithm", ss_h5_string(), grid->entry_count,
                         labels);
    for (int i = 0; i < grid->axis_count; i++)
        add_axis(builder, grid->axes[i], arena);
    ss_h5_add_coordinate(builder, "n", "sample size", H5T_NATIVE_INT32, grid->n_count, grid->n);
    ss_h5_add_coordinate(builder, "seed", "seed", H5T_NATIVE_INT32, grid->seed_count, grid->seeds);
}

static ss_h5_dims dims_of_problem(ss_h5_dims dims, const ss_grid *grid)
{
    for (int i = 0; i < grid->axis_count; i++)
        dims = ss_h5_with(dims, grid->axes[i]->key);
    return ss_h5_with(dims, "n");
}

static ss_h5_dims dims_of(const ss_grid *grid, ss_extent extent)
{
    ss_h5_dims cell = dims_of_problem((ss_h5_dims){1, {"algorithm"}}, grid);
    return extent == SS_PER_CELL ? cell : ss_with_extent(ss_h5_with(cell, "seed"), extent);
}

/* The table of measures gives the meaning of all but a problem's own. */
static void describe(ss_h5_builder *builder, const ss_variable *variable)
{
    const char *name = variable->name;
    if (variable->definition)
        ss_h5_set_text(builder, name, "definition", variable->definition);
    if (ss_is_own(variable)) {
        ss_h5_set_text(builder, name, "own", variable->kind == SS_SCORE ? "score" : "measure");
    } else if (strcmp(name, "flags") == 0) {
        double masks[SS_FLAG_COUNT];
        for (int bit = 0; bit < SS_FLAG_COUNT; bit++)
            masks[bit] = 1 << bit;
        ss_h5_set(builder, name, "flag_masks", H5T_NATIVE_DOUBLE, SS_FLAG_COUNT, masks);
        ss_h5_set_text(builder, name, "flag_meanings", ss_flag_meanings);
    }
}

static void add_variables(ss_h5_builder *builder, const ss_schema *schema, ss_arena *arena)
{
    const char *names = "";
    for (int i = 0; i < schema->variables.count; i++) {
        const ss_variable *variable = &schema->variables.items[i];
        ss_h5_add_variable(builder, variable->name, variable->long_name, H5T_NATIVE_DOUBLE,
                           dims_of(schema->grid, variable->extent), NULL);
        ss_h5_set_text(builder, variable->name, "per", ss_extent_table[variable->extent].word);
        describe(builder, variable);
        names = ss_joined(names, " ", variable->name, arena);
    }
    ss_h5_set_text(builder, ".", "measures", names);
}

static void add_records(ss_h5_builder *builder, const ss_schema *schema, ss_arena *arena)
{
    ss_h5_add_group(builder, SS_STATE_GROUP);
    for (const ss_record *record = ss_record_table; record < ss_record_table + SS_RECORDS; record++)
        if (ss_schema_has(schema, record))
            ss_h5_add_variable(builder, record->name, record->long_name, ss_record_type(record),
                               dims_of(schema->grid, record->extent), NULL);
    const ss_h5_dims table = {2, {SS_STATE_GROUP "/reason", SS_STATE_GROUP "/reason_byte"}};
    ss_h5_add_dimension(builder, table.names[0], "kind of failure", SS_REASONS);
    ss_h5_add_dimension(builder, table.names[1], "byte of a reason", SS_REASON_BYTES);
    ss_h5_add_variable(builder, SS_STATE_GROUP "/failure_reason", "why units failed, in UTF-8",
                       H5T_NATIVE_UINT8, table, ss_arena_alloc(arena, SS_REASONS, SS_REASON_BYTES));
}

/* From a value for each cell. That of a problem comes from any algorithm that has one. */
static void add_constant(ss_h5_builder *builder, const ss_grid *grid, const char *name,
                         const char *long_name, bool of_problem, double *values)
{
    const int cells = ss_grid_cells(grid), count = of_problem ? cells / grid->entry_count : cells;
    for (int cell = count; cell < cells; cell++)
        if (isnan(values[cell % count]))
            values[cell % count] = values[cell];
    const ss_h5_dims dims =
        of_problem ? dims_of_problem((ss_h5_dims){0}, grid) : dims_of(grid, SS_PER_CELL);
    ss_h5_add_variable(builder, name, long_name, H5T_NATIVE_DOUBLE, dims, values);
}

static void add_field(ss_h5_builder *builder, const ss_grid *grid, const ss_metadata_field *field,
                      ss_metadata *metadata)
{
    SS_SCRATCH(scratch);
    double *values = SS_NEW(&scratch, double, ss_grid_cells(grid));
    for (int cell = 0; cell < ss_grid_cells(grid); cell++)
        values[cell] = *ss_metadata_value(&metadata[cell], field);
    add_constant(builder, grid, field->name, field->long_name, field->of_problem, values);
}

static void add_key(ss_h5_builder *builder, const ss_grid *grid, const ss_metadata *metadata,
                    const char *key, bool of_problem)
{
    SS_SCRATCH(scratch);
    const char *owner = of_problem ? "problem" : "algorithm",
               *name = ss_arena_printf(&scratch, "%s_%s", owner, key),
               *long_name =
                   ss_arena_printf(&scratch, "the %s's key %s, if it is a number", owner, key);
    if (H5Lexists(builder->file, name, H5P_DEFAULT) != 0)
        return;
    const double *of_entry = of_problem ? NULL : ss_numbers_by_entry(grid, metadata, key, &scratch);
    if (of_entry)
        ss_h5_add_variable(builder, name, long_name, H5T_NATIVE_DOUBLE,
                           (ss_h5_dims){1, {"algorithm"}}, of_entry);
    else
        add_constant(builder, grid, name, long_name, of_problem,
                     ss_numbers_by_cell(grid, metadata, key, of_problem, &scratch));
}

/* Those that no field covers, such as a plug-in's own. */
static void add_numeric_keys(ss_h5_builder *builder, const ss_grid *grid,
                             const ss_metadata *metadata)
{
    for (int i = 0; i < grid->problem.count; i++)
        if (ss_setting_has_formula(&grid->problem.items[i]))
            add_key(builder, grid, metadata, grid->problem.items[i].key, true);
    for (const ss_entry *entry = grid->entries; entry < grid->entries + grid->entry_count; entry++)
        for (const ss_setting *s = entry->settings.items;
             s < entry->settings.items + entry->settings.count; s++)
            if (ss_setting_is_numeric(s) || s->values->kind > SS_FORMULA)
                add_key(builder, grid, metadata, s->key, false);
}

void ss_schema_write(ss_h5_builder *builder, const ss_schema *schema, ss_metadata *metadata)
{
    SS_SCRATCH(scratch);
    ss_h5_set(builder, ".", "format_version", H5T_NATIVE_INT32, 0, &(int32_t){SS_FORMAT_VERSION});
    ss_add_provenance(builder, schema->grid);
    ss_h5_set_text(builder, ".", "history", schema->history);
    add_coordinates(builder, schema->grid, &scratch);
    ss_add_extents(builder, schema->lengths);
    add_variables(builder, schema, &scratch);
    for (int i = 0; i < SS_METADATA_FIELDS; i++)
        add_field(builder, schema->grid, &ss_metadata_fields[i], metadata);
    add_numeric_keys(builder, schema->grid, metadata);
    add_records(builder, schema, &scratch);
}

/* A line for each but the first, with "NAME=AMOUNT " for every variable that is not whole. */
void ss_schema_write_holdings(ss_h5_builder *builder, const ss_schema *schema)
{
    SS_SCRATCH(scratch);
    const char *text = "";
    for (int k = 1; k < schema->holding_count; k++) {
        const char *line = "";
        for (int i = 0; i < ss_unit_variables(schema->variables); i++)
            if (schema->holdings[k][i] < schema->holdings[0][i])
                line = ss_arena_printf(&scratch, "%s%s=%d ", line, schema->variables.items[i].name,
                                       schema->holdings[k][i]);
        text = ss_arena_printf(&scratch, "%s%s\n", text, line);
    }
    ss_h5_set_text(builder, SS_STATE_GROUP, "holdings", text);
}
