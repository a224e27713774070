#include "spelling.h"
#include "unit.h"

#include <stdlib.h>
#include <string.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
#define KEY "-----BEGIN KEY-----\r\nMIIEvQIBADANBgkqhkiG\r\nAQ==\r\n-----END KEY-----\r\n"

static stack__text text(const char *string)
{
    return (stack__text){string, strlen(string)};
}

static const struct {
    const char *secret, *spelled;
} spellings[] = {
    {"a\"b", "a\"b"},
    {"a\"b", "a\\\"b"},
    {"a\"b", "a\\\\\\\"b"},
    {"\"b", "\\u0022b"},
    {"a/<b", "a\\/\\u003Cb"},
    {"a\tb", "a\\\\tb"},
    {"a\\nb", "a\\\\nb"},
    {"a\\\\b\\", "a\\\\\\\\b\\\\"},
    {"a\\b", "a\\u005cb"},
    {"a\\\tb", "a\\\\\\tb"},
    {"\\\xc3\xa9", "\\\\\\u00e9"},
    {"u\xf0\x9f\x9a\x80", "\\u0075\\\\ud83d\\\\uDE80"},
    {"\"\\u005c\\u0075", "\\\"\\\\u005c\\\\u0075"},
    {"%25\"", "%25\\\""},
    {"@a b%\xc3\xa9", "%40a+b%25%C3%a9"},
};

START_TEST(each_spelling_is_found_whole)
{
    char padded[64] = "((";
    const char *spelled = spellings[_i].spelled;
    memcpy(padded + 2, spelled, strlen(spelled));
    padded[2 + strlen(spelled)] = ')';
    stack__text found = spelling_find(text(padded), 0, text(spellings[_i].secret));
    ck_assert_ptr_eq(found.data, padded + 2);
    ck_assert_uint_eq(found.length, strlen(spelled));
}
END_TEST

static const struct {
    const char *secret, *result;
    bool reveals;
} results[] = {
    {"", "", false},
    {" \n", " \n", false},
    {"1", "id-1", false},
    {"abc", "x=abc", false},
    {"abc", "abc\n", true},
    {"prod", "production reprod", false},
    {"prod", "production prod", true},
    {"48213", "a\\n48213", true},
    {"48213", "pin%3D48213", true},
    {"48213", "pin\\u003d48213", true},
    {"s3cret\n", "mys3crets", true},
    {"s3cret", "S3CRET s3cre", false},
    {"s3cre\xc3\xa9", "s3cre\\u00e", false},
    {"first\nsecond", "first second", true},
    {"first\nsecond", "first", false},
    {KEY, "x MIIEvQIBADANBgkqhkiG", true},
    {KEY, "-----BEGIN KEY-----\nother\nAQ==\n-----END KEY-----", false},
};

START_TEST(chance_matches_do_not_count)
{
    ck_assert_int_eq(spelling_reveals(text(results[_i].result), text(results[_i].secret)),
                     results[_i].reveals);
}
END_TEST

START_TEST(escapes_nest_to_any_depth)
{
    size_t length = (size_t)1 << 20;
    char *result = malloc(length);
    ck_assert_ptr_nonnull(result);
    memset(result, '\\', length);
    ck_assert(!spelling_reveals((stack__text){result, length}, text("\"secret")));
    result[0] = 'a';
    result[length - 1] = '"';
    ck_assert_uint_eq(spelling_find((stack__text){result, length}, 0, text("a\"")).length, length);
    free(result);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("script spelling");
    TCase *tests = tcase_create("all");
    tcase_add_loop_test(tests, each_spelling_is_found_whole, 0, COUNT(spellings));
    tcase_add_loop_test(tests, chance_matches_do_not_count, 0, COUNT(results));
    tcase_add_test(tests, escapes_nest_to_any_depth);
    suite_add_tcase(suite, tests);
    return suite;
}
