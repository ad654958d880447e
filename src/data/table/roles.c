/* Decides which column of a table is the label, which are features, and which are left out. */
#include "data/table/table.h"

static const char *list_columns(const ss_data_table *table)
{
    ss_list list = {0};
    for (int j = 0; j < table->width; j++)
        ss_list_add(&list, ss_column_title(table, &table->columns[j]), table->reader->arena);
    return ss_list_text(&list, table->reader->arena);
}

static int number_of(const ss_data_table *table, const ss_column *column)
{
    return (int)(column - table->columns);
}

/* The column that a key gives by name or by number. */
static bool find(const ss_data_table *table, const char *key, ss_token name, ss_column **column)
{
    const ss_reader *reader = table->reader;
    const int count = ss_table_find_named(table, name, column);
    if (count > 1)
        return ss_refuse_file(reader,
                              "`%s` names %s, as %d columns are called; give a column's number",
                              key, ss_token_show(name, reader->arena), count);
    if (count == 1)
        return true;
    if (!ss_token_is_whole(name) || name.number < 1 || name.number > table->width)
        return ss_refuse_file(reader, "`%s` names %s, but the table has %s", key,
                              ss_token_show(name, reader->arena), list_columns(table));
    *column = &table->columns[(int)name.number - 1];
    return true;
}

static bool take(const ss_data_table *table, const char *key, ss_column *column)
{
    if (column->taken)
        return ss_refuse_file(table->reader, "`%s` names %s, which is named twice", key,
                              ss_column_title(table, column));
    return column->taken = true;
}

static void leave_out(const ss_data_table *table, const ss_column *column, const char *why)
{
    if (*why)
        ss_reader_leave_out(table->reader, "%s (%s)", ss_column_title(table, column), why);
}

/* The label's column may make groups too. */
static bool add_group_column(const ss_data_table *table, ss_token name, const ss_column *label)
{
    ss_reader *reader = table->reader;
    int *number = ss_add_group_column(reader);
    ss_column *column;
    if (!number)
        return false;
    *number = SS_FINAL_LABEL;
    if (reader->request->form.labelled && ss_is_word_for_label(name) &&
        ss_table_find_named(table, name, &column) == 0)
        return true;
    if (!find(table, "group", name, &column))
        return false;
    column->in_group = true;
    *number = number_of(table, column);
    return column == label || take(table, "group", column);
}

static bool choose_groups(const ss_data_table *table, const ss_column *label)
{
    const char *key = table->reader->request->group;
    ss_token names, name;
    ss_column *column;
    if (!ss_next_name(&key, &names))
        return true;
    if (ss_table_find_named(table, names, &column))
        return add_group_column(table, names, label);
    while (ss_next_item(&names, " and ", &name))
        if (!add_group_column(table, name, label))
            return false;
    return true;
}

static void find_unfit_columns(const ss_data_table *table)
{
    const ss_row_form form = table->reader->request->form;
    bool first = true;
    for (ss_column *column = table->columns; column < table->columns + table->width; column++) {
        if (column->values == 0 && column->name.length == 0) {
            column->unfit = ""; /* a margin, or a delimiter at the end of each line */
            continue;
        }
        const bool may_be_id =
            !column->taken && column->levels.count == 0 &&
            !(form.labels != SS_SIGNS && ss_column_is_called_label(table, column));
        if (column->values == 0)
            column->unfit = "empty";
        else if (may_be_id && ss_column_is_id(table, column, first))
            column->unfit = "id";
        else if (!form.labelled && ss_column_numbers(table, column) == 0)
            column->unfit = "text";
        first = false;
    }
}

/* `columns` may also name a column of the groups, which is then a feature as well. */
static bool choose_features(const ss_data_table *table, const ss_column *label)
{
    ss_reader *reader = table->reader;
    ss_roles *roles = &reader->roles;
    roles->features = SS_NEW(reader->arena, int, table->width);
    const char *listed = reader->request->columns;
    ss_column *column;
    for (ss_token name; ss_next_name(&listed, &name);) {
        if (!find(table, "columns", name, &column))
            return false;
        if (column == label)
            return ss_refuse_file(reader,
                                  "`columns` names %s, which is the label; leave it out, or set "
                                  "`label` to another column",
                                  ss_column_title(table, column));
        column->taken &= !column->in_group;
        column->in_group = false;
        if (!take(table, "columns", column))
            return false;
        roles->features[roles->feature_count++] = number_of(table, column);
    }
    for (column = table->columns; column < table->columns + table->width; column++) {
        if (!column->taken && (column->unfit || listed))
            leave_out(table, column, column->unfit ? column->unfit : "not in `columns`");
        else if (!column->taken)
            roles->features[roles->feature_count++] = number_of(table, column);
    }
    return true;
}

