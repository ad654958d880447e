#include "store/prepare.h"

#include "store/build.h"
#include "sweep/stored.h"
#include "sweep/union.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static ss_file_spec spec_of(const ss_store_request *request)
{
    const ss_grid *wanted = request->wanted;
    return (ss_file_spec){
        .wanted = wanted,
        .metadata = request->metadata,
        .variables = ss_sweep_variables(request->sweep),
        .grid = wanted,
        .doing = "creating the result file",
        .progress = request->progress,
    };
}

double ss_store_bytes(const ss_store_request *request)
{
    SS_SCRATCH(scratch);
    const ss_file_spec spec = spec_of(request);
    const ss_schema schema = ss_schema_of_spec(&spec, &scratch);
    return ss_schema_bytes(&schema);
}

static int64_t count_unfinished(const int8_t *status, const int8_t *holding, int64_t units)
{
    return ss_count_status(SS_PENDING, status, units) +
           (holding ? units - ss_count_status(0, holding, units) : 0);
}

static void copy_holdings(const ss_schema *schema, int64_t units, ss_stored_units *stored,
                          ss_arena *arena)
{
    const int **holdings = SS_NEW(arena, const int *, schema->holding_count);
    for (int i = 1; stored->holding && i < schema->holding_count; i++)
        if (memchr(stored->holding, i, units))
            holdings[i] = ss_arena_copy(arena, schema->holdings[i],
                                        ss_unit_variables(schema->variables), sizeof(int));
    stored->holdings = holdings;
    stored->holding_count = schema->holding_count;
}

/* Puts what a file holds into the numbering of the wanted grid. False if the file has no place for
 * some unit that is asked for. */
static bool renumber(const ss_schema *schema, const ss_integrity *file, const ss_grid *wanted,
                     ss_stored_units *stored, ss_arena *arena)
{
    SS_SCRATCH(scratch);
    const ss_grid *grid = schema->grid;
    const ss_grid_map map = ss_grid_map_into(wanted, grid, &scratch);
    stored->status = SS_NEW(arena, int8_t, ss_grid_units(wanted));
    stored->holding = file->holding ? SS_NEW(arena, int8_t, ss_grid_units(wanted)) : NULL;
    stored->weak_is_stale = SS_NEW(arena, bool, ss_grid_cells(wanted));
    bool has_places = true;
    for (int64_t cell = 0, unit = 0; cell < ss_grid_cells(wanted); cell++) {
        const bool asked = ss_grid_asks(wanted, (int)cell);
        const int64_t place = ss_grid_map_cell(&map, (int)cell);
        stored->weak_is_stale[cell] = asked && file->weak_is_stale[place];
        for (int seed = 0; seed < wanted->seed_count; seed++, unit++) {
            const int64_t at = place * grid->seed_count + map.seed[seed];
            stored->status[unit] = (int8_t)(asked ? file->status[at] : SS_SKIPPED);
            if (asked && file->holding)
                stored->holding[unit] = file->holding[at];
            has_places &= !asked || file->status[at] != SS_SKIPPED;
        }
    }
    copy_holdings(schema, ss_grid_units(wanted), stored, arena);
    stored->torn += file->torn;
    stored->pending_other =
        count_unfinished(file->status, file->holding, ss_grid_units(grid)) -
        count_unfinished(stored->status, stored->holding, ss_grid_units(wanted));
    return has_places;
}

static bool read_statuses(const ss_file *file, const ss_store_request *request,
                          ss_stored_units *stored, bool *has_places, ss_arena *arena,
                          ss_error *error)
{
    SS_SCRATCH(scratch);
    ss_integrity integrity;
    if (!ss_check_integrity(file, true, request->progress, &integrity, &scratch, error))
        return false;
    *has_places = renumber(&file->schema, &integrity, request->wanted, stored, arena);
    return true;
}

/* Ranks write variables by their positions, and cannot write independently into a copy that another
 * tool has compressed. */
static bool is_laid_out_for(const ss_file *file, const ss_file_spec *spec, ss_arena *arena)
{
    bool usable = ss_grid_equal(spec->grid, file->schema.grid) &&
                  strstr(file->schema.history, ss_this_build(arena)) &&
                  file->schema.version == SS_FORMAT_VERSION && file->reasons.id > 0 &&
                  H5Dget_offset(file->records[SS_RECORD_STATUS].id) != HADDR_UNDEF;
    for (int i = 0; usable && i < spec->variables.count; i++)
        usable = ss_find_variable(file->schema.variables, spec->variables.items[i].name) == i &&
                 H5Dget_offset(file->variables[i].id) != HADDR_UNDEF;
    return usable;
}

