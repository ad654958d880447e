#include "store/schema.h"

#include "base/version.h"
#include "measure/flags.h"
#include "store/cell_keys.h"
#include "sweep/stored.h"

#include <gsl/gsl_version.h>
#include <math.h>
#include <mpi.h>
#include <stdlib.h>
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

static const struct {
    const char *word;                  /* in a variable's attribute `per` */
    const char *dimension, *long_name; /* the one that it adds to those of a unit */
} extents[] = {
    [SS_PER_UNIT] = {"unit", NULL, NULL},
    [SS_PER_REPLAY] = {"replay", "replay", "neighbouring sample"},
    [SS_PER_X] = {"coordinate of x", "x_index", "coordinate of x"},
    [SS_PER_Y] = {"coordinate of y", "y_index", "coordinate of y"},
    [SS_PER_POINT] = {"point", "point", "point of the trace"},
    [SS_PER_CELL] = {"cell", NULL, NULL},
};

static const char *const stored_attributes[SS_STORED_MEASURES] = {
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
    return record->extent != SS_PER_CELL ||
           ss_unit_variables(schema->variables) < schema->variables.count;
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
    for (int i = 0; i < SS_COUNT(stored_attributes); i++)
        ss_h5_set_text(builder, ".", stored_attributes[i], stored.texts[i]);
    ss_h5_set_text(builder, ".", "version", ss_version);
    ss_h5_set_text(builder, ".", "commit", ss_commit);
    ss_h5_set_text(builder, ".", "libraries", library_versions(&scratch));
}

void ss_add_extents(ss_h5_builder *builder, const int lengths[SS_PER_CELL])
{
    for (int i = 0; i < SS_PER_CELL; i++)
        if (extents[i].dimension && lengths[i] > 0)
            ss_h5_add_coordinate(builder, extents[i].dimension, extents[i].long_name,
                                 H5T_NATIVE_INT32, lengths[i], NULL);
}

