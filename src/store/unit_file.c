#include "store/unit_file.h"

#include "cell/instance.h"
#include "sample/indices.h"
#include "sample/sample.h"
#include "store/schema.h"

#include <math.h>
#include <string.h>

enum { MOST_DRAWS = 1000000, MOST_SPREAD_VALUES = 100000000 };

static const ss_h5_dims scalar = {0};

static void add_vector(ss_h5_builder *builder, const char *name, const char *long_name, hid_t type,
                       const char *dimension, const void *values)
{
    ss_h5_add_variable(builder, name, long_name, type, (ss_h5_dims){1, {dimension}}, values);
}

/* Rows `ids` of the table, or its first `count` if that is NULL. Sparse rows may be too many to
 * spread out, and are then left to add_sparse_rows. */
static void add_rows(ss_h5_builder *builder, const char *name, const char *long_name,
                     const char *dimension, const ss_rows *table, const int32_t *ids, int count)
{
    const size_t size = (size_t)count * table->width;
    if (!table->values && size > MOST_SPREAD_VALUES)
        return;
    SS_SCRATCH(scratch);
    double *values = SS_NEW(&scratch, double, size);
    for (int i = 0; i < count; i++)
        ss_row_copy(table, ids ? ids[i] : i, values + (size_t)i * table->width);
    ss_h5_add_variable(builder, name, long_name, H5T_NATIVE_DOUBLE,
                       (ss_h5_dims){2, {dimension, "z_index"}}, values);
}

static void add_replays(ss_h5_builder *builder, const ss_sample *sample, int replays)
{
    SS_SCRATCH(scratch);
    int32_t *positions = SS_NEW(&scratch, int32_t, replays),
            *ids = SS_NEW(&scratch, int32_t, replays);
    for (int k = 0; k < replays; k++) {
        positions[k] = sample->replacements[k].position;
        ids[k] = sample->replacements[k].new_id;
    }
    if (replays == 0) /* These variables are there even when they are empty. */
        ss_h5_add_dimension(builder, "replay", "neighbouring sample", 0);
    add_vector(builder, "replaced", "the row that a replay replaces", H5T_NATIVE_INT32, "replay",
               positions);
    add_rows(builder, "replacement", "the row that takes its place", "replay", sample->table, ids,
             replays);
    if (!sample->table->values)
        add_vector(builder, "replacement_id", "row of the population", H5T_NATIVE_INT32, "replay",
                   ids);
}

/* Compressed sparse rows, in variables whose names start with `name`. */
static void add_sparse_rows(ss_h5_builder *builder, const char *name, const char *nonzero,
                            const ss_rows *rows)
{
    SS_SCRATCH(scratch);
    const char *row = ss_arena_printf(&scratch, "%s_row", name);
    const struct {
        const char *suffix, *long_name, *dimension;
        hid_t type;
        const void *values;
    } parts[] = {
        {"end", "nonzeros up to the end of the row", row, H5T_NATIVE_INT64, rows->start + 1},
        {"column", "feature of the nonzero", nonzero, H5T_NATIVE_INT32, rows->column},
        {"value", "value of the nonzero", nonzero, H5T_NATIVE_DOUBLE, rows->nonzero},
        {"label", "label", row, H5T_NATIVE_DOUBLE, rows->label},
        {"group", "group", row, H5T_NATIVE_INT32, rows->group}};
    ss_h5_add_dimension(builder, nonzero, "nonzero of these rows", (int)rows->start[rows->count]);
    for (int i = 0; i < SS_COUNT(parts); i++)
        if (parts[i].values)
            add_vector(builder, ss_arena_printf(&scratch, "%s_%s", name, parts[i].suffix),
                       parts[i].long_name, parts[i].type, parts[i].dimension, parts[i].values);
}

static void add_test_rows(ss_h5_builder *builder, const ss_rows *rows)
{
    ss_h5_add_dimension(builder, "test_row", "row of the test file", rows->count);
    add_rows(builder, "test", "the test rows, after scaling", "test_row", rows, NULL, rows->count);
    if (!rows->values)
        add_sparse_rows(builder, "test", "test_nonzero", rows);
}

