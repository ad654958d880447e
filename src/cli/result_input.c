#include "cli/result_input.h"

#include <math.h>

const ss_option ss_result_options[] = {
    {.name = "where",
     .value = "KEY=VALUE",
     .help = "only this part: algorithm=gda, mu=0.1, n=10..100; repeatable"},
    {0},
};

bool ss_result_select(const ss_arguments *arguments, ss_selection *selection, ss_arena *arena,
                      ss_error *error)
{
    return ss_selection_open(arguments->operands.items[0],
                             ss_option_texts(arguments, "where", arena).items, selection, arena,
                             error);
}

void ss_report_axis(ss_report *report, const ss_grid *grid, int variant, int axis)
{
    const ss_setting *setting = grid->axes[axis];
    const ss_choice *value = &setting->values[ss_grid_position(grid, variant, axis)];
    if (isnan(value->number))
        ss_report_text(report, setting->key, value->text);
    else
        ss_report_number(report, setting->key, value->number);
}

void ss_report_cell(ss_report *report, const ss_grid *grid, int cell)
{
    ss_place place = ss_grid_place(grid, cell);
    ss_report_text(report, "algorithm", grid->entries[place.entry].label);
    for (int axis = 0; axis < grid->axis_count; axis++)
        ss_report_axis(report, grid, place.variant, axis);
    ss_report_number(report, "n", grid->n[place.n]);
}

const char *ss_status_word(int status)
{
    static const char *const words[] = {"pending", "done", "diverged", "failed", "skipped"};
    return words[status];
}
