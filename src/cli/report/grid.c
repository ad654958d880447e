#include "cli/report/grid.h"

#include <math.h>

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

void ss_report_group(ss_report *report, const ss_grouping *grouping, int cell)
{
    SS_SCRATCH(scratch);
    ss_label label = ss_group_label(grouping, cell);
    ss_report_label(report, "algorithm", label.brief, label.full, NAN);
    ss_group_keys keys = ss_group_keys_of(grouping, cell, &scratch);
    for (const ss_group_key *k = keys.items; k < keys.items + keys.count; k++)
        ss_report_label(report, k->name, k->value.brief, k->value.full, k->number);
}

/* "0.1" for one key, and "step=0.1,batch=4" for several. */
static const char *tuned_values(const ss_study *study, const char *const *keys, int cell,
                                bool is_brief, ss_arena *arena)
{
    const char *text = "";
    for (const char *const *key = keys; *key; key++) {
        const ss_choice *value = ss_value_in_cell(study->grid, cell, *key);
        if (!value)
            continue;
        const char *own = is_brief ? ss_short_value(study->labels, *key, value) : value->text;
        text =
            !keys[1] ? own : ss_arena_printf(arena, "%s%s%s=%s", text, *text ? "," : "", *key, own);
    }
    return text;
}

void ss_report_chosen(ss_report *report, const ss_series_list *list, const ss_subset *subsets,
                      int count)
{
    if (!*list->tuning.keys)
        return;
    SS_SCRATCH(scratch);
    bool is_brief = ss_format_is_for_people(ss_report_format(report));
    const char **chosen = SS_NEW(&scratch, const char *, 2 * count + 1);
    int found = 0;
    for (int i = 0; i < 2 * count; i++) {
        const ss_subset *subset = &subsets[i / 2];
        const char *text =
            tuned_values(list->study, list->tuning.keys, subset->cells[i % 2], is_brief, &scratch);
        if (*text && !ss_notes_bar_a_value(subset->notes) && !ss_name_is_among(text, chosen))
            chosen[found++] = text;
    }
    ss_report_list(report, "chosen", chosen, found);
}
