#include "helpers.h"
#include "util/base/path.h"

#define MARK "\xEF\xBB\xBF"

START_TEST(white_space_and_marks_are_blank)
{
    const char *const blank[] = {NULL,          "",          " \t\n\v\f\r",
                                 (MARK "\r\n"), (MARK MARK), ("\n" MARK " ")};
    for (int i = 0; i < COUNT(blank); i++)
        ck_assert_msg(stack__text_is_blank(blank[i]), "row %d", i);
    const char *const filled[] = {"x", (MARK "0"), "\xEF\xBB", "\xC2\xA0", "\x1F"};
    for (int i = 0; i < COUNT(filled); i++)
        ck_assert_msg(!stack__text_is_blank(filled[i]), "row %d", i);

    size_t length = strlen(MARK "\f a " MARK "b\r\n" MARK);
    const char *inside = stack__text_trim(MARK "\f a " MARK "b\r\n" MARK, &length);
    ck_assert_int_eq(stack__text_compare(inside, length, BYTES("a " MARK "b")), 0);
}
END_TEST

START_TEST(case_is_ignored_for_ascii_letters_only)
{
    ck_assert(stack__text_has_prefix_nocase("bEaReR x", "Bearer "));
    ck_assert(!stack__text_has_prefix_nocase("Bear", "Bearer "));
    ck_assert(!stack__text_equal_nocase("[", "{", 1));
    ck_assert(!stack__text_equal_nocase("\xC4", "\xE4", 1));
}
END_TEST

static const char *plain_search(const char *text, size_t length, const char *wanted, size_t size)
{
    for (size_t at = 0; at + size <= length; at++)
        if (memcmp(text + at, wanted, size) == 0)
            return text + at;
    return NULL;
}

START_TEST(finding_agrees_with_a_plain_search)
{
    uint64_t seed = 3;
    for (int round = 0; round < 5000; round++) {
        char text[12], wanted[4];
        size_t length = test_random(&seed) % 13, wanted_length = 1 + test_random(&seed) % 4;
        for (size_t i = 0; i < sizeof text; i++)
            text[i] = (char)(test_random(&seed) % 2),
            wanted[i % 4] = (char)(test_random(&seed) % 2);
        ck_assert_ptr_eq(stack__text_find(text, length, wanted, wanted_length),
                         plain_search(text, length, wanted, wanted_length));
    }
}
END_TEST

START_TEST(a_cut_keeps_characters_whole)
{
    const size_t expected[] = {0, 1, 1, 1, 1, 5, 6, 6};
    for (int limit = 0; limit < COUNT(expected); limit++)
        ck_assert_uint_eq(stack__text_length_within("a\xF0\x9F\x9A\x80z", limit), expected[limit]);
}
END_TEST

START_TEST(each_path_style_quotes_its_own_keys)
{
    static const char *const expected[] = {[STACK__PATH_NO_KEYS] =
                                               "[\"a\"][\"b-1\"][\"1c\"][\"d.e\"][\"\"][7]",
                                           [STACK__PATH_NAMES] = "a.b-1[\"1c\"][\"d.e\"][\"\"][7]",
                                           [STACK__PATH_WORDS] = "a.b-1.1c[\"d.e\"][\"\"][7]"};
    const char *const keys[] = {"a", "b-1", "1c", "d.e", ""};
    stack__buffer path = {0};
    for (int i = 0; i < COUNT(keys); i++)
        stack__path_key(&path, keys[i], strlen(keys[i]), _i);
    stack__path_index(&path, 7);
    ck_assert_str_eq(path.data, expected[_i]);
    stack__buffer_free(&path);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("text");
    TCase *tests = tcase_create("text");
    tcase_add_test(tests, white_space_and_marks_are_blank);
    tcase_add_test(tests, case_is_ignored_for_ascii_letters_only);
    tcase_add_test(tests, finding_agrees_with_a_plain_search);
    tcase_add_test(tests, a_cut_keeps_characters_whole);
    tcase_add_loop_test(tests, each_path_style_quotes_its_own_keys, 0, 3);
    suite_add_tcase(suite, tests);
    return suite;
}
