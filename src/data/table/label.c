/* Finds the label of a table, or asks for it. A wrong guess would run without a sign of trouble,
 * so a column is taken only where no other reading is as likely. */
#include "data/table/table.h"

/* More than two values, but few and recurring: words, or whole numbers. */
static bool has_few_classes(const ss_data_table *table, const ss_column *column)
{
    enum { MOST_CLASSES = 30 };
    SS_SCRATCH(scratch);
    const int rows = table->reader->rows.count;
    ss_levels levels = {0};
    for (int i = 0; i < rows; i++) {
        const double cell = ss_table_cell(table, i, column);
        if (cell > floor(cell))
            return false;
        ss_levels_add(&levels, cell, &scratch);
        if (levels.count > MOST_CLASSES && column->words == 0)
            return false;
    }
    return column->values > 2 && (column->words || 2 * levels.count <= rows);
}

static bool looks_like_classes(const ss_data_table *table, const ss_column *column)
{
    return column->values == 2 || has_few_classes(table, column);
}

static bool holds_positive(const ss_data_table *table, const ss_column *column)
{
    const ss_reader *reader = table->reader;
    if (column->values == 2)
        return ss_names_positive(reader, column->value[0]) ||
               ss_names_positive(reader, column->value[1]);
    for (int i = 0; reader->request->positive && i < reader->rows.count; i++)
        if (ss_names_positive(reader, ss_table_cell(table, i, column)))
            return true;
    return false;
}

/* A range may part any numbers. */
static bool holds_positive_range(const ss_data_table *table, const ss_column *column)
{
    const char *positive = table->reader->request->positive;
    return positive && strstr(positive, "..") && holds_positive(table, column);
}

static bool can_be_label(const ss_data_table *table, const ss_column *column)
{
    return column->values == 2 || (has_few_classes(table, column) && holds_positive(table, column));
}

/* Unless targets are wanted, `y` may as well be a coordinate. Weka writes @@class@@. */
bool ss_column_is_called_label(const ss_data_table *table, const ss_column *column)
{
    static const char *const names[] = {"label", "labels", "target", "outcome", "response", NULL};
    const bool targets = table->reader->request->form.labels == SS_TARGETS;
    if (ss_token_is(column->name, "class") || ss_token_is(column->name, "@@class@@"))
        return !targets || column->words == 0;
    return ss_token_among(column->name, names) ||
           (ss_token_is(column->name, "y") && (targets || looks_like_classes(table, column)));
}

static bool have_same_two_values(const ss_column *a, const ss_column *b)
{
    const bool swapped = !ss_cells_equal(a->value[0], b->value[0]);
    return a->values == 2 && b->values == 2 && ss_cells_equal(a->value[0], b->value[swapped]) &&
           ss_cells_equal(a->value[1], b->value[!swapped]);
}

/* The columns that have no role yet, and an empty one that is called a label. */
typedef struct {
    const ss_data_table *table;
    ss_column **columns;
    int count;
    ss_column *first, *last;
    ss_column *nominal; /* the first or the last, if no other is a nominal attribute; or NULL */
} contenders;

/* Beside a list of levels, attributes of {0,1} are the words of a bag of words. */
static ss_column *only_nominal(const contenders *all)
{
    int lists = 0, binaries = 0;
    ss_column *list = NULL, *binary = NULL;
    for (int j = 0; j < all->count; j++) {
        ss_column *column = all->columns[j];
        if (column->nominal && column->declared)
            list = lists++ ? NULL : column;
        else if (column->nominal)
            binary = binaries++ ? NULL : column;
    }
    ss_column *only = lists ? list : binary;
    return only == all->first || only == all->last ? only : NULL;
}

static contenders list_contenders(const ss_data_table *table, bool with_groups)
{
    contenders all = {table, .columns = SS_NEW(table->reader->arena, ss_column *, table->width)};
    for (ss_column *column = table->columns; column < table->columns + table->width; column++)
        if (((!column->taken || (with_groups && column->in_group)) && !column->unfit) ||
            (column->values == 0 && ss_column_is_called_label(table, column)))
            all.last = all.columns[all.count++] = column;
    all.first = all.columns[0];
    all.nominal = table->reader->request->form.labels == SS_TARGETS ? NULL : only_nominal(&all);
    return all;
}

/* Any word may be among the attributes of a bag of words, `class` too. */
static bool is_called_label(const contenders *all, const ss_column *column)
{
    const bool may_be_word = all->nominal && column != all->first && column != all->last;
    return !may_be_word && ss_column_is_called_label(all->table, column);
}

/* Sets `label` if the names settle it. Returns whether any column is called a label. */
static bool choose_by_name(const contenders *all, ss_column **label)
{
    const bool signs = all->table->reader->request->form.labels == SS_SIGNS;
    int named = 0, fit = 0;
    for (int j = 0; j < all->count; j++) {
        if (!is_called_label(all, all->columns[j]))
            continue;
        named++;
        if (!signs || can_be_label(all->table, all->columns[j]) ||
            holds_positive_range(all->table, all->columns[j]))
            *label = fit++ ? NULL : all->columns[j];
    }
    return named > 0;
}

