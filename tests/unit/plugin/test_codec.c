#include "trees.h"

#include <string.h>

#define BYTES(literal) (const uint8_t *)(literal), sizeof(literal) - 1

static const char *const primitives[] = {"string", "number", "bool", "any"};

static const char *random_type(uint64_t *seed, int depth)
{
    stack__arena *arena = &test_scope.arena;
    unsigned choice = test_random(seed) % (depth ? 9 : 4);
    if (choice < 4)
        return primitives[choice];
    const char *inner = random_type(seed, depth - 1);
    if (choice < 7)
        return stack__arena_format(arena, "%s(%s)", stack__kind_name(choice + 1), inner);
    const char *second = random_type(seed, depth - 1);
    return choice == 7 ? stack__arena_format(arena, "object({z = %s, a = %s})", inner, second)
                       : stack__arena_format(arena, "tuple([%s, %s])", inner, second);
}

static void fill_randomly(uint64_t *seed, stack_tf_value *value)
{
    static const char *const numbers[] = {"0",
                                          "-1",
                                          "-33",
                                          "200",
                                          "-129",
                                          "70000",
                                          "-70000",
                                          "5000000000",
                                          "-5000000000",
                                          "0.1",
                                          "18446744073709551616",
                                          "-9223372036854775808"};
    static const char *const strings[] = {"\"\"", "\"a\\u0000b\"", "\"\\ud83d\\ude00 é\"",
                                          "\"more than the thirty-one bytes of a short string\""};
    static const char *const anything[] = {"1", "[]", "{\"k\":[true,null,\"x\"]}"};
    unsigned choice = test_random(seed);
    stack_tf_kind kind = value->type->kind;
    if (test_random(seed) % 10 == 0)
        return;
    if (kind == STACK_TF_NUMBER) {
        stack_tf_set_json(value, NULL, numbers[choice % 12]);
    } else if (kind == STACK_TF_STRING) {
        stack_tf_set_json(value, NULL, strings[choice % 4]);
    } else if (kind == STACK_TF_BOOL) {
        stack_tf_set_bool(value, NULL, choice % 2);
    } else if (kind == STACK__TYPE_ANY) {
        stack_tf_set_json(value, NULL, anything[choice % 3]);
    } else {
        stack_tf_set_empty(value, NULL);
        for (size_t i = 0; i < value->type->count; i++)
            fill_randomly(seed, stack_tf_edit_at(value, i));
        for (unsigned i = 0; value->type->element && i < (choice % 8 ? choice % 4 : 17); i++) {
            const char key[] = {(char)(test_random(seed) % 128)};
            stack_tf_value *element = kind == STACK_TF_MAP ? stack_tf_edit_key(value, key, 1)
                                                           : stack_tf_append(value, NULL);
            stack_tf_set_null(element, NULL);
            fill_randomly(seed, element);
        }
    }
}

static stack_tf_value *from_msgpack(const char *type, const uint8_t *bytes, size_t length)
{
    stack_tf_value *value = null_of(type);
    char *copy = stack__arena_copy(&test_scope.arena, (const char *)bytes, length);
    return stack__value_from_msgpack(value, (uint8_t *)copy, length) ? value : NULL;
}

static stack_tf_value *from_state(const char *type, const char *text)
{
    stack__json json;
    ck_assert(stack__json_parse(&json, text, strlen(text), NULL));
    stack_tf_value *value = null_of(type);
    return stack__value_from_json(value, json, STACK__JSON_STORED) ? value : NULL;
}

START_TEST(random_values_survive_both_codecs)
{
    uint64_t seed = 20;
    for (int round = 0; round < 1000; round++) {
        const char *type = random_type(&seed, 3);
        stack_tf_value *value = null_of(type);
        fill_randomly(&seed, value);
        size_t length;
        const uint8_t *bytes = stack__value_to_msgpack(value, &length);
        const stack_tf_value *unpacked = from_msgpack(type, bytes, length);
        const char *json = stack_tf_json(value, NULL);
        ck_assert_msg(unpacked && stack_tf_equal(unpacked, value), "%s %.900s", type, json);
        ck_assert(strcmp(stack_tf_json(unpacked, NULL), json) == 0);
        ck_assert(stack_tf_equal(tree_of(type, json), value));
        ck_assert_ptr_null(from_msgpack(type, bytes, test_random(&seed) % length));
        ck_assert_str_eq(take_report(), "");
        stack__arena_free(&test_scope.arena);
    }
}
END_TEST

START_TEST(random_types_survive_json)
{
    uint64_t seed = 21;
    for (int round = 0; round < 500; round++) {
        stack__buffer first = {0}, second = {0};
        stack__json json;
        stack__type_write_json(&first, null_of(random_type(&seed, 4))->type);
        ck_assert(stack__json_parse(&json, first.data, first.length, NULL));
        stack__type_write_json(&second, stack__type_from_json(&test_scope.arena, json, 4));
        ck_assert_str_eq(first.data, second.data);
        stack__buffer_free(&first);
        stack__buffer_free(&second);
    }
}
END_TEST

START_TEST(bad_notation_is_refused)
{
    static const char *const bad[] = {"",
                                      "str",
                                      "unknown",
                                      "list",
                                      "list(",
                                      "list()",
                                      "list(bool",
                                      "bool bool",
                                      "object({a})",
                                      "object({a = bool b = bool})",
                                      "object({a = bool, a = any})",
                                      "tuple([bool,,])",
                                      "object([bool])"};
    for (size_t i = 0; i < sizeof bad / sizeof bad[0]; i++)
        ck_assert_msg(!stack__type_parse(&test_scope.arena, bad[i]), "%s", bad[i]);
    ck_assert_uint_eq(null_of(" tuple( [ bool, object({}), ] ) ")->type->count, 2);
}
END_TEST

