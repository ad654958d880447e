/* The units of a file that is to be built, a piece at a time from its start to its end. Each piece
 * is gathered from wherever its units lie in the sources. */
#include "store/build.h"

#include "measure/flags.h"
#include "sweep/union.h"

#include <math.h>
#include <string.h>

typedef struct {
    const ss_file *file;
    ss_grid_map map;             /* from the new grid to this file's */
    int *variables;              /* the new position of each of its variables */
    int *positions;              /* its own of each new variable, or -1 */
    bool may_lack;               /* Even a unit that is whole in this file may not be in the new. */
    int8_t failures[SS_REASONS]; /* the new row of each of its reasons */
} source;

typedef struct {
    ss_schema *schema;
    int *measures; /* what ss_measure_behind gives for each variable */
    int flags;     /* the position of that variable, or -1 */
    ss_unit_block piece;
    int64_t *units;        /* as map_units gives them */
    ss_partial_unit spare; /* for a second record of a unit */
    int *amounts;
    ss_arena *arena; /* of the schema */
    ss_error *error;
} gatherer;

static ss_grid_map map_back(const ss_grid *part, const ss_grid *whole, ss_arena *arena)
{
    ss_grid_map map = ss_grid_map_into(part, whole, arena);
    return ss_grid_map_inverse(&map, arena);
}

static bool start_source(source *from, const ss_file *file, const ss_schema *schema,
                         const ss_file *new_file, ss_arena *arena, ss_error *error)
{
    const ss_variables own = file->schema.variables, all = schema->variables;
    *from = (source){file, map_back(file->schema.grid, schema->grid, arena),
                     SS_NEW(arena, int, own.count), SS_NEW(arena, int, all.count),
                     .may_lack = file->schema.version < SS_FORMAT_VERSION};
    for (int i = 0; i < ss_unit_variables(all); i++) {
        const int at = from->positions[i] = ss_find_variable(own, all.items[i].name);
        if (at >= 0)
            from->variables[at] = i;
        from->may_lack |= at < 0 || own.items[at].is_named != all.items[i].is_named ||
                          file->schema.holdings[0][at] < schema->holdings[0][i];
    }
    ss_reasons reasons;
    if (!ss_file_get_reasons(file, reasons, error))
        return false;
    for (int row = 0; new_file && row < SS_REASONS; row++)
        if (*reasons[row] &&
            !ss_file_put_reason(new_file, reasons[row], &from->failures[row], error))
            return false;
    return true;
}

/* For each unit of the piece, the unit that it is on the map's other side, or -1. */
static void map_units(const ss_grid_map *map, const ss_unit_block *piece, int64_t *units)
{
    int seeds = map->from->seed_count, count = piece->count;
    int cell = (int)(piece->first / seeds), seed = (int)(piece->first % seeds);
    for (int i = 0; i < count; cell++, seed = 0) {
        int64_t other = ss_grid_map_cell(map, cell);
        for (; seed < seeds && i < count; seed++, i++)
            units[i] = other < 0 || map->seed[seed] < 0
                           ? -1
                           : other * map->to->seed_count + map->seed[seed];
    }
}

/* What a unit holds */

/* Whether a measure that a done unit seems to have was never taken. Before format version 3,
 * merging left NaN with no flag for it. One that is now named may have a local value. */
static bool was_left_out(const gatherer *g, const source *from, ss_partial_unit unit, int measure)
{
    const ss_schema *old = &from->file->schema;
    const ss_variable *variable = &g->schema->variables.items[measure];
    if (from->positions[measure] < 0 || g->flags < 0 || old->version == 1 ||
        !isnan(*ss_results_values(unit.results, measure, unit.unit)))
        return false;
    const double flags = *ss_results_values(unit.results, g->flags, unit.unit);
    const unsigned cause = isnan(flags) ? 0 : ss_cause_of_absence(variable, (unsigned)flags);
    const bool is_newly_named =
        variable->is_named && !old->variables.items[from->positions[measure]].is_named;
    return (old->version == 2 && !cause) ||
           (is_newly_named && !isnan(flags) && (unsigned)flags & SS_FLAG_UNCERTIFIABLE);
}

/* Whether there would be nothing to gain from computing a variable. A diverged unit has only its
 * trace, and bookkeeping that an earlier release lacked stays unknown. */
static bool is_settled(const gatherer *g, const source *from, int column, int status)
{
    const ss_extent extent = g->schema->variables.items[column].extent;
    const bool was_traced = from->file->schema.grid->recording.trace_points > 0;
    if (status == SS_DIVERGED && extent != SS_PER_POINT)
        return true;
    return g->measures[column] < 0 && from->positions[column] < 0 &&
           (extent == SS_PER_UNIT || (extent == SS_PER_POINT && was_traced));
}

