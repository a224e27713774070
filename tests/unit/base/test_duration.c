#include "unit.h"
#include "util/base/duration.h"

#include <string.h>

static const struct {
    const char *text;
    int64_t ms;
} durations[] = {
    {"90s", 90000},
    {"2h", 7200000},
    {"1h30m", 5400000},
    {"1.5m", 90000},
    {".25s", 250},
    {"1ms", 1},
    {"8760h", 31536000000},
    {"8761h", 0},
    {"0s", 0},
    {"", 0},
    {"90", 0},
    {"-1s", 0},
    {"1 s", 0},
    {"1d", 0},
    {"s", 0},
    {"1.s", 0},
    {"1e3s", 0},
    {"99999999999999999999999h", 0},
};

START_TEST(durations_are_read)
{
    ck_assert_int_eq(stack__duration_ms(durations[_i].text, strlen(durations[_i].text)),
                     durations[_i].ms);
}
END_TEST

START_TEST(a_nul_does_not_end_a_duration)
{
    ck_assert_int_eq(stack__duration_ms("1s\0", 3), 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("duration");
    TCase *tests = tcase_create("duration");
    tcase_add_loop_test(tests, durations_are_read, 0, (int)(sizeof durations / sizeof *durations));
    tcase_add_test(tests, a_nul_does_not_end_a_duration);
    suite_add_tcase(suite, tests);
    return suite;
}
