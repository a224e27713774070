/* Seeded comparisons of the JSON reader and writer with jansson. */
#include "helpers.h"

#include <jansson.h>
#include <stdlib.h>

enum {
    ROUNDS = 1500,
    LOAD_FLAGS = JSON_DECODE_ANY | JSON_ALLOW_NUL
};

static json_t *random_string(uint64_t *seed, bool with_nul)
{
    static const char *const pieces[] = {"a",
                                         "a key that is longer than a word",
                                         " ",
                                         "\"",
                                         "\\",
                                         "/",
                                         "\n",
                                         ",",
                                         "]",
                                         ":",
                                         "\x01",
                                         "\xC3\xA9",
                                         "\xE2\x80\xA8",
                                         "\xF0\x9F\x90\x88"};
    stack__buffer text = {0};
    for (uint32_t left = test_random(seed) % 8; left > 0; left--) {
        stack__buffer_string(&text, pieces[test_random(seed) % COUNT(pieces)]);
        if (with_nul && test_random(seed) % 16 == 0)
            stack__buffer_byte(&text, '\0');
    }
    json_t *string = json_stringn(stack__buffer_text(&text), text.length);
    stack__buffer_free(&text);
    return string;
}

static json_t *random_value(uint64_t *seed, int depth);

static json_t *fill(json_t *container, uint64_t *seed, int depth)
{
    for (uint32_t left = test_random(seed) % 5; left > 0; left--) {
        json_t *key = random_string(seed, false), *item = random_value(seed, depth - 1);
        if (json_is_array(container))
            json_array_append_new(container, item);
        else
            json_object_set_new(container, json_string_value(key), item);
        json_decref(key);
    }
    return container;
}

static json_t *random_value(uint64_t *seed, int depth)
{
    int32_t number = (int32_t)test_random(seed);
    switch (test_random(seed) % (depth ? 11 : 5)) {
    case 0:
        return json_null();
    case 1:
        return json_boolean(number % 2);
    case 2:
        return json_integer((json_int_t)number * test_random(seed));
    case 3:
        return json_real(number / (number % 2 ? 7.0 : 7e30));
    case 4:
        return random_string(seed, true);
    default:
        return fill(number % 2 ? json_array() : json_object(), seed, depth);
    }
}

static char *random_layout(const json_t *value, uint64_t *seed)
{
    uint32_t choice = test_random(seed);
    return json_dumps(value, JSON_ENCODE_ANY | JSON_INDENT(choice % 4) |
                                 (choice & (JSON_COMPACT | JSON_ENSURE_ASCII | JSON_ESCAPE_SLASH)));
}

/* What our reader sees, as jansson's tree. */
static json_t *rebuilt(stack__arena *arena, stack__json value)
{
    if (value.kind == STACK__JSON_STRING) {
        size_t length;
        const char *text = stack__json_decode(arena, value, &length);
        return json_stringn(text, length);
    }
    if (value.kind == STACK__JSON_NUMBER) {
        int64_t whole;
        if (stack__json_integer(value, &whole))
            return json_integer(whole);
        return json_real(strtod(stack__arena_copy(arena, value.text, value.length), NULL));
    }
    if (value.kind != STACK__JSON_ARRAY && value.kind != STACK__JSON_OBJECT)
        return value.kind == STACK__JSON_NULL ? json_null()
                                              : json_boolean(value.kind == STACK__JSON_TRUE);
    size_t count = 0;
    json_t *container = value.kind == STACK__JSON_ARRAY ? json_array() : json_object();
    for (stack__json key, item = {0}; stack__json_next(value, &key, &item); count++) {
        if (json_is_array(container))
            json_array_append_new(container, rebuilt(arena, item));
        else
            json_object_set_new(container, stack__json_decode(arena, key, NULL),
                                rebuilt(arena, item));
    }
    ck_assert_uint_eq(stack__json_count(value), count);
    return container;
}

/* With an index, with none, and with one that failed. */
static void assert_reads_as(const char *text, const json_t *expected)
{
    stack__buffer index = {0}, failed = {.failed = true};
    stack__buffer *const choices[] = {&index, NULL, &failed};
    for (int i = 0; i < COUNT(choices); i++) {
        stack__arena arena = {0};
        stack__json root;
        ck_assert(stack__json_parse_with(&root, text, strlen(text),
                                         &(stack__json_options){.index = choices[i]}, NULL));
        ck_assert_int_eq(root.extent != NULL, i == 0 && root.kind >= STACK__JSON_ARRAY);
        json_t *ours = rebuilt(&arena, root);
        ck_assert_msg(json_equal(ours, expected), "misread: %.1000s", text);
        json_decref(ours);
        stack__arena_free(&arena);
    }
    stack__buffer_free(&index);
}

