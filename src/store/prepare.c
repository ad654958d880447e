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

/* A file from an earlier version may lack some. One from a later version must lose none. */
static bool check_variables(const ss_file *file, ss_variables kept, ss_error *error)
{
    ss_variables own = file->schema.variables;
    for (const ss_variable *variable = own.items; variable < own.items + own.count; variable++) {
        int position = ss_find_variable(kept, variable->name);
        if (position < 0 || kept.items[position].extent != variable->extent)
            return ss_refuse(error, "%s has other measures, and its %s would be lost", file->path,
                             variable->name);
    }
    return true;
}

/* Puts what the file holds into the numbering of the wanted grid. `*complete` says whether the file
 * has a place for every unit that is asked for. */
static bool read_statuses(const ss_file *file, const ss_store_request *request,
                          ss_stored_units *stored, bool *complete, ss_error *error)
{
    SS_SCRATCH(scratch);
    const ss_grid *wanted = request->wanted, *grid = file->schema.grid;
    int64_t units = ss_grid_units(grid);
    ss_integrity integrity;
    if (!ss_check_integrity(file, true, request->progress, &integrity, &scratch, error))
        return false;
    ss_grid_map map = ss_grid_map_into(wanted, grid, &scratch);
    *complete = true;
    for (int64_t cell = 0, unit = 0; cell < ss_grid_cells(wanted); cell++) {
        bool asked = ss_grid_asks(wanted, (int)cell);
        int64_t place = ss_grid_map_cell(&map, (int)cell);
        stored->weak_is_stale[cell] = asked && integrity.weak_is_stale[place];
        for (int seed = 0; seed < wanted->seed_count; seed++, unit++) {
            int64_t at = place * grid->seed_count + map.seed[seed];
            stored->status[unit] = (int8_t)(asked ? integrity.status[at] : SS_SKIPPED);
            *complete &= !asked || integrity.status[at] != SS_SKIPPED;
        }
    }
    stored->torn += integrity.torn;
    stored->pending_other = ss_count_status(SS_PENDING, integrity.status, units) -
                            ss_count_status(SS_PENDING, stored->status, ss_grid_units(wanted));
    return true;
}

/* Ranks write variables by their positions, and cannot write independently into a copy that another
 * tool has compressed. */
static bool is_laid_out_for(const ss_file *file, ss_variables variables)
{
    bool usable = H5Dget_offset(file->records[SS_RECORD_STATUS].id) != HADDR_UNDEF;
    for (int i = 0; usable && i < variables.count; i++)
        usable = ss_find_variable(file->schema.variables, variables.items[i].name) == i &&
                 H5Dget_offset(file->variables[i].id) != HADDR_UNDEF;
    return usable;
}

/* `*ready` says whether the old file serves as it is. If not, the spec is that of a copy,
 * which also wipes torn units, so that other tools do not take them for finished ones. */
static bool examine(ss_file *const *old, const ss_store_request *request, ss_file_spec *spec,
                    ss_stored_units *stored, bool *ready, ss_arena *arena, ss_error *error)
{
    const ss_file *file = *old;
    spec->sources = old;
    spec->source_count = 1;
    spec->keeps_weak = true;
    spec->doing = "growing the result file";
    spec->grid = ss_grid_union(file->schema.grid, request->wanted, arena, error);
    if (!spec->grid) {
        ss_error_prefix(error, "cannot continue %s: ", file->path);
        return false;
    }
    if (!check_variables(file, spec->variables, error))
        return false;
    bool fits = ss_grid_equal(spec->grid, file->schema.grid) &&
                is_laid_out_for(file, spec->variables) &&
                strstr(file->schema.history, ss_this_build(arena));
    if (fits && !read_statuses(file, request, stored, &fits, error))
        return false;
    *ready = fits && stored->torn == 0;
    return true;
}