START_TEST(unknowns_floats_and_typed_nulls_go_back_as_they_came)
{
    static const char packed[] = "\x94\xD4\x00\x00"
                                 "\xCB\x3F\xB9\x99\x99\x99\x99\x99\x9A"
                                 "\xCB\xFF\xF0\x00\x00\x00\x00\x00\x00"
                                 "\x92\xC4\x06\"bool\"\xC0";
    const stack_tf_value *value = from_msgpack("tuple([bool, number, number, any])", BYTES(packed));
    ck_assert_int_eq(stack_tf_kind_of(stack_tf_at(value, 0), NULL), STACK_TF_UNKNOWN);
    ck_assert_str_eq(stack_tf_json(stack_tf_at(value, 1), NULL), "0.1");
    ck_assert(stack_tf_double(stack_tf_at(value, 2), NULL) < -1e308);
    size_t length;
    const uint8_t *bytes = stack__value_to_msgpack(value, &length);
    ck_assert_uint_eq(length, sizeof packed - 1);
    ck_assert_mem_eq(bytes, packed, length);

    const stack_tf_value *refined = from_msgpack("string", BYTES("\xC7\x03\x0C\x81\x01\xC2"));
    ck_assert_int_eq(stack_tf_kind_of(refined, NULL), STACK_TF_UNKNOWN);
    ck_assert(stack_tf_double(from_msgpack("number", BYTES("\xCA\x3F\xC0\x00\x00")), NULL) == 1.5);
}
END_TEST

START_TEST(bad_msgpack_is_refused_without_trusting_its_counts)
{
    ck_assert_ptr_null(from_msgpack("list(bool)", BYTES("\xDD\x0F\xFF\xFF\xFF")));
    ck_assert_ptr_null(from_msgpack("map(bool)", BYTES("\xDF\xFF\xFF\xFF\xFF")));
    ck_assert_ptr_null(from_msgpack("string", BYTES("\xDB\xFF\xFF\xFF\xFF")));
    ck_assert_uint_le(test_scope.arena.size, 8192);
    ck_assert_ptr_null(from_msgpack("number", BYTES("\xCB\x7F\xF8\x00\x00\x00\x00\x00\x00")));
    ck_assert_ptr_null(from_msgpack("number", BYTES("\xA2zz")));
    ck_assert_ptr_null(from_msgpack("string", BYTES("\xA1\xFF")));
    ck_assert_ptr_null(from_msgpack("string", BYTES("\x01")));
    ck_assert_ptr_null(from_msgpack("bool", BYTES("\xC3\xC3")));
    ck_assert_ptr_null(from_msgpack("bool", BYTES("\xC1")));
    ck_assert_ptr_null(from_msgpack("object({a = bool})", BYTES("\x81\xA1z\xC3")));
    ck_assert_ptr_null(from_msgpack("any", BYTES("\x92\xC4\x03\"x\"\xC0")));
    ck_assert_ptr_null(from_msgpack("any", BYTES("\x92\xC4\x09\"dynamic\"\xC3")));
}
END_TEST

/* Each level declares its own type, so no one type is deep. */
START_TEST(nesting_stops_at_100_levels)
{
    stack__buffer packed = {0};
    for (int level = 1; level <= 101; level++) {
        stack__buffer_string(&packed, "\x92\xC4\x12[\"list\",\"dynamic\"]\x91\xC0");
        bool read = from_msgpack("any", (const uint8_t *)packed.data, packed.length);
        ck_assert_msg(read == (level <= 100), "level %d", level);
        stack__buffer_truncate(&packed, packed.length - 1);
    }
    stack__buffer_free(&packed);
}
END_TEST

START_TEST(state_converts_as_terraform_does)
{
    const stack_tf_value *value = from_state(
        "object({s = string, n = number, b = bool, d = any, added = bool, m = map(number)})",
        "{\"s\":1.50,\"n\":\"12\",\"b\":\"true\",\"removed\":1e999,\"m\":{\"z\":1,\"a\":2,\"z\":3},"
        "\"d\":{\"value\":[\"x\"],\"type\":[\"set\",\"string\"]}}");
    ck_assert_str_eq(stack_tf_json(value, NULL),
                     "{\"added\":null,\"b\":true,\"d\":[\"x\"],"
                     "\"m\":{\"a\":2,\"z\":3},\"n\":12,\"s\":\"1.50\"}");
    ck_assert_int_eq(stack_tf_kind_of(value, "d"), STACK_TF_SET);
    ck_assert_ptr_null(from_state("number", "\"twelve\""));
    ck_assert_ptr_null(from_state("bool", "1"));
    ck_assert_ptr_null(from_state("string", "[]"));
    ck_assert_ptr_null(from_state("any", "{\"value\":1}"));
    ck_assert_ptr_null(from_state("tuple([bool])", "[]"));
}
END_TEST

Suite *test_suite(void)
{
    const TTest *const tests[] = {
        random_values_survive_both_codecs,
        random_types_survive_json,
        bad_notation_is_refused,
        unknowns_floats_and_typed_nulls_go_back_as_they_came,
        bad_msgpack_is_refused_without_trusting_its_counts,
        nesting_stops_at_100_levels,
        state_converts_as_terraform_does,
    };
    return trees_suite("codec", tests, sizeof tests / sizeof tests[0]);
}
