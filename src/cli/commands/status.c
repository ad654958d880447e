#include "cli/options/study.h"
#include "cli/report/escape.h"
#include "cli/report/grid.h"

#include <inttypes.h>

typedef struct {
    const char *reason;
    int64_t units, first;
} failure_kind;

typedef struct {
    int64_t units[SS_SKIPPED + 1]; /* by status */
    int64_t partial;               /* done or diverged, but lacking some variables */
    int cells, stale_cells;
    failure_kind *kinds;
    int kind_count;
} tally;

static void add_failure(tally *sum, const char *reason, int64_t unit, ss_arena *arena)
{
    int i = 0;
    while (i < sum->kind_count && sum->kinds[i].reason != reason)
        i++;
    if (i == sum->kind_count)
        SS_APPEND(arena, sum->kinds, sum->kind_count,
                  (failure_kind){.reason = reason, .first = unit});
    sum->kinds[i].units++;
}

static bool add_cell(tally *sum, const ss_selection *selection, int cell, ss_arena *arena,
                     ss_error *error)
{
    const ss_result *result = selection->result;
    int seeds = result->grid->seed_count;
    int64_t first = (int64_t)cell * seeds, failed_before = sum->units[SS_FAILED];
    sum->cells++;
    sum->stale_cells += result->weak_is_stale[cell];
    for (int seed = 0; seed < seeds; seed++) {
        sum->units[result->status[first + seed]] += selection->seeds[seed];
        sum->partial += selection->seeds[seed] && result->holding && result->holding[first + seed];
    }
    if (sum->units[SS_FAILED] == failed_before)
        return true;
    SS_SCRATCH(scratch);
    const char **reasons = SS_NEW(&scratch, const char *, seeds);
    if (!ss_result_reasons(result, first, seeds, reasons, error))
        return false;
    for (int seed = 0; seed < seeds; seed++)
        if (reasons[seed])
            add_failure(sum, reasons[seed], first + seed, arena);
    return true;
}

static const char *describe(const failure_kind *kind, const ss_grid *grid, ss_arena *arena)
{
    return ss_arena_printf(arena, "%" PRId64 " failed (first: %s, seed=%d): %s", kind->units,
                           ss_grid_cell_name(grid, (int)(kind->first / grid->seed_count), arena),
                           grid->seeds[kind->first % grid->seed_count], kind->reason);
}

static void report_row(ss_report *report, const ss_grid *grid, int entry, const tally *sum,
                       bool with_reasons, ss_arena *arena)
{
    static const ss_status order[] = {SS_DONE, SS_DIVERGED, SS_FAILED, SS_PENDING, SS_SKIPPED};
    ss_report_text(report, "algorithm", grid->entries[entry].label);
    for (int i = 0; i < SS_COUNT(order); i++)
        ss_report_number(report, ss_status_word(order[i]), (double)sum->units[order[i]]);
    const char *reasons = NULL;
    for (int i = 0; i < sum->kind_count; i++)
        reasons = ss_joined(reasons, "; ", describe(&sum->kinds[i], grid, arena), arena);
    if (with_reasons)
        ss_report_text(report, "reasons", reasons);
    ss_report_end_row(report);
}

/* Reasons are too long for a column on a terminal, so there they follow the table. */
static void print_tallies(const tally *sums, const ss_grid *grid, ss_format format, ss_arena *arena)
{
    ss_report *report = ss_report_new(stdout, format, arena);
    for (int entry = 0; entry < grid->entry_count; entry++)
        if (sums[entry].cells > 0)
            report_row(report, grid, entry, &sums[entry], format != SS_FORMAT_TABLE, arena);
    ss_report_finish(report);
    for (int entry = 0; format == SS_FORMAT_TABLE && entry < grid->entry_count; entry++)
        for (int i = 0; i < sums[entry].kind_count; i++)
            puts(ss_printable(describe(&sums[entry].kinds[i], grid, arena), arena));
}

static bool is_complete(const tally *sums, const ss_result *result, ss_error *error)
{
    int64_t pending = 0, partial = 0, failed = 0;
    int stale = 0;
    for (const tally *sum = sums; sum < sums + result->grid->entry_count; sum++) {
        pending += sum->units[SS_PENDING];
        partial += sum->partial;
        failed += sum->units[SS_FAILED];
        stale += sum->stale_cells;
    }
    if (result->torn > 0)
        fprintf(stderr,
                "saddlesweep: units that fail their checksum, and count as pending: %" PRId64 "\n",
                result->torn);
    if (pending > 0)
        ss_error_set(error, SS_STOPPED,
                     "not complete: %" PRId64 " pending; `run` continues the file", pending);
    else if (partial > 0)
        ss_error_set(error, SS_STOPPED,
                     "not complete: %" PRId64 " lack measures, replays or a trace that the file "
                     "has since been asked for; `run` adds them",
                     partial);
    else if (failed > 0)
        ss_error_set(error, SS_FAILURE, "not complete: %" PRId64 " failed; `run` tries them again",
                     failed);
    else if (stale > 0)
        ss_error_set(
            error, SS_STOPPED,
            "not complete: weak measures are missing in %d of the cells; `run` fills them in",
            stale);
    return pending + partial + failed + stale == 0;
}

static bool summarize(const ss_selection *selection, ss_format format, ss_arena *arena,
                      ss_error *error)
{
    const ss_grid *grid = selection->result->grid;
    tally *sums = SS_NEW(arena, tally, grid->entry_count);
    for (int cell = 0; cell < ss_grid_cells(grid); cell++)
        if (selection->cells[cell] &&
            !add_cell(&sums[ss_grid_place(grid, cell).entry], selection, cell, arena, error))
            return false;
    print_tallies(sums, grid, format, arena);
    return is_complete(sums, selection->result, error);
}

static bool status(const ss_arguments *arguments, ss_arena *arena, ss_error *error)
{
    ss_selection selection;
    if (!ss_result_select(arguments, &selection, arena, error))
        return false;
    bool complete = summarize(&selection, arguments->format, arena, error);
    ss_result_close(selection.result);
    return complete;
}

const ss_command ss_status_command = {
    .name = "status",
    .operands = "OUT.h5",
    .summary = "Count the units of a result file by state, even while it is being written",
    .details =
        "Exits with 0 if the file is complete, 75 if work is left, and 1 if units have failed.",
    .options = {ss_result_options, ss_format_options},
    .run = status,
};
