#include "output.h"
#include "unit.h"
#include "util/base/utf8.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
#define BAD "\xef\xbf\xbd"

static struct output_object parse(const char *text)
{
    return output_parse((stack__text){text, strlen(text)});
}

static void assert_field(stack__json field, const char *expected, size_t length)
{
    stack__buffer decoded = {0};
    ck_assert(field.kind == STACK__JSON_ABSENT || field.kind == STACK__JSON_STRING);
    ck_assert(stack__json_append_decoded(&decoded, field));
    ck_assert_uint_eq(decoded.length, length);
    ck_assert_mem_eq(stack__buffer_text(&decoded), expected, length);
    stack__buffer_free(&decoded);
}

static const struct {
    const char *output, *id, *resource;
} objects[] = {
    {"{\"id\":\"a\",\"resource\":\"b\"}", "a", "b"},
    {"\xef\xbb\xbf \r\n{ \"id\" :\t\"a\" , \"resource\" : \"b\" }\r\n", "a", "b"},
    {"{\"ID\":\"a\",\"ReSource\":\"b\"}", "a", "b"},
    {"{\"\\u0069d\":\"a\",\"id\\u0000\":\"x\",\"ids\":\"x\",\"\":\"x\"}", "a", ""},
    {"{\"id\":\"x\",\"ID\":\"y\",\"id\":\"a\"}", "a", ""},
    {"{\"id\":7,\"id\":\"a\",\"id\":null}", "a", ""},
    {"{\"id\":null,\"resource\":null}", "", ""},
    {"{}", "", ""},
    {"null\n", "", ""},
    {"{\"n\":[123456789012345678901234567890,-1.5E+999,0,true,false,null],\"id\":\"a\"}", "a", ""},
    {"{\"id\":\"a\",\"in\":{\"id\":\"x\",\"l\":[[],{},[{\"resource\":1}]]}}", "a", ""},
    {"{\"id\":\"\\\"\\\\\\/\\b\\f\\n\\r\\t\"}", "\"\\/\b\f\n\r\t", ""},
    {"{\"id\":\"\\u00e9\\uD83D\\ude80\xe6\x9d\xb1\"}", "\xc3\xa9\xf0\x9f\x9a\x80\xe6\x9d\xb1", ""},
    {"{\"id\":\"\\ud83d\\u0041\\ude80\\ud83d\"}", BAD "A" BAD BAD, ""},
    {"{\"id\":\"\xff-\xc0\x80-\xed\xa0\x80-\xe6\x9d\"}",
     BAD "-" BAD BAD "-" BAD BAD BAD "-" BAD BAD, ""},
};

START_TEST(result_objects_are_read)
{
    struct output_object object = parse(objects[_i].output);
    ck_assert_int_eq(object.shape, OUTPUT_OBJECT);
    assert_field(object.id, objects[_i].id, strlen(objects[_i].id));
    assert_field(object.resource, objects[_i].resource, strlen(objects[_i].resource));
}
END_TEST

START_TEST(an_escaped_nul_is_kept_and_a_raw_one_refused)
{
    assert_field(parse("{\"resource\":\"a\\u0000b\"}").resource, "a\0b", 3);
    ck_assert_int_eq(output_parse((stack__text){"{}\0", 3}).shape, OUTPUT_NOT_JSON);
}
END_TEST

static const struct {
    const char *output;
    size_t offset;
} malformed[] = {
    {"creating\n{}", 0},
    {"{} done", 3},
    {"{}{}", 2},
    {"{\"id\":\"a\"", 9},
    {"{\"id\":\"a", 8},
    {"{\"id\":\"\n\"}", 7},
    {"{\"id\":\"\\x\"}", 8},
    {"{\"id\":\"\\u12\"}", 11},
    {"{\"id\":\"a\",}", 10},
    {"{id:1}", 1},
    {"{\"n\":01}", 6},
    {"{\"n\":1.}", 7},
    {"{\"n\":-}", 6},
    {"{\"n\":1e}", 7},
    {"{\"n\":[1,]}", 8},
    {"{\"n\":[1}", 7},
    {"{\"n\":{1}}", 6},
    {"{\"n\" 1}", 5},
    {"nul", 3},
    {"\xff\xfe{", 0},
};

START_TEST(malformed_output_is_refused_at_its_byte)
{
    struct output_object object = parse(malformed[_i].output);
    ck_assert_int_eq(object.shape, OUTPUT_NOT_JSON);
    ck_assert_uint_eq(object.offset, malformed[_i].offset);
}
END_TEST

START_TEST(other_shapes_and_types_are_told_apart)
{
    ck_assert_int_eq(parse("").shape, OUTPUT_BLANK);
    ck_assert_int_eq(parse(" \r\n").shape, OUTPUT_BLANK);
    ck_assert_int_eq(parse("{\"message\":{\"id\":\"a\"}}").shape, OUTPUT_OTHER_KEYS);
    ck_assert_int_eq(parse("{\"message\":1,\"ID\":null}").shape, OUTPUT_OBJECT);
    ck_assert_int_eq(parse("[]").shape, OUTPUT_NOT_OBJECT);
    ck_assert_int_eq(parse("\"a\"").shape, OUTPUT_NOT_OBJECT);
    ck_assert_str_eq(stack__json_kind_name(parse("{\"id\":-1}").id.kind), "a number");
    ck_assert_str_eq(stack__json_kind_name(parse("{\"id\":false}").id.kind), "a boolean");
    ck_assert_str_eq(stack__json_kind_name(parse("{\"resource\":{}}").resource.kind), "an object");
    ck_assert_str_eq(stack__json_kind_name(parse("{\"resource\":[]}").resource.kind), "an array");
}
END_TEST

START_TEST(depth_is_limited)
{
    size_t arrays = STACK__JSON_DEEPEST - 1 + _i;
    char *text = calloc(2 * arrays + 9, 1), *nest = text + sprintf(text, "{\"id\":");
    memset(nest, '[', arrays);
    memset(nest + arrays, ']', arrays);
    nest[2 * arrays] = '}';
    ck_assert_int_eq(parse(text).shape, _i ? OUTPUT_TOO_DEEP : OUTPUT_OBJECT);
    free(text);
}
END_TEST

START_TEST(utf8_is_valid_up_to_the_first_bad_byte)
{
    ck_assert_uint_eq(stack__utf8_span("a\0\xc3\xa9", 4), 4);
    ck_assert_uint_eq(stack__utf8_span("ab\xe9z", 4), 2);
    ck_assert_uint_eq(stack__utf8_span("a\xc3\xa9", 2), 1);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("script output");
    TCase *tests = tcase_create("all");
    tcase_add_loop_test(tests, result_objects_are_read, 0, COUNT(objects));
    tcase_add_test(tests, an_escaped_nul_is_kept_and_a_raw_one_refused);
    tcase_add_loop_test(tests, malformed_output_is_refused_at_its_byte, 0, COUNT(malformed));
    tcase_add_test(tests, other_shapes_and_types_are_told_apart);
    tcase_add_loop_test(tests, depth_is_limited, 0, 2);
    tcase_add_test(tests, utf8_is_valid_up_to_the_first_bad_byte);
    suite_add_tcase(suite, tests);
    return suite;
}