/* Fills in the amounts of a unit that has been copied from a source, where it had that holding. */
static void count_amounts(const gatherer *g, const source *from, int holding, ss_partial_unit unit)
{
    const int8_t status = ss_results_statuses(unit.results)[unit.unit];
    for (int i = 0; i < unit.results->column_count; i++) {
        const int at = from->positions[i], measure = g->measures[i];
        if (is_settled(g, from, i, status))
            unit.amounts[i] = g->schema->holdings[0][i];
        else if (at < 0 ||
                 (status == SS_DONE && measure >= 0 && was_left_out(g, from, unit, measure)))
            unit.amounts[i] = 0;
        else
            unit.amounts[i] = from->file->schema.holdings[holding][at];
    }
}

static bool note_holding(gatherer *g, ss_partial_unit unit)
{
    const int holding = ss_schema_holding(g->schema, unit.amounts, g->arena);
    g->piece.holding[unit.unit] = (int8_t)holding;
    ss_mark_partial(g->schema->variables, unit, holding != 0);
    return holding >= 0 ||
           ss_refuse(g->error,
                     "the units lack more than %d different sets of measures; `run` completes "
                     "each file, and then they merge",
                     SS_MOST_HOLDINGS - 1);
}

/* Taking units */

/* Where sources share a unit, the first that got furthest with it wins. */
static bool is_further(int status, int than)
{
    static const int stage[] = {
        [SS_SKIPPED] = 0, [SS_PENDING] = 1, [SS_FAILED] = 2, [SS_DIVERGED] = 3, [SS_DONE] = 3};
    return stage[status] > stage[than];
}

/* A later source fills in what the winner lacks, if it is of the same run. */
static bool take_more(gatherer *g, int at, const source *from, const ss_unit_block *run, int unit)
{
    const ss_variables variables = g->schema->variables;
    const ss_partial_unit own = {g->piece.results, at, g->amounts};
    ss_results_clear(g->spare.results);
    ss_results_copy(g->spare.results, 0, run->results, unit, from->variables);
    count_amounts(g, from, run->holding[unit], g->spare);
    bool has_more = false;
    for (int i = 0; i < own.results->column_count; i++) {
        own.amounts[i] = g->schema->holdings[g->piece.holding[at]][i];
        has_more |= g->spare.amounts[i] > own.amounts[i];
    }
    if (!has_more || !ss_same_run(variables, own, g->spare))
        return true;
    ss_join_units(variables, own, g->spare);
    return note_holding(g, own);
}

static bool take_unit(gatherer *g, int at, const source *from, const ss_unit_block *run, int unit)
{
    ss_unit_block *piece = &g->piece;
    const int8_t status = run->status[unit];
    if (!is_further(status, piece->status[at]))
        return !piece->holding[at] || status != piece->status[at] ||
               take_more(g, at, from, run, unit);
    piece->status[at] = status;
    if (!ss_has_results(status))
        return true;
    ss_results_copy(piece->results, at, run->results, unit, from->variables);
    piece->cpu_path[at] = run->cpu_path[unit];
    piece->failure[at] = from->failures[run->failure[unit]];
    if (status == SS_FAILED || !(from->may_lack || run->holding[unit]))
        return true;
    const ss_partial_unit own = {piece->results, at, g->amounts};
    count_amounts(g, from, run->holding[unit], own);
    return note_holding(g, own);
}

/* Takes the units from `*at` on, as far as they follow each other in the source. */
static bool take_run(gatherer *g, int *at, const source *from)
{
    const int64_t *units = g->units, first = units[*at];
    int count = 0, end = *at;
    for (; end < g->piece.count && (units[end] < 0 || units[end] == first + count); end++)
        count += units[end] >= 0;
    SS_SCRATCH(scratch);
    ss_unit_block run = ss_block_new(&from->file->schema, count, true, &scratch);
    run.first = first;
    bool taken = ss_file_get(from->file, &run, g->error);
    for (; taken && *at < end; ++*at)
        taken = units[*at] < 0 || take_unit(g, *at, from, &run, (int)(units[*at] - first));
    return taken;
}

static bool take_source(gatherer *g, const source *from)
{
    map_units(&from->map, &g->piece, g->units);
    for (int at = 0; at < g->piece.count;) {
        if (g->units[at] < 0)
            at++;
        else if (!take_run(g, &at, from))
            return false;
    }
    return true;
}

/* `asked` maps the new grid to the wanted one, if there is one. */
static void start_piece(ss_unit_block *piece, const ss_grid_map *asked, int64_t *units)
{
    ss_block_clear(piece);
    if (asked->to)
        map_units(asked, piece, units);
    for (int at = 0; at < piece->count; at++)
        if (!asked->to || units[at] < 0 ||
            !ss_grid_asks(asked->to, (int)(units[at] / asked->to->seed_count)))
            piece->status[at] = SS_SKIPPED;
}

