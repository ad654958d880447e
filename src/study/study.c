#include "study/study.h"

#include <math.h>
#include <string.h>

/* A call to HDF5 costs about as much as reading this many numbers, so small cells are read
 * together, and kept for a series that takes them out of order. */
enum { WINDOW_VALUES = 512, KEPT_VALUES = 1 << 18 };

/* Each point of a trace reads the same cells again: those of two tuned halves, less two others. */
enum { TRACES_AT_ONCE = 4 };

typedef struct ss_window {
    double *values;
    int first, count; /* cells */
} window;

ss_status ss_study_status(const ss_study *study, int cell, int seed)
{
    if (cell == SS_NO_CELL)
        return SS_SKIPPED;
    return study->result->status[(int64_t)cell * study->grid->seed_count + seed];
}

ss_unit_counts ss_study_counts(const ss_study *study, const int cells[2])
{
    ss_unit_counts counts = {0};
    for (int s = 0; s < study->grid->seed_count; s++) {
        ss_status status = ss_study_status(study, cells[study->halves[s]], s);
        counts.done += status == SS_DONE;
        counts.diverged += status == SS_DIVERGED;
        counts.unfinished += status == SS_PENDING || status == SS_FAILED;
    }
    return counts;
}

void ss_unit_counts_add(ss_unit_counts *sum, ss_unit_counts part)
{
    sum->done += part.done;
    sum->diverged += part.diverged;
    sum->unfinished += part.unfinished;
}

/* The units that --where leaves out read as skipped. */
static void choose_cells(ss_study *study)
{
    bool *chosen = SS_NEW(study->arena, bool, ss_grid_cells(study->grid));
    for (int cell = 0; cell < ss_grid_cells(study->grid); cell++) {
        ss_unit_counts counts = ss_study_counts(study, (int[]){cell, cell});
        chosen[cell] = counts.done + counts.diverged + counts.unfinished > 0;
        ss_unit_counts_add(&study->counts, counts);
    }
    study->chosen = chosen;
}

static void choose_seeds(ss_study *study, const ss_selection *selection)
{
    uint8_t *halves = SS_NEW(study->arena, uint8_t, study->grid->seed_count);
    for (int s = 0; s < study->grid->seed_count; study->seed_count += selection->seeds[s++])
        halves[s] = study->seed_count % 2;
    study->halves = halves;
}

static const ss_variable *const *traces_of(const ss_result *result, ss_arena *arena)
{
    const ss_variable **traces = SS_NEW(arena, const ss_variable *, result->variables.count);
    for (int i = 0; i < result->variables.count; i++) {
        const char *name = result->variables.items[i].name;
        name = strcmp(name, "iterations") == 0 ? "iteration" : name;
        traces[i] = ss_result_variable(result, ss_arena_printf(arena, "trace_%s", name));
    }
    return traces;
}

const ss_variable *ss_study_trace_of(const ss_study *study, const ss_variable *measure)
{
    return measure ? study->traces[measure - study->result->variables.items] : NULL;
}

ss_study ss_study_of(const ss_selection *selection, ss_arena *arena, ss_error *error)
{
    const ss_result *result = selection->result;
    ss_study study = {
        .result = result,
        .grid = result->grid,
        .labels = selection->labels,
        .traces = traces_of(result, arena),
        .resamples = ss_resamples_new(result->grid->seed_count, arena),
        .windows = SS_NEW(arena, window *, result->variables.count),
        .arena = arena,
        .error = error,
    };
    study.flags = ss_study_built_in(&study, "flags");
    study.tolerance = ss_study_built_in(&study, "tolerance");
    choose_seeds(&study, selection);
    choose_cells(&study);
    return study;
}

static void read_window(ss_study *study, const ss_variable *variable, const window *w,
                        ss_draws shape)
{
    bool per_cell = variable->extent == SS_PER_CELL;
    study->has_read_weak |= per_cell;
    int64_t first = (int64_t)w->first * shape.seeds, count = (int64_t)w->count * shape.seeds;
    study->failed = study->failed ||
                    !ss_result_read(study->result, variable, first, count, w->values, study->error);
    for (int64_t unit = 0; unit < count; unit++) {
        bool counts = per_cell || study->result->status[first + unit] == SS_DONE;
        for (int i = 0; (study->failed || !counts) && i < shape.per_seed; i++)
            w->values[unit * shape.per_seed + i] = NAN;
    }
}

/* The window of a set that has the cell, or else the one that was used longest ago. It moves to the
 * front. */
static window *window_for(int cell, window *set, int ways)
{
    int way = 0;
    while (way < ways - 1 && (cell < set[way].first || cell >= set[way].first + set[way].count))
        way++;
    window found = set[way];
    memmove(set + 1, set, way * sizeof *set);
    *set = found;
    return set;
}

ss_draws ss_study_draws(ss_study *study, const ss_variable *variable, int cell)
{
    if (!variable)
        return (ss_draws){0};
    ss_draws draws = {.seeds = variable->extent == SS_PER_CELL ? 1 : study->grid->seed_count,
                      .per_seed = study->result->lengths[variable->extent]};
    size_t size = ss_draws_size(draws);
    int room = 1 + WINDOW_VALUES / (size + 1),
        ways = variable->extent == SS_PER_POINT ? TRACES_AT_ONCE : 1;
    int sets = 1 + KEPT_VALUES / (size * room * ways + 1);
    window **slots = &study->windows[variable - study->result->variables.items];
    if (!*slots)
        *slots = SS_NEW(study->arena, window, (size_t)sets * ways);
    window *w = window_for(cell, *slots + cell / room % sets * ways, ways);
    if (cell < w->first || cell >= w->first + w->count) {
        w->values = w->values ? w->values : SS_NEW(study->arena, double, room *size);
        w->first = cell - cell % room;
        w->count = (int)fmin(room, ss_grid_cells(study->grid) - w->first);
        read_window(study, variable, w, draws);
    }
    draws.values = w->values + (cell - w->first) * size;
    return draws;
}

const ss_variable *ss_study_built_in(const ss_study *study, const char *name)
{
    const ss_variable *variable = ss_result_variable(study->result, name);
    return variable && !ss_is_own(variable) ? variable : NULL;
}

ss_draws ss_study_named_draws(ss_study *study, const char *name, int cell)
{
    return ss_study_draws(study, ss_study_built_in(study, name), cell);
}
