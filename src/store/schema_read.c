/* Reads the layout of a file of any format version. */
#include "store/schema.h"

#include "base/version.h"

#include <stdlib.h>
#include <string.h>

static bool read_holding(ss_schema *schema, char *line, ss_arena *arena)
{
    const int count = ss_unit_variables(schema->variables), number = schema->holding_count;
    int *amounts = ss_arena_copy(arena, schema->holdings[0], count, sizeof *amounts);
    for (char *amount; *line && (amount = strchr(line, '=')); line += strspn(line, " ")) {
        *amount = '\0';
        const int i = ss_find_variable((ss_variables){schema->variables.items, count}, line);
        const long held = strtol(amount + 1, &line, 10);
        if (i < 0 || held < 0 || held >= amounts[i])
            return false;
        amounts[i] = (int)held;
    }
    return ss_schema_holding(schema, amounts, arena) == number;
}

static bool read_holdings(hid_t file, ss_schema *schema, ss_arena *arena, ss_error *error)
{
    schema->holdings[0] =
        ss_whole_amounts(schema->variables, schema->grid->recording.replays, arena);
    schema->holding_count = 1;
    char *text = (char *)ss_h5_get_text(file, SS_STATE_GROUP, "holdings", arena);
    while (text && *text)
        if (!read_holding(schema, strsep(&text, "\n"), arena))
            return ss_refuse(error, "it is damaged: its list of what units lack cannot be read");
    return true;
}

/* Version 1 does not say which measures are a problem's own, but has all three forms of each. Its
 * built-in scores are known by name. */
static ss_kind own_kind_in_version_1(hid_t file, const char *name, ss_arena *arena)
{
    static const char *const prefixes[] = {"trace_", "empirical_", "unseen_"};
    for (int i = 0; i < SS_COUNT(prefixes); i++)
        name += strncmp(name, prefixes[i], strlen(prefixes[i])) == 0 ? strlen(prefixes[i]) : 0;
    if (H5Lexists(file, ss_arena_printf(arena, "unseen_%s", name), H5P_DEFAULT) <= 0)
        return SS_BOOKKEEPING;
    return strcmp(name, "auc") == 0 || strcmp(name, "accuracy") == 0 ? SS_SCORE : SS_OWN;
}

static bool read_variable(hid_t file, int version, const char *name, ss_variable *variable,
                          ss_arena *arena)
{
    const char *word = ss_h5_get_text(file, name, "per", arena);
    const char *own = ss_h5_get_text(file, name, "own", arena);
    *variable =
        (ss_variable){.name = name, .long_name = ss_h5_get_text(file, name, "long_name", arena)};
    if (!word || !variable->long_name)
        return false;
    if (own)
        variable->kind = strcmp(own, "score") == 0 ? SS_SCORE : SS_OWN;
    else if (version == 1)
        variable->kind = own_kind_in_version_1(file, name, arena);
    while (strcmp(word, ss_extent_table[variable->extent].word) != 0)
        if (variable->extent++ == SS_PER_CELL)
            return false;
    ss_describe_variable(variable);
    variable->definition = ss_h5_get_text(file, name, "definition", arena);
    return true;
}

static bool read_variables(hid_t file, const char *names, ss_schema *schema, ss_arena *arena,
                           ss_error *error)
{
    ss_variable *items = NULL;
    int count = 0, weak = 0;
    for (char *rest = ss_arena_printf(arena, "%s", names); rest; count++) {
        const char *name = strsep(&rest, " ");
        items = ss_arena_grow(arena, items, count, sizeof *items);
        if (!read_variable(file, schema->version, name, &items[count], arena))
            return ss_refuse(error, "it is damaged: its variable '%s' cannot be read", name);
        weak += items[count].extent == SS_PER_CELL;
    }
    schema->variables = (ss_variables){items, count};
    bool in_order = weak == count - ss_unit_variables(schema->variables);
    return (in_order && weak <= SS_WEAK_VALUES && weak % 3 == 0) ||
           ss_refuse(error, "it is damaged: its weak measures are incomplete");
}

bool ss_schema_read(hid_t file, ss_schema *schema, ss_arena *arena, ss_error *error)
{
    int32_t version = 0;
    ss_stored_grid stored = {{[SS_STORED_MEASURES] = "", [SS_STORED_DEFINED] = ""}};
    for (int i = 0; i < SS_COUNT(ss_stored_attributes); i++) {
        const char *text = ss_h5_get_text(file, ".", ss_stored_attributes[i], arena);
        stored.texts[i] = text || i < SS_STORED_IDENTITIES ? text : "";
    }
    if (!ss_h5_get(file, ".", "format_version", H5T_NATIVE_INT32, &version) ||
        !stored.texts[SS_STORED_SWEEP])
        return ss_refuse(error, "it is an HDF5 file, but not the result of a saddlesweep run");
    if (version > SS_FORMAT_VERSION)
        return ss_refuse(
            error,
            "it has format version %d, and saddlesweep %s reads up to %d; use a newer saddlesweep",
            version, ss_version, SS_FORMAT_VERSION);
    const char *names = ss_h5_get_text(file, ".", "measures", arena);
    schema->history = ss_h5_get_text(file, ".", "history", arena);
    if (!stored.texts[SS_STORED_DATA_HASHES] || !stored.texts[SS_STORED_PLUGIN_SOURCES] || !names ||
        !schema->history)
        return ss_refuse(error, "it is damaged: some of its attributes cannot be read");
    schema->version = version;
    schema->grid = ss_grid_read(&stored, arena, error);
    if (!schema->grid || !read_variables(file, names, schema, arena, error))
        return false;
    ss_grid *grid = (ss_grid *)schema->grid;
    grid->measures = ss_measure_names(schema->variables, arena);
    for (const ss_variable *v = schema->variables.items;
         v < schema->variables.items + schema->variables.count; v++)
        if (v->definition)
            grid->defined = ss_arena_printf(arena, "%s%s\n", grid->defined, v->name);
    if (version == 1) /* It records local values too, as a sweep that names its measures does. */
        grid->recording.measures = grid->recording.named = grid->measures;
    ss_mark_named(schema->variables, grid->recording.named);
    return read_holdings(file, schema, arena, error);
}
