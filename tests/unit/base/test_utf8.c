#include "helpers.h"
#include "util/base/utf8.h"

#include <jansson.h>

static bool jansson_accepts(const char *text, size_t length)
{
    json_t *string = json_stringn(text, length);
    json_decref(string);
    return string != NULL;
}

static const struct {
    const char *text;
    size_t length, size;
} sequences[] = {
    {BYTES(""), 0},
    {BYTES("\0"), 1},
    {BYTES("\x7F\x80"), 1},
    {BYTES("\x80"), 0},
    {BYTES("\xC1\xBF"), 0},
    {BYTES("\xC2\x80"), 2},
    {BYTES("\xE0\x9F\xBF"), 0},
    {BYTES("\xE0\xA0\x80"), 3},
    {BYTES("\xED\x9F\xBF"), 3},
    {BYTES("\xED\xA0\x80"), 0},
    {BYTES("\xF0\x8F\xBF\xBF"), 0},
    {BYTES("\xF4\x8F\xBF\xBF"), 4},
    {BYTES("\xF4\x90\x80\x80"), 0},
    {"\xF0\x9F\x90\x88", 3, 0},
};

START_TEST(sequences_at_the_edges)
{
    ck_assert_uint_eq(stack__utf8_sequence(sequences[_i].text, sequences[_i].length),
                      sequences[_i].size);
}
END_TEST

START_TEST(every_first_two_bytes_agree_with_jansson)
{
    for (int pair = 0; pair < 0x10000; pair++) {
        const char text[] = {(char)(pair >> 8), (char)pair, '\x80', '\xBF'};
        for (size_t length = 1; length <= sizeof text; length++)
            if (stack__utf8_valid(text, length) != jansson_accepts(text, length))
                ck_abort_msg("%04x, %d bytes", (unsigned)pair, (int)length);
    }
}
END_TEST

START_TEST(a_bad_byte_is_found_at_every_offset)
{
    for (size_t at = 0; at < 40; at++) {
        char text[40];
        memset(text, 'a', sizeof text);
        text[at] = '\xFF';
        ck_assert(!stack__utf8_valid(text, sizeof text));
        ck_assert(stack__utf8_valid(text, at));
    }
}
END_TEST

START_TEST(printable_text_has_no_controls)
{
    stack__buffer out = {0};
    ck_assert(stack__utf8_append_printable(
        &out, BYTES("a\tb\r\n\x1B[m\0\x7F\xC2\x9B\xC2\xA0\xE2\x82!\xF0\x9F\x90\x88")));
    assert_holds(&out, BYTES("a\tb\n" REPLACED "[m" REPLACED REPLACED REPLACED
                             "\xC2\xA0" REPLACED REPLACED "!\xF0\x9F\x90\x88"));
    stack__buffer_free(&out);

    stack__buffer small = {.limit = 2};
    ck_assert(!stack__utf8_append_printable(&small, BYTES("\xFF")));
}
END_TEST

START_TEST(every_character_decodes_and_few_steer)
{
    unsigned steering = 0, wrong = 0;
    for (uint32_t code = 0, decoded; code <= 0x10FFFF; code = code == 0xD7FF ? 0xE000 : code + 1) {
        char bytes[4];
        size_t size = stack__utf8_encode(bytes, code);
        wrong += stack__utf8_decode(&decoded, bytes, size) != size || decoded != code;
        steering += stack__utf8_steers_terminal(code);
    }
    ck_assert_uint_eq(wrong, 0);
    /* C0 without tab and newline, DEL, C1, and the bidirectional ones. */
    ck_assert_uint_eq(steering, 30 + 1 + 32 + 9);
}
END_TEST

START_TEST(printable_text_is_valid_and_stays_as_it_is)
{
    uint64_t seed = 3;
    for (int round = 0; round < 2000; round++) {
        char noise[48];
        for (size_t i = 0; i < sizeof noise; i++)
            noise[i] = (char)test_random(&seed);
        stack__buffer once = {0}, twice = {0};
        stack__utf8_append_printable(&once, noise, sizeof noise);
        ck_assert(jansson_accepts(once.data, once.length));
        stack__utf8_append_printable(&twice, once.data, once.length);
        assert_holds(&twice, once.data, once.length);
        stack__buffer_free(&once);
        stack__buffer_free(&twice);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("utf8");
    TCase *tests = tcase_create("utf8");
    tcase_add_loop_test(tests, sequences_at_the_edges, 0, COUNT(sequences));
    tcase_add_test(tests, every_first_two_bytes_agree_with_jansson);
    tcase_add_test(tests, a_bad_byte_is_found_at_every_offset);
    tcase_add_test(tests, printable_text_has_no_controls);
    tcase_add_test(tests, printable_text_is_valid_and_stays_as_it_is);
    tcase_add_test(tests, every_character_decodes_and_few_steer);
    suite_add_tcase(suite, tests);
    return suite;
}
