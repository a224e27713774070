/* Variables and the calendar. */
#include "support/system.h"
#include "unit.h"
#include "util/os/clock.h"
#include "util/os/environment.h"

#include <string.h>

static bool is_listed(const char *entry)
{
    for (const char *const *each = stack__env_all(); *each; each++)
        if (strcmp(*each, entry) == 0)
            return true;
    return false;
}

START_TEST(variables_are_utf8_and_current)
{
    test_set_variable("FIRST_é", "é日\n\xF0\x9F\x9A\x80");
    test_set_variable("SECOND", "2");
    const char *first = stack__env_get("FIRST_é"), *second = stack__env_get("SECOND");
    ck_assert_pstr_eq(first, "é日\n\xF0\x9F\x9A\x80");
    ck_assert_pstr_eq(second, "2");
    ck_assert(is_listed("FIRST_é=é日\n\xF0\x9F\x9A\x80"));
    test_set_variable("SECOND", "changed");
    ck_assert_pstr_eq(stack__env_get("SECOND"), "changed");
    test_set_variable("SECOND", " \t");
    ck_assert_ptr_null(stack__env_get("SECOND"));
    test_set_variable("SECOND", NULL);
    test_set_variable("FIRST_é", NULL);
    ck_assert_ptr_null(stack__env_get("FIRST_é"));
}
END_TEST

static const struct {
    int64_t seconds;
    const char *text;
    struct tm parts;
} moments[] = {
    {0, "1970-01-01T00:00:00", {.tm_year = 70, .tm_mday = 1}},
    {1709208000,
     "2024-02-29T12:00:00",
     {.tm_year = 124, .tm_mon = 1, .tm_mday = 29, .tm_hour = 12}},
    {4107542400, "2100-03-01T00:00:00", {.tm_year = 200, .tm_mon = 2, .tm_mday = 1}},
    {253402214400, "9999-12-31T00:00:00", {.tm_year = 8099, .tm_mon = 11, .tm_mday = 31}},
    {-86400, "1969-12-31T00:00:00", {.tm_year = 69, .tm_mon = 11, .tm_mday = 31}},
};

START_TEST(the_calendar_covers_every_four_digit_year)
{
    char text[STACK__UTC_TEXT_SIZE];
    stack__utc_text(text, moments[_i].seconds);
    ck_assert_str_eq(text, moments[_i].text);
    ck_assert_int_eq(stack__utc_seconds(moments[_i].parts), moments[_i].seconds);
}
END_TEST

START_TEST(the_calendar_counts_from_1970)
{
    ck_assert_double_eq_tol(stack__clock_calendar_us() / 1e6, (double)time(NULL), 600);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("environment");
    TCase *tests = tcase_create("environment");
    tcase_add_test(tests, variables_are_utf8_and_current);
    tcase_add_loop_test(tests, the_calendar_covers_every_four_digit_year, 0, STACK__COUNT(moments));
    tcase_add_test(tests, the_calendar_counts_from_1970);
    suite_add_tcase(suite, tests);
    return suite;
}