ss_h5_dims ss_with_extent(ss_h5_dims dims, ss_extent extent)
{
    return extents[extent].dimension ? ss_h5_with(dims, extents[extent].dimension) : dims;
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
    if (variable->kind == SS_SCORE || variable->kind == SS_OWN) {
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
        ss_h5_set_text(builder, variable->name, "per", extents[variable->extent].word);
        describe(builder, variable);
        names = ss_arena_printf(arena, "%s%s%s", names, i ? " " : "", variable->name);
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
    ss_h5_add_coordinate(builder, table.names[0], "kind of failure", H5T_NATIVE_INT32, SS_REASONS,
                         NULL);
    ss_h5_add_coordinate(builder, table.names[1], "byte of a reason", H5T_NATIVE_INT32,
                         SS_REASON_BYTES, NULL);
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

static bool read_holding(ss_schema *schema, char *line, ss_arena *arena)
{
    const int count = ss_unit_variables(schema->variables), number = schema->holding_count;
    int *amounts = ss_arena_copy(arena, schema->holdings[0], count, sizeof *amounts);
    for (char *amount; *line && (amount = strchr(line, '=')); line += strspn(line, " ")) {
        *amount = '\0';
        const int i = ss_find_variable((ss_variables){schema->variables.items, count}, line);
        const long held = strtol(amount + 1, &line, 10);
        if (i < 0 || held < 0 || held >= amounts[i])
            return false;
        amounts[i] = (int)held;
    }
    return ss_schema_holding(schema, amounts, arena) == number;
}

static bool read_holdings(hid_t file, ss_schema *schema, ss_arena *arena, ss_error *error)
{
    schema->holdings[0] =
        ss_whole_amounts(schema->variables, schema->grid->recording.replays, arena);
    schema->holding_count = 1;
    char *text = (char *)ss_h5_get_text(file, SS_STATE_GROUP, "holdings", arena);
    while (text && *text)
        if (!read_holding(schema, strsep(&text, "\n"), arena))
            return ss_refuse(error, "it is damaged: its list of what units lack cannot be read");
    return true;
}

/* Version 1 does not say which measures are a problem's own, but has all three forms of each. Its
 * built-in scores are known by name. */
static ss_kind own_kind_in_version_1(hid_t file, const char *name, ss_arena *arena)
{
    static const char *const prefixes[] = {"trace_", "empirical_", "unseen_"};
    for (int i = 0; i < SS_COUNT(prefixes); i++)
        name += strncmp(name, prefixes[i], strlen(prefixes[i])) == 0 ? strlen(prefixes[i]) : 0;
    if (H5Lexists(file, ss_arena_printf(arena, "unseen_%s", name), H5P_DEFAULT) <= 0)
        return SS_BOOKKEEPING;
    return strcmp(name, "auc") == 0 || strcmp(name, "accuracy") == 0 ? SS_SCORE : SS_OWN;
}

static bool read_variable(hid_t file, int version, const char *name, ss_variable *variable,
                          ss_arena *arena)
{
    const char *word = ss_h5_get_text(file, name, "per", arena);
    const char *own = ss_h5_get_text(file, name, "own", arena);
    *variable =
        (ss_variable){.name = name, .long_name = ss_h5_get_text(file, name, "long_name", arena)};
    if (!word || !variable->long_name)
        return false;
    if (own)
        variable->kind = strcmp(own, "score") == 0 ? SS_SCORE : SS_OWN;
    else if (version == 1)
        variable->kind = own_kind_in_version_1(file, name, arena);
    while (strcmp(word, extents[variable->extent].word) != 0)
        if (variable->extent++ == SS_PER_CELL)
            return false;
    ss_describe_variable(variable);
    variable->definition = ss_h5_get_text(file, name, "definition", arena);
    return true;
}

static bool read_variables(hid_t file, const char *names, ss_schema *schema, ss_arena *arena,
                           ss_error *error)
{
    ss_variable *items = NULL;
    int count = 0, weak = 0;
    for (char *rest = ss_arena_printf(arena, "%s", names); rest; count++) {
        const char *name = strsep(&rest, " ");
        items = ss_arena_grow(arena, items, count, sizeof *items);
        if (!read_variable(file, schema->version, name, &items[count], arena))
            return ss_refuse(error, "it is damaged: its variable '%s' cannot be read", name);
        weak += items[count].extent == SS_PER_CELL;
    }
    schema->variables = (ss_variables){items, count};
    bool in_order = weak == count - ss_unit_variables(schema->variables);
    return (in_order && weak <= SS_WEAK_VALUES && weak % 3 == 0) ||
           ss_refuse(error, "it is damaged: its weak measures are incomplete");
}

bool ss_schema_read(hid_t file, ss_schema *schema, ss_arena *arena, ss_error *error)
{
    int32_t version = 0;
    ss_stored_grid stored = {{[SS_STORED_MEASURES] = ""}};
    for (int i = 0; i < SS_COUNT(stored_attributes); i++) {
        const char *text = ss_h5_get_text(file, ".", stored_attributes[i], arena);
        stored.texts[i] = text || i < SS_STORED_IDENTITIES ? text : "";
    }
    if (!ss_h5_get(file, ".", "format_version", H5T_NATIVE_INT32, &version) ||
        !stored.texts[SS_STORED_SWEEP])
        return ss_refuse(error, "it is an HDF5 file, but not the result of a saddlesweep run");
    if (version > SS_FORMAT_VERSION)
        return ss_refuse(
            error,
            "it has format version %d, and saddlesweep %s reads up to %d; use a newer saddlesweep",
            version, ss_version, SS_FORMAT_VERSION);
    const char *names = ss_h5_get_text(file, ".", "measures", arena);
    schema->history = ss_h5_get_text(file, ".", "history", arena);
    if (!stored.texts[SS_STORED_DATA_HASHES] || !stored.texts[SS_STORED_PLUGIN_SOURCES] || !names ||
        !schema->history)
        return ss_refuse(error, "it is damaged: some of its attributes cannot be read");
    schema->version = version;
    schema->grid = ss_grid_read(&stored, arena, error);
    if (!schema->grid || !read_variables(file, names, schema, arena, error))
        return false;
    ss_grid *grid = (ss_grid *)schema->grid;
    grid->measures = ss_measure_names(schema->variables, arena);
    if (version == 1) /* It records local values too, as a sweep that names its measures does. */
        grid->recording.measures = grid->recording.named = grid->measures;
    ss_mark_named(schema->variables, grid->recording.named);
    return read_holdings(file, schema, arena, error);
}
