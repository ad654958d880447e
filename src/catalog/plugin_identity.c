/* A plug-in is known by its preprocessing tokens, as the C standard defines them. */
#include "catalog/plugin.h"

#include <ctype.h>
#include <string.h>
#include <xxhash.h>

static const char *without_splices(const char *source, ss_arena *arena)
{
    char *text = ss_arena_printf(arena, "%s", source), *end = text;
    for (const char *c = source; *c; c++)
        if (c[0] == '\\' && c[1] == '\n')
            c++;
        else
            *end++ = *c;
    *end = '\0';
    return text;
}

/* Skips blanks and comments, but not the end of a line. */
static const char *skip_blanks(const char *c)
{
    for (;;) {
        c += strspn(c, " \t\r\v\f");
        const char *end = strncmp(c, "/*", 2) == 0 ? strstr(c + 2, "*/") : NULL;
        if (!end)
            return strncmp(c, "//", 2) == 0 ? strchrnul(c, '\n') : c;
        c = end + 2;
    }
}

static bool is_in_word(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$' || (unsigned char)c > 127;
}

static size_t literal_length(const char *c)
{
    size_t length = 1;
    while (c[length] && c[length] != *c && c[length] != '\n')
        length += c[length] == '\\' && c[length + 1] ? 2 : 1;
    return length + (c[length] == *c);
}

static size_t word_length(const char *c, bool is_number)
{
    size_t length = 1;
    while (is_in_word(c[length]) ||
           (is_number && (c[length] == '.' || ((c[length] == '+' || c[length] == '-') &&
                                               strchr("eEpP", c[length - 1])))))
        length++;
    return length;
}

static size_t token_length(const char *c)
{
    static const char *const operators[] = {"<<=", ">>=", "...", "->", "++", "--", "<<", ">>",
                                            "<=",  ">=",  "==",  "!=", "&&", "||", "*=", "/=",
                                            "%=",  "+=",  "-=",  "&=", "^=", "|=", "##"};
    const bool is_number = isdigit((unsigned char)c[*c == '.']);
    if (is_number || is_in_word(*c))
        return word_length(c, is_number);
    if (*c == '"' || *c == '\'')
        return literal_length(c);
    for (int i = 0; i < SS_COUNT(operators); i++)
        if (strncmp(c, operators[i], strlen(operators[i])) == 0)
            return strlen(operators[i]);
    return 1;
}

uint64_t ss_plugin_identity(const char *source)
{
    enum { MACRO_NAME = 2 }; /* its position in `#define NAME` */
    SS_SCRATCH(scratch);
    uint64_t hash = 0;
    bool is_directive = false, defines = false;
    int position = 0; /* in the line */
    for (const char *c = without_splices(source, &scratch); *(c = skip_blanks(c));) {
        size_t length = token_length(c);
        is_directive = position == 0 ? *c == '#' : is_directive;
        defines = position == 1 ? is_directive && strncmp(c, "define", length) == 0 : defines;
        /* A macro has parameters only if no blank comes before their bracket. */
        length += defines && position == MACRO_NAME && c[length] == '(';
        if (*c != '\n' || is_directive)
            hash = XXH3_64bits_withSeed(c, length, hash);
        position = *c == '\n' ? 0 : position + 1;
        c += length;
    }
    return hash;
}
