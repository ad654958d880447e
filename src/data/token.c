#include "data/token.h"

#include "data/number.h"

#include <gsl/gsl_minmax.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <wctype.h>

static const char *const missing_words[] = {
    "",    "?",    ".",    "NA",      "N/A",     "<NA>",  "NaN",   "-NaN", "null",
    "\\N", "None", "#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", NULL,
};

ss_token ss_token_read(const char *text, int length, char mark)
{
    ss_token token = {text, length, SS_TOKEN_NUMBER, NAN};
    if (ss_scan_number(text, mark, &token.number) == text + length)
        return token;
    if (ss_token_among(token, missing_words))
        return (ss_token){text, length, SS_TOKEN_MISSING, NAN};
    if (ss_token_is(token, "true") || ss_token_is(token, "false"))
        return (ss_token){text, length, SS_TOKEN_NUMBER, length == 4};
    if (ss_read_typeset_number(text, length, mark, &token.number))
        return token;
    return (ss_token){text, length, SS_TOKEN_TEXT, NAN};
}

bool ss_token_is_whole(ss_token token)
{
    int digits = 0;
    while (digits < token.length && ss_is_digit(token.text[digits]))
        digits++;
    return token.kind == SS_TOKEN_NUMBER && digits == token.length;
}

bool ss_token_is(ss_token token, const char *word)
{
    /* The first test only saves time. */
    return (token.length == 0 || (*token.text | ' ') == (*word | ' ')) &&
           strlen(word) == (size_t)token.length && strncasecmp(token.text, word, token.length) == 0;
}

bool ss_token_among(ss_token token, const char *const *words)
{
    while (*words && !ss_token_is(token, *words))
        words++;
    return *words != NULL;
}

bool ss_token_spelt_alike(ss_token a, ss_token b)
{
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

ss_token ss_token_trimmed(ss_token token)
{
    while (token.length > 0 && ss_is_blank(*token.text))
        token.text++, token.length--;
    while (token.length > 0 && ss_is_blank(token.text[token.length - 1]))
        token.length--;
    return token;
}

ss_token ss_token_loosened(ss_token word, ss_arena *arena)
{
    enum { NO_BREAK_SPACE = 0xa0 };
    static locale_t utf8;
    utf8 = utf8 ? utf8 : newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    const locale_t usual = uselocale(utf8);
    char *lower = SS_NEW(arena, char, 2 * (size_t)word.length + MB_CUR_MAX), *end = lower;
    for (int at = 0, size; at < word.length; at += GSL_MAX(size, 1)) {
        wchar_t letter;
        size = mbtowc(&letter, word.text + at, word.length - at);
        if (size > 0)
            end += wctomb(end, letter == NO_BREAK_SPACE ? L' ' : (wchar_t)towlower(letter));
        else
            *end++ = word.text[at];
    }
    uselocale(usual);
    word = ss_token_trimmed((ss_token){lower, (int)(end - lower), SS_TOKEN_TEXT, NAN});
    word.length -= word.length > 0 && word.text[word.length - 1] == '.';
    return word;
}

int ss_token_compare(ss_token a, ss_token b)
{
    if (a.kind != b.kind)
        return (int)a.kind - (int)b.kind;
    if (a.kind != SS_TOKEN_TEXT)
        return (a.number > b.number) - (a.number < b.number);
    int order = strncasecmp(a.text, b.text, a.length < b.length ? a.length : b.length);
    return order ? order : a.length - b.length;
}

/* The length of the printable UTF-8 character at `text`, or 0. */
static int printable(const unsigned char *text, int room)
{
    const unsigned char lead = *text;
    const int length = lead < ' ' || lead == 0x7f ? 0
                       : lead < 0x80              ? 1
                       : lead < 0xc2              ? 0
                       : lead < 0xe0              ? 2
                       : lead < 0xf0              ? 3
                                                  : 0;
    for (int i = 1; i < length; i++)
        if (i >= room || (text[i] & 0xc0) != 0x80)
            return 0;
    const bool overlong = lead == 0xe0 && text[1] < 0xa0,
               surrogate = lead == 0xed && text[1] > 0x9f;
    return overlong || surrogate ? 0 : length;
}

const char *ss_token_spell(ss_token token, ss_arena *arena)
{
    if (!token.text)
        return token.kind == SS_TOKEN_NUMBER ? ss_arena_printf(arena, "%.15g", token.number) : "?";
    unsigned char *text = memcpy(SS_NEW(arena, char, token.length + 1), token.text, token.length);
    for (int at = 0; at < token.length;) {
        const int length = printable(text + at, token.length - at);
        if (length == 0)
            text[at++] = '?';
        at += length;
    }
    return (const char *)text;
}

const char *ss_token_show(ss_token token, ss_arena *arena)
{
    enum { LONGEST = 40 };
    const char *text = ss_token_spell(token, arena);
    int shown = (int)strnlen(text, LONGEST);
    while ((text[shown] & 0xc0) == 0x80) /* inside a character */
        shown++;
    return ss_arena_printf(arena, "'%.*s%s'", shown, text, text[shown] ? "..." : "");
}

bool ss_next_item(ss_token *text, const char *word, ss_token *item)
{
    if (text->length == 0)
        return false;
    const char *found = memmem(text->text, text->length, word, strlen(word));
    const int length = found ? (int)(found - text->text) : text->length,
              passed = found ? length + (int)strlen(word) : length;
    *item = ss_token_trimmed((ss_token){.text = text->text, .length = length});
    *item = ss_token_read(item->text, item->length, '.');
    text->text += passed;
    text->length -= passed;
    return true;
}

bool ss_next_name(const char **list, ss_token *name)
{
    if (!*list || !**list)
        return false;
    int length = (int)strcspn(*list, "\n");
    *name = ss_token_read(*list, length, '.');
    *list += length + ((*list)[length] == '\n');
    return true;
}
