#include "helpers.h"
#include "support/system.h"
#include "util/base/encoding.h"

static stack__buffer convert(const char *encoding, const uint32_t *codes, size_t count)
{
    stack__buffer text = {0};
    ck_assert(test_encode(&text, encoding, codes, count));
    return text;
}

START_TEST(recoding_agrees_with_the_systems)
{
    static const char *const encodings[] = {"UTF-8", "UTF-16LE", "UTF-16BE"};
    static const uint32_t ceilings[] = {0x80, 0x800, 0x10000, 0x110000};
    uint64_t seed = 1;
    for (unsigned round = 0; round < 600; round++) {
        uint32_t codes[40] = {0xFEFF, '{'};
        for (size_t i = 2; i < 40; i++) {
            uint32_t code = test_random(&seed) % ceilings[i % 4];
            codes[i] = code == 0 || (code >= 0xD800 && code < 0xE000) ? 'x' : code;
        }
        size_t unmarked = round % 2;
        stack__buffer expected = convert("UTF-8", codes + 1, 39);
        stack__buffer text = convert(encodings[round % 3], codes + unmarked, 40 - unmarked);
        stack__encoding_error error;
        ck_assert(stack__text_decode(&text, &error));
        ck_assert_str_eq(text.data, expected.data);
        stack__buffer_free(&expected);
        stack__buffer_free(&text);
    }
}
END_TEST

static const struct {
    const char *bytes;
    size_t length;
    const char *reason;
} refusals[] = {
    {BYTES("\xFF\xFE{"), "UTF-16 that is cut off or damaged (line 1); save it as UTF-8"},
    {BYTES("\xFF\xFE\x3D\xD8"), "UTF-16 that is cut off or damaged (line 1)"},
    {BYTES("\xFF\xFE\n\0\x3D\xD8{\0"), "UTF-16 that is cut off or damaged (line 2)"},
    {BYTES("\xFE\xFF\xDC\x00\xDC\x00"), "UTF-16 that is cut off or damaged (line 1)"},
    {BYTES("{\r\n\r\n\"p\xE4ssw\xF6rd\""), "not UTF-8 text (line 3); save it as UTF-8"},
    {BYTES("id\n\0rest"), "not UTF-8 text (line 2)"},
    {BYTES("\xFF\xFE\0\0{\0\0\0"), "not UTF-8 text (line 1)"},
    {BYTES("\xE9"), "not UTF-8 text (line 1)"},
};

START_TEST(other_bytes_are_refused_with_their_line_and_kept)
{
    stack__buffer text = {0};
    stack__encoding_error error;
    stack__buffer_append(&text, refusals[_i].bytes, refusals[_i].length);
    ck_assert(!stack__text_decode(&text, &error));
    ck_assert_msg(stack__text_has_prefix(error.reason, refusals[_i].reason), "%s", error.reason);
    assert_holds(&text, refusals[_i].bytes, refusals[_i].length);
    stack__buffer_free(&text);
}
END_TEST

START_TEST(a_mark_alone_is_empty_text)
{
    static const char *const marks[] = {"", "\xEF\xBB\xBF", "\xFF\xFE", "\xFE\xFF"};
    stack__buffer text = {0};
    stack__encoding_error error;
    stack__buffer_string(&text, marks[_i]);
    ck_assert(stack__text_decode(&text, &error));
    assert_holds(&text, BYTES(""));
    stack__buffer_free(&text);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("encoding");
    TCase *tests = tcase_create("encoding");
    tcase_add_test(tests, recoding_agrees_with_the_systems);
    tcase_add_loop_test(tests, other_bytes_are_refused_with_their_line_and_kept, 0,
                        COUNT(refusals));
    tcase_add_loop_test(tests, a_mark_alone_is_empty_text, 0, 4);
    suite_add_tcase(suite, tests);
    return suite;
}
