/* What tests/e2e/stackctl cannot reach quickly through HTTP. */
#include "tool/controlplane/auth.h"
#include "tool/controlplane/encoding.h"
#include "unit.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

static stack__buffer convert(const char *encoding, uint32_t *codes, size_t count)
{
    char converted[512], *from = (char *)codes, *to = converted;
    size_t unread = count * sizeof *codes, room = sizeof converted;
    iconv_t converter = iconv_open(encoding, "WCHAR_T");
    ck_assert_uint_eq(iconv(converter, &from, &unread, &to, &room), 0);
    iconv_close(converter);
    stack__buffer text = {0};
    stack__buffer_append(&text, converted, sizeof converted - room);
    return text;
}

START_TEST(recoding_agrees_with_iconv)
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
        ck_assert_int_eq(stack__recode_to_utf8(&text), 0);
        ck_assert_str_eq(text.data, expected.data);
        stack__buffer_free(&expected);
        stack__buffer_free(&text);
    }
}
END_TEST

START_TEST(damaged_utf16_is_refused)
{
    static const struct {
        const char *bytes;
        size_t length;
    } cases[] = {{"\xFF\xFE{", 3},
                 {"\xFF\xFE\x3D\xD8", 4},
                 {"\xFF\xFE\x3D\xD8{\0", 6},
                 {"\xFE\xFF\xDC\x00\xDC\x00", 6}};
    stack__buffer text = {0};
    stack__buffer_append(&text, cases[_i].bytes, cases[_i].length);
    ck_assert_int_eq(stack__recode_to_utf8(&text), EILSEQ);
    stack__buffer_free(&text);
}
END_TEST

START_TEST(issued_tokens_end_with_time_and_with_age)
{
    stack__issuer *issuer = stack__issuer_new();
    char first[STACK__ISSUED_TOKEN_SIZE], later[STACK__ISSUED_TOKEN_SIZE];
    char org_id[STACK__ORG_ID_SIZE + 1] = "";
    ck_assert(stack__issuer_issue(issuer, first, "one", 1000));
    for (int i = 1; i < STACK__MAX_ISSUED_TOKENS; i++)
        ck_assert(stack__issuer_issue(issuer, later, "two", 1000));
    ck_assert(!stack__issuer_check(issuer, org_id, first, 1000));
    ck_assert(stack__issuer_check(issuer, org_id, first, 999));
    ck_assert_str_eq(org_id, "one");

    ck_assert(stack__issuer_issue(issuer, later, "two", 1000));
    ck_assert(!stack__issuer_check(issuer, org_id, first, 0));
    ck_assert(stack__issuer_check(issuer, org_id, later, 0));
    memset(org_id, 'o', STACK__ORG_ID_SIZE);
    ck_assert(!stack__issuer_issue(issuer, later, org_id, 1000));
    stack__issuer_free(issuer);
}
END_TEST

START_TEST(an_empty_token_never_matches)
{
    ck_assert(!stack__token_list_has(&(stack__token_list){0}, ""));
    ck_assert(!stack__token_list_has(&(stack__token_list){.text = " \n\t\n"}, ""));
    ck_assert(stack__token_list_has(&(stack__token_list){.text = "a\n b "}, "b"));
    ck_assert(!stack__token_list_has(&(stack__token_list){TEST_DATA "/absent", "b"}, "b"));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("controlplane");
    TCase *tests = tcase_create("controlplane");
    tcase_add_test(tests, recoding_agrees_with_iconv);
    tcase_add_loop_test(tests, damaged_utf16_is_refused, 0, 4);
    tcase_add_test(tests, issued_tokens_end_with_time_and_with_age);
    tcase_add_test(tests, an_empty_token_never_matches);
    suite_add_tcase(suite, tests);
    return suite;
}
