#include "farm/duration.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void both_spellings_are_read(void **state)
{
    static const struct {
        const char *text;
        double seconds;
    } cases[] = {
        {"1h30m", 5400},   {"0.5s", 0.5},         {"2D", 172800},    {"1d1h1m1s", 90061},
        {"90", 5400},      {"4:05", 245},         {"1:00:01", 3601}, {"1-2", 93600},
        {"1-2:03", 93780}, {"1-02:03:04", 93784},
    };
    (void)state;
    for (int i = 0; i < SS_COUNT(cases); i++)
        assert_true(ss_duration_parse(cases[i].text) == cases[i].seconds);
}

static void other_text_is_not_guessed_at(void **state)
{
    static const char *const cases[] = {"",    "UNLIMITED", "1h30", "30m1h", "5ms",     "1m1m",
                                        "-5m", "1e3",       "1:",   "inf",   "1:2:3:4", "1.2.3s"};
    (void)state;
    for (int i = 0; i < SS_COUNT(cases); i++)
        assert_true(isnan(ss_duration_parse(cases[i])));
}

static void times_are_written_in_a_fitting_unit(void **state)
{
    (void)state;
    SS_SCRATCH(arena);
    assert_string_equal(ss_duration_text(0, &arena), "0.1 s");
    assert_string_equal(ss_duration_text(100, &arena), "100 s");
    assert_string_equal(ss_duration_text(12600, &arena), "3.5 h");
    assert_string_equal(ss_duration_for_slurm(86400 + 3600 + 61, &arena), "1-01:02:00");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_spellings_are_read),
        cmocka_unit_test(other_text_is_not_guessed_at),
        cmocka_unit_test(times_are_written_in_a_fitting_unit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
