/* Two things that people's files hold and libyaml refuses. */
#include "sweep/node.h"

#include <stdio.h>
#include <string.h>

enum { PAIR_LENGTH = sizeof "\\uD835\\uDF02" - 1 };

/* The character that a pair at the start of the text stands for, or 0. */
static unsigned paired_character(const char *text)
{
    char pair[PAIR_LENGTH + 1] = {0};
    unsigned high, low;
    int length = 0;
    if (sscanf(strncpy(pair, text, PAIR_LENGTH), "\\u%4x\\u%4x%n", &high, &low, &length) != 2 ||
        length != PAIR_LENGTH || high >> 10 != 0xD800 >> 10 || low >> 10 != 0xDC00 >> 10)
        return 0;
    return 0x10000 + ((high & 0x3FF) << 10 | (low & 0x3FF));
}

const char *ss_mend_yaml(const char *bytes, size_t *size, ss_arena *arena)
{
    if (memchr(bytes, '\0', *size)) /* UTF-16 */
        return bytes;
    /* Nothing gets longer, so the copy is mended in place. */
    char *text = ss_arena_printf(arena, "%.*s", (int)*size, bytes), *out = text;
    for (const char *in = text; *in;) {
        const unsigned character = *in == '\\' ? paired_character(in) : 0;
        if (character) {
            out += sprintf(out, "\\U%08X", character);
            in += PAIR_LENGTH;
        } else if (strncmp(in, "\xC2\xA0", 2) == 0 && (out == text || strchr("\n :,-", out[-1]))) {
            *out++ = ' ';
            in += 2;
        } else {
            if (in[0] == '\\' && in[1] == '\\')
                *out++ = *in++;
            *out++ = *in++;
        }
    }
    *size = out - text;
    return text;
}
