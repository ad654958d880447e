/* Whether the sources of a file can be joined with each other, and with the sweep. */
#include "store/build.h"

#include "sweep/union.h"

#include <math.h>
#include <string.h>

static const char *definition_of(const ss_variable *variable)
{
    return variable->definition ? variable->definition : "";
}

static bool check_variables(const ss_file *file, ss_variables all, ss_error *error)
{
    const ss_variables own = file->schema.variables;
    for (const ss_variable *variable = own.items; variable < own.items + own.count; variable++) {
        const int position = ss_find_variable(all, variable->name);
        if (position < 0 || all.items[position].extent != variable->extent)
            return ss_refuse(
                error,
                "%s has the measure %s, which this sweep cannot record; bring it back, "
                "or write to a new file",
                file->path, variable->name);
        if (strcmp(definition_of(variable), definition_of(&all.items[position])) != 0)
            return ss_refuse(error,
                             "the measure %s has another definition in %s, and one name cannot "
                             "stand for both; %swrite to a new file",
                             variable->name, file->path,
                             ss_is_own(variable) ? "rename the new one, or " : "");
    }
    return true;
}

static bool agrees(double *known, double more)
{
    *known = isnan(*known) ? more : *known;
    return isnan(more) || *known == more;
}

/* `known` is by variant and n. A variant has one hash, which is kept at its first n. */
static bool add_rows(ss_metadata *known, const ss_grid *whole, const ss_grid *part,
                     const ss_metadata *metadata)
{
    SS_SCRATCH(scratch);
    const ss_grid_map map = ss_grid_map_into(part, whole, &scratch);
    bool same = true;
    for (int cell = 0; same && cell < ss_grid_cells(part); cell++) {
        const ss_place place = ss_grid_place(whole, ss_grid_map_cell(&map, cell));
        ss_metadata *of_variant = &known[place.variant * whole->n_count];
        same = !(metadata[cell].iterations > 0) ||
               (agrees(&of_variant->rows_hash, metadata[cell].rows_hash) &&
                agrees(&of_variant[place.n].dim, metadata[cell].dim) &&
                agrees(&of_variant[place.n].rows, metadata[cell].rows));
    }
    return same;
}

static bool knows_its_rows(const ss_grid *grid, const ss_metadata *metadata)
{
    bool knows = !ss_settings_find(grid->problem, "data");
    for (int cell = 0; cell < ss_grid_cells(grid); cell++)
        knows |= !isnan(metadata[cell].rows_hash);
    return knows;
}

/* Its history starts with "saddlesweep VERSION (". */
static bool began_in_one_release(const ss_file *a, const ss_file *b)
{
    return strncmp(a->schema.history, b->schema.history, strcspn(a->schema.history, "(") + 1) == 0;
}

/* With no sweep there are no rows to check such a file against. */
static bool check_release(const ss_file_spec *spec, const ss_file *file, ss_error *error)
{
    for (int i = 0; i < spec->source_count; i++)
        if (spec->sources[i]->schema.version != file->schema.version ||
            !began_in_one_release(spec->sources[i], file))
            return ss_refuse(error,
                             "%s does not say which rows it was run on, and another release made "
                             "%s; `saddlesweep run SWEEP -o %s` checks it, and then they merge",
                             file->path, spec->sources[i]->path, file->path);
    return true;
}

static bool check_rows(const ss_file_spec *spec, const ss_sweep *sweep, const ss_file *file,
                       ss_metadata *known, ss_error *error)
{
    SS_SCRATCH(scratch);
    const ss_grid *grid = file->schema.grid;
    const ss_metadata *metadata = ss_file_get_metadata(file, &scratch, error);
    if (!metadata)
        return false;
    if (!add_rows(known, spec->grid, grid, metadata))
        return ss_refuse(error,
                         "%s was run on other rows: its data were read with other labels, features "
                         "or scaling, or in another number; write to a new file",
                         file->path);
    if (sweep)
        return ss_audit(file, metadata, sweep, spec->grid, spec->progress, error);
    return knows_its_rows(grid, metadata) || check_release(spec, file, error);
}

bool ss_check_compatible(const ss_file_spec *spec, const ss_sweep *sweep, ss_error *error)
{
    SS_SCRATCH(scratch);
    ss_metadata *known =
        ss_metadata_unknown(spec->grid->variant_count * spec->grid->n_count, &scratch);
    if (spec->wanted)
        add_rows(known, spec->grid, spec->wanted, spec->metadata);
    for (int i = 0; i < spec->source_count; i++)
        if (!check_variables(spec->sources[i], spec->variables, error) ||
            !check_rows(spec, sweep, spec->sources[i], known, error))
            return false;
    return true;
}