START_TEST(documents_are_read_and_laid_out_as_by_jansson)
{
    uint64_t seed = 4;
    for (int round = 0; round < ROUNDS; round++) {
        json_t *value = random_value(&seed, 4);
        char *text = random_layout(value, &seed);
        assert_reads_as(text, value);

        unsigned indent = round % 5;
        char *plain = json_dumps(value, JSON_ENCODE_ANY);
        char *expected =
            json_dumps(value, JSON_ENCODE_ANY | (indent ? JSON_INDENT(indent) : JSON_COMPACT));
        stack__buffer out = {0};
        stack__json_write(&out, parsed(plain), indent);
        assert_holds(&out, expected, strlen(expected));
        stack__buffer_free(&out);
        free(expected);
        free(plain);
        free(text);
        json_decref(value);
    }
}
END_TEST

/* What jansson refuses though the grammar allows it. */
static bool is_beyond_jansson(const json_error_t *error)
{
    enum json_error_code code = json_error_code(error);
    return code == json_error_numeric_overflow || code == json_error_invalid_utf8 ||
           code == json_error_null_byte_in_key || strstr(error->text, "invalid Unicode");
}

START_TEST(damaged_documents_get_the_verdict_of_jansson)
{
    static const char damage[] = "{}[]\",:\\ \n\f0-+.eEutn\x01";
    uint64_t seed = 5;
    int accepted = 0, refused = 0;
    for (int round = 0; round < 4 * ROUNDS; round++) {
        json_t *value = random_value(&seed, 2);
        char *text = random_layout(value, &seed);
        size_t at = test_random(&seed) % strlen(text);
        if (round % 3 == 0)
            memmove(text + at, text + at + 1, strlen(text + at));
        else
            text[at] = damage[test_random(&seed) % strlen(damage)];

        json_error_t error;
        json_t *theirs = json_loads(text, LOAD_FLAGS, &error);
        stack__json root;
        if (theirs) {
            assert_reads_as(text, theirs);
            accepted++;
        } else if (!is_beyond_jansson(&error)) {
            ck_assert_msg(!stack__json_parse(&root, text, strlen(text), NULL), "accepted: %s",
                          text);
            refused++;
        }
        json_decref(theirs);
        json_decref(value);
        free(text);
    }
    ck_assert_int_gt(accepted, ROUNDS / 2);
    ck_assert_int_gt(refused, ROUNDS / 2);
}
END_TEST

START_TEST(written_strings_come_back_through_jansson)
{
    uint64_t seed = 6;
    for (int round = 0; round < ROUNDS; round++) {
        json_t *string = random_string(&seed, true);
        stack__buffer out = {0};
        stack__json_write_string(&out, json_string_value(string), json_string_length(string));
        json_t *loaded = json_loadb(out.data, out.length, LOAD_FLAGS, NULL);
        ck_assert_msg(json_equal(loaded, string), "%s", out.data);
        json_decref(loaded);
        json_decref(string);
        stack__buffer_free(&out);
    }
}
END_TEST

START_TEST(any_bytes_are_written_as_valid_json)
{
    uint64_t seed = 7;
    for (int round = 0; round < ROUNDS; round++) {
        char noise[32];
        for (size_t i = 0; i < sizeof noise; i++)
            noise[i] = (char)test_random(&seed);
        stack__buffer out = {0};
        stack__json_write_string(&out, noise, sizeof noise);
        json_t *loaded = json_loadb(out.data, out.length, LOAD_FLAGS, NULL);
        ck_assert_ptr_nonnull(loaded);
        assert_reads_as(out.data, loaded);
        json_decref(loaded);
        stack__buffer_free(&out);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("json_properties");
    TCase *tests = tcase_create("json_properties");
    tcase_add_test(tests, documents_are_read_and_laid_out_as_by_jansson);
    tcase_add_test(tests, damaged_documents_get_the_verdict_of_jansson);
    tcase_add_test(tests, written_strings_come_back_through_jansson);
    tcase_add_test(tests, any_bytes_are_written_as_valid_json);
    suite_add_tcase(suite, tests);
    return suite;
}
