#include "sweep/stored.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <yaml.h>

/* Writing. A key that follows another is written as that key's bare name, so a value that looks the
 * same goes in quotes. Events fail only for lack of memory, and then the text cannot be
 * read back. */

static void put_styled(yaml_emitter_t *out, const char *text, yaml_scalar_style_t style)
{
    yaml_event_t event;
    if (yaml_scalar_event_initialize(&event, NULL, NULL, (yaml_char_t *)text, -1, 1, 1, style))
        yaml_emitter_emit(out, &event);
}

static void put_text(yaml_emitter_t *out, const char *text, bool quoted)
{
    const bool looks_null = strcasecmp(text, "null") == 0 || strcmp(text, "~") == 0;
    put_styled(out, text,
               quoted || looks_null ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE);
}

static void put_number(yaml_emitter_t *out, const char *key, int number)
{
    char text[16];
    snprintf(text, sizeof text, "%d", number);
    if (key)
        put_text(out, key, false);
    put_text(out, text, false);
}

typedef enum { BLOCK_MAP, INLINE_MAP, BLOCK_LIST, INLINE_LIST } collection_style;

static void begin(yaml_emitter_t *out, const char *key, collection_style kind)
{
    yaml_event_t event;
    if (key)
        put_text(out, key, false);
    if (kind <= INLINE_MAP)
        yaml_mapping_start_event_initialize(&event, NULL, NULL, 1,
                                            kind == INLINE_MAP ? YAML_FLOW_MAPPING_STYLE
                                                               : YAML_BLOCK_MAPPING_STYLE);
    else
        yaml_sequence_start_event_initialize(&event, NULL, NULL, 1,
                                             kind == INLINE_LIST ? YAML_FLOW_SEQUENCE_STYLE
                                                                 : YAML_BLOCK_SEQUENCE_STYLE);
    yaml_emitter_emit(out, &event);
}

static void put_end(yaml_emitter_t *out, yaml_event_type_t type)
{
    yaml_emitter_emit(out, &(yaml_event_t){.type = type});
}

static void put_settings(yaml_emitter_t *out, ss_settings settings)
{
    for (const ss_setting *s = settings.items; s < settings.items + settings.count; s++) {
        put_text(out, s->key, false);
        if (s->follows)
            put_text(out, s->follows, false);
        if (s->is_axis)
            begin(out, NULL, INLINE_LIST);
        for (int i = 0; i < s->count; i++) {
            const char *text = s->values[i].text;
            if (s == settings.items && ss_is_typed(settings))
                put_styled(out, text, YAML_LITERAL_SCALAR_STYLE);
            else
                put_text(out, text, strchr(text, '\n') || ss_settings_find(settings, text));
        }
        if (s->is_axis)
            put_end(out, YAML_SEQUENCE_END_EVENT);
    }
}

static void put_seeds(yaml_emitter_t *out, const int32_t *seeds, int count)
{
    if (seeds[count - 1] == count - 1) {
        put_number(out, "seeds", count);
        return;
    }
    begin(out, "seeds", INLINE_LIST);
    for (int first = 0, last; first < count; first = last + 1) {
        for (last = first; last + 1 < count && seeds[last + 1] - 1 == seeds[last];)
            last++;
        if (last == first) {
            put_number(out, NULL, seeds[first]);
            continue;
        }
        begin(out, NULL, INLINE_MAP);
        put_number(out, "from", seeds[first]);
        put_number(out, "to", seeds[last]);
        put_end(out, YAML_MAPPING_END_EVENT);
    }
    put_end(out, YAML_SEQUENCE_END_EVENT);
}

static void put_pair(yaml_emitter_t *out, const char *key, const char *text)
{
    put_text(out, key, false);
    put_text(out, text, false);
}

static void put_lines(yaml_emitter_t *out, const char *key, const char *lines)
{
    SS_SCRATCH(scratch);
    begin(out, key, INLINE_LIST);
    for (char *rest = ss_arena_printf(&scratch, "%s", lines); rest && *rest;)
        put_text(out, strsep(&rest, "\n"), false);
    put_end(out, YAML_SEQUENCE_END_EVENT);
}

static void put_shortcuts(yaml_emitter_t *out, ss_shortcuts allowed)
{
    if (!allowed) {
        put_pair(out, "shortcuts", "false");
        return;
    }
    begin(out, "shortcuts", INLINE_MAP);
    for (ss_shortcut s = 0; s < SS_SHORTCUTS; s++)
        if (!(allowed >> s & 1))
            put_pair(out, ss_shortcut_names[s], "false");
    put_end(out, YAML_MAPPING_END_EVENT);
}

static void put_recording(yaml_emitter_t *out, ss_recording recording)
{
    put_number(out, "replays", recording.replays);
    if (recording.trace_is_linear) {
        begin(out, "trace", INLINE_MAP);
        put_number(out, "points", recording.trace_points);
        put_pair(out, "spacing", "linear");
        put_end(out, YAML_MAPPING_END_EVENT);
    } else {
        put_number(out, "trace", recording.trace_points);
    }
    put_pair(out, "keep_solutions", recording.keep_solutions ? "true" : "false");
    if (recording.measures)
        put_lines(out, "measures", recording.measures);
    if (recording.shortcuts != SS_ALL_SHORTCUTS)
        put_shortcuts(out, recording.shortcuts);
}

