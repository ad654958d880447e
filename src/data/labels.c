/* From the cells of the label and the groups to what the problem sees of them. */
#include "data/reader.h"

/* Numbers with decimals that make more classes than this are taken for targets. */
enum { MOST_FRACTIONAL_CLASSES = 30 };

/* Sorted. False if they are too many. */
static bool find_levels(const ss_reader *reader, const double *cells, ss_levels *levels)
{
    for (int i = 0; i < reader->rows.count; i++)
        if (!ss_levels_add(levels, cells[i], reader->arena))
            return false;
    ss_levels_sort(levels, reader->words, reader->arena);
    return true;
}

static const char *title_of(const ss_reader *reader, const ss_partition *partition)
{
    const char *title = partition->columns->title;
    for (int c = 1; c < partition->count; c++)
        title = ss_arena_printf(reader->arena, "%s and %s", title, partition->columns[c].title);
    return title;
}

static const char *name_of(const ss_reader *reader, const ss_partition *partition, int number)
{
    int64_t code = (int64_t)partition->combinations.cells[number];
    const char *name = NULL;
    for (int c = partition->count - 1; c >= 0; c--, code /= SS_MAX_LEVELS) {
        const char *own = ss_reader_show(reader, partition->levels[c].cells[code % SS_MAX_LEVELS]);
        name = name ? ss_arena_printf(reader->arena, "%s with %s", own, name) : own;
    }
    return name;
}

static const char *list_names(const ss_reader *reader, const ss_partition *partition)
{
    ss_list names = {0};
    for (int k = 0; k < partition->combinations.count; k++)
        ss_list_add(&names, name_of(reader, partition, k), reader->arena);
    return ss_list_text(&names, reader->arena);
}

static bool refuse_many(const ss_reader *reader, const ss_partition *own)
{
    const bool classes = own == &reader->labels;
    return ss_refuse_file(reader, "%s has more %s than the limit of %d%s", title_of(reader, own),
                          classes ? "classes" : "groups", SS_MAX_LEVELS,
                          classes ? "; use `target` for real numbers" : "");
}

/* Numbers the combinations of levels from 0, in the order of their values, or as `first` has. */
static bool number_rows(const ss_reader *reader, ss_partition *own, const ss_partition *first,
                        int32_t *number)
{
    SS_SCRATCH(scratch);
    const int count = reader->rows.count;
    const ss_partition *model = first ? first : own;
    double *code = SS_NEW(&scratch, double, count);
    for (int c = 0; c < own->count; c++) {
        const ss_cells *column = &own->columns[c];
        if (!first && !find_levels(reader, column->cells, &own->levels[c]))
            return refuse_many(reader, own);
        for (int i = 0; i < count; i++) {
            const int level = ss_levels_find(&model->levels[c], column->cells[i]);
            if (level < 0)
                return ss_refuse_unknown(reader, column, i);
            code[i] = code[i] * SS_MAX_LEVELS + level;
        }
    }
    if (!first && !find_levels(reader, code, &own->combinations))
        return refuse_many(reader, own);
    for (int i = 0; i < count; i++) {
        number[i] = ss_levels_find(&model->combinations, code[i]);
        if (number[i] < 0)
            return ss_refuse_line(reader, reader->line[i], "no row of %s is in this row's group",
                                  reader->request->path);
    }
    return true;
}

static bool check_classes(const ss_reader *reader)
{
    const ss_levels *levels = reader->labels.levels;
    const char *title = reader->labels.columns->title;
    for (int k = 0; levels->count > MOST_FRACTIONAL_CLASSES && k < levels->count; k++)
        if (levels->cells[k] > floor(levels->cells[k]))
            return ss_refuse_file(reader,
                                  "%s has %d values, such as %s, which are no classes; use "
                                  "`target` for real numbers",
                                  title, levels->count, ss_reader_show(reader, levels->cells[k]));
    return levels->count > 1 ||
           ss_refuse_file(reader, "%s is always %s, but two classes are needed", title,
                          ss_reader_show(reader, levels->cells[0]));
}

static bool assign_classes(ss_reader *reader, double *class)
{
    const ss_partition *first = reader->first ? &reader->first->labels : NULL,
                       *model = first ? first : &reader->labels;
    int32_t *number = SS_NEW(reader->arena, int32_t, reader->rows.count);
    if (!number_rows(reader, &reader->labels, first, number) || (!first && !check_classes(reader)))
        return false;
    for (int i = 0; i < reader->rows.count; i++)
        class[i] = number[i] + 1;
    reader->rows.classes = model->combinations.count;
    if (!first)
        ss_reader_note(reader, "%d classes%s: %s", reader->rows.classes, ss_label_place(reader),
                       list_names(reader, model));
    return true;
}

static bool assign_targets(ss_reader *reader, double *target)
{
    const ss_cells *labels = reader->labels.columns;
    double least = INFINITY, greatest = -INFINITY;
    for (int i = 0; i < labels->count; i++) {
        /* An ARFF header may list numbers as levels. */
        target[i] = ss_dictionary_token(reader->words, labels->cells[i]).number;
        if (isnan(target[i]))
            return ss_refuse_line(reader, reader->line[i],
                                  "%s has %s, but a target is a finite number; mend the cell, set "
                                  "`label` to the target's column, or use `class` for classes",
                                  labels->title, ss_reader_show(reader, labels->cells[i]));
        least = fmin(least, target[i]);
        greatest = fmax(greatest, target[i]);
    }
    ss_reader_note(reader, "target%s: from %.6g to %.6g", ss_label_place(reader), least, greatest);
    return true;
}

bool ss_assign_labels(ss_reader *reader)
{
    const ss_row_form form = reader->request->form;
    if (!form.labelled)
        return true;
    double *label = SS_NEW(reader->arena, double, reader->rows.count);
    reader->rows.label = label;
    if (form.labels == SS_TARGETS)
        return assign_targets(reader, label);
    reader->rows.classes = 2;
    return ss_unify_spelling(reader, reader->labels.columns,
                             reader->first ? reader->first->labels.columns : NULL) &&
           (form.labels == SS_SIGNS ? ss_assign_signs : assign_classes)(reader, label);
}

bool ss_assign_groups(ss_reader *reader)
{
    ss_sparse *rows = &reader->rows;
    ss_partition *own = &reader->groups;
    const ss_partition *first = reader->first ? &reader->first->groups : NULL;
    if (own->count == 0)
        return !reader->request->form.grouped || rows->classes > 0 ||
               ss_refuse_file(reader, "this problem has groups; set `group` to their column");
    for (int c = 0; c < own->count; c++) {
        ss_cells *column = &own->columns[c];
        if (reader->roles.groups[c] == SS_FINAL_LABEL)
            *column = (ss_cells){"the label", .count = rows->count,
                                 .cells = ss_arena_copy(reader->arena, rows->label, rows->count,
                                                        sizeof *rows->label)};
        if (!ss_unify_spelling(reader, column, first ? &first->columns[c] : NULL))
            return false;
    }
    int32_t *group = SS_NEW(reader->arena, int32_t, rows->count);
    if (!number_rows(reader, own, first, group))
        return false;
    rows->group = group;
    rows->groups = (first ? first : own)->combinations.count;
    if (!first)
        ss_reader_note(reader, "%d group%s in %s: %s", rows->groups, ss_plural(rows->groups),
                       title_of(reader, own), list_names(reader, own));
    return true;
}
