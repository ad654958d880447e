#include "data/token.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_NUMBER = 400 }; /* The largest double has 309 digits before the point. */

static const char *const missing_words[] = {
    "",    "?",    ".",    "NA",      "N/A",     "<NA>",  "NaN",   "-NaN", "null",
    "\\N", "None", "#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", NULL,
};

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Appends digits to `value`, which sticks at UINT64_MAX once they no longer fit. */
static const char *scan_digits(const char *text, uint64_t *value)
{
    for (; is_digit(*text); text++)
        *value = *value < UINT64_MAX / 10 ? 10 * *value + (*text - '0') : UINT64_MAX;
    return text;
}

static const char *skip_sign(const char *text)
{
    return text + (*text == '-' || *text == '+');
}

/* Adds the exponent, if there is one, to `power`. */
static const char *scan_exponent(const char *text, long *power)
{
    if ((*text != 'e' && *text != 'E') || !is_digit(*skip_sign(text + 1)))
        return text;
    uint64_t size = 0;
    const char *end = scan_digits(skip_sign(text + 1), &size);
    *power += (text[1] == '-' ? -1 : 1) * (long)(size < 9999 ? size : 9999);
    return end;
}

/* digits * 10^power where one operation on exact numbers settles the nearest double, else NaN.
 * That is nearly always, and several times faster than strtod. */
static double scale_exactly(uint64_t digits, long power)
{
    static const double tens[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                  1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                  1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (digits == UINT64_MAX || labs(power) >= SS_COUNT(tens))
        return NAN;
    double ten = tens[labs(power)];
    if (digits <= 1ull << DBL_MANT_DIG)
        return power < 0 ? (double)digits / ten : (double)digits * ten;
    long double wide = power < 0 ? (long double)digits / ten : (long double)digits * ten;
    long double error = 2 * LDBL_EPSILON * wide;
    return (double)(wide - error) == (double)(wide + error) ? (double)wide : NAN;
}

static double convert_slowly(const char *text, size_t length)
{
    char copy[LONGEST_NUMBER + 1];
    memcpy(copy, text, length);
    copy[length] = '\0';
    char *comma = strchr(copy, ',');
    if (comma)
        *comma = '.';
    return strtod(copy, NULL); /* The program never leaves the C locale. */
}

const char *ss_scan_number(const char *text, char mark, double *number)
{
    uint64_t digits = 0;
    long power = 0;
    const char *first = skip_sign(text), *end = scan_digits(first, &digits);
    bool any = end > first;
    if (*end == mark) {
        const char *decimals = end + 1;
        end = scan_digits(decimals, &digits);
        power = decimals - end;
        any |= power != 0;
    }
    end = scan_exponent(end, &power);
    if (!any || end - first > LONGEST_NUMBER)
        return NULL;
    double size = scale_exactly(digits, power);
    if (isnan(size))
        size = convert_slowly(first, end - first);
    *number = size * (1 - 2 * (*text == '-'));
    return isfinite(size) ? end : NULL;
}

/* The length of the thousands separator at `text`, or 0. */
static int group_separator(const char *text, char mark)
{
    const char *const separators[] = {mark == '.' ? "," : ".", " ", "'", "\u00a0", "\u202f"};
    for (int i = 0; i < SS_COUNT(separators); i++)
        if (strncmp(text, separators[i], strlen(separators[i])) == 0)
            return (int)strlen(separators[i]);
    return 0;
}

/* Reads a number as it is typeset: 1,234,567.8, or with a true minus sign. */
static bool read_typeset(ss_token token, char mark, double *number)
{
    char copy[LONGEST_NUMBER + 1];
    if (token.length > LONGEST_NUMBER)
        return false;
    memcpy(copy, token.text, token.length);
    copy[token.length] = '\0';
    char *start = copy;
    if (strncmp(copy, "\u2212", 3) == 0)
        *(start += 2) = '-';
    char *first = start + (skip_sign(start) - start), *at = first + strspn(first, "0123456789");
    bool may_group = at > first && at - first <= 3 && *first != '0';
    for (int gap; may_group && (gap = group_separator(at, mark)); at += 3) {
        if (strspn(at + gap, "0123456789") != 3)
            return false;
        memmove(at, at + gap, strlen(at + gap) + 1);
    }
    const char *end = ss_scan_number(start, mark, number);
    return end && !*end;
}

ss_token ss_token_read(const char *text, int length, char mark)
{
    ss_token token = {text, length, SS_TOKEN_NUMBER, NAN};
    if (ss_scan_number(text, mark, &token.number) == text + length)
        return token;
    if (ss_token_among(token, missing_words))
        return (ss_token){text, length, SS_TOKEN_MISSING, NAN};
    if (ss_token_is(token, "true") || ss_token_is(token, "false"))
        return (ss_token){text, length, SS_TOKEN_NUMBER, length == 4};
    if (read_typeset(token, mark, &token.number))
        return token;
    return (ss_token){text, length, SS_TOKEN_TEXT, NAN};
}

bool ss_token_is_whole(ss_token token)
{
    int digits = 0;
    while (digits < token.length && is_digit(token.text[digits]))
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

int ss_token_compare(ss_token a, ss_token b)
{
    if (a.kind != b.kind)
        return (int)a.kind - (int)b.kind;
    if (a.kind == SS_TOKEN_NUMBER)
        return (a.number > b.number) - (a.number < b.number);
    int order = strncasecmp(a.text, b.text, a.length < b.length ? a.length : b.length);
    return order ? order : a.length - b.length;
}

/* The length of the printable UTF-8 character at `text`, or 0. */
static int printable(const char *text, int room)
{
    unsigned char lead = *text;
    int length = lead < ' ' || lead == 0x7f ? 0
                 : lead < 0x80              ? 1
                 : lead < 0xc2              ? 0
                 : lead < 0xe0              ? 2
                 : lead < 0xf0              ? 3
                                            : 0;
    for (int i = 1; i < length; i++)
        if (i >= room || (text[i] & 0xc0) != 0x80)
            return 0;
    return length;
}

const char *ss_token_show(ss_token token, ss_arena *arena)
{
    enum { LONGEST = 40 };
    char *shown = ss_arena_copy(arena, token.text, token.length, 1);
    int used = 0;
    while (used < token.length && used < LONGEST) {
        int length = printable(shown + used, token.length - used);
        if (length == 0)
            shown[used++] = '?';
        used += length;
    }
    return ss_arena_printf(arena, "'%.*s%s'", used, shown, used < token.length ? "..." : "");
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
