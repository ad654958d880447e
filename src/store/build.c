#include "store/build.h"

#include "base/paths.h"
#include "sweep/union.h"

#include <math.h>
#include <string.h>
#include <sys/statvfs.h>

ss_schema ss_schema_of_spec(const ss_file_spec *spec, ss_arena *arena)
{
    const ss_recording *recording = &spec->grid->recording;
    ss_schema schema = {
        .version = SS_FORMAT_VERSION,
        .grid = spec->grid,
        .variables = spec->variables,
        .lengths = {[SS_PER_UNIT] = 1,
                    [SS_PER_REPLAY] = recording->replays,
                    [SS_PER_POINT] = recording->trace_points,
                    [SS_PER_CELL] = 1},
        .history = "",
        .holdings = {ss_whole_amounts(spec->variables, recording->replays, arena)},
        .holding_count = 1,
    };
    double x_size = 1, y_size = 1; /* With no y, it is one NaN. */
    for (int cell = 0; spec->wanted && cell < ss_grid_cells(spec->wanted); cell++) {
        x_size = fmax(x_size, spec->metadata[cell].x_size);
        y_size = fmax(y_size, spec->metadata[cell].y_size);
    }
    for (int i = 0; i < spec->source_count; i++) {
        const ss_schema *source = &spec->sources[i]->schema;
        x_size = fmax(x_size, source->lengths[SS_PER_X]);
        y_size = fmax(y_size, source->lengths[SS_PER_Y]);
        schema.history = ss_unite_lines(schema.history, source->history, arena);
    }
    schema.history =
        ss_arena_printf(arena, "%s\n", ss_unite_lines(schema.history, ss_this_build(arena), arena));
    schema.lengths[SS_PER_X] = recording->keep_solutions ? (int)x_size : 0;
    schema.lengths[SS_PER_Y] = recording->keep_solutions ? (int)y_size : 0;
    return schema;
}

static bool check_room(const ss_schema *schema, const ss_lock *lock, ss_error *error)
{
    SS_SCRATCH(scratch);
    struct statvfs disk;
    if (statvfs(ss_path_folder(lock->path, &scratch), &disk) != 0 || disk.f_blocks == 0)
        return true; /* It does not say, so the writes will tell. */
    double needed = ss_schema_bytes(schema),
           available = (double)disk.f_bavail * (double)disk.f_frsize;
    return needed <= available ||
           ss_fail(error, "cannot write %s: it needs %.1f MB, and its disk has %.1f MB free",
                   lock->path, needed / 1e6, available / 1e6);
}

/* Later ones fill only the cells that are still unknown. */
static void add_metadata(ss_metadata *metadata, const ss_grid *grid, const ss_metadata *more,
                         const ss_grid *part)
{
    SS_SCRATCH(scratch);
    ss_grid_map map = ss_grid_map_into(part, grid, &scratch);
    for (int cell = 0; cell < ss_grid_cells(part); cell++) {
        ss_metadata *known = &metadata[ss_grid_map_cell(&map, cell)];
        if (!(known->iterations > 0) && more[cell].iterations > 0)
            *known = more[cell];
    }
}

static bool gather_metadata(const ss_file_spec *spec, ss_metadata *metadata, ss_error *error)
{
    if (spec->wanted)
        add_metadata(metadata, spec->grid, spec->metadata, spec->wanted);
    for (int i = 0; i < spec->source_count; i++) {
        SS_SCRATCH(scratch);
        const ss_metadata *more = ss_file_get_metadata(spec->sources[i], &scratch, error);
        if (!more)
            return false;
        add_metadata(metadata, spec->grid, more, spec->sources[i]->schema.grid);
    }
    return true;
}

static bool write_skeleton(const ss_file_spec *spec, const ss_lock *lock, ss_error *error)
{
    SS_SCRATCH(scratch);
    ss_schema schema = ss_schema_of_spec(spec, &scratch);
    ss_metadata *metadata = ss_metadata_unknown(ss_grid_cells(spec->grid), &scratch);
    if (!check_room(&schema, lock, error) || !gather_metadata(spec, metadata, error))
        return false;
    ss_h5_builder builder = ss_h5_create(lock->temporary_path);
    ss_schema_write(&builder, &schema, metadata);
    return ss_h5_finish(&builder, lock->path, error);
}

static bool fill(ss_file *file, const ss_file_spec *spec, ss_error *error)
{
    if (!ss_gather(spec, &file->schema, file, NULL, &file->arena, error))
        return false;
    ss_h5_builder builder = {.file = file->id};
    ss_schema_write_holdings(&builder, &file->schema);
    return !builder.cause || ss_file_unwritable(file, error);
}

bool ss_build(const ss_file_spec *spec, const ss_lock *lock, ss_error *error)
{
    if (!write_skeleton(spec, lock, error))
        return false;
    ss_file *file = ss_file_open(lock->temporary_path, true, error);
    if (!file)
        return false;
    file->path = lock->path;
    bool filled = fill(file, spec, error);
    if (!ss_file_close(file) && filled)
        return ss_fail(error, "cannot write %s: %s", lock->path, strerror(ss_h5_cause()));
    return filled && ss_lock_publish(lock, error);
}
