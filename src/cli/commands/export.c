#include "cli/options/study.h"
#include "cli/report/grid.h"

#include <inttypes.h>

static const ss_option options[] = {
    {.name = "table",
     .value = "NAME",
     .help = "units (the default), replays, trace, cells or pending"},
    {0},
};

static const char *const table_names[] = {"units", "replays", "trace", "cells", "pending", NULL};

typedef struct {
    ss_extent extent;
    const char *index; /* the column that counts a unit's rows */
    const char *needs; /* in the sweep */
    bool of_pending;   /* It names those units, and has no values. */
} table_kind;

static const table_kind tables[] = {
    {.extent = SS_PER_UNIT},
    {SS_PER_REPLAY, "replay", .needs = "replays"},
    {SS_PER_POINT, "point", .needs = "a trace"},
    {.extent = SS_PER_CELL},
    {SS_PER_UNIT, .of_pending = true},
};

/* Numbers of one variable that are read at a time. */
enum { PIECE = 8192 };

typedef struct {
    const ss_selection *selection;
    const table_kind *table;
    ss_report *report;
    const ss_variable **variables;
    double **values; /* for each of those, a piece */
    int count, length;
} exporter;

static void report_values(const exporter *out, int64_t at)
{
    for (int i = 0; i < out->count; i++)
        ss_report_number(out->report, out->variables[i]->name, out->values[i][at]);
}

/* `at` is its position in the piece. Only the table of units has rows for those without results. */
static void export_unit(const exporter *out, int64_t unit, int64_t at)
{
    const ss_result *result = out->selection->result;
    const ss_grid *grid = result->grid;
    int cell = (int)(unit / grid->seed_count), seed = (int)(unit % grid->seed_count);
    int status = (uint8_t)result->status[unit];
    if (!out->selection->cells[cell] || !out->selection->seeds[seed] ||
        (out->table->index && status != SS_DONE && status != SS_DIVERGED) ||
        (out->table->of_pending && status != SS_PENDING))
        return;
    for (int i = 0; i < out->length; i++) {
        ss_report_cell(out->report, grid, cell);
        ss_report_number(out->report, "seed", grid->seeds[seed]);
        ss_report_text(out->report, "status", ss_status_word(status));
        if (out->table->index)
            ss_report_number(out->report, out->table->index, i);
        if (out->table->of_pending)
            ss_report_number(out->report, "unit", (double)unit);
        report_values(out, at * out->length + i);
        ss_report_end_row(out->report);
    }
}

static void export_cell(const exporter *out, int64_t cell, int64_t at)
{
    if (!out->selection->cells[cell])
        return;
    const ss_result *result = out->selection->result;
    ss_report_cell(out->report, result->grid, (int)cell);
    report_values(out, at);
    ss_metadata metadata = result->metadata[cell];
    for (const ss_metadata_field *field = ss_metadata_fields;
         field < ss_metadata_fields + SS_METADATA_FIELDS; field++)
        ss_report_number(out->report, field->name, *ss_metadata_value(&metadata, field));
    ss_report_end_row(out->report);
}

static bool export_rows(exporter *out, ss_arena *arena, ss_error *error)
{
    const ss_result *result = out->selection->result;
    bool of_cells = out->table->extent == SS_PER_CELL;
    int64_t total = of_cells ? ss_grid_cells(result->grid) : ss_grid_units(result->grid);
    int64_t most = PIECE / out->length + 1;
    for (int i = 0; i < out->count; i++)
        out->values[i] = SS_NEW(arena, double, most * out->length);
    for (int64_t first = 0; first < total && !ferror(stdout); first += most) {
        int64_t count = total - first < most ? total - first : most;
        for (int i = 0; i < out->count; i++)
            if (!ss_result_read(result, out->variables[i], first, count, out->values[i], error))
                return false;
        for (int64_t at = 0; at < count; at++)
            (of_cells ? export_cell : export_unit)(out, first + at, at);
    }
    ss_report_finish(out->report);
    return true;
}

static void warn_of_unfinished(const ss_result *result)
{
    int64_t unfinished = 0;
    for (int64_t unit = 0, units = ss_grid_units(result->grid); unit < units; unit++)
        unfinished += result->status[unit] == SS_PENDING || result->status[unit] == SS_FAILED;
    if (unfinished > 0)
        fprintf(stderr, "saddlesweep: not complete: %" PRId64 " pending or failed\n", unfinished);
}

static bool export_table(const ss_selection *selection, const table_kind *table, ss_arena *arena,
                         ss_error *error)
{
    const ss_result *result = selection->result;
    exporter out = {
        .selection = selection,
        .table = table,
        .report = ss_report_new(stdout, SS_FORMAT_CSV, arena),
        .variables = SS_NEW(arena, const ss_variable *, result->variables.count),
        .values = SS_NEW(arena, double *, result->variables.count),
        .length = result->lengths[table->extent],
    };
    if (out.length == 0)
        return ss_refuse(error, "that table is empty: the sweep was run without %s", table->needs);
    for (int i = 0; i < result->variables.count && !table->of_pending; i++)
        if (result->variables.items[i].extent == table->extent)
            out.variables[out.count++] = &result->variables.items[i];
    warn_of_unfinished(result);
    return export_rows(&out, arena, error);
}

static bool export(const ss_arguments *arguments, ss_arena *arena, ss_error *error)
{
    int table = 0;
    ss_selection selection;
    if (!ss_option_choice(arguments, "table", table_names, &table, error) ||
        !ss_result_select(arguments, &selection, arena, error))
        return false;
    bool exported = export_table(&selection, &tables[table], arena, error);
    ss_result_close(selection.result);
    return exported;
}

const ss_command ss_export_command = {
    .name = "export",
    .operands = "OUT.h5",
    .summary = "Print the results as tidy CSV, one row for each unit",
    .details =
        "The other tables have a row for each replay, for each point of the trace, and for "
        "each\ncell (an algorithm at one n and axis value), with its weak measures and constants.\n"
        "`pending` names the units that are not run or fail their checksum.",
    .options = {options, ss_result_options},
    .run = export,
};
