#include "plugin/value/number.h"
#include "trees.h"

#include <math.h>
#include <string.h>

START_TEST(spellings_of_one_number_are_equal)
{
    static const char *const groups[][4] = {
        {"0", "-0", "0.000", "0e9"},
        {"1", "1.0", "10e-1", "0.1E+1"},
        {"100", "1e2", "100.00", "0.001e5"},
        {"-1.5", "-15e-1", "-1.50", "-0.15e1"},
        {"1.5", "15e-1", "1.50", "0.015e2"},
        {"10.01", "1001e-2", "1.001e1", "10.010"},
        {"18446744073709551617", "1.8446744073709551617e19", "18446744073709551617.0",
         "184467440737095516170e-1"},
        {"18446744073709551616", "1.8446744073709551616e19", "18446744073709551616.0",
         "184467440737095516160e-1"},
    };
    size_t count = sizeof groups / sizeof groups[0] * 4;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < count; j++) {
            const char *a = groups[i / 4][i % 4], *b = groups[j / 4][j % 4];
            ck_assert_msg(stack__number_equal(a, b) == (i / 4 == j / 4), "%s and %s", a, b);
            ck_assert((stack__number_hash(a) == stack__number_hash(b)) == (i / 4 == j / 4));
        }
}
END_TEST

START_TEST(only_whole_numbers_that_fit_are_integers)
{
    int64_t number;
    ck_assert(stack__number_to_int("-9223372036854775808", &number) && number == INT64_MIN);
    ck_assert(stack__number_to_int("9.223372036854775807e18", &number) && number == INT64_MAX);
    ck_assert(stack__number_to_int("12e2", &number) && number == 1200);
    ck_assert(stack__number_to_int("0.0e99999", &number) && number == 0);
    static const char *const others[] = {"9223372036854775808", "1.5", "1e-1", "1e99999", "inf"};
    for (size_t i = 0; i < sizeof others / sizeof others[0]; i++)
        ck_assert_msg(!stack__number_to_int(others[i], &number), "%s", others[i]);
}
END_TEST

START_TEST(the_grammar_is_jsons_with_a_bounded_exponent)
{
    ck_assert(stack__number_valid("-1.5e+99999", 11));
    static const char *const bad[] = {"", " 1", "1 ", "01", "1.", "+1", "NaN", "1e100000", "\"1\""};
    for (size_t i = 0; i < sizeof bad / sizeof bad[0]; i++)
        ck_assert_msg(!stack__number_valid(bad[i], strlen(bad[i])), "%s", bad[i]);
}
END_TEST

START_TEST(doubles_survive_as_text)
{
    char text[STACK__DOUBLE_TEXT_SIZE];
    stack__number_from_double(text, 0.1);
    ck_assert_str_eq(text, "0.1");
    uint64_t seed = 1;
    for (int i = 0; i < 5000; i++) {
        uint64_t bits = (uint64_t)test_random(&seed) << 32;
        bits |= test_random(&seed);
        double number;
        memcpy(&number, &bits, sizeof number);
        if (!isfinite(number))
            continue;
        stack__number_from_double(text, number);
        ck_assert(stack__number_valid(text, strlen(text)));
        ck_assert(stack__number_to_double(text) == number);
    }
}
END_TEST

Suite *test_suite(void)
{
    const TTest *const tests[] = {
        spellings_of_one_number_are_equal,
        only_whole_numbers_that_fit_are_integers,
        the_grammar_is_jsons_with_a_bounded_exponent,
        doubles_survive_as_text,
    };
    return trees_suite("number", tests, sizeof tests / sizeof tests[0]);
}