static void put_entry(yaml_emitter_t *out, const ss_entry *entry)
{
    begin(out, NULL, BLOCK_MAP);
    put_pair(out, "label", entry->label);
    put_settings(out, entry->settings);
    if (entry->min_n > 1)
        put_number(out, "min_n", entry->min_n);
    if (entry->max_n < SS_MAX_N)
        put_number(out, "max_n", entry->max_n);
    put_end(out, YAML_MAPPING_END_EVENT);
}

static void put_grid(yaml_emitter_t *out, const ss_grid *grid)
{
    begin(out, NULL, BLOCK_MAP);
    begin(out, "problem", BLOCK_MAP);
    put_settings(out, grid->problem);
    put_end(out, YAML_MAPPING_END_EVENT);
    begin(out, "n", INLINE_LIST);
    for (int i = 0; i < grid->n_count; i++)
        put_number(out, NULL, grid->n[i]);
    put_end(out, YAML_SEQUENCE_END_EVENT);
    put_seeds(out, grid->seeds, grid->seed_count);
    put_recording(out, grid->recording);
    begin(out, "algorithms", BLOCK_LIST);
    for (int i = 0; i < grid->entry_count; i++)
        put_entry(out, &grid->entries[i]);
    put_end(out, YAML_SEQUENCE_END_EVENT);
    put_end(out, YAML_MAPPING_END_EVENT);
}

static void write_sweep(FILE *file, const ss_grid *grid)
{
    yaml_emitter_t out;
    if (!yaml_emitter_initialize(&out))
        return;
    yaml_emitter_set_output_file(&out, file);
    yaml_emitter_set_unicode(&out, 1);
    yaml_emitter_set_width(&out, -1);
    yaml_emitter_open(&out);
    yaml_emitter_emit(
        &out, &(yaml_event_t){YAML_DOCUMENT_START_EVENT, .data.document_start.implicit = 1});
    put_grid(&out, grid);
    yaml_emitter_emit(&out,
                      &(yaml_event_t){YAML_DOCUMENT_END_EVENT, .data.document_end.implicit = 1});
    yaml_emitter_delete(&out);
}

/* One line for each file: "HASH PATH". */
static void write_data_hashes(FILE *file, const ss_grid *grid)
{
    const ss_settings problem = grid->problem;
    for (const ss_setting *key = problem.items + 1; key < problem.items + problem.count; key++)
        for (int i = 0; i < key->count; i++)
            if (key->values[i].content)
                fprintf(file, "%s %s\n", key->values[i].content, key->values[i].text);
}

/* For each file, a line "BYTES PATH" and then its source, which need not be UTF-8 as YAML must. */
static void write_plugin_sources(FILE *file, const ss_grid *grid)
{
    SS_SCRATCH(arena);
    int count;
    const ss_choice *plugins = ss_grid_plugins(grid, &count, &arena);
    for (int i = 0; i < count; i++)
        fprintf(file, "%zu %s\n%s", strlen(plugins[i].content), plugins[i].text,
                plugins[i].content);
}

/* A line "POSITION real" or "POSITION count" for each formula that its text alone does not explain.
 * The positions count all the values of the problem and the entries, in their order. */
static void write_formulas(FILE *file, const ss_grid *grid)
{
    for (int i = -1, position = 0; i < grid->entry_count; i++) {
        const ss_settings settings = ss_grid_settings(grid, i);
        for (const ss_setting *s = settings.items; s < settings.items + settings.count; s++)
            for (int j = 0; j < s->count; j++, position++)
                if (s->values[j].kind > SS_FORMULA)
                    fprintf(file, "%d %s\n", position,
                            s->values[j].kind == SS_COUNT_FORMULA ? "count" : "real");
    }
}

/* One line for each typed problem or entry, in their order. */
static void write_identities(FILE *file, const ss_grid *grid)
{
    for (int i = -1; i < grid->entry_count; i++) {
        const ss_settings settings = ss_grid_settings(grid, i);
        if (ss_is_typed(settings))
            fprintf(file, "%016" PRIx64 "\n", settings.items->values->identity);
    }
}

static const char *copy_of(const char *text, ss_arena *arena)
{
    return ss_arena_printf(arena, "%s", text ? text : "");
}

static const char *written(void (*write)(FILE *, const ss_grid *), const ss_grid *grid,
                           ss_arena *arena)
{
    ss_text_stream text;
    write(ss_text_stream_open(&text), grid);
    return ss_text_stream_close(&text, arena);
}

ss_stored_grid ss_grid_write(const ss_grid *grid, ss_arena *arena)
{
    return (ss_stored_grid){{
        [SS_STORED_SWEEP] = written(write_sweep, grid, arena),
        [SS_STORED_DATA_HASHES] = written(write_data_hashes, grid, arena),
        [SS_STORED_PLUGIN_SOURCES] = written(write_plugin_sources, grid, arena),
        [SS_STORED_IDENTITIES] = written(write_identities, grid, arena),
        [SS_STORED_FORMULAS] = written(write_formulas, grid, arena),
        [SS_STORED_NAMED] = copy_of(grid->recording.named, arena),
        [SS_STORED_DATA_READINGS] = copy_of(grid->data_readings, arena),
        [SS_STORED_DEFINED] = copy_of(grid->defined, arena),
        [SS_STORED_MEASURES] = copy_of(grid->measures, arena),
    }};
}

bool ss_grid_equal(const ss_grid *a, const ss_grid *b)
{
    SS_SCRATCH(arena);
    const ss_stored_grid left = ss_grid_write(a, &arena), right = ss_grid_write(b, &arena);
    for (int i = 0; i <= SS_STORED_NAMED; i++)
        if (strcmp(left.texts[i], right.texts[i]) != 0)
            return false;
    return true;
}
