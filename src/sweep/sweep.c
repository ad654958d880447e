#include "sweep/bound.h"

#include "base/paths.h"
#include "catalog/typed.h"
#include "run/engine.h"
#include "sweep/settings.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

bool ss_sweep_fetch(ss_sweep_source *source, ss_arena *arena, ss_error *error)
{
    const char *suffix = strrchr(source->path, '.');
    if (suffix && strcmp(suffix, ".h5") == 0)
        return ss_refuse(error, "%s is the name of a result file; give its sweep file",
                         source->path);
    source->bytes = ss_file_read(source->path, SS_MAX_SWEEP_BYTES, &source->size, arena, error);
    return source->bytes;
}

void ss_sweep_free(ss_sweep *sweep)
{
    if (!sweep)
        return;
    ss_cache_free(sweep->cache);
    if (sweep->typed)
        ss_typed_problem_free(sweep->typed);
    ss_arena_free(&sweep->arena);
}

const ss_grid *ss_sweep_grid(const ss_sweep *sweep)
{
    return &sweep->grid;
}

ss_variables ss_sweep_variables(const ss_sweep *sweep)
{
    return sweep->variables;
}

const char *const *ss_sweep_data_notes(const ss_sweep *sweep)
{
    return sweep->data_notes;
}

/* NULL unless that key of the problem names files. */
static const ss_setting *files_of(const ss_sweep *sweep, const ss_key *key)
{
    return key->type == SS_KEY_PATH ? ss_settings_find(sweep->grid.problem, key->name) : NULL;
}

bool ss_sweep_check_output(const ss_sweep *sweep, const char *output, ss_error *error)
{
    SS_SCRATCH(arena);
    bool is_input = ss_same_file(output, sweep->path);
    int count;
    const ss_choice *plugins = ss_grid_plugins(&sweep->grid, &count, &arena);
    for (int i = 0; i < count; i++)
        is_input |= ss_same_file(output, ss_path_beside(sweep->path, plugins[i].text, &arena));
    for (const ss_key *key = sweep->problem.keys; key->name; key++) {
        const ss_setting *data = files_of(sweep, key);
        for (int i = 0; data && i < data->count; i++)
            is_input |=
                ss_same_file(output, ss_path_beside(sweep->path, data->values[i].text, &arena));
    }
    return !is_input ||
           ss_refuse(error, "%s is an input of the sweep; choose another name with -o", output);
}

/* Cells */

/* Says where the key was written, or the one that it follows, or else the map that lacks both. */
static bool blame_key(const ss_binding *binding, const char *key, ss_error *error)
{
    while (key && !ss_node_find(&binding->map, key)) {
        const int position = ss_key_find(binding->keys, key);
        const char *leader = position < 0 ? NULL : binding->keys[position].fallback;
        key = leader && ss_key_find(binding->keys, leader) < position ? leader : NULL;
    }
    return ss_node_blame(key ? ss_node_find(&binding->map, key) : &binding->map, error);
}

/* Turns the text of each choice into a value, once for all the cells that have it. */
static bool parse_values(ss_sweep *sweep, ss_binding *binding, ss_settings settings,
                         ss_error *error)
{
    ss_arena *arena = &sweep->arena;
    binding->values = SS_NEW(arena, const ss_value *, ss_key_count(binding->keys));
    for (int i = 0; binding->keys[i].name; i++) {
        const ss_key *key = &binding->keys[i];
        const ss_setting *source = ss_settings_source(settings, key->name);
        ss_value *values = source ? SS_NEW(arena, ss_value, source->count) : NULL;
        for (int j = 0; source && j < source->count; j++) {
            const char *text = source->values[j].text;
            if (key->type == SS_KEY_PATH)
                text = ss_path_beside(sweep->path, text, arena);
            if (!ss_value_parse(key, text, &values[j], arena, error))
                return blame_key(binding, key->name, error);
            values[j].is_stored = ss_is_stored(binding, key->name, &source->values[j]);
        }
        binding->values[i] = values;
    }
    return true;
}

static const ss_value *values_of(const ss_binding *binding, ss_settings settings, int combination,
                                 ss_arena *arena)
{
    ss_value *values = SS_NEW(arena, ss_value, ss_key_count(binding->keys));
    for (int i = 0; binding->keys[i].name; i++) {
        const ss_setting *source =
            binding->values[i] ? ss_settings_source(settings, binding->keys[i].name) : NULL;
        values[i] = source ? binding->values[i][ss_settings_position(settings, combination, source)]
                           : (ss_value){.number = NAN};
    }
    return values;
}

