#include "helpers.h"

static const char document[] = "{ \"a b\" :[ 1.50 ,\r\n{ },[\t] ],\"\\u00e9\\\\\":\"\\\", [ :\" }";

START_TEST(strings_are_escaped_and_repaired)
{
    stack__buffer out = {0};
    ck_assert(stack__json_write_string(&out, NULL, 0));
    ck_assert(stack__json_write_string(&out, BYTES("\"\\/\b\f\n\r\t\0\x1F<\xC3\xA9\xC3z")));
    assert_holds(&out,
                 BYTES("\"\"\"\\\"\\\\/\\b\\f\\n\\r\\t\\u0000\\u001f<\xC3\xA9" REPLACED "z\""));
    stack__buffer_free(&out);
}
END_TEST

START_TEST(one_line_keeps_strings_and_numbers_as_written)
{
    stack__buffer out = {0};
    ck_assert(stack__json_write(&out, parsed(document), 0));
    ck_assert_str_eq(out.data, "{\"a b\":[1.50,{},[]],\"\\u00e9\\\\\":\"\\\", [ :\"}");
    stack__buffer_free(&out);
}
END_TEST

START_TEST(indenting_leaves_empty_containers_closed)
{
    stack__buffer out = {0};
    ck_assert(stack__json_write(&out, stack__json_get(parsed(document), "a b"), 3));
    ck_assert_str_eq(out.data, "[\n   1.50,\n   {},\n   []\n]");
    stack__buffer_free(&out);
}
END_TEST

START_TEST(an_absent_value_is_null)
{
    stack__buffer out = {0};
    ck_assert(stack__json_write(&out, (stack__json){0}, 2));
    ck_assert_str_eq(out.data, "null");
    stack__buffer_free(&out);
}
END_TEST

START_TEST(writers_report_a_lack_of_room)
{
    stack__buffer out = {.limit = 5};
    ck_assert(!stack__json_write(&out, parsed(document), 0));
    stack__buffer_free(&out);
    ck_assert(!stack__json_write_string(&out, BYTES("four")));
    stack__buffer_free(&out);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("json_write");
    TCase *tests = tcase_create("json_write");
    tcase_add_test(tests, strings_are_escaped_and_repaired);
    tcase_add_test(tests, one_line_keeps_strings_and_numbers_as_written);
    tcase_add_test(tests, indenting_leaves_empty_containers_closed);
    tcase_add_test(tests, an_absent_value_is_null);
    tcase_add_test(tests, writers_report_a_lack_of_room);
    suite_add_tcase(suite, tests);
    return suite;
}
