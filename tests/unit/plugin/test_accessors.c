#include "trees.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define ASSERT_REPORTS(action, start)                                                         \
    do {                                                                                      \
        action;                                                                               \
        const char *said = take_report();                                                     \
        ck_assert_msg(strncmp(said, start, strlen(start)) == 0, "%s: \"%s\"", #action, said); \
    } while (0)

static const char shape[] = "object({s = string, n = number, b = bool, l = list(string), d = any,"
                            " m = map(object({x = number})), t = tuple([bool])})";

START_TEST(mistakes_in_reading_name_their_path)
{
    const stack_tf_value *value = tree_of(shape, "{\"n\":1.5,\"l\":[],\"m\":{\"a.b\":{\"x\":1}}}");
    const stack_tf_value *element = stack_tf_at(stack_tf_get(value, "m"), 0);
    ASSERT_REPORTS(stack_tf_string(value, "z"), " has no attribute \"z\"");
    ASSERT_REPORTS(stack_tf_string(element, "x"), "m[\"a.b\"].x has the type number, not string");
    ASSERT_REPORTS(stack_tf_bool(value, "s"), "s has the type string, not bool");
    ASSERT_REPORTS(stack_tf_int(value, "n"), "n must be a whole number");
    ASSERT_REPORTS(stack_tf_length(value, "n"), "n has the type number");
    ASSERT_REPORTS(stack_tf_get(stack_tf_get(value, "l"), "a"), "l has the type list");
    ASSERT_REPORTS(stack_tf_at(stack_tf_get(value, "l"), 0), "l has no element at position 0");
}
END_TEST

START_TEST(mistakes_in_writing_name_their_path)
{
    stack_tf_value *value = null_of(shape);
    ASSERT_REPORTS(stack_tf_set_bool(value, "z", true), " has no attribute \"z\"");
    ASSERT_REPORTS(stack_tf_set_int(value, "s", 1), "s has the type string, not number");
    ASSERT_REPORTS(stack_tf_set_string(value, "s", "\xFF"), "s was given text that is not valid");
    ASSERT_REPORTS(stack_tf_set_double(value, "n", NAN), "n was given NaN");
    ASSERT_REPORTS(stack_tf_set_json(value, "n", "1e999999"), "n has an exponent");
    ASSERT_REPORTS(stack_tf_set_json(value, "l", "[\"a\""), "l was given text that is not JSON");
    ASSERT_REPORTS(stack_tf_set_json(value, "l", "[\"a\",[]]"), "l[1] has the type string, but");
    ASSERT_REPORTS(stack_tf_set_empty(value, "s"), "s has the type string");
    ASSERT_REPORTS(stack_tf_append(value, "m"), "m has the type map, not list or set");
    ASSERT_REPORTS(stack_tf_set_empty(value, "d"), "d has no type yet");
    ASSERT_REPORTS(stack_tf_edit(stack_tf_edit(value, "m"), "\xC0"), "m was given a key");
    ASSERT_REPORTS(stack_tf_edit_at(stack_tf_edit(value, "t"), 1), "t has no element");
    ASSERT_REPORTS(stack_tf_set_value(value, "t", tree_of("any", "[]")), "t is a tuple of another");
    ASSERT_REPORTS(stack_tf_set_value(value, "b", tree_of("any", "1")), "b has the type bool, not");
    stack_tf_set_unknown(value, "s");
    ASSERT_REPORTS(stack_tf_json(value, NULL), "s is unknown");
}
END_TEST

START_TEST(primitives_in_json_convert_as_in_terraform)
{
    static const char *const cases[][3] = {
        {"list(string)", "[1.50,-1e3,25e-3,-0.0,12.5e-1,true]",
         "[\"1.5\",\"-1000\",\"0.025\",\"0\",\"1.25\",\"true\"]"},
        {"list(number)", "[\"+07\",\"-.5\",\"1.\",\"00\",\"1e3\",\"\"]", "[7,-0.5,1,0,1e3,null]"},
        {"list(bool)", "[\"true\",\"1\",\"false\",\"0\"]", "[true,true,false,false]"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++)
        ck_assert_str_eq(stack_tf_json(tree_of(cases[i][0], cases[i][1]), NULL), cases[i][2]);

    static const char *const refused[] = {"\".\"", "\"1x\"", "\" 1\"", "\"1\\u0000\"", "true"};
    for (size_t i = 0; i < sizeof refused / sizeof refused[0]; i++)
        ASSERT_REPORTS(stack_tf_set_json(null_of("number"), NULL, refused[i]), " has the type");
    ASSERT_REPORTS(stack_tf_set_json(null_of("bool"), NULL, "1"), " has the type bool");
}
END_TEST

START_TEST(reserving_keeps_the_elements_and_spares_growing)
{
    stack_tf_value *value = null_of(shape);
    stack_tf_reserve(value, "m", 10);
    ck_assert(stack_tf_is_null(value, "m"));
    stack_tf_set_json(value, "l", "[\"a\"]");
    stack_tf_reserve(value, "l", 100);
    stack_tf_value *list = stack_tf_edit(value, "l");
    const stack__value_children *room = list->children;
    while (stack_tf_length(list, NULL) < 100)
        stack_tf_append(list, NULL);
    ck_assert_ptr_eq(list->children, room);
    ck_assert_str_eq(stack_tf_string(stack_tf_at(list, 0), NULL), "a");
    ASSERT_REPORTS(stack_tf_reserve(value, "l", SIZE_MAX), "l is larger than the limit");
}
END_TEST

START_TEST(null_and_unknown_reach_inside)
{
    stack_tf_value *value = null_of(shape);
    const stack_tf_value *inside = stack_tf_get(stack_tf_get(value, "m"), "k");
    ck_assert(stack_tf_is_null(inside, "x") && stack_tf_is_known(inside, "x"));
    stack_tf_set_unknown(value, NULL);
    inside = stack_tf_get(stack_tf_get(value, "m"), "k");
    ck_assert(!stack_tf_is_null(inside, "x") && !stack_tf_is_known(inside, "x"));
    ck_assert(!stack_tf_is_known(stack_tf_at(stack_tf_get(value, "l"), 3), NULL));
    ck_assert(!stack_tf_equal(value, value));
    ck_assert_ptr_null(stack_tf_string(value, "s"));
    ck_assert_str_eq(take_report(), "");
    ASSERT_REPORTS(stack_tf_int(inside, "y"), "m[\"k\"] has no attribute \"y\"");

    stack_tf_set_json(stack_tf_append(stack_tf_edit_at(NULL, 0), "a"), "b", "1");
    ck_assert(stack_tf_is_null(NULL, "a") && stack_tf_equal(NULL, null_of("bool")));
    ck_assert_str_eq(stack_tf_json(NULL, "a"), "null");
}
END_TEST

START_TEST(maps_stay_sorted_and_children_stay_put)
{
    stack_tf_value *map = null_of("map(number)");
    stack_tf_value *first = stack_tf_edit(map, "250");
    for (int i = 0; i < 1000; i++) {
        char key[16];
        snprintf(key, sizeof key, "%03d", i * 37 % 500);
        stack_tf_set_int(map, key, i * 37 % 500);
    }
    ck_assert_uint_eq(stack_tf_length(map, NULL), 500);
    for (int i = 0; i < 500; i++)
        ck_assert_int_eq(stack_tf_int(stack_tf_at(map, i), NULL), i);
    ck_assert_ptr_eq(stack_tf_get(map, "250"), first);
    ck_assert_str_eq(stack_tf_key(first, NULL), "250");
    ck_assert_ptr_null(stack_tf_get(map, "500"));
}
END_TEST

START_TEST(sets_ignore_order_and_repeats)
{
    const char *type = "set(set(number))";
    const stack_tf_value *value = tree_of(type, "[[1,2],[3],[]]");
    ck_assert(stack_tf_equal(value, tree_of(type, "[[],[3.0],[2,1],[3]]")));
    ck_assert(stack_tf_equal(tree_of(type, "[[],[3.0],[2,1],[3]]"), value));
    ck_assert(!stack_tf_equal(value, tree_of(type, "[[1,2],[3]]")));
    ck_assert(!stack_tf_equal(tree_of(type, "[[1,2],[3],[3]]"), value));
    ck_assert(!stack_tf_equal(tree_of("any", "[1,2]"), tree_of("any", "[2,1]")));
    ck_assert(!stack_tf_equal(tree_of("any", "{\"a\":1}"), tree_of("any", "{\"b\":1}")));
    ck_assert(!stack_tf_equal(tree_of("any", "1"), tree_of("any", "\"1\"")));
}
END_TEST

START_TEST(a_value_can_be_copied_into_itself)
{
    stack_tf_value *value = tree_of("map(any)", "{\"a\":{\"b\":1}}");
    stack_tf_set_value(value, "self", value);
    ck_assert_str_eq(stack_tf_json(value, NULL), "{\"a\":{\"b\":1},\"self\":{\"a\":{\"b\":1}}}");
    stack_tf_set_value(value, NULL, stack_tf_get(value, "a"));
    ck_assert_str_eq(stack_tf_json(value, NULL), "{\"b\":1}");
    stack_tf_set_double(value, "b", 0.25);
    stack_tf_set_string(value, "c", NULL);
    ck_assert_str_eq(stack_tf_json(value, NULL), "{\"b\":0.25,\"c\":null}");
    ck_assert_str_eq(take_report(), "");
}
END_TEST

START_TEST(any_is_built_piece_by_piece)
{
    static const char json[] = "{\"a\":[1,{\"b\":true},null],\"z\":\"x\"}";
    stack_tf_value *value = null_of("any");
    stack_tf_set_string(value, "z", "x");
    stack_tf_set_int(stack_tf_append(value, "a"), NULL, 1);
    stack_tf_set_bool(stack_tf_append(value, "a"), "b", true);
    stack_tf_append(value, "a");
    ck_assert_str_eq(stack_tf_json(value, NULL), json);
    ck_assert_int_eq(stack_tf_kind_of(value, "a"), STACK_TF_TUPLE);
    ck_assert_ptr_null(stack_tf_get(value, "missing"));
    ck_assert(stack_tf_equal(value, tree_of("any", json)));

    stack_tf_value *copy = null_of("any");
    stack_tf_set_value(copy, NULL, value);
    ck_assert(stack__value_fix_type(&test_scope.arena, copy));
    size_t length, wanted_length;
    const uint8_t *wanted = stack__value_to_msgpack(tree_of("any", json), &wanted_length);
    const uint8_t *bytes = stack__value_to_msgpack(copy, &length);
    ck_assert_uint_eq(length, wanted_length);
    ck_assert_mem_eq(bytes, wanted, length);
    ck_assert_str_eq(take_report(), "");
}
END_TEST

START_TEST(any_grows_without_changing_its_copies)
{
    stack_tf_value *value = tree_of("any", "{\"a\":{\"list\":[1]}}"), *copy = null_of("any");
    stack_tf_set_value(copy, NULL, value);
    stack_tf_set_string(stack_tf_append(stack_tf_edit(value, "a"), "list"), NULL, "two");
    stack_tf_set_int(value, "0", 0);
    ck_assert_str_eq(stack_tf_json(value, NULL), "{\"0\":0,\"a\":{\"list\":[1,\"two\"]}}");
    ck_assert_str_eq(stack_tf_json(copy, NULL), "{\"a\":{\"list\":[1]}}");
    ck_assert_str_eq(take_report(), "");
    ASSERT_REPORTS(stack_tf_append(value, NULL), " has the type object, not list");
    ASSERT_REPORTS(stack_tf_append(tree_of(shape, "{\"t\":[true]}"), "t"), "t has the type tuple");

    for (int i = 0; i <= STACK__TYPE_MAX_DEPTH; i++)
        value = stack_tf_edit(value, "deeper");
    ck_assert_ptr_null(value);
    ck_assert_ptr_nonnull(strstr(take_report(), "more than 100 levels"));
}
END_TEST

START_TEST(lossy_text_replaces_only_what_is_not_utf8)
{
    static const char wanted[] = "\xEF\xBF\xBD\0\r\xC3\xA9\xEF\xBF\xBD";
    stack_tf_value *value = null_of("string");
    stack_tf_set_lossy_text(value, NULL, "\xFF\0\r\xC3\xA9\xC3", 6);
    ck_assert_uint_eq(stack_tf_length(value, NULL), sizeof wanted - 1);
    ck_assert_mem_eq(stack_tf_string(value, NULL), wanted, sizeof wanted);
    stack_tf_set_lossy_text(value, NULL, "", 0);
    ck_assert_str_eq(stack_tf_string(value, NULL), "");
    stack_tf_set_lossy_text(value, NULL, NULL, 0);
    ck_assert(stack_tf_is_null(value, NULL));
}
END_TEST

Suite *test_suite(void)
{
    const TTest *const tests[] = {
        mistakes_in_reading_name_their_path,
        mistakes_in_writing_name_their_path,
        primitives_in_json_convert_as_in_terraform,
        reserving_keeps_the_elements_and_spares_growing,
        null_and_unknown_reach_inside,
        maps_stay_sorted_and_children_stay_put,
        sets_ignore_order_and_repeats,
        a_value_can_be_copied_into_itself,
        any_is_built_piece_by_piece,
        any_grows_without_changing_its_copies,
        lossy_text_replaces_only_what_is_not_utf8,
    };
    return trees_suite("accessors", tests, sizeof tests / sizeof tests[0]);
}