static gatherer new_gatherer(ss_schema *schema, int sources, ss_arena *scratch)
{
    const ss_variables variables = schema->variables;
    /* Many sources need larger pieces, or each read would be tiny. */
    const int capacity = ss_block_capacity(schema, SS_PIECE_BYTES * fmin(16, 1 + sources / 8.0));
    const gatherer g = {schema,
                        SS_NEW(scratch, int, variables.count),
                        ss_find_bookkeeping(variables, "flags"),
                        ss_block_new(schema, capacity, true, scratch),
                        SS_NEW(scratch, int64_t, capacity),
                        {ss_results_new(variables, schema->lengths, 1, scratch), 0,
                         SS_NEW(scratch, int, variables.count)},
                        .amounts = SS_NEW(scratch, int, variables.count)};
    for (int i = 0; i < variables.count; i++)
        g.measures[i] = ss_measure_behind(variables, i);
    return g;
}

static bool gather_units(const ss_file_spec *spec, ss_schema *schema, const ss_file *file,
                         ss_integrity *survey, ss_arena *arena, ss_error *error)
{
    SS_SCRATCH(scratch);
    source *sources = SS_NEW(&scratch, source, spec->source_count);
    for (int i = 0; i < spec->source_count; i++)
        if (!start_source(&sources[i], spec->sources[i], schema, file, &scratch, error))
            return false;
    gatherer g = new_gatherer(schema, spec->source_count, &scratch);
    g.arena = arena;
    g.error = error;
    const ss_grid_map asked =
        spec->wanted ? map_back(spec->wanted, schema->grid, &scratch) : (ss_grid_map){0};
    const int64_t total = ss_grid_units(schema->grid);
    bool ok = true;
    for (int64_t first = 0; ok && ss_block_move(&g.piece, first, total); first += g.piece.count) {
        ok = ss_progress_tell(spec->progress, spec->doing, (double)first / (double)total, error);
        start_piece(&g.piece, &asked, g.units);
        for (int i = 0; ok && i < spec->source_count; i++)
            ok = take_source(&g, &sources[i]);
        if (file)
            ok = ok && ss_file_put(file, &g.piece, error) &&
                 ss_file_put_holdings(file, &g.piece, error);
        else
            ss_integrity_add_units(survey, &g.piece, arena);
    }
    return ok;
}

/* The weak measures */

static bool has_same_weak_measures(ss_variables old, ss_variables new)
{
    for (int i = ss_unit_variables(new); i < new.count; i++) {
        const int at = ss_find_variable(old, new.items[i].name);
        if (at < 0 || old.items[at].is_named != new.items[i].is_named)
            return false;
    }
    return true;
}

/* Only a file that grows keeps them. Their checksum covers their seeds, so copies become stale by
 * themselves when a cell gains one. */
static const ss_weak *gather_weak(const ss_file_spec *spec, ss_arena *arena, ss_error *error)
{
    SS_SCRATCH(scratch);
    ss_weak *weak = SS_NEW(arena, ss_weak, ss_grid_cells(spec->grid));
    for (int cell = 0; cell < ss_grid_cells(spec->grid); cell++)
        for (int i = 0; i < SS_WEAK_VALUES; i++)
            weak[cell].values[i] = NAN;
    if (!spec->wanted || spec->source_count == 0)
        return weak;
    const ss_schema *from = &spec->sources[0]->schema;
    const ss_grid_map map = ss_grid_map_into(from->grid, spec->grid, &scratch);
    const bool is_enough = has_same_weak_measures(from->variables, spec->variables);
    ss_weak *old = SS_NEW(&scratch, ss_weak, ss_grid_cells(from->grid));
    if (!ss_file_get_weak(spec->sources[0], 0, ss_grid_cells(from->grid), old, error))
        return NULL;
    for (int cell = 0; cell < ss_grid_cells(from->grid); cell++) {
        old[cell].checksum *= is_enough;
        weak[ss_grid_map_cell(&map, cell)] = old[cell];
    }
    return weak;
}

bool ss_gather(const ss_file_spec *spec, ss_schema *schema, const ss_file *file,
               ss_integrity *survey, ss_arena *arena, ss_error *error)
{
    SS_SCRATCH(scratch);
    const ss_weak *weak = gather_weak(spec, &scratch, error);
    if (!weak || (file && !ss_file_put_weak(file, 0, ss_grid_cells(spec->grid), weak, error)) ||
        !gather_units(spec, schema, file, survey, arena, error))
        return false;
    if (!file)
        ss_integrity_add_weak(survey, schema, weak);
    return true;
}
