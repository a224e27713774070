#include "helpers.h"

static void assert_slice(stack__json value, stack__json_kind kind, const char *text)
{
    ck_assert_int_eq(value.kind, kind);
    ck_assert_uint_eq(value.length, strlen(text));
    ck_assert_mem_eq(value.text, text, value.length);
}

static const struct {
    const char *text, *reason;
    size_t line, column;
} refusals[] = {
    {"nope", "expected a value", 1, 2},
    {"NaN", "expected a value", 1, 1},
    {"+1", "expected a value", 1, 1},
    {"[1,]", "expected a value", 1, 4},
    {"01", "more text follows the value", 1, 2},
    {"{} {}", "more text follows the value", 1, 4},
    {"[1.]", "expected a digit", 1, 4},
    {"[1e+]", "expected a digit", 1, 5},
    {"[1 2]", "expected ',' or ']'", 1, 4},
    {"{\r\n \"a\": 1\r\n \"b\": 2}", "expected ',' or '}'", 3, 2},
    {"{'a': 1}", "expected a key in double quotes", 1, 2},
    {"{\"a\": 1,}", "expected a key in double quotes", 1, 9},
    {"{\"a\" = 1}", "expected ':' after a key", 1, 6},
    {"\"a\nb\"", "a control character in a string must be escaped", 1, 3},
    {"\"C:\\dir\"", "unknown escape in a string", 1, 5},
    {"\"\\u12g4\"", "\\u needs four hexadecimal digits", 1, 6},
    {"\xFF\xFE{", "the text is UTF-16; save it as UTF-8", 1, 1},
};

START_TEST(a_refusal_says_why_and_where)
{
    stack__json root;
    stack__json_error error;
    ck_assert(!stack__json_parse(&root, refusals[_i].text, strlen(refusals[_i].text), &error));
    ck_assert_int_eq(root.kind, STACK__JSON_ABSENT);
    ck_assert_str_eq(error.reason, refusals[_i].reason);
    ck_assert_uint_eq(error.line, refusals[_i].line);
    ck_assert_uint_eq(error.column, refusals[_i].column);
    ck_assert(!error.cut_off && !error.too_deep);
}
END_TEST

START_TEST(every_prefix_is_cut_off)
{
    static const char text[] = " {\"a\\u00e9\\n\": [true, false, null, -1.5e+3], \"b\": {}}";
    for (size_t length = 0; length < strlen(text); length++) {
        stack__json root;
        stack__json_error error;
        ck_assert(!stack__json_parse(&root, length ? text : NULL, length, &error));
        ck_assert_msg(error.cut_off, "after %d bytes: %s", (int)length, error.reason);
        ck_assert_uint_eq(error.offset, length);
    }
}
END_TEST

START_TEST(depth_stops_at_the_limit)
{
    for (size_t depth = STACK__JSON_MAX_DEPTH; depth <= STACK__JSON_MAX_DEPTH + 1; depth++) {
        char text[2 * STACK__JSON_MAX_DEPTH + 2];
        memset(text, '[', depth);
        memset(text + depth, ']', depth);
        stack__json root;
        stack__json_error error = {0};
        bool too_deep = depth > STACK__JSON_MAX_DEPTH;
        ck_assert_int_eq(stack__json_parse(&root, text, 2 * depth, &error), !too_deep);
        ck_assert_int_eq(error.too_deep, too_deep);
    }
}
END_TEST

START_TEST(what_jansson_refuses_or_rounds_is_kept_as_written)
{
    stack__json root =
        parsed("\xEF\xBB\xBF {\"\\u0000\": 0, \"big\": 123456789012345678901234567890,"
               " \"far\": 1E999, \"tenth\": 0.10} \r\n");
    ck_assert_uint_eq(stack__json_count(root), 4);
    assert_slice(stack__json_get(root, "big"), STACK__JSON_NUMBER,
                 "123456789012345678901234567890");
    assert_slice(stack__json_get(root, "far"), STACK__JSON_NUMBER, "1E999");
    assert_slice(stack__json_get(root, "tenth"), STACK__JSON_NUMBER, "0.10");
    ck_assert_int_eq(stack__json_get(root, "").kind, STACK__JSON_ABSENT);
}
END_TEST