static void add_sample(ss_h5_builder *builder, const ss_cell *cell, int32_t seed)
{
    SS_SCRATCH(scratch);
    const bool has_block = ss_needs_block(cell);
    const ss_instance measured =
        has_block ? ss_instance_on_block(&cell->instance, seed, &(ss_interrupt){0})
                  : cell->instance;
    const ss_source *source = &measured.source;
    ss_sample sample;
    ss_sample_draw(&sample, source, seed, cell->recording.replays, &(ss_interrupt){0}, &scratch,
                   &scratch);
    ss_h5_add_dimension(builder, "z_index", "feature, then any label and group", source->width);
    ss_h5_add_dimension(builder, "row", "row of the sample", source->n);
    add_rows(builder, "sample", "the sample", "row", sample.table, sample.ids, source->n);
    if (source->rows && (has_block || !source->sampler)) {
        ss_h5_add_dimension(builder, "population_row", "row of the population",
                            source->rows->count);
        add_rows(builder, "population", "the population, after scaling", "population_row",
                 source->rows, NULL, source->rows->count);
    }
    add_replays(builder, &sample, cell->recording.replays);
    if (!sample.table->values) {
        add_sparse_rows(builder, "population", "nonzero", sample.table);
        add_vector(builder, "sample_id", "row of the population", H5T_NATIVE_INT32, "row",
                   sample.ids);
    }
    if (source->test)
        add_test_rows(builder, source->test);
}

static void add_indices(ss_h5_builder *builder, const ss_cell *cell, int32_t seed, double draws)
{
    SS_SCRATCH(scratch);
    const int agents = cell->method.agents,
              each = (int)fmin(draws, floor(MOST_DRAWS / (double)agents)), count = each * agents;
    int32_t *indices = SS_NEW(&scratch, int32_t, count + SS_INDEX_BLOCK), *own = indices;
    for (ss_share share = {0, agents}; share.agent < agents; share.agent++, own += each) {
        ss_indices stream;
        ss_indices_init(&stream, seed, cell->instance.shape.n, share, cell->method.shuffle,
                        &scratch);
        for (int first = 0; first < each; first += SS_INDEX_BLOCK)
            ss_index_block(&stream, first / SS_INDEX_BLOCK, own + first);
        for (int i = 0; i < each; i++)
            own[i] = ss_position_in_sample(own[i], share);
    }
    ss_h5_add_dimension(builder, "draw", "draw of a batch index", count);
    add_vector(builder, "indices", "the batch indices in the order used, up to a million",
               H5T_NATIVE_INT32, "draw", indices);
}

/* Each agent has taken so many, and the list has them agent after agent. */
static void add_numbers(ss_h5_builder *builder, const char *name, const char *long_name, int agents,
                        ss_stream stream, double (*draw)(ss_random *), double taken)
{
    SS_SCRATCH(scratch);
    const int each = (int)fmin(taken, floor(MOST_DRAWS / (double)agents)), count = each * agents;
    if (count == 0)
        return;
    double *numbers = SS_NEW(&scratch, double, count);
    for (int agent = 0; agent < agents; agent++) {
        ss_random random;
        ss_random_start(&random, ss_stream_of_agent(stream, agent));
        for (int i = 0; i < each; i++)
            numbers[agent * each + i] = draw(&random);
    }
    const char *dimension = ss_arena_printf(&scratch, "%s_index", name);
    ss_h5_add_dimension(builder, dimension, "place in the order used, up to a million", count);
    add_vector(builder, name, long_name, H5T_NATIVE_DOUBLE, dimension, numbers);
}

/* Each is there only if the run has used it. */
static void add_random_numbers(ss_h5_builder *builder, const ss_cell *cell, int32_t seed,
                               const ss_run_totals *totals)
{
    const ss_shape *shape = &cell->instance.shape;
    const int agents = cell->method.agents;
    const ss_stream sigma = {seed, shape->n, SS_FOR_SIGMA},
                    rows = {seed, shape->n, SS_FOR_GRADIENTS},
                    updates = {seed, shape->n, SS_FOR_UPDATES};
    add_numbers(builder, "noise", "the normal numbers that sigma multiplies", agents, sigma,
                ss_normal, totals->noise);
    add_numbers(builder, "row_uniforms", "the uniform numbers that the rows of minibatches got",
                agents, rows, ss_uniform, totals->draws * shape->uniforms);
    add_numbers(builder, "row_normals", "the normal numbers that the rows of minibatches got",
                agents, rows, ss_normal, totals->draws * shape->normals);
    add_numbers(builder, "update_uniforms", "the uniform numbers that updates drew", agents,
                updates, ss_uniform, totals->uniforms);
    add_numbers(builder, "update_normals", "the normal numbers that updates drew", agents, updates,
                ss_normal, totals->normals);
}

