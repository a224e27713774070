/* The vector code beside its plain twin, and strings that cross the edges of its blocks. */
#include "helpers.h"
#include "util/base/json_vector.h"

#include <stdlib.h>

static bool twins_agree(const char *block)
{
    stack__json_marks fast = stack__json_mark_block(block);
    stack__json_marks plain = stack__json_mark_bytes(block, STACK__JSON_BLOCK);
    return fast.quotes == plain.quotes && fast.backslashes == plain.backslashes &&
           fast.controls == plain.controls && fast.non_ascii == plain.non_ascii;
}

START_TEST(every_byte_in_every_place_is_marked_as_by_the_plain_twin)
{
    uint64_t seed = 8;
    for (int place = 0; place < STACK__JSON_BLOCK; place++) {
        for (int byte = 0; byte <= UINT8_MAX; byte++) {
            char block[STACK__JSON_BLOCK];
            for (size_t i = 0; i < sizeof block; i++)
                block[i] = (char)test_random(&seed);
            block[place] = (char)byte;
            if (!twins_agree(block))
                ck_abort_msg("byte %d at %d", byte, place);
        }
    }
}
END_TEST

START_TEST(the_plain_twin_stops_at_the_end_of_a_text)
{
    stack__json_marks marks = stack__json_mark_bytes("a\"\\\x1F\x80 \"", 6);
    ck_assert_uint_eq(marks.quotes, 0x0002);
    ck_assert_uint_eq(marks.backslashes, 0x0004);
    ck_assert_uint_eq(marks.controls, 0xFFC8);
    ck_assert_uint_eq(marks.non_ascii, 0x0010);
}
END_TEST

static const struct {
    const char *written, *meant; /* NULL for what is not JSON. */
} pieces[] = {
    {"", ""},
    {"\\\"", "\""},
    {"\\\\", "\\"},
    {"\\\"\\\"", "\"\""},
    {"\\\\\\\"", "\\\""},
    {"\\\"\\\\", "\"\\"},
    {"\\n\\u00e9", "\n\xC3\xA9"},
    {"\xC3\xA9", "\xC3\xA9"},
    {"\xFF", "\xEF\xBF\xBD"},
    {"\\\\\"", NULL},
    {"\\\"\n", NULL},
    {"\\\"\\x", NULL},
};

/* The text ends with its allocation, so that the sanitizer sees a read past it. */
static bool is_read_rightly(int piece, int before, int after)
{
    static const char filler[] = "qqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqq";
    stack__arena arena = {0};
    const char *json = stack__arena_format(&arena, "[\"%.*s%s%.*s\",\"\xC3\xA9\\\"\"]", before,
                                           filler, pieces[piece].written, after, filler);
    size_t length = strlen(json);
    char *exact = malloc(length);
    memcpy(exact, json, length);
    stack__json root, item = {0};
    bool right = stack__json_parse(&root, exact, length, NULL) == (pieces[piece].meant != NULL);
    if (right && pieces[piece].meant) {
        const char *meant = stack__arena_format(&arena, "%.*s%s%.*s", before, filler,
                                                pieces[piece].meant, after, filler);
        right = stack__json_next(root, NULL, &item) && item.verbatim == (piece == 0) &&
                strcmp(stack__json_decode(&arena, item, NULL), meant) == 0 &&
                stack__json_count(root) == 2;
    }
    free(exact);
    stack__arena_free(&arena);
    return right;
}

START_TEST(an_escape_means_the_same_wherever_it_falls)
{
    for (int before = 0; before <= 2 * STACK__JSON_BLOCK + 1; before++)
        for (int after = 0; after <= 2 * STACK__JSON_BLOCK + 1; after++)
            if (!is_read_rightly(_i, before, after))
                ck_abort_msg("piece %d between %d and %d bytes", _i, before, after);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("json_vector");
    TCase *tests = tcase_create("json_vector");
    tcase_add_test(tests, every_byte_in_every_place_is_marked_as_by_the_plain_twin);
    tcase_add_test(tests, the_plain_twin_stops_at_the_end_of_a_text);
    tcase_add_loop_test(tests, an_escape_means_the_same_wherever_it_falls, 0, COUNT(pieces));
    suite_add_tcase(suite, tests);
    return suite;
}
