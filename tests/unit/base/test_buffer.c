#include "helpers.h"
#include "util/base/buffer.h"
#include "util/base/wipe.h"

#include <stdlib.h>

START_TEST(appends_of_every_kind_join_up)
{
    stack__buffer buffer = {0};
    ck_assert_str_eq(stack__buffer_text(&buffer), "");
    ck_assert(stack__buffer_append(&buffer, NULL, 0));
    ck_assert(stack__buffer_string(&buffer, "one"));
    ck_assert(stack__buffer_byte(&buffer, '\0'));
    ck_assert(stack__buffer_format(&buffer, "%d%s", 2, "!"));
    assert_holds(&buffer, BYTES("one\0002!"));
    stack__buffer_free(&buffer);
    ck_assert_ptr_null(buffer.data);
}
END_TEST

START_TEST(random_edits_match_a_plain_array)
{
    static char model[1 << 20];
    size_t length = 0;
    uint64_t seed = 2;
    stack__buffer buffer = {0};
    for (int step = 0; step < 1000; step++) {
        size_t size = test_random(&seed) % 1000;
        if (step % 7 == 6) {
            length -= size % (length + 1);
            stack__buffer_truncate(&buffer, length);
        } else {
            for (size_t i = 0; i < size; i++)
                model[length + i] = (char)test_random(&seed);
            stack__buffer_append(&buffer, model + length, size);
            length += size;
        }
        assert_holds(&buffer, model, length);
    }
    stack__buffer_free(&buffer);
}
END_TEST

START_TEST(reserved_room_does_not_move)
{
    stack__buffer buffer = {0};
    ck_assert(stack__buffer_reserve(&buffer, 1000));
    const char *data = buffer.data;
    ck_assert(stack__buffer_format(&buffer, "%1000d", 1));
    ck_assert_ptr_eq(buffer.data, data);
    stack__buffer_free(&buffer);
}
END_TEST

START_TEST(the_limit_is_exact_and_failure_sticks)
{
    stack__buffer buffer = {.limit = 4};
    ck_assert(stack__buffer_string(&buffer, "abc"));
    ck_assert(!stack__buffer_format(&buffer, "%d", 10));
    ck_assert(buffer.failed && buffer.too_large);
    ck_assert(!stack__buffer_byte(&buffer, 'd'));
    ck_assert_str_eq(buffer.data, "abc");

    stack__buffer_free(&buffer);
    ck_assert(stack__buffer_string(&buffer, "abcd"));
    ck_assert(!stack__buffer_byte(&buffer, 'e'));
    stack__buffer_free(&buffer);

    stack__buffer unlimited = {0};
    ck_assert(!stack__buffer_reserve(&unlimited, SIZE_MAX));
}
END_TEST

START_TEST(truncating_wipes_the_rest)
{
    stack__buffer buffer = {0};
    stack__buffer_truncate(&buffer, 0);
    stack__buffer_string(&buffer, "id=secret");
    stack__buffer_truncate(&buffer, 100);
    ck_assert_uint_eq(buffer.length, 9);
    stack__buffer_truncate(&buffer, 3);
    ck_assert_mem_eq(buffer.data, "id=\0\0\0\0\0\0", 10);
    stack__buffer_free(&buffer);
}
END_TEST

START_TEST(wiping_clears_just_the_range)
{
    char text[] = "abcdef";
    stack__wipe(text + 1, 4);
    stack__wipe(NULL, 4);
    stack__wipe_free(NULL, 4);
    stack__wipe_free_string(NULL);
    ck_assert_mem_eq(text, "a\0\0\0\0f", sizeof text);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("buffer");
    TCase *tests = tcase_create("buffer");
    tcase_add_test(tests, appends_of_every_kind_join_up);
    tcase_add_test(tests, random_edits_match_a_plain_array);
    tcase_add_test(tests, reserved_room_does_not_move);
    tcase_add_test(tests, the_limit_is_exact_and_failure_sticks);
    tcase_add_test(tests, truncating_wipes_the_rest);
    tcase_add_test(tests, wiping_clears_just_the_range);
    suite_add_tcase(suite, tests);
    return suite;
}
