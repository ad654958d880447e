/* Files before format version 3 do not say which rows they were run on, and a later release may
 * read the same data file in another way. So a few of their units are measured again. */
#include "store/build.h"

#include "measure/partial.h"
#include "run/bundle.h"
#include "store/integrity.h"
#include "sweep/union.h"

#include <math.h>

static const char DOING[] = "checking the stored units against the data";
static const double SLICE_SECONDS = 0.01;

typedef struct {
    const ss_file *file;
    const ss_metadata *metadata;
    const ss_sweep *sweep;
    ss_grid_map to_both, to_sweep; /* from the file's grid, and on from there */
    ss_integrity units;            /* checked only once some variant needs it */
    ss_progress progress;
    double share; /* of the variants */
    ss_error *error;
} auditor;

static bool may_go_on(void *context)
{
    const auditor *self = context;
    return ss_progress_tell(self->progress, DOING, self->share, self->error);
}

/* The position of a cell's first done seed, or with a step of -1 its last; -1 if it has none. */
static int done_seed(const auditor *self, int cell, int step)
{
    const int seeds = self->file->schema.grid->seed_count;
    for (int i = step > 0 ? 0 : seeds - 1; i >= 0 && i < seeds; i += step)
        if (self->units.status[(int64_t)cell * seeds + i] == SS_DONE)
            return i;
    return -1;
}

/* The sweep's entry that a stored one is, or -1. */
static int entry_in_sweep(const auditor *self, int cell)
{
    const int stored = ss_grid_place(self->to_both.from, cell).entry;
    return self->to_sweep.entry[self->to_both.entry[stored]];
}

/* Without stored outputs a unit must be run again, which takes its own algorithm. */
static int cheapest_cell(const auditor *self, int variant)
{
    const ss_grid *grid = self->file->schema.grid;
    int best = -1;
    double least = INFINITY;
    for (int entry = 0; entry < grid->entry_count; entry++)
        for (int n = 0; n < grid->n_count; n++) {
            const int cell = ss_grid_cell(grid, (ss_place){entry, variant, n});
            const ss_metadata *own = &self->metadata[cell];
            const double cost = own->iterations * (own->batch > 0 ? own->batch : grid->n[n]);
            if (cost < least && done_seed(self, cell, 1) >= 0 &&
                (grid->recording.keep_solutions || entry_in_sweep(self, cell) >= 0)) {
                least = cost;
                best = cell;
            }
        }
    return best;
}

static bool measure_again(auditor *self, const ss_cell *cell, ss_unit_set unit,
                          ss_unit_block *stored)
{
    SS_SCRATCH(scratch);
    ss_solutions outputs = {0};
    if (cell->recording.outputs_are_given &&
        !ss_file_get_solutions(self->file, unit, cell->instance.x_size, cell->instance.y_size,
                               &outputs, &scratch, self->error))
        return false;
    ss_bundle *bundle = ss_bundle_new(cell, unit.seeds, 1, (ss_poller){may_go_on, self});
    ss_bundle_give(bundle, outputs.count ? &outputs : NULL);
    bool ok = true;
    while (ok && !ss_bundle_advance(bundle, SLICE_SECONDS))
        ok = may_go_on(self);
    const ss_addition fresh = {ss_bundle_results(bundle), *cell->variables, cell->recording};
    const bool fits = !ok || ss_block_complete(stored, 0, fresh, 0);
    ss_bundle_free(bundle);
    return ok && (fits || ss_refuse(self->error,
                                    "%s was run on other rows: %s, seed %d, has other values on "
                                    "the data as they are read now; write to a new file",
                                    self->file->path,
                                    ss_grid_cell_name(stored->schema->grid, unit.cell, &scratch),
                                    *unit.seeds));
}

/* A file that has grown under two releases may differ between its first seed and its last. */
static bool audit_cell(auditor *self, int number, int variant_in_sweep)
{
    SS_SCRATCH(scratch);
    const ss_schema *schema = &self->file->schema;
    const ss_grid *grid = schema->grid;
    const int entry = entry_in_sweep(self, number);
    ss_unit_block stored = ss_block_new(schema, 1, true, &scratch);
    for (int step = 1; step >= -1; step -= 2) {
        const int seed = done_seed(self, number, step);
        stored.first = (int64_t)number * grid->seed_count + seed;
        if (!ss_file_get(self->file, &stored, self->error))
            return false;
        ss_recording recording = ss_recording_to_complete(grid->recording, schema->variables,
                                                          schema->holdings[0], &scratch);
        if (entry < 0) /* Another algorithm stands in, whose promises say nothing of this output. */
            recording.shortcuts = 0;
        const ss_sweep *sweep = ss_sweep_at(ss_sweep_recording(self->sweep, recording, &scratch),
                                            grid->n[ss_grid_place(grid, number).n], &scratch);
        const ss_place place = {entry < 0 ? 0 : entry, variant_in_sweep, 0};
        ss_cell cell;
        if (!ss_sweep_cell(sweep, ss_grid_cell(ss_sweep_grid(sweep), place), &cell, &scratch,
                           self->error) ||
            !measure_again(self, &cell, (ss_unit_set){number, &grid->seeds[seed], 1}, &stored))
            return false;
    }
    return true;
}

static bool has_hash(const auditor *self, int variant)
{
    const ss_grid *grid = self->file->schema.grid;
    bool has = false;
    for (int n = 0; n < grid->n_count; n++)
        has |= !isnan(self->metadata[ss_grid_cell(grid, (ss_place){0, variant, n})].rows_hash);
    return has;
}

bool ss_audit(const ss_file *file, const ss_metadata *metadata, const ss_sweep *sweep,
              const ss_grid *both, ss_progress progress, ss_error *error)
{
    SS_SCRATCH(scratch);
    const ss_grid *grid = file->schema.grid;
    if (!ss_settings_find(grid->problem, "data"))
        return true;
    const ss_grid_map from_sweep = ss_grid_map_into(ss_sweep_grid(sweep), both, &scratch);
    auditor self = {file,
                    metadata,
                    sweep,
                    ss_grid_map_into(grid, both, &scratch),
                    ss_grid_map_inverse(&from_sweep, &scratch),
                    .progress = progress,
                    .error = error};
    bool knows_any = false;
    for (int variant = 0; variant < grid->variant_count; variant++) {
        const int in_sweep = self.to_sweep.variant[self.to_both.variant[variant]];
        if (has_hash(&self, variant)) {
            knows_any = true;
            continue;
        }
        if (!self.units.status &&
            !ss_check_integrity(file, true, progress, &self.units, &scratch, error))
            return false;
        self.share = (double)variant / grid->variant_count;
        const int cell = in_sweep < 0 ? -1 : cheapest_cell(&self, variant);
        if (cell >= 0 && !audit_cell(&self, cell, in_sweep))
            return false;
        knows_any |= cell >= 0;
    }
    return knows_any || ss_count_status(SS_DONE, self.units.status, ss_grid_units(grid)) == 0 ||
           ss_refuse(error,
                     "%s does not say which rows it was run on, and this sweep has none of its "
                     "units to check them by; first run a sweep that has some",
                     file->path);
}
