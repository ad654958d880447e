#include "data/number.h"

#include "base/arena.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NUMBER = 400 }; /* The largest double has 309 digits before the point. */

const double ss_powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* As ss_scan_digits, but `value` sticks at UINT64_MAX once the digits no longer fit. */
static const char *scan_many_digits(const char *text, uint64_t *value)
{
    for (; ss_is_digit(*text); text++)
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
    if ((*text != 'e' && *text != 'E') || !ss_is_digit(*skip_sign(text + 1)))
        return text;
    uint64_t size = 0;
    const char *end = scan_many_digits(skip_sign(text + 1), &size);
    *power += (text[1] == '-' ? -1 : 1) * (long)(size < 9999 ? size : 9999);
    return end;
}

/* digits * 10^power where one operation on exact numbers settles the nearest double, else NaN. */
static double scale_exactly(uint64_t digits, long power)
{
    if (digits == UINT64_MAX || labs(power) >= SS_COUNT(ss_powers_of_ten))
        return NAN;
    double ten = ss_powers_of_ten[labs(power)];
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

const char *ss_scan_long_number(const char *text, char mark, double *number)
{
    uint64_t digits = 0;
    long power = 0;
    const char *first = skip_sign(text), *end = scan_many_digits(first, &digits);
    bool any = end > first;
    if (*end == mark) {
        const char *decimals = end + 1;
        end = scan_many_digits(decimals, &digits);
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

bool ss_read_typeset_number(const char *text, int length, char mark, double *number)
{
    char copy[LONGEST_NUMBER + 1];
    if (length > LONGEST_NUMBER)
        return false;
    memcpy(copy, text, length);
    copy[length] = '\0';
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
