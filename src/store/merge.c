/* Makes one result file out of several. */
#include "store/build.h"
#include "sweep/union.h"

/* Those of one unit stay before those of a cell. */
static ss_variables united_variables(ss_variables first, ss_variables more, ss_arena *arena)
{
    ss_variable *items = SS_NEW(arena, ss_variable, first.count + more.count);
    ss_variables both = {items, 0};
    for (int of_cell = 0; of_cell <= 1; of_cell++)
        for (int i = 0; i < first.count + more.count; i++) {
            const ss_variable *v = i < first.count ? &first.items[i] : &more.items[i - first.count];
            if ((v->extent == SS_PER_CELL) == of_cell &&
                (i < first.count || ss_find_variable(first, v->name) < 0))
                items[both.count++] = *v;
        }
    return both;
}

static bool join(ss_file_spec *spec, const ss_file *file, ss_arena *arena, ss_error *error)
{
    spec->variables = united_variables(spec->variables, file->schema.variables, arena);
    spec->grid =
        spec->grid ? ss_grid_union(file->schema.grid, spec->grid, arena, error) : file->schema.grid;
    if (!spec->grid)
        ss_error_prefix(error, "cannot merge %s with %s: ", file->path, spec->sources[0]->path);
    else
        ss_mark_named(spec->variables, spec->grid->recording.named);
    return spec->grid;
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
    merged = merged && ss_check_compatible(&spec, NULL, error) && ss_build(&spec, lock, error);
    for (int i = 0; i < count; i++)
        ss_file_close(files[i]);
    return merged;
}