static bool choose_roles(const ss_data_table *table)
{
    ss_data_request keys = *table->reader->request;
    ss_column *label = NULL, *column;
    ss_token name;
    if (ss_next_name(&keys.label, &name) &&
        !(find(table, "label", name, &label) && take(table, "label", label)))
        return false;
    if (!choose_groups(table, label))
        return false;
    for (; ss_next_name(&keys.ignore, &name); leave_out(table, column, "ignored"))
        if (!find(table, "ignore", name, &column) || !take(table, "ignore", column))
            return false;
    find_unfit_columns(table);
    if (keys.form.labelled) {
        label = label ? label : ss_table_find_label(table);
        if (!label)
            return false;
        label->taken = true;
        table->reader->roles.label = number_of(table, label);
    }
    return choose_features(table, label);
}

/* Turns the number of a column in the first file into that of its twin in the test file: by name if
 * both have names, and otherwise by place. */
static bool find_twin(const ss_data_table *table, int *number)
{
    const ss_reader *reader = table->reader;
    const ss_data_table *first = reader->first->table;
    const ss_column *wanted = &first->columns[*number];
    ss_column *twin = &table->columns[*number < table->width ? *number : 0];
    const bool by_name = ss_has_header(table) && ss_has_header(first);
    if (!by_name && table->width != first->width)
        return ss_refuse_file(reader, "the table has %d columns, but that of %s has %d",
                              table->width, reader->first->path, first->width);
    if (by_name && !(*number < table->width && ss_token_spelt_alike(twin->name, wanted->name)) &&
        ss_table_find_named(table, wanted->name, &twin) != 1)
        return ss_refuse_file(reader, "no one column is called as %s of %s; the table has %s",
                              ss_column_title(first, wanted), reader->first->path,
                              list_columns(table));
    if (twin->declared != wanted->declared)
        return ss_refuse_file(reader, "%s is of another type than in %s",
                              ss_column_title(table, twin), reader->first->path);
    *number = number_of(table, twin);
    return true;
}

static bool follow_first(const ss_data_table *table)
{
    ss_reader *reader = table->reader;
    ss_roles *roles = &reader->roles;
    *roles = reader->first->roles;
    roles->features =
        ss_arena_copy(reader->arena, roles->features, roles->feature_count, sizeof(int));
    bool found = !reader->request->form.labelled || find_twin(table, &roles->label);
    for (int c = 0; found && c < roles->group_count; c++)
        found = roles->groups[c] == SS_FINAL_LABEL || find_twin(table, &roles->groups[c]);
    for (int j = 0; found && j < roles->feature_count; j++)
        found = find_twin(table, &roles->features[j]);
    return found;
}

/* Names that are numbers, such as wavelengths, look like a row. Among many classes, the label's
 * name would then pass for one more. */
static bool starts_with_data(const ss_data_table *table, const ss_column *label)
{
    enum { ENOUGH_ROWS = 10 };
    const ss_reader *reader = table->reader;
    const ss_cells *labels = reader->labels.columns;
    if (ss_has_header(table) || reader->first || label->values < 3 || labels->count < ENOUGH_ROWS ||
        !ss_cell_is_word(labels->cells[0]))
        return true;
    const double first = ss_dictionary_loose(reader->words, labels->cells[0]);
    for (int i = 1; i < labels->count; i++)
        if (ss_cells_equal(ss_dictionary_loose(reader->words, labels->cells[i]), first))
            return true;
    return ss_refuse_line(reader, reader->line[0],
                          "no other row has the label %s; if this line is a header, give its "
                          "columns names with letters, and otherwise move it down",
                          ss_reader_show(reader, labels->cells[0]));
}

bool ss_table_assign_roles(const ss_data_table *read)
{
    ss_reader *reader = read->reader;
    if (reader->rows.count == 0)
        return ss_refuse_file(reader, "the file has no rows");
    ss_data_table *table = ss_arena_copy(reader->arena, read, 1, sizeof *read);
    reader->table = table;
    ss_table_survey(table);
    if (!(reader->first ? follow_first : choose_roles)(table))
        return false;
    const ss_roles *roles = &reader->roles;
    reader->groups.count = roles->group_count;
    for (int c = 0; c < roles->group_count; c++)
        if (roles->groups[c] != SS_FINAL_LABEL)
            reader->groups.columns[c] =
                ss_column_cells(table, &table->columns[roles->groups[c]], reader->arena);
    if (reader->request->form.labelled) {
        const ss_column *label = &table->columns[roles->label];
        reader->labels =
            (ss_partition){1, .columns = {ss_column_cells(table, label, reader->arena)}};
        if (!starts_with_data(table, label))
            return false;
    }
    return ss_table_take_features(table);
}