/* Opens the old file, and makes the spec that of a copy of it with all that the sweep adds. */
static bool add_old_file(ss_file_spec *spec, const char *path, ss_file **old, const ss_sweep *sweep,
                         ss_arena *arena, ss_error *error)
{
    *old = ss_file_open(path, false, error);
    if (!*old)
        return false;
    spec->sources = old;
    spec->source_count = 1;
    spec->doing = "growing the result file";
    spec->grid = ss_grid_union((*old)->schema.grid, spec->wanted, arena, error);
    if (!spec->grid)
        ss_error_prefix(error, "cannot continue %s: ", path);
    return spec->grid && ss_check_compatible(spec, sweep, error);
}

const ss_stored_grid *ss_store_grid(const char *path, ss_arena *arena)
{
    ss_error ignored;
    ss_file *file = ss_file_open(path, false, &ignored);
    if (!file)
        return NULL;
    ss_stored_grid *stored = SS_NEW(arena, ss_stored_grid, 1);
    *stored = ss_grid_write(file->schema.grid, arena);
    ss_file_close(file);
    return stored;
}

/* Of a file that has been made ready. */
static bool read_stored_units(const ss_lock *lock, const ss_store_request *request,
                              ss_stored_units *stored, ss_arena *arena, ss_error *error)
{
    SS_SCRATCH(scratch);
    ss_file *file = ss_file_open(lock->path, false, error);
    if (!file)
        return false;
    const ss_grid *both = ss_grid_union(file->schema.grid, request->wanted, &scratch, error);
    bool complete = both && ss_grid_equal(both, file->schema.grid);
    const bool read = !complete || read_statuses(file, request, stored, &complete, arena, error);
    ss_file_close(file);
    return read && (complete || ss_fail(error, "%s was replaced by another file", lock->path));
}

bool ss_store_prepare(const ss_lock *lock, const ss_store_request *request, ss_stored_units *stored,
                      ss_arena *arena, ss_error *error)
{
    const bool exists = access(lock->path, F_OK) == 0;
    if (!ss_sweep_check_output(request->sweep, lock->path, error))
        return false;
    if (exists && access(lock->path, W_OK) != 0)
        return ss_refuse(error, "cannot write %s: %s", lock->path, strerror(errno));
    *stored = (ss_stored_units){.is_new = request->overwrite || !exists};

    SS_SCRATCH(scratch);
    ss_file_spec spec = spec_of(request);
    ss_file *old = NULL;
    bool has_places = false;
    bool ok =
        stored->is_new || add_old_file(&spec, lock->path, &old, request->sweep, &scratch, error);
    if (ok && old && is_laid_out_for(old, &spec, &scratch))
        ok = read_statuses(old, request, stored, &has_places, arena, error);
    /* A copy also wipes torn units, so that other tools do not take them for finished ones. */
    const bool old_serves = has_places && stored->torn == 0;
    ok = ok && (old_serves || ss_build(&spec, lock, error));
    ss_file_close(old);
    return ok && (old_serves || read_stored_units(lock, request, stored, arena, error));
}

static bool take_survey(const ss_file_spec *spec, ss_stored_units *stored, ss_arena *arena,
                        ss_error *error)
{
    SS_SCRATCH(scratch);
    ss_schema schema = ss_schema_of_spec(spec, &scratch);
    ss_integrity survey = ss_integrity_new(spec->grid, &scratch);
    if (!ss_gather(spec, &schema, NULL, &survey, &scratch, error))
        return false;
    renumber(&schema, &survey, spec->wanted, stored, arena);
    return true;
}

bool ss_store_survey(const char *path, const ss_store_request *request, ss_stored_units *stored,
                     ss_arena *arena, ss_error *error)
{
    SS_SCRATCH(scratch);
    ss_file_spec spec = spec_of(request);
    *stored = (ss_stored_units){0};
    ss_file *old;
    const bool taken = add_old_file(&spec, path, &old, request->sweep, &scratch, error) &&
                       take_survey(&spec, stored, arena, error);
    ss_file_close(old);
    return taken;
}

bool ss_store_count_missing(const ss_lock *lock, const ss_store_request *request, int64_t *missing,
                            ss_error *error)
{
    SS_SCRATCH(scratch);
    ss_stored_units stored = {0};
    if (!read_stored_units(lock, request, &stored, &scratch, error))
        return false;
    *missing = count_unfinished(stored.status, stored.holding, ss_grid_units(request->wanted));
    for (int cell = 0; cell < ss_grid_cells(request->wanted); cell++)
        *missing += stored.weak_is_stale[cell];
    return true;
}
