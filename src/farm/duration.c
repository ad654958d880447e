#include "farm/duration.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR, YEAR = 365 * DAY, MOST_FIELDS = 4 };

/* A spelling is known by the characters that follow its numbers. */
static const struct {
    const char *separators;
    double seconds[MOST_FIELDS];
} slurm_spellings[] = {
    {"", {MINUTE}},     {":", {MINUTE, 1}},          {"::", {HOUR, MINUTE, 1}},
    {"-", {DAY, HOUR}}, {"-:", {DAY, HOUR, MINUTE}}, {"-::", {DAY, HOUR, MINUTE, 1}},
};

static double with_letters(const double *numbers, const char *letters)
{
    static const char known[] = "dhms";
    static const double seconds[] = {DAY, HOUR, MINUTE, 1};
    double total = 0;
    const char *unit = known;
    for (int i = 0; letters[i]; i++, unit++) {
        unit = strchr(unit, tolower((unsigned char)letters[i]));
        if (!unit)
            return NAN;
        total += numbers[i] * seconds[unit - known];
    }
    return total;
}

static double as_slurm(const double *numbers, const char *separators)
{
    for (int i = 0; i < SS_COUNT(slurm_spellings); i++)
        if (strcmp(separators, slurm_spellings[i].separators) == 0) {
            double total = 0;
            for (int field = 0; field < MOST_FIELDS; field++)
                total += numbers[field] * slurm_spellings[i].seconds[field];
            return total;
        }
    return NAN;
}

double ss_duration_parse(const char *text)
{
    double numbers[MOST_FIELDS] = {0};
    char followers[MOST_FIELDS + 1] = "";
    for (int field = 0; field < MOST_FIELDS; field++) {
        char *end;
        numbers[field] = strtod(text, &end);
        if (end == text || end != text + strspn(text, "0123456789."))
            return NAN;
        if (!*end)
            return as_slurm(numbers, followers);
        followers[field] = *end;
        text = end + 1;
        if (!*text)
            return with_letters(numbers, followers);
    }
    return NAN;
}

const char *ss_duration_text(double seconds, ss_arena *arena)
{
    static const struct {
        double seconds;
        const char *name;
    } units[] = {{1, "s"}, {MINUTE, "min"}, {HOUR, "h"}, {DAY, "days"}, {YEAR, "years"}};
    int unit = 0;
    while (unit + 1 < SS_COUNT(units) && seconds >= 2 * units[unit + 1].seconds)
        unit++;
    double count = seconds / units[unit].seconds;
    return ss_arena_printf(arena, "%.*f %s", count < 9.95, fmax(count, 0.1), units[unit].name);
}

const char *ss_duration_for_slurm(double seconds, ss_arena *arena)
{
    long minutes = lround(ceil(seconds / MINUTE));
    return ss_arena_printf(arena, "%ld-%02ld:%02ld:00", minutes / (DAY / MINUTE), minutes / 60 % 24,
                           minutes % 60);
}