/* With many classes, it is only `positive` that points to the column. */
static bool positive_fits_another(const contenders *all, const ss_column *label, bool only_ends)
{
    for (int j = 0; j < all->count; j++) {
        const ss_column *other = all->columns[j];
        const bool at_end = other == all->first || other == all->last;
        const bool eligible = other->values == 2
                                  ? at_end || !only_ends
                                  : at_end && !only_ends && can_be_label(all->table, other);
        if (other != label && eligible && holds_positive(all->table, other))
            return true;
    }
    return false;
}

static bool another_has_two_values(const contenders *all, const ss_column *label)
{
    for (int j = 0; j < all->count; j++)
        if (all->columns[j] != label && all->columns[j]->values == 2)
            return true;
    return false;
}

static ss_column *choose_signs(const contenders *all)
{
    const ss_data_table *table = all->table;
    ss_column *label = NULL;
    const bool named = choose_by_name(all, &label);
    if (!named && can_be_label(table, all->last))
        label = all->last;
    else if (!named && can_be_label(table, all->first))
        label = all->first;
    if (!label || (label->values > 2 && positive_fits_another(all, label, named)))
        return NULL;
    if (named || label->values > 2 || all->count == 1)
        return label;
    if (label == all->first)
        return another_has_two_values(all, label) || has_few_classes(table, all->last) ? NULL
                                                                                       : label;
    /* The last may be just one more answer of yes or no, after a label that comes first. */
    const bool one_of_a_kind = !have_same_two_values(label, all->columns[all->count - 2]);
    return one_of_a_kind || all->first->values != 2 ? label : NULL;
}

static ss_column *choose_classes(const contenders *all)
{
    ss_column *label = NULL;
    if (choose_by_name(all, &label))
        return label;
    if (all->last->values == 2)
        return choose_signs(all) == all->last ? all->last : NULL;
    const bool has_rival = all->count > 1 && looks_like_classes(all->table, all->first);
    return has_few_classes(all->table, all->last) && !has_rival ? all->last : NULL;
}

/* NULL if no column is plainly the label. */
static ss_column *choose_label(const contenders *all)
{
    const ss_label_kind kind = all->table->reader->request->form.labels;
    ss_column *label = NULL;
    if (all->count == 0)
        return NULL;
    if (all->nominal && all->table->is_sparse)
        return all->nominal;
    if (kind == SS_TARGETS)
        return choose_by_name(all, &label) ? label : all->last;
    return kind == SS_SIGNS ? choose_signs(all) : choose_classes(all);
}

static const char *as_candidate(const ss_data_table *table, const ss_column *column)
{
    const char *count = column->values > 2    ? "more than two"
                        : column->values == 2 ? "two"
                                              : "fewer than two";
    return ss_arena_printf(table->reader->arena, "%s (%s values)", ss_column_title(table, column),
                           count);
}

/* The likelier candidates come first, since a long list is cut short. */
static void ask_for_label(const contenders *all)
{
    const ss_data_table *table = all->table;
    ss_arena *arena = table->reader->arena;
    ss_list candidates = {0};
    for (int likelier = 1; likelier >= 0; likelier--) {
        for (int j = 0; j < all->count; j++) {
            const ss_column *column = all->columns[j];
            const bool at_end = column == all->first || column == all->last;
            const bool stands_out = ss_column_is_called_label(table, column) ||
                                    (at_end && looks_like_classes(table, column));
            if (likelier ? stands_out : !stands_out && column->values == 2)
                ss_list_add(&candidates, as_candidate(table, column), arena);
        }
    }
    const bool signs = table->reader->request->form.labels == SS_SIGNS;
    (void)ss_refuse_file(
        table->reader,
        "no column is plainly the label; set `label` to its name or number%s; %s%s%s",
        signs ? ", and if it has more than two values, `positive` to those that stand against the "
                "others"
              : "",
        candidates.count ? "the candidates are "
        : signs          ? "no column has just two values"
                         : "no column looks like it",
        candidates.count ? ss_list_text(&candidates, arena) : "",
        signs && all->count && all->last->values > 2
            ? ". This problem has two classes; " SS_FOR_OTHER_LABELS
            : "");
}

/* The label may be among the columns of the groups, as in `site and outcome`. */
ss_column *ss_table_find_label(const ss_data_table *table)
{
    const ss_reader *reader = table->reader;
    const contenders others = list_contenders(table, false), all = list_contenders(table, true);
    ss_column *label = choose_label(&others);
    if (all.count > others.count && reader->request->form.labels != SS_TARGETS) {
        ss_column *rival = choose_label(&all);
        const bool in_doubt = label && rival && rival != label && reader->roles.group_count > 1;
        label = in_doubt ? NULL : label ? label : rival;
    }
    if (!label)
        ask_for_label(&all);
    return label;
}
