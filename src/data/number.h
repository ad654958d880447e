/* Decimal text to the nearest double, several times faster than strtod. */
#ifndef SS_DATA_NUMBER_H
#define SS_DATA_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

/* Those that a double holds exactly. */
extern const double ss_powers_of_ten[23];

/* ss_scan_number for any number: with an exponent, or with many digits. */
const char *ss_scan_long_number(const char *text, char mark, double *number);

/* Reads all of the text as a number that is typeset: 1,234,567.8, or with a true minus sign. */
bool ss_read_typeset_number(const char *text, int length, char mark, double *number);

static inline bool ss_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Appends digits to `value`, which wraps around after 19 of them. */
static inline const char *ss_scan_digits(const char *text, uint64_t *value)
{
    for (; ss_is_digit(*text); text++)
        *value = 10 * *value + (*text - '0');
    return text;
}

/* Reads the number that starts at `text`, with `mark` before its decimals. Returns its end, or NULL
 * if there is none or it is not finite. Up to 15 digits are exact as a double, so that one division
 * rounds correctly. */
static inline const char *ss_scan_number(const char *text, char mark, double *number)
{
    uint64_t digits = 0;
    int negative = *text == '-';
    const char *first = text + negative, *end = ss_scan_digits(first, &digits), *decimals = end;
    bool any = end > first;
    if (*end == mark)
        end = ss_scan_digits(++decimals, &digits);
    if (!any || end - first > 15 || *end == 'e' || *end == 'E')
        return ss_scan_long_number(text, mark, number);
    *number = (double)((int64_t)digits * (1 - 2 * negative)) / ss_powers_of_ten[end - decimals];
    return end;
}

#endif
