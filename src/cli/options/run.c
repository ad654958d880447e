#include "cli/options/run.h"

#include "base/paths.h"
#include "farm/duration.h"

#include <ctype.h>
#include <string.h>

bool ss_option_duration(const ss_arguments *arguments, const char *name, double *seconds,
                        ss_error *error)
{
    const char *text = ss_option_text(arguments, name);
    if (!text)
        return true;
    *seconds = ss_duration_parse(text);
    if (*seconds > 0 && *seconds < 1e10)
        return true;
    return ss_refuse(error,
                     "--%s takes a time above zero, such as 90s, 1h30m or 1-12:00:00, not '%s'",
                     name, text);
}

const char *ss_output_path(const ss_arguments *arguments, ss_arena *arena)
{
    const char *given = ss_option_text(arguments, "output");
    if (given)
        return given;
    const char *name = ss_path_name(arguments->operands[0]), *dot = strrchr(name, '.');
    int length = dot && dot > name ? (int)(dot - name) : (int)strlen(name);
    return ss_arena_printf(arena, "%.*s.h5", length, name);
}

const char *ss_shell_word(const char *text, ss_arena *arena)
{
    const char *rest = text;
    while (isalnum((unsigned char)*rest) || (*rest && strchr("_-+=.,/:@", *rest)))
        rest++;
    if (*text && !*rest)
        return text;
    char *word = SS_NEW(arena, char, 4 * strlen(text) + 3), *end = word;
    *end++ = '\'';
    for (; *text; text++)
        if (*text == '\'')
            end = stpcpy(end, "'\\''");
        else
            *end++ = *text;
    *end = '\'';
    return word;
}
