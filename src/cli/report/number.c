#include "cli/report/number.h"

#include <float.h>
#include <math.h>
#include <stdint.h>

enum { DIGITS = 17, LEAST_EXPONENT = -60 };

static long double power_of_ten(int exponent)
{
    static long double powers[DIGITS + 1 - LEAST_EXPONENT];
    if (!powers[exponent])
        powers[exponent] = powl(10, exponent);
    return powers[exponent];
}

/* 17 digits, and the exponent of the first. Long double gets them to within 0.02 of the last, and
 * 17 digits tell doubles apart with 0.05 to spare. They end in 00 if 15 are enough. */
static uint64_t digits_of(double size, int *exponent)
{
    *exponent = (int)floor(ilogb(size) * (M_LN2 / M_LN10));
    *exponent += size * power_of_ten(DIGITS - 1 - *exponent) >= 1e17L - 0.5L;
    long double scale = power_of_ten(DIGITS - 1 - *exponent), scaled = size * scale;
    uint64_t full = (uint64_t)llrintl(scaled), brief = (full + 50) / 100 * 100;
    long double slack = (size - nextafter(size, 0)) * scale / 2 - scaled * 2e-19L;
    if (fabsl(brief - scaled) >= slack)
        return full;
    *exponent += brief == (uint64_t)1e17;
    return brief == (uint64_t)1e17 ? brief / 10 : brief;
}

/* Writes the digits with a point after the one at position `point`, which may be negative. */
static void put_digits(uint64_t digits, int point, FILE *out)
{
    char text[DIGITS];
    int last = 0; /* that is not 0 */
    for (int i = DIGITS - 1; i >= 0; i--, digits /= 10) {
        text[i] = (char)('0' + digits % 10);
        last = !last && text[i] != '0' ? i : last;
    }
    for (int i = point < 0 ? point : 0; i <= last || i <= point; i++) {
        putc_unlocked(i < 0 ? '0' : text[i], out);
        if (i == point && i < last)
            putc_unlocked('.', out);
    }
}

void ss_put_exact(double number, FILE *out)
{
    double size = fabs(number);
    if (LDBL_MANT_DIG < 64 || size >= 1e15 || (size < 1e-59 && size > 0)) {
        fprintf(out, "%.17g", number);
        return;
    }
    int exponent = 0;
    uint64_t digits = size > 0 ? digits_of(size, &exponent) : 0;
    if (signbit(number))
        putc_unlocked('-', out);
    put_digits(digits, exponent < -4 ? 0 : exponent, out);
    if (exponent < -4)
        fputs_unlocked((char[]){'e', '-', '0' - exponent / 10, '0' - exponent % 10, 0}, out);
}

const char *ss_bytes_text(double bytes, ss_arena *arena)
{
    static const char *const units[] = {"kB", "MB", "GB", "TB"};
    int unit = 0;
    for (bytes /= 1000; bytes >= 999.5 && unit + 1 < SS_COUNT(units); bytes /= 1000)
        unit++;
    return ss_arena_printf(arena, "%.3g %s", bytes, units[unit]);
}
