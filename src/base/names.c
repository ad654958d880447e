#include "base/names.h"

#include <string.h>

int ss_name_count(const char *const *names)
{
    int count = 0;
    while (names[count])
        count++;
    return count;
}

bool ss_name_is_among(const char *name, const char *const *names)
{
    while (*names && strcmp(name, *names) != 0)
        names++;
    return *names != NULL;
}

const char *ss_alternatives(const char *const *words, ss_arena *arena)
{
    const char *text = words[0];
    for (int i = 1; words[0] && words[i]; i++)
        text = ss_arena_printf(arena, "%s%s%s", text, words[i + 1] ? ", " : " or ", words[i]);
    return text;
}

const char *ss_joined(const char *list, const char *separator, const char *item, ss_arena *arena)
{
    return ss_arena_printf(arena, "%s%s%s", list ? list : "", list && *list ? separator : "", item);
}

bool ss_is_line_of(const char *lines, const char *name)
{
    const size_t length = strlen(name);
    for (const char *at = lines; at && (at = strstr(at, name)); at++)
        if ((at == lines || at[-1] == '\n') && (at[length] == '\n' || at[length] == '\0'))
            return true;
    return false;
}

const char *ss_unite_lines(const char *lines, const char *more, ss_arena *arena)
{
    if (!lines || !more)
        return lines ? lines : more;
    for (char *rest = ss_arena_printf(arena, "%s", more); rest && *rest;) {
        const char *line = strsep(&rest, "\n");
        if (!ss_is_line_of(lines, line))
            lines = ss_joined(lines, "\n", line, arena);
    }
    return lines;
}
