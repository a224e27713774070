/* Quoting a server through the redactor. */
#include "fixture.h"
#include "util/net/excerpt.h"

static const char *quote(const char *text, const char *const *secrets)
{
    static char out[STACK__EXCERPT_SIZE];
    stack__arena arena = {0};
    stack__redactor redactor;
    stack__excerpt_start(&redactor, stack__text_from(text));
    for (; *secrets; secrets++)
        stack__redactor_add(&redactor, stack__text_from(*secrets), NULL);
    stack__redactor_sort(&redactor);
    stack__excerpt_quote(out, &arena, &redactor, stack__text_from(text));
    stack__redactor_free(&redactor);
    ck_assert(!arena.failed);
    return out;
}

#define QUOTE(text, ...) quote(text, (const char *const[]){__VA_ARGS__, NULL})

START_TEST(a_secret_is_found_in_any_case_and_form)
{
    ck_assert_str_eq(QUOTE(" PASS/w\"<d pass%2fW%22%3Cd\nPass/w\\\"\\u003Cd ", "Pass/w\"<d"),
                     "[hidden] [hidden] [hidden]");
    ck_assert_str_eq(QUOTE("an abcdefghij!", "abcdefg", "defghij"), "an [hidden]!");
    ck_assert_str_eq(QUOTE("T is not it, t-ab", "t", "t-a"), "[hidden] is not it, [hidden]-ab");
}
END_TEST

START_TEST(no_cut_shows_part_of_a_secret_or_a_character)
{
    for (int lead = 480; lead < 520; lead++) {
        const char *said = QUOTE(format("%0*dzyxwvutsrq%0600d", lead, 0, 0), "zyxwvutsrq");
        said += strspn(said, "0");
        ck_assert(!strcmp(said, "...") || stack__text_has_prefix(said, "[hidden]"));
        assert_lacks(said, "z");
        said = QUOTE(format("%0*d\xE2\x82\xAC%0600d", lead, 0, 0), "zyxwvutsrq");
        assert_lacks(said, "?");
        ck_assert(stack__text_has_suffix(said, "..."));
    }
}
END_TEST

START_TEST(a_search_that_costs_too_much_quotes_nothing)
{
    const char *text = format("%0200000d", 0);
    ck_assert_str_eq(QUOTE(text, text + 50000), "");
}
END_TEST

static uint32_t next(uint32_t *state)
{
    *state = *state * 1664525 + 1013904223;
    return *state >> 16;
}

static void fill(char *out, size_t length, uint32_t *state)
{
    for (size_t i = 0; i < length; i++)
        out[i] = "aAbB"[next(state) % 4];
    out[length] = '\0';
}

START_TEST(exactly_the_bytes_of_secrets_are_left_out)
{
    uint32_t state = 22;
    for (int round = 0; round < 300; round++) {
        char text[61], secrets[3][10], expected[sizeof text] = "", kept[sizeof text] = "";
        bool hidden[sizeof text] = {false};
        fill(text, sizeof text - 1, &state);
        for (int i = 0; i < COUNT(secrets); i++) {
            size_t length = 6 + next(&state) % 3;
            fill(secrets[i], length, &state);
            for (size_t at = 0; text[at]; at++)
                if (stack__text_equal_nocase(text + at, secrets[i], length))
                    memset(hidden + at, true, length);
        }
        for (size_t at = 0, used = 0; text[at]; at++)
            if (!hidden[at])
                expected[used++] = text[at];
        size_t used = 0;
        for (const char *c = QUOTE(text, secrets[0], secrets[1], secrets[2]); *c; c++)
            if (!strchr("[hidden]", *c))
                kept[used++] = *c;
        ck_assert_str_eq(kept, expected);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("excerpt");
    TCase *tests = add_fixture_case(suite);
    tcase_add_test(tests, a_secret_is_found_in_any_case_and_form);
    tcase_add_test(tests, no_cut_shows_part_of_a_secret_or_a_character);
    tcase_add_test(tests, a_search_that_costs_too_much_quotes_nothing);
    tcase_add_test(tests, exactly_the_bytes_of_secrets_are_left_out);
    return suite;
}
