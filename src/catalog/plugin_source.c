#include "catalog/plugin.h"

#include "base/paths.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_FILES = 64, MAX_BYTES = 4 << 20 };

typedef struct {
    const char *text;
    const char *seen[MAX_FILES];
    int count;
    ss_arena *arena;
    ss_error *error;
} collection;

static char *read_source(const char *path, ss_arena *arena, ss_error *error)
{
    size_t size;
    char *text = ss_file_read(path, MAX_BYTES, &size, arena, error);
    if (!text)
        return NULL;
    if (strlen(text) != size) {
        ss_error_set(error, SS_BAD_INPUT, "%s is not C source in ASCII or UTF-8", path);
        return NULL;
    }
    char *end = text;
    for (const char *c = text + (strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0); *c; c++)
        if (c[0] != '\r' || c[1] != '\n')
            *end++ = *c;
    *end = '\0';
    return text;
}

static bool already_seen(const collection *c, const char *path)
{
    for (int i = 0; i < c->count; i++)
        if (ss_same_file(c->seen[i], path))
            return true;
    return false;
}

static bool collect(collection *c, const char *path, const char *heading);

/* Reading the directives here, and not by `cc -MM`, lets a node without a compiler use
 * the cache. */
static bool follow_include(collection *c, const char *path, const char *line)
{
    char start[1024], name[sizeof start];
    snprintf(start, sizeof start, "%.*s", (int)strcspn(line, "\n"), line);
    if (sscanf(start, " # include %1[A-Z_]", name) == 1)
        return ss_refuse(c->error, "%s: `%s` must name its file, so that the results can record it",
                         path, start);
    if (sscanf(start, " # include \"%1023[^\"]", name) != 1)
        return true;
    const char *header = ss_path_beside(path, name, c->arena);
    struct stat file;
    if (stat(header, &file) != 0 || !S_ISREG(file.st_mode) || already_seen(c, header))
        return true;
    return collect(c, header, ss_arena_printf(c->arena, "\n/* ==== %s ==== */\n", name));
}

static bool collect(collection *c, const char *path, const char *heading)
{
    const char *text = read_source(path, c->arena, c->error);
    if (!text)
        return false;
    if (c->count == MAX_FILES || strlen(c->text) + strlen(text) > MAX_BYTES)
        return ss_refuse(c->error, "%s: a plug-in may have at most %d files and %d bytes", path,
                         MAX_FILES, MAX_BYTES);
    c->seen[c->count++] = path;
    c->text = ss_arena_printf(c->arena, "%s%s%s", c->text, heading, text);
    for (const char *line = text; line; line = strchr(line, '\n')) {
        line += *line == '\n';
        if (!follow_include(c, path, line))
            return false;
    }
    return true;
}

const char *ss_plugin_source(const char *path, ss_arena *arena, ss_error *error)
{
    SS_SCRATCH(scratch);
    collection c = {.text = "", .arena = &scratch, .error = error};
    return collect(&c, path, "") ? ss_arena_printf(arena, "%s", c.text) : NULL;
}
