#include "plugin/value/number.h"
#include "support/system.h"
#include "trees.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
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

/* The texts are those of Terraform's own state. */
START_TEST(a_double_has_terraforms_text_and_keeps_its_value)
{
    static const struct {
        double number;
        const char *text;
    } rows[] = {{0x1p-44, "5.684341886080801e-14"},
                {-0x1p-24, "-5.960464477539062e-08"},
                {0x1p-1074, "4.940656458412465e-324"},
                {0.5, "0.5"},
                {0, "0"}};
    for (size_t i = 0; i < STACK__COUNT(rows); i++) {
        stack_tf_value *value = null_of("number");
        stack_tf_set_double(value, NULL, rows[i].number);
        ck_assert_str_eq(stack_tf_json(value, NULL), rows[i].text);
        ck_assert(stack_tf_double(stack__value_clone(&test_scope, value), NULL) == rows[i].number);
    }
}
END_TEST

START_TEST(setting_the_nearest_double_keeps_every_digit)
{
    stack_tf_value *value = tree_of("number", "9007199254740993");
    stack_tf_set_double(value, NULL, 0x1p53);
    ck_assert_str_eq(stack_tf_json(value, NULL), "9007199254740993");
    stack_tf_set_double(value, NULL, 0x1p53 + 2);
    ck_assert_str_eq(stack_tf_json(value, NULL), "9007199254740994");
}
END_TEST

static void append_digits(stack__buffer *text, uint64_t *seed, uint32_t most)
{
    for (uint32_t count = 1 + test_random(seed) % most; count > 0; count--)
        stack__buffer_byte(text, (char)('0' + test_random(seed) % 10));
}

START_TEST(decimals_are_read_as_strtod_reads_them)
{
    uint64_t seed = 2;
    for (int round = 0; round < 3000; round++) {
        stack__buffer text = {0};
        stack__buffer_format(&text, "%s%d", round % 2 ? "-" : "", round % 10);
        if (round % 10 && round % 3)
            append_digits(&text, &seed, 25);
        if (round % 7) {
            stack__buffer_string(&text, round % 11 ? "." : ".0000");
            append_digits(&text, &seed, round % 13 ? 25 : 1000);
        }
        if (round % 17 > 4)
            stack__buffer_format(&text, "e%d", (int)(test_random(&seed) % 700) - 350);
        ck_assert(stack__number_valid(text.data, text.length));
        double read = stack__number_to_double(text.data), expected = strtod(text.data, NULL);
        ck_assert_msg(read == expected && !signbit(read) == !signbit(expected), "%s", text.data);
        stack__buffer_free(&text);
    }
    ck_assert(stack__number_to_double("-0") == 0 && signbit(stack__number_to_double("-0")));
    ck_assert(stack__number_to_double("inf") == HUGE_VAL);
    ck_assert(stack__number_to_double("-inf") == -HUGE_VAL);
    ck_assert(stack__number_to_double("1e99999") == HUGE_VAL);
    ck_assert(stack__number_to_double("1e-99999") == 0);
}
END_TEST

/* 2^53 + 1 lies halfway between two doubles. */
START_TEST(a_digit_however_far_down_breaks_a_tie)
{
    for (int zeros = 700; zeros < 900; zeros++)
        for (int last = 0; last < 2; last++) {
            const char *text =
                stack__arena_format(&test_scope.arena, "9007199254740993.%0*d", zeros, last);
            ck_assert(stack__number_to_double(text) == 9007199254740992.0 + 2 * last);
        }
}
END_TEST

static bool use_decimal_comma(void)
{
    return setlocale(LC_NUMERIC, test_on_windows ? "German" : "de_DE.UTF-8") != NULL;
}

START_TEST(a_decimal_comma_changes_nothing)
{
    char text[STACK__DOUBLE_TEXT_SIZE];
    ck_assert(use_decimal_comma());
    bool has_comma = *localeconv()->decimal_point == ',';
    stack__number_from_double(text, -1.25e-7);
    double read = stack__number_to_double("1.5");
    setlocale(LC_NUMERIC, "C");
    ck_assert(has_comma && read == 1.5);
    ck_assert_str_eq(text, "-1.25e-07");
}
END_TEST

Suite *test_suite(void)
{
    const TTest *const tests[] = {
        spellings_of_one_number_are_equal,
        only_whole_numbers_that_fit_are_integers,
        the_grammar_is_jsons_with_a_bounded_exponent,
        doubles_survive_as_text,
        a_double_has_terraforms_text_and_keeps_its_value,
        setting_the_nearest_double_keeps_every_digit,
        decimals_are_read_as_strtod_reads_them,
        a_digit_however_far_down_breaks_a_tie,
        a_decimal_comma_changes_nothing,
    };
    /* Only Windows is sure to have the last one's locale. */
    bool lacks_locale = !test_on_windows && !use_decimal_comma();
    setlocale(LC_NUMERIC, "C");
    return trees_suite("number", tests, STACK__COUNT(tests) - lacks_locale);
}