bool ss_sweep_cell(const ss_sweep *sweep, int cell, ss_cell *out, ss_arena *arena, ss_error *error)
{
    const ss_grid *grid = &sweep->grid;
    const ss_place place = ss_grid_place(grid, cell);
    const ss_binding *problem = &sweep->problem, *entry = &sweep->entries[place.entry];
    const ss_cell_request request = {
        .problem = problem->problem,
        .problem_values = values_of(problem, grid->problem, place.variant, arena),
        .algorithm = entry->algorithm,
        .algorithm_values = values_of(entry, grid->entries[place.entry].settings, 0, arena),
        .n = grid->n[place.n],
        .recording = grid->recording,
        .variables = &sweep->variables,
        .pilot = ss_the_engine()->pilot,
    };
    ss_blame blame = {0};
    if (ss_cell_init(out, &request, sweep->cache, arena, &blame, error))
        return true;
    if (blame.in_algorithm)
        ss_error_prefix(error, "%s: ", ss_grid_cell_name(grid, cell, arena));
    return blame_key(blame.in_algorithm ? entry : problem, blame.key, error);
}

bool ss_sweep_visit(const ss_sweep *sweep, const char *doing, ss_cell_visitor *visit, void *context,
                    ss_error *error)
{
    const int cells = ss_grid_cells(&sweep->grid);
    for (int number = 0; number < cells; number++) {
        SS_SCRATCH(arena);
        ss_cell cell;
        if (!ss_grid_asks(&sweep->grid, number))
            continue;
        if (!ss_progress_tell(sweep->progress, doing, (double)number / cells, error) ||
            !ss_sweep_cell(sweep, number, &cell, &arena, error))
            return false;
        visit(context, number, &cell);
    }
    return true;
}

double ss_sweep_data_bytes(const ss_sweep *sweep)
{
    return ss_cache_data_bytes(sweep->cache);
}

/* Checking */

typedef struct {
    ss_sweep *sweep;
    const void **seen; /* data sets */
    int seen_count, notes;
    unsigned certifiable; /* in any cell */
} sweep_checker;

/* From now on the file is known by its hash, and not by its path. */
static void note_file(sweep_checker *self, int variant, const char *key, const ss_dataset *dataset)
{
    ss_sweep *sweep = self->sweep;
    ss_arena *arena = &sweep->arena;
    ss_choice *file = (ss_choice *)ss_grid_value(&sweep->grid, variant, key);
    const char *description = ss_dataset_description(dataset), *earlier = sweep->grid.data_readings;
    *file = ss_choice_of_data(file->text,
                              ss_arena_printf(arena, "%016" PRIx64, ss_dataset_hash(dataset)));
    sweep->data_notes[self->notes++] = ss_arena_printf(
        arena, "%s: %s", ss_path_beside(sweep->path, file->text, arena), description);
    sweep->grid.data_readings =
        ss_arena_printf(arena, "%s%s: %s\n%s\n", earlier ? earlier : "", file->text, description,
                        ss_dataset_feature_names(dataset));
}

static void note_data(sweep_checker *self, int variant, const ss_dataset *dataset)
{
    for (int i = self->seen_count - 1; i >= 0; i--)
        if (self->seen[i] == dataset)
            return;
    SS_APPEND(&self->sweep->arena, self->seen, self->seen_count, dataset);
    note_file(self, variant, "data", dataset);
    if (ss_dataset_test(dataset))
        note_file(self, variant, "test", ss_dataset_test(dataset));
}

static void note_cell(void *context, int number, const ss_cell *cell)
{
    sweep_checker *self = context;
    const int variant = ss_grid_place(&self->sweep->grid, number).variant;
    if (cell->instance.data_path)
        note_data(self, variant, cell->instance.dataset);
    for (const ss_part *part = cell->instance.shape.x; part < cell->instance.shape.x + SS_MAX_PARTS;
         part++)
        self->sweep->grid.recording.least_over_auxiliary |= part->auxiliary;
    if (cell->instance.source.sampler)
        self->sweep->grid.recording.has_sampling_errors = true;
    ss_note_key_uses(self->sweep, number, cell);
    self->certifiable |= ss_certifiable_needs(&cell->instance);
}

