#include "helpers.h"

static const struct {
    const char *json, *text;
    size_t length;
} strings[] = {
    {"\"\"", BYTES("")},
    {"12", BYTES("")},
    {"\"\\\"\\\\\\/\\b\\f\\n\\r\\t\"", BYTES("\"\\/\b\f\n\r\t")},
    {"\"x\\u0000y\"", BYTES("x\0y")},
    {"\"\\u007F\\u0080\\u07ff\\u0800\"", BYTES("\x7F\xC2\x80\xDF\xBF\xE0\xA0\x80")},
    {"\"\\ud83d\\uDC08\\udbff\\udfff\"", BYTES("\xF0\x9F\x90\x88\xF4\x8F\xBF\xBF")},
    {"\"\\ud83d\"", BYTES(REPLACED)},
    {"\"\\udc08\\ud83dx\"", BYTES(REPLACED REPLACED "x")},
    {"\"\\ud83d\\n\\ud83d\\u0058\"", BYTES(REPLACED "\n" REPLACED "X")},
    {"\"\\ud83d\\ud83d\\udc08\"", BYTES(REPLACED "\xF0\x9F\x90\x88")},
    {"\"caf\xE9 \xE2\x82\"", BYTES("caf" REPLACED " " REPLACED REPLACED)},
};

START_TEST(both_decoders_give_the_text)
{
    stack__json string = parsed(strings[_i].json);
    stack__buffer buffer = {0};
    ck_assert(stack__json_append_decoded(&buffer, string));
    assert_holds(&buffer, strings[_i].text, strings[_i].length);
    stack__buffer_free(&buffer);

    stack__arena arena = {0};
    size_t length;
    const char *text = stack__json_decode(&arena, string, &length);
    ck_assert_uint_eq(length, strings[_i].length);
    ck_assert_mem_eq(text, strings[_i].text, length + 1);
    stack__arena_free(&arena);
}
END_TEST

START_TEST(decoders_report_a_lack_of_room)
{
    stack__buffer buffer = {.limit = 2};
    ck_assert(!stack__json_append_decoded(&buffer, parsed("\"long\"")));
    stack__arena arena = {.limit = 2};
    size_t length = 1;
    ck_assert_ptr_null(stack__json_decode(&arena, parsed("\"long\""), &length));
    ck_assert_uint_eq(length, 0);
}
END_TEST

START_TEST(comparison_is_of_the_whole_decoded_text)
{
    ck_assert(stack__json_is(parsed("\"c\\u0061t\""), "cat"));
    ck_assert(stack__json_is(parsed("\"\""), ""));
    ck_assert(!stack__json_is(parsed("\"cat\""), "ca"));
    ck_assert(!stack__json_is(parsed("\"cat\""), "cats"));
    ck_assert(!stack__json_is(parsed("\"cat\""), "Cat"));
    ck_assert(!stack__json_is(parsed("\"cat\\u0000\""), "cat"));
    ck_assert(!stack__json_is(parsed("\"c\\u0000t\""), "cat"));
    ck_assert(!stack__json_is(parsed("null"), ""));
}
END_TEST

START_TEST(only_ascii_letters_fold)
{
    ck_assert(stack__json_is_nocase(parsed("\"\\u0041z_9\""), "aZ_9"));
    ck_assert(!stack__json_is_nocase(parsed("\"[\""), "{"));
    ck_assert(!stack__json_is_nocase(parsed("\"@\""), "`"));
    ck_assert(!stack__json_is_nocase(parsed("\"\\u00c9\""), "\xC3\xA9"));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("json_string");
    TCase *tests = tcase_create("json_string");
    tcase_add_loop_test(tests, both_decoders_give_the_text, 0, COUNT(strings));
    tcase_add_test(tests, decoders_report_a_lack_of_room);
    tcase_add_test(tests, comparison_is_of_the_whole_decoded_text);
    tcase_add_test(tests, only_ascii_letters_fold);
    suite_add_tcase(suite, tests);
    return suite;
}