static bool make_ready(const ss_lock *lock, const ss_store_request *request,
                       ss_stored_units *stored, bool *untouched, ss_error *error)
{
    SS_SCRATCH(scratch);
    ss_file_spec spec = spec_of(request);
    ss_file *old = stored->is_new ? NULL : ss_file_open(lock->path, false, error);
    bool made = stored->is_new ||
                (old && examine(&old, request, &spec, stored, untouched, &scratch, error));
    if (made && !*untouched)
        made = ss_build(&spec, lock, error);
    ss_file_close(old);
    return made;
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

static ss_stored_units new_stored_units(const ss_grid *wanted, ss_arena *arena)
{
    return (ss_stored_units){.status = SS_NEW(arena, int8_t, ss_grid_units(wanted)),
                             .weak_is_stale = SS_NEW(arena, bool, ss_grid_cells(wanted))};
}

/* Of a file that has been made ready. */
static bool read_stored_units(const ss_lock *lock, const ss_store_request *request,
                              ss_stored_units *stored, ss_error *error)
{
    SS_SCRATCH(scratch);
    ss_file *file = ss_file_open(lock->path, false, error);
    if (!file)
        return false;
    const ss_grid *both = ss_grid_union(file->schema.grid, request->wanted, &scratch, error);
    bool complete = both && ss_grid_equal(both, file->schema.grid);
    const bool read = !complete || read_statuses(file, request, stored, &complete, error);
    ss_file_close(file);
    return read && (complete || ss_fail(error, "%s was replaced by another file", lock->path));
}

bool ss_store_prepare(const ss_lock *lock, const ss_store_request *request, ss_stored_units *stored,
                      ss_arena *arena, ss_error *error)
{
    bool exists = access(lock->path, F_OK) == 0, untouched = false;
    if (!ss_sweep_check_output(request->sweep, lock->path, error))
        return false;
    if (exists && access(lock->path, W_OK) != 0)
        return ss_refuse(error, "cannot write %s: %s", lock->path, strerror(errno));
    *stored = new_stored_units(request->wanted, arena);
    stored->is_new = request->overwrite || !exists;
    return make_ready(lock, request, stored, &untouched, error) &&
           (untouched || read_stored_units(lock, request, stored, error));
}

bool ss_store_count_missing(const ss_lock *lock, const ss_store_request *request, int64_t *missing,
                            ss_error *error)
{
    SS_SCRATCH(scratch);
    ss_stored_units stored = new_stored_units(request->wanted, &scratch);
    if (!read_stored_units(lock, request, &stored, error))
        return false;
    *missing = ss_count_status(SS_PENDING, stored.status, ss_grid_units(request->wanted));
    for (int cell = 0; cell < ss_grid_cells(request->wanted); cell++)
        *missing += stored.weak_is_stale[cell];
    return true;
}

static bool join(ss_file_spec *spec, const ss_file *file, ss_arena *arena, ss_error *error)
{
    const ss_file *first = spec->sources[0];
    if (file == first) {
        spec->grid = file->schema.grid;
        spec->variables = file->schema.variables;
        return true;
    }
    ss_grid *joined = ss_grid_union(file->schema.grid, spec->grid, arena, error);
    if (!joined) {
        ss_error_prefix(error, "cannot merge %s with %s: ", file->path, first->path);
        return false;
    }
    if (file->schema.variables.count > spec->variables.count) {
        spec->variables = file->schema.variables;
        joined->recording = file->schema.grid->recording;
    }
    spec->grid = joined;
    return true;
}

bool ss_store_merge(const ss_lock *lock, const char *const *paths, int count, ss_error *error)
{
    SS_SCRATCH(scratch);
    ss_file **files = SS_NEW(&scratch, ss_file *, count);
    ss_file_spec spec = {.sources = files, .source_count = count};
    bool merged = true;
    for (int i = 0; merged && i < count; i++) {
        files[i] = ss_file_open(paths[i], false, error);
        merged = files[i] && join(&spec, files[i], &scratch, error);
    }
    for (int i = 0; merged && i < count; i++)
        merged = check_variables(files[i], spec.variables, error);
    merged = merged && ss_build(&spec, lock, error);
    for (int i = 0; i < count; i++)
        ss_file_close(files[i]);
    return merged;
}