static void add_start(ss_h5_builder *builder, const ss_instance *instance, int32_t seed)
{
    SS_SCRATCH(scratch);
    if (!ss_has_start(instance->problem))
        return;
    ss_h5_add_dimension(builder, "start_index", "coordinate of x, then of y",
                        instance->x_size + instance->y_size);
    add_vector(builder, "start", "the problem's own start, before it is projected",
               H5T_NATIVE_DOUBLE, "start_index",
               ss_own_start(instance, seed, instance->shape.n, &scratch));
}

static void add_worst_neighbour(ss_h5_builder *builder, const ss_cell *cell,
                                const ss_bundle *bundle)
{
    SS_SCRATCH(scratch);
    double *z = SS_NEW(&scratch, double, cell->instance.source.width);
    const int32_t position = ss_bundle_worst_replacement(bundle, z);
    if (position < 0)
        return;
    ss_h5_add_variable(builder, "worst_replaced", "the row that the worst neighbour replaces",
                       H5T_NATIVE_INT32, scalar, &position);
    add_vector(builder, "worst_replacement", "the row that takes its place", H5T_NATIVE_DOUBLE,
               "z_index", z);
}

/* x or y. */
static void add_output(ss_h5_builder *builder, const ss_cell *cell, const double *points,
                       ss_extent part)
{
    SS_SCRATCH(scratch);
    size_t rows = 1 + cell->recording.replays,
           size = part == SS_PER_X ? cell->instance.x_size : cell->instance.y_size;
    int offset = part == SS_PER_X ? 0 : cell->instance.x_size;
    double *values = SS_NEW(&scratch, double, rows *size);
    for (size_t row = 0; row < rows; row++)
        memcpy(values + row * size,
               points + row * (cell->instance.x_size + cell->instance.y_size) + offset,
               size * sizeof *values);
    ss_h5_add_variable(builder, part == SS_PER_X ? "x" : "y", "the output", H5T_NATIVE_DOUBLE,
                       ss_with_extent((ss_h5_dims){1, {"trajectory"}}, part), values);
}

static void add_measures(ss_h5_builder *builder, ss_variables variables, const ss_results *results)
{
    for (int i = 0; i < results->column_count; i++) {
        const ss_variable *at = &variables.items[i];
        if (!ss_is_output(at))
            ss_h5_add_variable(builder, at->name, at->long_name, H5T_NATIVE_DOUBLE,
                               ss_with_extent(scalar, at->extent),
                               ss_results_values(results, i, 0));
    }
}

static void add_record(ss_h5_builder *builder, ss_record_id id, int value)
{
    const ss_record *record = &ss_record_table[id];
    ss_h5_add_variable(builder, record->name, record->long_name, H5T_NATIVE_INT32, scalar, &value);
}

bool ss_unit_file_write(const ss_lock *lock, const ss_grid *grid, const ss_cell *cell,
                        const ss_bundle *bundle, ss_error *error)
{
    const ss_results *results = ss_bundle_results(bundle);
    const ss_outputs outputs = ss_bundle_outputs(bundle);
    int lengths[SS_PER_CELL];
    ss_extent_lengths(cell, lengths);
    ss_h5_builder builder = ss_h5_create(lock->temporary_path);
    ss_add_provenance(&builder, grid);
    ss_add_extents(&builder, lengths);
    if (lengths[SS_PER_Y] == 0)
        ss_h5_add_dimension(&builder, "y_index", "coordinate of y", 0);
    add_sample(&builder, cell, grid->seeds[0]);
    add_indices(&builder, cell, grid->seeds[0], outputs.totals->draws);
    add_random_numbers(&builder, cell, grid->seeds[0], outputs.totals);
    add_start(&builder, &cell->instance, grid->seeds[0]);
    add_worst_neighbour(&builder, cell, bundle);
    ss_h5_add_dimension(&builder, "trajectory", "0 for the sample, then each replay",
                        1 + cell->recording.replays);
    add_output(&builder, cell, outputs.points, SS_PER_X);
    add_output(&builder, cell, outputs.points, SS_PER_Y);
    add_record(&builder, SS_RECORD_STATUS, ss_results_statuses(results)[0]);
    add_record(&builder, SS_RECORD_CPU_PATH, ss_cpu());
    add_measures(&builder, *cell->variables, results);
    ss_metadata metadata = ss_metadata_of(cell);
    for (const ss_metadata_field *field = ss_metadata_fields;
         field < ss_metadata_fields + SS_METADATA_FIELDS; field++)
        ss_h5_add_variable(&builder, field->name, field->long_name, H5T_NATIVE_DOUBLE, scalar,
                           ss_metadata_value(&metadata, field));
    return ss_h5_finish(&builder, lock->path, error) && ss_lock_publish(lock, error);
}