START_TEST(values_can_be_read_one_after_another)
{
    const char *text = "{\"a\":1}\n[2] 3 {", *end = text + strlen(text);
    stack__json value;
    stack__json_error error;
    const char *expected[] = {"{\"a\":1}", "[2]", "3"};
    const stack__json_kind kinds[] = {STACK__JSON_OBJECT, STACK__JSON_ARRAY, STACK__JSON_NUMBER};
    for (int i = 0; i < COUNT(expected); i++, text = value.text + value.length) {
        ck_assert(stack__json_parse_with(&value, text, end - text,
                                         &(stack__json_options){.first_only = true}, NULL));
        assert_slice(value, kinds[i], expected[i]);
    }
    ck_assert(!stack__json_parse_with(&value, text, end - text,
                                      &(stack__json_options){.first_only = true}, &error));
    ck_assert(error.cut_off);
}
END_TEST

START_TEST(the_last_duplicate_wins_and_all_are_counted)
{
    stack__json root = parsed("{ \"a\" : 1 , \"b\" : {\"a\": 9} , \"\\u0061\" : \"]}\" }");
    ck_assert_uint_eq(stack__json_count(root), 3);
    assert_slice(stack__json_get(root, "a"), STACK__JSON_STRING, "\"]}\"");
}
END_TEST

START_TEST(lookups_in_other_kinds_find_nothing)
{
    ck_assert_int_eq(stack__json_get(parsed("[\"a\"]"), "a").kind, STACK__JSON_ABSENT);
    ck_assert_int_eq(stack__json_get(parsed("[1]"), "").kind, STACK__JSON_ABSENT);
    ck_assert_int_eq(stack__json_get((stack__json){0}, "a").kind, STACK__JSON_ABSENT);
    ck_assert_uint_eq(stack__json_count(parsed("\"[1]\"")), 0);
    ck_assert_uint_eq(stack__json_count(parsed("[ \n ]")), 0);
}
END_TEST

START_TEST(integers_must_be_plain_and_fit)
{
    int64_t number;
    ck_assert(stack__json_integer(parsed("9223372036854775807"), &number));
    ck_assert_int_eq(number, INT64_MAX);
    ck_assert(stack__json_integer(parsed("-9223372036854775808"), &number));
    const char *others[] = {"9223372036854775808", "-9223372036854775809", "1.0", "1e2", "\"1\""};
    for (int i = 0; i < COUNT(others); i++)
        ck_assert_msg(!stack__json_integer(parsed(others[i]), &number), "%s", others[i]);
    ck_assert_int_eq(number, INT64_MIN);
}
END_TEST

START_TEST(kinds_have_names)
{
    const char *names[] = {"null",     "a boolean", "a boolean", "a number",
                           "a string", "an array",  "an object"};
    stack__json root = parsed("[null, false, true, 1, \"\", [], {}]"), item = {0};
    for (int i = 0; i < COUNT(names); i++) {
        ck_assert(stack__json_next(root, NULL, &item));
        ck_assert_str_eq(stack__json_kind_name(item.kind), names[i]);
    }
    ck_assert(!stack__json_next(root, NULL, &item));
    ck_assert_str_eq(stack__json_kind_name(STACK__JSON_ABSENT), "nothing");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("json_read");
    TCase *tests = tcase_create("json_read");
    tcase_add_loop_test(tests, a_refusal_says_why_and_where, 0, COUNT(refusals));
    tcase_add_test(tests, every_prefix_is_cut_off);
    tcase_add_test(tests, depth_stops_at_the_limit);
    tcase_add_test(tests, what_jansson_refuses_or_rounds_is_kept_as_written);
    tcase_add_test(tests, values_can_be_read_one_after_another);
    tcase_add_test(tests, the_last_duplicate_wins_and_all_are_counted);
    tcase_add_test(tests, lookups_in_other_kinds_find_nothing);
    tcase_add_test(tests, integers_must_be_plain_and_fit);
    tcase_add_test(tests, kinds_have_names);
    suite_add_tcase(suite, tests);
    return suite;
}
