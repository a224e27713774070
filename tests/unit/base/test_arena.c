#include "helpers.h"
#include "util/base/arena.h"

static bool is_filled(const char *bytes, size_t size, char expected)
{
    for (size_t i = 0; i < size; i++)
        if (bytes[i] != expected)
            return false;
    return true;
}

START_TEST(pieces_are_zeroed_aligned_and_apart)
{
    struct {
        char *bytes;
        size_t size;
    } pieces[2000];
    uint64_t seed = 1;
    stack__arena arena = {0};
    /* The second round is given memory that the first has written to. */
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < COUNT(pieces); i++) {
            size_t size = test_random(&seed) % (i % 50 ? 100 : 100000);
            bool is_text = test_random(&seed) % 2;
            char *bytes =
                is_text ? stack__arena_text(&arena, size) : stack__arena_alloc(&arena, size);
            ck_assert_ptr_nonnull(bytes);
            ck_assert(is_text || (uintptr_t)bytes % 8 == 0);
            ck_assert(is_filled(bytes, size + is_text, 0));
            pieces[i].size = size + is_text;
            pieces[i].bytes = memset(bytes, (char)i, pieces[i].size);
        }
        for (int i = 0; i < COUNT(pieces); i++)
            ck_assert(is_filled(pieces[i].bytes, pieces[i].size, (char)i));
        ck_assert(!arena.failed);
        stack__arena_free(&arena);
    }
}
END_TEST

START_TEST(small_pieces_waste_little)
{
    stack__arena arena = {0};
    for (int i = 0; i < 100000; i++) {
        stack__arena_alloc(&arena, 24);
        stack__arena_text(&arena, 4);
    }
    ck_assert_uint_ge(arena.size, 100000 * 29);
    ck_assert_uint_le(arena.size, 100000 * 33);
    stack__arena_free(&arena);
}
END_TEST

START_TEST(a_large_piece_leaves_the_current_block_in_use)
{
    stack__arena arena = {0};
    char *first = stack__arena_alloc(&arena, 8);
    stack__arena_alloc(&arena, 1 << 20);
    ck_assert_ptr_eq(stack__arena_alloc(&arena, 8), first + 8);
    stack__arena_free(&arena);
}
END_TEST

START_TEST(copies_and_formats_end_in_nul)
{
    stack__arena arena = {0};
    ck_assert_mem_eq(stack__arena_copy(&arena, "a\0bcd", 3), "a\0b", 4);
    ck_assert_str_eq(stack__arena_copy(&arena, NULL, 0), "");
    ck_assert_str_eq(stack__arena_format(&arena, "%s-%03d", "cat", 7), "cat-007");
    ck_assert_uint_eq(strlen(stack__arena_format(&arena, "%*d", 300000, 1)), 300000);
    stack__arena_free(&arena);
}
END_TEST

START_TEST(sizes_that_overflow_fail)
{
    stack__arena arena = {0};
    ck_assert_ptr_nonnull(stack__arena_array(&arena, SIZE_MAX, 0));
    ck_assert(!arena.failed);
    ck_assert_ptr_null(stack__arena_alloc(&arena, SIZE_MAX - 3));
    ck_assert_ptr_null(stack__arena_array(&arena, SIZE_MAX / 8 + 2, 8));
    ck_assert_ptr_null(stack__arena_text(&arena, SIZE_MAX));
    ck_assert(arena.failed);
    stack__arena_free(&arena);
}
END_TEST

START_TEST(the_limit_holds_and_outlasts_free)
{
    stack__arena arena = {.limit = 100000};
    size_t given = 0;
    while (stack__arena_alloc(&arena, 64))
        given += 64;
    ck_assert(arena.failed);
    ck_assert_uint_le(arena.size, 100000);
    ck_assert_uint_gt(given, 50000);
    ck_assert_ptr_null(stack__arena_format(&arena, "%*d", 100000, 1));

    stack__arena_free(&arena);
    ck_assert(!arena.failed);
    ck_assert_uint_eq(arena.size, 0);
    ck_assert_ptr_null(stack__arena_alloc(&arena, 100001));
    ck_assert_ptr_nonnull(stack__arena_alloc(&arena, 100000));
    ck_assert(arena.failed);
    stack__arena_free(&arena);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("arena");
    TCase *tests = tcase_create("arena");
    tcase_add_test(tests, pieces_are_zeroed_aligned_and_apart);
    tcase_add_test(tests, small_pieces_waste_little);
    tcase_add_test(tests, a_large_piece_leaves_the_current_block_in_use);
    tcase_add_test(tests, copies_and_formats_end_in_nul);
    tcase_add_test(tests, sizes_that_overflow_fail);
    tcase_add_test(tests, the_limit_holds_and_outlasts_free);
    suite_add_tcase(suite, tests);
    return suite;
}