static bool check_files_differ(const ss_sweep *sweep, ss_error *error)
{
    for (const ss_key *key = sweep->problem.keys; key->name; key++) {
        const ss_setting *data = files_of(sweep, key);
        for (int i = 0; data && i < data->count; i++) {
            const int twin = ss_choice_find(data->values, i, &data->values[i]);
            if (twin < 0)
                continue;
            ss_error_set(error, SS_BAD_INPUT, "%s and %s hold the same data",
                         data->values[twin].text, data->values[i].text);
            return blame_key(&sweep->problem, key->name, error);
        }
    }
    return true;
}

static bool check_needs(const ss_sweep *sweep, unsigned certifiable, ss_error *error)
{
    const ss_variables all = sweep->variables;
    for (const ss_variable *measure = all.items; measure < all.items + all.count; measure++)
        if (ss_what_is_lacking(measure, certifiable))
            return ss_refuse(error, "%s: the measure %s needs %s", sweep->path, measure->name,
                             ss_what_is_lacking(measure, certifiable));
    return true;
}

static bool continues_fresh_draws(const ss_sweep *sweep)
{
    const ss_setting *rows = ss_settings_find(sweep->problem.stored, "rows");
    const ss_choice fresh = ss_choice_of_key("rows", "fresh");
    return rows && ss_choice_find(rows->values, rows->count, &fresh) >= 0;
}

bool ss_sweep_check(ss_sweep *sweep, ss_data_loader *load, void *context, ss_error *error)
{
    const ss_grid *grid = &sweep->grid;
    sweep->cache = ss_cache_new(load, context);
    sweep->data_notes = SS_NEW(&sweep->arena, const char *, 2 * grid->variant_count + 2);
    bool ok = parse_values(sweep, &sweep->problem, grid->problem, error);
    for (int i = 0; ok && i < grid->entry_count; i++)
        ok = parse_values(sweep, &sweep->entries[i], grid->entries[i].settings, error);
    sweep_checker checker = {.sweep = sweep};
    if (!ok || !ss_sweep_visit(sweep, "checking the cells", note_cell, &checker, error) ||
        !ss_refuse_idle_keys(sweep, error))
        return false;
    if (!checker.certifiable)
        return ss_refuse(error, "%s: min_n and max_n leave no algorithm any n to run", sweep->path);
    sweep->grid.recording.has_sampling_errors |= continues_fresh_draws(sweep);
    ss_choose_variables(sweep, checker.certifiable);
    sweep->data_notes[checker.notes] = sweep->inherited;
    return check_needs(sweep, checker.certifiable, error) && check_files_differ(sweep, error);
}

const ss_sweep *ss_sweep_at(const ss_sweep *sweep, int32_t n, ss_arena *arena)
{
    ss_sweep *view = ss_arena_copy(arena, sweep, 1, sizeof *sweep);
    view->grid.n = ss_arena_copy(arena, &n, 1, sizeof n);
    view->grid.n_count = 1;
    return view;
}

bool ss_sweep_narrow(ss_sweep *sweep, const char *label, int n, int32_t seed, ss_error *error)
{
    ss_grid *grid = &sweep->grid;
    ss_arena *arena = &sweep->arena;
    for (int i = 0; i < grid->axis_count; i++)
        if (grid->axes[i]->count > 1)
            return ss_refuse(error, "%s has %d values; pick one, as in --set problem.%s=%s",
                             grid->axes[i]->key, grid->axes[i]->count, grid->axes[i]->key,
                             grid->axes[i]->values->text);
    const char **labels = SS_NEW(arena, const char *, grid->entry_count + 1);
    for (int i = 0; i < grid->entry_count; i++)
        labels[i] = grid->entries[i].label;
    if (!label && grid->entry_count > 1)
        return ss_refuse(error, "pick one algorithm out of %s", ss_alternatives(labels, arena));
    const int found =
        label ? ss_read_name(&(ss_node){.origin = sweep->path}, label, labels, "label", error) : 0;
    if (found < 0)
        return false;
    ss_entry *entry = ss_arena_copy(arena, &grid->entries[found], 1, sizeof *entry);
    entry->min_n = 1;
    entry->max_n = SS_MAX_N;
    sweep->entries += found;
    grid->entries = entry;
    grid->n = ss_arena_copy(arena, &(int32_t){n}, 1, sizeof(int32_t));
    grid->seeds = ss_arena_copy(arena, &seed, 1, sizeof seed);
    grid->entry_count = grid->n_count = grid->seed_count = 1;
    return true;
}
