#include "cli/options/study.h"
#include "cli/report/grid.h"
#include "study/comparison.h"

#include <math.h>

static const ss_option bounds_options[] = {
    {.name = "delta", .value = "D", .help = "bounds hold with probability 1 - D (default 0.05)"},
    {.name = "eta", .value = "ETA", .help = "the slack of Theorem 1 (default 1)"},
    {0},
};

typedef struct {
    ss_report *report;
    ss_format format;
    ss_bound_levels levels;
    ss_grouping cells;
    ss_footnotes footnotes;
    bool any_signed, any_unbounded, any_few_seeds; /* for the footnotes */
} bounds_printer;

static const char *verdict_in_words(const ss_ruling *ruling, ss_arena *arena)
{
    if (!ruling->reason)
        return ruling->verdict;
    if (!ruling->judged)
        return ss_arena_printf(arena, "%s (%s)", ruling->verdict, ruling->reason);
    return ss_arena_printf(arena, "%s: %s (%s)", ruling->judged, ruling->verdict, ruling->reason);
}

static void put_row(bounds_printer *out, const ss_comparison *c, ss_bound_kind kind)
{
    ss_report *report = out->report;
    ss_ruling ruling = ss_ruling_of(c, kind);
    ss_report_group(report, &out->cells, c->subset.cells[0]);
    ss_report_text(report, "part", ss_bound_names[kind].part);
    ss_report_text(report, "measure", ruling.measure);
    ss_report_number(report, "measured", ruling.measured);
    ss_report_number(report, "bound", ruling.bound.value);
    ss_report_number(report, "sharper", ruling.bound.sharper);
    ss_report_number(report, "transfer", ruling.bound.transfer);
    ss_report_number(report, "least_C", ruling.least_constant);
    if (ss_format_is_for_people(out->format)) {
        SS_SCRATCH(scratch);
        ss_report_text(report, "verdict", verdict_in_words(&ruling, &scratch));
    } else {
        ss_report_text(report, "verdict", ruling.verdict);
        ss_report_text(report, "judged", ruling.judged);
        ss_report_text(report, "reason", ruling.reason);
        ss_report_number(report, "largest", ruling.largest);
        ss_report_number(report, "trivial", ruling.bound.trivial);
        ss_report_number(report, "z_norm", c->setup.constants.z_norm);
        ss_report_number(report, "seeds", c->seeds);
    }
    ss_report_notes(report, &out->footnotes, ruling.notes);
    ss_report_end_row(report);
}

static void put_cell(bounds_printer *out, ss_study *study, int cell)
{
    ss_comparison c = ss_comparison_of(study, cell, out->levels);
    for (ss_bound_kind kind = 0; kind < SS_BOUNDS; kind++)
        put_row(out, &c, kind);
    out->any_signed |= !(c.setup.constants.f_min >= 0);
    out->any_unbounded |= isfinite(c.setup.constants.z_norm);
    out->any_few_seeds |= c.seeds * out->levels.delta < 2;
}

static void put_footnotes(const bounds_printer *out)
{
    const char *margin = ss_footnote_prefix(out->format);
    printf("\n%smeasured: the %g quantile over seeds. vacuous: no better than the range of f or of "
           "the sets.\n%sleast_C: what makes Theorem 1 hold as printed, with the largest measured "
           "stability.\n",
           margin, 1 - out->levels.delta, margin);
    if (out->any_signed)
        printf("%sAs printed, parts a, b and e need f >= 0, which is not known here, so their "
               "least_C may grow with n.\n",
               margin);
    if (out->any_unbounded)
        printf("%sThe data is unbounded. L and M hold on a ball that has the whole sample with "
               "probability 0.99.\n",
               margin);
    if (out->any_few_seeds)
        printf("%sToo few seeds for this quantile, which needs %.0f.\n", margin,
               ceil(2 / out->levels.delta));
    ss_put_footnotes(&out->footnotes, out->format);
}

static bool compare(ss_study *study, const ss_arguments *arguments, ss_error *error)
{
    bounds_printer out = {.format = arguments->format, .levels = {.delta = 0.05, .eta = 1}};
    if (!ss_option_real(arguments, "delta", 1e-100, 1 / M_E, &out.levels.delta, error) ||
        !ss_option_real(arguments, "eta", 1e-100, 1e100, &out.levels.eta, error))
        return false;
    out.cells = ss_grouping_of(study, (const char *[]){NULL});
    out.report = ss_report_new(stdout, out.format, study->arena);
    for (int cell = 0; cell < ss_grid_cells(study->grid); cell++)
        if (study->chosen[cell])
            put_cell(&out, study, cell);
    ss_report_finish(out.report);
    if (ss_format_is_for_people(out.format))
        put_footnotes(&out);
    return true;
}

const ss_command ss_bounds_command = {
    .name = "bounds",
    .operands = "OUT.h5",
    .summary = "Show the paper's bounds beside the measurements",
    .details =
        "Parts E and B bound the optimization error and the argument stability, a to e are\n"
        "Theorem 1 of Li and Liu (ICLR 2022), and f and g its corollary, all corrected.\n"
        "`bound` follows the paper's proof, `sharper` a shorter one, and `transfer` carries\n"
        "ESP's bound to any algorithm through its measured optimization error.",
    .options = {bounds_options, ss_result_options, ss_format_options},
    .study = compare,
};
